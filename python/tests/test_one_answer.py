"""One model gives one answer, by every route and for every way to write or to store a cell."""

import csv
import io
import math
import pickle
import sqlite3
import unicodedata
import warnings
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import psycopg
import pyarrow as pa
import pytest
import routes
from conftest import REPORTED, command
from routes import in_module, in_onnxruntime, in_sql
from scipy import sparse

import eciton
from eciton._kinds import CLASSES

CITIES = ["New York", "Größe", "ΟΔΟΣ", "İzmir", "o'k \\ %", "Bath", "bath", "Na", "Широкая улица Южного Бутова, дом"]
ZIPS = ["02139", "10001", "07", "007", "0", "2.50"]


@pytest.fixture(scope="module")
def databases():
    with routes.databases() as each:
        yield each


@dataclass
class Sort:
    """A sort of column: its values, the other texts that mean a value, and the SQL types that can hold one."""

    values: list
    texts: object
    types: dict


def number_texts(number):
    return [repr(number), f" {number!r}\t\r", f"\u2003{number!r}\xa0", f"{number:+.17E}"]


def city_texts(city):
    # Nothing but their exact spelling means one of two twins, or the twin of a word for missing.
    others = [] if city in ("Bath", "bath", "Na") else [city.replace(" ", ""), city.replace(" ", " \n ")]
    others += {"Größe": ["GRÖßE"], "ΟΔΟΣ": ["οδος"], "İzmir": ["izmir"]}.get(city, [each.upper() for each in others])
    return [f" {city}\u2003", unicodedata.normalize("NFD", city), *others]


def zip_texts(code):
    return {"07": ["07"], "007": [" 007"], "2.50": ["2.5", "02.500"]}.get(code) or [str(int(code)), f"0{code}.0"]


def truth_texts(truth):
    return [str(bool(truth)), str(bool(truth)).upper(), str(int(truth)), f"{int(truth)}.0"]


def sorts(random):
    long = random.normal(size=8).tolist()
    truths = {"BOOLEAN": bool, "INTEGER": int, "DOUBLE PRECISION": float, "NUMERIC(3, 2)": int}
    doubles = {"DOUBLE PRECISION": float}
    return {
        "tenths": Sort([each / 10 for each in range(-4, 9)], number_texts, {"REAL": float, "NUMERIC(6, 2)": float}),
        'it\'s "long"; --': Sort(long, number_texts, doubles | {"REAL": float}),
        "two\nlines": Sort([0.111061, *random.random(5).round(6).tolist()], number_texts, doubles),
        "näh " * 20 + "x": Sort([0.3, 0.1 + 0.2, 1e-300, 3e200], lambda number: [repr(number)], doubles),
        "select": Sort([1_700_000_000_000_000 + each for each in range(6)], number_texts, {"BIGINT": int}),
        "flag": Sort([0, 1], truth_texts, truths),
        "truth": Sort([False, True], truth_texts, truths),
        "id": Sort(CITIES, city_texts, {"VARCHAR(99)": str}),
        "zip": Sort(ZIPS, zip_texts, {"TEXT": str}),
        "code": Sort(["1", "02", "30"], lambda code: [f"{int(code)}.00"], {"INTEGER": int, "REAL": float}),
    }


NOMINAL = ["truth", "id", "zip", "code"]
TARGETS = {
    "class": [],
    "threshold": ["--positive", "no'", "--set", "threshold=0.3"],
    "labels": ["--labels", "a,b,c"],
    "hierarchy": ["--hierarchy", "edges.csv"],
    "number": ["--task", "regression"],
}


def pick(random, choices):
    return choices[random.integers(len(choices))]


def draw(random, columns, rows):
    """Each column's values, with None for a gap."""
    return {
        name: [None if random.random() < 0.12 else pick(random, sort.values) for _ in range(rows)]
        for name, sort in columns.items()
    }


def targets(random, table, target):
    """Each of three signs follows some of the columns, and their gaps."""
    effects = {name: {cell: random.normal() for cell in dict.fromkeys(cells)} for name, cells in table.items()}
    parts = np.array([[effects[name][cell] for cell in cells] for name, cells in table.items()])
    sums = np.array([parts[some].sum(axis=0) for some in np.array_split(random.permutation(len(parts)), 3)])
    signs = sums > np.median(sums, axis=1, keepdims=True)
    if target == "labels":
        return dict(zip("abc", signs.astype(int), strict=True))
    if target == "hierarchy":
        return {"y": ["@".join(np.array(list("bcd"))[row]) or "a" for row in signs.T]}
    return {"y": sums.sum(axis=0) if target == "number" else np.array(["no'", 'y"es', "so", "So"])[signs.sum(axis=0)]}


