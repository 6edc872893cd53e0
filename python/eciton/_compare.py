"""Ranks and significance tests for any table of results."""

import json
from dataclasses import dataclass
from typing import Any, Literal

import pandas as pd

from . import _command
from ._plain import StrPath
from ._table import as_frame


@dataclass(frozen=True, eq=False)
class Comparison:
    """What `eciton compare --json` gives."""

    __module__ = "eciton"
    #: How many datasets were ranked on.
    datasets: int
    #: Which scores were taken for the better; `mixed` if that differs by dataset.
    better: Literal["higher", "lower", "mixed"]
    #: Each algorithm's `mean` score and mean `rank`, the best first. Mixed scores have no mean.
    ranks: pd.DataFrame
    #: Friedman's test; empty for one dataset.
    friedman: dict[str, float]
    #: How the pairs were tested, and at what level for all together.
    test: str
    alpha: float
    #: Holm's steps: for algorithms `a` and `b`, the `p`, its `threshold`, and whether it is `significant`. Also the
    #: `lead` of `a`, its interval from `low` to `high`, and the probabilities `a_better`, `equivalent` and `b_better`.
    pairs: pd.DataFrame
    #: The region of practical equivalence, unless the datasets' scores have no common scale.
    rope: float | None = None

    def __repr__(self) -> str:
        friedman = ", ".join(f"{name} = {value:.4g}" for name, value in self.friedman.items() if value is not None)
        tests = f"Friedman over {self.datasets} datasets: {friedman}\n" if friedman else ""
        tests += f"Pairs by {self.test}, at {self.alpha}:"
        return f"{self.ranks}\n\nBetter: {self.better}\n{tests}\n{self.pairs}"


def compare(
    table: Any,
    *,
    metric: str | None = None,
    lower_is_better: bool = False,
    higher_is_better: bool = False,
    test: Literal["ranks", "wilcoxon"] | None = None,
    alpha: float = 0.05,
    control: str | None = None,
    rope: float | None = None,
    out: StrPath | None = None,
) -> Comparison:
    """Ranks the algorithms of a DataFrame over its datasets, or over the folds of one, as `eciton compare` does.

    It has a row for each score, as `run_study` returns it, or a row for each dataset and a column for each algorithm.
    The options are the command's flags. The metric's name says which way is better: that of a column of scores, the
    cells of a column `metric`, or the name of the index.
    """
    if (frame := as_frame(table)) is None:
        raise ValueError(f"`compare` takes a DataFrame, not a {type(table).__name__}")
    if not isinstance(frame, pd.DataFrame):
        frame = pd.DataFrame(frame.to_dict(as_series=False))
    text = frame.to_csv(index="dataset" not in frame.columns)
    options = {"metric": metric, "lower_is_better": lower_is_better, "higher_is_better": higher_is_better}
    flags = _command.flags(options | {"test": test, "alpha": alpha, "control": control, "rope": rope, "out": out})
    dialect = ["--header", "--separator=,", "--decimal=point"]
    found = json.loads(_command.run("compare", "-", "--json", *dialect, *flags, stdin=text.encode()))
    ranks = pd.DataFrame({"mean": found["means"], "rank": found["ranks"]}, dtype=float).rename_axis("algorithm")
    ranks = ranks.sort_values("rank", kind="stable")
    pairs = pd.DataFrame(found["pairs"])
    return Comparison(
        found["datasets"],
        found["better"],
        ranks,
        found["friedman"] or {},
        found["test"],
        found["alpha"],
        pairs,
        found["rope"],
    )
