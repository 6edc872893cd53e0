"""Real processes in network namespaces of their own are killed, frozen and cut off. FAULTS says how many times."""

import collections
import os
import random
import signal
import subprocess
import time
from pathlib import Path

import pytest
from conftest import ECITON

FAULTS = int(os.environ.get("FAULTS", "20"))
STUDY = """
[protocol]
folds = 5
repeats = 4
[[dataset]]
path = "wine.csv"
[[dataset]]
path = "breast-cancer.csv"
[[algorithm]]
kind = "ann-miner"
colonies = [1, 3]
[[algorithm]]
kind = "ant-miner"
bins = 16
shards = 2
[[algorithm]]
kind = ["rule-committee", "mlp"]
"""


def ip(*words):
    subprocess.run(["ip", *words], check=True)


@pytest.fixture
def hosts():
    """The coordinator's namespace, and two for workers, each joined to it by a link named `out`."""
    names = [f"eciton-faults-{os.getpid()}-{number}" for number in range(3)]
    for name in names:
        ip("netns", "add", name)
    try:
        for number in (1, 2):
            ip(
                "-n",
                names[0],
                "link",
                "add",
                f"to{number}",
                "type",
                "veth",
                "peer",
                "name",
                "out",
                "netns",
                names[number],
            )
            for end, (name, link) in enumerate([(names[0], f"to{number}"), (names[number], "out")], 1):
                ip("-n", name, "address", "add", f"10.78.{number}.{end}/24", "dev", link)
                ip("-n", name, "link", "set", link, "up")
        yield names
    finally:
        for name in names:
            ip("netns", "delete", name)


class Cluster:
    """Process 0 is the coordinator. Whatever dies is started again, as a batch system would."""

    def __init__(self, hosts, out, grain):
        serve = f"coordinator study.toml --listen 0.0.0.0:7420 --lease-timeout 700ms --linger 1s --out {out} --grain {grain}"
        self.hosts = hosts
        self.lines = [serve, *(f"worker 10.78.{number}.1:7420 --threads {number}" for number in (1, 2))]
        self.processes = [self.start(number) for number in range(3)]

    def start(self, number):
        command = ["ip", "netns", "exec", self.hosts[number], ECITON, *self.lines[number].split()]
        with open(f"{number}.log", "a") as log:
            return subprocess.Popen(command, env={**os.environ, "ECITON_TOKEN": "faults"}, stdout=log, stderr=log)

    def is_finished(self):
        if self.processes[0].poll() == 0:
            return True
        for number, process in enumerate(self.processes):
            assert process.poll() in (None, 0, 1, -signal.SIGKILL), Path(f"{number}.log").read_text()[-2000:]
            if process.poll() is not None:
                self.processes[number] = self.start(number)
        return False

    def disturb(self, fault, number, seconds):
        process = self.processes[number]
        if fault == "kill":
            process.kill()
            process.wait()
        elif fault == "freeze":
            process.send_signal(signal.SIGSTOP)
            time.sleep(seconds)
            process.send_signal(signal.SIGCONT)
        else:
            ip("-n", self.hosts[number], "link", "set", "out", "down")
            time.sleep(seconds)
            ip("-n", self.hosts[number], "link", "set", "out", "up")


def test_faults_change_no_byte(eciton, hosts):
    Path("study.toml").write_text(STUDY)
    eciton("run", "study.toml", "--out", "quiet")
    chance, done, rounds = random.Random(1), collections.Counter(), 0
    kinds = [(fault, number) for fault in ("kill", "freeze", "partition") for number in range(3)]
    kinds.remove(("partition", 0))
    while done.total() < FAULTS:
        rounds += 1
        cluster = Cluster(hosts, f"out{rounds}", ["ants", "auto"][rounds % 2])
        deadline = time.monotonic() + 600
        try:
            while not cluster.is_finished():
                assert time.monotonic() < deadline, Path("0.log").read_text()[-2000:]
                time.sleep(chance.uniform(0.1, 0.9))
                if done.total() < FAULTS and not Path(f"out{rounds}/results.csv").exists():
                    fault, number = min(kinds, key=lambda kind: (done[kind], chance.random()))
                    cluster.disturb(fault, number, chance.uniform(0.2, 1.3))
                    done[fault, number] += 1
        finally:
            for process in cluster.processes:
                process.kill()
                process.wait()
        assert Path(f"out{rounds}/results.csv").read_bytes() == Path("quiet/results.csv").read_bytes()
    print(f"{done.total()} faults over {rounds} studies: {dict(done)}")
