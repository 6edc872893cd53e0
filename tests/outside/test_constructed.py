"""Constructed columns in SQL, at the edge of what a number can hold."""

import contextlib
import sqlite3
from pathlib import Path

from conftest import ROOT


def test_a_ratio_that_overflows_is_missing(eciton):
    model = ROOT / "tests/samples/model-8-search/tree.json"
    Path("rows.csv").write_text("debt,income,job,city\n1e300,1e-300,j0,c1\n")
    eciton("export", model, "--to", "model.sql")
    with contextlib.closing(sqlite3.connect(":memory:")) as database:
        database.execute("CREATE TABLE data AS SELECT 1e300 AS debt, 1e-300 AS income, 'j0' AS job, 'c1' AS city")
        found = database.execute(Path("model.sql").read_text()).fetchone()[0]
    assert found == eciton("predict", model, "rows.csv").splitlines()[1].split(",")[0] == "False"
