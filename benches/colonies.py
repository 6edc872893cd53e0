"""The example colonies in Python, beside Eciton's own kinds. The interpreter needs the package."""

import csv
import shutil
import statistics
from pathlib import Path

from measure import ECITON, ROOT, on_one_core

PAIRS = {
    "credit-g": ("pruning.PricedAntMiner", "ant-miner"),
    "vehicle": ("topologies.AnnMiner", "ann-miner"),
}
FOLDS = 10


def later(path: Path, algorithm: str, column: str, metric: str | None = None) -> float:
    """The mean of all runs but the first, which also keeps its model."""
    rows = (row for row in csv.DictReader(path.read_text().splitlines()) if (row["repeat"], row["fold"]) != ("0", "0"))
    return statistics.mean(
        float(row[column]) for row in rows if (row["algorithm"], row.get("metric")) == (algorithm, metric)
    )


def run(data: Path, name: str, budget: str, is_alone: bool) -> Path:
    """Runs that are computed together share their vectors. For each to be alone, the study grows by one repeat at a time."""
    (learner, kind), out = PAIRS[name], Path(f"{name}-{len(budget)}-{is_alone}")
    dataset = f"catalog = 'uci/{name}'"
    if is_alone:
        on_one_core([ECITON, "data", "export", f"uci/{name}", "--data-dir", data, "--to", "all.csv"])
        header, *rows = Path("all.csv").read_text().splitlines(keepends=True)
        Path("train.csv").write_text(header + "".join(row for place, row in enumerate(rows) if place % FOLDS))
        Path("test.csv").write_text(header + "".join(rows[::FOLDS]))
        dataset = "path = 'train.csv'\ntest = 'test.csv'"
    for repeats in range(1, FOLDS + 1) if is_alone else [1]:
        Path("study.toml").write_text(
            f"protocol = {{ folds = {FOLDS}, repeats = {repeats} }}\n[[dataset]]\n{dataset}\n"
            f"[[algorithm]]\nname = 'built in'\nkind = '{kind}'\n{budget}\n"
            f"[[algorithm]]\nname = 'Python'\nkind = 'python'\nlearner = '{learner}'\nparams = {{ {budget} }}\n"
        )
        on_one_core([ECITON, "run", "study.toml", "--allow-programs", "--data-dir", data, "--out", out])
    return out


def compare(data: Path) -> None:
    shutil.copytree(ROOT / "examples/colonies", ".", dirs_exist_ok=True)
    print("For a run in Python and one built in: CPU seconds, evaluations and accuracy")
    for name, is_alone in (("credit-g", False), ("vehicle", True), ("vehicle", False)):
        for budget in ("", "evaluations = 2000"):
            out = run(data, name, budget, is_alone)
            ours, built_in = (
                [later(out / "timings.csv", own, "cpu_seconds")]
                + [later(out / "results.csv", own, "value", metric) for metric in ("evaluations", "accuracy")]
                for own in ("Python", "built in")
            )
            both = "; ".join("{:.4f} s, {:.0f}, {:.3f}".format(*own) for own in (ours, built_in))
            how = "each run alone" if is_alone else "in ten folds"
            print(
                f"{name}, {how}, {budget or 'defaults'}: {both}; {ours[0] / built_in[0]:.2f} times the CPU", flush=True
            )
