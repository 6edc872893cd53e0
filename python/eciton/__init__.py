"""Ant-colony machine learning: each of Eciton's algorithms as a scikit-learn estimator, and its studies.

`docs/python.md` is the manual. Names that start with an underscore are private, and may change in any release.
"""

from . import _core, _kinds
from ._classifier import Classifier
from ._compare import Comparison, compare
from ._estimator import Drawing
from ._kinds import *
from ._loading import load, refit
from ._notices import Notice
from ._reading import read
from ._regressor import Regressor
from ._studies import run_study
from ._validation import Validation

__version__: str = _core.VERSION
__all__ = ["Classifier", "Comparison", "Drawing", "Notice", "Regressor", "Validation"]
__all__ += ["compare", "load", "read", "refit", "run_study"]
__all__ += _kinds.__all__
