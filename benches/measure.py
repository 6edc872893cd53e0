"""Runs a command, and says what it cost."""

import csv
import os
import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ECITON = Path(os.environ.get("ECITON", ROOT / "target/release/eciton")).resolve()

Words = Sequence[object]


@dataclass(frozen=True)
class Cost:
    cpu: float
    wall: float
    megabytes: float
    output: str


class Process:
    """A command under way; with `core`, held to that one."""

    def __init__(self, words: Words, core: int | None = None) -> None:
        self.log = Path(tempfile.mkstemp(dir=".")[1])
        self.start = time.perf_counter()
        pin = [] if core is None else ["taskset", "-c", str(core)]
        with self.log.open("w") as log:
            self.child = subprocess.Popen([*pin, *map(str, words)], stdout=log, stderr=log)

    def after(self, text: str) -> str:
        """The rest of the first line of its output that holds `text`, once there is one."""
        while "\n" not in (rest := self.log.read_text().partition(text)[2]):
            if self.child.poll() is not None:
                raise RuntimeError(self.log.read_text())
            time.sleep(0.005)
        return rest.splitlines()[0]

    def wait(self) -> Cost:
        _, status, usage = os.wait4(self.child.pid, 0)
        self.child.returncode = os.waitstatus_to_exitcode(status)
        wall, output = time.perf_counter() - self.start, self.log.read_text()
        if status != 0:
            raise RuntimeError(f"{self.child.args!r} failed:\n{output[-2000:]}")
        return Cost(usage.ru_utime + usage.ru_stime, wall, usage.ru_maxrss * 1024 / 1e6, output)


def on_one_core(words: Words, times: int = 1) -> Cost:
    """The run with the median CPU time."""
    costs = [Process(words, min(os.sched_getaffinity(0))).wait() for _ in range(times)]
    median = statistics.median_low(cost.cpu for cost in costs)
    return next(cost for cost in costs if cost.cpu == median)


def column(path: Path, name: str) -> list[float]:
    with path.open() as table:
        return [float(row[name]) for row in csv.DictReader(table)]


def new_study(text: str) -> Path:
    """A new folder with `study.toml` in it."""
    folder = Path(tempfile.mkdtemp(dir=".")).resolve()
    (folder / "study.toml").write_text(text)
    return folder


def shipped_study(name: str, repeats: int | None = None) -> str:
    """The text of one in `studies`, for use in any folder."""
    text = (ROOT / f"studies/{name}.toml").read_text().replace('"data/', f'"{ROOT}/studies/data/')
    return re.sub("repeats = .*", f"repeats = {repeats}", text) if repeats else text


def generate(rows: int, attributes: int) -> Path:
    path = Path(f"generated-{rows}-{attributes}.arff").resolve()
    if not path.exists():
        with path.open("w") as out:
            subprocess.run(
                [ECITON.parent / "examples/generate", str(rows), str(attributes), "1"], stdout=out, check=True
            )
    return path
