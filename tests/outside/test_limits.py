"""Past a limit comes a refusal, and not an exhausted memory: each is tried under a cap."""

import gzip
import resource
import subprocess
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from conftest import ECITON

CAP = 600 << 20
STUDY = "[[dataset]]\npath = 'iris.csv'\n[[algorithm]]\nkind = 'ann-miner'\n"
ARFF = "@relation r\n@attribute x real\n@attribute class hierarchical "
WIDE = "@relation r\n" + "@attribute x real\n" * 50_000 + "@attribute c {a}\n@data\n"
CASES = {
    "longer than 16 MiB": lambda: gzip.compress(b"x" * (1 << 24)) * 200,
    "more than 100000 columns": lambda: "x," * 5_000_000,
    "never closed": lambda: gzip.compress(b'x,class\n1,"a\n') + gzip.compress(b"1,b\n" * (1 << 22)) * 200,
    "more than 1000 values": lambda: "x,class\n" + "".join(f"1,c{row}\n" for row in range(500_000)),
    "more than 200000 classes": lambda: ARFF + ",".join(f"c{number}" for number in range(900_000)) + "\n@data",
    "more than 100 levels": lambda: ARFF + "root/0," + ",".join(f"{n}/{n + 1}" for n in range(150_000)) + "\n@data",
    # The first row decides whether the cells are held dense or sparse.
    "fit in memory": lambda: WIDE + "1," * 50_000 + "a\n" + "{}\n" * 9_000,
    "more than 5000000000 cells": lambda: WIDE + "{}\n" * 100_001,
}


def refusal(*words):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (CAP, CAP))

    done = subprocess.run([ECITON, *words], preexec_fn=cap, capture_output=True, text=True, check=False)
    assert done.returncode == 2, done.stderr[-1000:]
    return done.stderr


@pytest.mark.parametrize("says", CASES)
def test_a_file_past_a_limit(eciton, says):
    content = CASES[says]()
    Path("large").write_bytes(content if isinstance(content, bytes) else content.encode())
    assert says in refusal("data", "inspect", "large")


def groups(table, times, **options):
    with pq.ParquetWriter("large", table.schema, compression="zstd", store_schema=False, **options) as writer:
        for _ in range(times):
            writer.write_table(table, row_group_size=len(table))


def one_text(length, rows):
    return pa.table({"x": pa.DictionaryArray.from_arrays(np.zeros(rows, np.int8), ["x" * length]), "c": [1] * rows})


def arrow_file():
    table = pa.table(dict.fromkeys("abcdef", np.zeros(10**8, bool)))
    with pa.ipc.new_file("large", table.schema, options=pa.ipc.IpcWriteOptions(compression="zstd")) as writer:
        writer.write_table(table)


@pytest.mark.parametrize(
    ("says", "write"),
    [
        ("more than 500000000 cells", lambda: groups(pa.table(dict.fromkeys("abc", pa.nulls(10**7, "int8"))), 20)),
        ("more than 500000000 cells", arrow_file),
        ("more than 100000 columns", lambda: groups(pa.table({"x": [np.zeros(200_000, np.int8)]}), 1)),
        ("512 MiB a page", lambda: groups(pa.table({"x": [np.zeros(4 * 10**7, np.int8)]}), 1)),
        ("16 MiB a cell", lambda: groups(one_text(100 << 20, 5), 1)),
        ("longer than 16 MiB", lambda: groups(one_text(20 << 20, 5), 1)),
        ("more than 4 GiB of text", lambda: groups(one_text(1 << 20, 5000), 1, dictionary_pagesize_limit=1 << 30)),
    ],
)
def test_a_small_columnar_file_that_unpacks_past_a_limit(eciton, says, write):
    write()
    assert Path("large").stat().st_size < 2 << 20
    assert says in refusal("data", "inspect", "large")


def test_a_study_past_a_limit(eciton):
    Path("wide.csv").write_text(
        "".join(f"x{column}," for column in range(9000)) + "c\n" + "1," * 9000 + "a\n" + "2," * 9000 + "b\n"
    )
    assert "connections, over the limit" in refusal(
        "train", "wide.csv", "--algorithm", "ann-miner", "--out", "model.json"
    )
    many = list(range(1, 900))
    for study, says in [
        (f"{STUDY}ants = {many}\nepochs = {many}\nhidden = {many}", "fan out"),
        (f"[protocol]\nrepeats = 1000000\n{STUDY}", "runs, the limit"),
        (f"{STUDY}ants = 1000\ncolonies = 256\nhidden = 1000", "over the limit"),
    ]:
        Path("study.toml").write_text(study)
        assert says in refusal("run", "study.toml")
