"""What ten times the rows, columns, values or classes cost each kind."""

import random
import re
from dataclasses import dataclass, replace
from pathlib import Path

from measure import ECITON, Cost, on_one_core

#: Past these, for rows or values, the docs must say why.
TIME, MEMORY = 15, 12
#: With their 500 iterations these would take an hour.
SHORTENED = ("cant-miner-pb", "cant-miner-unordered", "ant-tree-miner", "hm-ant-miner-pb", "ant-miner-ma", "aco-r")
#: A kind that is quicker than this starts from ten times the rows and values, or its start-up would hide its growth.
QUICK_SECONDS = 0.15


@dataclass(frozen=True)
class Table:
    """Generated rows: numbers with few ties, and one nominal column.

    The class follows two numbers and the value, but for a tenth of the rows.
    """

    rows: int = 2000
    columns: int = 8
    values: int = 10
    classes: int = 3
    #: Whether the value alone gives the class, so that a model needs a rule for each.
    by_value: bool = False

    def write(self, is_hierarchy: bool) -> Path:
        draw, path = random.Random(1), Path("growth.arff")
        shifts = [draw.random() for _ in range(self.values)]
        names = [
            f"c{number}/{side}" if is_hierarchy else f"c{number}" for number in range(self.classes) for side in "ab"
        ]
        declared = ",".join(sorted(set(names)))
        lines = ["@relation growth", *(f"@attribute x{column} numeric" for column in range(self.columns - 1))]
        lines.append("@attribute kind {" + ",".join(f"v{value}" for value in range(self.values)) + "}")
        lines += ["@attribute class " + (f"hierarchical {declared}" if is_hierarchy else f"{{{declared}}}"), "@data"]
        # A line at a time, since a child's peak memory is never less than this process's.
        with path.open("w") as out:
            print(*lines, sep="\n", file=out)
            for _ in range(self.rows):
                cells, value = [draw.random() for _ in range(self.columns - 1)], draw.randrange(self.values)
                place = shifts[value] if self.by_value else (cells[0] + cells[1] + shifts[value]) / 3
                label = names[
                    2 * int((draw.random() if draw.random() < 0.1 else place) * self.classes) + (cells[2] < 0.5)
                ]
                print(*(f"{cell:.5f}" for cell in cells), f"v{value}", label, sep=",", file=out)
        return path


def kinds() -> dict[str, bool]:
    """Each kind that makes a model, and whether it needs a hierarchy."""
    listed = re.findall(r"^## `(.*)`\n\n.*It takes (.*)", on_one_core([ECITON, "settings"]).output, re.MULTILINE)
    return {kind: "one class" not in takes for kind, takes in listed if kind not in ("python", "command")}


def cost(kind: str, table: Table, is_hierarchy: bool) -> tuple[Cost, int]:
    """With the iterations, if the kind counts them."""
    flags = ["--algorithm", kind, "--out", "model.eciton", *(["--set", "iterations=30"] if kind in SHORTENED else [])]
    trained = on_one_core([ECITON, "train", table.write(is_hierarchy), *flags])
    counted = [int(part.split()[0]) for part in trained.output.split(", ") if part.endswith(" iterations")]
    return trained, sum(counted)


def measure(*wanted: str) -> None:
    """Of these kinds, or of all."""
    print("times the CPU time and the memory for ten times as many, and the iterations")
    for kind, is_hierarchy in kinds().items():
        if wanted and kind not in wanted:
            continue
        base, cells = Table(), []
        if cost(kind, base, is_hierarchy)[0].cpu < QUICK_SECONDS:
            base = Table(rows=20_000, values=100)
        plain = cost(kind, base, is_hierarchy)
        for name in ("rows", "values", "columns", "classes"):
            start = replace(base, by_value=name == "values")
            small, before = cost(kind, start, is_hierarchy) if start.by_value else plain
            large, after = cost(kind, replace(start, **{name: 10 * getattr(base, name)}), is_hierarchy)
            time, memory = large.cpu / small.cpu, large.megabytes / small.megabytes
            mark = " OVER" if name in ("rows", "values") and (time > TIME or memory > MEMORY) else ""
            cells.append(f"{name} {time:.1f} {memory:.1f}" + (f" ({after / before:.1f})" if before else "") + mark)
        print(f"  {kind}, {base.rows} rows, {plain[0].cpu:.2f} CPU s: " + " | ".join(cells), flush=True)
