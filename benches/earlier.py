"""This build beside an earlier one: the CPU time and the score of the same work."""

import csv
import os
import re
import statistics
from collections.abc import Iterator
from pathlib import Path

from classes import cost_and_accuracy, generated
from measure import ECITON, Process, new_study, shipped_study


def side_by_side(programs: tuple[Path, Path], study: str, data: Path) -> Iterator[tuple[float, float]]:
    """Each on a core of its own, at once, so that a slow spell of the machine meets both."""
    folders = [new_study(study) for _ in programs]
    running = [
        Process([program, "run", folder / "study.toml", "--out", folder, "--data-dir", data], core)
        for program, folder, core in zip(programs, folders, sorted(os.sched_getaffinity(0))[:2], strict=True)
    ]
    for process, folder in zip(running, folders, strict=True):
        cpu, rows = process.wait().cpu, list(csv.reader((folder / "summary.csv").read_text().splitlines()))
        yield cpu, statistics.mean(float(cell) for row in rows[1:] for cell in row[1:] if re.fullmatch(r"[\d.]+", cell))


def show(what: str, before: tuple[float, float], now: tuple[float, float]) -> None:
    print(f"{what}: {now[0]:.1f} against {before[0]:.1f} CPU s, {now[0] / before[0]:.0%};", end=" ")
    print(f"a score of {now[1]:.4f} against {before[1]:.4f}", flush=True)


def compare(data: Path, earlier: Path) -> None:
    yeast = "[[dataset]]\ncatalog = ['hmc/cellcycle_{0}', 'hmc/eisen_{0}']\n[[algorithm]]\nkind = 'scorecard'"
    studies = {
        "the quickstart": shipped_study("quickstart"),
        "scorecard on FunCat": yeast.format("FUN"),
        "scorecard on GO": yeast.format("GO"),
        "one repeat of ann-miner-2014": shipped_study("ann-miner-2014", repeats=1),
    }
    for what, study in studies.items():
        show(what, *side_by_side((earlier, ECITON), study, data))
    for shape in ("blobs", "grid"):
        files = generated(shape, 2000, 49)
        show(
            f"scorecard on {shape} of 49 classes",
            *(cost_and_accuracy("scorecard", *files, own) for own in (earlier, ECITON)),
        )
