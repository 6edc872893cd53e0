"""Eciton beside FANN, MYRA and Clus, one after the other on one core."""

import os
import re
import statistics
import subprocess
from collections.abc import Iterable
from pathlib import Path

from measure import ECITON, ROOT, Cost, new_study, on_one_core

GRAPHS = ("4-7-3", "18-22-4", "19-26-7", "34-36-2")
KERNEL_BENCH = ("cargo", "bench", "-q", "--manifest-path", ROOT / "algorithms/networks/Cargo.toml", "--bench", "kernel")
TURNS = 9
KERNEL_COLUMNS = ("a lone network", "a lone colony", "colonies sharing vectors", "final training")


def kernel() -> None:
    """The two sides take turns, and each turn gives its own ratio. So a slow spell of the machine meets both."""
    subprocess.run(["cc", "-O2", ROOT / "benches/fann.c", "-lfloatfann", "-lm", "-o", "fann"], check=True)
    for cap in ("avx512", "avx2"):
        turns: dict[str, list[list[float]]] = {graph: [] for graph in GRAPHS}
        for _ in range(TURNS):
            ours = on_one_core(["env", f"ECITON_SIMD={cap}", *KERNEL_BENCH]).output
            for graph, level, _weights, *times in (own.split() for own in ours.splitlines() if own.startswith(GRAPHS)):
                turns[graph].append([float(on_one_core(["./fann", *graph.split("-")]).output), *map(float, times)])
        print(f"microseconds a pattern a network, on {level}: FANN | {' | '.join(KERNEL_COLUMNS)}")
        ratios = []
        for graph, all_turns in turns.items():
            fann, *medians, limit = map(statistics.median, zip(*all_turns, strict=True))
            ratios.append([statistics.median(own[0] / own[at] for own in all_turns) for at in (1, 2, 3, 4)])
            cells = " | ".join(f"{time} ({ratio:.1f}x)" for time, ratio in zip(medians, ratios[-1], strict=True))
            print(f"  {graph}: {fann:.2f} | {cells} | shared at {limit / medians[2]:.0%} of the core's limit")
        means = (f"{statistics.geometric_mean(some):.1f}x" for some in zip(*ratios, strict=True))
        print("  geometric means: " + " | ".join(means))
        if level != "avx512":
            break


def joined(data: Path, name: str) -> Path:
    """Train and valid as one file, which is what Eciton trains on."""
    train, valid = ((data / f"hmc/{name}.{part}.arff").read_text() for part in ("train", "valid"))
    path = Path(f"{name}.arff")
    path.write_text(train + re.split("@DATA\n", valid, flags=re.IGNORECASE)[1])
    return path


def compare(what: str, theirs: Cost, ours: Cost) -> None:
    print(f"{what}: {theirs.cpu:.1f} against {ours.cpu:.3f} CPU s, {theirs.cpu / ours.cpu:.0f}x")


def myra(data: Path, classpath: str) -> None:
    """Whole processes on both sides, from reading the file to the model."""
    java, train = ["java", "-cp", classpath], [ECITON, "train", "--out", "model.json", "--algorithm"]
    eisen = joined(data, "eisen_FUN")
    theirs = [
        *java,
        "myra.algorithm.HierarchicalMultiLabelAntMiner",
        "-f",
        eisen,
        "-c",
        10,
        "-i",
        10,
        "-s",
        1,
        "--ignore-root",
    ]
    compare("MYRA and hm-ant-miner on eisen_FUN", on_one_core(theirs), on_one_core([*train, "hm-ant-miner", eisen], 9))
    for name in ("credit-g", "segmentation"):
        path = data / f"uci/{name}.arff"
        ours = on_one_core([*train, "ant-miner", path, "--set", "ants=60", "--set", "iterations=1500"], 9)
        compare(
            f"MYRA and ant-miner on {name}",
            on_one_core([*java, "myra.algorithm.ContinuousAntMiner", "-f", path, "-s", 1]),
            ours,
        )


#: Each kind, with MYRA's class and the iterations. At its limit of 500, MYRA takes hours over the rules of segmentation.
FAMILY = (
    ("cant-miner-pb", "PittsburghContinuousAntMiner", {"credit-g": 500, "segmentation": 100}),
    ("cant-miner-unordered", "UnorderedPittsburghContinuousAntMiner", {"credit-g": 100, "segmentation": 20}),
    ("ant-tree-miner", "AntTreeMiner", {"credit-g": 500, "segmentation": 500}),
)
#: Likewise. The limit of Ant-MinerMA is for each rule.
ARCHIVES = (
    ("ant-miner-ma", "MixedAttributeAntMiner", {"credit-g": 1500, "segmentation": 1500}),
    ("ant-miner-ma-pb", "PittsburghMixedAttributeAntMiner", {"credit-g": 500, "segmentation": 500}),
    ("hm-ant-miner-pb", "PittsburghHierarchicalMultiLabelAntMiner", {"pheno_FUN": 20, "church_FUN": 1}),
)


