"""Real tables: the error and the CPU time of `boost` and `blend`, beside LightGBM's and CatBoost's."""

import csv
import json
import statistics
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from measure import ECITON, on_one_core

OURS = {"boost": ["boost"], "blend": ["blend"], "blend, fast": ["blend", "--set", "preset=fast"]}
#: The score that an error comes from, by task.
METRICS = {"binary": "roc_auc", "multiclass": "log_loss", "regression": "rmse"}


@dataclass(frozen=True)
class Table:
    name: str
    task: str
    rows: int
    train: Path
    test: Path

    @property
    def flags(self) -> list[str]:
        return ["--task", "regression" if self.task == "regression" else "classification"]

    def error(self, score: float) -> float:
        return 1 - score if self.task == "binary" else score


def tables(data: Path) -> list[Table]:
    with (data / "tables/catalog.csv").open() as catalog:
        return [
            Table(
                row["name"],
                row["task"],
                int(row["rows"]),
                *(data / f"tables/{row['name']}.{part}.csv.gz" for part in ("train", "test")),
            )
            for row in csv.DictReader(catalog)
        ]


def frames(train: str, test: str, task: str) -> tuple[Any, Any, Any, Any]:
    """The cells and the truths of both files, with text as categories."""
    import pandas as pd

    both = pd.concat([pd.read_csv(path) for path in (train, test)], keys=["train", "test"])
    cells, truth = (
        both.iloc[:, :-1].set_axis([f"a{place}" for place in range(both.shape[1] - 1)], axis=1),
        both.iloc[:, -1],
    )
    cells = cells.astype({name: "category" for name in cells if cells[name].dtype.kind not in "if"})
    truth = truth if task == "regression" else truth.astype("category").cat.codes
    return cells.loc["train"], truth["train"], cells.loc["test"], truth["test"]


def peer(name: str, train: str, test: str, task: str) -> None:
    """Prints a peer's score, and what its `fit` and `predict` take. CatBoost stops early on 15% of the rows."""
    import lightgbm
    from sklearn import metrics, model_selection

    (known, truth, new, wanted), is_number = frames(train, test, task), task == "regression"
    model: Any
    extra: dict[str, Any]
    if name == "LightGBM":
        model, extra = (lightgbm.LGBMRegressor if is_number else lightgbm.LGBMClassifier)(n_jobs=1, verbose=-1), {}
    else:
        import catboost

        nominal = [name for name in known if known[name].dtype == "category"]
        known, new = (own.assign(**{name: own[name].cat.codes for name in nominal}) for own in (known, new))
        known, held, truth, held_truth = model_selection.train_test_split(known, truth, test_size=0.15, random_state=1)
        model = (catboost.CatBoostRegressor if is_number else catboost.CatBoostClassifier)(
            learning_rate=0.08, thread_count=1, verbose=False, allow_writing_files=False, cat_features=nominal
        )
        extra = {"eval_set": (held, held_truth), "early_stopping_rounds": 50}
    start = time.process_time()
    model.fit(known, truth, **extra)
    outputs = model.predict(new) if is_number else model.predict_proba(new)
    cpu = time.process_time() - start
    if task == "binary":
        score = metrics.roc_auc_score(wanted, outputs[:, 1])
    else:
        score = (metrics.root_mean_squared_error if is_number else metrics.log_loss)(wanted, outputs)
    print(json.dumps([score, cpu]))


def of_peer(name: str, table: Table) -> tuple[float, float]:
    score, cpu = json.loads(on_one_core([sys.executable, __file__, name, table.train, table.test, table.task]).output)
    return table.error(score), cpu


def model_of(algorithm: str, table: Table) -> str:
    return f"{table.name}-{algorithm}.eciton"


def ours(algorithm: str, table: Table) -> tuple[float, float]:
    """The CPU time is that of the whole commands, which also read the files, measure importances and write the model."""
    model = model_of(algorithm, table)
    trained = on_one_core([ECITON, "train", table.train, *table.flags, "--out", model, "--algorithm", *OURS[algorithm]])
    predicted = on_one_core([ECITON, "predict", model, table.test, "--out", "predictions.npy"])
    printed = on_one_core([ECITON, "evaluate", model, table.test, "--json"]).output
    return table.error(
        json.loads(printed[printed.index("{") : printed.rindex("}") + 1])[METRICS[table.task]]
    ), trained.cpu + predicted.cpu


def coverage(algorithm: str, table: Table) -> str:
    """The share of the test rows within their 90% intervals: of all, and of the worst fifth of the predictions."""
    import pandas as pd

    on_one_core(
        [ECITON, "predict", model_of(algorithm, table), table.test, "--interval", 0.9, "--out", "intervals.csv"]
    )
    found, truth = pd.read_csv("intervals.csv"), pd.read_csv(table.test).iloc[:, -1]
    is_within = truth.between(found["lower"], found["upper"])
    fifths = is_within.groupby(pd.qcut(found["prediction"].rank(method="first"), 5)).mean()
    return f"{table.name} {is_within.mean():.1%} ({fifths.min():.1%})"


def compare(data: Path) -> None:
    names, results = ["LightGBM", "CatBoost", *OURS], []
    print("Each error over LightGBM's, and CPU seconds\n" + "".join(f"{name:>18}" for name in ["", *names]))
    for table in tables(data):
        found = [ours(name, table) if name in OURS else of_peer(name, table) for name in names]
        results.append([(error / found[0][0], cpu) for error, cpu in found])
        print(f"{table.name:18}" + "".join(f"{ratio:11.3f}{cpu:7.2f}" for ratio, cpu in results[-1]), flush=True)
    totals = [
        (statistics.geometric_mean(own[0] for own in each), sum(own[1] for own in each))
        for each in zip(*results, strict=True)
    ]
    print(f"{'all':18}" + "".join(f"{ratio:11.3f}{cpu:7.2f}" for ratio, cpu in totals))
    for algorithm in ("boost", "blend"):
        shares = (coverage(algorithm, table) for table in tables(data) if table.task == "regression")
        print(f"90% intervals of {algorithm} cover: {', '.join(shares)}")


if __name__ == "__main__":
    peer(*sys.argv[1:])
