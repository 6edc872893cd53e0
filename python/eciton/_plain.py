"""Python's values in the terms of JSON, TOML and data files."""

import math
import numbers
import os
from collections.abc import Mapping
from typing import Any

import numpy as np

StrPath = str | os.PathLike[str]


def plain(value: object) -> Any:
    """A setting or a study, made of lists, dicts, text and numbers.

    Any other value becomes a description of itself, which Eciton then refuses in its own words.
    """
    match value:
        case np.generic() | np.ndarray() if value.dtype.kind in "biuUO":
            return plain(value.tolist())
        case None | bool() | str():
            return value
        case numbers.Integral():
            return int(value) if abs(int(value)) < 2**64 else "<a huge number>"
        case numbers.Real():
            return (
                float(str(value) if isinstance(value, np.floating) else value) if math.isfinite(value) else str(value)
            )
        case os.PathLike():
            return os.fsdecode(value)
        case Mapping():
            # Among an estimator's `params`, None is a value, and not the lack of one.
            items = ((str(key), _spelled(each) if key == "params" else each) for key, each in value.items())
            return {key: plain(each) for key, each in items if each is not None}
        case list() | tuple() | range() | np.ndarray():
            return ["none" if each is None else plain(each) for each in value]
        case _:
            return f"<{type(value).__name__}>"


def _spelled(params: object) -> object:
    return (
        {key: "none" if each is None else each for key, each in params.items()}
        if isinstance(params, Mapping)
        else params
    )


def word(value: object) -> str:
    """A category or a label as a file would have it."""
    if isinstance(value, float | np.floating) and float(value).is_integer():
        return str(int(value))
    return value.decode() if isinstance(value, bytes) else str(value)


def whole(name: str, value: object, least: int, most: int = 10**9) -> int:
    if isinstance(value, bool) or not isinstance(value, numbers.Integral) or not least <= int(value) <= most:
        raise ValueError(f"`{name}` cannot be {value!r}; it takes a whole number from {least} to {most}")
    return int(value)
