"""Scorecards: on German credit, on the real tables beside LightGBM, and with more evaluations."""

import json
import statistics
from pathlib import Path

from measure import ECITON, on_one_core
from tables import METRICS, Table, of_peer, tables

CARDS = {"default": "", "credit": "preset = 'credit'"}
#: Tables on which a card is large, with their budgets; and the seeds that the searches are averaged over.
LARGE = {"airfoil": (16, 64, 256), "casp": (16, 64), "coupons": (16, 64, 256)}
SEEDS = (1, 2, 3)


def predictions(data: Path, card: str, reshuffle: bool) -> list[list[tuple[float, bool]]]:
    """For each repeat and then each fold: the probability of `bad`, and whether a row is."""
    import pandas as pd

    out = f"{card}-{reshuffle}"
    Path("credit.toml").write_text(
        f"keep = ['predictions']\n[protocol]\nfolds = 10\nrepeats = 3\nreshuffle = {json.dumps(reshuffle)}\n"
        f"[[dataset]]\npath = '{data}/uci/credit-g.arff'\n[[algorithm]]\nkind = 'scorecard'\n{CARDS[card]}"
    )
    on_one_core([ECITON, "run", "credit.toml", "--out", out])
    folds = (pd.read_csv(path) for path in sorted(Path(out, "predictions").rglob("*.csv")))
    return [list(zip(fold["bad"], fold.iloc[:, 1] == "bad", strict=True)) for fold in folds]


def german_credit(data: Path) -> None:
    import numpy as np
    import pandas as pd
    from sklearn.linear_model import LogisticRegression

    for card in CARDS:
        shares, truths = np.concatenate(predictions(data, card, reshuffle=True)).T
        slope = LogisticRegression(C=np.inf).fit(np.log(shares / (1 - shares))[:, None], truths).coef_[0, 0]
        means = pd.read_csv(f"{card}-True/results.csv").groupby("metric")["value"].mean()
        decisions = np.concatenate(predictions(data, card, reshuffle=False))[:, 0].reshape(3, -1) > 0.5
        apart = np.mean(decisions != np.roll(decisions, 1, axis=0))
        print(
            f"credit-g, {card}: AUC {means['roc_auc']:.4f}, calibration slope {slope:.2f}, {means['terms']:.1f} terms; "
            f"two seeds disagree on {apart:.1%}"
        )


def trained(table: Table, settings: list[str], seed: int = 1) -> tuple[float, float, float]:
    """A card's error, terms and CPU seconds."""
    flags = [f"--set={setting}" for setting in settings]
    command = [ECITON, "train", table.train, *table.flags, "--algorithm", "scorecard", "--seed", seed, *flags]
    cpu = on_one_core([*command, "--out", "card.json"]).cpu
    printed = on_one_core([ECITON, "evaluate", "card.json", table.test, "--json"]).output
    scores = json.loads(printed[printed.index("{") : printed.rindex("}") + 1])
    return table.error(scores[METRICS[table.task]]), scores["terms"], cpu


def real_tables(data: Path) -> None:
    print("With `max_terms` of 30 and of 100: the error over LightGBM's, the terms, and CPU seconds")
    rows = []
    for table in tables(data):
        peer, cards = of_peer("LightGBM", table)[0], (trained(table, [f"max_terms={own}"]) for own in (30, 100))
        rows.append([(error / peer, terms, cpu) for error, terms, cpu in cards])
        print(f"{table.name:14}" + "".join("{:10.3f}{:6.0f}{:7.2f}".format(*own) for own in rows[-1]), flush=True)
    for column in zip(*rows, strict=True):
        ratios, terms, seconds = zip(*column, strict=True)
        print(
            f"all: {statistics.geometric_mean(ratios):.3f}, a median of {statistics.median(terms)} terms, {sum(seconds):.0f} s"
        )


def evaluations(data: Path) -> None:
    print("The mean error with 100 terms and 16 ants, with pheromone and without")
    for table in (own for own in tables(data) if own.name in LARGE):
        for budget in LARGE[table.name]:
            settings = ["max_terms=100", "ants=16", f"evaluations={budget}"]
            errors = (
                statistics.mean(trained(table, [*settings, f"alpha={alpha}"], seed)[0] for seed in SEEDS)
                for alpha in (1, 0)
            )
            print(f"{table.name}, {budget} evaluations: " + " and ".join(f"{own:.4f}" for own in errors), flush=True)


def compare(data: Path) -> None:
    german_credit(data)
    real_tables(data)