def write(name, columns):
    with open(name, "w", newline="") as file:
        csv.writer(file).writerows([columns, *zip(*columns.values(), strict=True)])


def by_command(columns):
    write("new.csv", columns)
    _, *rows = csv.reader(io.StringIO(command("predict", "model.json", "new.csv")))
    return [row[0] for row in rows], np.array([row[1:] or row for row in rows], dtype=float)


def by_estimator(X):
    model = eciton.load("model.json")
    with warnings.catch_warnings(action="ignore", category=eciton.Notice):
        return None, model.predict_proba(X) if hasattr(model, "predict_proba") else model.predict(X)[:, None]


def as_texts(random, columns, table, has_codes):
    gaps = ["", " ", "-999", "-999.0", "-9.99e2", "gap", "NaN"] if has_codes else ["", "NA", "?", "null", "nan"]
    unknown = ["Leeds", "BATH", "7", "."]

    def text(name, cell):
        if cell is not None:
            return pick(random, columns[name].texts(cell))
        return pick(random, gaps + (unknown if name in NOMINAL else [] if has_codes else ["None", "-", "#DIV/0!"]))

    return {name: [text(name, cell) for cell in cells] for name, cells in table.items()}


def as_typed(random, columns, table, has_codes):
    """Each column's SQL type, and its cells."""
    typed = {}
    for name, cells in table.items():
        kind, convert = pick(random, list(columns[name].types.items()))
        gaps = [None] + [math.nan] * (kind in ("REAL", "DOUBLE PRECISION"))
        gaps += [convert(-999)] * (has_codes and kind not in ("BOOLEAN", "NUMERIC(3, 2)"))
        typed[name] = kind, [pick(random, gaps) if cell is None else convert(cell) for cell in cells]
    return typed


def as_series(kind, cells):
    types = {"REAL": "Float32", "BOOLEAN": "boolean", "INTEGER": "Int32", "BIGINT": "Int64"}
    return pd.Series(cells, dtype=types.get(kind, object))


def cases():
    for kind, is_number in sorted(CLASSES.keys() - {("auto", False), ("auto", True), ("neighbours", False)}):
        about = CLASSES[kind, is_number]._kind
        own = ["class", "threshold"] * about.takes_class + ["labels", "hierarchy"] * about.takes_labels
        yield from ((kind, target) for target in (["number"] if is_number else own))


@pytest.mark.parametrize(("seed", "kind", "target"), [(seed, *case) for seed, case in enumerate(cases())])
def test_every_route_gives_one_answer(databases, seed, kind, target):
    random, has_codes = np.random.default_rng(seed), seed % 3 == 0
    columns = sorts(random)
    train, new = draw(random, columns, 300), draw(random, columns, 80)
    write("train.csv", train | targets(random, train, target))
    Path("edges.csv").write_text("root,a\nroot,b\na,c\nb,c\nc,d\n")
    settings = CLASSES[kind, target == "number"]().get_params()
    flags = [f"--set={key}=3" for key in ("iterations", "members", "epochs", "trees") if key in settings]
    flags += ["--set=hidden=16"] * (kind == "hm-network")
    flags += [f"--type={name}=nominal" for name in NOMINAL] + ["--missing=-999,gap"] * has_codes
    flags += ["--set=parts=scorecard,clus-hmc"] * (kind == "blend") + ["--type=select=numeric"]
    command("train", "train.csv", "--algorithm", kind, *TARGETS[target], *flags, "--out", "model.json")

    has_source = not any(word in kind for word in ("ann", "mlp", "aco-r", "network", "committee", "blend"))
    assert_one_answer(databases, random, columns, new, target, has_codes, has_source)