def family(data: Path, classpath: str, kinds: Iterable[tuple[str, str, dict[str, int]]]) -> None:
    """Whole processes on both sides, each with MYRA's defaults and the same limit."""
    for kind, algorithm, limits in kinds:
        for name, limit in limits.items():
            path = joined(data, name) if name.endswith("_FUN") else data / f"uci/{name}.arff"
            theirs = ["java", "-cp", classpath, f"myra.algorithm.{algorithm}", "-f", path, "-s", 1, "-i", limit]
            train = [ECITON, "train", path, "--out", "model.json", "--algorithm", kind]
            ours = on_one_core([*train, "--set", f"iterations={limit}"], 5)
            done = re.findall(r"(\d+) iteration", ours.output)[-1]
            compare(f"MYRA and {kind} on {name}, {done} iterations with a limit of {limit}", on_one_core(theirs), ours)


def regression(data: Path, classpath: str) -> None:
    """Whole processes on both sides. MYRA takes too long on compactiv."""
    for name in ("autoMPG6", "baseball", "ele-1", "laser", "mortgage", "wizmir"):
        export = [ECITON, "data", "export", f"regression/{name}", "--data-dir", data, "--to", "rows.arff"]
        subprocess.run(list(map(str, export)), check=True, capture_output=True)
        theirs = ["java", "-cp", classpath, "myra.algorithm.AntMinerReg", "-f", "rows.arff", "-s", 1]
        ours = [ECITON, "train", "rows.arff", "--task", "regression", "--algorithm", "ant-miner-reg", "--out", "m.json"]
        compare(f"MYRA and ant-miner-reg on {name}", on_one_core(theirs), on_one_core(ours, 9))


def clus_settings(data: Path, name: str, sections: str) -> str:
    files = f"[Data]\nTestSet = {data}/hmc/{name}.test.arff\n{sections}"
    hierarchy = (
        f"Type = {'DAG' if name.endswith('GO') else 'TREE'}\nWType = ExpAvgParentWeight\nWParam = 0.75\nHSeparator = /"
    )
    Path("run.s").write_text(
        f"{files}\n[Hierarchical]\n{hierarchy}\n[Model]\nMinimalWeight = 5.0\n[Output]\nTrainErrors = No\n"
    )
    return "run.s"


def eciton_study(data: Path, name: str, kind: str) -> Cost:
    study = f"[[dataset]]\ncatalog = 'hmc/{name}'\n[[algorithm]]\nkind = '{kind}'"
    runs = [
        [ECITON, "run", folder / "study.toml", "--out", folder, "--data-dir", data]
        for folder in (new_study(study) for _ in range(3))
    ]
    return sorted((on_one_core(run) for run in runs), key=lambda cost: cost.cpu)[1]


def clus(data: Path, classpath: str) -> None:
    """Whole processes on both sides: reading, tuning, the final fit and the test."""
    # Saving a model of a GO hierarchy overflows the default stack.
    java, name = ["java", "-Xmx8g", "-Xss256m", "-cp", classpath, "clus.Clus"], "cellcycle_GO"
    tuned = f"File = {data}/hmc/{name}.train.arff\nPruneSet = {data}/hmc/{name}.valid.arff\n"
    tuned += "[Tree]\nConvertToRules = No\nFTest = [0.001,0.005,0.01,0.05,0.1,0.125]"
    compare(
        f"Clus and clus-hmc on {name}",
        on_one_core([*java, clus_settings(data, name, tuned)]),
        eciton_study(data, name, "clus-hmc"),
    )
    for name in ("cellcycle_FUN", "eisen_FUN"):
        bagged = f"File = {os.path.abspath(joined(data, name))}\n[Ensemble]\nEnsembleMethod = Bagging\nIterations = 50\nOptimize = Yes"
        theirs = on_one_core([*java, "-forest", clus_settings(data, name, bagged)])
        compare(f"Clus-Ens and rule-committee on {name}", theirs, eciton_study(data, name, "rule-committee"))
