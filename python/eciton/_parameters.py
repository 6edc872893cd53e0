"""An estimator's keyword arguments: its kind's settings, and those that all kinds have."""

import json
import numbers
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils import check_random_state

from . import _core, _upgrade
from ._plain import plain
from ._registry import Kind, Setting

_HIERARCHY = Setting(
    "hierarchy",
    "The classes' parents: pairs of a parent and a child, or the path of a file of such or of an .obo ontology.",
    "edges or a path",
    "Hierarchy | None",
    None,
)
_CLASS_WEIGHT = Setting(
    "class_weight",
    'Multiplies the weight of each row by that of its class. "balanced" gives all classes the same total weight.',
    '"balanced", a dict from classes to weights, or None',
    'Literal["balanced"] | dict[Any, float] | None',
    None,
)
_RARE = [
    Setting(
        "positive",
        "The class of interest: for its metrics in `evaluate`, for `threshold`, and for how rules are shown.",
        "a class or None",
        "object",
        None,
    ),
    Setting(
        "threshold",
        "The probability from which `predict` gives the positive class. A word has it chosen on five inner folds.",
        'a number from 0 to 1, "f1", "balanced" or None',
        'float | Literal["f1", "balanced"] | None',
        None,
    ),
]
_COMMON = [
    Setting(
        "random_state",
        "The command's `--seed`. None or one of NumPy's generators draws it.",
        "a whole number, a generator or None",
        "int | np.random.RandomState | np.random.Generator | None",
        1,
    ),
    Setting(
        "n_jobs",
        "Threads; -1 is all cores, and None is one. It never changes a result.",
        "a whole number or None",
        "int | None",
        None,
    ),
    Setting("verbose", "Whether a fit shows its progress.", "true or false", "int", 0),
]


def parameters(kind: Kind) -> dict[str, Setting]:
    names = ", ".join(map(json.dumps, kind.presets))
    preset = Setting(
        "preset", "Other defaults for the settings.", f"one of {names}, or None", f"Literal[{names}] | None", None
    )
    extra = [preset] * bool(kind.presets) + [_HIERARCHY] * kind.takes_hierarchy + _RARE * kind.takes_class
    extra += [_CLASS_WEIGHT] * (not kind.takes_number) + _COMMON
    return kind.settings | {setting.key: setting for setting in extra}


class Preset:
    """Setting it moves each setting that is at the old preset's value to the new one's.

    scikit-learn's parameters cannot say "not given". This way they always hold what a fit will use, so one that is
    given beside a preset wins, even if it is the kind's default.
    """

    def __get__(self, estimator: "Parameters | None", owner: type) -> Any:
        return self if estimator is None else estimator.__dict__["preset"]

    def __set__(self, estimator: "Parameters", preset: object) -> None:
        own = estimator.__dict__
        new = estimator._kind.defaults(preset)
        for name, old in estimator._kind.defaults(own.get("preset")).items():
            if new[name] != old and plain(own[name]) == plain(old):
                own[name] = new[name]
        own["preset"] = preset


class Parameters(BaseEstimator):  # type: ignore[misc]
    _kind: ClassVar[Kind]
    random_state: int | np.random.RandomState | np.random.Generator | None
    n_jobs: int | None
    verbose: int

    def __setstate__(self, state: dict[str, Any]) -> None:
        defaults = {name: setting.default for name, setting in parameters(self._kind).items()}
        self.__dict__.update(_upgrade.estimator(state, defaults | self._kind.defaults(state.get("preset"))))

    def set_params(self, **params: Any) -> Self:
        """Changes parameters. A `preset` among them is applied first."""
        super().set_params(**dict(sorted(params.items(), key=lambda item: item[0] != "preset")))
        return self

    def _algorithm(self, with_threshold: bool = True) -> _core.Algorithm:
        search, defaults = getattr(self, "search", None), self._kind.defaults(getattr(self, "preset", None))
        # Every setting has a value here, so one that is searched counts as given only if it has been changed.
        given = [
            (setting.key, plain(getattr(self, name)))
            for name, setting in self._kind.settings.items()
            if not (isinstance(search, dict) and setting.key in search and getattr(self, name) == defaults[name])
        ]
        for name in ("preset", "threshold") if with_threshold else ("preset",):
            if (value := getattr(self, name, None)) is not None:
                given.append((name, plain(value)))
        return _core.Algorithm(self._kind.name, json.dumps(given))

    def _seed(self) -> int:
        match self.random_state:
            case np.random.Generator() as generator:
                return int(generator.integers(2**32))
            case None | np.random.RandomState() as state:
                return int(check_random_state(state).randint(2**32, dtype=np.int64))
            case int() | np.integer() as seed if 0 <= seed < 2**64:
                return int(seed)
            case other:
                raise ValueError(f"`random_state` cannot be {other!r}; it takes a whole number from 0 to {2**64 - 1}")

    def _threads(self) -> int:
        jobs = 1 if self.n_jobs is None else self.n_jobs
        if not isinstance(jobs, numbers.Integral) or jobs == 0 or jobs > 4096:
            raise ValueError(
                f"`n_jobs` cannot be {jobs!r}; it takes a whole number from 1 to 4096, or -1 for all cores"
            )
        return int(jobs if jobs > 0 else max(_core.cores() + 1 + jobs, 1))
