"""Exported rules, trees and scorecards, run in SQLite, in Python and in onnxruntime, against `predict`."""

import csv
import json
import runpy
import sqlite3
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pytest

NUMBERS = ['a "quoted"; --size', "two\nlines'", "_cell when"]
WORDS = {"it's\\": ["o'k", 'say "hi"', "a\r\nb", "'); DROP TABLE data; --", '"""\\', "Größe"], "code": ["1", "2", "x"]}
CLASSES = ["no'", 'y"es', "*/ maybe\\"]
TARGETS = {
    "two": [],
    "three": [],
    "threshold": ["--positive", CLASSES[2], "--set", "threshold=0.2"],
    "labels": ["--labels", "l'0,l1,l2"],
    "hierarchy": ["--hierarchy", "edges.csv"],
}


def rows(count, seed, target, is_new):
    """The third number is a time, whose cuts need more than 32 bits."""
    random = np.random.default_rng(seed)
    for _ in range(count):
        size, count, time = round(random.normal(), 2), int(random.integers(9)), 1.7e9 + int(random.integers(60))
        words = [str(random.choice(values + ["unseen"] * is_new)) for values in WORDS.values()]
        row = {
            name: None if random.random() < 0.1 else cell
            for name, cell in zip([*NUMBERS, *WORDS], [size, count, time, *words], strict=True)
        }
        signs = [
            random.normal() / 3 + size + 2 * (row["it's\\"] is None) > 0.3,
            2 < count < 7 and (row[NUMBERS[2]] is None or time > 1.7e9 + 20),
            words[0] in WORDS["it's\\"][1:4] and words[1] != "1",
        ]
        if target == "labels":
            yield row | dict(zip(["l'0", "l1", "l2"], map(int, signs), strict=True))
        elif target == "number":
            yield row | {"class": 1e9 + 3 * size + 4 * sum(signs[1:]) + random.normal()}
        elif target == "hierarchy":
            yield row | {"class": "@".join(name for name, has in zip("cdb", signs, strict=True) if has) or "a"}
        else:
            yield row | {"class": CLASSES[min(sum(signs), 1 if target == "two" else 2)]}


def write(name, table):
    with open(name, "w", newline="") as file:
        out = csv.DictWriter(file, table[0])
        out.writeheader()
        out.writerows(table)


def in_sqlite(table, as_text):
    """With `as_text`, the cells are stored as SQLite's own import of a CSV file stores them."""
    database, names = sqlite3.connect(":memory:"), ['"' + name.replace('"', '""') + '"' for name in table[0]]
    database.execute(f"CREATE TABLE data ({', '.join(name + ' TEXT' * as_text for name in names)})")
    cells = [["" if cell is None and as_text else cell for cell in row.values()] for row in table]
    database.executemany(f"INSERT INTO data VALUES ({', '.join('?' * len(names))})", cells)
    found = database.execute(Path("model.sql").read_text()).fetchall()
    database.close()
    return [row[0] for row in found], [row[1:] for row in found]


def in_python(table):
    module = runpy.run_path("model.py")
    return list(map(module["predict"], table)), [list(module["predict_proba"](row).values()) for row in table]


def in_onnxruntime(table):
    onnx.checker.check_model("model.onnx", full_check=True)
    session = onnxruntime.InferenceSession("model.onnx", providers=["CPUExecutionProvider"])
    names = {key: json.loads(value) for key, value in session.get_modelmeta().custom_metadata_map.items()}
    inputs = {
        "numeric": np.array([[row[name] for name in names["numeric"]] for row in table], dtype=float),
        "nominal": np.array([[row[name] or "" for name in names["nominal"]] for row in table], dtype=object),
    }
    shares, *predictions = session.run(None, inputs)
    return predictions[0].tolist() if predictions else None, shares


ONE_CLASS, SEVERAL = ["two", "three", "threshold"], ["labels", "hierarchy"]
KINDS = {
    "rule-list": ONE_CLASS,
    "scorecard": ONE_CLASS + SEVERAL,
    "scorecard --set whole_points=true": ["three", "hierarchy"],
    "ant-miner": ["three"],
    "ant-miner-ma --set iterations=30": ["three"],
    "aco-r --set iterations=10": ["two"],
    "hm-ant-miner-pb --set iterations=2": ["hierarchy"],
    "cant-miner-pb --set iterations=5": ["threshold"],
    "cant-miner-unordered --set iterations=2": ONE_CLASS,
    "cant-miner-unordered --set iterations=2 --set conflict=frequency": ["two"],
    "cant-miner-unordered --set iterations=2 --set conflict=weighted --set uncovered_share=0.5": ["threshold"],
    "ant-tree-miner --set iterations=5": ONE_CLASS,
    "ant-tree-miner --set iterations=5 --set cuts=mdl --set pruner=none": ["three"],
    "hm-ant-miner": SEVERAL,
    "clus-hmc": ["threshold", "hierarchy"],
    "clus-hsc": ["hierarchy"],
    "clus-sc": SEVERAL,
    "prior": ["two"],
    "rule-committee --set members=20": ["two", "threshold", "hierarchy"],
    "boost --set trees=10 --set members=2": ONE_CLASS + SEVERAL,
    "blend --set parts=scorecard,rule-list,clus-hmc": ["threshold"],
}


