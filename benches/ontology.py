"""Time and memory on a whole Gene Ontology, with generated genes whose terms are drawn from all of it."""

import gzip
import random
import re
from pathlib import Path

from measure import ECITON, Process

GENES, ATTRIBUTES, MODULES = 20_000, 50, 200


def generate(ontology: Path) -> None:
    """Each gene lies near one module, and has three of that module's terms and five of any."""
    stanzas = gzip.decompress(ontology.read_bytes()).decode().split("\n\n")
    current = (re.match(r"\[Term\]\nid: (\S+)", stanza) for stanza in stanzas if "is_obsolete" not in stanza)
    terms, draw = [found[1] for found in current if found], random.Random(1)
    modules = [([draw.gauss(0, 0.5) for _ in range(ATTRIBUTES)], draw.sample(terms, 6)) for _ in range(MODULES)]
    with open("genes.csv", "w") as table, open("terms.tsv", "w") as annotations:
        table.write(",".join(["gene", *(f"x{number}" for number in range(ATTRIBUTES))]) + "\n")
        for gene in range(GENES):
            centre, own = draw.choice(modules)
            table.write(",".join([f"G{gene}", *(f"{draw.gauss(mean, 1):.3f}" for mean in centre)]) + "\n")
            annotations.writelines(f"G{gene}\t{term}\n" for term in draw.sample(own, 3) + draw.sample(terms, 5))


def measure(data: Path) -> None:
    ontology = data / "go/go-2013.obo.gz"
    generate(ontology)
    files = ["genes.csv", "--annotations", "terms.tsv", "--hierarchy", ontology]
    commands: dict[str, list[object]] = {
        "data inspect": ["data", "inspect", *files],
        "train": ["train", *files, "--algorithm", "blend", "--out", "model.json"],
        "evaluate": ["evaluate", "model.json", *files],
        "predict --top 10": ["predict", "model.json", "genes.csv", "--id", "gene", "--top", 10, "--out", "top.csv"],
    }
    for name, words in commands.items():
        cost = Process([ECITON, *words]).wait()
        print(f"{name}: {cost.cpu:.1f} CPU s in {cost.wall:.1f} s, {cost.megabytes:.0f} MB", flush=True)
        print("".join(f"  {line}\n" for line in cost.output.splitlines() if "classes" in line), end="")
