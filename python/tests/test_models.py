"""Looking into a fitted model, and keeping it."""

import copy
import errno
import json
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import CLASSES, REPORTED, command, mixed, saved

import eciton


@pytest.mark.parametrize("kind", CLASSES)
def test_text_drawings_and_copies_are_those_of_the_file(kind):
    X, y = mixed(60)
    model = kind().fit(X, y)
    content = saved(model)
    assert model.describe() == command("show", "ours.json")
    for ending in ["svg", "dot"] + ["onnx"] * ("network" in model.describe()):
        model.export(Path(f"ours.{ending}"))
        command("export", "ours.json", "--to", f"theirs.{ending}")
        assert Path(f"ours.{ending}").read_bytes() == Path(f"theirs.{ending}").read_bytes()
    assert model.draw()._repr_svg_() == Path("theirs.svg").read_text() and kind.__name__ in model._repr_html_()
    for twin in (pickle.loads(pickle.dumps(model)), copy.deepcopy(model)):
        assert (
            saved(twin) == content
            and twin.trace_.equals(model.trace_)
            and list(twin.predict(X)) == list(model.predict(X))
        )


@pytest.mark.parametrize("kind", [kind for kind in CLASSES if not kind._kind.is_baseline])
def test_importances_name_the_columns_that_matter(kind):
    X, y = mixed(400)
    importances = pd.Series(kind().fit(X, y).feature_importances_, X.columns)
    assert importances.sum() == pytest.approx(1) and importances[["size", "soil", "is_old"]].sum() > 0.95


@pytest.mark.parametrize(
    "model",
    [
        eciton.AnnMinerClassifier(),
        eciton.ClusHmcClassifier(min_rows=1, f_test=1),
        eciton.AntMinerClassifier(min_rows=2),
    ],
)
def test_memorised_noise_has_no_importance(model):
    X, y = eciton.read(REPORTED / "noise-column.csv")
    importances = pd.Series(model.fit(X, y).feature_importances_, X.columns)
    assert importances["zip"] < 0.05 and importances["signal"] > 0.9
    assert not eciton.PriorClassifier().fit(X, y).feature_importances_.any()


def test_a_pickle_has_the_importances_and_not_the_rows_that_they_need():
    X, y = mixed(2000)
    model = eciton.ClusHmcClassifier().fit(X, y)
    content = pickle.dumps(model)
    assert pickle.loads(content).feature_importances_.tolist() == model.feature_importances_.tolist()
    assert len(content) < 8 * len(X)


def test_a_pickle_of_an_earlier_release_still_works():
    """Such a pickle has `level_weight` under its old name, and a hierarchy and `attrs` of an earlier form."""
    X, y = eciton.read("generated-hierarchy.arff")
    model = eciton.ClusHmcClassifier(level_weight=0.5).fit(X, y)
    expected, score = saved(model), model.score(X, y)
    model.class_weight = model.__dict__.pop("level_weight")
    classes = json.loads(y.attrs["hierarchy"].stored) | {"is_number": False}
    del classes["hierarchy"]["columns"]
    y.attrs["hierarchy"].stored, X.attrs["eciton"] = json.dumps(classes), {"empty_first": False}
    model, X, y = pickle.loads(pickle.dumps((model, X, y)))
    assert (model.level_weight, model.class_weight, model.score(X, y)) == (0.5, None, score)
    assert saved(model.fit(X, y)) == expected


def test_a_saved_model_keeps_the_order_of_its_labels():
    table = pd.read_csv(REPORTED / "labelorder.csv")
    X, y = table[["u", "v"]], table[["sport", "arts"]]
    model = eciton.ClusHmcClassifier().fit(X, y)
    for name in ("model.json", "model.eciton"):
        model.save(name)
        loaded = eciton.load(name)
        assert loaded.classes_.tolist() == ["sport", "arts"] and saved(loaded) == saved(model)
        assert np.array_equal(loaded.predict(X), model.predict(X))


def test_a_network_without_importances_says_so():
    file = json.loads(saved(eciton.MlpClassifier(epochs=1).fit(*mixed())))
    del file["importance"]
    Path("old.json").write_text(json.dumps(file))
    with pytest.raises(AttributeError, match="permutation_importance"):
        _ = eciton.load("old.json").feature_importances_


@pytest.mark.parametrize("kind", [eciton.AntMinerClassifier, eciton.ClusHmcClassifier])
def test_the_table_of_rules_predicts_as_the_model_does(kind):
    X, y = eciton.read("iris.csv")
    X.columns = list("abcd")
    model, left = kind().fit(X, y), X
    for rule in model.rules().itertuples():
        query = rule.conditions.replace(" or missing", "").replace("AND", "and")
        covered = left if query == "OTHERWISE" else left.query(query)
        assert len(covered) == rule.rows and rule.terms == sum(map(query.count, "<>"))
        assert rule.rows == 0 or set(model.predict(covered)) == {rule.prediction}
        assert rule.rows == 0 or set(model.predict_proba(covered).max(axis=1)) == {rule.probability}
        left = left.drop(covered.index)
    assert left.empty


