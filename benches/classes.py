"""`scorecard` with hundreds of classes, beside `rule-list`."""

import json
import random
from pathlib import Path

from measure import ECITON, on_one_core

COLUMNS = 20


def generated(shape: str, rows: int, classes: int) -> tuple[Path, Path]:
    """A training file and a test file. A class is a blob around its centre, or a cell of a noisy grid of two columns."""
    draw, paths = random.Random(1), (Path("classes.train.csv"), Path("classes.test.csv"))
    centres = [[draw.gauss(0, 1) for _ in range(COLUMNS)] for _ in range(classes)]
    for path in paths:
        with path.open("w") as out:
            print(*(f"x{column}" for column in range(COLUMNS)), "class", sep=",", file=out)
            for _ in range(rows):
                label, cells = draw.randrange(classes), [draw.gauss(0, 1) for _ in range(COLUMNS)]
                if shape == "blobs":
                    cells = [cell + centre for cell, centre in zip(cells, centres[label], strict=True)]
                else:
                    cells[:2] = (place + draw.uniform(-0.1, 1.1) for place in divmod(label, round(classes**0.5)))
                print(*(f"{cell:.4f}" for cell in cells), f"c{label}", sep=",", file=out)
    return paths


def cost_and_accuracy(kind: str, train: Path, test: Path, program: Path = ECITON) -> tuple[float, float]:
    cost = on_one_core([program, "train", train, "--algorithm", kind, "--out", "model.json"])
    return cost.cpu, json.loads(on_one_core([program, "evaluate", "model.json", test, "--json"]).output)["accuracy"]


def compare() -> None:
    for shape in ("blobs", "grid"):
        for classes in (100, 500):
            files = generated(shape, 10_000, classes)
            card, rules = (cost_and_accuracy(kind, *files) for kind in ("scorecard", "rule-list"))
            print(f"{shape}, {classes} classes: scorecard {card[1]:.1%} in {card[0]:.1f} CPU s,", end=" ")
            print(f"rule-list {rules[1]:.1%} in {rules[0]:.1f}, {card[0] / rules[0]:.1f}x", flush=True)
