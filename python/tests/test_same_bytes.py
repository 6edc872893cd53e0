"""A model from Python is the command's, and each opens the other's."""

import functools
import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from conftest import CLASSES, ROOT, command, mixed, saved, trained
from scipy import sparse
from sklearn.base import clone

import eciton

FLAT = [kind for kind in CLASSES if kind._kind.takes_class]
HIERARCHICAL = [kind for kind in CLASSES if kind._kind.takes_hierarchy]


def predicted(path):
    table = pd.read_csv(io.StringIO(command("predict", "ours.json", path)), dtype={"prediction": str})
    return table.pop("prediction"), table


@pytest.mark.parametrize("kind", FLAT)
def test_a_data_frame_gives_the_model_of_its_csv_file(kind):
    X, y = mixed()
    X.assign(tree=y).to_csv("mixed.csv", index=False)
    theirs = trained(kind._kind.name, "mixed.csv", "--seed", 7)
    for n_jobs in (None, 2, 5, -1):
        estimator = kind(random_state=7, n_jobs=n_jobs).fit(X, y)
        assert saved(estimator) == theirs
    loaded, (classes, probabilities) = eciton.load("theirs.json"), predicted("mixed.csv")
    for model in (estimator, loaded):
        np.testing.assert_array_equal(model.predict_proba(X), probabilities)
        assert list(model.predict(X)) == list(classes) and list(model.feature_names_in_) == list(X)
        assert model.evaluate(X, y) == json.loads(command("evaluate", "ours.json", "mixed.csv", "--json"))
    assert type(loaded) is kind and saved(loaded) == theirs == saved(clone(loaded).fit(X, y))


def quick(kind):
    """The class with settings that train sooner, its kind's name, and those settings as flags."""
    name = kind._kind.name
    settings = {"hm-network": {"hidden": 32}, "blend": {"preset": "fast"}, "boost": {"trees": 20}}.get(name, {})
    return functools.partial(kind, **settings), name, [f"--set={key}={value}" for key, value in settings.items()]


@pytest.mark.parametrize("kind", HIERARCHICAL)
def test_a_hierarchy_gives_the_model_of_its_file(kind):
    path, (kind, name, flags) = "generated-hierarchy.arff", quick(kind)
    (X, y), theirs = eciton.read(path), trained(name, path, *flags)
    edges, lists = (
        list(y.attrs["hierarchy"]),
        pd.Series([list(y.columns[row > 0]) for row in y.to_numpy()], name="class"),
    )
    loaded = eciton.load("theirs.json")
    for model in (
        kind(n_jobs=2).fit(X, y),
        kind(hierarchy=edges).fit(X, lists),
        kind().fit(X, lists, hierarchy=edges),
        loaded,
    ):
        assert saved(model) == theirs and list(model.classes_) == list(y)
        np.testing.assert_array_equal(model.predict_proba(X), predicted(path)[1][y.columns])
        assert model.score(X, lists) == json.loads(command("evaluate", "ours.json", path, "--json"))["auprc"]
    assert saved(clone(loaded).fit(X, lists)) == theirs


@pytest.mark.parametrize("kind", HIERARCHICAL)
def test_a_set_of_labels_gives_the_model_of_its_file(kind):
    (X, y), (kind, name, flags) = mixed(), quick(kind)
    Y = pd.DataFrame({"tall": y == "oak", "evergreen": y == "pine", "dry": X["soil"] == "sand"})
    pd.concat([X, Y.astype(int)], axis=1).to_csv("labels.csv", index=False)
    theirs, lists = (
        trained(name, "labels.csv", *flags, "--labels", ",".join(Y)),
        [set(Y.columns[row]) for row in Y.to_numpy()],
    )
    in_order = Y[sorted(Y)]
    for truth in (in_order, in_order.astype("Int64"), pl.from_pandas(in_order), lists):
        model = kind().fit(X, truth)
        assert saved(model) == theirs
    assert json.loads(saved(kind().fit(X, Y))) == json.loads(theirs) | {"label_order": list(Y)}
    classes, probabilities = predicted("labels.csv")
    np.testing.assert_array_equal(model.predict_proba(X), probabilities)
    assert ["@".join(model.classes_[row > 0]) for row in model.predict(X)] == list(classes.fillna(""))
    assert saved(kind().fit(*eciton.read("labels.csv", labels=list(Y)))) == theirs


def test_every_layout_and_type_of_a_matrix_gives_the_model_of_a_file_with_no_header():
    random = np.random.default_rng(0)
    X = random.integers(0, 4, (120, 5))
    y = (X[:, 0] + X[:, 3]) * 2
    np.savetxt("plain.csv", np.column_stack([X, y]), "%d", ",")
    theirs = trained("clus-hmc", "plain.csv", "--no-header")
    unaligned = np.frombuffer(b"\0" + X.astype(float).tobytes(), offset=1).reshape(X.shape)
    strided = [
        np.asfortranarray(X, float),
        np.repeat(X, 2, 1).astype(float)[:, ::2],
        X[::-1].astype(float)[::-1],
        unaligned,
    ]
    typed = [X.astype(each) for each in ("u1", "i2", ">i4", "u8", "f2", "f4", ">f8", np.longdouble, object)]
    thin = [sparse.csr_matrix(X), sparse.csc_array(X), sparse.coo_array(X.astype("f4")), sparse.lil_matrix(X)]
    expected = eciton.load("theirs.json").predict_proba(X)
    for form in [X, X.tolist(), pd.DataFrame(X), np.ma.masked_array(X), *strided, *typed, *thin]:
        model = eciton.ClusHmcClassifier().fit(form, y)
        assert saved(model) == theirs and not hasattr(model, "feature_names_in_")
        np.testing.assert_array_equal(model.predict_proba(form), expected)


