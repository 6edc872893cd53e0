"""The ways to run an exported model. Each gives the predictions and the rows of probabilities."""

import contextlib
import json
import os
import runpy
import shutil
import sqlite3
import subprocess
import tempfile
from pathlib import Path

import duckdb
import numpy as np
import onnxruntime
import psycopg


@contextlib.contextmanager
def postgresql():
    """A connection to a server of its own, which has only a Unix socket in a temporary folder."""
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    assert found, "the tests need PostgreSQL's server"
    # The server refuses to run as root.
    user = "nobody" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(program, *words):
            words = [Path(found).resolve().with_name(program), "-D", f"{folder}/data", *words]
            subprocess.run(words, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        run("initdb", "--no-sync", "--auth=trust", "--username=test", "--encoding=UTF8", "--locale=C.UTF-8")
        run("pg_ctl", "start", "--wait", "-l", "log", "-o", f"-c listen_addresses= -c fsync=off -k {folder}")
        try:
            with psycopg.connect(host=folder, port=5432, user="test", dbname="postgres", autocommit=True) as connection:
                yield connection
        finally:
            run("pg_ctl", "stop", "--wait", "--mode=immediate")


def quoted(name):
    return '"' + name.replace('"', '""') + '"'


def load(database, columns):
    """Makes the table `data`. `columns` has each name's SQL type and cells."""
    database.execute("DROP TABLE IF EXISTS data")
    database.execute(f"CREATE TABLE data ({', '.join(f'{quoted(name)} {own[0]}' for name, own in columns.items())})")
    rows = list(zip(*(cells for _, cells in columns.values()), strict=True))
    if isinstance(database, psycopg.Connection):
        with database.cursor().copy("COPY data FROM STDIN") as copy:
            for row in rows:
                copy.write_row(row)
    elif isinstance(database, sqlite3.Connection):
        database.executemany(f"INSERT INTO data VALUES ({', '.join('?' * len(columns))})", rows)
    else:
        # As text, since DuckDB would bind a NaN as NULL.
        lists = [[None if cell is None else str(cell) for cell in cells] for _, cells in columns.values()]
        database.execute(f"INSERT INTO data SELECT {', '.join(['UNNEST(?::TEXT[])'] * len(lists))}", lists)


def in_sql(database, columns):
    load(database, columns)
    found = database.execute(Path("model.sql").read_text()).fetchall()
    return [row[0] for row in found], [row[1:] or row for row in found]


@contextlib.contextmanager
def databases():
    with postgresql() as server, contextlib.closing(sqlite3.connect(":memory:")) as lite, duckdb.connect() as duck:
        yield {"SQLite": lite, "DuckDB": duck, "PostgreSQL": server}


def in_module(columns):
    """`columns` has each name's cells."""
    module = runpy.run_path("model.py")
    rows = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    predictions = list(map(module["predict"], rows))
    if "predict_proba" not in module:
        return predictions, [[number] for number in predictions]
    return predictions, [list(module["predict_proba"](row).values()) for row in rows]


def in_onnxruntime(numbers, texts):
    """Each has the cells by the names of their columns. The graph names no class, unless it has a threshold."""
    session = onnxruntime.InferenceSession("model.onnx", providers=["CPUExecutionProvider"])
    names = {key: json.loads(value) for key, value in session.get_modelmeta().custom_metadata_map.items()}
    inputs = {
        "numeric": np.array([numbers[name] for name in names["numeric"]], dtype=float).T,
        "nominal": np.array([texts[name] for name in names["nominal"]], dtype=object).T,
    }
    shares, *predictions = session.run(None, {port.name: inputs[port.name] for port in session.get_inputs()})
    return predictions[0].tolist() if predictions else None, shares
