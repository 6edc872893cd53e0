"""The small models on tens of thousands of rows: beside FIGS, and against a tenth of the rows."""

import gzip
import json
import statistics
import time
from pathlib import Path

from measure import ECITON, Cost, on_one_core

SEEDS = range(1, 11)
TERMS = 20


def unpacked(path: Path) -> Path:
    """Adult's test labels end in a dot, and its training labels do not."""
    plain = Path(path.stem + ".csv")
    plain.write_text(gzip.decompress(path.read_bytes()).decode().replace("K.\n", "K\n"))
    return plain


def trained(kind: str, rows: Path, seed: int) -> Cost:
    flags = ["--algorithm", kind, "--set", f"max_terms={TERMS}", "--seed", seed, "--out", "model.json"]
    return on_one_core([ECITON, "train", rows, *flags])


def figs(train: Path, test: Path) -> str:
    """Only its `fit` is timed, on cells that are already encoded."""
    import imodels
    import pandas as pd
    from sklearn.metrics import roc_auc_score

    both = pd.concat([pd.read_csv(path, skipinitialspace=True) for path in (train, test)], keys=["train", "test"])
    cells, truth = pd.get_dummies(both.iloc[:, :-1], dtype=float), both.iloc[:, -1].astype("category").cat.codes
    seconds = []
    for _ in range(3):
        start = time.process_time()
        model = imodels.FIGSClassifier(max_rules=TERMS).fit(cells.loc["train"].to_numpy(), truth["train"].to_numpy())
        seconds.append(time.process_time() - start)
    area = roc_auc_score(truth["test"], model.predict_proba(cells.loc["test"].to_numpy())[:, 1])
    return f"AUC {area:.4f}, {statistics.median(seconds):.2f} CPU s"


def compare(data: Path) -> None:
    for files in (("bank.train.csv.gz", "bank.test.csv.gz"), ("adult.data.gz", "adult.test.gz")):
        train, test = (unpacked(data / "large" / name) for name in files)
        header, *rows = train.read_text().splitlines(keepends=True)
        tenth = Path("tenth.csv")
        tenth.write_text("".join([header, *rows[::10]]))
        print(f"{files[0]}\n  FIGS: {figs(train, test)}")
        for kind in ("scorecard", "rule-list"):
            areas, seconds = [], []
            for seed in SEEDS:
                seconds.append(trained(kind, train, seed).cpu)
                areas.append(
                    json.loads(on_one_core([ECITON, "evaluate", "model.json", test, "--json"]).output)["roc_auc"]
                )
            growth = sum(seconds) / sum(trained(kind, tenth, seed).cpu for seed in SEEDS)
            print(
                f"  {kind}: AUC {statistics.mean(areas):.4f} ({min(areas):.4f} to {max(areas):.4f}), "
                f"{statistics.mean(seconds):.2f} CPU s (at most {max(seconds):.2f}), {growth:.1f}x a tenth of the rows"
            )
