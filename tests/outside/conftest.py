"""Checks against other programs, and faults that need root. ECITON names the binary; see docs/development.md."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from browser import BROWSERS, launched

ROOT = Path(__file__).resolve().parents[2]
ECITON = str(Path(os.environ.get("ECITON", ROOT / "target/debug/eciton")).resolve())


@pytest.fixture
def eciton(tmp_path, monkeypatch):
    """Runs the binary in a folder that holds the shipped data, and returns its standard output."""
    shutil.copytree(ROOT / "studies/data", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / ".local/state"))

    def run(*words):
        done = subprocess.run([ECITON, *map(str, words)], capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


@pytest.fixture(scope="module", params=BROWSERS)
def browser(request):
    with launched(request.param) as browser:
        yield browser


@pytest.fixture
def namespace():
    """The words that run a command in a network namespace which has only loopback."""
    name = f"eciton-{os.getpid()}"
    subprocess.run(["ip", "netns", "add", name], check=True)
    subprocess.run(["ip", "-n", name, "link", "set", "lo", "up"], check=True)
    yield ["ip", "netns", "exec", name]
    subprocess.run(["ip", "netns", "delete", name], check=True)