@pytest.mark.parametrize(
    ("kind", "target"),
    [
        ("scorecard", "class"),
        ("boost", "number"),
        ("rule-list", "class"),
        ("hm-network", "class"),
        ("blend", "class"),
    ],
)
def test_every_route_constructs_the_same_columns(databases, kind, target):
    random = np.random.default_rng(1)
    columns = {name: sort for name, sort in sorts(random).items() if name in ("flag", *NOMINAL)}
    columns["id"].values = [*CITIES[:3], 'a & "b"']
    columns |= {name: Sort([-2.5, -0.1, 0, 0.3, 7], number_texts, {"DOUBLE PRECISION": float}) for name in ("a", "b c")}
    train, new = draw(random, columns, 900), draw(random, columns, 80)
    pairs = {"words": zip(train["id"], train["code"], strict=True), "flag": train["flag"]}
    pairs["ratio"] = [a and b and a / b > 0 for a, b in zip(train["a"], train["b c"], strict=True)]
    write("train.csv", train | targets(random, {name: list(cells) for name, cells in pairs.items()}, target))
    settings = {
        "scorecard": ["rule_length=1", "iterations=1"],
        "boost": ["leaves=2", "members=1", "trees=30"],
        "rule-list": ["max_terms=2", "iterations=1", "ants=2", "search_metric=brier"],
        "hm-network": ["layers=1", "hidden=16", "members=1", "epochs=2"],
        "blend": ['parts=["prior", {"kind": "boost", "leaves": 2, "members": 2, "trees": 30}]'],
    }[kind]
    flags = [f"--set={own}" for own in (*settings, "search_columns=both", "search_evaluations=16", "search_ants=4")]
    flags += [f"--type={name}=nominal" for name in NOMINAL]
    command("train", "train.csv", "--algorithm", kind, *TARGETS[target], *flags, "--inner-folds=2", "--out=model.json")
    assert "It constructs " in command("show", "model.json")
    assert_one_answer(databases, random, columns, new, target, False, kind not in ("hm-network", "blend"))


def assert_one_answer(databases, random, columns, new, target, has_codes, has_source):
    """`has_codes` is of words for missing, and `has_source` of exports to SQL and Python."""
    predictions, shares = by_command(new)
    texts, typed = as_texts(random, columns, new, has_codes), as_typed(random, columns, new, has_codes)
    frame = pd.DataFrame({name: as_series(*own) for name, own in typed.items()})
    answers = {
        "the command": by_command(texts),
        "load, on text": by_estimator(pd.DataFrame(texts)),
        "load, on pandas": by_estimator(frame),
        "load, on Polars": by_estimator(pl.from_pandas(frame)),
    }
    model = eciton.load("model.json")
    model.export("model.onnx")
    answers["ONNX"] = in_onnxruntime({name: cells for name, (_, cells) in typed.items()}, texts)
    if has_source:
        model.export("model.sql")
        model.export("model.py")
        answers["the module, on text"] = in_module(texts)
        answers["the module, on pandas"] = in_module({name: list(frame[name].array) for name in frame})
        for name, database in databases.items():
            answers[f"{name}, on text"] = in_sql(database, {name: ("TEXT", cells) for name, cells in texts.items()})
            answers[f"{name}, typed"] = in_sql(database, typed)
    for route, (own_predictions, own_shares) in answers.items():
        # A 32-bit float moves a sum by its last digits, and a graph has 32 bits too.
        assert np.abs(np.array(own_shares) - shares).max() < 1e-5, route
        assert target == "number" or own_predictions in (None, predictions), route


def exported(model):
    for ending in ("json", "sql", "py"):
        model.export(f"model.{ending}")
    return model


def check_sql(databases, model, X, engines=("SQLite", "DuckDB", "PostgreSQL")):
    exported(model)
    columns = {name: ("DOUBLE PRECISION" if X[name].dtype.kind == "f" else "TEXT", X[name].tolist()) for name in X}
    for engine in engines:
        predictions, shares = in_sql(databases[engine], columns)
        assert np.abs(np.array(shares) - model.predict_proba(X)).max() < 1e-12, engine
        assert model.predict(X).ndim == 2 or predictions == model.predict(X).tolist(), engine


def test_no_route_answers_for_text_that_is_no_number(databases):
    model = exported(eciton.RuleListClassifier().fit(*eciton.read(REPORTED / "float32.csv")))
    bad = ["high", "1e", "e5", "1.2.3", "1-2", "+-1", "1 2", "0x10", "1_0", "inf", "-Infinity", ".e1", "1e1.5", "١"]
    for database in databases.values():
        predictions, shares = in_sql(database, {"ratio": ("TEXT", [*bad, ".1", "1.", "+1E-1"])})
        assert predictions == [None] * len(bad) + ["a", "b", "a"] and shares[0] == (None, None)
        assert in_sql(database, {"ratio": ("DOUBLE PRECISION", [math.inf, 0.1])})[0] == [None, "a"]
    for cell in bad:
        for route in (in_module, lambda columns: model.predict(pd.DataFrame(columns))):
            with pytest.raises(ValueError, match="takes it as numeric"):
                route({"ratio": [cell]})


