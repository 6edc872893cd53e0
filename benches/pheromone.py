#!/usr/bin/env python3
"""Prints what each colony's pheromone earns, from the folders of the studies `pheromone*.toml`, as one Markdown table."""

import argparse
from pathlib import Path

import pandas as pd
from scipy.stats import wilcoxon

#: The metrics of the table, with the sign that makes more better, and their decimals.
METRICS = {"accuracy": (1, 4), "log_loss": (-1, 3), "auprc": (1, 4), "rrmse": (-1, 4)}


def lines(folder: Path) -> list[str]:
    """An algorithm is named `KIND, SETTING VALUE`, and the value 0 switches its pheromone off."""
    results, found = pd.read_csv(folder / "results.csv"), []
    results["kind"], results["is_on"] = results.algorithm.str.split(",").str[0], ~results.algorithm.str.endswith(" 0")
    for (kind, metric), own in results[results.metric.isin(METRICS)].groupby(["kind", "metric"], sort=False):
        (sign, places), means = METRICS[metric], own.groupby(["dataset", "is_on"]).value.mean().unstack()
        gains = (sign * (means[True] - means[False])).round(12)
        cells = [f"`{kind}`", f"`{metric}`", *(f"{means[is_on].mean():.{places}f}" for is_on in (True, False))]
        cells += [f"{(gains > 0).sum()} : {(gains < 0).sum()}", f"{wilcoxon(gains).pvalue:.2g}" if gains.any() else ""]
        found.append(f"| {' | '.join(cells)} |")
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    print("| Kind | Metric | With | Without | Better : worse | p |\n|---|---|---:|---:|---:|---:|")
    for folder in parser.parse_args().folders:
        print(*lines(folder), sep="\n")


if __name__ == "__main__":
    main()
