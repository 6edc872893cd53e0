"""`--ssh` through a gateway, against a real sshd on the loopback of a network namespace of its own."""

import os
import pty
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
from conftest import ECITON

STUDY = (
    "[[dataset]]\npath = 'wine.csv'\ntest = 'copy.csv'\n[[algorithm]]\nkind = 'mlp'\nepochs = 1000000\nhidden = 999\n"
)


def until(holds, what):
    deadline = time.monotonic() + 120
    while not holds():
        assert time.monotonic() < deadline, what()
        time.sleep(0.1)


@pytest.fixture
def lab(eciton, tmp_path, namespace):
    """Starts a study that takes hours, at a terminal, on these hosts. Returns a function that reads its log."""
    for key in ["host", "user"]:
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key], check=True)
    Path("/run/sshd").mkdir(exist_ok=True)
    Path("known").write_text("* " + Path("host.pub").read_text())
    Path("study.toml").write_text(STUDY)
    shutil.copy("wine.csv", "copy.csv")
    Path("config").write_text(f"""
        Host lab*
          ProxyJump gateway
        Host forwarding
          PermitLocalCommand yes
          LocalCommand touch {tmp_path}/local-command-ran
          LocalForward 127.0.0.1:8888 127.0.0.1:22
        Host hidden
          ProxyJump stranger
        Host stranger
          UserKnownHostsFile /dev/null
        Host *
          HostName 127.0.0.1
          IdentityFile {tmp_path}/user
          UserKnownHostsFile {tmp_path}/known
    """)
    Path("bin").mkdir()
    Path("bin/ssh").write_text(f'#!/bin/sh\nexec {shutil.which("ssh")} -F {tmp_path}/config "$@"\n')
    Path("bin/ssh").chmod(0o755)
    processes, terminal = [], pty.openpty()

    def start(hosts, *settings, more=()):
        settings = [f"AuthorizedKeysFile={tmp_path}/user.pub", "StrictModes=no", "PidFile=none", *settings]
        settings += [f"SetEnv=XDG_CACHE_HOME={tmp_path}/cache"]
        sshd = [shutil.which("sshd"), "-D", "-f", "/dev/null", "-h", tmp_path / "host", "-E", tmp_path / "sshd.log"]
        processes.append(subprocess.Popen([*namespace, *sshd, *(f"-o{setting}" for setting in settings)]))
        until(lambda: subprocess.check_output([*namespace, "ss", "-Hltn"]), lambda: "sshd")
        flags = ["--threads", "0", "--ssh", ",".join(hosts), "--ssh-threads", "1", *more]
        command = ["setsid", "--ctty", *namespace, ECITON, "run", "study.toml", *flags]
        environment = {"PATH": f"{tmp_path}/bin:{os.environ['PATH']}", "ECITON_LOG": "eciton_coordinator=info"}
        environment["ECITON_PYTHON"] = sys.executable
        with open("run.log", "w") as log:
            processes.append(subprocess.Popen(command, env=environment, stdin=terminal[1], stdout=log, stderr=log))
        return Path("run.log").read_text

    yield start
    for process in reversed(processes):
        process.terminate()
        process.wait()
    for end in terminal:
        os.close(end)


@pytest.mark.parametrize(("hosts", "startups"), [(24, "10:30:100"), (8, "6")], ids=["default", "stricter"])
def test_every_host_behind_one_gateway_joins(lab, hosts, startups):
    log = lab([f"lab{number}" for number in range(hosts)], f"MaxStartups={startups}")
    until(lambda: log().count("worker joined") == hosts or "going on without" in log(), log)
    assert "going on without" not in log()


def test_the_users_forwardings_and_local_command_are_left_out(lab, namespace):
    log = lab(["forwarding"])
    until(lambda: "worker joined" in log(), log)
    assert b":8888" not in subprocess.check_output([*namespace, "ss", "-Hltn"])
    assert not Path("local-command-ran").exists()


def test_a_jump_host_that_prompts_is_named_and_left_out(lab):
    log = lab(["hidden", "lab1"])
    until(lambda: "without the host hidden" in log() and "worker joined" in log(), log)
    assert "Host key verification failed" in log()


def test_a_host_is_given_the_permission_and_the_python_for_programs(lab):
    Path("study.toml").write_text(STUDY.split("kind")[0] + "kind = 'python'\nestimator = 'sklearn.svm.SVC'")
    log = lab(["lab1"], more=["--allow-programs"])
    until(lambda: "Files in" in log() or "error" in log(), log)
    assert "sklearn 1." in log()
