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
        "numeric": table[names["numeric"]].to_numpy(np.float32),
        "nominal": table[names["nominal"]].fillna("").to_numpy(object),
    }
    (shares,) = session.run(["probabilities"], {port.name: inputs[port.name] for port in session.get_inputs()})
    expected = pd.read_csv(io.StringIO(eciton("predict", "model.json", "new.csv")))[names["classes"]]
    assert np.abs(shares - expected.to_numpy()).max() < 1e-4