def test_no_route_takes_a_lap_of_minutes_for_hours(databases):
    laps = pd.DataFrame({"lap": [f"1:{second:02}.25" for second in range(60)]})
    model = exported(eciton.RuleListClassifier().fit(laps, ["fast"] * 30 + ["slow"] * 30))
    for database in databases.values():
        assert in_sql(database, {"lap": ("TEXT", ["1:05", "0:01:05"])})[0] == [None, "fast"]
    assert in_module({"lap": ["0:01:05"]})[0] == ["fast"]
    for route in (in_module, lambda columns: model.predict(pd.DataFrame(columns))):
        with pytest.raises(ValueError, match="1:05"):
            route({"lap": ["1:05"]})


def test_a_cell_on_a_cut_or_next_to_it_is_on_the_same_side_in_every_engine(databases):
    X, y = eciton.read(REPORTED / "sqlite-literal.csv")
    model = eciton.AntTreeMinerClassifier(iterations=3).fit(X, y)
    check_sql(databases, model, pd.DataFrame({"x": [*X["x"], *np.nextafter(X["x"], 9), *np.nextafter(X["x"], -9)]}))
    for kind in ("TEXT", "REAL"):
        assert in_sql(databases["SQLite"], {"x": (kind, list(map(str, X["x"])))})[0] == y.tolist()


@pytest.mark.parametrize("kind", [eciton.RuleListClassifier, eciton.AntTreeMinerClassifier])
def test_32_bit_floats_are_the_numbers_that_they_were_rounded_from(databases, kind):
    X, y = eciton.read(REPORTED / "float32.csv")
    single = X.astype("float32")
    for fitted in (X, single):
        model = exported(kind().fit(fitted, y))
        for later in (X, single, X.astype("Float32"), X.astype("float16"), pl.from_pandas(single)):
            assert model.score(later, y) == 1
        assert in_module({"ratio": single["ratio"].to_numpy()})[0] == y.tolist()
        for database in databases.values():
            assert in_sql(database, {"ratio": ("REAL", X["ratio"].tolist())})[0] == y.tolist()
    matrix, model = single.to_numpy(), kind().fit(X.to_numpy(), y)
    for later in (matrix, sparse.csr_array(matrix), np.ma.masked_array(matrix), [list(row) for row in matrix]):
        assert model.score(later, y) == 1


@pytest.mark.parametrize("gap", [pd.NA, pd.NaT, np.ma.masked, np.datetime64("NaT", "s"), np.float32("nan")])
def test_the_gaps_of_pandas_and_numpy_are_missing(gap):
    for name, known in (("pdna.csv", "York"), ("float32.csv", 0.1)):
        X, y = eciton.read(REPORTED / name)
        model, column = exported(eciton.RuleListClassifier().fit(X, y)), X.columns[0]
        expected = in_module({column: [None, known]})
        assert in_module({column: [gap, known]}) == expected
        if gap is not np.ma.masked:
            assert model.predict(pd.DataFrame({column: [gap, known]}, dtype=object)).tolist() == expected[0]


def test_a_record_batch_keeps_its_names():
    X, y = eciton.read("iris.csv")
    batch = pa.RecordBatch.from_pandas(X)
    model = eciton.RuleListClassifier().fit(batch, y)
    assert model.feature_names_in_.tolist() == list(X) and model.score(batch, y) == model.score(X, y)
    with pytest.raises(ValueError, match="feature names"):
        model.predict(batch.select([3, 2, 1, 0]))


def test_sql_runs_on_a_table_of_as_many_columns_as_the_engine_allows(databases):
    random = np.random.default_rng(1)
    X = pd.DataFrame(random.random((40, 2000)).round(2)).add_prefix("c")
    model = eciton.ClusHmcClassifier(min_rows=1, f_test=1).fit(X.iloc[:, :1600], random.choice(["a", "b"], 40))
    exported(model)
    for engine, database in databases.items():
        width = 1600 if engine == "PostgreSQL" else 2000
        columns = {name: ("REAL", X[name].tolist()) for name in X.columns[:width]}
        assert in_sql(database, columns)[0] == model.predict(X.iloc[:, :1600]).tolist()


