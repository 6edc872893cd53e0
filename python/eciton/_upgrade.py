"""Brings the parts of an earlier release's pickle to their current form. The model within it upgrades itself."""

import json
import numbers
from typing import Any


def estimator(state: dict[str, Any], defaults: dict[str, Any]) -> dict[str, Any]:
    """A parameter that is new gets its default. `level_weight` used to be named `class_weight`."""
    if "level_weight" not in state and isinstance(state.get("class_weight"), numbers.Real):
        state = {"level_weight" if name == "class_weight" else name: value for name, value in state.items()}
    return defaults | state


def classes(stored: str) -> str:
    """The JSON of a hierarchy used to leave out `columns` where it was false."""
    known = json.loads(stored)
    known["hierarchy"].setdefault("columns", False)
    return json.dumps(known)
