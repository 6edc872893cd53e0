"""The kinds of algorithm, as the compiled registry describes them."""

import json
from dataclasses import dataclass, replace
from typing import Any

from . import _core


@dataclass(frozen=True)
class Setting:
    key: str
    doc: str
    takes: str
    annotation: str
    default: Any


@dataclass(frozen=True)
class Kind:
    """A kind that takes both classes and a number is two of these, one for each of its classes."""

    name: str
    summary: str
    #: In words.
    targets: list[str]
    takes_class: bool
    takes_labels: bool
    takes_hierarchy: bool
    takes_number: bool
    takes_weights: bool
    takes_sparse: bool
    is_baseline: bool
    #: By the names of their keyword arguments, as are those of each preset.
    settings: dict[str, Setting]
    presets: dict[str, dict[str, Any]]

    @property
    def base_name(self) -> str:
        return "Regressor" if self.takes_number else "Classifier"

    @property
    def class_name(self) -> str:
        return self.name.replace("_", "-").title().replace("-", "") + self.base_name

    def defaults(self, preset: object = None) -> dict[str, Any]:
        own = {name: setting.default for name, setting in self.settings.items()}
        return own | self.presets.get(preset.lower(), {}) if isinstance(preset, str) else own


def argument(key: str) -> str:
    """A setting's keyword argument. A nested setting has a dot in its key."""
    return key.replace(".", "_")


def frozen(value: Any) -> Any:
    """scikit-learn wants no list as a default."""
    return tuple(map(frozen, value)) if isinstance(value, list) else value


def _kind(fields: dict[str, Any]) -> Kind:
    settings = {
        argument(each["key"]): Setting(**each | {"default": frozen(each["default"])}) for each in fields["settings"]
    }
    presets = {
        name.lower(): {argument(key): frozen(value) for key, value in values.items()}
        for name, values in fields["presets"].items()
    }
    fields.update(settings=settings, presets=presets)
    return Kind(**fields)


def _parted(kind: Kind) -> list[Kind]:
    classifier = replace(kind, takes_number=False)
    regressor = replace(kind, targets=["a number"], takes_class=False, takes_labels=False, takes_hierarchy=False)
    return [classifier] * bool(kind.targets) + [regressor] * kind.takes_number


KINDS = [each for fields in json.loads(_core.kinds()) for each in _parted(_kind(fields))]