@pytest.mark.parametrize(("kind", "target"), [(kind, target) for kind, own in KINDS.items() for target in own])
def test_an_export_gives_the_answers_of_predict(eciton, kind, target):
    Path("edges.csv").write_text("root,a\nroot,b\na,c\nb,c\nc,d\n")
    table = list(rows(400, 2, target, is_new=True))
    write("train.csv", list(rows(1200, 1, target, is_new=False)))
    write("new.csv", table)
    eciton("train", "train.csv", "--algorithm", *kind.split(), *TARGETS[target], "--out", "model.json")
    check_exports(eciton, kind, target, table)


def check_exports(eciton, kind, target, table):
    """`table` has the rows of new.csv."""
    eciton("predict", "model.json", "new.csv", "--out", "expected.csv")
    with open("expected.csv", newline="") as file:
        _, *expected = csv.reader(file)
    assert len({tuple(row) for row in expected}) > 2 or kind == "prior"

    eciton("export", "model.json", "--to", "model.onnx")
    answers = [in_onnxruntime(table)]
    assert (answers[0][0] is not None) == (target == "threshold")
    if not any(word in kind for word in ("committee", "blend", "aco-r")):
        eciton("export", "model.json", "--to", "model.sql")
        eciton("export", "model.json", "--to", "model.py")
        as_text = [{name: "" if cell is None else str(cell) for name, cell in row.items()} for row in table]
        answers += [
            in_sqlite(table, as_text=False),
            in_sqlite(table, as_text=True),
            in_python(table),
            in_python(as_text),
        ]
    for predictions, shares in answers:
        assert np.abs(np.array(shares) - np.array([row[1:] for row in expected], dtype=float)).max() < 1e-6
        assert predictions in (None, [row[0] for row in expected])


@pytest.mark.parametrize(
    "kind", ["rule-list", "scorecard", "cant-miner-unordered --set iterations=2 --set conflict=frequency", "clus-hmc"]
)
def test_a_set_of_values_exports_in_a_rule_a_line_and_a_tree(eciton, kind):
    """These kinds learn no sets, so each test of the column with six values is edited into one."""

    def with_sets(node):
        match node:
            case {"split": [[3, "=", _], _, yes]}:
                return {"one_of": [3, [1, 3, 4], yes]}
            case [[int(), str(), float()], *_] if "clus" not in kind and any(own[0] == 3 for own in node):
                return [[3, "in", value] for value in (1, 3, 4)] + [own for own in node if own[0] != 3]
            case list():
                return list(map(with_sets, node))
            case dict():
                return {key: with_sets(own) for key, own in node.items()}
        return node

    write("train.csv", list(rows(600, 1, "three", is_new=False)))
    write("new.csv", table := list(rows(200, 2, "three", is_new=True)))
    eciton("train", "train.csv", "--algorithm", *kind.split(), "--out", "model.json")
    file = json.loads(Path("model.json").read_text())
    Path("model.json").write_text(json.dumps(file | {"model": with_sets(file["model"])}))
    assert "it's\\ in {" in eciton("show", "model.json")
    check_exports(eciton, kind, "three", table)


@pytest.mark.parametrize(("target", "sharpness"), [("three", 1.7), ("hierarchy", 0.8)])
def test_a_blend_exports_its_weights_and_its_sharpness(eciton, target, sharpness):
    Path("edges.csv").write_text("root,a\nroot,b\na,c\nb,c\nc,d\n")
    write("train.csv", list(rows(300, 1, target, is_new=False)))
    write("new.csv", table := list(rows(200, 2, target, is_new=True)))
    parts = 'parts=[{"kind":"boost","trees":10,"members":2},{"kind":"rule-committee","members":10}]'
    eciton("train", "train.csv", "--algorithm", "blend", "--set", parts, *TARGETS[target], "--out", "model.json")
    file = json.loads(Path("model.json").read_text())
    file["model"]["mix"] = {"weights": [1, 3], "sharpness": sharpness}
    Path("model.json").write_text(json.dumps(file))
    assert all(words in eciton("show", "model.json") for words in ("25.0%", "75.0%", f"power {sharpness}"))
    check_exports(eciton, "blend", target, table)


