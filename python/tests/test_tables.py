"""Units, dates and times: the same from every format, and by every route."""

import datetime
import io
import sqlite3
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import routes
from conftest import command, saved

import eciton

pytestmark = pytest.mark.filterwarnings("ignore::eciton.Notice")


def loans(rows=400):
    random = np.random.default_rng(0)
    minutes, cents = random.integers(0, 1440, rows), random.integers(-300_000, 300_000, rows)
    X = pd.DataFrame(
        {
            "rate": [f"{each / 100:.2f}%" for each in random.integers(500, 2000, rows)],
            "amount": [f"${each / 100:,.2f}" if each >= 0 else f"(${-each / 100:,.2f})" for each in cents],
            "way": [f"{each} km" for each in random.integers(1, 200, rows)],
            "day": pd.Timestamp("1965-01-01") + pd.to_timedelta(random.integers(0, 25_000, rows), "D"),
            "stamp": pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(0, 10**8, rows) * 250, "ms"),
            "start": [datetime.time(each // 60, each % 60) for each in minutes],
            "wait": pd.to_timedelta(random.integers(0, 30 * 24, rows), "h"),
            "sure": random.random(rows) < 0.5,
            "city": random.choice(["York", "Bath"], rows),
            "size": random.normal(size=rows).round(3),
        }
    )
    numbers = [X.rate.str[:-1].astype(float), cents, X.way.str[:-3].astype(int), X.day, X.stamp, minutes, X.wait]
    y = sum(pd.Series(each).rank(pct=True) for each in numbers).rename("y").round(4)
    X.loc[::17, ["rate", "day", "start", "wait"]] = None
    return X, y


def fitted(X, y):
    return eciton.ScorecardRegressor(max_terms=40, random_state=1).fit(X, y)


def workbook(table):
    """With the cells that a spreadsheet makes of the text: numbers with a format."""
    book = openpyxl.Workbook()
    book.active.append(list(table))
    for row in table.astype(object).where(table.notna(), None).to_dict("records"):
        row["rate"] = row["rate"] and float(row["rate"][:-1] + "e-2")
        row["amount"] = float(row["amount"].replace("(", "-").translate(str.maketrans("", "", "$,)")))
        book.active.append(list(row.values()))
        book.active.cell(book.active.max_row, 1).number_format = "0.00%"
        book.active.cell(book.active.max_row, 2).number_format = '"$"#,##0.00_);("$"#,##0.00)'
    book.save("table.xlsx")


def test_a_table_trains_one_model_in_every_format():
    X, y = loans()
    table, expected = X.assign(y=y), saved(fitted(X, y))
    table.to_csv("table.csv", index=False)
    table.to_parquet("table.parquet")
    table.set_axis(table.index[::-1].to_numpy()).to_parquet("indexed.parquet", compression="zstd")
    table.to_feather("table.feather")
    pl.from_pandas(table).write_ipc("polars.arrow")
    pl.from_pandas(table).write_ipc_stream("polars.arrows", compression="lz4")
    pl.from_pandas(table).write_parquet("polars.parquet")
    workbook(table)
    for file in [
        "table.csv",
        "table.xlsx",
        "table.parquet",
        "indexed.parquet",
        "table.feather",
        *Path().glob("polars.*"),
    ]:
        command("train", file, "--task=regression", "--algorithm=scorecard", "--set=max_terms=40", "--out=file.json")
        assert saved(eciton.load("file.json")) == expected, file
    in_utc = X.assign(stamp=X.stamp.dt.tz_localize("UTC").dt.tz_convert("Asia/Kolkata"))
    others = [pl.from_pandas(X), pa.Table.from_pandas(X), in_utc, pd.read_csv("table.csv").drop(columns="y")]
    for other in [*others, pa.Table.from_pandas(X).to_pandas(types_mapper=pd.ArrowDtype)]:
        assert saved(fitted(other, y)) == expected, type(other)
    assert saved(fitted(*eciton.read("table.csv", task="regression"))) == expected


def test_every_route_gives_one_answer():
    X, y = loans()
    model = fitted(X, y)
    assert all(name in model.describe() for name in X.columns[:7])
    expected = model.predict(X)
    for ending in ("sql", "py", "onnx", "json"):
        model.export(f"model.{ending}")
    X.to_csv("rows.csv", index=False)
    assert np.array_equal(pd.read_csv(io.StringIO(command("predict", "model.json", "rows.csv"))).prediction, expected)
    assert np.array_equal(eciton.load("model.json").predict(pd.read_csv("rows.csv")), expected)

    typed = {name: [None if pd.isna(cell) else cell for cell in cells] for name, cells in X.items()}
    texts = {name: [None if cell is None else str(cell) for cell in cells] for name, cells in typed.items()}
    zoned = [str(each.tz_localize("UTC").tz_convert("America/St_Johns")) for each in typed["stamp"]]
    for cells in (typed, texts, texts | {"stamp": zoned}):
        assert routes.in_module(cells)[0] == pytest.approx(expected, abs=1e-9)
    kinds = {"day": "DATE", "stamp": "TIMESTAMP", "start": "TIME", "wait": "INTERVAL"}
    with routes.databases() as databases:
        for database in databases.values():
            for own in [{}] if isinstance(database, sqlite3.Connection) else [{}, kinds]:
                columns = {name: (own.get(name, "TEXT"), cells) for name, cells in texts.items()}
                for stamps in ({}, {"stamp": ("TEXT", zoned)}):
                    # A table has no order.
                    found = sorted(routes.in_sql(database, columns | stamps)[0])
                    assert found == pytest.approx(sorted(expected), abs=1e-9), database
            for name, cell in [
                ("way", "5 mi"),
                ("way", "1,234 km"),
                ("day", "45000"),
                ("day", "2024-02-30"),
                ("start", "7"),
            ]:
                row = {own: ("TEXT", [cell if own == name else cells[1]]) for own, cells in texts.items()}
                assert routes.in_sql(database, row)[0] == [None], (database, cell)
                with pytest.raises(ValueError, match=name):
                    routes.in_module({own: cells for own, (_, cells) in row.items()})

    numbers = eciton.read(X.assign(y=y).to_csv("all.csv", index=False) or "all.csv", task="regression")[0]
    numbers[["day", "stamp"]] -= pd.Timestamp(0)
    numbers = numbers.apply(lambda cells: cells.dt.total_seconds() if cells.dtype.kind == "m" else cells)
    assert routes.in_onnxruntime(numbers, texts)[1][:, 0] == pytest.approx(expected, abs=1e-9)


def test_a_date_is_no_number_and_an_unclear_one_no_date():
    X, y = loans()
    with pytest.raises(ValueError, match="the model takes it as a date"):
        fitted(X, y).predict(X.assign(day=45000))
    with pytest.warns(eciton.Notice, match="may have its day or its month first.*read as nominal"):
        fitted(X.assign(day="01/02/2024"), y)


def test_a_study_takes_dataframes():
    X, y = loans()
    table = X.assign(y=y)
    table.to_csv("table.csv", index=False)
    keys = {"task": "regression", "time": "stamp"}
    datasets = [keys | {"path": each} for each in (table.set_index("stamp"), pl.from_pandas(table), "table.csv")]
    results = eciton.run_study(
        {"protocol": {"folds": 2}, "dataset": datasets, "algorithm": [{"kind": "rule-list"}]}, "out"
    )
    scores = results.pivot(index=["fold", "metric"], columns="dataset", values="value")
    assert list(scores) == ["data1", "data2", "table"] and (scores.nunique(axis=1) == 1).all()
    whole = eciton.run_study({"dataset": X.assign(sure=X.pop("sure")), "algorithm": [{"kind": "prior"}]}, "whole")
    assert set(whole.dataset) == {"data"}
