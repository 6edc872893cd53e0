"""What every estimator does: it trains a model on a table, and shows, saves and exports it."""

import numbers
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data
from tqdm import tqdm

from . import _core
from ._files import write
from ._importances import Importances
from ._notices import warn
from ._origin import Origin
from ._parameters import Parameters
from ._plain import StrPath
from ._reading import read_for
from ._search import ants_of
from ._table import Table, is_sparse_table, names_in, names_of, numbered, opened, table_of
from ._truth import Numbers, Truth
from ._validation import Validation, columns_by
from ._weights import row_groups, row_weights

#: A search's trace, and its evaluations if it counts them.
Course = tuple[list[tuple[float, float]], int | None]


@dataclass(frozen=True, repr=False)
class Drawing:
    """A picture of a model, which a notebook shows. `svg` is its text."""

    __module__ = "eciton"
    svg: str

    def _repr_svg_(self) -> str:
        return self.svg


@dataclass
class TrainingRows:
    table: Table
    origin: Origin
    #: The model's own names for the columns of X, and X's.
    names: list[str]
    features: list[str] | None

    @classmethod
    def of(cls, X: Any, sample_weight: Any, groups: Any) -> Self:
        X, origin = opened(X), Origin.of(X)
        _core.check_shape(X.shape[0], X.shape[1], is_sparse_table(X))
        features = names_of(X)
        names = [origin.names.get(name, name) for name in features] if features else numbered(X.shape[1])
        table = table_of(X, names)
        if identifiers := table.identifiers(but=origin.typed):
            warn(identifiers.values())
            roles = [None if name in identifiers else role for name, role in zip(names, table.roles, strict=True)]
            if all(role is None for role in roles):
                raise ValueError(f"no column is left to predict from: {next(iter(identifiers.values()))}")
            table = table_of(X, names, roles)
        table.weights, table.groups = row_weights(sample_weight, table.rows), row_groups(groups, table.rows)
        return cls(table.name_rows(X, origin.has_names), origin, names, features)


