"""Workbooks that other programs write."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest


@pytest.mark.parametrize("ending", ["xlsx", "ods"])
@pytest.mark.parametrize("title_rows", [0, 3])
def test_a_sheet_from_pandas_trains_the_model_of_its_csv(eciton, ending, title_rows):
    table = pd.read_csv("wine.csv")
    rows = np.arange(len(table))
    table.insert(0, "picked", pd.Timestamp("2024-01-05") + pd.to_timedelta(rows, "D"))
    table.insert(1, "cellar", np.array(["Süd, left", 'the "old" one', None])[rows % 3])
    table.insert(2, "tasted", np.where(rows % 4 == 0, np.nan, rows / 8))
    table.to_csv("table.csv", index=False)
    with pd.ExcelWriter(f"table.{ending}") as book:
        pd.DataFrame({"note": ["see the next sheet"]}).to_excel(book, sheet_name="Notes")
        pd.DataFrame(columns=["Wines of 2024"] if title_rows else []).to_excel(book, sheet_name="Wines", index=False)
        table.to_excel(book, sheet_name="Wines", index=False, startrow=title_rows)

    eciton("train", "table.csv", "--algorithm", "mlp", "--out", "csv.json")
    eciton("train", f"table.{ending}", "--sheet", "Wines", "--algorithm", "mlp", "--out", "sheet.json")
    assert Path("sheet.json").read_text() == Path("csv.json").read_text()
