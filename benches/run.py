#!/usr/bin/env python3
"""Runs the benchmarks in one sitting, beside the peers that are at hand, and prints ratios. Run nothing beside it."""

import argparse
import contextlib
import os
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

import boosting
import cards
import classes
import colonies
import earlier
import formulas
import growth
import large
import network
import ontology
import peers
import proteins
import scaling
import searching
import small
import tables
from measure import ROOT


def absolute(classpath: str) -> str:
    return os.pathsep.join(os.path.abspath(entry) for entry in classpath.split(os.pathsep))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data-dir", type=Path, default=os.environ.get("ECITON_DATA_DIR"), help="the catalog's files")
    parser.add_argument("--myra", type=absolute, metavar="CLASSPATH", help="a build of MYRA")
    parser.add_argument("--clus", type=absolute, metavar="CLASSPATH", help="a build of Clus, with its libraries")
    parser.add_argument("--earlier", type=Path, metavar="COMMAND", help="a build of an earlier release")
    parser.add_argument(
        "parts",
        nargs="*",
        help="of kernel, network, ontology, sequences, embeddings, myra, regression, family, archives, clus, "
        "small, cards, card-search, large, tables, boosting, auto, "
        "selection, tpe, growth, classes, earlier, mining, colonies, formulas, reading, threads, one-row, "
        "cluster, shards, simulation (default: all)",
    )
    args = parser.parse_args()
    data, release = args.data_dir and args.data_dir.resolve(), args.earlier and args.earlier.resolve()
    # Each part, with the flags that it needs.
    parts: dict[str, tuple[Callable[[], None], tuple[str, ...]]] = {
        "kernel": (peers.kernel, ()),
        "network": (lambda: network.compare(data), ("data_dir",)),
        "ontology": (lambda: ontology.measure(data), ("data_dir",)),
        "sequences": (lambda: proteins.scores(data), ("data_dir",)),
        "embeddings": (proteins.memory, ()),
        "myra": (lambda: peers.myra(data, args.myra), ("data_dir", "myra")),
        "regression": (lambda: peers.regression(data, args.myra), ("data_dir", "myra")),
        "family": (lambda: peers.family(data, args.myra, peers.FAMILY), ("data_dir", "myra")),
        "archives": (lambda: peers.family(data, args.myra, peers.ARCHIVES), ("data_dir", "myra")),
        "clus": (lambda: peers.clus(data, args.clus), ("data_dir", "clus")),
        "small": (lambda: small.compare(data), ("data_dir",)),
        "cards": (lambda: cards.compare(data), ("data_dir",)),
        "card-search": (lambda: cards.evaluations(data), ("data_dir",)),
        "large": (lambda: large.compare(data), ("data_dir",)),
        "tables": (lambda: tables.compare(data), ("data_dir",)),
        "boosting": (lambda: boosting.compare(data), ("data_dir",)),
        "auto": (lambda: searching.auto(data), ("data_dir",)),
        "selection": (lambda: searching.selection(data), ("data_dir",)),
        "tpe": (lambda: searching.tpe(data), ("data_dir",)),
        "growth": (growth.measure, ()),
        "classes": (classes.compare, ()),
        "earlier": (lambda: earlier.compare(data, release), ("data_dir", "earlier")),
        "mining": (lambda: scaling.mining(data), ("data_dir",)),
        "colonies": (lambda: colonies.compare(data), ("data_dir",)),
        "formulas": (lambda: formulas.compare(data), ("data_dir",)),
        "reading": (scaling.reading, ()),
        "threads": (lambda: scaling.threads(data), ("data_dir",)),
        "one-row": (lambda: scaling.one_row(data), ("data_dir",)),
        "cluster": (scaling.cluster, ()),
        "shards": (scaling.shards, ()),
        "simulation": (lambda: scaling.simulation(data), ("data_dir",)),
    }
    if unknown := set(args.parts) - set(parts):
        parser.error(f"no such part: {', '.join(unknown)}")
    if "ECITON" not in os.environ:
        subprocess.run(["cargo", "--quiet", "build", "--release", "--bins", "--examples"], cwd=ROOT, check=True)
    if not args.parts or "kernel" in args.parts:
        subprocess.run([*map(str, peers.KERNEL_BENCH), "--no-run"], check=True)
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for name in args.parts or parts:
            run, needs = parts[name]
            lacking = [f"--{flag.replace('_', '-')}" for flag in needs if not getattr(args, flag)]
            print(f"\n== {name}" + (f": not run, as it needs {' and '.join(lacking)}" if lacking else ""), flush=True)
            if not lacking:
                run()


if __name__ == "__main__":
    main()
