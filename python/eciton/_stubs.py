"""Writes `_kinds.pyi` from the registry, for editors and type checkers: `python -m eciton._stubs`."""

import json
import textwrap

from ._kinds import docstring
from ._parameters import parameters
from ._registry import KINDS, Kind

_HEAD = """\
# Made by `python -m eciton._stubs`. Do not edit.
# fmt: off
{imports}from typing import Any, Literal

import numpy as np

from ._classifier import Classifier
from ._hierarchy import Hierarchy
from ._registry import Kind
from ._regressor import Regressor

__all__ = [
{names}]

CLASSES: dict[tuple[str, bool], type[Classifier | Regressor]]

def docstring(kind: Kind) -> str: ...
"""


def _class_of(kind: Kind) -> str:
    settings = parameters(kind).items()
    lines = [f'r"""{docstring(kind)}\n"""', ""]
    lines += [f"{name}: {each.annotation}" for name, each in settings]
    lines += ["def __init__(", "    self,", "    *,"]
    for name, each in settings:
        default = json.dumps(each.default) if isinstance(each.default, str) else repr(each.default)
        lines += [f"    {name}: {each.annotation} = {default},"]
    return f"\nclass {kind.class_name}({kind.base_name}):\n" + textwrap.indent(
        "\n".join([*lines, ") -> None: ...\n"]), "    "
    )


def stubs() -> str:
    classes = "".join(map(_class_of, KINDS))
    imports = "from collections.abc import Sequence\n" * ("Sequence[" in classes)
    names = "".join(f'    "{name}",\n' for name in sorted(kind.class_name for kind in KINDS))
    return _HEAD.format(imports=imports, names=names) + classes


if __name__ == "__main__":
    print(stubs(), end="")
