"""A built-in quality against the same one written as a formula."""

import statistics
import tempfile
from pathlib import Path

from measure import ECITON, Process

ROUNDS = 3
CASES = [
    (
        "['uci/credit-g', 'uci/vehicle']",
        "ant-miner",
        "sensitivity-specificity",
        "tp / (tp + fn) * tn / max(tn + fp, 1)",
    ),
    ("'hmc/eisen_*'", "hm-ant-miner", "variance", "variance_gain"),
    (
        "'hmc/eisen_*'",
        "hm-ant-miner",
        "klosgen",
        "class_max((rows / total)^0.4323 * (tp / rows - (tp + fn) / total) * weight)",
    ),
    ("['uci/iris', 'uci/glass']", "ann-miner", "qlf", "1 - class_sum((p - y)^2)"),
]


def run(catalog: str, block: str, data: Path) -> tuple[float, bytes]:
    """The CPU seconds and the results of a study."""
    out = Path(tempfile.mkdtemp(dir="."))
    study = f"protocol.repeats = 2\n[[dataset]]\ncatalog = {catalog}\n[[algorithm]]\nname = 'a'\n{block}"
    Path("study.toml").write_text(study)
    cost = Process([ECITON, "run", "study.toml", "--out", out, "--data-dir", data, "--threads", 1], core=0).wait()
    return cost.cpu, (out / "results.csv").read_bytes()


def compare(data: Path) -> None:
    for catalog, kind, quality, formula in CASES:
        blocks = [f"kind = '{kind}'\n{line}" for line in (f"quality = '{quality}'", f"quality_formula = '{formula}'")]
        rounds = [[run(catalog, block, data) for block in blocks] for _ in range(ROUNDS)]
        ratio = statistics.median(own[0] / built_in[0] for built_in, own in rounds)
        same = "the same" if rounds[0][0][1] == rounds[0][1][1] else "OTHER"
        print(
            f"{kind}, {quality}: {rounds[0][0][0]:.1f} s; the formula takes {ratio:.2f} times that, for {same} results"
        )
