"""Ant-colony machine learning: each of Eciton's algorithms as a scikit-learn estimator, and its studies.

`docs/python.md` is the manual. Names that start with an underscore are private, and may change in any release.
"""

from . import _core, _kinds
from ._ants import Ant, Ants, Iteration
from ._classifier import Classifier
from ._colony import Colony
from ._compare import Comparison, compare
from ._data import Data
from ._estimator import Drawing
from ._fitted import Fitted, Model
from ._kinds import *
from ._learner import Learner
from ._loading import load, refit
from ._networks import Network, Networks
from ._notices import Notice
from ._reading import read
from ._regressor import Regressor
from ._results import Results, results
from ._studies import run_study
from ._terms import Terms
from ._validation import Validation

__version__: str = _core.VERSION
__all__ = ["Classifier", "Comparison", "Drawing", "Notice", "Regressor", "Results", "Validation"]
__all__ += ["Ant", "Ants", "Colony", "Data", "Fitted", "Iteration", "Learner", "Model", "Network", "Networks", "Terms"]
__all__ += ["compare", "load", "read", "refit", "results", "run_study"]
__all__ += _kinds.__all__
