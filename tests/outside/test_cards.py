"""A monotone card, its score and its reasons in every export; and the page that goes from loans to SQL."""

import contextlib
import re
import runpy
import sqlite3
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import ECITON, ROOT
from test_exports import in_onnxruntime

NUMBERS = ["age", "income", "amount", "months", "late_payments"]


def in_sqlite(rows, query):
    with contextlib.closing(sqlite3.connect(":memory:")) as database:
        rows.to_sql("data", database, index=False)
        return pd.read_sql(Path(query).read_text(), database)


def records(rows):
    return rows.astype(object).where(rows.notna(), None).to_dict("records")


def assert_same(found, expected):
    pd.testing.assert_frame_equal(found, expected, check_dtype=False, rtol=1e-9, atol=1e-9)


def test_the_page_goes_from_loans_to_a_card_its_validation_and_its_sql(eciton):
    page = (ROOT / "docs/credit.md").read_text()
    Path("studies").symlink_to(ROOT / "studies")
    script = f'eciton() {{ "{ECITON}" "$@"; }}\n' + "".join(
        re.findall(r"^```sh\n(.*?)^```", page, re.MULTILINE | re.DOTALL)
    )
    shown = subprocess.run(["bash", "-ec", script], stdout=subprocess.PIPE, text=True, check=True).stdout
    table, header = re.findall(r"^```text\n(.*?)^```", page, re.MULTILINE | re.DOTALL)
    assert table in shown and Path("decisions.csv").read_text().startswith(header)
    assert "purpose = business AND housing = rents" in eciton("show", "edited.json")
    assert re.search(r">amount</th>\s*<td[^>]*>(some|large)<", Path("validation/validation.html").read_text())
    assert_same(in_sqlite(pd.read_csv("loans-later.csv"), "card.sql"), pd.read_csv("decisions.csv"))


@pytest.mark.parametrize(
    ("data", "later", "flags"),
    [
        ("loans.csv", "loans-later.csv", "--set preset=credit --set scale.points=600 --positive bad"),
        ("breast-cancer.csv", "breast-cancer.csv", "--set ridge=0.4 --set max_terms=12"),
        ("diabetes.csv", "diabetes.csv", "--task regression --set loss=gamma --set max_terms=12"),
    ],
)
def test_sql_and_python_give_the_reasons_of_predict(eciton, data, later, flags):
    eciton("train", data, "--algorithm", "scorecard", *flags.split(), "--out", "model.json")
    eciton("predict", "model.json", later, "--reasons", 12, "--out", "expected.csv")
    for name in ("model.sql", "model.py"):
        eciton("export", "model.json", "--to", name, "--reasons", 12)
    rows, expected = pd.read_csv(later), pd.read_csv("expected.csv")
    names = [f"reason_{rank}" for rank in range(1, 13)]
    assert_same(
        *(
            own.assign(**{name: own[name].astype(object).fillna("") for name in names})
            for own in (in_sqlite(rows, "model.sql"), expected)
        )
    )
    module = runpy.run_path("model.py")
    for row, wanted in zip(records(rows), records(expected), strict=True):
        reasons = [
            (wanted[name], pytest.approx(wanted[name.replace("reason", "cost")])) for name in names if wanted[name]
        ]
        assert module["reasons"](row) == reasons and (reasons or wanted["prediction"] not in ("bad", "malignant"))
        assert "score" not in wanted or module["score"](row) == wanted["score"]
    assert expected["reason_1"].nunique() > 1


@pytest.mark.parametrize("seed", range(6))
def test_no_change_of_a_monotone_attribute_moves_an_export_the_wrong_way(eciton, seed):
    random, is_number = np.random.default_rng(seed), seed % 3 == 2
    # The target rises and falls with each number, so that a free card would too.
    loans = pd.read_csv("loans.csv")
    waves = sum(np.sin(9 * loans[name].rank(pct=True).fillna(0.5) + random.uniform(0, 6)) for name in NUMBERS)
    signal = waves + random.normal(size=len(loans)) + (loans["housing"] == "owns")
    loans.assign(
        outcome=random.poisson(np.exp(signal / 2)) if is_number else np.where(signal > 1, "bad", "good")
    ).to_csv("waves.csv", index=False)
    ways = {name: random.choice([-1, 1]) for name in NUMBERS[:3]}
    flags = [f"--set=monotone.{name}={'up' if way > 0 else 'down'}" for name, way in ways.items()]
    flags += ["--task=regression", "--set=loss=poisson"] if is_number else ["--positive=bad"]
    flags += [["--set=term_price=0.2"], ["--set=preset=credit"], [], ["--set=whole_points=true"]][seed % 4]
    eciton("train", "waves.csv", "--algorithm", "scorecard", *flags, "--out", "model.json")
    for ending in ("sql", "py", "onnx"):
        eciton("export", "model.json", "--to", f"model.{ending}")
    module, column, moved = runpy.run_path("model.py"), "prediction" if is_number else "bad", 0
    for name, way in ways.items():
        cells = np.sort(np.append(random.choice(loans[name].dropna(), 58), [-1e9, 1e9]))
        rows = (
            loans.sample(20, random_state=seed)
            .loc[lambda own: own.index.repeat(60)]
            .assign(**{name: np.tile(cells, 20)})
        )
        rows.to_csv("rows.csv", index=False)
        eciton("predict", "model.json", "rows.csv", "--out", "expected.csv")
        of_row = module["predict"] if is_number else lambda row: module["predict_proba"](row)["bad"]
        expected = pd.read_csv("expected.csv")[column]
        for found in (
            expected,
            in_sqlite(rows, "model.sql")[column],
            list(map(of_row, records(rows))),
            in_onnxruntime(records(rows))[1][:, 0],
        ):
            steps = way * np.diff(np.reshape(found, (20, 60)))
            assert steps.min() >= -1e-12 and np.allclose(found, expected, rtol=1e-6) and min(found) > 0
            moved += steps.max() > 0
    assert moved