@pytest.mark.parametrize(
    "kind",
    [
        *["prior", "scorecard", "scorecard --set whole_points=true", "rule-list", "ant-miner-reg", "clus-hmc"],
        "boost --set trees=60 --set members=2",
        *["rule-committee --set members=20", "mlp --set epochs=100", "ann-committee --set members=2", "blend"],
        "hm-network --set members=2",
    ],
)
def test_an_export_gives_the_number_of_predict(eciton, kind):
    train, table = (list(rows(300, seed, "number", is_new=seed == 2)) for seed in (1, 2))
    has_networks = kind.split()[0] in ("mlp", "ann-committee", "hm-network", "blend")
    write("train.csv", train)
    write("new.csv", table)
    eciton("train", "train.csv", "--task", "regression", "--algorithm", *kind.split(), "--out", "model.json")
    expected = np.array(eciton("predict", "model.json", "new.csv").split()[1:], dtype=float)
    assert expected.std() > 1 or kind == "prior"
    eciton("export", "model.json", "--to", "model.onnx")
    answers = [in_onnxruntime(table)[1][:, 0]]
    if not has_networks and "committee" not in kind:
        eciton("export", "model.json", "--to", "model.sql")
        eciton("export", "model.json", "--to", "model.py")
        answers += [in_sqlite(table, as_text=True)[0], list(map(runpy.run_path("model.py")["predict"], table))]
    assert np.abs(np.array(answers) - expected).max() < 1e-4


@pytest.mark.parametrize("flags", ["--task classification", "--task regression --set loss=poisson"])
def test_boost_exports_its_lookups_and_its_link(eciton, flags):
    """The count follows a column of many values, and whether a number is missing. There are over 100 trees."""

    def shops(seed, values):
        random = np.random.default_rng(seed)
        for shop, size in zip(random.integers(values, size=1500), random.normal(size=1500).round(2), strict=True):
            row = {"shop": f"o'{shop}" if shop else None, "size": None if random.random() < 0.2 else size}
            yield row | {"count": min(int(random.poisson(shop % 3 / 2 + (row["size"] is None))), 2)}

    write("train.csv", list(shops(1, 80)))
    write("new.csv", table := list(shops(2, 90))[:200])
    settings = "--set trees=60 --set members=2 --set rate=0.02 --set leaves=6"
    eciton("train", "train.csv", "--algorithm", "boost", *settings.split(), *flags.split(), "--out", "model.json")
    shown = eciton("show", "model.json")
    assert "value of: shop\n" in shown and ("logarithm of the prediction" if "poisson" in flags else "softmax") in shown
    for ending in ("sql", "py", "onnx", "dot"):
        eciton("export", "model.json", "--to", f"model.{ending}")
    assert all(words in Path("model.dot").read_text() for words in ("tree 1 of", "by shop <= ", ": +0.0"))
    _, *expected = csv.reader(eciton("predict", "model.json", "new.csv").splitlines())
    answers = [in_onnxruntime(table)[1]]
    if "poisson" in flags:
        answers += [
            np.c_[in_sqlite(table, as_text=True)[0]],
            np.c_[list(map(runpy.run_path("model.py")["predict"], table))],
        ]
    else:
        answers += [in_sqlite(table, as_text=True)[1], in_python(table)[1]]
    assert np.abs(np.array(answers) - np.array([row[1:] or row for row in expected], dtype=float)).max() < 1e-6


@pytest.mark.parametrize("target", ["three", *SEVERAL])
@pytest.mark.parametrize(
    "kind", ["hm-network --set hidden=32", 'blend --set parts=[{"kind":"hm-network","hidden":32},"rule-committee"]']
)
def test_a_network_of_full_layers_exports_alone_and_in_a_blend(eciton, kind, target):
    Path("edges.csv").write_text("root,a\nroot,b\na,c\nb,c\nc,d\nd,never\n")
    train, table = (list(rows(200, seed, target, is_new=seed == 2)) for seed in (1, 2))
    write("train.csv", train)
    write("new.csv", table)
    eciton("train", "train.csv", "--algorithm", *kind.split(), *TARGETS[target], "--out", "model.json")
    _, *expected = csv.reader(eciton("predict", "model.json", "new.csv").splitlines())
    eciton("export", "model.json", "--to", "model.onnx")
    assert np.abs(in_onnxruntime(table)[1] - np.array([row[1:] for row in expected], dtype=float)).max() < 1e-5


