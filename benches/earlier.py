"""This build beside an earlier one: the CPU time and the score of the same work."""

import csv
import re
import statistics
from pathlib import Path

from classes import cost_and_accuracy, generated
from measure import ECITON, new_study, on_one_core, shipped_study


def cost_and_score(program: Path, study: str, data: Path) -> tuple[float, float]:
    folder = new_study(study)
    cost = on_one_core([program, "run", folder / "study.toml", "--out", folder, "--data-dir", data])
    with (folder / "summary.csv").open() as table:
        means = [cell for row in list(csv.reader(table))[1:] for cell in row[1:] if re.fullmatch(r"[\d.]+", cell)]
    return cost.cpu, statistics.mean(map(float, means))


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
        show(what, *(cost_and_score(program, study, data) for program in (earlier, ECITON)))
    for shape in ("blobs", "grid"):
        files = generated(shape, 2000, 49)
        show(
            f"scorecard on {shape} of 49 classes",
            *(cost_and_accuracy("scorecard", *files, own) for own in (earlier, ECITON)),
        )
