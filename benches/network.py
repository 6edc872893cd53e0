"""`hm-network`: its matrix products beside OpenBLAS, and its training beside PyTorch's, on one core."""

import itertools
import json
import os
import subprocess
import time
import timeit
from pathlib import Path

from measure import ECITON, ROOT, on_one_core

PRODUCT_BENCH = ["cargo", "--quiet", "bench", "--package", "eciton-networks", "--bench", "product"]
EPOCHS, BATCH = 20, 64
RECIPE = {"layers": 3, "dropout": 0.5, "input_dropout": 0.2}


def openblas(rows: int, depth: int, columns: int, is_transposed: bool) -> float:
    """GFLOP/s in the best of some rounds, as ours are."""
    import numpy as np

    left = np.ones((rows, depth), np.float32, order="F" if is_transposed else "C")
    right, out = np.ones((depth, columns), np.float32), np.empty((rows, columns), np.float32)
    times = 10**9 // (rows * depth * columns)
    seconds = min(timeit.repeat(lambda: np.matmul(left, right, out=out), number=times, repeat=7))
    return 2 * rows * depth * columns * times / seconds / 1e9


def products() -> None:
    import numpy  # noqa: F401
    import threadpoolctl

    lines = subprocess.run(PRODUCT_BENCH, cwd=ROOT, check=True, capture_output=True, text=True).stdout.splitlines()
    with threadpoolctl.threadpool_limits(1):
        blas = next(each for each in threadpoolctl.threadpool_info() if each["internal_api"] == "openblas")
        print(f"OpenBLAS {blas['version']}, with its kernel for {blas['architecture']}")
        for name, rows, depth, columns, is_transposed, ours in map(str.split, lines):
            theirs = openblas(int(rows), int(depth), int(columns), is_transposed == "true")
            print(f"{name} {rows} x {depth} x {columns}: {ours} and {theirs:.1f} GFLOP/s, {float(ours) / theirs:.0%}")


def pytorch(rows: int, widths: list[int]) -> float:
    """Only its loop is timed, with its fused Adam, and with no average of the weights."""
    import torch
    from torch import nn

    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    layers: list[nn.Module] = [nn.Dropout(RECIPE["input_dropout"])]
    for sources, neurons in itertools.pairwise(widths[:-1]):
        layers += [nn.Linear(sources, neurons), nn.ReLU(), nn.Dropout(RECIPE["dropout"])]
    network = nn.Sequential(*layers, nn.Linear(widths[-2], widths[-1]))
    adam = torch.optim.AdamW(network.parameters(), lr=0.002, weight_decay=0.1, fused=True)
    inputs, truth = torch.randn(rows, widths[0]), (torch.rand(rows, widths[-1]) < 0.02).float()
    start = time.process_time()
    for _ in range(EPOCHS):
        for batch in torch.randperm(rows).split(BATCH):
            adam.zero_grad()
            nn.functional.binary_cross_entropy_with_logits(network(inputs[batch]), truth[batch]).backward()
            adam.step()
    return time.process_time() - start


def training(data: Path) -> None:
    """Ours is the whole command, with its reading, its importances and its model file."""
    flags = [word for name, value in (RECIPE | {"epochs": EPOCHS}).items() for word in ("--set", f"{name}={value}")]
    for name in ("cellcycle_FUN", "seq_FUN", "cellcycle_GO", "seq_GO"):
        source = [f"hmc/{name}", "--data-dir", data, "--algorithm", "hm-network"]
        ours = on_one_core([ECITON, "train", *source, *flags, "--out", "model.json"], times=3).cpu
        model = json.loads(Path("model.json").read_text())
        layers = model["model"]["layers"]
        widths = [layers[0]["columns"] - 1, *(layer["rows"] for layer in layers)]
        theirs = sorted(pytorch(model["class_rows"]["rows"], widths) for _ in range(3))[1]
        print(f"{name}, {'-'.join(map(str, widths))}: {ours:.2f} and {theirs:.2f} CPU s, {theirs / ours:.2f}x")


def compare(data: Path) -> None:
    if "OPENBLAS_CORETYPE" in os.environ:
        print("OPENBLAS_CORETYPE is set, which may hold OpenBLAS to a slower kernel")
    products()
    training(data)