def test_every_sort_of_data_frame_gives_one_model():
    X, y = mixed()
    model = eciton.RuleCommitteeClassifier(members=3).fit(X, y)
    polars, expected = pl.from_pandas(X), saved(model)
    enums = polars.with_columns(
        pl.col("soil").cast(pl.Enum(["sand", "clay", "peat, wet", "löss"])), pl.col("count").cast(pl.Decimal(9, 1))
    )
    others = [
        X.astype(object),
        X.convert_dtypes(),
        X.convert_dtypes(dtype_backend="pyarrow"),
        X.astype({"count": "Sparse[int]"}),
    ]
    for form in [*others, X.set_axis(X.index[::-1]), polars, enums, polars.to_arrow()]:
        assert saved(clone(model).fit(form, pl.Series("tree", y.to_list()))) == expected
        np.testing.assert_array_equal(model.predict_proba(form), model.predict_proba(X))


def test_rows_in_many_blocks_are_those_in_one(monkeypatch):
    X, y = mixed(1000)
    numbers = X[["size", "count"]].to_numpy()
    for form in (X, numbers, sparse.csr_array(numbers)):
        whole = eciton.ClusHmcClassifier().fit(form, y)
        expected = whole.predict_proba(form)
        with monkeypatch.context() as patch:
            patch.setattr(eciton._table, "BLOCK_CELLS", 1400)
            model = eciton.ClusHmcClassifier(n_jobs=3).fit(form, y)
            np.testing.assert_array_equal(model.predict_proba(form), expected)
        assert saved(model) == saved(whole)


def test_an_ontology_is_read_as_the_command_reads_it():
    terms = ["id: A\nname: top", "id: B\nalt_id: OLD\nis_a: A", "id: C\nis_a: A", "id: UNUSED\nis_a: C"]
    Path("terms.obo").write_text("".join(f"[Term]\n{term}\n\n" for term in terms))
    X, y = mixed()
    y = y.map({"oak": "OLD", "pine": "B@C", "ash": "A"})
    X.assign(tree=y).to_csv("terms.csv", index=False)
    theirs = trained("clus-hmc", "terms.csv", "--hierarchy", "terms.obo")
    assert saved(eciton.ClusHmcClassifier(hierarchy=Path("terms.obo")).fit(X, y)) == theirs
    assert saved(eciton.ClusHmcClassifier().fit(*eciton.read("terms.csv", hierarchy="terms.obo"))) == theirs


def test_the_words_for_a_gap_reach_the_model():
    Path("gaps.csv").write_text("a,b,class\n" + "1,NA,x\n-99,EU,y\n" * 10)
    model = eciton.ClusHmcClassifier().fit(*eciton.read("gaps.csv", missing=["-99"]))
    assert saved(model) == trained("clus-hmc", "gaps.csv", "--missing", "-99")


@pytest.mark.filterwarnings("ignore::eciton.Notice")
def test_the_catalog_gives_the_commands_models(data_dir):
    """gasch1 has a name twice, and `clus-hmc` tunes itself on the validation file."""
    names = [f"uci/{path.stem}" for path in (data_dir / "uci").glob("*.arff")]
    assert len(names) == 30
    for name in [*names, "hmc/gasch1_FUN", "hmc/pheno_GO"]:
        X, y = eciton.read(name, data_dir=data_dir)
        model = eciton.ClusHmcClassifier().fit(X, y)
        assert saved(model) == trained("clus-hmc", name, "--data-dir", data_dir), name
        np.testing.assert_array_equal(eciton.load("theirs.json").predict(X), model.predict(X))


def test_the_model_files_of_every_release_open():
    paths = list((ROOT / "tests/samples").rglob("*.json"))
    assert len(paths) > 3
    for path in paths:
        assert eciton.load(path).describe() == command("show", path)


@pytest.mark.filterwarnings("ignore::eciton.Notice")
def test_annotations_give_the_commands_model(data_dir):
    table, go = data_dir / "go/expression.csv", data_dir / "go"
    keys = {"annotations": go / "gene2go.tsv", "hierarchy": go / "go-2013.obo.gz", "aspect": "C", "min_class_rows": 100}
    flags = [word for key, value in keys.items() for word in ("--" + key.replace("_", "-"), value)]
    X, y = eciton.read(table, id="gene", **keys)
    model = eciton.ClusHmcClassifier().fit(X, y)
    assert saved(model) == trained("clus-hmc", table, *flags)
    assert model.evaluate(X, y) == json.loads(command("evaluate", "theirs.json", table, *flags, "--json"))
