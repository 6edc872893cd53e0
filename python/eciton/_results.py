"""A study's folder as DataFrames."""

import json
import os
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from . import _command
from ._plain import StrPath

_RUN = ["dataset", "algorithm", "repeat", "fold"]


class Results:
    """What a study's folder holds of its finished runs. Each table is read when it is first asked for."""

    __module__ = "eciton"

    def __init__(self, folder: StrPath) -> None:
        self._folder = os.path.abspath(folder)
        self._plan = json.loads(self._read("plan"))
        self.datasets: list[str] = [each["name"] for each in self._plan["datasets"]]
        self.algorithms: list[str] = [each["name"] for each in self._plan["algorithms"]]

    def __repr__(self) -> str:
        return f"Results of {self._plan['name']!r}: scores, settings, traces and predictions()"

    def _read(self, table: str, dataset: str | None = None) -> str:
        return _command.run("report", *_command.flags({"json": table, "dataset": dataset}), "--", self._folder)

    def _runs(self, table: str, dataset: str | None = None) -> list[tuple[list[Any], Any]]:
        """In the order of `results.csv`."""
        lines = filter(None, self._read(table, dataset).split("\n"))
        return sorted((tuple(json.loads(line)) for line in lines), key=lambda run: run[0])

    @cached_property
    def scores(self) -> pd.DataFrame:
        """As `results.csv`: a row for each run and `metric`, with its `value`."""
        rows = [(*run, *score) for run, scores in self._runs("scores") for score in scores]
        return pd.DataFrame(rows, columns=[*_RUN, "metric", "value"]).astype({"value": float})

    @cached_property
    def settings(self) -> pd.DataFrame:
        """A row for each algorithm, with its `kind` and a column for each setting, such as `ants` or `params.rho`."""
        rows = []
        for each in self._plan["algorithms"]:
            own = {"kind": each["algorithm"]["kind"], **each["settings"]}
            rows.append(own | {f"params.{name}": value for name, value in own.pop("params", {}).items()})
        return pd.DataFrame(rows, index=pd.Index(self.algorithms, name="algorithm")).drop(
            columns="params", errors="ignore"
        )

    @cached_property
    def traces(self) -> pd.DataFrame:
        """A row for each run and `iteration`, with the quality of the `best` so far and the `mean` of the ants."""
        runs = self._runs("traces")
        lengths = [len(trace) for _, trace in runs]
        names = pd.DataFrame([run for run, _ in runs], columns=_RUN)
        table = names.loc[names.index.repeat(lengths)]
        points = np.array([point for _, trace in runs for point in trace]).reshape(-1, 2)
        table = table.assign(iteration=table.groupby(level=0).cumcount().to_numpy() + 1)
        return table.assign(best=points[:, 0], mean=points[:, 1]).reset_index(drop=True)

    def predictions(self, dataset: str | None = None) -> pd.DataFrame:
        """A row for each run and test `row` of one dataset, with its `truth` and the `prediction`.

        Each class has a column of probabilities, named `p(CLASS)`. With several classes a row, `truth` is a list, and there
        is no `prediction`. A run with a `threshold` has that in its place.
        """
        if dataset is None and len(self.datasets) == 1:
            dataset = self.datasets[0]
        if dataset not in self.datasets:
            raise ValueError(f"name one of the datasets: {', '.join(self.datasets)}")
        if not self._plan["keep"]["predictions"]:
            raise ValueError('the study has kept no predictions; add keep = ["predictions"], and run it again')
        has_one = self._plan["datasets"][self.datasets.index(dataset)]["size"]["target"] == "class"

        thresholds = self.scores[self.scores["metric"] == "threshold"].set_index(_RUN)["value"].to_dict()
        tables = [
            pd.DataFrame(dict(zip(_RUN, run, strict=True)) | _columns(kept, has_one, thresholds.get(tuple(run))))
            for run, kept in self._runs("predictions", dataset)
            if kept is not None
        ]
        return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame(columns=[*_RUN, "row", "truth"])


def _columns(kept: dict[str, Any], has_one_class: bool, threshold: float | None) -> dict[str, Any]:
    if "truths" in kept:
        return {"row": kept["rows"], "truth": kept["truths"], "prediction": kept["predicted"]}
    classes, shares = np.array(kept["classes"], dtype=object), np.array(kept["probabilities"])[kept["group_of_row"]]
    columns = {"row": kept["rows"], "truth": [classes[labels].tolist() for labels in kept["labels"]]}
    if has_one_class:
        named = np.ravel(kept["decided"]) if "decided" in kept else shares.argmax(axis=1)
        columns["truth"] = classes[np.ravel(kept["labels"])]
        columns |= {"prediction": classes[named]} if threshold is None else {"threshold": threshold}
    return columns | {f"p({name})": column for name, column in zip(classes, shares.T, strict=True)}


def results(folder: StrPath) -> Results:
    """Opens the folder of a study, finished or not, and changes nothing in it."""
    return Results(folder)
