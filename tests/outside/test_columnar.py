"""Parquet, Arrow and NumPy files that other programs write, and read."""

import decimal
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest


def exported(eciton, file, *words):
    eciton("data", "export", file, "--to", "exported.csv", *words)
    return Path("exported.csv").read_text()


@pytest.mark.parametrize("compression", ["none", "snappy", "gzip", "brotli", "lz4", "zstd"])
def test_every_type_of_parquet(eciton, compression):
    table = pa.table(
        {
            "half": pa.array(np.array([0.1, np.nan], np.float16)),
            "money": [decimal.Decimal("1313.85"), None],
            "code": pa.array(["7", "8"]).dictionary_encode(),
            "vector": pa.array([[0.1, 2], [3, None]], pa.list_(pa.float32(), 2)),
            "place": [{"x": 1, "town": "York"}, None],
            "tags": pa.array([[("a", 1)], []], pa.map_(pa.string(), pa.int8())),
            "when": pa.array([10**18, None], pa.timestamp("ns", "Europe/Berlin")),
            "c": [1, 0],
        }
    )
    pq.write_table(table, "table", compression=compression, row_group_size=1)
    assert exported(eciton, "table").splitlines() == [
        "half,money,code,vector[1],vector[2],place.x,place.town,when,c",
        "0.1,1313.85,7,0.1,2,1,York,2001-09-09 01:46:40,1",
        ",,8,3,,,,,0",
    ]


def test_duckdb_and_numpy(eciton):
    wine = pd.read_csv("wine.csv")
    duckdb.sql("COPY wine TO 'wine.parquet'")
    np.save("records.npy", wine.to_records(index=False, column_dtypes={wine.columns[-1]: "U20"}))
    assert exported(eciton, "wine.parquet") == exported(eciton, "records.npy") == exported(eciton, "wine.csv")
    matrix = np.array([[0.1, -2, 1], [3, 4, 0]])
    for each in (matrix, np.asfortranarray(matrix), matrix.astype(">f4"), matrix.astype(np.float16)):
        np.save("matrix.npy", each)
        assert exported(eciton, "matrix.npy") == "column1,column2,column3\n0.1,-2,1\n3,4,0\n"


def test_predictions_keep_the_types_of_their_identifiers(eciton):
    wine = pd.read_csv("wine.csv").assign(key=lambda own: own.index + 2**60, day=pd.Timestamp("2024-01-05"))
    wine.to_parquet("rows.parquet")
    eciton("train", "wine.csv", "--algorithm", "rule-list", "--out", "model.json")
    for ending in ("csv", "parquet", "feather"):
        eciton("predict", "model.json", "rows.parquet", "--id", "key,day", "--explain", "--out", f"out.{ending}")
    eciton("predict", "model.json", "rows.parquet", "--out", "out.npy")
    expected = pd.read_csv("out.csv", parse_dates=["day"], dtype={"prediction": str})
    for found in (pd.read_parquet("out.parquet"), pd.read_feather("out.feather")):
        pd.testing.assert_frame_equal(found, expected, check_exact=True)
    assert np.array_equal(np.load("out.npy"), expected.iloc[:, 3:-1])


def test_predictions_keep_identifiers_of_64_bits(eciton):
    wine = pd.read_csv("wine.csv")
    keys = np.arange(len(wine), dtype=np.uint64) + np.uint64(2**63 - 2)
    wine.assign(key=keys).to_parquet("rows.parquet")
    eciton("train", "wine.csv", "--algorithm", "prior", "--out", "model.json")
    for ending, read in (("csv", pd.read_csv), ("parquet", pd.read_parquet)):
        eciton("predict", "model.json", "rows.parquet", "--id", "key", "--out", f"out.{ending}")
        assert read(f"out.{ending}")["key"].tolist() == keys.tolist()


def test_periods_of_pandas_are_dates(eciton):
    periods = {each: pd.period_range("1969-12-31", periods=2, freq=each) for each in "DMQ"}
    pd.DataFrame(periods | {"c": ["a", "b"]}).to_parquet("table")
    assert (
        exported(eciton, "table") == "D,M,Q,c\n1969-12-31,1969-12-01,1969-10-01,a\n1970-01-01,1970-01-01,1970-01-01,b\n"
    )
