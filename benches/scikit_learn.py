#!/usr/bin/env python3
"""Adds scikit-learn's forest, MLP and SVM to a study of UCI catalog datasets, on the folds in its folds.csv.

They have their default settings, after mean imputation, standardising and one-hot encoding, all fitted on the training
rows. Usage: scikit_learn.py STUDY_FOLDER DATA_DIR > table.csv; then: eciton compare table.csv
"""

import csv
import io
import re
import sys
import warnings
from pathlib import Path

import pandas as pd
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.impute import SimpleImputer
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC

CATALOG = Path(__file__).resolve().parents[1] / "common/data/catalog/uci.csv"
CLASSIFIERS = {"sklearn-forest": RandomForestClassifier, "sklearn-mlp": MLPClassifier, "sklearn-svm": SVC}


def read_arff(path: Path) -> pd.DataFrame:
    """Enough of ARFF for the catalog's files."""
    lines = [
        line.strip() for line in path.read_text().splitlines() if line.strip() and not line.lstrip().startswith("%")
    ]
    declared = [found for line in lines if (found := re.match(r"(?i)@attribute\s+('[^']*'|[^\s{]+)\s*(.)", line))]
    types = {found[1].strip("'"): object if found[2] == "{" else float for found in declared}
    rows = io.StringIO("\n".join(line for line in lines if not line.startswith("@")))
    return pd.read_csv(
        rows, names=list(types), dtype=types, quotechar="'", skipinitialspace=True, na_values="?", keep_default_na=False
    )


def accuracies(table: pd.DataFrame, target: str, folds: pd.DataFrame) -> dict[str, float]:
    if folds.row.nunique() != len(table):
        raise ValueError("folds.csv is of other rows than the file's")
    labels, scores = table.pop(target), []
    for (repeat, _fold), rows in folds.groupby(["repeat", "fold"]).row:
        is_test = table.index.isin(rows)
        encoder = make_column_transformer(
            (make_pipeline(SimpleImputer(), StandardScaler()), make_column_selector(dtype_include=float)),
            remainder=OneHotEncoder(handle_unknown="ignore", sparse_output=False),
        )
        train, test = encoder.fit_transform(table[~is_test]), encoder.transform(table[is_test])
        fitted = {name: make(random_state=repeat).fit(train, labels[~is_test]) for name, make in CLASSIFIERS.items()}
        scores.append({name: model.score(test, labels[is_test]) for name, model in fitted.items()})
    return dict(pd.DataFrame(scores).mean().round(12))


def main(study: Path, data: Path) -> None:
    warnings.simplefilter("ignore", ConvergenceWarning)
    catalog = {entry["name"]: entry for entry in csv.DictReader(CATALOG.read_text().splitlines())}
    theirs = {}
    for name, folds in pd.read_csv(study / "folds.csv").groupby("dataset"):
        entry = catalog[name]
        table = read_arff(data / "uci" / entry["file"]).drop(columns=entry["ignore_columns"] or [])
        theirs[name] = accuracies(table, entry["class_column"], folds)
        print(name, file=sys.stderr)
    pd.read_csv(study / "summary.csv", index_col=0).join(pd.DataFrame(theirs).T).to_csv(sys.stdout)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
