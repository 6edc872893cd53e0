"""Eciton by itself: how its costs grow with rows, workers and runs."""

import statistics
import time
from pathlib import Path

from growth import Table
from measure import ECITON, ROOT, Cost, Process, column, generate, new_study, on_one_core, shipped_study
from small import unpacked

BENCH = ("cargo", "bench", "-q", "--manifest-path", ROOT / "Cargo.toml", "--bench")


def mining(data: Path) -> None:
    for name in ("eisen_FUN", "seq_GO"):
        cost = on_one_core(
            [ECITON, "train", f"hmc/{name}", "--data-dir", data, "--algorithm", "hm-ant-miner", "--out", "model.json"],
            5,
        )
        print(f"hm-ant-miner on {name}, reading included: {cost.cpu:.3f} CPU s, {cost.megabytes:.0f} MB")
    train = [ECITON, "train", "--algorithm", "hm-ant-miner", "--out", "model.json"]
    small, large = (on_one_core([*train, generate(rows, 20)], 5) for rows in (10_000, 100_000))
    print(f"10,000 and 100,000 rows: {small.cpu:.3f} and {large.cpu:.3f} CPU s, {large.cpu / small.cpu:.1f}x")


def reading() -> None:
    for ending in ("arff", "csv"):
        costs = []
        for rows in (100_000, 1_000_000):
            path = generate(rows, 20)
            if ending == "csv":
                with path.open() as arff, open("rows.csv", "w") as out:
                    out.write("".join(f"x{number}," for number in range(20)) + "class\n")
                    out.writelines(
                        line.rsplit(",", 1)[0] + f",c{len(line) % 3}\n" for line in arff if line[0] not in "%@\n"
                    )
                path = Path("rows.csv")
            costs.append(on_one_core([ECITON, "data", "inspect", path], 3))
        (small, large), size = costs, path.stat().st_size / 1e6
        growth = (
            f"{large.cpu / small.cpu:.1f}x the time and {large.megabytes / small.megabytes:.1f}x the memory of a tenth"
        )
        print(f"inspecting {size:.0f} MB of {ending}: {size / large.cpu:.0f} MB/s, {large.megabytes:.0f} MB; {growth}")


def on_workers(study: str, workers: int, threads: int = 1) -> tuple[Path, float, Cost, list[Cost]]:
    """The results' folder, the seconds from the first worker's start to the last run's end, and each one's costs."""
    folder = new_study(study)
    coordinator = Process(
        [ECITON, "coordinator", folder / "study.toml", "--listen", 0, "--out", folder, "--linger", "0.2"]
    )
    url = coordinator.after("listening on ")
    start = time.perf_counter()
    started = [Process([ECITON, "worker", url, "--threads", threads]) for _ in range(workers)]
    coordinator.after(" runs after ")
    seconds = time.perf_counter() - start
    return folder, seconds, coordinator.wait(), [worker.wait() for worker in started]


def cluster() -> None:
    study = shipped_study("quickstart", repeats=3)
    alone, (folder, seconds, coordinator, workers) = on_workers(study, 1)[1], on_workers(study, 2)
    print(f"one and two workers of one thread: {alone:.1f} and {seconds:.1f} s, {alone / seconds:.2f}x")
    total = coordinator.cpu + sum(worker.cpu for worker in workers)
    print(f"CPU time outside the runs themselves: {1 - sum(column(folder / 'timings.csv', 'cpu_seconds')) / total:.1%}")

    trivial = (
        f"[protocol]\nrepeats = 2400\n[[dataset]]\npath = '{ROOT}/studies/data/iris.csv'\n[[algorithm]]\nkind = 'prior'"
    )
    folder, seconds, coordinator, _workers = on_workers(trivial, 1, 8)
    leases = sum(column(folder / "timings.csv", "runs_leases"))
    print(
        f"{leases:.0f} runs of one lease each: {leases / seconds:.0f} leases a second, {coordinator.megabytes:.0f} MB in the coordinator"
    )


def shards() -> None:
    files = f"path = '{generate(1_000_000, 20)}'\ntest = '{generate(10_000, 20)}'"
    study = f"[[dataset]]\n{files}\n[[algorithm]]\nkind = 'hm-ant-miner'\nbins = 64\n"
    totals, results = [], []
    for text, count in ((study, 1), (study + "shards = 4", 4)):
        folder, _seconds, coordinator, workers = on_workers(text, count)
        totals.append(coordinator.cpu + sum(worker.cpu for worker in workers))
        results.append((folder / "results.csv").read_bytes())
        held = ", ".join(f"{worker.megabytes:.0f}" for worker in workers)
        print(
            f"a million rows on {count} worker(s): {totals[-1]:.1f} CPU s in all; workers hold {held} MB, the coordinator {coordinator.megabytes:.0f}"
        )
    print(
        f"sharded: {totals[1] / totals[0]:.2f}x the CPU time, {'the same' if results[0] == results[1] else 'OTHER'} bytes"
    )
    train = [ECITON, "train", generate(2000, 6), "--algorithm", "hm-ant-miner", "--out", "model.json"]
    few, many = (
        on_one_core([*train, "--set", "bins=16", "--set", "max_rules=4", "--set", f"shards={count}"]).cpu
        for count in (50, 500)
    )
    print(f"50 and 500 shards of 2,000 rows, on one thread: {few:.1f} and {many:.1f} CPU s")


def threads(data: Path) -> None:
    """Whole commands, by turns. Two that run side by side show what the machine itself allows."""
    bank = unpacked(data / "large/bank.train.csv.gz")
    for kind, times in {"rule-committee": 5, "boost": 9, "blend": 3, "auto --set evaluations=16": 1}.items():
        turns = []
        for _ in range(times):
            train = [ECITON, "train", bank, "--algorithm", *kind.split(), "--threads"]
            one, two = (Process([*train, n, "--out", new_study("") / "m.eciton"]).wait().wall for n in (1, 2))
            pair = [Process([*train, 1, "--out", new_study("") / "m.eciton"]) for _ in range(2)]
            turns.append((one, one / two, 2 * one / max(own.wait().wall for own in pair)))
        one, gain, most = map(statistics.median, zip(*turns, strict=True))
        print(f"{kind}: {one:.2f} s on one thread; two give {gain:.2f}x, and two commands {most:.2f}x", flush=True)


def one_row(data: Path) -> None:
    print(
        Process([*BENCH, "one_row", "--", unpacked(data / "large/bank.train.csv.gz").resolve()]).wait().output, end=""
    )


def simulation(data: Path) -> None:
    """Replays the measured costs of the ANN-Miner study, and of single fits, on simulated clusters."""
    folder, bank = new_study(shipped_study("ann-miner-2014", repeats=1)), data / "large/bank.train.csv.gz"
    Process([ECITON, "run", folder / "study.toml", "--out", folder, "--data-dir", data]).wait()
    million = Table(rows=1_000_000, columns=20, classes=2).write(is_hierarchy=False).resolve()
    for bench, *words in (
        ["scheduler", folder],
        ["one_fit", bank, 64, "rule-committee"],
        ["one_fit", million, 64, "rule-committee"],
        ["one_fit", bank, 256, "auto", "evaluations=256", "search_ants=128"],
    ):
        print(Process([*BENCH, bench, "--", *words]).wait().output, end="", flush=True)
