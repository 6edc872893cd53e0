"""What evaluations buy, and how a search does beside other ways to choose."""

import csv
import json
import statistics
import tempfile
from pathlib import Path
from typing import Any

from measure import ECITON, Process, new_study
from tables import METRICS, Table, of_peer, tables

#: Those of `boost`, each with its ends. All are on a log scale, and those with whole ends are whole numbers.
SPACE: dict[str, tuple[float, float]] = {
    "leaves": (3, 128),
    "min_rows": (1, 40),
    "ridge": (0.5, 100.0),
    "column_share": (0.1, 1.0),
    "row_share": (0.4, 1.0),
}
TRIALS, FOLDS = 40, 3

Scores = dict[str, float]


def run(study: str, *flags: object, program: Path = ECITON) -> Path:
    folder = new_study(study)
    Process([program, "run", folder / "study.toml", "--out", folder / "out", *flags]).wait()
    return folder / "out"


def rows(path: Path) -> list[dict[str, str]]:
    with path.open() as table:
        return list(csv.DictReader(table))


def block(table: Table) -> str:
    task = "regression" if table.task == "regression" else "classification"
    return f"[[dataset]]\nname = '{table.name}'\npath = '{table.train}'\ntest = '{table.test}'\ntask = '{task}'\n"


def errors(out: Path, known: list[Table]) -> dict[str, Scores]:
    """By algorithm, and then by table."""
    by_name = {table.name: table for table in known}
    found: dict[str, Scores] = {}
    for row in rows(out / "results.csv"):
        if row["metric"] == METRICS[by_name[row["dataset"]].task]:
            found.setdefault(row["algorithm"], {})[row["dataset"]] = by_name[row["dataset"]].error(float(row["value"]))
    return found


def ratio(own: Scores, other: Scores) -> str:
    """Errors over others: the geometric mean, the wins, and Wilcoxon's two-sided test of the ratios' logarithms."""
    import numpy as np
    from scipy.stats import wilcoxon

    logs = np.log([own[name] / other[name] for name in own])
    return f"{np.exp(logs.mean()):.4f}, lower on {(logs < 0).sum()} of {len(logs)}, p = {wilcoxon(logs).pvalue:.4f}"


def auto(data: Path) -> None:
    """Budgets share their ants, and each run's CPU time counts all that it needs."""
    known, blocks = tables(data), ["evaluations = 8", "evaluations = 32", "", "search_alpha = 0"]
    out = run("".join(map(block, known)) + "".join(f"[[algorithm]]\nkind = 'auto'\n{own}\n" for own in blocks))
    found, peer = errors(out, known), {table.name: of_peer("LightGBM", table) for table in known}
    print(f"Errors over LightGBM's, which takes {sum(cpu for _, cpu in peer.values()):.1f} CPU s")
    for name in peer:
        print(f"{name:14}", *(f"{own[name] / peer[name][0]:.3f}" for own in found.values()))
    for name, own in found.items():
        cpu = sum(float(row["cpu_seconds"]) for row in rows(out / "timings.csv") if row["algorithm"] == name)
        print(f"{name:40}{cpu:6.0f} s  {ratio(own, {name: error for name, (error, _) in peer.items()})}")


def selection(data: Path) -> None:
    """Ants select the columns of five nearest neighbours, on the UCI datasets with at least 15 attributes."""
    from scipy.stats import wilcoxon

    wide = [f"uci/{row['name']}" for row in rows(data / "uci/catalog.csv") if int(row["attributes"]) >= 15]
    study = f"protocol.repeats = 2\n[[dataset]]\ncatalog = {wide}\n[[algorithm]]\nname = 'all'\nkind = 'nearest'\n"
    study += "[[algorithm]]\nname = '{search_alpha}'\nkind = 'nearest'\nsearch_columns = 'select'\n"
    study += "search_evaluations = 200\nsearch_alpha = [1, 0]\nsearch_metric = 'brier'\n"
    means = rows(run(study, "--data-dir", data, program=ECITON.parent / "examples/nearest") / "summary.csv")
    every, on, off = ([100 * float(row[name]) for row in means] for name in ("all", "1", "0"))
    for name, own in (("all columns", every), ("no pheromone", off)):
        wins, test = sum(a > b for a, b in zip(on, own, strict=True)), wilcoxon(on, own)
        print(f"{statistics.mean(on):.2f}% against {statistics.mean(own):.2f}% with {name}:", end=" ")
        print(f"ahead on {wins} of {len(on)}, p = {test.pvalue:.4f}")


def by_optuna(table: Table, metric: str) -> dict[str, float]:
    """The settings that TPE chooses. It is given the defaults first, and scores every trial on all folds."""
    import optuna

    def score(trial: Any) -> float:
        settings = ""
        for name, (low, high) in SPACE.items():
            suggest = trial.suggest_int if isinstance(low, int) else trial.suggest_float
            settings += f"{name} = {suggest(name, low, high, log=True)}\n"
        own = block(table).replace(f"test = '{table.test}'\n", "")
        with tempfile.TemporaryDirectory(dir=".") as folder:
            study = Path(folder, "study.toml")
            head = f"metric = '{metric}'\nprotocol.folds = {FOLDS}\n"
            study.write_text(f"{head}{own}[[algorithm]]\nname = 'a'\nkind = 'boost'\nmembers = 2\n{settings}")
            Process([ECITON, "run", study, "--out", Path(folder, "out")]).wait()
            return float(rows(Path(folder, "out/summary.csv"))[0]["a"])

    optuna.logging.set_verbosity(optuna.logging.WARNING)
    trials = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=1))
    trials.enqueue_trial({"leaves": 20, "min_rows": 4, "ridge": 10, "column_share": 0.5, "row_share": 1})
    trials.optimize(score, n_trials=TRIALS)
    return dict(trials.best_params)


def tpe(data: Path) -> None:
    """`search` beside Optuna's TPE on `boost`, with equal evaluations, on the tables of up to 7,000 rows."""
    known, found = [table for table in tables(data) if table.rows <= 7000], dict[str, Scores]()
    space = "".join(
        f"search.{name} = {{ from = {low}, to = {high}, log = true }}\n" for name, (low, high) in SPACE.items()
    )
    for table in known:
        metric, head = (
            "rmse" if table.task == "regression" else "log_loss",
            "[[algorithm]]\nkind = 'boost'\nmembers = 2\n",
        )
        search = f"{space}search_evaluations = {TRIALS}\ninner_folds = {FOLDS}\nsearch_metric = '{metric}'\n"
        theirs = "".join(f"{name} = {json.dumps(value)}\n" for name, value in by_optuna(table, metric).items())
        blocks = {"defaults": "", "ants": search, "random": search + "search_alpha = 0\n", "TPE": theirs}
        out = run(block(table) + "".join(f"{head}name = '{name}'\n{own}" for name, own in blocks.items()))
        for name, own in errors(out, [table]).items():
            found.setdefault(name, {}).update(own)
    for name in ("defaults", "random", "TPE"):
        print(f"The ants' errors over those of {name}: {ratio(found['ants'], found[name])}")
