"""The ants of an iteration: before they have built, and after."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core


class Ants:
    """Some ants that are about to build. Each has its own random numbers, whichever others are with it.

    Iterating gives a NumPy generator for each. `shared` is a seed for what all ants of the iteration must draw alike.
    """

    __module__ = "eciton"

    def __init__(self, seeds: Sequence[int], shared: int = 0, best: Any = None) -> None:
        self._seeds, self._shared, self._draws = [int(seed) for seed in seeds], int(shared), 0
        #: The solution of the best-so-far; `None` in the first iteration.
        self.best = best

    def __len__(self) -> int:
        return len(self._seeds)

    def _draw(self) -> list[int]:
        """A new seed for each."""
        self._draws += 1
        return [(seed + (self._draws << 40)) % 2**64 for seed in self._seeds]

    def __iter__(self) -> Iterator[np.random.Generator]:
        return (np.random.Generator(np.random.PCG64(seed)) for seed in self._draw())

    def uniform(self, count: int) -> NDArray[np.float64]:
        """For each ant, so many numbers from 0 up to 1."""
        return _core.uniform(self._draw(), count)


@dataclass
class Ant:
    __module__ = "eciton"
    solution: Any
    quality: float
    #: What `Colony.trail` has made of the solution, and the shape of the pheromone.
    _choices: Any
    _shape: tuple[int, ...]

    @cached_property
    def _places(self) -> NDArray[np.uintp]:
        """Among all of the pheromone, as one row."""
        choices, shape = np.atleast_1d(self._choices), self._shape
        if len(shape) == 1 and choices.dtype == bool and choices.shape == shape:
            choices = np.flatnonzero(choices)
        elif len(shape) == 1 and choices.shape == shape and shape[0] > 2 and set(choices.tolist()) <= {0, 1}:
            raise ValueError("a solution of 0s and 1s would pick the first two things; for a mask, give booleans")
        is_sound = choices.ndim == 1 and (choices.dtype.kind in "biu" or not choices.size)
        if not is_sound or choices.max(initial=0) >= shape[-1] or len(shape) == 2 and len(choices) != shape[0]:
            form = (
                f"one of {shape[-1]} options for each of {shape[0]} decisions"
                if shape[1:]
                else f"numbers below {shape[0]}"
            )
            raise ValueError(
                f"a solution, or else what `trail` makes of it, must be {form}; it is {self._choices!r:.80}"
            )
        choices = choices.astype(np.intp)
        places = choices + np.arange(0, shape[0] * shape[1], shape[1]) if shape[1:] else choices
        return places[choices >= 0].astype(np.uintp)

    @property
    def trail(self) -> tuple[NDArray[np.intp], ...]:
        """Its choices, so that `pheromone[ant.trail]` is their pheromone."""
        return np.unravel_index(self._places.astype(np.intp), self._shape)


@dataclass(frozen=True)
class Iteration:
    """What a policy sees."""

    __module__ = "eciton"
    #: Counted from 1.
    number: int
    ants: list[Ant]
    #: The best of those, and the best-so-far, which may be the same. A tie goes to the earlier.
    leader: Ant
    best: Ant
