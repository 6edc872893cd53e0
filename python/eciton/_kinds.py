"""Makes the classes of each kind in the registry. `_stubs.py` writes their types."""

import inspect
import textwrap
from typing import Any

from ._classifier import Classifier
from ._estimator import Estimator
from ._parameters import Preset, parameters
from ._registry import KINDS, Kind
from ._regressor import Regressor
from ._weights import hiding_weights


def docstring(kind: Kind) -> str:
    lines = textwrap.wrap(f"{kind.summary} It takes {' or '.join(kind.targets)}.", 100)
    weights = "" if kind.takes_weights else " It cannot learn from weights."
    lines += ["", f"It is the kind `{kind.name}`.{weights}", "", "Parameters", "----------"]
    for name, setting in parameters(kind).items():
        takes = "bool" if setting.annotation == "bool" else setting.takes
        lines += [f"{name} : {takes}, default={setting.default!r}"]
        lines += textwrap.wrap(
            setting.doc, 100, initial_indent="    ", subsequent_indent="    ", break_on_hyphens=False
        )
    return "\n".join(lines)


def _class_of(kind: Kind) -> type[Estimator]:
    defaults = {name: setting.default for name, setting in parameters(kind).items()}

    def __init__(self: Estimator, **given: Any) -> None:
        for name in given.keys() - defaults.keys():
            raise TypeError(f"{kind.class_name}() got an unexpected keyword argument {name!r}")
        self.__dict__.update(defaults | kind.defaults(given.get("preset")) | given)

    keywords = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=value) for name, value in defaults.items()
    ]
    own = inspect.Parameter("self", inspect.Parameter.POSITIONAL_OR_KEYWORD)
    __init__.__signature__ = inspect.Signature([own, *keywords])  # type: ignore[attr-defined]
    __init__.__qualname__ = f"{kind.class_name}.__init__"
    members = {"__init__": __init__, "__doc__": docstring(kind), "__module__": "eciton", "_kind": kind}
    base = Regressor if kind.takes_number else Classifier
    members |= {} if kind.takes_weights else {"fit": hiding_weights(base.fit)}
    return type(kind.class_name, (base,), members | ({"preset": Preset()} if kind.presets else {}))


#: By the kind's name, and whether the target is a number.
CLASSES = {(kind.name, kind.takes_number): _class_of(kind) for kind in KINDS}
globals().update({each.__name__: each for each in CLASSES.values()})
__all__ = [each.__name__ for each in CLASSES.values()]
