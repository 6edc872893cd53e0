"""Protein function from sequences: scores on real proteins, and memory with embeddings and domains."""

import gzip
import json
import statistics
import subprocess
from pathlib import Path

import numpy as np
from measure import ECITON, Process

SENSITIVE = ["--ultra-sensitive", "--evalue", "0.1", "--max-target-seqs", "100"]
PROTEINS, EMBEDDING, DOMAINS, FAMILIES, TERMS = 20_000, 1280, 30_000, 1000, 3000


def split(data: Path, aspect: str) -> None:
    """Every third protein, from the first, is the test."""
    text = gzip.decompress((data / f"proteins/{aspect}.fasta.gz").read_bytes()).decode()
    proteins = [f">{own}" for own in text.split(">")[1:]]
    Path("all.fasta").write_text(text)
    Path("test.fasta").write_text("".join(proteins[::3]))
    Path("train.fasta").write_text("".join(own for place, own in enumerate(proteins) if place % 3))


def align(flags: list[str]) -> None:
    files = ["--query", "all.fasta", "--db", "all.fasta", "--out", "hits.tsv"]
    subprocess.run(["diamond", "blastp", "--quiet", *files, *flags], check=True)


def fmax(data: Path, aspect: str, kind: str, hits: list[str], seed: int) -> float:
    files = [
        *hits,
        "--annotations",
        data / f"proteins/{aspect}.tsv.gz",
        "--hierarchy",
        data / f"proteins/{aspect}.obo.gz",
    ]
    Process([ECITON, "train", "train.fasta", *files, "--algorithm", kind, "--seed", seed, "--out", "m.eciton"]).wait()
    output = Process([ECITON, "evaluate", "m.eciton", "test.fasta", *files, "--json"]).wait().output
    return float(json.loads(output[output.index("{") :])["fmax"])


def scores(data: Path) -> None:
    hits = ["--hits", "hits.tsv"]
    for aspect in ["mf", "cc"]:
        split(data, aspect)
        for name, flags in [("no hits", None), ("DIAMOND's defaults", []), ("sensitive", SENSITIVE)]:
            if flags is not None:
                align(flags)
            for kind, seeds in [("prior" if flags is None else "neighbours", 1), ("blend", 3)]:
                own = [fmax(data, aspect, kind, [] if flags is None else hits, seed + 1) for seed in range(seeds)]
                each = " ".join(f"{score:.4f}" for score in own)
                print(f"{aspect}, {name}, {kind}: {statistics.mean(own):.4f} ({each})", flush=True)


def generate() -> None:
    """A family has a centre among the embeddings and three terms. One of a protein's five domains gives it a fourth."""
    draw, names = np.random.default_rng(1), [f"P{number}" for number in range(PROTEINS)]
    family = draw.integers(FAMILIES, size=PROTEINS)
    centres = draw.standard_normal((FAMILIES, EMBEDDING), dtype=np.float32)
    np.save("embeddings.npy", centres[family] + 2 * draw.standard_normal((PROTEINS, EMBEDDING), dtype=np.float32))
    Path("names.txt").write_text("\n".join(names))
    common = (DOMAINS ** draw.random((PROTEINS, 3))).astype(int)
    domains = np.column_stack([common, np.arange(2 * PROTEINS).reshape(-1, 2) % DOMAINS])
    terms = np.column_stack([draw.integers(1, TERMS, (FAMILIES, 3))[family], domains[:, 0] % (TERMS - 1) + 1])
    letters = np.array(list("ACDEFGHIKLMNPQRSTVWY"))
    with open("proteins.fasta", "w") as fasta, open("domains.tsv", "w") as sets, open("terms.tsv", "w") as known:
        for name, own_domains, own_terms in zip(names, domains, terms, strict=True):
            fasta.write(f">{name}\n{''.join(draw.choice(letters, draw.integers(100, 900)))}\n")
            sets.writelines(f"{name}\tIPR{domain:06}\n" for domain in own_domains)
            known.writelines(f"{name}\tT{term}\n" for term in own_terms)
    Path("edges.csv").write_text("".join(f"T{(term - 1) // 6},T{term}\n" for term in range(1, TERMS)))


def memory() -> None:
    generate()
    rows = ["proteins.fasta", "--join", "embeddings.npy", "--join", "names.txt", "--join", "domains.tsv"]
    files = [*rows, "--annotations", "terms.tsv", "--hierarchy", "edges.csv"]
    commands: dict[str, list[object]] = {
        "train": ["train", *files, "--algorithm", "hm-network", "--threads", 2, "--out", "model.eciton"],
        "predict --top 10": ["predict", "model.eciton", *rows, "--top", 10, "--out", "top.csv"],
    }
    for name, words in commands.items():
        cost = Process([ECITON, *words]).wait()
        print(f"{name}: {cost.cpu:.1f} CPU s in {cost.wall:.1f} s, {cost.megabytes:.0f} MB", flush=True)
        print("".join(f"  {line}\n" for line in cost.output.splitlines() if "attributes" in line), end="")
