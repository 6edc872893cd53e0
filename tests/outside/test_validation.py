"""The page of `evaluate --out`: its figures against scikit-learn's and SciPy's, and how it looks in Chromium."""

import json
import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from browser import PAPER, faults, opened, pose
from conftest import ROOT
from scipy import stats
from sklearn import metrics
from sklearn.calibration import calibration_curve
from sklearn.linear_model import LogisticRegression
from test_report import LONG, NAMES, cells

#: The page has four decimals.
ROUNDING = 6e-5


def table(page, name):
    header, *rows = cells(page, name)
    return pd.DataFrame(rows, columns=header).set_index(header[0])


def scores(truth, shares):
    log_odds = np.log(shares / (1 - shares))[:, None]
    line = LogisticRegression(C=np.inf, tol=1e-10, solver="newton-cholesky").fit(log_odds, truth)
    return {
        "accuracy": metrics.accuracy_score(truth, shares > 0.5),
        "roc_auc": metrics.roc_auc_score(truth, shares),
        "log_loss": metrics.log_loss(truth, shares),
        "average_precision": metrics.average_precision_score(truth, shares),
        "ks": stats.ks_2samp(shares[truth], shares[~truth], method="asymp").statistic,
        "mean_outcome": truth.mean(),
        "calibration_intercept": line.intercept_[0],
        "calibration_slope": line.coef_[0, 0],
    }


def test_the_figures_are_those_of_scikit_learn_and_of_a_bootstrap(eciton, browser):
    eciton("train", "loans.csv", "--positive=bad", "--ignore=region", "--algorithm=scorecard", "--out=model.json")
    eciton("predict", "model.json", "loans-later.csv", "--out", "found.csv")
    eciton("evaluate", "model.json", "loans-later.csv", "--by", "region", "--out", "out")
    rows, shares = (
        pd.read_csv("loans-later.csv"),
        pd.read_csv("found.csv")["bad"].to_numpy(),
    )
    truth = (rows["outcome"] == "bad").to_numpy()
    with opened(browser, Path("out/validation.html")) as (page, _):
        found, bands, subgroups, drift = (table(page, name) for name in ("scores", "bands-0", "subgroups-0", "drift"))

    draws = np.random.default_rng(1).integers(len(rows), size=(1000, len(rows)))
    resamples = pd.DataFrame(scores(truth[own], shares[own]) for own in draws)
    for name, value in scores(truth, shares).items():
        assert float(found.loc[name, "value"]) == pytest.approx(value, abs=10 * ROUNDING if value > 1 else ROUNDING)
        # An end of an interval from 1,000 resamples has an error of a twelfth of a standard deviation, on each side.
        ends = list(map(float, found.loc[name, "95% interval"].split(" to ")))
        assert ends == pytest.approx(list(resamples[name].quantile([0.025, 0.975])), abs=0.4 * resamples[name].std())

    observed, predicted = calibration_curve(truth, shares, n_bins=10, strategy="quantile")
    assert bands[["observed", "predicted"]].astype(float)[::-1].to_numpy() == pytest.approx(
        np.c_[observed, predicted], abs=ROUNDING
    )
    top = np.argsort(-shares)[: int(bands["rows"].iloc[0])]
    wilson = stats.binomtest(truth[top].sum(), len(top)).proportion_ci(method="wilson")
    assert bands["95% interval"].iloc[0] == f"{wilson.low:.4f} to {wilson.high:.4f}"
    assert bands["share of outcomes"].iloc[0] == f"{truth[top].sum() / truth.sum():.1%}"

    for region, own in rows.groupby("region").indices.items():
        assert subgroups.loc[region, "rows"] == str(len(own))
        # Equal totals may differ in their last bit, and one broken tie moves the area of a subgroup by so much.
        area = metrics.roc_auc_score(truth[own], shares[own])
        assert float(subgroups.loc[region, "roc_auc"].split()[0]) == pytest.approx(area, abs=2 * ROUNDING)

    model, training = json.loads(Path("model.json").read_text()), pd.read_csv("loans.csv")
    for own in model["distributions"]["attributes"][:3]:
        name, edges = model["schema"]["attributes"][own["of"]]["name"], [-np.inf, *own["marks"], np.inf]
        then, now = (
            pd.cut(each[name], edges).value_counts(normalize=True, dropna=False, sort=False).clip(1e-4)
            for each in (training, rows)
        )
        assert float(drift.loc[name, "PSI"]) == pytest.approx(((now - then) * np.log(now / then)).sum(), abs=ROUNDING)
    assert drift.index[1] == "amount"


CASES = {
    "credit": (
        "loans.csv --algorithm scorecard --set preset=credit --set scale.points=600",
        "loans-later.csv --by region,income",
    ),
    "forest": ("wine.csv --algorithm rule-committee --set members=20", "wine.csv"),
    "number": (
        "loans.csv --target amount --task regression --algorithm boost --set trees=20",
        "loans-later.csv --by purpose",
    ),
    "hierarchy": ("generated-hierarchy.arff --algorithm scorecard --set max_terms=8", "generated-hierarchy.arff"),
    "prior": ("iris.csv --algorithm prior", "iris.csv"),
    "names": ("odd.csv --algorithm rule-list", "odd.csv --by 2"),
    "earlier": (None, f"{ROOT}/tests/samples/model-7/rows.csv"),
}


@pytest.mark.parametrize("case", CASES)
def test_nothing_is_cut_off_overlaps_or_is_too_small(eciton, browser, case):
    odd = pd.read_csv("loans.csv").head(600)
    odd["purpose"] = odd["purpose"].map(
        dict(zip(["car", "tv", "education", "business", "holiday"], NAMES, strict=True))
    )
    odd["outcome"] = np.where(odd["purpose"].isin(NAMES[:2]) ^ (odd["age"] > 60), NAMES[0], LONG)
    odd.rename(columns={"age": NAMES[1], "purpose": "2"}).to_csv("odd.csv", index=False)
    training, later = CASES[case]
    if training:
        eciton("train", *training.split(), "--out", "model.json")
    eciton(
        "evaluate",
        "model.json" if training else ROOT / "tests/samples/model-7/card.json",
        *later.split(),
        "--out",
        "out",
    )
    views = {"wide": (1280, "screen", "light"), "phone": (375, "screen", "dark"), "print": (PAPER, "print", "dark")}
    with opened(browser, Path("out/validation.html")) as (page, errors):
        assert page.locator("table#drift").count() == (case != "earlier") and page.title().startswith("Validation")
        for view, (width, media, scheme) in views.items():
            page.set_viewport_size({"width": width, "height": 900})
            pose(page, media, scheme)
            if "SCREENSHOTS" in os.environ:
                page.screenshot(path=Path(os.environ["SCREENSHOTS"], f"validation-{case}-{view}.png"), full_page=True)
            assert faults(page, media) == [], view
        assert errors == []
