"""The tests over folds and the Bayesian tests against baycomp, and intervals against scipy."""

import json
from pathlib import Path

import baycomp
import numpy as np
import pandas as pd
import pytest
from scipy import stats


def chances(pair):
    return pair["a_better"], pair["equivalent"], pair["b_better"]


@pytest.mark.parametrize(
    ("seed", "datasets", "rope"), [(1, 5, 0.01), (2, 12, 0.01), (3, 30, 0.005), (4, 30, 0), (5, 70, 0.01)]
)
def test_the_bayesian_signed_rank_test_is_baycomps(eciton, seed, datasets, rope):
    random = np.random.default_rng(seed)
    scores = 0.8 + random.normal(size=(datasets, 3)) / 50 + [0, 0.004, 0.012]
    # Whole 256ths make ties, and averages that fall on 0.
    table = pd.DataFrame(np.round(256 * scores) / 256 if seed % 2 == 0 else scores, columns=list("abc"))
    table.rename(index="d{}".format).to_csv("table.csv")
    text = eciton("compare", "table.csv", "--json", "--rope", rope)
    assert text == eciton("compare", "table.csv", "--json", "--rope", rope)
    for pair in json.loads(text)["pairs"]:
        a, b = table[pair["a"]].to_numpy(), table[pair["b"]].to_numpy()
        wanted = baycomp.SignedRankTest.probs(a, b, rope=rope, nsamples=20_000, random_state=seed)
        # Four standard errors of the difference between 10,000 draws and 20,000.
        assert chances(pair) == pytest.approx(wanted if rope else (wanted[0], 0, wanted[1]), abs=0.025)
        averages = (np.add.outer(a - b, a - b) / 2)[np.triu_indices(datasets)]
        assert pair["lead"] == pytest.approx(np.median(averages), abs=1e-12)
        assert (pair["low"] is None) == (datasets < 6)
        for end, outward in [(pair["low"], -1e-9), (pair["high"], 1e-9)] if seed in (3, 5) else []:
            assert stats.wilcoxon(a - b - end - outward).pvalue <= 0.05 < stats.wilcoxon(a - b - end + outward).pvalue


@pytest.mark.parametrize(("metric", "sign", "repeats"), [("accuracy", 1, 1), ("kappa", 1, 3), ("log_loss", -1, 2)])
def test_the_tests_over_folds_are_baycomps(eciton, metric, sign, repeats):
    study = f"metric = '{metric}'\nprotocol = {{ folds = 5, repeats = {repeats} }}\ncompare.rope = 0.02\n"
    Path("study.toml").write_text(
        f"{study}[[dataset]]\npath = 'wine.csv'\n[[algorithm]]\nkind = ['ant-miner', 'clus-hmc', 'mlp']"
    )
    eciton("run", "study.toml", "--out", "out")
    scores = pd.read_csv("out/results.csv").query("metric == @metric")
    scores = sign * scores.pivot(index=["repeat", "fold"], columns="algorithm", values="value")
    compared = json.loads(eciton("compare", "out/results.csv", "--json", "--metric", metric, "--rope", 0.02))
    pairs = [*pd.read_csv("out/tables/corrected-t.csv").to_dict("records"), *compared["pairs"]]
    assert len(pairs) == 6 and compared["test"] == "corrected-t"
    for pair in pairs:
        a, b = scores[pair["a"]].to_numpy(), scores[pair["b"]].to_numpy()
        assert chances(pair) == pytest.approx(baycomp.two_on_single(a, b, rope=0.02, runs=repeats), abs=1e-6)
        assert pair["p"] == pytest.approx(2 * min(baycomp.two_on_single(a, b, runs=repeats)), abs=1e-6)
        mean, variance, freedom = baycomp.CorrelatedTTest.compute_statistics(b, a, repeats)
        assert (pair["low"], pair["high"]) == pytest.approx(
            stats.t.interval(0.95, freedom, mean, variance**0.5), abs=1e-6
        )
