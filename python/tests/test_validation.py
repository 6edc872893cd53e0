"""`validate`, `reasons`, `predict_score` and `refit`, against the command and scikit-learn."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import ROOT, command
from sklearn.inspection import partial_dependence
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import cross_val_predict

import eciton

LOANS, LATER = (ROOT / "studies/data" / name for name in ("loans.csv", "loans-later.csv"))


@pytest.fixture(scope="module")
def card():
    return eciton.ScorecardClassifier(preset="credit", positive="bad", scale={"double": 40}).fit(*eciton.read(LOANS))


@pytest.mark.filterwarnings("ignore::eciton.Notice")
def test_the_tables_and_the_page_are_the_commands(card):
    X, y = eciton.read(LATER)
    found = card.validate(X, y, by=["region", "age"])
    card.save("card.json")
    command("evaluate", "card.json", LATER, "--by", "region,age", "--out", "command")
    found.save("python")
    assert Path("python/validation.html").read_text() == Path("command/validation.html").read_text().replace(
        LATER.name, "a table"
    )
    assert found.scores.loc["roc_auc", "value"] == pytest.approx(card.evaluate(X, y)["roc_auc"])
    assert found.drift["name"].tolist()[:2] == ["bad", "amount"] and found.bands["rows"].sum() == len(X)
    own = found.effects.query("attribute == 'amount'")
    wanted = partial_dependence(
        card,
        X.astype({"amount": float}),
        ["amount"],
        custom_values={"amount": own["number"]},
        response_method="predict_proba",
    )
    assert own["prediction"].to_numpy() == pytest.approx(1 - wanted["average"][0])


def test_subgroups_go_by_weight_and_may_come_from_outside(card):
    X, y = eciton.read(LATER)
    weights, by = np.arange(len(X)) % 3, pd.Series(np.where(X.index < 400, "early", None), name="batch")
    found = card.validate(X, y, weights, by=by).subgroups.query("metric == 'roc_auc'").set_index("subgroup")
    wanted = roc_auc_score(y[:400] == "bad", card.predict_proba(X[:400])[:, 0], sample_weight=weights[:400])
    assert found["rows"].to_dict() == {"missing": 400, "early": 266} and found.loc["early", "value"] == pytest.approx(
        wanted
    )
    with pytest.raises(ValueError, match="no column `regio`"):
        card.validate(X, y, by="regio")


def test_scores_and_reasons_are_the_commands(card):
    X, _ = eciton.read(LATER)
    card.save("card.json")
    wanted = pd.read_csv(io.StringIO(command("predict", "card.json", LATER, "--reasons", 2)))
    assert card.predict_score(X).tolist() == wanted["score"].tolist()
    pd.testing.assert_frame_equal(card.reasons(X, 2), wanted.iloc[:, -4:], check_dtype=False)


def test_an_unedited_card_is_refitted_as_it_was(card):
    card.export("card.toml")
    assert eciton.refit("card.toml", *eciton.read(LOANS)).describe() == card.describe()
    Path("card.toml").write_text(Path("card.toml").read_text() + "[[lines]]\nagee.above = 3\n")
    with pytest.raises(ValueError, match="did you mean `age`"):
        eciton.refit("card.toml", *eciton.read(LOANS))


def test_a_direction_is_never_taken_for_that_of_the_other_class():
    model = eciton.ScorecardClassifier(positive="bad", monotone={"amount": "up"})
    with pytest.raises(ValueError, match="`positive` class `bad` is in no row"):
        cross_val_predict(model, *eciton.read(LOANS), method="predict_proba")


def test_a_weighted_card_is_refitted_only_with_weights():
    rows = eciton.read(LOANS)
    first = eciton.ScorecardClassifier(max_terms=6, class_weight="balanced").fit(*rows)
    first.export("card.toml")
    with pytest.raises(ValueError, match="weighted rows"):
        eciton.refit("card.toml", *rows)
    assert eciton.refit("card.toml", *rows, class_weight="balanced").describe() == first.describe()
