"""Exported networks against the ONNX checker and onnxruntime."""

import io
import json

import numpy as np
import onnx
import onnxruntime
import pandas as pd
import pytest


@pytest.mark.parametrize("kind", ["ann-miner", "mlp", "ann-committee"])
@pytest.mark.parametrize("columns", ["numeric", "mixed", "nominal"])
def test_a_network_agrees_with_onnxruntime(eciton, kind, columns):
    table = pd.read_csv("wine.csv").iloc[:, 6:]
    for name in {"numeric": [], "mixed": ["proanthocyanins", "hue"], "nominal": table.columns[:-1]}[columns]:
        table[name] = pd.qcut(table[name], 3, labels=["low", "müddle", "high"]).astype(str)
    table.to_csv("train.csv", index=False)
    table = table.iloc[:, :-1].mask(np.random.default_rng(1).random((len(table), 7)) < 0.1).replace("low", "unseen")
    table.to_csv("new.csv", index=False)
    eciton("train", "train.csv", "--algorithm", kind, "--out", "model.json")
    eciton("export", "model.json", "--to", "model.onnx")

    onnx.checker.check_model("model.onnx", full_check=True)
    session = onnxruntime.InferenceSession("model.onnx", providers=["CPUExecutionProvider"])
    names = {key: json.loads(value) for key, value in session.get_modelmeta().custom_metadata_map.items()}
    inputs = {
        "numeric": table[names["numeric"]].to_numpy(float),
        "nominal": table[names["nominal"]].fillna("").to_numpy(object),
    }
    (shares,) = session.run(["probabilities"], {port.name: inputs[port.name] for port in session.get_inputs()})
    expected = pd.read_csv(io.StringIO(eciton("predict", "model.json", "new.csv")))[names["classes"]]
    assert np.abs(shares - expected.to_numpy()).max() < 1e-4


def run(numbers):
    session = onnxruntime.InferenceSession("model.onnx", providers=["CPUExecutionProvider"])
    return session.run(None, {"numeric": numbers.to_numpy(float)})[0]


def test_a_network_keeps_the_last_digits_of_a_time_stamp(eciton):
    table = pd.DataFrame({"stamp": 1_700_000_000 + np.arange(100), "y": ["early"] * 50 + ["late"] * 50})
    table.to_csv("train.csv", index=False)
    eciton("train", "train.csv", "--algorithm", "mlp", "--out", "model.json")
    eciton("export", "model.json", "--to", "model.onnx")
    expected = pd.read_csv(io.StringIO(eciton("predict", "model.json", "train.csv")))[["early", "late"]]
    assert np.abs(run(table[["stamp"]]) - expected.to_numpy()).max() < 1e-5


@pytest.mark.parametrize(
    "kind", ["scorecard", "scorecard --set whole_points=true", "clus-hmc", "mlp", "boost --set trees=10", "blend"]
)
@pytest.mark.parametrize("size", [1e-49, 1e49])
def test_the_optimiser_of_onnxruntime_keeps_numbers_of_any_size(eciton, kind, size):
    x = np.random.default_rng(1).random(100)
    table = pd.DataFrame({"x": (5 + x) * size, "y": (7 + 3 * x + (x > 0.5)) * size})
    table.to_csv("train.csv", index=False)
    eciton("train", "train.csv", "--task", "regression", "--algorithm", *kind.split(), "--out", "model.json")
    eciton("export", "model.json", "--to", "model.onnx")
    expected = np.array(eciton("predict", "model.json", "train.csv").split()[1:], dtype=float)
    assert np.abs(run(table[["x"]])[:, 0] / expected - 1).max() < 1e-5
