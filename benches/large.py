"""One fit on tens of thousands of rows: `boost` and the committees beside scikit-learn's forest and LightGBM."""

import json
import pickle
import statistics
import sys
import time
from pathlib import Path

from measure import ECITON, on_one_core
from small import unpacked

SEEDS = range(1, 6)
FILES = {"bank": ("bank.train.csv.gz", "bank.test.csv.gz"), "Adult": ("adult.data.gz", "adult.test.gz")}


def peer(name: str, train: str, test: str) -> None:
    """Prints what a peer's own calls take, on cells that are already encoded, as medians of three."""
    import lightgbm
    import pandas as pd
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.metrics import roc_auc_score

    both = pd.concat([pd.read_csv(path, skipinitialspace=True) for path in (train, test)], keys=["train", "test"])
    cells, truth = pd.get_dummies(both.iloc[:, :-1], dtype="float32"), both.iloc[:, -1].astype("category").cat.codes
    known, new = cells.loc["train"].to_numpy(), cells.loc["test"].to_numpy()
    rounds = []
    for seed in range(3):
        forest = RandomForestClassifier(300, min_samples_leaf=3, random_state=seed)
        model = forest if name == "forest" else lightgbm.LGBMClassifier(n_jobs=1, verbose=-1)
        start = time.process_time()
        model.fit(known, truth["train"].to_numpy())
        fit = time.process_time() - start
        Path("peer.pickle").write_bytes(pickle.dumps(model))
        start = time.process_time()
        model = pickle.loads(Path("peer.pickle").read_bytes())
        loaded = time.process_time()
        shares = model.predict_proba(new)[:, 1]
        rounds.append((fit, loaded - start, time.process_time() - loaded, roc_auc_score(truth["test"], shares)))
    fit, load, predict, area = map(statistics.median, zip(*rounds, strict=True))
    size = Path("peer.pickle").stat().st_size / 1e6
    print(f"AUC {area:.4f}; fit {fit:.2f} s; a pickle of {size:.1f} MB; load {load:.2f} s, predict {predict:.2f} s")


def ours(kind: str, flags: list[str], train: Path, test: Path) -> str:
    """Whole commands: the mean AUC of the seeds, and their median costs."""
    areas, costs = [], []
    for seed in SEEDS:
        trained = on_one_core(
            [ECITON, "train", train, "--algorithm", kind, *flags, "--seed", seed, "--out", "m.eciton"]
        )
        predicted = on_one_core([ECITON, "predict", "m.eciton", test, "--out", "predictions.csv"])
        costs.append((trained.cpu, trained.megabytes, Path("m.eciton").stat().st_size / 1e6, predicted.cpu))
        areas.append(json.loads(on_one_core([ECITON, "evaluate", "m.eciton", test, "--json"]).output)["roc_auc"])
    fit, memory, size, predict = map(statistics.median, zip(*costs, strict=True))
    spread = f"{statistics.mean(areas):.4f} ({min(areas):.4f} to {max(areas):.4f})"
    return f"AUC {spread}; train {fit:.2f} s in {memory:.0f} MB; a file of {size:.1f} MB; predict {predict:.2f} s"


def compare(data: Path) -> None:
    for name, files in FILES.items():
        train, test = (unpacked(data / "large" / file) for file in files)
        print(f"{name}, CPU seconds")
        for other in ("forest", "LightGBM"):
            print(f"  {other}: {on_one_core([sys.executable, __file__, other, train, test]).output}", end="")
        print(f"  boost: {ours('boost', [], train, test)}")
        for kind in ("rule-committee", "ann-committee"):
            print(f"  {kind}: {ours(kind, [], train, test)}")
            print(f"  {kind}, fast: {ours(kind, ['--set', 'preset=fast'], train, test)}", flush=True)


if __name__ == "__main__":
    peer(*sys.argv[1:])
