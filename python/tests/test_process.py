"""Ctrl-C, other threads, progress, and the limits of the process."""

import signal
import subprocess
import sys

import pytest
from conftest import mixed

import eciton

START = """
import os, signal, threading, time
import numpy as np
import eciton

X = np.random.default_rng(0).normal(size=(100_000, 20))
y = (X[:, 0] > np.roll(X[:, 1], 1)).astype(int)
"""
# The thread that sends the signal can run only if the work has released the GIL.
INTERRUPTED = """
def names():
    for task in os.listdir("/proc/self/task"):
        try:
            yield open(f"/proc/self/task/{{task}}/comm").read().strip()
        except OSError:
            pass

def interrupt():
    while "eciton" not in names():
        time.sleep(0.01)
    time.sleep(0.5)
    os.kill(os.getpid(), signal.SIGINT)

signal.signal(signal.SIGINT, signal.default_int_handler)
{before}
threading.Thread(target=interrupt).start()
try:
    {work}
except KeyboardInterrupt:
    while "eciton" in names():
        time.sleep(0.01)
    print(eciton.ClusHmcClassifier().fit(X[:100], y[:100]).n_features_in_)
"""


def python(script):
    return subprocess.run(
        [sys.executable, "-c", START + script], capture_output=True, text=True, check=False, timeout=120
    )


@pytest.mark.parametrize(
    ("before", "work"),
    [
        ("", "eciton.AnnMinerClassifier(ant_epochs=10_000, hidden=500).fit(X, y)"),
        ("", "eciton.AntMinerClassifier(ants=10_000, iterations=100_000, min_rows=1, n_jobs=2).fit(X, y)"),
        ("", "eciton.RuleCommitteeClassifier(members=600, ant_factor=9, min_rows=1, n_jobs=2).fit(X, y)"),
        (
            "model = eciton.AnnCommitteeClassifier(hidden=1000, iterations=1, ants=1, epochs=0).fit(X[:9], y[:9])",
            "model.predict(X)",
        ),
    ],
)
def test_ctrl_c_ends_work_that_would_take_many_minutes(before, work):
    done = python(INTERRUPTED.format(before=before, work=work))
    assert (done.stdout, done.stderr) == ("20\n", "")


def test_data_past_the_memory_limit_is_a_memory_error():
    done = python("""
import resource
from scipy import sparse
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 2**30,) * 2)
for columns in (4000, 1000):
    try:
        eciton.ClusHmcClassifier().fit(sparse.csr_array((len(y), columns)), y)
    except MemoryError as error:
        print(error)
""")
    assert done.stdout.count("there is no room for") == 2, done.stderr


def test_a_sparse_matrix_is_never_whole_in_memory():
    """Its dense cells would take 400 MB."""
    done = python("""
import resource
from scipy import sparse
X = sparse.hstack([X[:10_000, :1] > 0, sparse.csr_array((10_000, 5000))], dtype=float).tocsr()
before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
model = eciton.ScorecardClassifier().fit(X, y[:10_000])
print(model.score(X, y[:10_000]) > 0.7, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before < 150_000)
""")
    assert done.stdout == "True True\n", done.stderr


def test_a_forked_process_can_fit():
    done = python("""
model = eciton.RuleCommitteeClassifier(members=40, n_jobs=2).fit(X[:2000], y[:2000])
if os.fork() == 0:
    os._exit(model.fit(X[:2000], y[:2000]).n_features_in_)
print(os.waitstatus_to_exitcode(os.wait()[1]))
""")
    assert done.stdout == "20\n", done.stderr


def test_only_a_verbose_fit_shows_its_progress(capfd):
    eciton.AntMinerClassifier().fit(*mixed())
    assert capfd.readouterr() == ("", "")
    eciton.AntMinerClassifier(verbose=1).fit(*mixed())
    assert "ant-miner: 100%" in capfd.readouterr().err


def test_ctrl_c_stops_a_study_and_its_command():
    script = """
import signal, eciton
signal.signal(signal.SIGINT, signal.default_int_handler)
study = {"dataset": [{"path": "wine.csv"}], "algorithm": [{"kind": "mlp", "epochs": 1_000_000, "hidden": 300}]}
eciton.run_study(study, "out", verbose=True)
"""
    with subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.PIPE, text=True) as child:
        assert "10 runs" in child.stderr.readline() and "0/10 runs" in child.stderr.readline()
        child.send_signal(signal.SIGINT)
        assert "KeyboardInterrupt" in child.stderr.read()
    # A command that was still running would hold the folder's lock.
    assert len(eciton.run_study({"dataset": [{"path": "wine.csv"}], "algorithm": [{"kind": "prior"}]}, "out")) > 0
