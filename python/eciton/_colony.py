"""An ant colony of your own. The loop, the budget and the policies are those of Eciton's own colonies."""

import numbers
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._ants import Ant, Ants, Iteration
from ._data import read_only
from ._fitted import Fitted
from ._learner import Learner
from ._plain import whole


@dataclass
class _State:
    seed: int
    #: The best solution and the trace of each search that has ended.
    found: list[Any] = field(default_factory=list)
    traces: list[list[tuple[float, float]]] = field(default_factory=list)
    evaluations: int = 0
    #: Of the search that goes on, if any does.
    search: _core.Search | None = None
    pheromone: NDArray[np.float64] = field(default_factory=lambda: np.ones(0))
    best: Ant | None = None
    #: It is not pickled, as any process can make it again.
    problem: Any = None

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"problem": None}


class Colony(Learner):
    """Write `choices`, `build`, `quality` and `model`. `docs/colony-parts.md` describes them."""

    __module__ = "eciton"
    ants: int = 10
    iterations: int = 100
    #: A search ends once `converge_on` has held for so many iterations.
    convergence: int = 10
    converge_on: Literal["same", "equal", "no-improvement"] = "no-improvement"
    #: The ants in all, up to a whole iteration. It takes the place of `iterations` and `convergence`.
    evaluations: int | None = None
    policy: Literal["ant-system", "max-min", "rank"] = "rank"
    depositor: Literal["iteration-best", "best-so-far", "all"] = "iteration-best"
    evaporation: float = 0.1
    #: For "max-min": the chance that an ant of a converged colony builds the best solution.
    p_best: float = 0.05
    #: Ants are given the pheromone to this power, so 0 switches it off.
    alpha: float = 1.0

    def choices(self, data: Any) -> int | tuple[int, int]:
        """The shape of the pheromone: how many things an ant picks some of, or its decisions and the options of each."""
        raise NotImplementedError(f"{type(self).__name__} needs the method `choices`")

    def build(self, data: Any, pheromone: NDArray[np.float64], random: np.random.Generator) -> Any:
        """One ant's solution."""
        raise NotImplementedError(f"{type(self).__name__} needs the method `build`, or else `build_many`")

    def quality(self, data: Any, solution: Any) -> float:
        """Higher is better."""
        raise NotImplementedError(f"{type(self).__name__} needs the method `quality`")

    def build_many(
        self, data: Any, pheromone: NDArray[np.float64], ants: Ants
    ) -> tuple[Sequence[Any], Sequence[float]]:
        """The solutions and the qualities of several ants at once, in place of `build` and `quality`."""
        solutions = [self.build(data, pheromone, random) for random in ants]
        return solutions, [self.quality(data, solution) for solution in solutions]

    def trail(self, solution: Any) -> Any:
        """A solution's choices: the numbers of what it has picked, or its option for each decision. A negative one is none."""
        return solution

    def update(self, pheromone: NDArray[np.float64], iteration: Iteration) -> None:
        """Changes the pheromone in place after an iteration, by the `policy`. It starts at 1."""
        ants = [(ant.quality, ant._places) for ant in (*iteration.ants, iteration.best)]
        leader = next(place for place, ant in enumerate(iteration.ants) if ant is iteration.leader)
        settings = (self.policy, self.depositor, self.evaporation, self.p_best)
        _core.lay(settings, pheromone.reshape(-1), ants, leader, iteration.number)

    def problem(self, data: Any, found: list[Any]) -> Any:
        """For several searches in a row, as in sequential covering: the `data` of the next one, or `None` to stop.

        `found` has the best solution of each search so far.
        """
        return None if found else data

    def model(self, data: Any, *best: Any) -> Any:
        """Makes a model of the best solution, or of that of each search. `data` is what `prepare` gave."""
        raise NotImplementedError(f"{type(self).__name__} needs the method `model`")

    def sizes(self, *best: Any) -> dict[str, float]:
        """Any sizes of that model, which become metrics."""
        return {}

    def start(self, data: Any, seed: int) -> _State:
        for name, most in (("evaporation", 1), ("p_best", 1), ("alpha", 10)):
            if not isinstance(value := getattr(self, name), numbers.Real) or not 0 <= float(value) <= most:
                raise ValueError(f"`{name}` cannot be {value!r}; it takes a number from 0 to {most}")
        if self.policy == "max-min" and self.evaporation == 0:
            raise ValueError('the `policy` "max-min" needs an `evaporation` above 0')
        self._begin_search(data, state := _State(seed))
        return state

    def _begin_search(self, data: Any, state: _State) -> None:
        budget = None if self.evaluations is None else whole("evaluations", self.evaluations, 1)
        if budget is not None and type(self).problem is not Colony.problem:
            budget = _core.Search.share(budget, state.evaluations, len(state.found))
        state.search, state.best = None, None
        state.problem = None if budget == 0 else self.problem(data, list(state.found))
        if state.problem is not None:
            ants, iterations, convergence = (
                whole(name, getattr(self, name), 1, 10**6) for name in ("ants", "iterations", "convergence")
            )
            state.search = _core.Search.start(ants, iterations, convergence, self.converge_on, budget)
            state.pheromone = np.ones(self.choices(state.problem))
            if state.pheromone.ndim not in (1, 2):
                raise ValueError("`choices` must give a number, or a pair of decisions and options")

    def phase(self, state: _State) -> int:
        return 0 if state.search is None else state.search.tasks

    def tasks(self, data: Any, state: _State, tasks: range) -> list[tuple[Any, float]]:
        assert state.search is not None
        if state.problem is None:
            state.problem = self.problem(data, list(state.found))
        shared, seeds = state.search.seeds(state.seed, len(state.found), tasks.start, tasks.stop)
        ants = Ants(seeds, shared, None if state.best is None else state.best.solution)
        solutions, qualities = self.build_many(state.problem, read_only(state.pheromone**self.alpha), ants)
        if not len(solutions) == len(qualities) == len(ants):
            raise ValueError(f"`build_many` must give a solution and a quality for each of its {len(ants)} ants")
        if odd := [
            own for own in qualities if not isinstance(own, numbers.Real | np.bool_) or not abs(float(own)) <= 1e30
        ]:
            raise ValueError(f"a `quality` must be one finite number, within 1e30 of 0; it is {odd[0]!r:.80}")
        return list(zip(solutions, map(float, qualities), strict=True))

    def merge(self, data: Any, state: _State, answers: list[tuple[Any, float]]) -> None:
        search, qualities = state.search, [quality for _, quality in answers]
        assert search is not None

        ants = [Ant(own, quality, self.trail(own), state.pheromone.shape) for own, quality in answers]
        leader = ants[qualities.index(max(qualities))]
        if search.merge(qualities, zlib.crc32(np.sort(leader._places).tobytes())) or state.best is None:
            state.best = leader
        state.evaluations += len(ants)
        update: Any = self.update
        if update(state.pheromone, Iteration(search.iterations, ants, leader, state.best)) is not None:
            raise ValueError("`update` must change the pheromone in place, and return nothing")
        if not 0 <= state.pheromone.min(initial=0) <= state.pheromone.max(initial=0) < np.inf:
            raise ValueError("`update` has left pheromone that is negative, or no finite number")
        if not search.tasks:
            state.found.append(state.best.solution)
            state.traces.append(search.trace)
            self._begin_search(data, state)

    def finish(self, data: Any, state: _State) -> Fitted:
        trace, first = [point for own in state.traces for point in own], len(state.traces[0]) if state.traces else 0
        return Fitted(self.model(data, *state.found), trace, self.sizes(*state.found), state.evaluations, first)
