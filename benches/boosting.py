"""`boost` beside LightGBM with equal trees, leaves and bins; and `blend` on tables of awkward shapes."""

import json
import statistics
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from measure import ECITON, ROOT, on_one_core
from tables import Table, tables

#: LightGBM's defaults.
EQUAL = {
    "members": 1, "validation": 0, "trees": 100, "leaves": 31, "bins": 255, "cut_rows": 0,
    "rate": 0.1, "column_share": 1, "min_rows": 20, "ridge": 0,
}  # fmt: skip
LARGEST = 5
ROUNDS = 3


def write(path: Path, rows: int, numbers: int, values: int) -> None:
    """Two classes that depend on five of the numbers, and on any nominal column."""
    import numpy as np
    import pandas as pd

    random = np.random.default_rng(1)
    cells = random.normal(size=(rows, numbers)).round(4)
    odds = 2 * cells[:, 0] + cells[:, 1] * cells[:, 2] + np.sin(3 * cells[:, 3]) + (cells[:, 4] > 1)
    table = pd.DataFrame(cells).add_prefix("x")
    if values:
        codes = random.permutation(rows) % values
        table["postcode"], odds = [f"P{code}" for code in codes], odds + random.normal(size=values)[codes]
    table.assign(target=np.where(odds > random.logistic(size=rows), "yes", "no")).to_csv(path, index=False)


def generated(name: str, rows: int, numbers: int, values: int = 0) -> Table:
    """Another process writes it, since the peak of this one's memory would count as that of each later command."""
    path = Path(f"{name}.csv").resolve()
    with ProcessPoolExecutor(1) as pool:
        pool.submit(write, path, rows, numbers, values).result()
    return Table(name, "binary", rows, path, path)


def peer(path: str, task: str) -> None:
    """Prints what LightGBM's `fit` and `predict` take on one file."""
    import lightgbm
    import pandas as pd

    cells = pd.read_csv(path)
    truth = cells.pop(cells.columns[-1])
    cells = cells.astype({name: "category" for name in cells if cells[name].dtype.kind not in "if"})
    model = (lightgbm.LGBMRegressor if task == "regression" else lightgbm.LGBMClassifier)(n_jobs=1, verbose=-1)
    start = time.process_time()
    model.fit(cells, truth)
    fitted = time.process_time()
    model.booster_.predict(cells, num_threads=1)
    print(json.dumps([fitted - start, time.process_time() - fitted]))


def program() -> str:
    """The built benchmark, which times the learner's own calls."""
    words = ["cargo", "bench", "--package", "eciton-trees", "--bench", "boost", "--no-run", "--message-format=json"]
    lines = subprocess.run(words, cwd=ROOT, check=True, capture_output=True, text=True).stdout.splitlines()
    return str(next(found for line in lines if (found := json.loads(line).get("executable"))))


def equal(table: Table, bench: str) -> str:
    """The two take turns, so that a busy machine slows both. Memory is that of the whole process."""
    sides: list[list[object]] = [
        [bench, table.train, table.task, json.dumps(EQUAL)],
        [sys.executable, __file__, table.train, table.task],
    ]
    rounds = [[on_one_core(words) for words in sides] for _ in range(ROUNDS)]
    ours, theirs = (
        [
            statistics.median(each)
            for each in zip(*([*json.loads(cost.output), cost.megabytes] for cost in side), strict=True)
        ]
        for side in zip(*rounds, strict=True)
    )
    flags = [word for name, value in EQUAL.items() for word in ("--set", f"{name}={value}")]
    whole = on_one_core(
        [ECITON, "train", table.train, *table.flags, "--algorithm", "boost", *flags, "--out", "m.eciton"]
    )
    return (
        f"fit {ours[0]:.3f} s and {theirs[0]:.3f} ({theirs[0] / ours[0]:.1f} times); "
        f"predict {ours[1]:.3f} s and {theirs[1]:.3f} ({theirs[1] / ours[1]:.1f} times); {ours[2]:.0f} MB and {theirs[2]:.0f}; "
        f"`train` {whole.cpu:.2f} s in {whole.megabytes:.0f} MB"
    )


def compare(data: Path) -> None:
    bench, million = program(), generated("million", 1_048_000, 20)
    print("boost and LightGBM, CPU seconds")
    largest = sorted(tables(data), key=lambda table: table.rows, reverse=True)[:LARGEST]
    for table in [*largest, million]:
        print(f"  {table.name}: {equal(table, bench)}", flush=True)
    print("blend")
    for table in (generated("wide", 200, 20_000), generated("postcodes", 60_000, 8, 20_000), million):
        cost = on_one_core([ECITON, "train", table.train, "--algorithm", "blend", "--out", "m.eciton"])
        print(f"  {table.name}: {cost.cpu:.0f} s in {cost.megabytes:.0f} MB", flush=True)


if __name__ == "__main__":
    peer(*sys.argv[1:])
