#!/usr/bin/env python3
"""What the installed Python package costs beside its command. Run nothing beside it."""

import argparse
import contextlib
import functools
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import pandas as pd
from measure import ROOT

import eciton
from eciton._command import PROGRAM
from eciton._kinds import CLASSES


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def beside_train(path: Path, kind: str, threads: int, times: int) -> None:
    """The two take turns, so that a busy machine slows both."""
    X = pd.read_csv(path)
    y, estimator = X.pop(X.columns[-1]), CLASSES[kind, False]().set_params(n_jobs=threads)
    words = [str(PROGRAM), "train", str(path), "--algorithm", kind, "--threads", str(threads), "--out", "theirs.json"]
    train = functools.partial(subprocess.run, words, check=True, capture_output=True)
    pairs = [(seconds(lambda: estimator.fit(X, y)), seconds(train)) for _ in range(times)]
    estimator.save("ours.json")
    if Path("ours.json").read_bytes() != Path("theirs.json").read_bytes():
        raise RuntimeError(f"{kind}: the models differ")
    ours, theirs = map(statistics.median, zip(*pairs, strict=True))
    print(f"{kind}, {threads} thread(s): fit {ours:.3f} s, train {theirs:.3f} s, {ours / theirs:.2f} times", flush=True)


def smallest_fit() -> None:
    def milliseconds(X: object, y: object) -> float:
        return 1000 * statistics.median(
            seconds(lambda: eciton.PriorClassifier().fit(X, y).predict(X)) for _ in range(2000)
        )

    X, y = eciton.read(ROOT / "studies/data/iris.csv")
    arrays, frames = milliseconds(X.to_numpy(), y.to_numpy()), milliseconds(X, y)
    print(f"prior on {len(X)} rows, fit and predict: {arrays:.2f} ms from NumPy, {frames:.2f} ms from pandas")


def one_row(path: Path) -> None:
    """Beside LightGBM's scikit-learn class, by turns. Its text is categories; for an array, all sides get their codes."""
    import lightgbm

    frame = pd.read_csv(path)
    y = frame.pop(frame.columns[-1])
    frame = frame.astype(dict.fromkeys(frame.select_dtypes(exclude="number"), "category"))
    codes = frame.apply(lambda own: own.cat.codes if own.dtype == "category" else own).to_numpy(float)
    for source, X in (("a DataFrame", frame), ("an array", codes)):
        models = {kind: CLASSES[kind, False]() for kind in ("boost", "scorecard")}
        calls = {
            name: model.fit(X, y).predict_proba
            for name, model in {**models, "LightGBM": lightgbm.LGBMClassifier(n_jobs=1, verbose=-1)}.items()
        }
        turns = [[seconds(functools.partial(call, X[at : at + 1])) for call in calls.values()] for at in range(1000)]
        medians = zip(calls, map(statistics.median, zip(*turns, strict=True)), strict=True)
        print(f"one row of {source}, in microseconds:", ", ".join(f"{name} {1e6 * own:.0f}" for name, own in medians))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a CSV file with its class last")
    parser.add_argument(
        "kinds", nargs="*", default=["prior", "ant-miner", "clus-hmc", "rule-committee", "ann-committee"]
    )
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--times", type=int, default=5)
    args = parser.parse_args()
    path = args.data.resolve()
    smallest_fit()
    one_row(path)
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for kind in args.kinds:
            beside_train(path, kind, args.threads, args.times)


if __name__ == "__main__":
    main()
