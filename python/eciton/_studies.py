"""Whole studies, through the command's coordinator."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd
import tomli_w

from . import _command, _core
from ._plain import StrPath, plain


def run_study(
    study: StrPath | Mapping[str, Any], out: StrPath | None = None, *, verbose: bool = False, **options: Any
) -> pd.DataFrame:
    """Runs a study or goes on with it, as `eciton run` does, and returns its `results.csv`.

    `study` is a study file, or a dict with the same keys, whose paths are relative to the working directory. `out` is
    the folder for the results and the report; by default, `results/NAME`. The options are the command's flags, such as
    `threads=4`, `ssh=["lab1", "lab2"]`, `listen="0.0.0.0:7420"` or `allow_programs=True`.

    After Ctrl-C, or a `RuntimeError` for runs that failed, the folder keeps all that has finished.
    """
    if isinstance(study, Mapping):
        path, text = None, tomli_w.dumps(plain(study)).encode()
    else:
        path, text = os.fspath(study), b""
    if out is None:
        out = _core.default_folder(text if path is None else Path(path).read_bytes(), path)
    flags = _command.flags({"out": out} | options)
    summary = _command.run("run", *flags, "--", "-" if path is None else path, stdin=text, verbose=verbose)
    if verbose:
        print(summary, end="")
    with Path(out, "results.csv").open("rb") as file:
        results = pd.read_csv(file, dtype=str, na_filter=False)
    for name in ("dataset", "algorithm"):
        results[name] = results[name].map(_core.plain_cell)
    return results.astype({"repeat": int, "fold": int, "value": float})