def test_the_rules_of_many_trees_have_their_parts():
    X, y = eciton.read("generated-hierarchy.arff")
    forest = eciton.RuleCommitteeClassifier(members=3, row_share=1).fit(X, y).rules()
    assert forest.groupby("part")["rows"].sum().to_dict() == dict.fromkeys([1, 2, 3], len(X))
    assert set(forest["prediction"].explode()) <= set(y)
    edges = eciton.ClusHscClassifier().fit(X, y).rules().explode("prediction").fillna({"within": "root"})
    assert set(zip(edges["within"], edges["prediction"], strict=True)) == set(y.attrs["hierarchy"])
    with pytest.raises(ValueError, match="a model of `mlp` has no rules"):
        eciton.MlpClassifier(epochs=1).fit(*mixed()).rules()


def test_the_trace_has_a_row_for_each_iteration():
    model = eciton.AnnMinerClassifier(iterations=6, epochs=1).fit(*mixed())
    trace = model.trace_
    assert (
        list(trace.index) == [1, 2, 3, 4, 5, 6]
        and trace["best"].is_monotonic_increasing
        and (trace["mean"] < trace["best"]).all()
    )
    assert eciton.PriorClassifier().fit(*mixed()).trace_.empty
    model.save("model.json")
    assert not hasattr(eciton.load("model.json"), "trace_")


def test_a_compact_file_is_the_commands():
    X, y = mixed()
    model = eciton.RuleCommitteeClassifier(preset="fast").fit(X, y)
    model.save("ours.eciton")
    content = saved(model)
    command("export", "ours.json", "--to", "theirs.eciton")
    assert Path("ours.eciton").read_bytes() == Path("theirs.eciton").read_bytes()
    assert saved(eciton.load("ours.eciton")) == content and 2 * Path("ours.eciton").stat().st_size < len(content)


def test_bad_files_and_parts_are_refused():
    model = eciton.ClusHmcClassifier().fit(*mixed())
    Path("cut.json").write_bytes(saved(model)[:200])
    for work, says in [
        (lambda: eciton.load("cut.json"), "cut.json: the model file is cut off"),
        (lambda: eciton.load("iris.csv"), "iris.csv: this is not an Eciton model file"),
        (lambda: model.export("model.png"), "the name must end in"),
        (lambda: model.draw(2), "the model has no part 2"),
        (lambda: model.draw(0), "parts are numbered from 1"),
    ]:
        with pytest.raises(ValueError, match=says):
            work()


def test_a_full_disk_does_not_cost_the_old_file(monkeypatch):
    def fill(path, content):
        path.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")

    model = eciton.PriorClassifier().fit(*mixed())
    old, before = saved(model), set(Path().iterdir())
    monkeypatch.setattr(Path, "write_bytes", fill)
    with pytest.raises(OSError, match="No space"):
        model.save("ours.json")
    assert Path("ours.json").read_bytes() == old and set(Path().iterdir()) == before


def rare():
    random = np.random.default_rng(1)
    X = pd.DataFrame({"x": random.random(600), "word": random.choice(["a", "b"], 600)})
    return X, (random.random(600) < np.where(X["x"] > 0.8, 0.35, 0.02)).astype(int)


@pytest.mark.parametrize("kind", [eciton.RuleListClassifier, eciton.ScorecardClassifier])
def test_a_threshold_decides_predictions_and_is_saved(kind):
    X, y = rare()
    assert not kind().fit(X, y).predict(X).any()
    model = kind(positive=1, threshold="f1").fit(X, y)
    model.save("model.json")
    for each in (model, eciton.load("model.json")):
        assert (each.positive, each.threshold) == (1, "f1") and 0.02 < each.threshold_ < 0.4
        assert (each.predict(X) == (each.predict_proba(X)[:, 1] >= each.threshold_)).all()
        assert each.evaluate(X, y)["recall"] == pytest.approx(each.predict(X)[y == 1].mean())
    with pytest.raises(ValueError, match="`positive`"):
        kind(threshold=0.2).fit(X, y)


def test_the_points_of_a_scorecard_add_up_to_its_probabilities():
    X, y = rare()
    model = eciton.ScorecardClassifier(whole_points=True).fit(X, y)
    start, *lines = model.rules().to_dict("records")
    totals = start["points for 1"] + sum(X.eval(line["conditions"]) * line["points for 1"] for line in lines)
    odds = np.log(model.predict_proba(X)[:, 1] / model.predict_proba(X)[:, 0])
    assert totals.nunique() > 1 and np.allclose(odds, totals * odds[0] / totals[0])
    assert lines[0]["precision"] == pytest.approx(y[X.eval(lines[0]["conditions"])].mean())
