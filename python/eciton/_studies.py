"""Whole studies, through the command's coordinator."""

import os
import re
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd
import tomli_w

from . import _command, _core
from ._origin import Origin
from ._plain import StrPath, plain
from ._table import as_frame, names_of, numbered, opened, table_of


def _saved(given: Any, path: Path, named: list[str]) -> Any:
    """The path of a Parquet file with a DataFrame's columns. Its index is among them only if it is `named`.

    Anything else is given back, with its DataFrames saved.
    """
    if isinstance(given, list | tuple):
        return [_saved(each, path.with_stem(f"{path.stem}-{number}"), named) for number, each in enumerate(given, 1)]
    if as_frame(given) is None:
        return given
    frame, renamed = opened(given), Origin.of(given).names
    if isinstance(frame, pd.DataFrame) and any(name in named for name in frame.index.names):
        frame = frame.reset_index([name for name in frame.index.names if name in named])
    names = names_of(frame) or numbered(frame.shape[1])
    _core.write_parquet(table_of(frame, [renamed.get(name, name) for name in names]), path)
    return path


def _with_files(study: Mapping[str, Any], folder: Path) -> Mapping[str, Any]:
    if "dataset" not in study:
        return study
    blocks = list(study["dataset"]) if isinstance(study["dataset"], list | tuple) else [study["dataset"]]
    for place, block in enumerate(blocks):
        keys = {"path": block} if as_frame(block) is not None else block
        if isinstance(keys, Mapping):
            stem = "data" if len(blocks) == 1 else f"data{place + 1}"
            stems = {"path": stem, "valid": f"{stem}-valid", "test": f"{stem}-test"}
            named = [keys[role] for role in ("target", "time", "group", "fold", "weight", "id") if role in keys]
            saved = {key: _saved(keys[key], folder / f"{stems[key]}.parquet", named) for key in stems if key in keys}
            blocks[place] = {**keys, **saved}
    return {**study, "dataset": blocks}


def run_study(
    study: StrPath | Mapping[str, Any], out: StrPath | None = None, *, verbose: bool = False, **options: Any
) -> pd.DataFrame:
    """Runs a study or goes on with it, as `eciton run` does, and returns its `results.csv`.

    `study` is a study file, or a dict with the same keys, whose paths are relative to the working directory. `out` is
    the folder for the results and the report; by default, `results/NAME`. The options are the command's flags, such as
    `threads=4`, `ssh=["lab1", "lab2"]`, `listen="0.0.0.0:7420"` or `allow_programs=True`.

    In a dict, a DataFrame with its target among its columns may stand for a file: as a dataset's `path`, `valid` or
    `test`, or as the whole dataset.

    After Ctrl-C, or a `RuntimeError` for runs that failed, the folder keeps all that has finished.
    """
    with tempfile.TemporaryDirectory(prefix="eciton-") as folder:
        if isinstance(study, Mapping):
            path, text = None, tomli_w.dumps(plain(_with_files(study, Path(folder)))).encode()
        else:
            path, text = os.fspath(study), b""
        if out is None:
            out = _core.default_folder(text if path is None else Path(path).read_bytes(), path)
        flags = _command.flags({"out": out} | options)
        try:
            summary = _command.run("run", *flags, "--", "-" if path is None else path, stdin=text, verbose=verbose)
        except ValueError as error:
            # The user has never seen the files that stand for DataFrames.
            message = re.sub(re.escape(folder) + r"/([\w-]+)\.parquet", r"<DataFrame \1>", str(error))
            raise ValueError(message) from None
    if verbose:
        print(summary, end="")
    with Path(out, "results.csv").open("rb") as file:
        results = pd.read_csv(file, dtype=str, na_filter=False)
    for name in ("dataset", "algorithm"):
        results[name] = results[name].map(_core.plain_cell)
    return results.astype({"repeat": int, "fold": int, "value": float})
