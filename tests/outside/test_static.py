"""The static binary on a host whose nsswitch.conf names modules, one of which it cannot survive."""

import os
import subprocess
from pathlib import Path

import pytest
from conftest import ROOT

# It stands for a module that was built for another glibc.
MODULE = "#include <stdlib.h>\n__attribute__((constructor)) static void crash(void) { abort(); }\n"


@pytest.fixture(scope="module")
def static(tmp_path_factory):
    path = os.environ.get("ECITON_STATIC", tmp_path_factory.mktemp("static") / "eciton")
    if not Path(path).exists():
        subprocess.run([ROOT / "deploy/build-static.sh", path], check=True)
    return path


@pytest.fixture
def on_host(eciton, static, namespace):
    """Runs a line of shell, in which $0 is the binary, where /etc has these files and HOME is not set."""
    subprocess.run(["cc", "-shared", "-xc", "-o", "libnss_foreign.so.2", "-"], input=MODULE, text=True, check=True)
    Path("nsswitch.conf").write_text("passwd: foreign files\nhosts: foreign myhostname files dns\n")
    Path("hosts").write_text("127.0.0.1 lab1\n")
    Path("resolv.conf").write_text("nameserver 127.0.0.1\n")
    mounts = "".join(f"mount --bind {name} /etc/{name} && " for name in ["nsswitch.conf", "hosts", "resolv.conf"])

    def run(line):
        script = f"{mounts} unset HOME XDG_CACHE_HOME && export LD_LIBRARY_PATH=$PWD && {line}"
        command = [*namespace, "sh", "-c", script, static]
        return subprocess.run(command, capture_output=True, text=True, check=False, timeout=120)

    return run


def test_a_worker_finds_its_coordinator_by_name(on_host):
    Path("study.toml").write_text("[[dataset]]\npath = 'iris.csv'\n[[algorithm]]\nkind = 'prior'\n")
    done = on_host('{ "$0" coordinator study.toml --wait 20s & "$0" worker lab1:7420 --wait 20s && wait $!; }')
    assert done.returncode == 0, done.stderr


def test_an_unknown_name_is_an_error(on_host):
    done = on_host('"$0" worker absent.invalid:7420 --wait 1s')
    assert done.returncode == 3, done.stderr


def test_the_cache_is_found_without_home(on_host):
    done = on_host('"$0" data list')
    assert done.returncode == 0 and "uci/iris" in done.stdout, done.stderr