@pytest.mark.parametrize("target", ["two", "labels"])
def test_a_network_embeds_many_values_and_names_none_of_one_row(eciton, target):
    train, table = (list(rows(400, seed, target, is_new=False)) for seed in (1, 2))
    for number, row in [*enumerate(train), *enumerate(table)]:
        row["it's\\"] = f"lone{number}" if number < 20 else f"shared{number % 120}"
    write("train.csv", train)
    write("new.csv", table)
    flags = ["--algorithm", "hm-network", "--set", "hidden=16", "--set", "epochs=3", *TARGETS[target]]
    eciton("train", "train.csv", *flags, "--out", "model.json")
    _, *expected = csv.reader(eciton("predict", "model.json", "new.csv").splitlines())
    eciton("export", "model.json", "--to", "model.onnx")
    assert np.abs(in_onnxruntime(table)[1] - np.array([row[1:] for row in expected], dtype=float)).max() < 1e-5
    assert "shared119" in Path("model.json").read_text() and "lone1" not in Path("model.json").read_text()


@pytest.mark.parametrize(
    ("trained", "new"),
    [
        (["True", "False"], ["TRUE", "true", "FALSE"]),
        (["1", "2", "x"], ["1.0", "2.0"]),
        (["\u00e9", "e"], ["e\u0301", "e"]),
        (["a", "b"], [" a", "b "]),
        (["0", "5"], ["None", "#DIV/0!", "N.A.", " 0"]),
    ],
)
def test_an_export_knows_the_spellings_that_predict_knows(eciton, trained, new):
    classes = ["yes"] + ["no"] * 2
    write(
        "train.csv",
        [
            {"x": cell, "class": own}
            for cell, own in zip(trained, classes, strict=False)
            for _ in range(20 if own == "yes" else 40)
        ],
    )
    write("new.csv", table := [{"x": cell} for cell in new])
    eciton("train", "train.csv", "--algorithm", "scorecard", "--out", "model.json")
    expected = [line.split(",")[0] for line in eciton("predict", "model.json", "new.csv").splitlines()[1:]]
    for ending in ("sql", "py", "onnx"):
        eciton("export", "model.json", "--to", f"model.{ending}")
    assert in_sqlite(table, as_text=True)[0] == in_python(table)[0] == expected and len(set(expected)) == 2
    if trained[0] == "True":
        assert in_sqlite([{"x": True}, {"x": False}], as_text=False)[0] == ["yes", "no"]
    if trained[0] != "0":
        session = onnxruntime.InferenceSession("model.onnx", providers=["CPUExecutionProvider"])
        (shares,) = session.run(None, {"nominal": np.array(new, dtype=object)[:, None]})
        assert [["no", "yes"][place] for place in shares.argmax(axis=1)] == expected


@pytest.mark.parametrize("kind", ["ant-tree-miner", "cant-miner-unordered --set conflict=frequency"])
@pytest.mark.parametrize("ticked", [0, 30])
def test_a_model_of_ticks_or_of_no_test_exports(eciton, kind, ticked):
    ticks = [{"x": 1.0, "k": "x", "class": "yes"}] * ticked + [{"x": None, "k": None, "class": "no"}] * ticked
    write("train.csv", ticks or [{"x": 1.0, "k": "x", "class": own} for own in ["yes", "no", "no"] * 9])
    write("new.csv", table := [{"x": None, "k": None}, {"x": 1.0, "k": "x"}])
    eciton("train", "train.csv", "--algorithm", *kind.split(), "--out", "model.json")
    expected = [line.split(",") for line in eciton("predict", "model.json", "new.csv").splitlines()[1:]]
    for ending in ("sql", "py", "onnx"):
        eciton("export", "model.json", "--to", f"model.{ending}")
    assert expected[0][0] == "no" and expected[1][0] == ("yes" if ticked else "no")
    for _, shares in (in_sqlite(table, as_text=False), in_python(table), in_onnxruntime(table)):
        assert np.abs(np.array(shares) - np.array([row[1:] for row in expected], dtype=float)).max() < 1e-6


def test_a_column_that_the_table_lacks_is_an_error_in_sqlite(eciton):
    eciton("train", "iris.csv", "--algorithm", "rule-list", "--out", "model.json")
    eciton("export", "model.json", "--to", "model.sql")
    with pytest.raises(sqlite3.OperationalError, match="no such column"):
        in_sqlite([{"other": 1}], as_text=False)
