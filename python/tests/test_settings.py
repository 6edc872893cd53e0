"""The classes that the registry makes, and their types."""

import inspect
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from conftest import CLASSES, REGRESSORS, ROOT, command, mixed, saved, trained
from sklearn.base import clone

import eciton
from eciton import AntMinerClassifier as Miner
from eciton._stubs import stubs


def test_each_kind_of_the_command_has_a_class_with_its_settings():
    kinds = re.findall(r"^## `(.+)`", command("settings"), re.MULTILINE)
    # An outside program has no model, and so is for studies alone.
    kinds = set(kinds) - {"python", "command", "auto", "neighbours"}
    assert {kind.title().replace("-", "") for kind in kinds} == {
        re.sub("(Classifier|Regressor)$", "", each.__name__) for each in CLASSES + REGRESSORS
    }
    of_search = re.findall(r"^\| `(\w+)` ", command("settings").split("## Any kind's search")[1], re.MULTILINE)
    for kind in CLASSES + REGRESSORS:
        table = re.findall(
            r"^\| `(\w+)` \| `(.+?)` \| .+? \| (.+) \|$", command("settings", kind._kind.name), re.MULTILINE
        )
        parameters = inspect.signature(kind).parameters
        assert set(parameters) - {
            "preset",
            "hierarchy",
            "positive",
            "threshold",
            "class_weight",
            "random_state",
            "n_jobs",
            "verbose",
            *of_search,
        } == {row[0] for row in table}
        for name, default, meaning in table:
            assert str(parameters[name].default).lower().removesuffix(".0") == default.strip('"')
            assert meaning in " ".join(kind.__doc__.split())


def test_the_stubs_are_those_of_the_registry():
    assert (ROOT / "python/eciton/_kinds.pyi").read_text() == stubs(), "see docs/development.md"


def test_the_stubs_of_the_compiled_module_are_true():
    check = [sys.executable, "-m", "mypy.stubtest", "eciton._core", "--mypy-config-file", ROOT / "pyproject.toml"]
    done = subprocess.run(check, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout


def test_a_type_checker_finds_wrong_settings():
    lines = ["ants=5, quality='klosgen', preset='compact'", "ants='many'", "quality='best'", "antz=5"]
    Path("mine.py").write_text(
        "import eciton\n" + "".join(f"eciton.AntMinerClassifier({line}).describe()\n" for line in lines)
    )
    done = subprocess.run(
        [sys.executable, "-m", "mypy", "--strict", "mine.py"], capture_output=True, text=True, check=False
    )
    assert re.findall(r"^mine.py:(\d): error", done.stdout, re.MULTILINE) == ["3", "4", "5"], done.stdout


def test_a_setting_beside_a_preset_wins_even_if_it_is_the_default():
    X, y = eciton.read("wine.csv")
    theirs = trained("ant-miner", "wine.csv", "--set", "preset=compact", "--set", "min_rows=10", "--set", "ants=7")
    assigned = Miner(ants=7)
    assigned.preset, assigned.min_rows = "compact", 10
    for estimator in (
        Miner(preset="compact", min_rows=10, ants=7),
        Miner(ants=7).set_params(min_rows=10, preset="compact"),
        assigned,
    ):
        assert estimator.max_rules == 13 and saved(clone(estimator).fit(X, y)) == theirs
    assert Miner(preset="compact", ants=7).set_params(preset=None).get_params() == Miner(ants=7).get_params()


def test_numpys_numbers_are_settings():
    X, y = mixed()
    given = Miner(
        ants=np.int8(5),
        evaporation=np.float32(0.1),
        validation_stop=np.True_,
        quality=np.str_("klosgen"),
        random_state=np.uint8(3),
    )
    plain = Miner(ants=5.0, evaporation=0.1, validation_stop=True, quality="klosgen", random_state=3)
    assert saved(given.fit(X, y)) == saved(plain.fit(X, y))


def test_a_drawn_seed_is_kept_in_the_model():
    X, y = mixed()
    for state in (None, np.random.RandomState(0), np.random.default_rng(0)):
        first, second = (saved(Miner(random_state=state).fit(X, y)) for _ in range(2))
        assert first != second == saved(Miner(random_state=eciton.load("ours.json").random_state).fit(X, y))


@pytest.mark.parametrize(
    ("settings", "says"),
    [
        ({"ants": 0}, "`ants` cannot be 0; it takes a whole number from 1 to 10000"),
        ({"ants": True}, "`ants` cannot be true"),
        ({"ants": 10**400}, "`ants` cannot be"),
        ({"ants": "5"}, '`ants` cannot be "5"'),
        ({"ants": object()}, '`ants` cannot be "<object>"'),
        ({"evaporation": float("nan")}, '`evaporation` cannot be "nan"'),
        ({"quality": "best"}, "it takes one of variance, klosgen"),
        ({"preset": "tiny"}, "there is no preset `tiny`"),
        ({"bins": 1}, "one bin leaves nothing to cut"),
        ({"random_state": -1}, "`random_state` cannot be -1"),
        ({"n_jobs": 0}, "`n_jobs` cannot be 0"),
    ],
)
def test_a_bad_setting_is_refused_in_the_commands_words(settings, says):
    with pytest.raises(ValueError, match=re.escape(says)):
        Miner(**settings).fit(*mixed())


def test_an_unknown_setting_is_refused_at_once():
    with pytest.raises(TypeError, match="unexpected keyword argument 'antz'"):
        Miner(antz=5)