class Estimator(Parameters):
    n_features_in_: int
    feature_names_in_: NDArray[np.object_]
    _trace: list[tuple[float, float]] | None
    _evaluations: int | None = None

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = True
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_model")

    def _fit(
        self,
        algorithm: _core.Algorithm,
        rows: TrainingRows,
        truth: Truth | Numbers,
        name: str | None,
        positive: str | None,
    ) -> _core.Model:
        """`name` is the target's, if y has one."""
        usual = "target" if isinstance(truth, Numbers) else "class"
        truth.name = name or (usual if rows.features and usual not in rows.names else f"column{len(rows.names) + 1}")
        if not (rows.table.is_sparse and self._kind.takes_sparse):
            rows.table.check_room()
        dataset = _core.Dataset(rows.table, truth, rows.origin, None, positive)
        warn(truth.notices + dataset.notices + algorithm.check(dataset))
        model, course, twins = self._train(algorithm, dataset)
        self._adopt(
            model, course, Importances((twins or model).importances), rows.names, rows.table.roles, rows.features
        )
        return model

    def _train(
        self, algorithm: _core.Algorithm, dataset: _core.Dataset
    ) -> tuple[_core.Model, Course, _core.Twins | None]:
        seed, threads = self._seed(), self._threads()
        if not self.verbose:
            return algorithm.fit(dataset, seed, threads, None)
        with tqdm(total=100, desc=self._kind.name, bar_format="{l_bar}{bar}| {elapsed}", miniters=0) as bar:
            trained = algorithm.fit(dataset, seed, threads, lambda share: bar.update(int(100 * share) - bar.n))
            bar.update(100 - bar.n)
        return trained

    def _adopt(
        self,
        model: _core.Model,
        course: Course | None,
        importances: Importances,
        names: list[str],
        roles: list[bool | None],
        features: list[str] | None,
    ) -> None:
        """`names` are the model's own for the columns of X, `roles` those of its `Table`, and `features` X's names."""
        self._model, self._names, self._roles = model, names, roles
        self._trace, self._evaluations = course or (None, None)
        self._importances, self.n_features_in_ = importances, len(roles)
        self.__dict__.pop("feature_names_in_", None)
        if features is not None:
            self.feature_names_in_ = np.array(features, dtype=object)

    def _fitted(self, needs_positive: bool = True) -> _core.Model:
        if not self.__sklearn_is_fitted__():
            check_is_fitted(self)
        return self._model

    def _table(self, X: Any) -> Table:
        self._fitted(needs_positive=False)
        table = opened(X)
        names = self.feature_names_in_.tolist() if hasattr(self, "feature_names_in_") else None
        # scikit-learn's check takes longer than a small prediction, so it is called only to say what differs.
        if table.shape[1] != self.n_features_in_ or names_in(table) != names:
            native = table.to_native() if hasattr(table, "to_native") else table
            validate_data(self, native, reset=False, skip_check_array=True)
        return table_of(table, self._names, self._roles).name_rows(table, Origin.has_names_in(table))

    def read(self, path: StrPath, *, sparse: bool = False, **keys: Any) -> pd.DataFrame:
        """The X of a file that needs no target, read as `eciton predict` reads it for this model.

        `keys` are those of `eciton.read`, such as `id`, `join` and `hits`. A joined set gets the model's own members.
        """
        X = read_for(self._fitted(needs_positive=False), path, sparse, keys)
        # The model lacks the identifiers that it was given.
        return X.reindex(columns=self.feature_names_in_) if len(X.columns) < self.n_features_in_ else X

    def _outputs(self, X: Any) -> NDArray[np.float64]:
        outputs, notices = self._fitted(needs_positive=False).predict(self._table(X), self._threads())
        warn(notices)
        return outputs

    def _contributions(self, X: Any, place: int | None) -> pd.DataFrame:
        """`place` is that of the class to explain among the model's, unless it is to be the usual one."""
        (numbers, notices), read, subjects = self._fitted().explain(self._table(X), place, self._threads())
        warn(notices)
        features = getattr(self, "feature_names_in_", self._names)
        attributes = [name for name, role in zip(features, self._roles, strict=True) if role is not None]
        taken = {"explained": None, "base": None}
        for name in (attributes[attribute] for attribute in read):
            while name in taken:
                name += "_"
            taken[name] = None
        index = X.index if isinstance(X, pd.DataFrame) else None
        frame = pd.DataFrame(numbers[:, 1:], index=index, columns=list(taken)[1:])
        frame["explained"] = np.array(subjects, dtype=object)[numbers[:, 0].astype(int)]
        return frame

    def _later_truth(self, y: Any) -> Truth | Numbers:
        """A y to score the model on."""
        raise NotImplementedError

    def evaluate(self, X: Any, y: Any, sample_weight: Any = None) -> dict[str, float]:
        """The scores of `eciton evaluate` by name, and the model's size."""
        metrics, notices = self._later_rows(self._table(X), y, sample_weight).evaluate(self._fitted())
        warn(notices)
        return metrics

    def _later_rows(self, table: Table, y: Any, sample_weight: Any) -> _core.Dataset:
        table.check_room()
        table.weights = row_weights(sample_weight, table.rows)
        dataset = _core.Dataset(table, self._later_truth(y), Origin(), self._fitted(), None)
        warn(dataset.notices)
        return dataset

    def validate(self, X: Any, y: Any, sample_weight: Any = None, by: Any = None) -> Validation:
        """The tables of `eciton evaluate --out`, and its page.

        `by` parts the rows into subgroups: a name of a column of X, a list of such, a Series, or a DataFrame.
        """
        table = self._table(X)
        dataset = self._later_rows(table, y, sample_weight)
        columns = columns_by(by, X, table.rows, table.weights)
        return Validation.of(*dataset.validate(self._fitted(), columns, self._threads()))

    def reasons(self, X: Any, count: int = 4) -> pd.DataFrame:
        """What `predict --reasons` gives: `reason_1`, `cost_1` and so on. A reason that a row lacks is missing."""
        (found, notices), names = self._fitted().reasons(self._table(X), _count(count), self._threads())
        warn(notices)
        words, columns = np.array([*names, None], dtype=object), {}
        for rank in range(count):
            columns[f"reason_{rank + 1}"] = words[found[:, 2 * rank].astype(int)]
            columns[f"cost_{rank + 1}"] = found[:, 2 * rank + 1]
        return pd.DataFrame(columns, index=X.index if isinstance(X, pd.DataFrame) else None)

    @property
    def feature_importances_(self) -> NDArray[np.float64]:
        """Each column's share of the permutation importance, on rows that were not learnt from.

        Networks and committees have what `describe` shows. For any other model it is measured when it is first asked
        for, which takes about as long as the fit, and its file does not hold it.
        """
        self._fitted(needs_positive=False)
        if (shares := self._importances.shares) is None:
            raise AttributeError(
                "the model holds no importances; `sklearn.inspection.permutation_importance` measures them"
            )
        importances = np.zeros(self.n_features_in_)
        importances[[role is not None for role in self._roles]] = shares
        return importances

    @property
    def trace_(self) -> pd.DataFrame:
        """For each iteration of the search, the quality of the `best` so far and the `mean` of the ants."""
        self._fitted()
        if self._trace is None:
            raise AttributeError("a model file holds no trace")
        iterations = pd.RangeIndex(1, len(self._trace) + 1, name="iteration")
        return pd.DataFrame(self._trace, index=iterations, columns=["best", "mean"], dtype=float)

    @property
    def sizes_(self) -> dict[str, int]:
        """Such as the model's `rules` and `terms`."""
        return dict(self._fitted(needs_positive=False).sizes())

    @property
    def evaluations_(self) -> int:
        """How many ants have been scored."""
        self._fitted(needs_positive=False)
        if self._evaluations is None:
            raise AttributeError("the model had no ants, or comes from a file")
        return self._evaluations

    @property
    def search_(self) -> pd.DataFrame:
        """Each ant of `search`, `search_columns` or `auto`, with the `best` score so far.

        An ant that was dropped early has no `score`. One that is `chosen` was trained on all rows. `attrs` has the `metric`.
        """
        if (search := self._fitted(needs_positive=False).search()) is None:
            raise AttributeError("the model had no search")
        return ants_of(*search)

    def describe(self) -> str:
        """The model in words, as `eciton show` prints it."""
        return self._fitted().describe()

    def draw(self, part: int = 1) -> Drawing:
        """A picture for a notebook. `part` picks a committee's member, or one class's tree."""
        return Drawing(self._fitted().export("drawing.svg", _from_zero(part), 0).decode())

    def save(self, path: StrPath) -> None:
        """Writes the command's model file, which every later release opens. It is compact if named `.eciton`."""
        write(path, self._fitted().to_bytes(path))

    def export(self, path: StrPath, part: int = 1, reasons: int | None = None) -> None:
        """Writes what `eciton export` does. The name's ending picks the format. SQL and Python can have `reasons`."""
        write(path, self._fitted().export(path, _from_zero(part), 0 if reasons is None else _count(reasons)))


def _from_zero(part: object) -> int:
    if not isinstance(part, numbers.Integral) or not 0 < int(part) < 2**32:
        raise ValueError(f"`part` cannot be {part!r}; parts are numbered from 1")
    return int(part) - 1


def _count(reasons: object) -> int:
    if not isinstance(reasons, numbers.Integral) or not 0 < int(reasons) <= 100:
        raise ValueError(f"there cannot be {reasons!r} reasons; give a whole number from 1 to 100")
    return int(reasons)
