"""Data files and the catalog as pandas objects, by Eciton's own readers."""

import os
from collections.abc import Mapping, Sequence
from typing import Any, Literal

import numpy as np
import pandas as pd
import tomli_w

from . import _command, _core
from ._classes import Classes
from ._hierarchy import edges_of
from ._notices import warn
from ._origin import Origin, distinct
from ._plain import StrPath, plain


def read(
    source: StrPath | Sequence[StrPath],
    *,
    target: str | None = None,
    task: Literal["classification", "regression"] | None = None,
    labels: StrPath | Sequence[str] | None = None,
    hierarchy: StrPath | None = None,
    annotations: StrPath | None = None,
    test_annotations: StrPath | None = None,
    id: str | None = None,
    join: StrPath | Sequence[StrPath] | None = None,
    hits: StrPath | None = None,
    aspect: str | Sequence[str] | None = None,
    evidence: str | Sequence[str] | None = None,
    min_class_rows: int | None = None,
    ignore: str | Sequence[str] | None = None,
    types: Mapping[str, Literal["numeric", "nominal", "date", "set"]] | None = None,
    weight: str | None = None,
    sheet: str | int | None = None,
    header: bool | None = None,
    separator: str | None = None,
    quote: str | None = None,
    escape: str | None = None,
    comment: str | None = None,
    missing: str | Sequence[str] | None = None,
    decimal: Literal["point", "comma"] | None = None,
    dates: Literal["day-first", "month-first", "year-first"] | None = None,
    encoding: str | None = None,
    all_rows: bool | None = None,
    return_weights: bool = False,
    sparse: bool = False,
    part: Literal["train", "test"] = "train",
    data_dir: StrPath | None = None,
    mirror: str | None = None,
) -> tuple[Any, ...]:
    """Reads data as `eciton train` does, and returns X and y.

    `source` is a data file, some files whose rows are stacked, or a catalog name such as `uci/iris`. The
    options from `target` to `all_rows` are the keys of a study's `[[dataset]]`. `part="test"` reads a catalog
    dataset's test file, or the test rows of `test_annotations`. The last two are the command's flags for the catalog.

    The column `id` becomes the index, as text, and so does the column that annotations, hits or a join go by. The path of
    the hits is in `X.attrs["hits"]`, where `fit` and `predict` find it. Nominal columns are categories, dates `datetime64` and times `timedelta64`.

    y is a Series, or for a set of labels or a hierarchy a DataFrame of 0 and 1, with
    ancestors marked. The edges are in `y.attrs["hierarchy"]`, where `fit` finds them.

    `return_weights=True` returns X, y and a Series of row weights: those of the column `weight` or of the file's
    format, or else ones. `sparse=True` makes the numeric columns sparse, so that their zeros take no memory.
    """
    keys = plain(locals())
    for own in ("source", "return_weights", "sparse", "part", "data_dir", "mirror"):
        keys.pop(own, None)
    if part not in ("train", "test"):
        raise ValueError(f"`part` cannot be {part!r}; it takes one of train, test")
    located = []
    if isinstance(source, str) and not os.path.exists(source) and _core.is_in_catalog(source):
        keys["catalog"] = source
        located = _command.run(
            "data", "fetch", source, *_command.flags({"data_dir": data_dir, "mirror": mirror})
        ).splitlines()
    else:
        keys["path"] = plain(source)
    loaded = _core.read(tomli_w.dumps(keys), located, part == "test")
    warn(loaded["dataset"].notices)
    X, y = _attributes(loaded, keys, sparse), _truth(loaded)
    y.index = X.index
    if "hierarchy" in y.attrs:
        # `cross_val_predict` hands `fit` a y with neither names nor `attrs`.
        X.attrs["hierarchy"] = y.attrs["hierarchy"]
    if return_weights:
        return X, y, pd.Series(loaded["weights"] or 1, index=X.index, name=weight, dtype=np.float64)
    if loaded["weights"]:
        warn(["the rows have weights; get them by `return_weights=True`, and give them to `fit` as `sample_weight`"])
    return X, y


def read_for(model: _core.Model, path: StrPath, is_sparse: bool, keys: dict[str, Any]) -> pd.DataFrame:
    keys = plain({key: value for key, value in keys.items() if value is not None} | {"path": path})
    loaded = _core.read_for(tomli_w.dumps(keys), model)
    warn(loaded["dataset"].notices)
    return _attributes(loaded, keys, is_sparse)


def _column(cells: Any, values: list[str] | None, unit: str | None, is_sparse: bool) -> Any:
    if unit in ("date", "time"):
        return np.round(cells * 1e6).astype("M8[us]" if unit == "date" else "m8[us]")
    if values is not None:
        codes = np.nan_to_num(cells, nan=-1).astype(np.int32)
        if "" in values:
            # A model file has withheld those.
            return pd.Categorical(np.array([*values, None], dtype=object)[codes])
        return pd.Categorical.from_codes(codes, values)
    return pd.arrays.SparseArray(cells, fill_value=0.0) if is_sparse else cells


def _attributes(loaded: "_core.Loaded", keys: dict[str, Any], is_sparse: bool) -> pd.DataFrame:
    schema, dataset = loaded["schema"], loaded["dataset"]
    names, values = map(list, zip(*schema.attributes, strict=True))
    features = distinct(names)
    units = schema.units
    columns = {name: _column(dataset.column(at), values[at], units[at], is_sparse) for at, name in enumerate(features)}
    # pandas copies the columns, so the dataset is freed first.
    del dataset, loaded["dataset"]
    X = pd.DataFrame(columns)
    renamed = {new: name for new, name in zip(features, names, strict=True) if new != name}
    kept = [name for name in names if keys.get("types") and _core.is_named_as_identifier(name)]
    named = {name: unit for name, unit in zip([*names, schema.target_name], units, strict=True) if unit is not None}
    Origin(
        renamed, schema.missing, loaded["valid_from"], len(X), kept, schema.dates, named, loaded["has_names"]
    ).attach(X)
    if loaded["ids"]:
        X.index = pd.Index(loaded["ids"], name=keys.get("id"))
    if "hits" in keys:
        X.attrs["hits"] = os.path.abspath(keys["hits"])
    return X


def _truth(loaded: "_core.Loaded") -> Any:
    schema, counts = loaded["schema"], loaded["labels_a_row"]
    if schema.is_number:
        return pd.Series(loaded["numbers"], name=schema.target_name)
    classes = Classes.of_file(schema.classes, schema.has_one_class)
    places = np.argsort(classes.places)[loaded["labels"]]
    if schema.has_one_class:
        is_text = classes.labels.dtype == object
        cells = pd.Categorical.from_codes(places, classes.labels) if is_text else classes.labels[places]
        return pd.Series(cells, name=schema.target_name)
    marks = np.zeros((len(counts), len(classes.labels)), dtype=classes.indicator)
    marks[np.repeat(np.arange(len(counts)), counts), places] = 1
    y = pd.DataFrame(marks, columns=pd.Index(classes.labels, name=schema.target_name), copy=False)
    if (edges := edges_of(schema)) is not None:
        y.attrs["hierarchy"] = edges
    return y
