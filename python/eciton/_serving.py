"""Computes the steps of a learner for a worker. `python_learner.rs` is the other end.

States and answers are pickles. Only a worker with `--allow-programs` starts this, and a coordinator never opens them.
"""

import pickle
import time
from typing import Any

import numpy as np

from . import _core
from ._contract import Run, Steps
from ._data import Data
from ._fitted import Model, outputs

Reply = tuple[dict[str, Any], list[bytes]]

#: The run that was last opened, with its learner's full name.
_opened: tuple[Run, str] | None = None


def _open(opening: dict[str, Any], rows: bytes) -> tuple[Run, str]:
    learner, name = opening["learner"], opening["settings"]["learner"]
    if opening["version"] != _core.VERSION:
        raise ValueError(f"the worker is Eciton {opening['version']}, and its Python has {_core.VERSION}")
    if not isinstance(learner, Steps):
        raise TypeError(f"{name} is no subclass of `eciton.Colony` or `eciton.Learner`; name it as an `estimator`")
    return Run(learner, Data(_core.Rows(rows, opening["seed"]))), name


def _pickled(value: Any) -> bytes:
    try:
        return pickle.dumps(value)
    except (AttributeError, TypeError, pickle.PicklingError) as error:
        raise TypeError(f"states, solutions and answers travel as pickles, and one cannot: {error}") from None


def _advance(run: Run, given: list[Any], seconds: float) -> Reply:
    """It is `given` nothing at the start; and later a state, perhaps with the answers to its phase."""
    state = given[0] if given else run.start()
    if given[1:]:
        state = run.merge(state, given[1:])
    start, computed = time.monotonic(), 0
    while (tasks := run.phase(state)) and time.monotonic() - start < seconds:
        state, computed = run.merge(state, run.tasks(state, range(tasks))), computed + tasks
    return {"tasks": tasks, "spent": {"tasks": computed, "seconds": time.monotonic() - start}}, [_pickled(state)]


def _finish(run: Run, name: str, state: Any, test: bytes) -> Reply:
    fitted = run.finish(state)
    counts = {"iterations": len(fitted.trace) or None, "evaluations": fitted.evaluations, **fitted.sizes}
    course = {
        "trace": [{"best": best, "mean": mean} for best, mean in fitted.trace],
        "first_search": len(fitted.trace) if fitted.first_search is None else int(fitted.first_search),
        "counts": {str(name): float(count) for name, count in counts.items() if count is not None},
    }
    reply = {"name": name, "course": course, "is_crisp": False}
    if isinstance(fitted.model, Model):
        return reply | {"model": {"form": fitted.model._form, "json": fitted.model._json}}, []
    cells = np.frombuffer(test).reshape(-1, len(run.data.names)).copy()
    table, is_crisp = outputs(fitted.model, cells, run.data._schema)
    return reply | {"is_crisp": is_crisp}, [table.tobytes()]


def answer(request: dict[str, Any], blocks: list[bytes]) -> Reply:
    global _opened
    if "open" in request:
        # The rows of the last run are freed first.
        _opened = None
        _opened = _open(request["open"], blocks.pop())
    assert _opened is not None
    run, name = _opened
    if request["step"] == "advance":
        return _advance(run, [pickle.loads(block) for block in blocks], request["seconds"])
    state = pickle.loads(blocks[0])
    if request["step"] == "tasks":
        start, answers = time.monotonic(), run.tasks(state, range(request["first"], request["end"]))
        spent = {"tasks": len(answers), "seconds": time.monotonic() - start}
        return {"spent": spent}, [_pickled(own) for own in answers]
    return _finish(run, name, state, blocks[1])