@pytest.mark.parametrize(("width", "engines"), [(110, ["DuckDB"]), (600, ["SQLite", "PostgreSQL"])])
def test_sql_runs_for_a_deep_tree_that_reads_many_columns(databases, width, engines):
    X = pd.DataFrame(np.eye(width + 1, width)).add_prefix("c")
    model = eciton.ClusHmcRegressor(min_rows=1, f_test=1).fit(X, 1.2 ** np.arange(width + 1) % 977)
    model.export("model.sql")
    assert Path("model.sql").read_text().count("data.") >= width and Path("model.sql").stat().st_size < 2000 * width
    for engine in engines:
        rows = X.iloc[::50]
        found = in_sql(databases[engine], {name: ("SMALLINT", rows[name].astype(int).tolist()) for name in X})[0]
        assert found == model.predict(rows).tolist(), engine


@pytest.mark.parametrize("kind", [eciton.ScorecardClassifier, eciton.AntTreeMinerClassifier])
def test_sql_runs_for_many_classes(databases, kind):
    X = pd.DataFrame({"k": [f"v{row % 60}" for row in range(1500)], "x": np.arange(1500) % 60 / 7})
    check_sql(databases, kind(iterations=1).fit(X, "class " + X["k"]), X.iloc[::40].mask(np.eye(38, 2) == 1, None))


def test_sql_never_takes_one_column_for_another_of_a_like_name(databases):
    random = np.random.default_rng(1)
    cells = random.integers(2, size=(200, 2)).astype(float)
    y = np.where(cells[:, 1] == 1, "yes", "no")
    exported(eciton.RuleListClassifier().fit(pd.DataFrame(cells, columns=["a", "A"]), y))
    for database in databases.values():
        assert in_sql(database, {"a": ("REAL", cells[:, 0].tolist()), "A_1": ("REAL", cells[:, 1].tolist())})[
            0
        ] == list(y)
    with pytest.raises(sqlite3.OperationalError, match="no such column"):
        in_sql(databases["SQLite"], {"a": ("REAL", [1.0])})

    X = pd.DataFrame(cells, columns=["long " * 20 + end for end in "ab"])
    check_sql(databases, eciton.RuleListClassifier().fit(X, y), X, ["SQLite", "DuckDB"])
    with pytest.raises(psycopg.errors.AmbiguousColumn):
        in_sql(databases["PostgreSQL"], {X.columns[0]: ("REAL", [1.0]), "renamed": ("REAL", [0.0])})


def test_sql_passes_on_the_column_that_is_put_in_its_first_step(databases):
    exported(eciton.RuleListClassifier().fit(*eciton.read(REPORTED / "float32.csv")))
    query = Path("model.sql").read_text().replace("NULL AS id", "loan AS id").replace("\nSELECT\n", "\nSELECT id,\n")
    for database in databases.values():
        routes.load(database, {"loan": ("INTEGER", [7, 8]), "ratio": ("REAL", [0.1, 0.9])})
        assert [row[:2] for row in database.execute(query).fetchall()] == [(7, "a"), (8, "b")]


def test_predict_and_evaluate_give_one_notice_with_counts():
    random = np.random.default_rng(1)
    X = pd.DataFrame({"amount": random.uniform(500, 9000, 200), "kind": random.choice(["car", "house"], 200)})
    y = (X["amount"] > 5000) & (X["kind"] == "car")
    model, later = eciton.RuleListClassifier().fit(X, y), X.assign(amount=X["amount"] * 100, kind="boat")
    with pytest.warns(eciton.Notice) as notices:
        _ = model.predict(later), model.evaluate(later, y.astype(int))
    predicted, evaluated = (str(notice.message) for notice in notices)
    assert predicted == evaluated and "`amount` (200 of 200 rows" in predicted and "`boat`" in predicted


def test_a_pickle_and_the_exports_hold_no_name_that_the_model_has_no_use_for():
    X, y = eciton.read(REPORTED / "salary.csv", task="regression", types={"name": "nominal"})
    with warnings.catch_warnings(action="ignore", category=eciton.Notice):
        model = exported(eciton.ScorecardRegressor().fit(X, y))
    model.export("model.onnx")
    assert not any(b"Person" in own for own in [pickle.dumps(model), *map(Path.read_bytes, Path().glob("model.*"))])


def test_the_rules_of_a_card_give_the_unit_of_its_points():
    X = pd.DataFrame({"k": ["a", "b"] * 50})
    model = eciton.ScorecardRegressor(whole_points=True).fit(X, [1000.0, 9000.0] * 50)
    start = model.rules().iloc[0]
    assert np.isclose(model.predict(X), start["points"] * start["unit"]).any()
