# Made by `python -m eciton._stubs`. Do not edit.
# fmt: off
from collections.abc import Sequence
from typing import Any, Literal

import numpy as np

from ._classifier import Classifier
from ._hierarchy import Hierarchy
from ._registry import Kind
from ._regressor import Regressor

__all__ = [
    "AcoRClassifier",
    "AcoRRegressor",
    "AnnCommitteeClassifier",
    "AnnCommitteeRegressor",
    "AnnMinerClassifier",
    "AnnMinerRegressor",
    "AntMinerClassifier",
    "AntMinerMaClassifier",
    "AntMinerMaPbClassifier",
    "AntMinerRegRegressor",
    "AntTreeMinerClassifier",
    "AutoClassifier",
    "AutoRegressor",
    "BlendClassifier",
    "BlendRegressor",
    "BoostClassifier",
    "BoostRegressor",
    "CantMinerPbClassifier",
    "CantMinerUnorderedClassifier",
    "ClusHmcClassifier",
    "ClusHmcRegressor",
    "ClusHscClassifier",
    "ClusScClassifier",
    "HmAntMinerClassifier",
    "HmAntMinerOrderClassifier",
    "HmAntMinerPbClassifier",
    "HmNetworkClassifier",
    "HmNetworkRegressor",
    "MlpClassifier",
    "MlpRegressor",
    "NeighboursClassifier",
    "PriorClassifier",
    "PriorRegressor",
    "RuleCommitteeClassifier",
    "RuleCommitteeRegressor",
    "RuleListClassifier",
    "RuleListRegressor",
    "ScorecardClassifier",
    "ScorecardRegressor",
]

CLASSES: dict[tuple[str, bool], type[Classifier | Regressor]]

def docstring(kind: Kind) -> str: ...

class RuleListClassifier(Classifier):
    r"""A short list of ordered rules, searched and judged as a whole. It takes one class a row.

    It is the kind `rule-list`.

    Parameters
    ----------
    max_terms : a whole number from 1 to 1000, default=40
        The most terms of the whole model.
    max_rules : a whole number from 0 to 1000, default=0
        The most rules, as the metric `rules` counts them. 0 leaves only `max_terms` as a limit.
    rule_length : a whole number from 1 to 8, default=5
        The most terms of one rule.
    max_values : a whole number from 1 to 10000, default=100
        The most values of a set, such as `purpose in {car, tv}`. A set is one term for these limits,
        and the metric `terms` counts each of its values. With 1 there are no sets.
    term_price : a number from 0 to 1000, default=0.5
        What a term must gain, as a multiple of the logarithm of the choices for it. More gives a
        smaller model.
    bins : a whole number from 2 to 250, default=64
        A number is cut into at most so many ranges, of about equal rows.
    search_rows : a whole number from 100 to 1000000000, default=100000
        Larger data is searched on a random sample of so many rows. Probabilities and points come from
        all rows.
    lines : a list, each a table, or "none", default=None
        The model's lines or rules, as `export --to card.toml` writes them. Nothing is then searched.
    practice : a number from 0 to 10, default=1.0
        On small numeric data, the search also sees synthetic rows that a scorecard has labelled. This
        is their total weight, as a multiple of that of the real rows. 0 adds none.
    ants : a whole number from 1 to 10000, default=4
        Ants in an iteration.
    iterations : a whole number from 1 to 100000, default=8
        The most iterations.
    convergence : a whole number from 1 to 100000, default=4
        The search ends once the best-so-far has stood for this many iterations.
    evaluations : a whole number from 1 to 1000000, or "none", default=None
        The ants in all, up to a whole iteration. It takes the place of `iterations` and `convergence`.
    edits : a whole number from 1 to 100000000, default=20000
        The changes that each ant tries.
    alpha : a number from 0 to 10, default=1.0
        The power of the pheromone in an ant's choice of a term. 0 switches the pheromone off.
    evaporation : a number from 0 to 1, default=0.5
        The share of the deposited pheromone that is lost in each iteration.
    search : a table, or "none", default=None
        The settings that ants choose: each a list of values, or a range such as `{ from = 0.1, to = 2,
        log = true }`.
    search_columns : one of select, construct, both, or "none", default=None
        Whether ants select among the attributes, construct columns from them, or do both.
    search_evaluations : a whole number from 1 to 10000, default=64
        The most ants that are scored.
    search_alpha : a number from 0 to 1, default=1.0
        The chance that an ant follows the pheromone. With 0 the search is random.
    search_ants : a whole number from 1 to 10000, default=8
        The fewest ants of an iteration. More keep more cores busy, and leave the pheromone fewer
        iterations.
    search_metric : text, or "none", default=None
        The score that judges an ant. With "none" it is the target's main one, and for `auto` a smoother
        one.
    inner_folds : a whole number from 2 to 100, or "none", default=None
        The folds of the training rows that judge an ant. With "none" there are five, of which large
        data uses only some.
    positive : a class or None, default=None
        The class of interest: for its metrics in `evaluate`, for `threshold`, and for how rules are
        shown.
    threshold : a number from 0 to 1, "f1", "balanced" or None, default=None
        The probability from which `predict` gives the positive class. A word has it chosen on five
        inner folds.
    class_weight : "balanced", a dict from classes to weights, or None, default=None
        Multiplies the weight of each row by that of its class. "balanced" gives all classes the same
        total weight.
    random_state : a whole number, a generator or None, default=1
        The command's `--seed`. None or one of NumPy's generators draws it.
    n_jobs : a whole number or None, default=None
        Threads; -1 is all cores, and None is one. It never changes a result.
    verbose : true or false, default=0
        Whether a fit shows its progress.
    """

    max_terms: int
    max_rules: int
    rule_length: int
    max_values: int
    term_price: float
    bins: int
    search_rows: int
    lines: Sequence[object] | None
    practice: float
    ants: int
    iterations: int
    convergence: int
    evaluations: int | None
    edits: int
    alpha: float
    evaporation: float
    search: object | None
    search_columns: Literal["select", "construct", "both"] | None
    search_evaluations: int
    search_alpha: float
    search_ants: int
    search_metric: str | None
    inner_folds: int | None
    positive: object
    threshold: float | Literal["f1", "balanced"] | None
    class_weight: Literal["balanced"] | dict[Any, float] | None
    random_state: int | np.random.RandomState | np.random.Generator | None
    n_jobs: int | None
    verbose: int
    def __init__(
        self,
        *,
        max_terms: int = 40,
        max_rules: int = 0,
        rule_length: int = 5,
        max_values: int = 100,
        term_price: float = 0.5,
        bins: int = 64,
        search_rows: int = 100000,
        lines: Sequence[object] | None = None,
        practice: float = 1.0,
        ants: int = 4,
        iterations: int = 8,
        convergence: int = 4,
        evaluations: int | None = None,
        edits: int = 20000,
        alpha: float = 1.0,
        evaporation: float = 0.5,
        search: object | None = None,
        search_columns: Literal["select", "construct", "both"] | None = None,
        search_evaluations: int = 64,
        search_alpha: float = 1.0,
        search_ants: int = 8,
        search_metric: str | None = None,
        inner_folds: int | None = None,
        positive: object = None,
        threshold: float | Literal["f1", "balanced"] | None = None,
        class_weight: Literal["balanced"] | dict[Any, float] | None = None,
        random_state: int | np.random.RandomState | np.random.Generator | None = 1,
        n_jobs: int | None = None,
        verbose: int = 0,
    ) -> None: ...

class RuleListRegressor(Regressor):
    r"""A short list of ordered rules, searched and judged as a whole. It takes a number.

    It is the kind `rule-list`.

    Parameters
    ----------
    max_terms : a whole number from 1 to 1000, default=40
        The most terms of the whole model.
    max_rules : a whole number from 0 to 1000, default=0
        The most rules, as the metric `rules` counts them. 0 leaves only `max_terms` as a limit.
    rule_length : a whole number from 1 to 8, default=5
        The most terms of one rule.
    max_values : a whole number from 1 to 10000, default=100
        The most values of a set, such as `purpose in {car, tv}`. A set is one term for these limits,
        and the metric `terms` counts each of its values. With 1 there are no sets.
    term_price : a number from 0 to 1000, default=0.5
        What a term must gain, as a multiple of the logarithm of the choices for it. More gives a
        smaller model.
    bins : a whole number from 2 to 250, default=64
        A number is cut into at most so many ranges, of about equal rows.
    search_rows : a whole number from 100 to 1000000000, default=100000
        Larger data is searched on a random sample of so many rows. Probabilities and points come from
        all rows.
    lines : a list, each a table, or "none", default=None
        The model's lines or rules, as `export --to card.toml` writes them. Nothing is then searched.
    practice : a number from 0 to 10, default=1.0
        On small numeric data, the search also sees synthetic rows that a scorecard has labelled. This
        is their total weight, as a multiple of that of the real rows. 0 adds none.
    ants : a whole number from 1 to 10000, default=4
        Ants in an iteration.
    iterations : a whole number from 1 to 100000, default=8
        The most iterations.
    convergence : a whole number from 1 to 100000, default=4
        The search ends once the best-so-far has stood for this many iterations.
    evaluations : a whole number from 1 to 1000000, or "none", default=None
        The ants in all, up to a whole iteration. It takes the place of `iterations` and `convergence`.
    edits : a whole number from 1 to 100000000, default=20000
        The changes that each ant tries.
    alpha : a number from 0 to 10, default=1.0
        The power of the pheromone in an ant's choice of a term. 0 switches the pheromone off.
    evaporation : a number from 0 to 1, default=0.5
        The share of the deposited pheromone that is lost in each iteration.
    search : a table, or "none", default=None
        The settings that ants choose: each a list of values, or a range such as `{ from = 0.1, to = 2,
        log = true }`.
    search_columns : one of select, construct, both, or "none", default=None
        Whether ants select among the attributes, construct columns from them, or do both.
    search_evaluations : a whole number from 1 to 10000, default=64
        The most ants that are scored.
    search_alpha : a number from 0 to 1, default=1.0
        The chance that an ant follows the pheromone. With 0 the search is random.
    search_ants : a whole number from 1 to 10000, default=8
        The fewest ants of an iteration. More keep more cores busy, and leave the pheromone fewer
        iterations.
    search_metric : text, or "none", default=None
        The score that judges an ant. With "none" it is the target's main one, and for `auto` a smoother
        one.
    inner_folds : a whole number from 2 to 100, or "none", default=None
        The folds of the training rows that judge an ant. With "none" there are five, of which large
        data uses only some.
    random_state : a whole number, a generator or None, default=1
        The command's `--seed`. None or one of NumPy's generators draws it.
    n_jobs : a whole number or None, default=None
        Threads; -1 is all cores, and None is one. It never changes a result.
    verbose : true or false, default=0
        Whether a fit shows its progress.
    """

    max_terms: int
    max_rules: int
    rule_length: int
    max_values: int
    term_price: float
    bins: int
    search_rows: int
    lines: Sequence[object] | None
    practice: float
    ants: int
    iterations: int
    convergence: int
    evaluations: int | None
    edits: int
    alpha: float
    evaporation: float
    search: object | None
    search_columns: Literal["select", "construct", "both"] | None
    search_evaluations: int
    search_alpha: float
    search_ants: int
    search_metric: str | None
    inner_folds: int | None
    random_state: int | np.random.RandomState | np.random.Generator | None
    n_jobs: int | None
    verbose: int
    def __init__(
        self,
        *,
        max_terms: int = 40,
        max_rules: int = 0,
        rule_length: int = 5,
        max_values: int = 100,
        term_price: float = 0.5,
        bins: int = 64,
        search_rows: int = 100000,
        lines: Sequence[object] | None = None,
        practice: float = 1.0,
        ants: int = 4,
        iterations: int = 8,
        convergence: int = 4,
        evaluations: int | None = None,
        edits: int = 20000,
        alpha: float = 1.0,
        evaporation: float = 0.5,
        search: object | None = None,
        search_columns: Literal["select", "construct", "both"] | None = None,
        search_evaluations: int = 64,
        search_alpha: float = 1.0,
        search_ants: int = 8,
        search_metric: str | None = None,
        inner_folds: int | None = None,
        random_state: int | np.random.RandomState | np.random.Generator | None = 1,
        n_jobs: int | None = None,
        verbose: int = 0,
    ) -> None: ...

class ScorecardClassifier(Classifier):
    r"""A few rules and numbers whose points add up. It takes one class a row or a hierarchy of classes or a
    set of labels.

    It is the kind `scorecard`.

    Parameters
    ----------
    max_terms : a whole number from 1 to 1000, default=30
        The most terms of the whole model.
    max_rules : a whole number from 0 to 1000, default=0
        The most rules, as the metric `rules` counts them. 0 leaves only `max_terms` as a limit.
    rule_length : a whole number from 1 to 8, default=4
        The most terms of one rule.
    max_values : a whole number from 1 to 10000, default=100
        The most values of a set, such as `purpose in {car, tv}`. A set is one term for these limits,
        and the metric `terms` counts each of its values. With 1 there are no sets.
    term_price : a number from 0 to 1000, default=0.6
        What a term must gain, as a multiple of the logarithm of the choices for it. More gives a
        smaller model.
    bins : a whole number from 2 to 250, default=64
        A number is cut into at most so many ranges, of about equal rows.
    search_rows : a whole number from 100 to 1000000000, default=100000
        Larger data is searched on a random sample of so many rows. Probabilities and points come from
        all rows.
    lines : a list, each a table, or "none", default=None
        The model's lines or rules, as `export --to card.toml` writes them. Nothing is then searched.
    min_rows : a number from 0 to 1000000000, default=1.0
        The fewest training rows that a rule fires for, and that it does not. Below 1 it is a share of
        the rows.
    numbers : bool, default=True
        Whether a line may be a number times its points. Without, a card whose lines each read one
        attribute is shown as a table of ranges.
    max_constructed : a whole number from 0 to 64, default=16
        The most ratios and differences of two numbers that are offered to the search as further
        columns.
    monotone : a table, "auto", or "none", default=None
        Numeric columns, each with "up", "down" or "free": as it grows, the prediction may only go that
        way. Of two classes, that is the probability of the `positive` one, or else of the second, which
        must then be the rarer. "auto" sets `all_monotone`.
    all_monotone : bool, default=False
        Whether each number that `monotone` does not name goes only the way that its rows show.
    require : a list, each text, or "none", default=None
        Attributes that must each have a line.
    whole_points : bool, default=False
        Whether all points are whole numbers, to be added by hand. Every line is then a rule.
    max_points : a whole number from 1 to 1000, default=9
        With `whole_points`, the most that a rule gives or takes.
    scale : a table, or "none", default=None
        For two classes, makes the total a score: `points` at `odds` to 1 against the `positive` class,
        or else the rarer one, and `double` more for twice those odds. They default to 600, 50 and 20.
    ridge : a number from 0.001 to 1000000, or "none", default=None
        The L2 penalty on the points. More gives smaller points. With "none" it follows the data. For a
        set of labels or a hierarchy, it bears only on the search.
    loss : one of auto, log, squared, poisson, gamma, tweedie, quantile, default='auto'
        What the points minimise. "auto" is the log loss for classes, and the squared error for a
        number.
    quantile : a number from 0.001 to 0.999, default=0.5
        With `loss = "quantile"`: the share of the numbers that are to lie below their predictions.
    power : a number from 1 to 2, default=1.5
        With `loss = "tweedie"`: the variance grows as this power of the mean.
    ants : a whole number from 1 to 10000, default=3
        Ants in an iteration.
    iterations : a whole number from 1 to 100000, default=16
        The most iterations.
    convergence : a whole number from 1 to 100000, default=4
        The search ends once the best-so-far has stood for this many iterations.
    evaluations : a whole number from 1 to 1000000, or "none", default=None
        The ants in all, up to a whole iteration. It takes the place of `iterations` and `convergence`.
    edits : a whole number from 1 to 100000000, default=6
        The changes that each ant tries.
    alpha : a number from 0 to 10, default=1.0
        The power of the pheromone in an ant's choice of a term. 0 switches the pheromone off.
    evaporation : a number from 0 to 1, default=0.5
        The share of the deposited pheromone that is lost in each iteration.
    search : a table, or "none", default=None
        The settings that ants choose: each a list of values, or a range such as `{ from = 0.1, to = 2,
        log = true }`.
    search_columns : one of select, construct, both, or "none", default=None
        Whether ants select among the attributes, construct columns from them, or do both.
    search_evaluations : a whole number from 1 to 10000, default=64
        The most ants that are scored.
    search_alpha : a number from 0 to 1, default=1.0
        The chance that an ant follows the pheromone. With 0 the search is random.
    search_ants : a whole number from 1 to 10000, default=8
        The fewest ants of an iteration. More keep more cores busy, and leave the pheromone fewer
        iterations.
    search_metric : text, or "none", default=None
        The score that judges an ant. With "none" it is the target's main one, and for `auto` a smoother
        one.
    inner_folds : a whole number from 2 to 100, or "none", default=None
        The folds of the training rows that judge an ant. With "none" there are five, of which large
        data uses only some.
    preset : one of "credit", or None, default=None
        Other defaults for the settings.
    hierarchy : edges or a path, default=None
        The classes' parents: pairs of a parent and a child, or the path of a file of such or of an .obo
        ontology.
    positive : a class or None, default=None
        The class of interest: for its metrics in `evaluate`, for `threshold`, and for how rules are
        shown.
    threshold : a number from 0 to 1, "f1", "balanced" or None, default=None
        The probability from which `predict` gives the positive class. A word has it chosen on five
        inner folds.
    class_weight : "balanced", a dict from classes to weights, or None, default=None
        Multiplies the weight of each row by that of its class. "balanced" gives all classes the same
        total weight.
    random_state : a whole number, a generator or None, default=1
        The command's `--seed`. None or one of NumPy's generators draws it.
    n_jobs : a whole number or None, default=None
        Threads; -1 is all cores, and None is one. It never changes a result.
    verbose : true or false, default=0
        Whether a fit shows its progress.
    """

    max_terms: int
    max_rules: int
    rule_length: int
    max_values: int
    term_price: float
    bins: int
    search_rows: int
    lines: Sequence[object] | None
    min_rows: float
    numbers: bool
    max_constructed: int
    monotone: object | None
    all_monotone: bool
    require: Sequence[str] | None
    whole_points: bool
    max_points: int
    scale: object | None
    ridge: float | None
    loss: Literal["auto", "log", "squared", "poisson", "gamma", "tweedie", "quantile"]
    quantile: float
    power: float
    ants: int
    iterations: int
    convergence: int
    evaluations: int | None
    edits: int
    alpha: float
    evaporation: float
    search: object | None
    search_columns: Literal["select", "construct", "both"] | None
    search_evaluations: int
    search_alpha: float
    search_ants: int
    search_metric: str | None
    inner_folds: int | None
    preset: Literal["credit"] | None
    hierarchy: Hierarchy | None
    positive: object
    threshold: float | Literal["f1", "balanced"] | None
    class_weight: Literal["balanced"] | dict[Any, float] | None
    random_state: int | np.random.RandomState | np.random.Generator | None
    n_jobs: int | None
    verbose: int
    def __init__(
        self,
        *,
        max_terms: int = 30,
        max_rules: int = 0,
        rule_length: int = 4,
        max_values: int = 100,
        term_price: float = 0.6,
        bins: int = 64,
        search_rows: int = 100000,
        lines: Sequence[object] | None = None,
        min_rows: float = 1.0,
        numbers: bool = True,
        max_constructed: int = 16,
        monotone: object | None = None,
        all_monotone: bool = False,
        require: Sequence[str] | None = None,
        whole_points: bool = False,
        max_points: int = 9,
        scale: object | None = None,
        ridge: float | None = None,
        loss: Literal["auto", "log", "squared", "poisson", "gamma", "tweedie", "quantile"] = "auto",
        quantile: float = 0.5,
        power: float = 1.5,
        ants: int = 3,
        iterations: int = 16,
        convergence: int = 4,
        evaluations: int | None = None,
        edits: int = 6,
        alpha: float = 1.0,
        evaporation: float = 0.5,
        search: object | None = None,
        search_columns: Literal["select", "construct", "both"] | None = None,
        search_evaluations: int = 64,
        search_alpha: float = 1.0,
        search_ants: int = 8,
        search_metric: str | None = None,
        inner_folds: int | None = None,
        preset: Literal["credit"] | None = None,
        hierarchy: Hierarchy | None = None,
        positive: object = None,
        threshold: float | Literal["f1", "balanced"] | None = None,
        class_weight: Literal["balanced"] | dict[Any, float] | None = None,
        random_state: int | np.random.RandomState | np.random.Generator | None = 1,
        n_jobs: int | None = None,
        verbose: int = 0,
    ) -> None: ...

class ScorecardRegressor(Regressor):
    r"""A few rules and numbers whose points add up. It takes a number.

    It is the kind `scorecard`.

    Parameters
    ----------
    max_terms : a whole number from 1 to 1000, default=30
        The most terms of the whole model.
    max_rules : a whole number from 0 to 1000, default=0
        The most rules, as the metric `rules` counts them. 0 leaves only `max_terms` as a limit.
    rule_length : a whole number from 1 to 8, default=4
        The most terms of one rule.
    max_values : a whole number from 1 to 10000, default=100
        The most values of a set, such as `purpose in {car, tv}`. A set is one term for these limits,
        and the metric `terms` counts each of its values. With 1 there are no sets.
    term_price : a number from 0 to 1000, default=0.6
        What a term must gain, as a multiple of the logarithm of the choices for it. More gives a
        smaller model.
    bins : a whole number from 2 to 250, default=64
        A number is cut into at most so many ranges, of about equal rows.
    search_rows : a whole number from 100 to 1000000000, default=100000
        Larger data is searched on a random sample of so many rows. Probabilities and points come from
        all rows.
    lines : a list, each a table, or "none", default=None
        The model's lines or rules, as `export --to card.toml` writes them. Nothing is then searched.
    min_rows : a number from 0 to 1000000000, default=1.0
        The fewest training rows that a rule fires for, and that it does not. Below 1 it is a share of
        the rows.
    numbers : bool, default=True
        Whether a line may be a number times its points. Without, a card whose lines each read one
        attribute is shown as a table of ranges.
    max_constructed : a whole number from 0 to 64, default=16
        The most ratios and differences of two numbers that are offered to the search as further
        columns.
    monotone : a table, "auto", or "none", default=None
        Numeric columns, each with "up", "down" or "free": as it grows, the prediction may only go that
        way. Of two classes, that is the probability of the `positive` one, or else of the second, which
        must then be the rarer. "auto" sets `all_monotone`.
    all_monotone : bool, default=False
        Whether each number that `monotone` does not name goes only the way that its rows show.
    require : a list, each text, or "none", default=None
        Attributes that must each have a line.
    whole_points : bool, default=False
        Whether all points are whole numbers, to be added by hand. Every line is then a rule.
    max_points : a whole number from 1 to 1000, default=9
        With `whole_points`, the most that a rule gives or takes.
    scale : a table, or "none", default=None
        For two classes, makes the total a score: `points` at `odds` to 1 against the `positive` class,
        or else the rarer one, and `double` more for twice those odds. They default to 600, 50 and 20.
    ridge : a number from 0.001 to 1000000, or "none", default=None
        The L2 penalty on the points. More gives smaller points. With "none" it follows the data. For a
        set of labels or a hierarchy, it bears only on the search.
    loss : one of auto, log, squared, poisson, gamma, tweedie, quantile, default='auto'
        What the points minimise. "auto" is the log loss for classes, and the squared error for a
        number.
    quantile : a number from 0.001 to 0.999, default=0.5
        With `loss = "quantile"`: the share of the numbers that are to lie below their predictions.
    power : a number from 1 to 2, default=1.5
        With `loss = "tweedie"`: the variance grows as this power of the mean.
    ants : a whole number from 1 to 10000, default=3
        Ants in an iteration.
    iterations : a whole number from 1 to 100000, default=16
        The most iterations.
    convergence : a whole number from 1 to 100000, default=4
        The search ends once the best-so-far has stood for this many iterations.
    evaluations : a whole number from 1 to 1000000, or "none", default=None
        The ants in all, up to a whole iteration. It takes the place of `iterations` and `convergence`.
    edits : a whole number from 1 to 100000000, default=6
        The changes that each ant tries.
    alpha : a number from 0 to 10, default=1.0
        The power of the pheromone in an ant's choice of a term. 0 switches the pheromone off.
    evaporation : a number from 0 to 1, default=0.5
        The share of the deposited pheromone that is lost in each iteration.
    search : a table, or "none", default=None
        The settings that ants choose: each a list of values, or a range such as `{ from = 0.1, to = 2,
        log = true }`.
    search_columns : one of select, construct, both, or "none", default=None
        Whether ants select among the attributes, construct columns from them, or do both.
    search_evaluations : a whole number from 1 to 10000, default=64
        The most ants that are scored.
    search_alpha : a number from 0 to 1, default=1.0
        The chance that an ant follows the pheromone. With 0 the search is random.
    search_ants : a whole number from 1 to 10000, default=8
        The fewest ants of an iteration. More keep more cores busy, and leave the pheromone fewer
        iterations.
    search_metric : text, or "none", default=None
        The score that judges an ant. With "none" it is the target's main one, and for `auto` a smoother
        one.
    inner_folds : a whole number from 2 to 100, or "none", default=None
        The folds of the training rows that judge an ant. With "none" there are five, of which large
        data uses only some.
    preset : one of "credit", or None, default=None
        Other defaults for the settings.
    random_state : a whole number, a generator or None, default=1
        The command's `--seed`. None or one of NumPy's generators draws it.
    n_jobs : a whole number or None, default=None
        Threads; -1 is all cores, and None is one. It never changes a result.
    verbose : true or false, default=0
        Whether a fit shows its progress.
    """

    max_terms: int
    max_rules: int
    rule_length: int
    max_values: int
    term_price: float
    bins: int
    search_rows: int
    lines: Sequence[object] | None
    min_rows: float
    numbers: bool
    max_constructed: int
    monotone: object | None
    all_monotone: bool
    require: Sequence[str] | None
    whole_points: bool
    max_points: int
    scale: object | None
    ridge: float | None
    loss: Literal["auto", "log", "squared", "poisson", "gamma", "tweedie", "quantile"]
    quantile: float
    power: float
    ants: int
    iterations: int
    convergence: int
    evaluations: int | None
    edits: int
    alpha: float
    evaporation: float
    search: object | None
    search_columns: Literal["select", "construct", "both"] | None
    search_evaluations: int
    search_alpha: float
    search_ants: int
    search_metric: str | None
    inner_folds: int | None
    preset: Literal["credit"] | None
    random_state: int | np.random.RandomState | np.random.Generator | None
    n_jobs: int | None
    verbose: int
    def __init__(
        self,
        *,
        max_terms: int = 30,
        max_rules: int = 0,
        rule_length: int = 4,
        max_values: int = 100,
        term_price: float = 0.6,
        bins: int = 64,
        search_rows: int = 100000,
        lines: Sequence[object] | None = None,
        min_rows: float = 1.0,
        numbers: bool = True,
        max_constructed: int = 16,
        monotone: object | None = None,
        all_monotone: bool = False,
        require: Sequence[str] | None = None,
        whole_points: bool = False,
        max_points: int = 9,
        scale: object | None = None,
        ridge: float | None = None,
        loss: Literal["auto", "log", "squared", "poisson", "gamma", "tweedie", "quantile"] = "auto",
        quantile: float = 0.5,
        power: float = 1.5,
        ants: int = 3,
        iterations: int = 16,
        convergence: int = 4,
        evaluations: int | None = None,
        edits: int = 6,
        alpha: float = 1.0,
        evaporation: float = 0.5,
        search: object | None = None,
        search_columns: Literal["select", "construct", "both"] | None = None,
        search_evaluations: int = 64,
        search_alpha: float = 1.0,
        search_ants: int = 8,
        search_metric: str | None = None,
        inner_folds: int | None = None,
        preset: Literal["credit"] | None = None,
        random_state: int | np.random.RandomState | np.random.Generator | None = 1,
        n_jobs: int | None = None,
        verbose: int = 0,
    ) -> None: ...

class AutoClassifier(Classifier):
    r"""Ants search the settings and construct columns of boosting, networks and the forest, and the best
    are blended. The best score that Eciton has. It takes one class a row or a hierarchy of classes or a
    set of labels.

    It is the kind `auto`.

    Parameters
    ----------
    evaluations : a whole number from 1 to 10000, or "none", default=None
        The most ants that are scored. More give a better model, and take longer. With "none", as many
        as suit the data.
    search_alpha : a number from 0 to 1, default=1.0
        The chance that an ant follows the pheromone. With 0 the search is random.
    search_ants : a whole number from 1 to 10000, default=8
        The fewest ants of an iteration. More keep more cores busy, and leave the pheromone fewer
        iterations.
    search_metric : text, or "none", default=None
        The score that judges an ant. With "none" it is the target's main one, and for `auto` a smoother
        one.
    inner_folds : a whole number from 2 to 100, or "none", default=None
        The folds of the training rows that judge an ant. With "none" there are five, of which large
        data uses only some.
    hierarchy : edges or a path, default=None
        The classes' parents: pairs of a parent and a child, or the path of a file of such or of an .obo
        ontology.
    positive : a class or None, default=None
        The class of interest: for its metrics in `evaluate`, for `threshold`, and for how rules are
        shown.
    threshold : a number from 0 to 1, "f1", "balanced" or None, default=None
        The probability from which `predict` gives the positive class. A word has it chosen on five
        inner folds.
    class_weight : "balanced", a dict from classes to weights, or None, default=None
        Multiplies the weight of each row by that of its class. "balanced" gives all classes the same
        total weight.
    random_state : a whole number, a generator or None, default=1
        The command's `--seed`. None or one of NumPy's generators draws it.
    n_jobs : a whole number or None, default=None
        Threads; -1 is all cores, and None is one. It never changes a result.
    verbose : true or false, default=0
        Whether a fit shows its progress.
    """

    evaluations: int | None
    search_alpha: float
    search_ants: int
    search_metric: str | None
    inner_folds: int | None
    hierarchy: Hierarchy | None
    positive: object
    threshold: float | Literal["f1", "balanced"] | None
    class_weight: Literal["balanced"] | dict[Any, float] | None
    random_state: int | np.random.RandomState | np.random.Generator | None
    n_jobs: int | None
    verbose: int
    def __init__(
        self,
        *,
        evaluations: int | None = None,
        search_alpha: float = 1.0,
        search_ants: int = 8,
        search_metric: str | None = None,
        inner_folds: int | None = None,
        hierarchy: Hierarchy | None = None,
        positive: object = None,
        threshold: float | Literal["f1", "balanced"] | None = None,
        class_weight: Literal["balanced"] | dict[Any, float] | None = None,
        random_state: int | np.random.RandomState | np.random.Generator | None = 1,
        n_jobs: int | None = None,
        verbose: int = 0,
    ) -> None: ...

class AutoRegressor(Regressor):
    r"""Ants search the settings and construct columns of boosting, networks and the forest, and the best
    are blended. The best score that Eciton has. It takes a number.

    It is the kind `auto`.

    Parameters
    ----------
    evaluations : a whole number from 1 to 10000, or "none", default=None
        The most ants that are scored. More give a better model, and take longer. With "none", as many
        as suit the data.
    search_alpha : a number from 0 to 1, default=1.0
        The chance that an ant follows the pheromone. With 0 the search is random.
    search_ants : a whole number from 1 to 10000, default=8
        The fewest ants of an iteration. More keep more cores busy, and leave the pheromone fewer
        iterations.
    search_metric : text, or "none", default=None
        The score that judges an ant. With "none" it is the target's main one, and for `auto` a smoother
        one.
    inner_folds : a whole number from 2 to 100, or "none", default=None
        The folds of the training rows that judge an ant. With "none" there are five, of which large
        data uses only some.
    random_state : a whole number, a generator or None, default=1
        The command's `--seed`. None or one of NumPy's generators draws it.
    n_jobs : a whole number or None, default=None
        Threads; -1 is all cores, and None is one. It never changes a result.
    verbose : true or false, default=0
        Whether a fit shows its progress.
    """

    evaluations: int | None
    search_alpha: float
    search_ants: int
    search_metric: str | None
    inner_folds: int | None
    random_state: int | np.random.RandomState | np.random.Generator | None
    n_jobs: int | None
    verbose: int
    def __init__(
        self,
        *,
        evaluations: int | None = None,
        search_alpha: float = 1.0,
        search_ants: int = 8,
        search_metric: str | None = None,
        inner_folds: int | None = None,
        random_state: int | np.random.RandomState | np.random.Generator | None = 1,
        n_jobs: int | None = None,
        verbose: int = 0,
    ) -> None: ...

class BlendClassifier(Classifier):
    r"""A calibrated mix of other kinds, weighted by how they predict held-out rows. With no `parts`, it
    picks them by the data. It takes one class a row or a hierarchy of classes or a set of labels.

    It is the kind `blend`.

    Parameters
    ----------
    parts : a list, each a table or another value, or "none", default=None
        What to blend: each a kind's name, or a table of `kind` and its settings. With "none", those
        that suit the data.
    fast : bool, default=False
        Without `parts`, picks quicker ones.
    search : a table, or "none", default=None
        The settings that ants choose: each a list of values, or a range such as `{ from = 0.1, to = 2,
        log = true }`.
    search_columns : one of select, construct, both, or "none", default=None
        Whether ants select among the attributes, construct columns from them, or do both.
    search_evaluations : a whole number from 1 to 10000, default=64
        The most ants that are scored.
    search_alpha : a number from 0 to 1, default=1.0
        The chance that an ant follows the pheromone. With 0 the search is random.
    search_ants : a whole number from 1 to 10000, default=8
        The fewest ants of an iteration. More keep more cores busy, and leave the pheromone fewer
        iterations.
    search_metric : text, or "none", default=None
        The score that judges an ant. With "none" it is the target's main one, and for `auto` a smoother
        one.
    inner_folds : a whole number from 2 to 100, or "none", default=None
        The folds of the training rows that judge an ant. With "none" there are five, of which large
        data uses only some.
    preset : one of "fast", or None, default=None
        Other defaults for the settings.
    hierarchy : edges or a path, default=None
        The classes' parents: pairs of a parent and a child, or the path of a file of such or of an .obo
        ontology.
    positive : a class or None, default=None
        The class of interest: for its metrics in `evaluate`, for `threshold`, and for how rules are
        shown.
    threshold : a number from 0 to 1, "f1", "balanced" or None, default=None
        The probability from which `predict` gives the positive class. A word has it chosen on five
        inner folds.
    class_weight : "balanced", a dict from classes to weights, or None, default=None
        Multiplies the weight of each row by that of its class. "balanced" gives all classes the same
        total weight.
    random_state : a whole number, a generator or None, default=1
        The command's `--seed`. None or one of NumPy's generators draws it.
    n_jobs : a whole number or None, default=None
        Threads; -1 is all cores, and None is one. It never changes a result.
    verbose : true or false, default=0
        Whether a fit shows its progress.
    """

    parts: Sequence[object] | None
    fast: bool
    search: object | None
    search_columns: Literal["select", "construct", "both"] | None
    search_evaluations: int
    search_alpha: float
    search_ants: int
    search_metric: str | None
    inner_folds: int | None
    preset: Literal["fast"] | None
    hierarchy: Hierarchy | None
    positive: object
    threshold: float | Literal["f1", "balanced"] | None
    class_weight: Literal["balanced"] | dict[Any, float] | None
    random_state: int | np.random.RandomState | np.random.Generator | None
    n_jobs: int | None
    verbose: int
    def __init__(
        self,
        *,
        parts: Sequence[object] | None = None,
        fast: bool = False,
        search: object | None = None,
        search_columns: Literal["select", "construct", "both"] | None = None,
        search_evaluations: int = 64,
        search_alpha: float = 1.0,
        search_ants: int = 8,
        search_metric: str | None = None,
        inner_folds: int | None = None,
        preset: Literal["fast"] | None = None,
        hierarchy: Hierarchy | None = None,
        positive: object = None,
        threshold: float | Literal["f1", "balanced"] | None = None,
        class_weight: Literal["balanced"] | dict[Any, float] | None = None,
        random_state: int | np.random.RandomState | np.random.Generator | None = 1,
        n_jobs: int | None = None,
        verbose: int = 0,
    ) -> None: ...

class BlendRegressor(Regressor):
    r"""A calibrated mix of other kinds, weighted by how they predict held-out rows. With no `parts`, it
    picks them by the data. It takes a number.

    It is the kind `blend`.

    Parameters
    ----------
    parts : a list, each a table or another value, or "none", default=None
        What to blend: each a kind's name, or a table of `kind` and its settings. With "none", those
        that suit the data.
    fast : bool, default=False
        Without `parts`, picks quicker ones.
    search : a table, or "none", default=None
        The settings that ants choose: each a list of values, or a range such as `{ from = 0.1, to = 2,
        log = true }`.
    search_columns : one of select, construct, both, or "none", default=None
        Whether ants select among the attributes, construct columns from them, or do both.
    search_evaluations : a whole number from 1 to 10000, default=64
        The most ants that are scored.
    search_alpha : a number from 0 to 1, default=1.0
        The chance that an ant follows the pheromone. With 0 the search is random.
    search_ants : a whole number from 1 to 10000, default=8
        The fewest ants of an iteration. More keep more cores busy, and leave the pheromone fewer
        iterations.
    search_metric : text, or "none", default=None
        The score that judges an ant. With "none" it is the target's main one, and for `auto` a smoother
        one.
    inner_folds : a whole number from 2 to 100, or "none", default=None
        The folds of the training rows that judge an ant. With "none" there are five, of which large
        data uses only some.
    preset : one of "fast", or None, default=None
        Other defaults for the settings.
    random_state : a whole number, a generator or None, default=1
        The command's `--seed`. None or one of NumPy's generators draws it.
    n_jobs : a whole number or None, default=None
        Threads; -1 is all cores, and None is one. It never changes a result.
    verbose : true or false, default=0
        Whether a fit shows its progress.
    """

    parts: Sequence[object] | None
    fast: bool
    search: object | None
    search_columns: Literal["select", "construct", "both"] | None
    search_evaluations: int
    search_alpha: float
    search_ants: int
    search_metric: str | None
    inner_folds: int | None
    preset: Literal["fast"] | None
    random_state: int | np.random.RandomState | np.random.Generator | None
    n_jobs: int | None
    verbose: int
    def __init__(
        self,
        *,
        parts: Sequence[object] | None = None,
        fast: bool = False,
        search: object | None = None,
        search_columns: Literal["select", "construct", "both"] | None = None,
        search_evaluations: int = 64,
        search_alpha: float = 1.0,
        search_ants: int = 8,
        search_metric: str | None = None,
        inner_folds: int | None = None,
        preset: Literal["fast"] | None = None,
        random_state: int | np.random.RandomState | np.random.Generator | None = 1,
        n_jobs: int | None = None,
        verbose: int = 0,
    ) -> None: ...

class BoostClassifier(Classifier):
    r"""Gradient-boosted trees on histograms. The best score for its time. It takes one class a row or a
    hierarchy of classes or a set of labels.

    It is the kind `boost`.

    Parameters
    ----------
    loss : one of auto, log, squared, poisson, gamma, tweedie, quantile, default='auto'
        What is minimised. "auto" is the log loss for classes, and the squared error for a number.
    quantile : a number from 0.001 to 0.999, default=0.5
        With `loss = "quantile"`: the share of the numbers that are to lie below their predictions.
    power : a number from 1 to 2, default=1.5
        With `loss = "tweedie"`: the variance grows as this power of the mean.
    monotone : a table, or "none", default=None
        Numeric columns, each with "up" or "down": as it grows, the prediction may only go that way. Of
        two classes, that is the probability of the `positive` one, or else of the second.
    members : a whole number from 1 to 100, or "none", default=None
        Boosted models whose totals are averaged. Each holds out other rows. With "none", more on fewer
        rows.
    validation : a number from 0 to 0.5, default=0.125
        The share of the rows that a member holds out, to find the best number of trees. With 0 it grows
        all `trees`.
    trees : a whole number from 1 to 100000, default=1000
        The most trees of a member.
    rate : a number from 0.0001 to 1, or "none", default=None
        What each tree's leaves are multiplied by. With "none" it starts at 0.05, or up to 0.1 on many
        rows, and rises to four times that by the 300th tree.
    leaves : a whole number from 2 to 256, or "none", default=None
        The most leaves of a tree. With "none", more on more rows.
    min_rows : a whole number from 1 to 1000000000, default=4
        The fewest rows of a leaf, where rows count by their curvature of the loss.
    ridge : a number from 0 to 1000000, default=10.0
        Shrinks a leaf towards 0, as so many more rows of the mean curvature would.
    row_share : a number from 0.01 to 1, default=1.0
        The share of a member's rows that a tree learns from.
    column_share : a number from 0.01 to 1, default=0.5
        The share of the columns that a split chooses from.
    cut_rows : a whole number from 0 to 1000000000, default=200
        A split tries about one random cut of each number for so many of its rows, and at least four.
        With 0 it tries all.
    bins : a whole number from 2 to 255, default=255
        The most bins of a number.
    shards : a whole number from 0 to 4096, default=0
        Spreads the rows over this many shards, for data too large for one worker. It never changes a
        result. 0 is off.
    search : a table, or "none", default=None
        The settings that ants choose: each a list of values, or a range such as `{ from = 0.1, to = 2,
        log = true }`.
    search_columns : one of select, construct, both, or "none", default=None
        Whether ants select among the attributes, construct columns from them, or do both.
    search_evaluations : a whole number from 1 to 10000, default=64
        The most ants that are scored.
    search_alpha : a number from 0 to 1, default=1.0
        The chance that an ant follows the pheromone. With 0 the search is random.
    search_ants : a whole number from 1 to 10000, default=8
        The fewest ants of an iteration. More keep more cores busy, and leave the pheromone fewer
        iterations.
    search_metric : text, or "none", default=None
        The score that judges an ant. With "none" it is the target's main one, and for `auto` a smoother
        one.
    inner_folds : a whole number from 2 to 100, or "none", default=None
        The folds of the training rows that judge an ant. With "none" there are five, of which large
        data uses only some.
    hierarchy : edges or a path, default=None
        The classes' parents: pairs of a parent and a child, or the path of a file of such or of an .obo
        ontology.
    positive : a class or None, default=None
        The class of interest: for its metrics in `evaluate`, for `threshold`, and for how rules are
        shown.
    threshold : a number from 0 to 1, "f1", "balanced" or None, default=None
        The probability from which `predict` gives the positive class. A word has it chosen on five
        inner folds.
    class_weight : "balanced", a dict from classes to weights, or None, default=None
        Multiplies the weight of each row by that of its class. "balanced" gives all classes the same
        total weight.
    random_state : a whole number, a generator or None, default=1
        The command's `--seed`. None or one of NumPy's generators draws it.
    n_jobs : a whole number or None, default=None
        Threads; -1 is all cores, and None is one. It never changes a result.
    verbose : true or false, default=0
        Whether a fit shows its progress.
    """

    loss: Literal["auto", "log", "squared", "poisson", "gamma", "tweedie", "quantile"]
    quantile: float
    power: float
    monotone: object | None
    members: int | None
    validation: float
    trees: int
    rate: float | None
    leaves: int | None
    min_rows: int
    ridge: float
    row_share: float
    column_share: float
    cut_rows: int
    bins: int
    shards: int
    search: object | None
    search_columns: Literal["select", "construct", "both"] | None
    search_evaluations: int
    search_alpha: float
    search_ants: int
    search_metric: str | None
    inner_folds: int | None
    hierarchy: Hierarchy | None
    positive: object
    threshold: float | Literal["f1", "balanced"] | None
    class_weight: Literal["balanced"] | dict[Any, float] | None
    random_state: int | np.random.RandomState | np.random.Generator | None
    n_jobs: int | None
    verbose: int
    def __init__(
        self,
        *,
        loss: Literal["auto", "log", "squared", "poisson", "gamma", "tweedie", "quantile"] = "auto",
        quantile: float = 0.5,
        power: float = 1.5,
        monotone: object | None = None,
        members: int | None = None,
        validation: float = 0.125,
        trees: int = 1000,
        rate: float | None = None,
        leaves: int | None = None,
        min_rows: int = 4,
        ridge: float = 10.0,
        row_share: float = 1.0,
        column_share: float = 0.5,
        cut_rows: int = 200,
        bins: int = 255,
        shards: int = 0,
        search: object | None = None,
        search_columns: Literal["select", "construct", "both"] | None = None,
        search_evaluations: int = 64,
        search_alpha: float = 1.0,
        search_ants: int = 8,
        search_metric: str | None = None,
        inner_folds: int | None = None,
        hierarchy: Hierarchy | None = None,
        positive: object = None,
        threshold: float | Literal["f1", "balanced"] | None = None,
        class_weight: Literal["balanced"] | dict[Any, float] | None = None,
        random_state: int | np.random.RandomState | np.random.Generator | None = 1,
        n_jobs: int | None = None,
        verbose: int = 0,
    ) -> None: ...

class BoostRegressor(Regressor):
    r"""Gradient-boosted trees on histograms. The best score for its time. It takes a number.

    It is the kind `boost`.

    Parameters
    ----------
    loss : one of auto, log, squared, poisson, gamma, tweedie, quantile, default='auto'
        What is minimised. "auto" is the log loss for classes, and the squared error for a number.
    quantile : a number from 0.001 to 0.999, default=0.5
        With `loss = "quantile"`: the share of the numbers that are to lie below their predictions.
    power : a number from 1 to 2, default=1.5
        With `loss = "tweedie"`: the variance grows as this power of the mean.
    monotone : a table, or "none", default=None
        Numeric columns, each with "up" or "down": as it grows, the prediction may only go that way. Of
        two classes, that is the probability of the `positive` one, or else of the second.
    members : a whole number from 1 to 100, or "none", default=None
        Boosted models whose totals are averaged. Each holds out other rows. With "none", more on fewer
        rows.
    validation : a number from 0 to 0.5, default=0.125
        The share of the rows that a member holds out, to find the best number of trees. With 0 it grows
        all `trees`.
    trees : a whole number from 1 to 100000, default=1000
        The most trees of a member.
    rate : a number from 0.0001 to 1, or "none", default=None
        What each tree's leaves are multiplied by. With "none" it starts at 0.05, or up to 0.1 on many
        rows, and rises to four times that by the 300th tree.
    leaves : a whole number from 2 to 256, or "none", default=None
        The most leaves of a tree. With "none", more on more rows.
    min_rows : a whole number from 1 to 1000000000, default=4
        The fewest rows of a leaf, where rows count by their curvature of the loss.
    ridge : a number from 0 to 1000000, default=10.0
        Shrinks a leaf towards 0, as so many more rows of the mean curvature would.
    row_share : a number from 0.01 to 1, default=1.0
        The share of a member's rows that a tree learns from.
    column_share : a number from 0.01 to 1, default=0.5
        The share of the columns that a split chooses from.
    cut_rows : a whole number from 0 to 1000000000, default=200
        A split tries about one random cut of each number for so many of its rows, and at least four.
        With 0 it tries all.
    bins : a whole number from 2 to 255, default=255
        The most bins of a number.
    shards : a whole number from 0 to 4096, default=0
        Spreads the rows over this many shards, for data too large for one worker. It never changes a
        result. 0 is off.
    search : a table, or "none", default=None
        The settings that ants choose: each a list of values, or a range such as `{ from = 0.1, to = 2,
        log = true }`.
    search_columns : one of select, construct, both, or "none", default=None
        Whether ants select among the attributes, construct columns from them, or do both.
    search_evaluations : a whole number from 1 to 10000, default=64
        The most ants that are scored.
    search_alpha : a number from 0 to 1, default=1.0
        The chance that an ant follows the pheromone. With 0 the search is random.
    search_ants : a whole number from 1 to 10000, default=8
        The fewest ants of an iteration. More keep more cores busy, and leave the pheromone fewer
        iterations.
    search_metric : text, or "none", default=None
        The score that judges an ant. With "none" it is the target's main one, and for `auto` a smoother
        one.
    inner_folds : a whole number from 2 to 100, or "none", default=None
        The folds of the training rows that judge an ant. With "none" there are five, of which large
        data uses only some.
    random_state : a whole number, a generator or None, default=1
        The command's `--seed`. None or one of NumPy's generators draws it.
    n_jobs : a whole number or None, default=None
        Threads; -1 is all cores, and None is one. It never changes a result.
    verbose : true or false, default=0
        Whether a fit shows its progress.
    """

    loss: Literal["auto", "log", "squared", "poisson", "gamma", "tweedie", "quantile"]
    quantile: float
    power: float
    monotone: object | None
    members: int | None
    validation: float
    trees: int
    rate: float | None
    leaves: int | None
    min_rows: int
    ridge: float
    row_share: float
    column_share: float
    cut_rows: int
    bins: int
    shards: int
    search: object | None
    search_columns: Literal["select", "construct", "both"] | None
    search_evaluations: int
    search_alpha: float
    search_ants: int
    search_metric: str | None
    inner_folds: int | None
    random_state: int | np.random.RandomState | np.random.Generator | None
    n_jobs: int | None
    verbose: int
    def __init__(
        self,
        *,
        loss: Literal["auto", "log", "squared", "poisson", "gamma", "tweedie", "quantile"] = "auto",
        quantile: float = 0.5,
        power: float = 1.5,
        monotone: object | None = None,
        members: int | None = None,
        validation: float = 0.125,
        trees: int = 1000,
        rate: float | None = None,
        leaves: int | None = None,
        min_rows: int = 4,
        ridge: float = 10.0,
        row_share: float = 1.0,
        column_share: float = 0.5,
        cut_rows: int = 200,
        bins: int = 255,
        shards: int = 0,
        search: object | None = None,
        search_columns: Literal["select", "construct", "both"] | None = None,
        search_evaluations: int = 64,
        search_alpha: float = 1.0,
        search_ants: int = 8,
        search_metric: str | None = None,
        inner_folds: int | None = None,
        random_state: int | np.random.RandomState | np.random.Generator | None = 1,
        n_jobs: int | None = None,
        verbose: int = 0,
    ) -> None: ...

class AnnMinerClassifier(Classifier):
    r"""ANN-Miner: a colony chooses a network's connections (Salama and Abdelbar, 2014). It takes one class
    a row.

    It is the kind `ann-miner`.

    Parameters
    ----------
    quality : one of acc, cpe, cpe2, cpem, qlf, ce, bir, default='qlf'
        How an ant's network is judged on the validation rows, or in `aco-r` on all. For a number it is
        always R².
    quality_formula : text, or "none", default=None
        A quality of your own: the mean of this over the rows that judge an ant, such as `1 - (1 -
        p)^3`.
    power : a number from 0.1 to 100, default=2.0
        The power k of `cpe2`.
    ants : a whole number from 1 to 1000, default=10
        Ants in an iteration of one colony.
    iterations : a whole number from 1 to 100000, default=1000
        The most iterations of a colony.
    convergence : a whole number from 1 to 100000, default=10
        A colony has converged once `converge_on` has held for this many iterations.
    converge_on : one of same, equal, no-improvement, default='same'
        `same`: the iteration's best repeats. `equal`: it ties with the best-so-far. `no-improvement`:
        the best-so-far stands.
    evaluations : a whole number from 1 to 1000000, or "none", default=None
        The ants of all colonies together, up to a whole iteration. It takes the place of `iterations`
        and `convergence`.
    colonies : a whole number from 1 to 256, default=1
        Islands that search side by side.
    exchange_every : a whole number from 1 to 100000, default=5
        Iterations between the meetings of islands.
    ant_epochs : a whole number from 0 to 10000, default=10
        Epochs that an ant's network trains for.
    ant_rate : a number from 0.000001 to 10, default=0.05
        The learning rate of an ant's network.
    inherit : bool, default=True
        Whether an ant starts from the best-so-far's weights, on the connections that they share.
    density : a number from 0.001 to 0.999, default=0.5
        The chance of each connection before any pheromone is laid.
    policy : one of ant-system, max-min, rank, default='ant-system'
        Which ants deposit pheromone, and how much. The page on formulas describes each policy.
    depositor : one of iteration-best, best-so-far, all, default='iteration-best'
        Which ants deposit.
    deposit_formula : text, or "none", default=None
        What an ant deposits, in place of its quality. The pheromone of its choices is multiplied by 1
        plus this.
    alpha : a number from 0 to 10, default=1.0
        The power of the pheromone in an ant's choice of a connection. 0 switches the pheromone off.
    evaporation : a number from 0 to 0.999, default=0.0
        The share of their pheromone that choices lose in an iteration, if no ant deposits on them.
    min_pheromone : a number from 0 to 1, default=0.0
        The least pheromone of a choice, as a multiple of what it starts with.
    max_pheromone : a number from 0 to 1000000, default=0.0
        The most pheromone of a choice, as a multiple of what it starts with. 0 is no limit.
    price : a number from 0 to 100, default=0.0
        The penalty for size. An ant's quality falls by this times its share of all possible
        connections.
    validation : a number from 0.01 to 0.9, default=0.2
        The share of the training rows that judges the ants, and stops the final training.
    epochs : a whole number from 0 to 1000000, default=1000
        Epochs of the final training.
    rate : a number from 0.000001 to 10, default=0.01
        The learning rate of the final training.
    patience : a whole number from 0 to 1000000, default=0
        Early stopping: the final training leaves the validation rows out, ends after this many epochs
        without a lower loss on them, and keeps the best weights. 0 is off.
    hidden : a whole number from 0 to 1000, default=0
        Hidden neurons. 0 is the number of attributes plus the number of classes.
    max_hidden : a whole number from 0 to 1000, default=0
        A cap on hidden neurons. 0 is none.
    weight_range : a number from 0.001 to 10, default=0.5
        New weights are uniform within plus or minus this.
    scaling : one of range, standard, default='range'
        `range` scales numbers to [0, 1]; `standard` to mean 0 and variance 1.
    ramps : a whole number from 0 to 64, default=0
        The most extra inputs for each numeric attribute. Each rises from -1 to 1 between two quantiles,
        which lets a network learn thresholds and skewed values quickly.
    activation : one of logistic, tanh, default='logistic'
        The function of hidden neurons.
    output : one of logistic, softmax, default='logistic'
        `logistic` outputs learn by squared error, `softmax` by cross-entropy. A number has a linear
        one.
    decay : a number from 0 to 1000, default=0.0
        Weight decay: after each epoch, weights shrink by this times the learning rate.
    search : a table, or "none", default=None
        The settings that ants choose: each a list of values, or a range such as `{ from = 0.1, to = 2,
        log = true }`.
    search_columns : one of select, construct, both, or "none", default=None
        Whether ants select among the attributes, construct columns from them, or do both.
    search_evaluations : a whole number from 1 to 10000, default=64
        The most ants that are scored.
    search_alpha : a number from 0 to 1, default=1.0
        The chance that an ant follows the pheromone. With 0 the search is random.
    search_ants : a whole number from 1 to 10000, default=8
        The fewest ants of an iteration. More keep more cores busy, and leave the pheromone fewer
        iterations.
    search_metric : text, or "none", default=None
        The score that judges an ant. With "none" it is the target's main one, and for `auto` a smoother
        one.
    inner_folds : a whole number from 2 to 100, or "none", default=None
        The folds of the training rows that judge an ant. With "none" there are five, of which large
        data uses only some.
    preset : one of "small", or None, default=None
        Other defaults for the settings.
    positive : a class or None, default=None
        The class of interest: for its metrics in `evaluate`, for `threshold`, and for how rules are
        shown.
    threshold : a number from 0 to 1, "f1", "balanced" or None, default=None
        The probability from which `predict` gives the positive class. A word has it chosen on five
        inner folds.
    class_weight : "balanced", a dict from classes to weights, or None, default=None
        Multiplies the weight of each row by that of its class. "balanced" gives all classes the same
        total weight.
    random_state : a whole number, a generator or None, default=1
        The command's `--seed`. None or one of NumPy's generators draws it.
    n_jobs : a whole number or None, default=None
        Threads; -1 is all cores, and None is one. It never changes a result.
    verbose : true or false, default=0
        Whether a fit shows its progress.
    """

    quality: Literal["acc", "cpe", "cpe2", "cpem", "qlf", "ce", "bir"]
    quality_formula: str | None
    power: float
    ants: int
    iterations: int
    convergence: int
    converge_on: Literal["same", "equal", "no-improvement"]
    evaluations: int | None
    colonies: int
    exchange_every: int
    ant_epochs: int
    ant_rate: float
    inherit: bool
    density: float
    policy: Literal["ant-system", "max-min", "rank"]
    depositor: Literal["iteration-best", "best-so-far", "all"]
    deposit_formula: str | None
    alpha: float
    evaporation: float
    min_pheromone: float
    max_pheromone: float
    price: float
    validation: float
    epochs: int
    rate: float
    patience: int
    hidden: int
    max_hidden: int
    weight_range: float
    scaling: Literal["range", "standard"]
    ramps: int
    activation: Literal["logistic", "tanh"]
    output: Literal["logistic", "softmax"]
    decay: float
    search: object | None
    search_columns: Literal["select", "construct", "both"] | None
    search_evaluations: int
    search_alpha: float
    search_ants: int
    search_metric: str | None
    inner_folds: int | None
    preset: Literal["small"] | None
    positive: object
    threshold: float | Literal["f1", "balanced"] | None
    class_weight: Literal["balanced"] | dict[Any, float] | None
    random_state: int | np.random.RandomState | np.random.Generator | None
    n_jobs: int | None
    verbose: int
    def __init__(
        self,
        *,
        quality: Literal["acc", "cpe", "cpe2", "cpem", "qlf", "ce", "bir"] = "qlf",
        quality_formula: str | None = None,
        power: float = 2.0,
        ants: int = 10,
        iterations: int = 1000,
        convergence: int = 10,
        converge_on: Literal["same", "equal", "no-improvement"] = "same",
        evaluations: int | None = None,
        colonies: int = 1,
        exchange_every: int = 5,
        ant_epochs: int = 10,
        ant_rate: float = 0.05,
        inherit: bool = True,
        density: float = 0.5,
        policy: Literal["ant-system", "max-min", "rank"] = "ant-system",
        depositor: Literal["iteration-best", "best-so-far", "all"] = "iteration-best",
        deposit_formula: str | None = None,
        alpha: float = 1.0,
        evaporation: float = 0.0,
        min_pheromone: float = 0.0,
        max_pheromone: float = 0.0,
        price: float = 0.0,
        validation: float = 0.2,
        epochs: int = 1000,
        rate: float = 0.01,
        patience: int = 0,
        hidden: int = 0,
        max_hidden: int = 0,
        weight_range: float = 0.5,
        scaling: Literal["range", "standard"] = "range",
        ramps: int = 0,
        activation: Literal["logistic", "tanh"] = "logistic",
        output: Literal["logistic", "softmax"] = "logistic",
        decay: float = 0.0,
        search: object | None = None,
        search_columns: Literal["select", "construct", "both"] | None = None,
        search_evaluations: int = 64,
        search_alpha: float = 1.0,
        search_ants: int = 8,
        search_metric: str | None = None,
        inner_folds: int | None = None,
        preset: Literal["small"] | None = None,
        positive: object = None,
        threshold: float | Literal["f1", "balanced"] | None = None,
        class_weight: Literal["balanced"] | dict[Any, float] | None = None,
        random_state: int | np.random.RandomState | np.random.Generator | None = 1,
        n_jobs: int | None = None,
        verbose: int = 0,
    ) -> None: ...

class AnnMinerRegressor(Regressor):
    r"""ANN-Miner: a colony chooses a network's connections (Salama and Abdelbar, 2014). It takes a number.

    It is the kind `ann-miner`.

    Parameters
    ----------
    quality : one of acc, cpe, cpe2, cpem, qlf, ce, bir, default='qlf'
        How an ant's network is judged on the validation rows, or in `aco-r` on all. For a number it is
        always R².
    quality_formula : text, or "none", default=None
        A quality of your own: the mean of this over the rows that judge an ant, such as `1 - (1 -
        p)^3`.
    power : a number from 0.1 to 100, default=2.0
        The power k of `cpe2`.
    ants : a whole number from 1 to 1000, default=10
        Ants in an iteration of one colony.
    iterations : a whole number from 1 to 100000, default=1000
        The most iterations of a colony.
    convergence : a whole number from 1 to 100000, default=10
        A colony has converged once `converge_on` has held for this many iterations.
    converge_on : one of same, equal, no-improvement, default='same'
        `same`: the iteration's best repeats. `equal`: it ties with the best-so-far. `no-improvement`:
        the best-so-far stands.
    evaluations : a whole number from 1 to 1000000, or "none", default=None
        The ants of all colonies together, up to a whole iteration. It takes the place of `iterations`
        and `convergence`.
    colonies : a whole number from 1 to 256, default=1
        Islands that search side by side.
    exchange_every : a whole number from 1 to 100000, default=5
        Iterations between the meetings of islands.
    ant_epochs : a whole number from 0 to 10000, default=10
        Epochs that an ant's network trains for.
    ant_rate : a number from 0.000001 to 10, default=0.05
        The learning rate of an ant's network.
    inherit : bool, default=True
        Whether an ant starts from the best-so-far's weights, on the connections that they share.
    density : a number from 0.001 to 0.999, default=0.5
        The chance of each connection before any pheromone is laid.
    policy : one of ant-system, max-min, rank, default='ant-system'
        Which ants deposit pheromone, and how much. The page on formulas describes each policy.
    depositor : one of iteration-best, best-so-far, all, default='iteration-best'
        Which ants deposit.
    deposit_formula : text, or "none", default=None
        What an ant deposits, in place of its quality. The pheromone of its choices is multiplied by 1
        plus this.
    alpha : a number from 0 to 10, default=1.0
        The power of the pheromone in an ant's choice of a connection. 0 switches the pheromone off.
    evaporation : a number from 0 to 0.999, default=0.0
        The share of their pheromone that choices lose in an iteration, if no ant deposits on them.
    min_pheromone : a number from 0 to 1, default=0.0
        The least pheromone of a choice, as a multiple of what it starts with.
    max_pheromone : a number from 0 to 1000000, default=0.0
        The most pheromone of a choice, as a multiple of what it starts with. 0 is no limit.
    price : a number from 0 to 100, default=0.0
        The penalty for size. An ant's quality falls by this times its share of all possible
        connections.
    validation : a number from 0.01 to 0.9, default=0.2
        The share of the training rows that judges the ants, and stops the final training.
    epochs : a whole number from 0 to 1000000, default=1000
        Epochs of the final training.
    rate : a number from 0.000001 to 10, default=0.01
        The learning rate of the final training.
    patience : a whole number from 0 to 1000000, default=0
        Early stopping: the final training leaves the validation rows out, ends after this many epochs
        without a lower loss on them, and keeps the best weights. 0 is off.
    hidden : a whole number from 0 to 1000, default=0
        Hidden neurons. 0 is the number of attributes plus the number of classes.
    max_hidden : a whole number from 0 to 1000, default=0
        A cap on hidden neurons. 0 is none.
    weight_range : a number from 0.001 to 10, default=0.5
        New weights are uniform within plus or minus this.
    scaling : one of range, standard, default='range'
        `range` scales numbers to [0, 1]; `standard` to mean 0 and variance 1.
    ramps : a whole number from 0 to 64, default=0
        The most extra inputs for each numeric attribute. Each rises from -1 to 1 between two quantiles,
        which lets a network learn thresholds and skewed values quickly.
    activation : one of logistic, tanh, default='logistic'
        The function of hidden neurons.
    output : one of logistic, softmax, default='logistic'
        `logistic` outputs learn by squared error, `softmax` by cross-entropy. A number has a linear
        one.
    decay : a number from 0 to 1000, default=0.0
        Weight decay: after each epoch, weights shrink by this times the learning rate.
    search : a table, or "none", default=None
        The settings that ants choose: each a list of values, or a range such as `{ from = 0.1, to = 2,
        log = true }`.
    search_columns : one of select, construct, both, or "none", default=None
        Whether ants select among the attributes, construct columns from them, or do both.
    search_evaluations : a whole number from 1 to 10000, default=64
        The most ants that are scored.
    search_alpha : a number from 0 to 1, default=1.0
        The chance that an ant follows the pheromone. With 0 the search is random.
    search_ants : a whole number from 1 to 10000, default=8
        The fewest ants of an iteration. More keep more cores busy, and leave the pheromone fewer
        iterations.
    search_metric : text, or "none", default=None
        The score that judges an ant. With "none" it is the target's main one, and for `auto` a smoother
        one.
    inner_folds : a whole number from 2 to 100, or "none", default=None
        The folds of the training rows that judge an ant. With "none" there are five, of which large
        data uses only some.
    preset : one of "small", or None, default=None
        Other defaults for the settings.
    random_state : a whole number, a generator or None, default=1
        The command's `--seed`. None or one of NumPy's generators draws it.
    n_jobs : a whole number or None, default=None
        Threads; -1 is all cores, and None is one. It never changes a result.
    verbose : true or false, default=0
        Whether a fit shows its progress.
    """

    quality: Literal["acc", "cpe", "cpe2", "cpem", "qlf", "ce", "bir"]
    quality_formula: str | None
    power: float
    ants: int
    iterations: int
    convergence: int
    converge_on: Literal["same", "equal", "no-improvement"]
    evaluations: int | None
    colonies: int
    exchange_every: int
    ant_epochs: int
    ant_rate: float
    inherit: bool
    density: float
    policy: Literal["ant-system", "max-min", "rank"]
    depositor: Literal["iteration-best", "best-so-far", "all"]
    deposit_formula: str | None
    alpha: float
    evaporation: float
    min_pheromone: float
    max_pheromone: float
    price: float
    validation: float
    epochs: int
    rate: float
    patience: int
    hidden: int
    max_hidden: int
    weight_range: float
    scaling: Literal["range", "standard"]
    ramps: int
    activation: Literal["logistic", "tanh"]
    output: Literal["logistic", "softmax"]
    decay: float
    search: object | None
    search_columns: Literal["select", "construct", "both"] | None
    search_evaluations: int
    search_alpha: float
    search_ants: int
    search_metric: str | None
    inner_folds: int | None
    preset: Literal["small"] | None
    random_state: int | np.random.RandomState | np.random.Generator | None
    n_jobs: int | None
    verbose: int
    def __init__(
        self,
        *,
        quality: Literal["acc", "cpe", "cpe2", "cpem", "qlf", "ce", "bir"] = "qlf",
        quality_formula: str | None = None,
        power: float = 2.0,
        ants: int = 10,
        iterations: int = 1000,
        convergence: int = 10,
        converge_on: Literal["same", "equal", "no-improvement"] = "same",
        evaluations: int | None = None,
        colonies: int = 1,
        exchange_every: int = 5,
        ant_epochs: int = 10,
        ant_rate: float = 0.05,
        inherit: bool = True,
        density: float = 0.5,
        policy: Literal["ant-system", "max-min", "rank"] = "ant-system",
        depositor: Literal["iteration-best", "best-so-far", "all"] = "iteration-best",
        deposit_formula: str | None = None,
        alpha: float = 1.0,
        evaporation: float = 0.0,
        min_pheromone: float = 0.0,
        max_pheromone: float = 0.0,
        price: float = 0.0,
        validation: float = 0.2,
        epochs: int = 1000,
        rate: float = 0.01,
        patience: int = 0,
        hidden: int = 0,
        max_hidden: int = 0,
        weight_range: float = 0.5,
        scaling: Literal["range", "standard"] = "range",
        ramps: int = 0,
        activation: Literal["logistic", "tanh"] = "logistic",
        output: Literal["logistic", "softmax"] = "logistic",
        decay: float = 0.0,
        search: object | None = None,
        search_columns: Literal["select", "construct", "both"] | None = None,
        search_evaluations: int = 64,
        search_alpha: float = 1.0,
        search_ants: int = 8,
        search_metric: str | None = None,
        inner_folds: int | None = None,
        preset: Literal["small"] | None = None,
        random_state: int | np.random.RandomState | np.random.Generator | None = 1,
        n_jobs: int | None = None,
        verbose: int = 0,
    ) -> None: ...

class MlpClassifier(Classifier):
    r"""A full three-layer network trained by back-propagation: the 2014 paper's baseline, 3L-BP. It takes
    one class a row.

    It is the kind `mlp`.

    Parameters
    ----------
    validation : a number from 0.01 to 0.9, default=0.2
        The share of the training rows that judges the ants, and stops the final training.
    epochs : a whole number from 0 to 1000000, default=1000
        Epochs of the final training.
    rate : a number from 0.000001 to 10, default=0.01
        The learning rate of the final training.
    patience : a whole number from 0 to 1000000, default=0
        Early stopping: the final training leaves the validation rows out, ends after this many epochs
        without a lower loss on them, and keeps the best weights. 0 is off.
    hidden : a whole number from 0 to 1000, default=0
        Hidden neurons. 0 is the number of attributes plus the number of classes.
    max_hidden : a whole number from 0 to 1000, default=0
        A cap on hidden neurons. 0 is none.
    weight_range : a number from 0.001 to 10, default=0.5
        New weights are uniform within plus or minus this.
    scaling : one of range, standard, default='range'
        `range` scales numbers to [0, 1]; `standard` to mean 0 and variance 1.
    ramps : a whole number from 0 to 64, default=0
        The most extra inputs for each numeric attribute. Each rises from -1 to 1 between two quantiles,
        which lets a network learn thresholds and skewed values quickly.
    activation : one of logistic, tanh, default='logistic'
        The function of hidden neurons.
    output : one of logistic, softmax, default='logistic'
        `logistic` outputs learn by squared error, `softmax` by cross-entropy. A number has a linear
        one.
    decay : a number from 0 to 1000, default=0.0
        Weight decay: after each epoch, weights shrink by this times the learning rate.
    search : a table, or "none", default=None
        The settings that ants choose: each a list of values, or a range such as `{ from = 0.1, to = 2,
        log = true }`.
    search_columns : one of select, construct, both, or "none", default=None
        Whether ants select among the attributes, construct columns from them, or do both.
    search_evaluations : a whole number from 1 to 10000, default=64
        The most ants that are scored.
    search_alpha : a number from 0 to 1, default=1.0
        The chance that an ant follows the pheromone. With 0 the search is random.
    search_ants : a whole number from 1 to 10000, default=8
        The fewest ants of an iteration. More keep more cores busy, and leave the pheromone fewer
        iterations.
    search_metric : text, or "none", default=None
        The score that judges an ant. With "none" it is the target's main one, and for `auto` a smoother
        one.
    inner_folds : a whole number from 2 to 100, or "none", default=None
        The folds of the training rows that judge an ant. With "none" there are five, of which large
        data uses only some.
    positive : a class or None, default=None
        The class of interest: for its metrics in `evaluate`, for `threshold`, and for how rules are
        shown.
    threshold : a number from 0 to 1, "f1", "balanced" or None, default=None
        The probability from which `predict` gives the positive class. A word has it chosen on five
        inner folds.
    class_weight : "balanced", a dict from classes to weights, or None, default=None
        Multiplies the weight of each row by that of its class. "balanced" gives all classes the same
        total weight.
    random_state : a whole number, a generator or None, default=1
        The command's `--seed`. None or one of NumPy's generators draws it.
    n_jobs : a whole number or None, default=None
        Threads; -1 is all cores, and None is one. It never changes a result.
    verbose : true or false, default=0
        Whether a fit shows its progress.
    """

    validation: float
    epochs: int
    rate: float
    patience: int
    hidden: int
    max_hidden: int
    weight_range: float
    scaling: Literal["range", "standard"]
    ramps: int
    activation: Literal["logistic", "tanh"]
    output: Literal["logistic", "softmax"]
    decay: float
    search: object | None
    search_columns: Literal["select", "construct", "both"] | None
    search_evaluations: int
    search_alpha: float
    search_ants: int
    search_metric: str | None
    inner_folds: int | None
    positive: object
    threshold: float | Literal["f1", "balanced"] | None
    class_weight: Literal["balanced"] | dict[Any, float] | None
    random_state: int | np.random.RandomState | np.random.Generator | None
    n_jobs: int | None
    verbose: int
    def __init__(
        self,
        *,
        validation: float = 0.2,
        epochs: int = 1000,
        rate: float = 0.01,
        patience: int = 0,
        hidden: int = 0,
        max_hidden: int = 0,
        weight_range: float = 0.5,
        scaling: Literal["range", "standard"] = "range",
        ramps: int = 0,
        activation: Literal["logistic", "tanh"] = "logistic",
        output: Literal["logistic", "softmax"] = "logistic",
        decay: float = 0.0,
        search: object | None = None,
        search_columns: Literal["select", "construct", "both"] | None = None,
        search_evaluations: int = 64,
        search_alpha: float = 1.0,
        search_ants: int = 8,
        search_metric: str | None = None,
        inner_folds: int | None = None,
        positive: object = None,
        threshold: float | Literal["f1", "balanced"] | None = None,
        class_weight: Literal["balanced"] | dict[Any, float] | None = None,
        random_state: int | np.random.RandomState | np.random.Generator | None = 1,
        n_jobs: int | None = None,
        verbose: int = 0,
    ) -> None: ...

class MlpRegressor(Regressor):
    r"""A full three-layer network trained by back-propagation: the 2014 paper's baseline, 3L-BP. It takes a
    number.

    It is the kind `mlp`.

    Parameters
    ----------
    validation : a number from 0.01 to 0.9, default=0.2
        The share of the training rows that judges the ants, and stops the final training.
    epochs : a whole number from 0 to 1000000, default=1000
        Epochs of the final training.
    rate : a number from 0.000001 to 10, default=0.01
        The learning rate of the final training.
    patience : a whole number from 0 to 1000000, default=0
        Early stopping: the final training leaves the validation rows out, ends after this many epochs
        without a lower loss on them, and keeps the best weights. 0 is off.
    hidden : a whole number from 0 to 1000, default=0
        Hidden neurons. 0 is the number of attributes plus the number of classes.
    max_hidden : a whole number from 0 to 1000, default=0
        A cap on hidden neurons. 0 is none.
    weight_range : a number from 0.001 to 10, default=0.5
        New weights are uniform within plus or minus this.
    scaling : one of range, standard, default='range'
        `range` scales numbers to [0, 1]; `standard` to mean 0 and variance 1.
    ramps : a whole number from 0 to 64, default=0
        The most extra inputs for each numeric attribute. Each rises from -1 to 1 between two quantiles,
        which lets a network learn thresholds and skewed values quickly.
    activation : one of logistic, tanh, default='logistic'
        The function of hidden neurons.
    output : one of logistic, softmax, default='logistic'
        `logistic` outputs learn by squared error, `softmax` by cross-entropy. A number has a linear
        one.
    decay : a number from 0 to 1000, default=0.0
        Weight decay: after each epoch, weights shrink by this times the learning rate.
    search : a table, or "none", default=None
        The settings that ants choose: each a list of values, or a range such as `{ from = 0.1, to = 2,
        log = true }`.
    search_columns : one of select, construct, both, or "none", default=None
        Whether ants select among the attributes, construct columns from them, or do both.
    search_evaluations : a whole number from 1 to 10000, default=64
        The most ants that are scored.
    search_alpha : a number from 0 to 1, default=1.0
        The chance that an ant follows the pheromone. With 0 the search is random.
    search_ants : a whole number from 1 to 10000, default=8
        The fewest ants of an iteration. More keep more cores busy, and leave the pheromone fewer
        iterations.
    search_metric : text, or "none", default=None
        The score that judges an ant. With "none" it is the target's main one, and for `auto` a smoother
        one.
    inner_folds : a whole number from 2 to 100, or "none", default=None
        The folds of the training rows that judge an ant. With "none" there are five, of which large
        data uses only some.
    random_state : a whole number, a generator or None, default=1
        The command's `--seed`. None or one of NumPy's generators draws it.
    n_jobs : a whole number or None, default=None
        Threads; -1 is all cores, and None is one. It never changes a result.
    verbose : true or false, default=0
        Whether a fit shows its progress.
    """

    validation: float
    epochs: int
    rate: float
    patience: int
    hidden: int
    max_hidden: int
    weight_range: float
    scaling: Literal["range", "standard"]
    ramps: int
    activation: Literal["logistic", "tanh"]
    output: Literal["logistic", "softmax"]
    decay: float
    search: object | None
    search_columns: Literal["select", "construct", "both"] | None
    search_evaluations: int
    search_alpha: float
    search_ants: int
    search_metric: str | None
    inner_folds: int | None
    random_state: int | np.random.RandomState | np.random.Generator | None
    n_jobs: int | None
    verbose: int
    def __init__(
        self,
        *,
        validation: float = 0.2,
        epochs: int = 1000,
        rate: float = 0.01,
        patience: int = 0,
        hidden: int = 0,
        max_hidden: int = 0,
        weight_range: float = 0.5,
        scaling: Literal["range", "standard"] = "range",
        ramps: int = 0,
        activation: Literal["logistic", "tanh"] = "logistic",
        output: Literal["logistic", "softmax"] = "logistic",
        decay: float = 0.0,
        search: object | None = None,
        search_columns: Literal["select", "construct", "both"] | None = None,
        search_evaluations: int = 64,
        search_alpha: float = 1.0,
        search_ants: int = 8,
        search_metric: str | None = None,
        inner_folds: int | None = None,
        random_state: int | np.random.RandomState | np.random.Generator | None = 1,
        n_jobs: int | None = None,
        verbose: int = 0,
    ) -> None: ...

class AcoRClassifier(Classifier):
    r"""A full three-layer network whose weights ants draw from an archive: ACO_R (Socha and Blum, 2007). It
    takes one class a row.

    It is the kind `aco-r`.

    Parameters
    ----------
    quality : one of acc, cpe, cpe2, cpem, qlf, ce, bir, default='qlf'
        How an ant's network is judged on the validation rows, or in `aco-r` on all. For a number it is
        always R².
    quality_formula : text, or "none", default=None
        A quality of your own: the mean of this over the rows that judge an ant, such as `1 - (1 -
        p)^3`.
    power : a number from 0.1 to 100, default=2.0
        The power k of `cpe2`.
    ants : a whole number from 1 to 1000, default=16
        Ants in an iteration of one colony.
    iterations : a whole number from 1 to 100000, default=500
        The most iterations of a colony.
    convergence : a whole number from 1 to 100000, default=100
        A colony has converged once `converge_on` has held for this many iterations.
    converge_on : one of same, equal, no-improvement, default='no-improvement'
        `same`: the iteration's best repeats. `equal`: it ties with the best-so-far. `no-improvement`:
        the best-so-far stands.
    evaluations : a whole number from 1 to 1000000, or "none", default=None
        The ants of all colonies together, up to a whole iteration. It takes the place of `iterations`
        and `convergence`.
    ant_epochs : a whole number from 0 to 10000, default=0
        Epochs that an ant's network trains for.
    ant_rate : a number from 0.000001 to 10, default=0.05
        The learning rate of an ant's network.
    epochs : a whole number from 0 to 1000000, default=0
        Epochs of the final training.
    rate : a number from 0.000001 to 10, default=0.01
        The learning rate of the final training.
    hidden : a whole number from 0 to 1000, default=0
        Hidden neurons. 0 is the number of attributes plus the number of classes.
    max_hidden : a whole number from 0 to 1000, default=0
        A cap on hidden neurons. 0 is none.
    weight_range : a number from 0.001 to 10, default=1.0
        New weights are uniform within plus or minus this.
    scaling : one of range, standard, default='range'
        `range` scales numbers to [0, 1]; `standard` to mean 0 and variance 1.
    ramps : a whole number from 0 to 64, default=0
        The most extra inputs for each numeric attribute. Each rises from -1 to 1 between two quantiles,
        which lets a network learn thresholds and skewed values quickly.
    activation : one of logistic, tanh, default='logistic'
        The function of hidden neurons.
    output : one of logistic, softmax, default='logistic'
        `logistic` outputs learn by squared error, `softmax` by cross-entropy. A number has a linear
        one.
    decay : a number from 0 to 1000, default=0.0
        Weight decay: after each epoch, weights shrink by this times the learning rate.
    archive_size : a whole number from 0 to 1000, default=96
        The best solutions that an archive keeps: the papers' k. With 0, ants draw at random.
    locality : a number from 0.000001 to 1000, default=0.05
        The smaller it is, the more the archive's best solutions guide: the papers' q.
    spread : a number from 0 to 10, default=0.68
        How far an ant strays from its guide, as a multiple of the mean distance within the archive: the
        papers' xi.
    search : a table, or "none", default=None
        The settings that ants choose: each a list of values, or a range such as `{ from = 0.1, to = 2,
        log = true }`.
    search_columns : one of select, construct, both, or "none", default=None
        Whether ants select among the attributes, construct columns from them, or do both.
    search_evaluations : a whole number from 1 to 10000, default=64
        The most ants that are scored.
    search_alpha : a number from 0 to 1, default=1.0
        The chance that an ant follows the pheromone. With 0 the search is random.
    search_ants : a whole number from 1 to 10000, default=8
        The fewest ants of an iteration. More keep more cores busy, and leave the pheromone fewer
        iterations.
    search_metric : text, or "none", default=None
        The score that judges an ant. With "none" it is the target's main one, and for `auto` a smoother
        one.
    inner_folds : a whole number from 2 to 100, or "none", default=None
        The folds of the training rows that judge an ant. With "none" there are five, of which large
        data uses only some.
    preset : one of "back-propagation", or None, default=None
        Other defaults for the settings.
    positive : a class or None, default=None
        The class of interest: for its metrics in `evaluate`, for `threshold`, and for how rules are
        shown.
    threshold : a number from 0 to 1, "f1", "balanced" or None, default=None
        The probability from which `predict` gives the positive class. A word has it chosen on five
        inner folds.
    class_weight : "balanced", a dict from classes to weights, or None, default=None
        Multiplies the weight of each row by that of its class. "balanced" gives all classes the same
        total weight.
    random_state : a whole number, a generator or None, default=1
        The command's `--seed`. None or one of NumPy's generators draws it.
    n_jobs : a whole number or None, default=None
        Threads; -1 is all cores, and None is one. It never changes a result.
    verbose : true or false, default=0
        Whether a fit shows its progress.
    """

    quality: Literal["acc", "cpe", "cpe2", "cpem", "qlf", "ce", "bir"]
    quality_formula: str | None
    power: float
    ants: int
    iterations: int
    convergence: int
    converge_on: Literal["same", "equal", "no-improvement"]
    evaluations: int | None
    ant_epochs: int
    ant_rate: float
    epochs: int
    rate: float
    hidden: int
    max_hidden: int
    weight_range: float
    scaling: Literal["range", "standard"]
    ramps: int
    activation: Literal["logistic", "tanh"]
    output: Literal["logistic", "softmax"]
    decay: float
    archive_size: int
    locality: float
    spread: float
    search: object | None
    search_columns: Literal["select", "construct", "both"] | None
    search_evaluations: int
    search_alpha: float
    search_ants: int
    search_metric: str | None
    inner_folds: int | None
    preset: Literal["back-propagation"] | None
    positive: object
    threshold: float | Literal["f1", "balanced"] | None
    class_weight: Literal["balanced"] | dict[Any, float] | None
    random_state: int | np.random.RandomState | np.random.Generator | None
    n_jobs: int | None
    verbose: int
    def __init__(
        self,
        *,
        quality: Literal["acc", "cpe", "cpe2", "cpem", "qlf", "ce", "bir"] = "qlf",
        quality_formula: str | None = None,
        power: float = 2.0,
        ants: int = 16,
        iterations: int = 500,
        convergence: int = 100,
        converge_on: Literal["same", "equal", "no-improvement"] = "no-improvement",
        evaluations: int | None = None,
        ant_epochs: int = 0,
        ant_rate: float = 0.05,
        epochs: int = 0,
        rate: float = 0.01,
        hidden: int = 0,
        max_hidden: int = 0,
        weight_range: float = 1.0,
        scaling: Literal["range", "standard"] = "range",
        ramps: int = 0,
        activation: Literal["logistic", "tanh"] = "logistic",
        output: Literal["logistic", "softmax"] = "logistic",
        decay: float = 0.0,
        archive_size: int = 96,
        locality: float = 0.05,
        spread: float = 0.68,
        search: object | None = None,
        search_columns: Literal["select", "construct", "both"] | None = None,
        search_evaluations: int = 64,
        search_alpha: float = 1.0,
        search_ants: int = 8,
        search_metric: str | None = None,
        inner_folds: int | None = None,
        preset: Literal["back-propagation"] | None = None,
        positive: object = None,
        threshold: float | Literal["f1", "balanced"] | None = None,
        class_weight: Literal["balanced"] | dict[Any, float] | None = None,
        random_state: int | np.random.RandomState | np.random.Generator | None = 1,
        n_jobs: int | None = None,
        verbose: int = 0,
    ) -> None: ...

class AcoRRegressor(Regressor):
    r"""A full three-layer network whose weights ants draw from an archive: ACO_R (Socha and Blum, 2007). It
    takes a number.

    It is the kind `aco-r`.

    Parameters
    ----------
    quality : one of acc, cpe, cpe2, cpem, qlf, ce, bir, default='qlf'
        How an ant's network is judged on the validation rows, or in `aco-r` on all. For a number it is
        always R².
    quality_formula : text, or "none", default=None
        A quality of your own: the mean of this over the rows that judge an ant, such as `1 - (1 -
        p)^3`.
    power : a number from 0.1 to 100, default=2.0
        The power k of `cpe2`.
    ants : a whole number from 1 to 1000, default=16
        Ants in an iteration of one colony.
    iterations : a whole number from 1 to 100000, default=500
        The most iterations of a colony.
    convergence : a whole number from 1 to 100000, default=100
        A colony has converged once `converge_on` has held for this many iterations.
    converge_on : one of same, equal, no-improvement, default='no-improvement'
        `same`: the iteration's best repeats. `equal`: it ties with the best-so-far. `no-improvement`:
        the best-so-far stands.
    evaluations : a whole number from 1 to 1000000, or "none", default=None
        The ants of all colonies together, up to a whole iteration. It takes the place of `iterations`
        and `convergence`.
    ant_epochs : a whole number from 0 to 10000, default=0
        Epochs that an ant's network trains for.
    ant_rate : a number from 0.000001 to 10, default=0.05
        The learning rate of an ant's network.
    epochs : a whole number from 0 to 1000000, default=0
        Epochs of the final training.
    rate : a number from 0.000001 to 10, default=0.01
        The learning rate of the final training.
    hidden : a whole number from 0 to 1000, default=0
        Hidden neurons. 0 is the number of attributes plus the number of classes.
    max_hidden : a whole number from 0 to 1000, default=0
        A cap on hidden neurons. 0 is none.
    weight_range : a number from 0.001 to 10, default=1.0
        New weights are uniform within plus or minus this.
    scaling : one of range, standard, default='range'
        `range` scales numbers to [0, 1]; `standard` to mean 0 and variance 1.
    ramps : a whole number from 0 to 64, default=0
        The most extra inputs for each numeric attribute. Each rises from -1 to 1 between two quantiles,
        which lets a network learn thresholds and skewed values quickly.
    activation : one of logistic, tanh, default='logistic'
        The function of hidden neurons.
    output : one of logistic, softmax, default='logistic'
        `logistic` outputs learn by squared error, `softmax` by cross-entropy. A number has a linear
        one.
    decay : a number from 0 to 1000, default=0.0
        Weight decay: after each epoch, weights shrink by this times the learning rate.
    archive_size : a whole number from 0 to 1000, default=96
        The best solutions that an archive keeps: the papers' k. With 0, ants draw at random.
    locality : a number from 0.000001 to 1000, default=0.05
        The smaller it is, the more the archive's best solutions guide: the papers' q.
    spread : a number from 0 to 10, default=0.68
        How far an ant strays from its guide, as a multiple of the mean distance within the archive: the
        papers' xi.
    search : a table, or "none", default=None
        The settings that ants choose: each a list of values, or a range such as `{ from = 0.1, to = 2,
        log = true }`.
    search_columns : one of select, construct, both, or "none", default=None
        Whether ants select among the attributes, construct columns from them, or do both.
    search_evaluations : a whole number from 1 to 10000, default=64
        The most ants that are scored.
    search_alpha : a number from 0 to 1, default=1.0
        The chance that an ant follows the pheromone. With 0 the search is random.
    search_ants : a whole number from 1 to 10000, default=8
        The fewest ants of an iteration. More keep more cores busy, and leave the pheromone fewer
        iterations.
    search_metric : text, or "none", default=None
        The score that judges an ant. With "none" it is the target's main one, and for `auto` a smoother
        one.
    inner_folds : a whole number from 2 to 100, or "none", default=None
        The folds of the training rows that judge an ant. With "none" there are five, of which large
        data uses only some.
    preset : one of "back-propagation", or None, default=None
        Other defaults for the settings.
    random_state : a whole number, a generator or None, default=1
        The command's `--seed`. None or one of NumPy's generators draws it.
    n_jobs : a whole number or None, default=None
        Threads; -1 is all cores, and None is one. It never changes a result.
    verbose : true or false, default=0
        Whether a fit shows its progress.
    """

    quality: Literal["acc", "cpe", "cpe2", "cpem", "qlf", "ce", "bir"]
    quality_formula: str | None
    power: float
    ants: int
    iterations: int
    convergence: int
    converge_on: Literal["same", "equal", "no-improvement"]
    evaluations: int | None
    ant_epochs: int
    ant_rate: float
    epochs: int
    rate: float
    hidden: int
    max_hidden: int
    weight_range: float
    scaling: Literal["range", "standard"]
    ramps: int
    activation: Literal["logistic", "tanh"]
    output: Literal["logistic", "softmax"]
    decay: float
    archive_size: int
    locality: float
    spread: float
    search: object | None
    search_columns: Literal["select", "construct", "both"] | None
    search_evaluations: int
    search_alpha: float
    search_ants: int
    search_metric: str | None
    inner_folds: int | None
    preset: Literal["back-propagation"] | None
    random_state: int | np.random.RandomState | np.random.Generator | None
    n_jobs: int | None
    verbose: int
    def __init__(
        self,
        *,
        quality: Literal["acc", "cpe", "cpe2", "cpem", "qlf", "ce", "bir"] = "qlf",
        quality_formula: str | None = None,
        power: float = 2.0,
        ants: int = 16,
        iterations: int = 500,
        convergence: int = 100,
        converge_on: Literal["same", "equal", "no-improvement"] = "no-improvement",
        evaluations: int | None = None,
        ant_epochs: int = 0,
        ant_rate: float = 0.05,
        epochs: int = 0,
        rate: float = 0.01,
        hidden: int = 0,
        max_hidden: int = 0,
        weight_range: float = 1.0,
        scaling: Literal["range", "standard"] = "range",
        ramps: int = 0,
        activation: Literal["logistic", "tanh"] = "logistic",
        output: Literal["logistic", "softmax"] = "logistic",
        decay: float = 0.0,
        archive_size: int = 96,
        locality: float = 0.05,
        spread: float = 0.68,
        search: object | None = None,
        search_columns: Literal["select", "construct", "both"] | None = None,
        search_evaluations: int = 64,
        search_alpha: float = 1.0,
        search_ants: int = 8,
        search_metric: str | None = None,
        inner_folds: int | None = None,
        preset: Literal["back-propagation"] | None = None,
        random_state: int | np.random.RandomState | np.random.Generator | None = 1,
        n_jobs: int | None = None,
        verbose: int = 0,
    ) -> None: ...

class AnnCommitteeClassifier(Classifier):
    r"""Networks that vote. Each is the best of a short random search of topologies, with no pheromone. It
    takes one class a row.

    It is the kind `ann-committee`.

    Parameters
    ----------
    quality : one of acc, cpe, cpe2, cpem, qlf, ce, bir, default='ce'
        How an ant's network is judged on the validation rows, or in `aco-r` on all. For a number it is
        always R².
    quality_formula : text, or "none", default=None
        A quality of your own: the mean of this over the rows that judge an ant, such as `1 - (1 -
        p)^3`.
    power : a number from 0.1 to 100, default=2.0
        The power k of `cpe2`.
    ants : a whole number from 1 to 1000, default=4
        Ants in an iteration of one colony.
    iterations : a whole number from 1 to 100000, default=8
        The most iterations of a colony.
    convergence : a whole number from 1 to 100000, default=10
        A colony has converged once `converge_on` has held for this many iterations.
    converge_on : one of same, equal, no-improvement, default='same'
        `same`: the iteration's best repeats. `equal`: it ties with the best-so-far. `no-improvement`:
        the best-so-far stands.
    evaluations : a whole number from 1 to 1000000, or "none", default=None
        The ants of all colonies together, up to a whole iteration. It takes the place of `iterations`
        and `convergence`.
    colonies : a whole number from 1 to 256, default=1
        Islands that search side by side.
    exchange_every : a whole number from 1 to 100000, default=5
        Iterations between the meetings of islands.
    ant_epochs : a whole number from 0 to 10000, default=3
        Epochs that an ant's network trains for.
    ant_rate : a number from 0.000001 to 10, default=0.02
        The learning rate of an ant's network.
    inherit : bool, default=True
        Whether an ant starts from the best-so-far's weights, on the connections that they share.
    density : a number from 0.001 to 0.999, default=0.7
        The chance of each connection before any pheromone is laid.
    price : a number from 0 to 100, default=0.0
        The penalty for size. An ant's quality falls by this times its share of all possible
        connections.
    validation : a number from 0.01 to 0.9, default=0.2
        The share of the training rows that judges the ants, and stops the final training.
    epochs : a whole number from 0 to 1000000, default=100
        Epochs of the final training.
    rate : a number from 0.000001 to 10, default=0.005
        The learning rate of the final training.
    patience : a whole number from 0 to 1000000, default=0
        Early stopping: the final training leaves the validation rows out, ends after this many epochs
        without a lower loss on them, and keeps the best weights. 0 is off.
    hidden : a whole number from 0 to 1000, default=24
        Hidden neurons. 0 is the number of attributes plus the number of classes.
    max_hidden : a whole number from 0 to 1000, default=0
        A cap on hidden neurons. 0 is none.
    weight_range : a number from 0.001 to 10, default=0.5
        New weights are uniform within plus or minus this.
    scaling : one of range, standard, default='standard'
        `range` scales numbers to [0, 1]; `standard` to mean 0 and variance 1.
    ramps : a whole number from 0 to 64, default=3
        The most extra inputs for each numeric attribute. Each rises from -1 to 1 between two quantiles,
        which lets a network learn thresholds and skewed values quickly.
    activation : one of logistic, tanh, default='tanh'
        The function of hidden neurons.
    output : one of logistic, softmax, default='softmax'
        `logistic` outputs learn by squared error, `softmax` by cross-entropy. A number has a linear
        one.
    decay : a number from 0 to 1000, default=4.0
        Weight decay: after each epoch, weights shrink by this times the learning rate.
    members : a whole number from 1 to 256, default=16
        Networks that vote, each from a search with its own learning and validation rows.
    work_rows : a whole number from 0 to 1000000000, default=0
        Limits the work to that of this many rows. On more, `epochs`, `iterations` and then `ants`
        shrink in proportion. 0 is off.
    search : a table, or "none", default=None
        The settings that ants choose: each a list of values, or a range such as `{ from = 0.1, to = 2,
        log = true }`.
    search_columns : one of select, construct, both, or "none", default=None
        Whether ants select among the attributes, construct columns from them, or do both.
    search_evaluations : a whole number from 1 to 10000, default=64
        The most ants that are scored.
    search_alpha : a number from 0 to 1, default=1.0
        The chance that an ant follows the pheromone. With 0 the search is random.
    search_ants : a whole number from 1 to 10000, default=8
        The fewest ants of an iteration. More keep more cores busy, and leave the pheromone fewer
        iterations.
    search_metric : text, or "none", default=None
        The score that judges an ant. With "none" it is the target's main one, and for `auto` a smoother
        one.
    inner_folds : a whole number from 2 to 100, or "none", default=None
        The folds of the training rows that judge an ant. With "none" there are five, of which large
        data uses only some.
    preset : one of "fast", or None, default=None
        Other defaults for the settings.
    positive : a class or None, default=None
        The class of interest: for its metrics in `evaluate`, for `threshold`, and for how rules are
        shown.
    threshold : a number from 0 to 1, "f1", "balanced" or None, default=None
        The probability from which `predict` gives the positive class. A word has it chosen on five
        inner folds.
    class_weight : "balanced", a dict from classes to weights, or None, default=None
        Multiplies the weight of each row by that of its class. "balanced" gives all classes the same
        total weight.
    random_state : a whole number, a generator or None, default=1
        The command's `--seed`. None or one of NumPy's generators draws it.
    n_jobs : a whole number or None, default=None
        Threads; -1 is all cores, and None is one. It never changes a result.
    verbose : true or false, default=0
        Whether a fit shows its progress.
    """

    quality: Literal["acc", "cpe", "cpe2", "cpem", "qlf", "ce", "bir"]
    quality_formula: str | None
    power: float
    ants: int
    iterations: int
    convergence: int
    converge_on: Literal["same", "equal", "no-improvement"]
    evaluations: int | None
    colonies: int
    exchange_every: int
    ant_epochs: int
    ant_rate: float
    inherit: bool
    density: float
    price: float
    validation: float
    epochs: int
    rate: float
    patience: int
    hidden: int
    max_hidden: int
    weight_range: float
    scaling: Literal["range", "standard"]
    ramps: int
    activation: Literal["logistic", "tanh"]
    output: Literal["logistic", "softmax"]
    decay: float
    members: int
    work_rows: int
    search: object | None
    search_columns: Literal["select", "construct", "both"] | None
    search_evaluations: int
    search_alpha: float
    search_ants: int
    search_metric: str | None
    inner_folds: int | None
    preset: Literal["fast"] | None
    positive: object
    threshold: float | Literal["f1", "balanced"] | None
    class_weight: Literal["balanced"] | dict[Any, float] | None
    random_state: int | np.random.RandomState | np.random.Generator | None
    n_jobs: int | None
    verbose: int
    def __init__(
        self,
        *,
        quality: Literal["acc", "cpe", "cpe2", "cpem", "qlf", "ce", "bir"] = "ce",
        quality_formula: str | None = None,
        power: float = 2.0,
        ants: int = 4,
        iterations: int = 8,
        convergence: int = 10,
        converge_on: Literal["same", "equal", "no-improvement"] = "same",
        evaluations: int | None = None,
        colonies: int = 1,
        exchange_every: int = 5,
        ant_epochs: int = 3,
        ant_rate: float = 0.02,
        inherit: bool = True,
        density: float = 0.7,
        price: float = 0.0,
        validation: float = 0.2,
        epochs: int = 100,
        rate: float = 0.005,
        patience: int = 0,
        hidden: int = 24,
        max_hidden: int = 0,
        weight_range: float = 0.5,
        scaling: Literal["range", "standard"] = "standard",
        ramps: int = 3,
        activation: Literal["logistic", "tanh"] = "tanh",
        output: Literal["logistic", "softmax"] = "softmax",
        decay: float = 4.0,
        members: int = 16,
        work_rows: int = 0,
        search: object | None = None,
        search_columns: Literal["select", "construct", "both"] | None = None,
        search_evaluations: int = 64,
        search_alpha: float = 1.0,
        search_ants: int = 8,
        search_metric: str | None = None,
        inner_folds: int | None = None,
        preset: Literal["fast"] | None = None,
        positive: object = None,
        threshold: float | Literal["f1", "balanced"] | None = None,
        class_weight: Literal["balanced"] | dict[Any, float] | None = None,
        random_state: int | np.random.RandomState | np.random.Generator | None = 1,
        n_jobs: int | None = None,
        verbose: int = 0,
    ) -> None: ...

class AnnCommitteeRegressor(Regressor):
    r"""Networks that vote. Each is the best of a short random search of topologies, with no pheromone. It
    takes a number.

    It is the kind `ann-committee`.

    Parameters
    ----------
    quality : one of acc, cpe, cpe2, cpem, qlf, ce, bir, default='ce'
        How an ant's network is judged on the validation rows, or in `aco-r` on all. For a number it is
        always R².
    quality_formula : text, or "none", default=None
        A quality of your own: the mean of this over the rows that judge an ant, such as `1 - (1 -
        p)^3`.
    power : a number from 0.1 to 100, default=2.0
        The power k of `cpe2`.
    ants : a whole number from 1 to 1000, default=4
        Ants in an iteration of one colony.
    iterations : a whole number from 1 to 100000, default=8
        The most iterations of a colony.
    convergence : a whole number from 1 to 100000, default=10
        A colony has converged once `converge_on` has held for this many iterations.
    converge_on : one of same, equal, no-improvement, default='same'
        `same`: the iteration's best repeats. `equal`: it ties with the best-so-far. `no-improvement`:
        the best-so-far stands.
    evaluations : a whole number from 1 to 1000000, or "none", default=None
        The ants of all colonies together, up to a whole iteration. It takes the place of `iterations`
        and `convergence`.
    colonies : a whole number from 1 to 256, default=1
        Islands that search side by side.
    exchange_every : a whole number from 1 to 100000, default=5
        Iterations between the meetings of islands.
    ant_epochs : a whole number from 0 to 10000, default=3
        Epochs that an ant's network trains for.
    ant_rate : a number from 0.000001 to 10, default=0.02
        The learning rate of an ant's network.
    inherit : bool, default=True
        Whether an ant starts from the best-so-far's weights, on the connections that they share.
    density : a number from 0.001 to 0.999, default=0.7
        The chance of each connection before any pheromone is laid.
    price : a number from 0 to 100, default=0.0
        The penalty for size. An ant's quality falls by this times its share of all possible
        connections.
    validation : a number from 0.01 to 0.9, default=0.2
        The share of the training rows that judges the ants, and stops the final training.
    epochs : a whole number from 0 to 1000000, default=100
        Epochs of the final training.
    rate : a number from 0.000001 to 10, default=0.005
        The learning rate of the final training.
    patience : a whole number from 0 to 1000000, default=0
        Early stopping: the final training leaves the validation rows out, ends after this many epochs
        without a lower loss on them, and keeps the best weights. 0 is off.
    hidden : a whole number from 0 to 1000, default=24
        Hidden neurons. 0 is the number of attributes plus the number of classes.
    max_hidden : a whole number from 0 to 1000, default=0
        A cap on hidden neurons. 0 is none.
    weight_range : a number from 0.001 to 10, default=0.5
        New weights are uniform within plus or minus this.
    scaling : one of range, standard, default='standard'
        `range` scales numbers to [0, 1]; `standard` to mean 0 and variance 1.
    ramps : a whole number from 0 to 64, default=3
        The most extra inputs for each numeric attribute. Each rises from -1 to 1 between two quantiles,
        which lets a network learn thresholds and skewed values quickly.
    activation : one of logistic, tanh, default='tanh'
        The function of hidden neurons.
    output : one of logistic, softmax, default='softmax'
        `logistic` outputs learn by squared error, `softmax` by cross-entropy. A number has a linear
        one.
    decay : a number from 0 to 1000, default=4.0
        Weight decay: after each epoch, weights shrink by this times the learning rate.
    members : a whole number from 1 to 256, default=16
        Networks that vote, each from a search with its own learning and validation rows.
    work_rows : a whole number from 0 to 1000000000, default=0
        Limits the work to that of this many rows. On more, `epochs`, `iterations` and then `ants`
        shrink in proportion. 0 is off.
    search : a table, or "none", default=None
        The settings that ants choose: each a list of values, or a range such as `{ from = 0.1, to = 2,
        log = true }`.
    search_columns : one of select, construct, both, or "none", default=None
        Whether ants select among the attributes, construct columns from them, or do both.
    search_evaluations : a whole number from 1 to 10000, default=64
        The most ants that are scored.
    search_alpha : a number from 0 to 1, default=1.0
        The chance that an ant follows the pheromone. With 0 the search is random.
    search_ants : a whole number from 1 to 10000, default=8
        The fewest ants of an iteration. More keep more cores busy, and leave the pheromone fewer
        iterations.
    search_metric : text, or "none", default=None
        The score that judges an ant. With "none" it is the target's main one, and for `auto` a smoother
        one.
    inner_folds : a whole number from 2 to 100, or "none", default=None
        The folds of the training rows that judge an ant. With "none" there are five, of which large
        data uses only some.
    preset : one of "fast", or None, default=None
        Other defaults for the settings.
    random_state : a whole number, a generator or None, default=1
        The command's `--seed`. None or one of NumPy's generators draws it.
    n_jobs : a whole number or None, default=None
        Threads; -1 is all cores, and None is one. It never changes a result.
    verbose : true or false, default=0
        Whether a fit shows its progress.
    """

    quality: Literal["acc", "cpe", "cpe2", "cpem", "qlf", "ce", "bir"]
    quality_formula: str | None
    power: float
    ants: int
    iterations: int
    convergence: int
    converge_on: Literal["same", "equal", "no-improvement"]
    evaluations: int | None
    colonies: int
    exchange_every: int
    ant_epochs: int
    ant_rate: float
    inherit: bool
    density: float
    price: float
    validation: float
    epochs: int
    rate: float
    patience: int
    hidden: int
    max_hidden: int
    weight_range: float
    scaling: Literal["range", "standard"]
    ramps: int
    activation: Literal["logistic", "tanh"]
    output: Literal["logistic", "softmax"]
    decay: float
    members: int
    work_rows: int
    search: object | None
    search_columns: Literal["select", "construct", "both"] | None
    search_evaluations: int
    search_alpha: float
    search_ants: int
    search_metric: str | None
    inner_folds: int | None
    preset: Literal["fast"] | None
    random_state: int | np.random.RandomState | np.random.Generator | None
    n_jobs: int | None
    verbose: int
    def __init__(
        self,
        *,
        quality: Literal["acc", "cpe", "cpe2", "cpem", "qlf", "ce", "bir"] = "ce",
        quality_formula: str | None = None,
        power: float = 2.0,
        ants: int = 4,
        iterations: int = 8,
        convergence: int = 10,
        converge_on: Literal["same", "equal", "no-improvement"] = "same",
        evaluations: int | None = None,
        colonies: int = 1,
        exchange_every: int = 5,
        ant_epochs: int = 3,
        ant_rate: float = 0.02,
        inherit: bool = True,
        density: float = 0.7,
        price: float = 0.0,
        validation: float = 0.2,
        epochs: int = 100,
        rate: float = 0.005,
        patience: int = 0,
        hidden: int = 24,
        max_hidden: int = 0,
        weight_range: float = 0.5,
        scaling: Literal["range", "standard"] = "standard",
        ramps: int = 3,
        activation: Literal["logistic", "tanh"] = "tanh",
        output: Literal["logistic", "softmax"] = "softmax",
        decay: float = 4.0,
        members: int = 16,
        work_rows: int = 0,
        search: object | None = None,
        search_columns: Literal["select", "construct", "both"] | None = None,
        search_evaluations: int = 64,
        search_alpha: float = 1.0,
        search_ants: int = 8,
        search_metric: str | None = None,
        inner_folds: int | None = None,
        preset: Literal["fast"] | None = None,
        random_state: int | np.random.RandomState | np.random.Generator | None = 1,
        n_jobs: int | None = None,
        verbose: int = 0,
    ) -> None: ...

class HmNetworkClassifier(Classifier):
    r"""Networks of full layers, with embeddings for tables. No class gets more than its parents. It takes
    one class a row or a hierarchy of classes or a set of labels.

    It is the kind `hm-network`.

    Parameters
    ----------
    layers : a whole number from 1 to 8, or "none", default=None
        Hidden layers. With "none", trials on the validation rows choose.
    hidden : a whole number from 1 to 8192, or "none", default=None
        Neurons in each hidden layer. With "none" it is 512 for several classes a row, and otherwise 16
        to 128.
    dropout : a number from 0 to 0.95, or "none", default=None
        The chance that a hidden neuron is left out for a row in training. With "none", the trials
        choose.
    input_dropout : a number from 0 to 0.95, or "none", default=None
        The chance that an input is left out for a row in training. With "none", the trials choose.
    epochs : a whole number from 1 to 100000, or "none", default=None
        Passes over the training rows. With "none", as many as were best in the trial.
    max_epochs : a whole number from 1 to 100000, or "none", default=None
        The most epochs of a trial. With "none" it is 200, or fewer on large data.
    validation : a number from 0.01 to 0.9, or "none", default=None
        The share of the training rows that judges a trial. With "none" it is 0.2 for several classes a
        row, unless the dataset has a validation file, and otherwise about 0.1.
    members : a whole number from 1 to 100, or "none", default=None
        With one class or a number a row: the networks that are averaged. With "none", fewer as the data
        grows.
    effort : a number from 0.01 to 100, default=1.0
        About how much work the defaults take, as a multiple of the usual. Below 0.5 only one recipe is
        tried.
    batch : a whole number from 1 to 4096, or "none", default=None
        Rows in a batch. With "none" it is 64 for several classes a row, and otherwise 32 to 256.
    rate : a number from 0.000001 to 0.1, or "none", default=None
        Adam's learning rate. With "none" it is 0.002 for several classes a row, and otherwise 0.005 to
        0.01.
    decay : a number from 0 to 5, or "none", default=None
        Weight decay: in each step, weights shrink by this times the learning rate. With "none" it is
        about 0.1.
    embedding_decay : a number from 0 to 9, or "none", default=None
        The weight decay of the embeddings, which silences columns that tell little. With "none", the
        trials choose.
    min_rows : a whole number from 1 to 1000000000, default=3
        With several classes a row, one with fewer training rows gets no output, and keeps a fixed share
        of its parent's probability.
    max_outputs : a whole number from 1 to 200000, default=4096
        With several classes a row, the most outputs. They go to the commonest classes.
    search : a table, or "none", default=None
        The settings that ants choose: each a list of values, or a range such as `{ from = 0.1, to = 2,
        log = true }`.
    search_columns : one of select, construct, both, or "none", default=None
        Whether ants select among the attributes, construct columns from them, or do both.
    search_evaluations : a whole number from 1 to 10000, default=64
        The most ants that are scored.
    search_alpha : a number from 0 to 1, default=1.0
        The chance that an ant follows the pheromone. With 0 the search is random.
    search_ants : a whole number from 1 to 10000, default=8
        The fewest ants of an iteration. More keep more cores busy, and leave the pheromone fewer
        iterations.
    search_metric : text, or "none", default=None
        The score that judges an ant. With "none" it is the target's main one, and for `auto` a smoother
        one.
    inner_folds : a whole number from 2 to 100, or "none", default=None
        The folds of the training rows that judge an ant. With "none" there are five, of which large
        data uses only some.
    preset : one of "fast", or None, default=None
        Other defaults for the settings.
    hierarchy : edges or a path, default=None
        The classes' parents: pairs of a parent and a child, or the path of a file of such or of an .obo
        ontology.
    positive : a class or None, default=None
        The class of interest: for its metrics in `evaluate`, for `threshold`, and for how rules are
        shown.
    threshold : a number from 0 to 1, "f1", "balanced" or None, default=None
        The probability from which `predict` gives the positive class. A word has it chosen on five
        inner folds.
    class_weight : "balanced", a dict from classes to weights, or None, default=None
        Multiplies the weight of each row by that of its class. "balanced" gives all classes the same
        total weight.
    random_state : a whole number, a generator or None, default=1
        The command's `--seed`. None or one of NumPy's generators draws it.
    n_jobs : a whole number or None, default=None
        Threads; -1 is all cores, and None is one. It never changes a result.
    verbose : true or false, default=0
        Whether a fit shows its progress.
    """

    layers: int | None
    hidden: int | None
    dropout: float | None
    input_dropout: float | None
    epochs: int | None
    max_epochs: int | None
    validation: float | None
    members: int | None
    effort: float
    batch: int | None
    rate: float | None
    decay: float | None
    embedding_decay: float | None
    min_rows: int
    max_outputs: int
    search: object | None
    search_columns: Literal["select", "construct", "both"] | None
    search_evaluations: int
    search_alpha: float
    search_ants: int
    search_metric: str | None
    inner_folds: int | None
    preset: Literal["fast"] | None
    hierarchy: Hierarchy | None
    positive: object
    threshold: float | Literal["f1", "balanced"] | None
    class_weight: Literal["balanced"] | dict[Any, float] | None
    random_state: int | np.random.RandomState | np.random.Generator | None
    n_jobs: int | None
    verbose: int
    def __init__(
        self,
        *,
        layers: int | None = None,
        hidden: int | None = None,
        dropout: float | None = None,
        input_dropout: float | None = None,
        epochs: int | None = None,
        max_epochs: int | None = None,
        validation: float | None = None,
        members: int | None = None,
        effort: float = 1.0,
        batch: int | None = None,
        rate: float | None = None,
        decay: float | None = None,
        embedding_decay: float | None = None,
        min_rows: int = 3,
        max_outputs: int = 4096,
        search: object | None = None,
        search_columns: Literal["select", "construct", "both"] | None = None,
        search_evaluations: int = 64,
        search_alpha: float = 1.0,
        search_ants: int = 8,
        search_metric: str | None = None,
        inner_folds: int | None = None,
        preset: Literal["fast"] | None = None,
        hierarchy: Hierarchy | None = None,
        positive: object = None,
        threshold: float | Literal["f1", "balanced"] | None = None,
        class_weight: Literal["balanced"] | dict[Any, float] | None = None,
        random_state: int | np.random.RandomState | np.random.Generator | None = 1,
        n_jobs: int | None = None,
        verbose: int = 0,
    ) -> None: ...

class HmNetworkRegressor(Regressor):
    r"""Networks of full layers, with embeddings for tables. No class gets more than its parents. It takes a
    number.

    It is the kind `hm-network`.

    Parameters
    ----------
    layers : a whole number from 1 to 8, or "none", default=None
        Hidden layers. With "none", trials on the validation rows choose.
    hidden : a whole number from 1 to 8192, or "none", default=None
        Neurons in each hidden layer. With "none" it is 512 for several classes a row, and otherwise 16
        to 128.
    dropout : a number from 0 to 0.95, or "none", default=None
        The chance that a hidden neuron is left out for a row in training. With "none", the trials
        choose.
    input_dropout : a number from 0 to 0.95, or "none", default=None
        The chance that an input is left out for a row in training. With "none", the trials choose.
    epochs : a whole number from 1 to 100000, or "none", default=None
        Passes over the training rows. With "none", as many as were best in the trial.
    max_epochs : a whole number from 1 to 100000, or "none", default=None
        The most epochs of a trial. With "none" it is 200, or fewer on large data.
    validation : a number from 0.01 to 0.9, or "none", default=None
        The share of the training rows that judges a trial. With "none" it is 0.2 for several classes a
        row, unless the dataset has a validation file, and otherwise about 0.1.
    members : a whole number from 1 to 100, or "none", default=None
        With one class or a number a row: the networks that are averaged. With "none", fewer as the data
        grows.
    effort : a number from 0.01 to 100, default=1.0
        About how much work the defaults take, as a multiple of the usual. Below 0.5 only one recipe is
        tried.
    batch : a whole number from 1 to 4096, or "none", default=None
        Rows in a batch. With "none" it is 64 for several classes a row, and otherwise 32 to 256.
    rate : a number from 0.000001 to 0.1, or "none", default=None
        Adam's learning rate. With "none" it is 0.002 for several classes a row, and otherwise 0.005 to
        0.01.
    decay : a number from 0 to 5, or "none", default=None
        Weight decay: in each step, weights shrink by this times the learning rate. With "none" it is
        about 0.1.
    embedding_decay : a number from 0 to 9, or "none", default=None
        The weight decay of the embeddings, which silences columns that tell little. With "none", the
        trials choose.
    min_rows : a whole number from 1 to 1000000000, default=3
        With several classes a row, one with fewer training rows gets no output, and keeps a fixed share
        of its parent's probability.
    max_outputs : a whole number from 1 to 200000, default=4096
        With several classes a row, the most outputs. They go to the commonest classes.
    search : a table, or "none", default=None
        The settings that ants choose: each a list of values, or a range such as `{ from = 0.1, to = 2,
        log = true }`.
    search_columns : one of select, construct, both, or "none", default=None
        Whether ants select among the attributes, construct columns from them, or do both.
    search_evaluations : a whole number from 1 to 10000, default=64
        The most ants that are scored.
    search_alpha : a number from 0 to 1, default=1.0
        The chance that an ant follows the pheromone. With 0 the search is random.
    search_ants : a whole number from 1 to 10000, default=8
        The fewest ants of an iteration. More keep more cores busy, and leave the pheromone fewer
        iterations.
    search_metric : text, or "none", default=None
        The score that judges an ant. With "none" it is the target's main one, and for `auto` a smoother
        one.
    inner_folds : a whole number from 2 to 100, or "none", default=None
        The folds of the training rows that judge an ant. With "none" there are five, of which large
        data uses only some.
    preset : one of "fast", or None, default=None
        Other defaults for the settings.
    random_state : a whole number, a generator or None, default=1
        The command's `--seed`. None or one of NumPy's generators draws it.
    n_jobs : a whole number or None, default=None
        Threads; -1 is all cores, and None is one. It never changes a result.
    verbose : true or false, default=0
        Whether a fit shows its progress.
    """

    layers: int | None
    hidden: int | None
    dropout: float | None
    input_dropout: float | None
    epochs: int | None
    max_epochs: int | None
    validation: float | None
    members: int | None
    effort: float
    batch: int | None
    rate: float | None
    decay: float | None
    embedding_decay: float | None
    min_rows: int
    max_outputs: int
    search: object | None
    search_columns: Literal["select", "construct", "both"] | None
    search_evaluations: int
    search_alpha: float
    search_ants: int
    search_metric: str | None
    inner_folds: int | None
    preset: Literal["fast"] | None
    random_state: int | np.random.RandomState | np.random.Generator | None
    n_jobs: int | None
    verbose: int
    def __init__(
        self,
        *,
        layers: int | None = None,
        hidden: int | None = None,
        dropout: float | None = None,
        input_dropout: float | None = None,
        epochs: int | None = None,
        max_epochs: int | None = None,
        validation: float | None = None,
        members: int | None = None,
        effort: float = 1.0,
        batch: int | None = None,
        rate: float | None = None,
        decay: float | None = None,
        embedding_decay: float | None = None,
        min_rows: int = 3,
        max_outputs: int = 4096,
        search: object | None = None,
        search_columns: Literal["select", "construct", "both"] | None = None,
        search_evaluations: int = 64,
        search_alpha: float = 1.0,
        search_ants: int = 8,
        search_metric: str | None = None,
        inner_folds: int | None = None,
        preset: Literal["fast"] | None = None,
        random_state: int | np.random.RandomState | np.random.Generator | None = 1,
        n_jobs: int | None = None,
        verbose: int = 0,
    ) -> None: ...

class HmAntMinerClassifier(Classifier):
    r"""hmAnt-Miner: a rule list for a hierarchy of classes, by variance gain. It takes a hierarchy of
    classes or a set of labels.

    It is the kind `hm-ant-miner`. It cannot learn from weights.

    Parameters
    ----------
    ants : a whole number from 1 to 10000, default=10
        Ants in an iteration of one colony.
    iterations : a whole number from 1 to 100000, default=10
        The most iterations for one rule.
    convergence : a whole number from 1 to 100000, default=10
        A colony has converged once `converge_on` has held for this many iterations.
    converge_on : one of same, equal, no-improvement, default='same'
        `same`: the iteration's best repeats. `equal`: it ties with the best-so-far. `no-improvement`:
        the best-so-far stands.
    evaluations : a whole number from 1 to 1000000, or "none", default=None
        The most ants for all rules together, up to a whole iteration. It takes the place of
        `iterations` and `convergence`.
    colonies : a whole number from 1 to 256, default=1
        Islands that search for each rule side by side.
    exchange_every : a whole number from 1 to 100000, default=5
        Iterations between the meetings of islands.
    quality : one of variance, klosgen, distance, sensitivity-specificity, default='variance'
        What rules are ranked and pruned by.
    quality_formula : text, or "none", default=None
        A quality of your own, such as `(tp + 1) / (tp + fp + classes)`. A rule must score above 0 to be
        kept.
    coverage_power : a number from 0 to 2, default=0.4323
        The power of a rule's coverage in `klosgen` and `distance`, and in the intensive update.
    heuristic : one of purity, correlation, default='purity'
        `purity` favours terms with a low impurity; `correlation` also those that go with the term just
        chosen.
    heuristic_formula : text, or "none", default=None
        A heuristic of your own, from the rule that has only that term, such as `tp / rows`.
    roulette : one of plain, orderly, default='plain'
        `orderly` ranks the candidate terms, and spins among the better half.
    update : one of plain, intensive, default='plain'
        `plain`: the iteration's best rule deposits 1 + Q. `intensive`: the best-so-far deposits 1 + 2Q,
        with Q its Klösgen measure.
    depositor : one of iteration-best, best-so-far, all, or "none", default=None
        Which ants deposit, in place of the one that `update` names.
    deposit_formula : text, or "none", default=None
        An ant's edges are multiplied by 1 plus this, in place of the amount that `update` names.
    alpha : a number from 0 to 10, default=1.0
        The power of the pheromone in an ant's choice of a term. 0 switches the pheromone off.
    beta : a number from 0 to 10, default=1.0
        The power of the heuristic in that choice. 0 switches it off.
    evaporation : a number from 0 to 0.999, default=0.0
        The share of pheromone that other edges lose in an iteration, beyond what scaling takes.
    min_pheromone : a number from 0 to 1, default=0.0
        The least pheromone of an edge, as a multiple of what it starts with.
    max_pheromone : a number from 0 to 1000000, default=0.0
        The most pheromone of an edge, as a multiple of what it starts with. 0 is no limit.
    side : one of purer, either, default='purer'
        Which side of a numeric cut a term takes: the `purer` one, or `either`, as the ant chooses.
    min_rows : a whole number from 1 to 1000000000, default=10
        The fewest rows that a rule covers.
    uncovered : a whole number from 0 to 1000000000, default=10
        Covering stops with this many rows left.
    max_rules : a whole number from 0 to 1000000, default=0
        The most rules, the default rule included. 0 is no limit.
    max_terms : a whole number from 0 to 1000, default=0
        The most terms of a rule. 0 is no limit.
    validation_stop : bool, default=False
        Whether a rule is dropped unless it lowers the error on held-out rows.
    validation : a number from 0.01 to 0.9, default=0.3333333333333333
        The share of the training rows that the validation stop holds out.
    patience : a whole number from 1 to 1000, default=3
        The list ends after this many dropped rules in a row.
    smoothing : a number from 0 to 1000000, default=0.0
        Each rule's prediction is drawn toward the prior by this many rows' worth.
    level_weight : a number from 0.01 to 1, default=0.75
        In a hierarchy, the weight of a class is this times the mean weight of its parents.
    bins : a whole number from 0 to 65536, default=0
        Numbers are cut at no more than this many quantiles of the training rows. 0 cuts at every
        midpoint.
    shards : a whole number from 0 to 4096, default=0
        Spreads the rows over this many shards, for data too large for one worker. It needs `bins`, and
        never changes a result. 0 is off.
    search : a table, or "none", default=None
        The settings that ants choose: each a list of values, or a range such as `{ from = 0.1, to = 2,
        log = true }`.
    search_columns : one of select, construct, both, or "none", default=None
        Whether ants select among the attributes, construct columns from them, or do both.
    search_evaluations : a whole number from 1 to 10000, default=64
        The most ants that are scored.
    search_alpha : a number from 0 to 1, default=1.0
        The chance that an ant follows the pheromone. With 0 the search is random.
    search_ants : a whole number from 1 to 10000, default=8
        The fewest ants of an iteration. More keep more cores busy, and leave the pheromone fewer
        iterations.
    search_metric : text, or "none", default=None
        The score that judges an ant. With "none" it is the target's main one, and for `auto` a smoother
        one.
    inner_folds : a whole number from 2 to 100, or "none", default=None
        The folds of the training rows that judge an ant. With "none" there are five, of which large
        data uses only some.
    preset : one of "compact", or None, default=None
        Other defaults for the settings.
    hierarchy : edges or a path, default=None
        The classes' parents: pairs of a parent and a child, or the path of a file of such or of an .obo
        ontology.
    class_weight : "balanced", a dict from classes to weights, or None, default=None
        Multiplies the weight of each row by that of its class. "balanced" gives all classes the same
        total weight.
    random_state : a whole number, a generator or None, default=1
        The command's `--seed`. None or one of NumPy's generators draws it.
    n_jobs : a whole number or None, default=None
        Threads; -1 is all cores, and None is one. It never changes a result.
    verbose : true or false, default=0
        Whether a fit shows its progress.
    """

    ants: int
    iterations: int
    convergence: int
    converge_on: Literal["same", "equal", "no-improvement"]
    evaluations: int | None
    colonies: int
    exchange_every: int
    quality: Literal["variance", "klosgen", "distance", "sensitivity-specificity"]
    quality_formula: str | None
    coverage_power: float
    heuristic: Literal["purity", "correlation"]
    heuristic_formula: str | None
    roulette: Literal["plain", "orderly"]
    update: Literal["plain", "intensive"]
    depositor: Literal["iteration-best", "best-so-far", "all"] | None
    deposit_formula: str | None
    alpha: float
    beta: float
    evaporation: float
    min_pheromone: float
    max_pheromone: float
    side: Literal["purer", "either"]
    min_rows: int
    uncovered: int
    max_rules: int
    max_terms: int
    validation_stop: bool
    validation: float
    patience: int
    smoothing: float
    level_weight: float
    bins: int
    shards: int
    search: object | None
    search_columns: Literal["select", "construct", "both"] | None
    search_evaluations: int
    search_alpha: float
    search_ants: int
    search_metric: str | None
    inner_folds: int | None
    preset: Literal["compact"] | None
    hierarchy: Hierarchy | None
    class_weight: Literal["balanced"] | dict[Any, float] | None
    random_state: int | np.random.RandomState | np.random.Generator | None
    n_jobs: int | None
    verbose: int
    def __init__(
        self,
        *,
        ants: int = 10,
        iterations: int = 10,
        convergence: int = 10,
        converge_on: Literal["same", "equal", "no-improvement"] = "same",
        evaluations: int | None = None,
        colonies: int = 1,
        exchange_every: int = 5,
        quality: Literal["variance", "klosgen", "distance", "sensitivity-specificity"] = "variance",
        quality_formula: str | None = None,
        coverage_power: float = 0.4323,
        heuristic: Literal["purity", "correlation"] = "purity",
        heuristic_formula: str | None = None,
        roulette: Literal["plain", "orderly"] = "plain",
        update: Literal["plain", "intensive"] = "plain",
        depositor: Literal["iteration-best", "best-so-far", "all"] | None = None,
        deposit_formula: str | None = None,
        alpha: float = 1.0,
        beta: float = 1.0,
        evaporation: float = 0.0,
        min_pheromone: float = 0.0,
        max_pheromone: float = 0.0,
        side: Literal["purer", "either"] = "purer",
        min_rows: int = 10,
        uncovered: int = 10,
        max_rules: int = 0,
        max_terms: int = 0,
        validation_stop: bool = False,
        validation: float = 0.3333333333333333,
        patience: int = 3,
        smoothing: float = 0.0,
        level_weight: float = 0.75,
        bins: int = 0,
        shards: int = 0,
        search: object | None = None,
        search_columns: Literal["select", "construct", "both"] | None = None,
        search_evaluations: int = 64,
        search_alpha: float = 1.0,
        search_ants: int = 8,
        search_metric: str | None = None,
        inner_folds: int | None = None,
        preset: Literal["compact"] | None = None,
        hierarchy: Hierarchy | None = None,
        class_weight: Literal["balanced"] | dict[Any, float] | None = None,
        random_state: int | np.random.RandomState | np.random.Generator | None = 1,
        n_jobs: int | None = None,
        verbose: int = 0,
    ) -> None: ...

class HmAntMinerOrderClassifier(Classifier):
    r"""hmAntMiner_order: hmAnt-Miner with an orderly roulette, an intensive update and a validation stop.
    It takes a hierarchy of classes or a set of labels.

    It is the kind `hm-ant-miner-order`. It cannot learn from weights.

    Parameters
    ----------
    ants : a whole number from 1 to 10000, default=10
        Ants in an iteration of one colony.
    iterations : a whole number from 1 to 100000, default=10
        The most iterations for one rule.
    convergence : a whole number from 1 to 100000, default=10
        A colony has converged once `converge_on` has held for this many iterations.
    converge_on : one of same, equal, no-improvement, default='same'
        `same`: the iteration's best repeats. `equal`: it ties with the best-so-far. `no-improvement`:
        the best-so-far stands.
    evaluations : a whole number from 1 to 1000000, or "none", default=None
        The most ants for all rules together, up to a whole iteration. It takes the place of
        `iterations` and `convergence`.
    colonies : a whole number from 1 to 256, default=1
        Islands that search for each rule side by side.
    exchange_every : a whole number from 1 to 100000, default=5
        Iterations between the meetings of islands.
    quality : one of variance, klosgen, distance, sensitivity-specificity, default='variance'
        What rules are ranked and pruned by.
    quality_formula : text, or "none", default=None
        A quality of your own, such as `(tp + 1) / (tp + fp + classes)`. A rule must score above 0 to be
        kept.
    coverage_power : a number from 0 to 2, default=0.4323
        The power of a rule's coverage in `klosgen` and `distance`, and in the intensive update.
    heuristic : one of purity, correlation, default='purity'
        `purity` favours terms with a low impurity; `correlation` also those that go with the term just
        chosen.
    heuristic_formula : text, or "none", default=None
        A heuristic of your own, from the rule that has only that term, such as `tp / rows`.
    roulette : one of plain, orderly, default='orderly'
        `orderly` ranks the candidate terms, and spins among the better half.
    update : one of plain, intensive, default='intensive'
        `plain`: the iteration's best rule deposits 1 + Q. `intensive`: the best-so-far deposits 1 + 2Q,
        with Q its Klösgen measure.
    depositor : one of iteration-best, best-so-far, all, or "none", default=None
        Which ants deposit, in place of the one that `update` names.
    deposit_formula : text, or "none", default=None
        An ant's edges are multiplied by 1 plus this, in place of the amount that `update` names.
    alpha : a number from 0 to 10, default=1.0
        The power of the pheromone in an ant's choice of a term. 0 switches the pheromone off.
    beta : a number from 0 to 10, default=1.0
        The power of the heuristic in that choice. 0 switches it off.
    evaporation : a number from 0 to 0.999, default=0.0
        The share of pheromone that other edges lose in an iteration, beyond what scaling takes.
    min_pheromone : a number from 0 to 1, default=0.0
        The least pheromone of an edge, as a multiple of what it starts with.
    max_pheromone : a number from 0 to 1000000, default=0.0
        The most pheromone of an edge, as a multiple of what it starts with. 0 is no limit.
    side : one of purer, either, default='purer'
        Which side of a numeric cut a term takes: the `purer` one, or `either`, as the ant chooses.
    min_rows : a whole number from 1 to 1000000000, default=10
        The fewest rows that a rule covers.
    uncovered : a whole number from 0 to 1000000000, default=10
        Covering stops with this many rows left.
    max_rules : a whole number from 0 to 1000000, default=0
        The most rules, the default rule included. 0 is no limit.
    max_terms : a whole number from 0 to 1000, default=0
        The most terms of a rule. 0 is no limit.
    validation_stop : bool, default=True
        Whether a rule is dropped unless it lowers the error on held-out rows.
    validation : a number from 0.01 to 0.9, default=0.3333333333333333
        The share of the training rows that the validation stop holds out.
    patience : a whole number from 1 to 1000, default=3
        The list ends after this many dropped rules in a row.
    smoothing : a number from 0 to 1000000, default=0.0
        Each rule's prediction is drawn toward the prior by this many rows' worth.
    level_weight : a number from 0.01 to 1, default=0.75
        In a hierarchy, the weight of a class is this times the mean weight of its parents.
    bins : a whole number from 0 to 65536, default=0
        Numbers are cut at no more than this many quantiles of the training rows. 0 cuts at every
        midpoint.
    shards : a whole number from 0 to 4096, default=0
        Spreads the rows over this many shards, for data too large for one worker. It needs `bins`, and
        never changes a result. 0 is off.
    search : a table, or "none", default=None
        The settings that ants choose: each a list of values, or a range such as `{ from = 0.1, to = 2,
        log = true }`.
    search_columns : one of select, construct, both, or "none", default=None
        Whether ants select among the attributes, construct columns from them, or do both.
    search_evaluations : a whole number from 1 to 10000, default=64
        The most ants that are scored.
    search_alpha : a number from 0 to 1, default=1.0
        The chance that an ant follows the pheromone. With 0 the search is random.
    search_ants : a whole number from 1 to 10000, default=8
        The fewest ants of an iteration. More keep more cores busy, and leave the pheromone fewer
        iterations.
    search_metric : text, or "none", default=None
        The score that judges an ant. With "none" it is the target's main one, and for `auto` a smoother
        one.
    inner_folds : a whole number from 2 to 100, or "none", default=None
        The folds of the training rows that judge an ant. With "none" there are five, of which large
        data uses only some.
    preset : one of "compact", or None, default=None
        Other defaults for the settings.
    hierarchy : edges or a path, default=None
        The classes' parents: pairs of a parent and a child, or the path of a file of such or of an .obo
        ontology.
    class_weight : "balanced", a dict from classes to weights, or None, default=None
        Multiplies the weight of each row by that of its class. "balanced" gives all classes the same
        total weight.
    random_state : a whole number, a generator or None, default=1
        The command's `--seed`. None or one of NumPy's generators draws it.
    n_jobs : a whole number or None, default=None
        Threads; -1 is all cores, and None is one. It never changes a result.
    verbose : true or false, default=0
        Whether a fit shows its progress.
    """

    ants: int
    iterations: int
    convergence: int
    converge_on: Literal["same", "equal", "no-improvement"]
    evaluations: int | None
    colonies: int
    exchange_every: int
    quality: Literal["variance", "klosgen", "distance", "sensitivity-specificity"]
    quality_formula: str | None
    coverage_power: float
    heuristic: Literal["purity", "correlation"]
    heuristic_formula: str | None
    roulette: Literal["plain", "orderly"]
    update: Literal["plain", "intensive"]
    depositor: Literal["iteration-best", "best-so-far", "all"] | None
    deposit_formula: str | None
    alpha: float
    beta: float
    evaporation: float
    min_pheromone: float
    max_pheromone: float
    side: Literal["purer", "either"]
    min_rows: int
    uncovered: int
    max_rules: int
    max_terms: int
    validation_stop: bool
    validation: float
    patience: int
    smoothing: float
    level_weight: float
    bins: int
    shards: int
    search: object | None
    search_columns: Literal["select", "construct", "both"] | None
    search_evaluations: int
    search_alpha: float
    search_ants: int
    search_metric: str | None
    inner_folds: int | None
    preset: Literal["compact"] | None
    hierarchy: Hierarchy | None
    class_weight: Literal["balanced"] | dict[Any, float] | None
    random_state: int | np.random.RandomState | np.random.Generator | None
    n_jobs: int | None
    verbose: int
    def __init__(
        self,
        *,
        ants: int = 10,
        iterations: int = 10,
        convergence: int = 10,
        converge_on: Literal["same", "equal", "no-improvement"] = "same",
        evaluations: int | None = None,
        colonies: int = 1,
        exchange_every: int = 5,
        quality: Literal["variance", "klosgen", "distance", "sensitivity-specificity"] = "variance",
        quality_formula: str | None = None,
        coverage_power: float = 0.4323,
        heuristic: Literal["purity", "correlation"] = "purity",
        heuristic_formula: str | None = None,
        roulette: Literal["plain", "orderly"] = "orderly",
        update: Literal["plain", "intensive"] = "intensive",
        depositor: Literal["iteration-best", "best-so-far", "all"] | None = None,
        deposit_formula: str | None = None,
        alpha: float = 1.0,
        beta: float = 1.0,
        evaporation: float = 0.0,
        min_pheromone: float = 0.0,
        max_pheromone: float = 0.0,
        side: Literal["purer", "either"] = "purer",
        min_rows: int = 10,
        uncovered: int = 10,
        max_rules: int = 0,
        max_terms: int = 0,
        validation_stop: bool = True,
        validation: float = 0.3333333333333333,
        patience: int = 3,
        smoothing: float = 0.0,
        level_weight: float = 0.75,
        bins: int = 0,
        shards: int = 0,
        search: object | None = None,
        search_columns: Literal["select", "construct", "both"] | None = None,
        search_evaluations: int = 64,
        search_alpha: float = 1.0,
        search_ants: int = 8,
        search_metric: str | None = None,
        inner_folds: int | None = None,
        preset: Literal["compact"] | None = None,
        hierarchy: Hierarchy | None = None,
        class_weight: Literal["balanced"] | dict[Any, float] | None = None,
        random_state: int | np.random.RandomState | np.random.Generator | None = 1,
        n_jobs: int | None = None,
        verbose: int = 0,
    ) -> None: ...

class AntMinerClassifier(Classifier):
    r"""Ant-Miner with cAnt-Miner's cuts of numbers: a rule list for one class a row. It takes one class a
    row.

    It is the kind `ant-miner`. It cannot learn from weights.

    Parameters
    ----------
    ants : a whole number from 1 to 10000, default=10
        Ants in an iteration of one colony.
    iterations : a whole number from 1 to 100000, default=10
        The most iterations for one rule.
    convergence : a whole number from 1 to 100000, default=10
        A colony has converged once `converge_on` has held for this many iterations.
    converge_on : one of same, equal, no-improvement, default='same'
        `same`: the iteration's best repeats. `equal`: it ties with the best-so-far. `no-improvement`:
        the best-so-far stands.
    evaluations : a whole number from 1 to 1000000, or "none", default=None
        The most ants for all rules together, up to a whole iteration. It takes the place of
        `iterations` and `convergence`.
    colonies : a whole number from 1 to 256, default=1
        Islands that search for each rule side by side.
    exchange_every : a whole number from 1 to 100000, default=5
        Iterations between the meetings of islands.
    quality : one of variance, klosgen, distance, sensitivity-specificity, default='sensitivity-specificity'
        What rules are ranked and pruned by.
    quality_formula : text, or "none", default=None
        A quality of your own, such as `(tp + 1) / (tp + fp + classes)`. A rule must score above 0 to be
        kept.
    coverage_power : a number from 0 to 2, default=0.4323
        The power of a rule's coverage in `klosgen` and `distance`, and in the intensive update.
    impurity : one of variance, entropy, default='entropy'
        What cuts and the heuristic measure. `entropy` is for flat data.
    heuristic : one of purity, correlation, default='purity'
        `purity` favours terms with a low impurity; `correlation` also those that go with the term just
        chosen.
    heuristic_formula : text, or "none", default=None
        A heuristic of your own, from the rule that has only that term, such as `tp / rows`.
    roulette : one of plain, orderly, default='plain'
        `orderly` ranks the candidate terms, and spins among the better half.
    update : one of plain, intensive, default='plain'
        `plain`: the iteration's best rule deposits 1 + Q. `intensive`: the best-so-far deposits 1 + 2Q,
        with Q its Klösgen measure.
    depositor : one of iteration-best, best-so-far, all, or "none", default=None
        Which ants deposit, in place of the one that `update` names.
    deposit_formula : text, or "none", default=None
        An ant's edges are multiplied by 1 plus this, in place of the amount that `update` names.
    alpha : a number from 0 to 10, default=1.0
        The power of the pheromone in an ant's choice of a term. 0 switches the pheromone off.
    beta : a number from 0 to 10, default=1.0
        The power of the heuristic in that choice. 0 switches it off.
    evaporation : a number from 0 to 0.999, default=0.0
        The share of pheromone that other edges lose in an iteration, beyond what scaling takes.
    min_pheromone : a number from 0 to 1, default=0.0
        The least pheromone of an edge, as a multiple of what it starts with.
    max_pheromone : a number from 0 to 1000000, default=0.0
        The most pheromone of an edge, as a multiple of what it starts with. 0 is no limit.
    side : one of purer, either, default='purer'
        Which side of a numeric cut a term takes: the `purer` one, or `either`, as the ant chooses.
    min_rows : a whole number from 1 to 1000000000, default=10
        The fewest rows that a rule covers.
    uncovered : a whole number from 0 to 1000000000, default=10
        Covering stops with this many rows left.
    max_rules : a whole number from 0 to 1000000, default=0
        The most rules, the default rule included. 0 is no limit.
    max_terms : a whole number from 0 to 1000, default=0
        The most terms of a rule. 0 is no limit.
    validation_stop : bool, default=False
        Whether a rule is dropped unless it lowers the error on held-out rows.
    validation : a number from 0.01 to 0.9, default=0.3333333333333333
        The share of the training rows that the validation stop holds out.
    patience : a whole number from 1 to 1000, default=3
        The list ends after this many dropped rules in a row.
    smoothing : a number from 0 to 1000000, default=0.0
        Each rule's prediction is drawn toward the prior by this many rows' worth.
    bins : a whole number from 0 to 65536, default=0
        Numbers are cut at no more than this many quantiles of the training rows. 0 cuts at every
        midpoint.
    shards : a whole number from 0 to 4096, default=0
        Spreads the rows over this many shards, for data too large for one worker. It needs `bins`, and
        never changes a result. 0 is off.
    search : a table, or "none", default=None
        The settings that ants choose: each a list of values, or a range such as `{ from = 0.1, to = 2,
        log = true }`.
    search_columns : one of select, construct, both, or "none", default=None
        Whether ants select among the attributes, construct columns from them, or do both.
    search_evaluations : a whole number from 1 to 10000, default=64
        The most ants that are scored.
    search_alpha : a number from 0 to 1, default=1.0
        The chance that an ant follows the pheromone. With 0 the search is random.
    search_ants : a whole number from 1 to 10000, default=8
        The fewest ants of an iteration. More keep more cores busy, and leave the pheromone fewer
        iterations.
    search_metric : text, or "none", default=None
        The score that judges an ant. With "none" it is the target's main one, and for `auto` a smoother
        one.
    inner_folds : a whole number from 2 to 100, or "none", default=None
        The folds of the training rows that judge an ant. With "none" there are five, of which large
        data uses only some.
    preset : one of "compact", or None, default=None
        Other defaults for the settings.
    positive : a class or None, default=None
        The class of interest: for its metrics in `evaluate`, for `threshold`, and for how rules are
        shown.
    threshold : a number from 0 to 1, "f1", "balanced" or None, default=None
        The probability from which `predict` gives the positive class. A word has it chosen on five
        inner folds.
    class_weight : "balanced", a dict from classes to weights, or None, default=None
        Multiplies the weight of each row by that of its class. "balanced" gives all classes the same
        total weight.
    random_state : a whole number, a generator or None, default=1
        The command's `--seed`. None or one of NumPy's generators draws it.
    n_jobs : a whole number or None, default=None
        Threads; -1 is all cores, and None is one. It never changes a result.
    verbose : true or false, default=0
        Whether a fit shows its progress.
    """

    ants: int
    iterations: int
    convergence: int
    converge_on: Literal["same", "equal", "no-improvement"]
    evaluations: int | None
    colonies: int
    exchange_every: int
    quality: Literal["variance", "klosgen", "distance", "sensitivity-specificity"]
    quality_formula: str | None
    coverage_power: float
    impurity: Literal["variance", "entropy"]
    heuristic: Literal["purity", "correlation"]
    heuristic_formula: str | None
    roulette: Literal["plain", "orderly"]
    update: Literal["plain", "intensive"]
    depositor: Literal["iteration-best", "best-so-far", "all"] | None
    deposit_formula: str | None
    alpha: float
    beta: float
    evaporation: float
    min_pheromone: float
    max_pheromone: float
    side: Literal["purer", "either"]
    min_rows: int
    uncovered: int
    max_rules: int
    max_terms: int
    validation_stop: bool
    validation: float
    patience: int
    smoothing: float
    bins: int
    shards: int
    search: object | None
    search_columns: Literal["select", "construct", "both"] | None
    search_evaluations: int
    search_alpha: float
    search_ants: int
    search_metric: str | None
    inner_folds: int | None
    preset: Literal["compact"] | None
    positive: object
    threshold: float | Literal["f1", "balanced"] | None
    class_weight: Literal["balanced"] | dict[Any, float] | None
    random_state: int | np.random.RandomState | np.random.Generator | None
    n_jobs: int | None
    verbose: int
    def __init__(
        self,
        *,
        ants: int = 10,
        iterations: int = 10,
        convergence: int = 10,
        converge_on: Literal["same", "equal", "no-improvement"] = "same",
        evaluations: int | None = None,
        colonies: int = 1,
        exchange_every: int = 5,
        quality: Literal["variance", "klosgen", "distance", "sensitivity-specificity"] = "sensitivity-specificity",
        quality_formula: str | None = None,
        coverage_power: float = 0.4323,
        impurity: Literal["variance", "entropy"] = "entropy",
        heuristic: Literal["purity", "correlation"] = "purity",
        heuristic_formula: str | None = None,
        roulette: Literal["plain", "orderly"] = "plain",
        update: Literal["plain", "intensive"] = "plain",
        depositor: Literal["iteration-best", "best-so-far", "all"] | None = None,
        deposit_formula: str | None = None,
        alpha: float = 1.0,
        beta: float = 1.0,
        evaporation: float = 0.0,
        min_pheromone: float = 0.0,
        max_pheromone: float = 0.0,
        side: Literal["purer", "either"] = "purer",
        min_rows: int = 10,
        uncovered: int = 10,
        max_rules: int = 0,
        max_terms: int = 0,
        validation_stop: bool = False,
        validation: float = 0.3333333333333333,
        patience: int = 3,
        smoothing: float = 0.0,
        bins: int = 0,
        shards: int = 0,
        search: object | None = None,
        search_columns: Literal["select", "construct", "both"] | None = None,
        search_evaluations: int = 64,
        search_alpha: float = 1.0,
        search_ants: int = 8,
        search_metric: str | None = None,
        inner_folds: int | None = None,
        preset: Literal["compact"] | None = None,
        positive: object = None,
        threshold: float | Literal["f1", "balanced"] | None = None,
        class_weight: Literal["balanced"] | dict[Any, float] | None = None,
        random_state: int | np.random.RandomState | np.random.Generator | None = 1,
        n_jobs: int | None = None,
        verbose: int = 0,
    ) -> None: ...

class AntMinerRegRegressor(Regressor):
    r"""Ant-Miner-Reg: a rule list for a number, in which each rule predicts its rows' mean. It takes a
    number.

    It is the kind `ant-miner-reg`. It cannot learn from weights.

    Parameters
    ----------
    ants : a whole number from 1 to 10000, default=10
        Ants in an iteration of one colony.
    iterations : a whole number from 1 to 100000, default=500
        The most iterations for one rule.
    convergence : a whole number from 1 to 100000, default=10
        A colony has converged once `converge_on` has held for this many iterations.
    converge_on : one of same, equal, no-improvement, default='no-improvement'
        `same`: the iteration's best repeats. `equal`: it ties with the best-so-far. `no-improvement`:
        the best-so-far stands.
    evaluations : a whole number from 1 to 1000000, or "none", default=None
        The most ants for all rules together, up to a whole iteration. It takes the place of
        `iterations` and `convergence`.
    colonies : a whole number from 1 to 256, default=1
        Islands that search for each rule side by side.
    exchange_every : a whole number from 1 to 100000, default=5
        Iterations between the meetings of islands.
    error_weight : a number from 0 to 1, default=0.59
        A rule's quality is this times the share of its rows' squared error that it takes away, plus the
        rest times its share of the rows.
    heuristic : one of purity, correlation, default='purity'
        `purity` favours terms with a low impurity; `correlation` also those that go with the term just
        chosen.
    roulette : one of plain, orderly, default='plain'
        `orderly` ranks the candidate terms, and spins among the better half.
    depositor : one of iteration-best, best-so-far, all, or "none", default=None
        Which ants deposit, in place of the one that `update` names.
    deposit_formula : text, or "none", default=None
        An ant's edges are multiplied by 1 plus this, in place of the amount that `update` names.
    alpha : a number from 0 to 10, default=1.0
        The power of the pheromone in an ant's choice of a term. 0 switches the pheromone off.
    beta : a number from 0 to 10, default=0.0
        The power of the heuristic in that choice. 0 switches it off.
    evaporation : a number from 0 to 0.999, default=0.0
        The share of pheromone that other edges lose in an iteration, beyond what scaling takes.
    min_pheromone : a number from 0 to 1, default=0.0
        The least pheromone of an edge, as a multiple of what it starts with.
    max_pheromone : a number from 0 to 1000000, default=0.0
        The most pheromone of an edge, as a multiple of what it starts with. 0 is no limit.
    side : one of purer, either, default='purer'
        Which side of a numeric cut a term takes: the `purer` one, or `either`, as the ant chooses.
    min_rows : a whole number from 1 to 1000000000, default=10
        The fewest rows that a rule covers.
    uncovered : a whole number from 0 to 1000000000, default=10
        Covering stops with this many rows left.
    max_rules : a whole number from 0 to 1000000, default=0
        The most rules, the default rule included. 0 is no limit.
    max_terms : a whole number from 0 to 1000, default=0
        The most terms of a rule. 0 is no limit.
    validation_stop : bool, default=False
        Whether a rule is dropped unless it lowers the error on held-out rows.
    validation : a number from 0.01 to 0.9, default=0.3333333333333333
        The share of the training rows that the validation stop holds out.
    patience : a whole number from 1 to 1000, default=3
        The list ends after this many dropped rules in a row.
    bins : a whole number from 0 to 65536, default=0
        Numbers are cut at no more than this many quantiles of the training rows. 0 cuts at every
        midpoint.
    shards : a whole number from 0 to 4096, default=0
        Spreads the rows over this many shards, for data too large for one worker. It needs `bins`, and
        never changes a result. 0 is off.
    search : a table, or "none", default=None
        The settings that ants choose: each a list of values, or a range such as `{ from = 0.1, to = 2,
        log = true }`.
    search_columns : one of select, construct, both, or "none", default=None
        Whether ants select among the attributes, construct columns from them, or do both.
    search_evaluations : a whole number from 1 to 10000, default=64
        The most ants that are scored.
    search_alpha : a number from 0 to 1, default=1.0
        The chance that an ant follows the pheromone. With 0 the search is random.
    search_ants : a whole number from 1 to 10000, default=8
        The fewest ants of an iteration. More keep more cores busy, and leave the pheromone fewer
        iterations.
    search_metric : text, or "none", default=None
        The score that judges an ant. With "none" it is the target's main one, and for `auto` a smoother
        one.
    inner_folds : a whole number from 2 to 100, or "none", default=None
        The folds of the training rows that judge an ant. With "none" there are five, of which large
        data uses only some.
    random_state : a whole number, a generator or None, default=1
        The command's `--seed`. None or one of NumPy's generators draws it.
    n_jobs : a whole number or None, default=None
        Threads; -1 is all cores, and None is one. It never changes a result.
    verbose : true or false, default=0
        Whether a fit shows its progress.
    """

    ants: int
    iterations: int
    convergence: int
    converge_on: Literal["same", "equal", "no-improvement"]
    evaluations: int | None
    colonies: int
    exchange_every: int
    error_weight: float
    heuristic: Literal["purity", "correlation"]
    roulette: Literal["plain", "orderly"]
    depositor: Literal["iteration-best", "best-so-far", "all"] | None
    deposit_formula: str | None
    alpha: float
    beta: float
    evaporation: float
    min_pheromone: float
    max_pheromone: float
    side: Literal["purer", "either"]
    min_rows: int
    uncovered: int
    max_rules: int
    max_terms: int
    validation_stop: bool
    validation: float
    patience: int
    bins: int
    shards: int
    search: object | None
    search_columns: Literal["select", "construct", "both"] | None
    search_evaluations: int
    search_alpha: float
    search_ants: int
    search_metric: str | None
    inner_folds: int | None
    random_state: int | np.random.RandomState | np.random.Generator | None
    n_jobs: int | None
    verbose: int
    def __init__(
        self,
        *,
        ants: int = 10,
        iterations: int = 500,
        convergence: int = 10,
        converge_on: Literal["same", "equal", "no-improvement"] = "no-improvement",
        evaluations: int | None = None,
        colonies: int = 1,
        exchange_every: int = 5,
        error_weight: float = 0.59,
        heuristic: Literal["purity", "correlation"] = "purity",
        roulette: Literal["plain", "orderly"] = "plain",
        depositor: Literal["iteration-best", "best-so-far", "all"] | None = None,
        deposit_formula: str | None = None,
        alpha: float = 1.0,
        beta: float = 0.0,
        evaporation: float = 0.0,
        min_pheromone: float = 0.0,
        max_pheromone: float = 0.0,
        side: Literal["purer", "either"] = "purer",
        min_rows: int = 10,
        uncovered: int = 10,
        max_rules: int = 0,
        max_terms: int = 0,
        validation_stop: bool = False,
        validation: float = 0.3333333333333333,
        patience: int = 3,
        bins: int = 0,
        shards: int = 0,
        search: object | None = None,
        search_columns: Literal["select", "construct", "both"] | None = None,
        search_evaluations: int = 64,
        search_alpha: float = 1.0,
        search_ants: int = 8,
        search_metric: str | None = None,
        inner_folds: int | None = None,
        random_state: int | np.random.RandomState | np.random.Generator | None = 1,
        n_jobs: int | None = None,
        verbose: int = 0,
    ) -> None: ...

class CantMinerPbClassifier(Classifier):
    r"""cAnt-MinerPB: each ant builds a whole rule list. It takes one class a row.

    It is the kind `cant-miner-pb`. It cannot learn from weights.

    Parameters
    ----------
    ants : a whole number from 1 to 10000, default=5
        Ants in an iteration.
    iterations : a whole number from 1 to 100000, default=500
        The most iterations of a colony.
    convergence : a whole number from 1 to 100000, default=41
        A colony has converged once `converge_on` has held for this many iterations.
    converge_on : one of same, equal, no-improvement, default='equal'
        `same`: the iteration's best repeats. `equal`: it ties with the best-so-far. `no-improvement`:
        the best-so-far stands.
    restarts : a whole number from 0 to 1000, default=1
        How often a converged colony starts again from even pheromone, before it stops.
    evaluations : a whole number from 1 to 1000000, or "none", default=None
        The ants in all, up to a whole iteration. It takes the place of `iterations`, and any `restarts`
        go on until it is spent.
    evaporation : a number from 0.001 to 0.999, default=0.1
        The share of all pheromone that evaporates in an iteration.
    p_best : a number from 0.000001 to 1, default=0.05
        The chance that an ant of a converged colony builds the best solution. It sets the least
        pheromone.
    exact_bounds : bool, default=False
        Whether the least pheromone is kept exactly. Otherwise it is compared to two decimal places, as
        in MYRA, and so has no effect when it is under 0.01.
    depositor : one of iteration-best, best-so-far, all, default='iteration-best'
        Which ants deposit.
    deposit_formula : text, or "none", default=None
        What an ant adds to the pheromone of its choices, in place of a fifth of its quality (for a
        tree, a tenth).
    alpha : a number from 0 to 10, default=1.0
        The power of the pheromone in an ant's choice. 0 switches the pheromone off.
    beta : a number from 0 to 10, default=1.0
        The power of the heuristic in that choice. 0 switches it off.
    dynamic_heuristic : bool, default=False
        Whether the heuristic is computed anew for each choice, on the rows that have come so far.
    cuts : one of mdl, c45, boundary, default='mdl'
        How a number is cut. A term takes the interval with the lowest entropy.
    min_rows : a whole number from 1 to 1000000000, default=10
        The fewest rows that a rule covers.
    uncovered_share : a number from 0 to 1, default=0.01
        An ant adds rules until less than this share of the rows is left; in a set, of each class's
        rows.
    pruner : one of backtrack, greedy, best-prefix, single-pass, none, default='backtrack'
        `backtrack` drops a rule's last term for as long as its quality does not fall; `greedy` drops
        any term. `best-prefix` keeps the best start of the rule; so does `single-pass`, but judges each
        only on the rows of the one before it.
    quality : one of sensitivity-specificity, laplace, m-estimate, accuracy, confidence-coverage, cost, relative-cost, f-measure, jaccard, klosgen, pessimistic, chosen, default='sensitivity-specificity'
        What a rule is pruned by. With `chosen`, the ant picks a quality for each rule, by a pheromone
        of its own.
    quality_formula : text, or "none", default=None
        A quality of your own, such as `(tp + 1) / (tp + fp + classes)`.
    heuristic_formula : text, or "none", default=None
        A heuristic of your own, from the rule that has only that term, such as `tp / rows`.
    list_quality : one of accuracy, pessimistic, default='pessimistic'
        What all of an ant's rules are judged by: their accuracy on the training rows, or C4.5's
        pessimistic estimate.
    list_pruner : one of none, top-down, default='none'
        `top-down` then shortens or drops each rule in turn, for as long as the list's quality does not
        fall.
    unordered : bool, default=False
        Whether a rule takes away only the rows that it predicts rightly. The list then has its rules by
        their quality.
    search : a table, or "none", default=None
        The settings that ants choose: each a list of values, or a range such as `{ from = 0.1, to = 2,
        log = true }`.
    search_columns : one of select, construct, both, or "none", default=None
        Whether ants select among the attributes, construct columns from them, or do both.
    search_evaluations : a whole number from 1 to 10000, default=64
        The most ants that are scored.
    search_alpha : a number from 0 to 1, default=1.0
        The chance that an ant follows the pheromone. With 0 the search is random.
    search_ants : a whole number from 1 to 10000, default=8
        The fewest ants of an iteration. More keep more cores busy, and leave the pheromone fewer
        iterations.
    search_metric : text, or "none", default=None
        The score that judges an ant. With "none" it is the target's main one, and for `auto` a smoother
        one.
    inner_folds : a whole number from 2 to 100, or "none", default=None
        The folds of the training rows that judge an ant. With "none" there are five, of which large
        data uses only some.
    preset : one of "unordered", or None, default=None
        Other defaults for the settings.
    positive : a class or None, default=None
        The class of interest: for its metrics in `evaluate`, for `threshold`, and for how rules are
        shown.
    threshold : a number from 0 to 1, "f1", "balanced" or None, default=None
        The probability from which `predict` gives the positive class. A word has it chosen on five
        inner folds.
    class_weight : "balanced", a dict from classes to weights, or None, default=None
        Multiplies the weight of each row by that of its class. "balanced" gives all classes the same
        total weight.
    random_state : a whole number, a generator or None, default=1
        The command's `--seed`. None or one of NumPy's generators draws it.
    n_jobs : a whole number or None, default=None
        Threads; -1 is all cores, and None is one. It never changes a result.
    verbose : true or false, default=0
        Whether a fit shows its progress.
    """

    ants: int
    iterations: int
    convergence: int
    converge_on: Literal["same", "equal", "no-improvement"]
    restarts: int
    evaluations: int | None
    evaporation: float
    p_best: float
    exact_bounds: bool
    depositor: Literal["iteration-best", "best-so-far", "all"]
    deposit_formula: str | None
    alpha: float
    beta: float
    dynamic_heuristic: bool
    cuts: Literal["mdl", "c45", "boundary"]
    min_rows: int
    uncovered_share: float
    pruner: Literal["backtrack", "greedy", "best-prefix", "single-pass", "none"]
    quality: Literal["sensitivity-specificity", "laplace", "m-estimate", "accuracy", "confidence-coverage", "cost", "relative-cost", "f-measure", "jaccard", "klosgen", "pessimistic", "chosen"]
    quality_formula: str | None
    heuristic_formula: str | None
    list_quality: Literal["accuracy", "pessimistic"]
    list_pruner: Literal["none", "top-down"]
    unordered: bool
    search: object | None
    search_columns: Literal["select", "construct", "both"] | None
    search_evaluations: int
    search_alpha: float
    search_ants: int
    search_metric: str | None
    inner_folds: int | None
    preset: Literal["unordered"] | None
    positive: object
    threshold: float | Literal["f1", "balanced"] | None
    class_weight: Literal["balanced"] | dict[Any, float] | None
    random_state: int | np.random.RandomState | np.random.Generator | None
    n_jobs: int | None
    verbose: int
    def __init__(
        self,
        *,
        ants: int = 5,
        iterations: int = 500,
        convergence: int = 41,
        converge_on: Literal["same", "equal", "no-improvement"] = "equal",
        restarts: int = 1,
        evaluations: int | None = None,
        evaporation: float = 0.1,
        p_best: float = 0.05,
        exact_bounds: bool = False,
        depositor: Literal["iteration-best", "best-so-far", "all"] = "iteration-best",
        deposit_formula: str | None = None,
        alpha: float = 1.0,
        beta: float = 1.0,
        dynamic_heuristic: bool = False,
        cuts: Literal["mdl", "c45", "boundary"] = "mdl",
        min_rows: int = 10,
        uncovered_share: float = 0.01,
        pruner: Literal["backtrack", "greedy", "best-prefix", "single-pass", "none"] = "backtrack",
        quality: Literal["sensitivity-specificity", "laplace", "m-estimate", "accuracy", "confidence-coverage", "cost", "relative-cost", "f-measure", "jaccard", "klosgen", "pessimistic", "chosen"] = "sensitivity-specificity",
        quality_formula: str | None = None,
        heuristic_formula: str | None = None,
        list_quality: Literal["accuracy", "pessimistic"] = "pessimistic",
        list_pruner: Literal["none", "top-down"] = "none",
        unordered: bool = False,
        search: object | None = None,
        search_columns: Literal["select", "construct", "both"] | None = None,
        search_evaluations: int = 64,
        search_alpha: float = 1.0,
        search_ants: int = 8,
        search_metric: str | None = None,
        inner_folds: int | None = None,
        preset: Literal["unordered"] | None = None,
        positive: object = None,
        threshold: float | Literal["f1", "balanced"] | None = None,
        class_weight: Literal["balanced"] | dict[Any, float] | None = None,
        random_state: int | np.random.RandomState | np.random.Generator | None = 1,
        n_jobs: int | None = None,
        verbose: int = 0,
    ) -> None: ...

class CantMinerUnorderedClassifier(Classifier):
    r"""Unordered cAnt-MinerPB: each ant builds a set of rules, class by class. It takes one class a row.

    It is the kind `cant-miner-unordered`. It cannot learn from weights.

    Parameters
    ----------
    ants : a whole number from 1 to 10000, default=5
        Ants in an iteration.
    iterations : a whole number from 1 to 100000, default=500
        The most iterations of a colony.
    convergence : a whole number from 1 to 100000, default=41
        A colony has converged once `converge_on` has held for this many iterations.
    converge_on : one of same, equal, no-improvement, default='equal'
        `same`: the iteration's best repeats. `equal`: it ties with the best-so-far. `no-improvement`:
        the best-so-far stands.
    restarts : a whole number from 0 to 1000, default=1
        How often a converged colony starts again from even pheromone, before it stops.
    evaluations : a whole number from 1 to 1000000, or "none", default=None
        The ants in all, up to a whole iteration. It takes the place of `iterations`, and any `restarts`
        go on until it is spent.
    evaporation : a number from 0.001 to 0.999, default=0.1
        The share of all pheromone that evaporates in an iteration.
    p_best : a number from 0.000001 to 1, default=0.05
        The chance that an ant of a converged colony builds the best solution. It sets the least
        pheromone.
    exact_bounds : bool, default=False
        Whether the least pheromone is kept exactly. Otherwise it is compared to two decimal places, as
        in MYRA, and so has no effect when it is under 0.01.
    depositor : one of iteration-best, best-so-far, all, default='iteration-best'
        Which ants deposit.
    deposit_formula : text, or "none", default=None
        What an ant adds to the pheromone of its choices, in place of a fifth of its quality (for a
        tree, a tenth).
    alpha : a number from 0 to 10, default=1.0
        The power of the pheromone in an ant's choice. 0 switches the pheromone off.
    beta : a number from 0 to 10, default=1.0
        The power of the heuristic in that choice. 0 switches it off.
    dynamic_heuristic : bool, default=False
        Whether the heuristic is computed anew for each choice, on the rows that have come so far.
    cuts : one of laplace, mdl, c45, default='laplace'
        How a number is cut for a rule's class: where Laplace's estimate of its share is highest, or by
        the entropy of that class against all others.
    min_rows : a whole number from 1 to 1000000000, default=10
        The fewest rows that a rule covers.
    uncovered_share : a number from 0 to 1, default=0.01
        An ant adds rules until less than this share of the rows is left; in a set, of each class's
        rows.
    pruner : one of backtrack, greedy, best-prefix, single-pass, none, default='backtrack'
        `backtrack` drops a rule's last term for as long as its quality does not fall; `greedy` drops
        any term. `best-prefix` keeps the best start of the rule; so does `single-pass`, but judges each
        only on the rows of the one before it.
    quality : one of sensitivity-specificity, laplace, m-estimate, accuracy, confidence-coverage, cost, relative-cost, f-measure, jaccard, klosgen, pessimistic, chosen, default='chosen'
        What a rule is pruned by. With `chosen`, the ant picks a quality for each rule, by a pheromone
        of its own.
    quality_formula : text, or "none", default=None
        A quality of your own, such as `(tp + 1) / (tp + fp + classes)`.
    heuristic_formula : text, or "none", default=None
        A heuristic of your own, from the rule that has only that term, such as `tp / rows`.
    list_quality : one of accuracy, pessimistic, default='accuracy'
        What all of an ant's rules are judged by: their accuracy on the training rows, or C4.5's
        pessimistic estimate.
    conflict : one of confidence, quality, frequency, weighted, default='confidence'
        Of the rules that fire, the one with the highest `confidence` or `quality` decides. Or they
        vote, each with its rows of each class: as they are (`frequency`), or times its confidence
        (`weighted`).
    search : a table, or "none", default=None
        The settings that ants choose: each a list of values, or a range such as `{ from = 0.1, to = 2,
        log = true }`.
    search_columns : one of select, construct, both, or "none", default=None
        Whether ants select among the attributes, construct columns from them, or do both.
    search_evaluations : a whole number from 1 to 10000, default=64
        The most ants that are scored.
    search_alpha : a number from 0 to 1, default=1.0
        The chance that an ant follows the pheromone. With 0 the search is random.
    search_ants : a whole number from 1 to 10000, default=8
        The fewest ants of an iteration. More keep more cores busy, and leave the pheromone fewer
        iterations.
    search_metric : text, or "none", default=None
        The score that judges an ant. With "none" it is the target's main one, and for `auto` a smoother
        one.
    inner_folds : a whole number from 2 to 100, or "none", default=None
        The folds of the training rows that judge an ant. With "none" there are five, of which large
        data uses only some.
    positive : a class or None, default=None
        The class of interest: for its metrics in `evaluate`, for `threshold`, and for how rules are
        shown.
    threshold : a number from 0 to 1, "f1", "balanced" or None, default=None
        The probability from which `predict` gives the positive class. A word has it chosen on five
        inner folds.
    class_weight : "balanced", a dict from classes to weights, or None, default=None
        Multiplies the weight of each row by that of its class. "balanced" gives all classes the same
        total weight.
    random_state : a whole number, a generator or None, default=1
        The command's `--seed`. None or one of NumPy's generators draws it.
    n_jobs : a whole number or None, default=None
        Threads; -1 is all cores, and None is one. It never changes a result.
    verbose : true or false, default=0
        Whether a fit shows its progress.
    """

    ants: int
    iterations: int
    convergence: int
    converge_on: Literal["same", "equal", "no-improvement"]
    restarts: int
    evaluations: int | None
    evaporation: float
    p_best: float
    exact_bounds: bool
    depositor: Literal["iteration-best", "best-so-far", "all"]
    deposit_formula: str | None
    alpha: float
    beta: float
    dynamic_heuristic: bool
    cuts: Literal["laplace", "mdl", "c45"]
    min_rows: int
    uncovered_share: float
    pruner: Literal["backtrack", "greedy", "best-prefix", "single-pass", "none"]
    quality: Literal["sensitivity-specificity", "laplace", "m-estimate", "accuracy", "confidence-coverage", "cost", "relative-cost", "f-measure", "jaccard", "klosgen", "pessimistic", "chosen"]
    quality_formula: str | None
    heuristic_formula: str | None
    list_quality: Literal["accuracy", "pessimistic"]
    conflict: Literal["confidence", "quality", "frequency", "weighted"]
    search: object | None
    search_columns: Literal["select", "construct", "both"] | None
    search_evaluations: int
    search_alpha: float
    search_ants: int
    search_metric: str | None
    inner_folds: int | None
    positive: object
    threshold: float | Literal["f1", "balanced"] | None
    class_weight: Literal["balanced"] | dict[Any, float] | None
    random_state: int | np.random.RandomState | np.random.Generator | None
    n_jobs: int | None
    verbose: int
    def __init__(
        self,
        *,
        ants: int = 5,
        iterations: int = 500,
        convergence: int = 41,
        converge_on: Literal["same", "equal", "no-improvement"] = "equal",
        restarts: int = 1,
        evaluations: int | None = None,
        evaporation: float = 0.1,
        p_best: float = 0.05,
        exact_bounds: bool = False,
        depositor: Literal["iteration-best", "best-so-far", "all"] = "iteration-best",
        deposit_formula: str | None = None,
        alpha: float = 1.0,
        beta: float = 1.0,
        dynamic_heuristic: bool = False,
        cuts: Literal["laplace", "mdl", "c45"] = "laplace",
        min_rows: int = 10,
        uncovered_share: float = 0.01,
        pruner: Literal["backtrack", "greedy", "best-prefix", "single-pass", "none"] = "backtrack",
        quality: Literal["sensitivity-specificity", "laplace", "m-estimate", "accuracy", "confidence-coverage", "cost", "relative-cost", "f-measure", "jaccard", "klosgen", "pessimistic", "chosen"] = "chosen",
        quality_formula: str | None = None,
        heuristic_formula: str | None = None,
        list_quality: Literal["accuracy", "pessimistic"] = "accuracy",
        conflict: Literal["confidence", "quality", "frequency", "weighted"] = "confidence",
        search: object | None = None,
        search_columns: Literal["select", "construct", "both"] | None = None,
        search_evaluations: int = 64,
        search_alpha: float = 1.0,
        search_ants: int = 8,
        search_metric: str | None = None,
        inner_folds: int | None = None,
        positive: object = None,
        threshold: float | Literal["f1", "balanced"] | None = None,
        class_weight: Literal["balanced"] | dict[Any, float] | None = None,
        random_state: int | np.random.RandomState | np.random.Generator | None = 1,
        n_jobs: int | None = None,
        verbose: int = 0,
    ) -> None: ...

class AntTreeMinerClassifier(Classifier):
    r"""Ant-Tree-Miner: each ant grows and prunes a decision tree. It takes one class a row.

    It is the kind `ant-tree-miner`. It cannot learn from weights.

    Parameters
    ----------
    ants : a whole number from 1 to 10000, default=5
        Ants in an iteration.
    iterations : a whole number from 1 to 100000, default=500
        The most iterations of a colony.
    convergence : a whole number from 1 to 100000, default=41
        A colony has converged once `converge_on` has held for this many iterations.
    converge_on : one of same, equal, no-improvement, default='equal'
        `same`: the iteration's best repeats. `equal`: it ties with the best-so-far. `no-improvement`:
        the best-so-far stands.
    restarts : a whole number from 0 to 1000, default=1
        How often a converged colony starts again from even pheromone, before it stops.
    evaluations : a whole number from 1 to 1000000, or "none", default=None
        The ants in all, up to a whole iteration. It takes the place of `iterations`, and any `restarts`
        go on until it is spent.
    evaporation : a number from 0.001 to 0.999, default=0.1
        The share of all pheromone that evaporates in an iteration.
    p_best : a number from 0.000001 to 1, default=0.05
        The chance that an ant of a converged colony builds the best solution. It sets the least
        pheromone.
    exact_bounds : bool, default=False
        Whether the least pheromone is kept exactly. Otherwise it is compared to two decimal places, as
        in MYRA, and so has no effect when it is under 0.01.
    depositor : one of iteration-best, best-so-far, all, default='iteration-best'
        Which ants deposit.
    deposit_formula : text, or "none", default=None
        What an ant adds to the pheromone of its choices, in place of a fifth of its quality (for a
        tree, a tenth).
    alpha : a number from 0 to 10, default=1.0
        The power of the pheromone in an ant's choice. 0 switches the pheromone off.
    beta : a number from 0 to 10, default=1.0
        The power of the heuristic in that choice. 0 switches it off.
    dynamic_heuristic : bool, default=False
        Whether the heuristic is computed anew for each choice, on the rows that have come so far.
    heuristic : one of gain-ratio, gain, default='gain-ratio'
        What leads an ant to an attribute, beside the pheromone.
    heuristic_formula : text, or "none", default=None
        A heuristic of your own, such as `gain / sqrt(branches)`.
    cuts : one of mdl, c45, boundary, default='boundary'
        How a number is cut. Each interval is a branch.
    min_rows : a whole number from 1 to 1000000000, default=3
        A test has at least two branches with this many rows.
    max_depth : a whole number from 1 to 500, default=500
        The most tests on the way to a leaf.
    pruner : one of pessimistic, accuracy, none, default='pessimistic'
        By what estimate of errors a subtree is replaced by a leaf, or by its largest branch.
    quality : one of accuracy, pessimistic, default='pessimistic'
        What a pruned tree is judged by: its accuracy on the training rows, or C4.5's pessimistic
        estimate.
    search : a table, or "none", default=None
        The settings that ants choose: each a list of values, or a range such as `{ from = 0.1, to = 2,
        log = true }`.
    search_columns : one of select, construct, both, or "none", default=None
        Whether ants select among the attributes, construct columns from them, or do both.
    search_evaluations : a whole number from 1 to 10000, default=64
        The most ants that are scored.
    search_alpha : a number from 0 to 1, default=1.0
        The chance that an ant follows the pheromone. With 0 the search is random.
    search_ants : a whole number from 1 to 10000, default=8
        The fewest ants of an iteration. More keep more cores busy, and leave the pheromone fewer
        iterations.
    search_metric : text, or "none", default=None
        The score that judges an ant. With "none" it is the target's main one, and for `auto` a smoother
        one.
    inner_folds : a whole number from 2 to 100, or "none", default=None
        The folds of the training rows that judge an ant. With "none" there are five, of which large
        data uses only some.
    positive : a class or None, default=None
        The class of interest: for its metrics in `evaluate`, for `threshold`, and for how rules are
        shown.
    threshold : a number from 0 to 1, "f1", "balanced" or None, default=None
        The probability from which `predict` gives the positive class. A word has it chosen on five
        inner folds.
    class_weight : "balanced", a dict from classes to weights, or None, default=None
        Multiplies the weight of each row by that of its class. "balanced" gives all classes the same
        total weight.
    random_state : a whole number, a generator or None, default=1
        The command's `--seed`. None or one of NumPy's generators draws it.
    n_jobs : a whole number or None, default=None
        Threads; -1 is all cores, and None is one. It never changes a result.
    verbose : true or false, default=0
        Whether a fit shows its progress.
    """

    ants: int
    iterations: int
    convergence: int
    converge_on: Literal["same", "equal", "no-improvement"]
    restarts: int
    evaluations: int | None
    evaporation: float
    p_best: float
    exact_bounds: bool
    depositor: Literal["iteration-best", "best-so-far", "all"]
    deposit_formula: str | None
    alpha: float
    beta: float
    dynamic_heuristic: bool
    heuristic: Literal["gain-ratio", "gain"]
    heuristic_formula: str | None
    cuts: Literal["mdl", "c45", "boundary"]
    min_rows: int
    max_depth: int
    pruner: Literal["pessimistic", "accuracy", "none"]
    quality: Literal["accuracy", "pessimistic"]
    search: object | None
    search_columns: Literal["select", "construct", "both"] | None
    search_evaluations: int
    search_alpha: float
    search_ants: int
    search_metric: str | None
    inner_folds: int | None
    positive: object
    threshold: float | Literal["f1", "balanced"] | None
    class_weight: Literal["balanced"] | dict[Any, float] | None
    random_state: int | np.random.RandomState | np.random.Generator | None
    n_jobs: int | None
    verbose: int
    def __init__(
        self,
        *,
        ants: int = 5,
        iterations: int = 500,
        convergence: int = 41,
        converge_on: Literal["same", "equal", "no-improvement"] = "equal",
        restarts: int = 1,
        evaluations: int | None = None,
        evaporation: float = 0.1,
        p_best: float = 0.05,
        exact_bounds: bool = False,
        depositor: Literal["iteration-best", "best-so-far", "all"] = "iteration-best",
        deposit_formula: str | None = None,
        alpha: float = 1.0,
        beta: float = 1.0,
        dynamic_heuristic: bool = False,
        heuristic: Literal["gain-ratio", "gain"] = "gain-ratio",
        heuristic_formula: str | None = None,
        cuts: Literal["mdl", "c45", "boundary"] = "boundary",
        min_rows: int = 3,
        max_depth: int = 500,
        pruner: Literal["pessimistic", "accuracy", "none"] = "pessimistic",
        quality: Literal["accuracy", "pessimistic"] = "pessimistic",
        search: object | None = None,
        search_columns: Literal["select", "construct", "both"] | None = None,
        search_evaluations: int = 64,
        search_alpha: float = 1.0,
        search_ants: int = 8,
        search_metric: str | None = None,
        inner_folds: int | None = None,
        positive: object = None,
        threshold: float | Literal["f1", "balanced"] | None = None,
        class_weight: Literal["balanced"] | dict[Any, float] | None = None,
        random_state: int | np.random.RandomState | np.random.Generator | None = 1,
        n_jobs: int | None = None,
        verbose: int = 0,
    ) -> None: ...

class AntMinerMaClassifier(Classifier):
    r"""Ant-MinerMA: a rule list, found rule by rule, whose terms are drawn from archives. It takes one
    class a row.

    It is the kind `ant-miner-ma`. It cannot learn from weights.

    Parameters
    ----------
    ants : a whole number from 1 to 10000, default=60
        Ants in an iteration.
    iterations : a whole number from 1 to 100000, default=1500
        The most iterations of a colony.
    convergence : a whole number from 1 to 100000, default=11
        A colony has converged once `converge_on` has held for this many iterations.
    converge_on : one of same, equal, no-improvement, default='equal'
        `same`: the iteration's best repeats. `equal`: it ties with the best-so-far. `no-improvement`:
        the best-so-far stands.
    restarts : a whole number from 0 to 1000, default=0
        How often a converged colony starts again from even pheromone, before it stops.
    evaluations : a whole number from 1 to 1000000, or "none", default=None
        The ants in all, up to a whole iteration. It takes the place of `iterations`, and any `restarts`
        go on until it is spent.
    evaporation : a number from 0.001 to 0.999, default=0.1
        The share of all pheromone that evaporates in an iteration.
    p_best : a number from 0.000001 to 1, default=0.05
        The chance that an ant of a converged colony builds the best solution. It sets the least
        pheromone.
    exact_bounds : bool, default=False
        Whether the least pheromone is kept exactly. Otherwise it is compared to two decimal places, as
        in MYRA, and so has no effect when it is under 0.01.
    depositor : one of iteration-best, best-so-far, all, default='iteration-best'
        Which ants deposit.
    deposit_formula : text, or "none", default=None
        What an ant adds to the pheromone of its choices, in place of a fifth of its quality (for a
        tree, a tenth).
    alpha : a number from 0 to 10, default=1.0
        The power of the pheromone in an ant's choice. 0 switches the pheromone off.
    archive_size : a whole number from 0 to 1000, default=20
        The best solutions that an archive keeps: the papers' k. With 0, ants draw at random.
    locality : a number from 0.000001 to 1000, default=0.05099
        The smaller it is, the more the archive's best solutions guide: the papers' q.
    spread : a number from 0 to 10, default=0.6795
        How far an ant strays from its guide, as a multiple of the mean distance within the archive: the
        papers' xi.
    min_rows : a whole number from 1 to 1000000000, default=10
        The fewest rows that a rule covers.
    pruner : one of backtrack, greedy, best-prefix, single-pass, none, default='single-pass'
        `backtrack` drops a rule's last term for as long as its quality does not fall; `greedy` drops
        any term. `best-prefix` keeps the best start of the rule; so does `single-pass`, but judges each
        only on the rows of the one before it.
    quality : one of sensitivity-specificity, laplace, m-estimate, accuracy, confidence-coverage, cost, relative-cost, f-measure, jaccard, klosgen, pessimistic, chosen, default='sensitivity-specificity'
        What a rule is pruned by. With `chosen`, the ant picks a quality for each rule, by a pheromone
        of its own.
    quality_formula : text, or "none", default=None
        A quality of your own, such as `(tp + 1) / (tp + fp + classes)`.
    uncovered : a whole number from 0 to 1000000000, default=10
        Covering stops with this many rows left.
    search : a table, or "none", default=None
        The settings that ants choose: each a list of values, or a range such as `{ from = 0.1, to = 2,
        log = true }`.
    search_columns : one of select, construct, both, or "none", default=None
        Whether ants select among the attributes, construct columns from them, or do both.
    search_evaluations : a whole number from 1 to 10000, default=64
        The most ants that are scored.
    search_alpha : a number from 0 to 1, default=1.0
        The chance that an ant follows the pheromone. With 0 the search is random.
    search_ants : a whole number from 1 to 10000, default=8
        The fewest ants of an iteration. More keep more cores busy, and leave the pheromone fewer
        iterations.
    search_metric : text, or "none", default=None
        The score that judges an ant. With "none" it is the target's main one, and for `auto` a smoother
        one.
    inner_folds : a whole number from 2 to 100, or "none", default=None
        The folds of the training rows that judge an ant. With "none" there are five, of which large
        data uses only some.
    positive : a class or None, default=None
        The class of interest: for its metrics in `evaluate`, for `threshold`, and for how rules are
        shown.
    threshold : a number from 0 to 1, "f1", "balanced" or None, default=None
        The probability from which `predict` gives the positive class. A word has it chosen on five
        inner folds.
    class_weight : "balanced", a dict from classes to weights, or None, default=None
        Multiplies the weight of each row by that of its class. "balanced" gives all classes the same
        total weight.
    random_state : a whole number, a generator or None, default=1
        The command's `--seed`. None or one of NumPy's generators draws it.
    n_jobs : a whole number or None, default=None
        Threads; -1 is all cores, and None is one. It never changes a result.
    verbose : true or false, default=0
        Whether a fit shows its progress.
    """

    ants: int
    iterations: int
    convergence: int
    converge_on: Literal["same", "equal", "no-improvement"]
    restarts: int
    evaluations: int | None
    evaporation: float
    p_best: float
    exact_bounds: bool
    depositor: Literal["iteration-best", "best-so-far", "all"]
    deposit_formula: str | None
    alpha: float
    archive_size: int
    locality: float
    spread: float
    min_rows: int
    pruner: Literal["backtrack", "greedy", "best-prefix", "single-pass", "none"]
    quality: Literal["sensitivity-specificity", "laplace", "m-estimate", "accuracy", "confidence-coverage", "cost", "relative-cost", "f-measure", "jaccard", "klosgen", "pessimistic", "chosen"]
    quality_formula: str | None
    uncovered: int
    search: object | None
    search_columns: Literal["select", "construct", "both"] | None
    search_evaluations: int
    search_alpha: float
    search_ants: int
    search_metric: str | None
    inner_folds: int | None
    positive: object
    threshold: float | Literal["f1", "balanced"] | None
    class_weight: Literal["balanced"] | dict[Any, float] | None
    random_state: int | np.random.RandomState | np.random.Generator | None
    n_jobs: int | None
    verbose: int
    def __init__(
        self,
        *,
        ants: int = 60,
        iterations: int = 1500,
        convergence: int = 11,
        converge_on: Literal["same", "equal", "no-improvement"] = "equal",
        restarts: int = 0,
        evaluations: int | None = None,
        evaporation: float = 0.1,
        p_best: float = 0.05,
        exact_bounds: bool = False,
        depositor: Literal["iteration-best", "best-so-far", "all"] = "iteration-best",
        deposit_formula: str | None = None,
        alpha: float = 1.0,
        archive_size: int = 20,
        locality: float = 0.05099,
        spread: float = 0.6795,
        min_rows: int = 10,
        pruner: Literal["backtrack", "greedy", "best-prefix", "single-pass", "none"] = "single-pass",
        quality: Literal["sensitivity-specificity", "laplace", "m-estimate", "accuracy", "confidence-coverage", "cost", "relative-cost", "f-measure", "jaccard", "klosgen", "pessimistic", "chosen"] = "sensitivity-specificity",
        quality_formula: str | None = None,
        uncovered: int = 10,
        search: object | None = None,
        search_columns: Literal["select", "construct", "both"] | None = None,
        search_evaluations: int = 64,
        search_alpha: float = 1.0,
        search_ants: int = 8,
        search_metric: str | None = None,
        inner_folds: int | None = None,
        positive: object = None,
        threshold: float | Literal["f1", "balanced"] | None = None,
        class_weight: Literal["balanced"] | dict[Any, float] | None = None,
        random_state: int | np.random.RandomState | np.random.Generator | None = 1,
        n_jobs: int | None = None,
        verbose: int = 0,
    ) -> None: ...

class AntMinerMaPbClassifier(Classifier):
    r"""Ant-MinerMA for whole lists: each ant builds one, with terms drawn from archives. It takes one class
    a row.

    It is the kind `ant-miner-ma-pb`. It cannot learn from weights.

    Parameters
    ----------
    ants : a whole number from 1 to 10000, default=100
        Ants in an iteration.
    iterations : a whole number from 1 to 100000, default=500
        The most iterations of a colony.
    convergence : a whole number from 1 to 100000, default=11
        A colony has converged once `converge_on` has held for this many iterations.
    converge_on : one of same, equal, no-improvement, default='equal'
        `same`: the iteration's best repeats. `equal`: it ties with the best-so-far. `no-improvement`:
        the best-so-far stands.
    restarts : a whole number from 0 to 1000, default=1
        How often a converged colony starts again from even pheromone, before it stops.
    evaluations : a whole number from 1 to 1000000, or "none", default=None
        The ants in all, up to a whole iteration. It takes the place of `iterations`, and any `restarts`
        go on until it is spent.
    evaporation : a number from 0.001 to 0.999, default=0.1
        The share of all pheromone that evaporates in an iteration.
    p_best : a number from 0.000001 to 1, default=0.05
        The chance that an ant of a converged colony builds the best solution. It sets the least
        pheromone.
    exact_bounds : bool, default=False
        Whether the least pheromone is kept exactly. Otherwise it is compared to two decimal places, as
        in MYRA, and so has no effect when it is under 0.01.
    depositor : one of iteration-best, best-so-far, all, default='iteration-best'
        Which ants deposit.
    deposit_formula : text, or "none", default=None
        What an ant adds to the pheromone of its choices, in place of a fifth of its quality (for a
        tree, a tenth).
    alpha : a number from 0 to 10, default=1.0
        The power of the pheromone in an ant's choice. 0 switches the pheromone off.
    archive_size : a whole number from 0 to 1000, default=20
        The best solutions that an archive keeps: the papers' k. With 0, ants draw at random.
    locality : a number from 0.000001 to 1000, default=0.05099
        The smaller it is, the more the archive's best solutions guide: the papers' q.
    spread : a number from 0 to 10, default=0.6795
        How far an ant strays from its guide, as a multiple of the mean distance within the archive: the
        papers' xi.
    min_rows : a whole number from 1 to 1000000000, default=10
        The fewest rows that a rule covers.
    uncovered_share : a number from 0 to 1, default=0.01
        An ant adds rules until less than this share of the rows is left; in a set, of each class's
        rows.
    pruner : one of backtrack, greedy, best-prefix, single-pass, none, default='single-pass'
        `backtrack` drops a rule's last term for as long as its quality does not fall; `greedy` drops
        any term. `best-prefix` keeps the best start of the rule; so does `single-pass`, but judges each
        only on the rows of the one before it.
    quality : one of sensitivity-specificity, laplace, m-estimate, accuracy, confidence-coverage, cost, relative-cost, f-measure, jaccard, klosgen, pessimistic, chosen, default='sensitivity-specificity'
        What a rule is pruned by. With `chosen`, the ant picks a quality for each rule, by a pheromone
        of its own.
    quality_formula : text, or "none", default=None
        A quality of your own, such as `(tp + 1) / (tp + fp + classes)`.
    list_quality : one of accuracy, pessimistic, default='pessimistic'
        What all of an ant's rules are judged by: their accuracy on the training rows, or C4.5's
        pessimistic estimate.
    list_pruner : one of none, top-down, default='none'
        `top-down` then shortens or drops each rule in turn, for as long as the list's quality does not
        fall.
    search : a table, or "none", default=None
        The settings that ants choose: each a list of values, or a range such as `{ from = 0.1, to = 2,
        log = true }`.
    search_columns : one of select, construct, both, or "none", default=None
        Whether ants select among the attributes, construct columns from them, or do both.
    search_evaluations : a whole number from 1 to 10000, default=64
        The most ants that are scored.
    search_alpha : a number from 0 to 1, default=1.0
        The chance that an ant follows the pheromone. With 0 the search is random.
    search_ants : a whole number from 1 to 10000, default=8
        The fewest ants of an iteration. More keep more cores busy, and leave the pheromone fewer
        iterations.
    search_metric : text, or "none", default=None
        The score that judges an ant. With "none" it is the target's main one, and for `auto` a smoother
        one.
    inner_folds : a whole number from 2 to 100, or "none", default=None
        The folds of the training rows that judge an ant. With "none" there are five, of which large
        data uses only some.
    positive : a class or None, default=None
        The class of interest: for its metrics in `evaluate`, for `threshold`, and for how rules are
        shown.
    threshold : a number from 0 to 1, "f1", "balanced" or None, default=None
        The probability from which `predict` gives the positive class. A word has it chosen on five
        inner folds.
    class_weight : "balanced", a dict from classes to weights, or None, default=None
        Multiplies the weight of each row by that of its class. "balanced" gives all classes the same
        total weight.
    random_state : a whole number, a generator or None, default=1
        The command's `--seed`. None or one of NumPy's generators draws it.
    n_jobs : a whole number or None, default=None
        Threads; -1 is all cores, and None is one. It never changes a result.
    verbose : true or false, default=0
        Whether a fit shows its progress.
    """

    ants: int
    iterations: int
    convergence: int
    converge_on: Literal["same", "equal", "no-improvement"]
    restarts: int
    evaluations: int | None
    evaporation: float
    p_best: float
    exact_bounds: bool
    depositor: Literal["iteration-best", "best-so-far", "all"]
    deposit_formula: str | None
    alpha: float
    archive_size: int
    locality: float
    spread: float
    min_rows: int
    uncovered_share: float
    pruner: Literal["backtrack", "greedy", "best-prefix", "single-pass", "none"]
    quality: Literal["sensitivity-specificity", "laplace", "m-estimate", "accuracy", "confidence-coverage", "cost", "relative-cost", "f-measure", "jaccard", "klosgen", "pessimistic", "chosen"]
    quality_formula: str | None
    list_quality: Literal["accuracy", "pessimistic"]
    list_pruner: Literal["none", "top-down"]
    search: object | None
    search_columns: Literal["select", "construct", "both"] | None
    search_evaluations: int
    search_alpha: float
    search_ants: int
    search_metric: str | None
    inner_folds: int | None
    positive: object
    threshold: float | Literal["f1", "balanced"] | None
    class_weight: Literal["balanced"] | dict[Any, float] | None
    random_state: int | np.random.RandomState | np.random.Generator | None
    n_jobs: int | None
    verbose: int
    def __init__(
        self,
        *,
        ants: int = 100,
        iterations: int = 500,
        convergence: int = 11,
        converge_on: Literal["same", "equal", "no-improvement"] = "equal",
        restarts: int = 1,
        evaluations: int | None = None,
        evaporation: float = 0.1,
        p_best: float = 0.05,
        exact_bounds: bool = False,
        depositor: Literal["iteration-best", "best-so-far", "all"] = "iteration-best",
        deposit_formula: str | None = None,
        alpha: float = 1.0,
        archive_size: int = 20,
        locality: float = 0.05099,
        spread: float = 0.6795,
        min_rows: int = 10,
        uncovered_share: float = 0.01,
        pruner: Literal["backtrack", "greedy", "best-prefix", "single-pass", "none"] = "single-pass",
        quality: Literal["sensitivity-specificity", "laplace", "m-estimate", "accuracy", "confidence-coverage", "cost", "relative-cost", "f-measure", "jaccard", "klosgen", "pessimistic", "chosen"] = "sensitivity-specificity",
        quality_formula: str | None = None,
        list_quality: Literal["accuracy", "pessimistic"] = "pessimistic",
        list_pruner: Literal["none", "top-down"] = "none",
        search: object | None = None,
        search_columns: Literal["select", "construct", "both"] | None = None,
        search_evaluations: int = 64,
        search_alpha: float = 1.0,
        search_ants: int = 8,
        search_metric: str | None = None,
        inner_folds: int | None = None,
        positive: object = None,
        threshold: float | Literal["f1", "balanced"] | None = None,
        class_weight: Literal["balanced"] | dict[Any, float] | None = None,
        random_state: int | np.random.RandomState | np.random.Generator | None = 1,
        n_jobs: int | None = None,
        verbose: int = 0,
    ) -> None: ...

class HmAntMinerPbClassifier(Classifier):
    r"""hmAnt-MinerPB: each ant builds a whole rule list for a hierarchy of classes. It takes a hierarchy of
    classes or a set of labels.

    It is the kind `hm-ant-miner-pb`. It cannot learn from weights.

    Parameters
    ----------
    ants : a whole number from 1 to 10000, default=5
        Ants in an iteration.
    iterations : a whole number from 1 to 100000, default=500
        The most iterations of a colony.
    convergence : a whole number from 1 to 100000, default=41
        A colony has converged once `converge_on` has held for this many iterations.
    converge_on : one of same, equal, no-improvement, default='equal'
        `same`: the iteration's best repeats. `equal`: it ties with the best-so-far. `no-improvement`:
        the best-so-far stands.
    restarts : a whole number from 0 to 1000, default=1
        How often a converged colony starts again from even pheromone, before it stops.
    evaluations : a whole number from 1 to 1000000, or "none", default=None
        The ants in all, up to a whole iteration. It takes the place of `iterations`, and any `restarts`
        go on until it is spent.
    evaporation : a number from 0.001 to 0.999, default=0.1
        The share of all pheromone that evaporates in an iteration.
    p_best : a number from 0.000001 to 1, default=0.05
        The chance that an ant of a converged colony builds the best solution. It sets the least
        pheromone.
    exact_bounds : bool, default=False
        Whether the least pheromone is kept exactly. Otherwise it is compared to two decimal places, as
        in MYRA, and so has no effect when it is under 0.01.
    depositor : one of iteration-best, best-so-far, all, default='iteration-best'
        Which ants deposit.
    deposit_formula : text, or "none", default=None
        What an ant adds to the pheromone of its choices, in place of a fifth of its quality (for a
        tree, a tenth).
    alpha : a number from 0 to 10, default=1.0
        The power of the pheromone in an ant's choice. 0 switches the pheromone off.
    beta : a number from 0 to 10, default=1.0
        The power of the heuristic in that choice. 0 switches it off.
    dynamic_heuristic : bool, default=False
        Whether the heuristic is computed anew for each choice, on the rows that have come so far.
    min_rows : a whole number from 1 to 1000000000, default=10
        The fewest rows that a rule covers.
    uncovered_share : a number from 0 to 1, default=0.01
        An ant adds rules until less than this share of the rows is left; in a set, of each class's
        rows.
    quality_formula : text, or "none", default=None
        A quality of your own to prune a rule by, in place of `variance_gain`.
    heuristic_formula : text, or "none", default=None
        A heuristic of your own, from the rule that has only that term, such as `variance_gain`.
    list_quality : one of auprc, f-measure, default='auprc'
        What an ant's list is judged by, on the training rows: the metric `auprc`, or `hierarchical_f`.
    level_weight : a number from 0.01 to 1, default=0.75
        In a hierarchy, the weight of a class is this times the mean weight of its parents.
    search : a table, or "none", default=None
        The settings that ants choose: each a list of values, or a range such as `{ from = 0.1, to = 2,
        log = true }`.
    search_columns : one of select, construct, both, or "none", default=None
        Whether ants select among the attributes, construct columns from them, or do both.
    search_evaluations : a whole number from 1 to 10000, default=64
        The most ants that are scored.
    search_alpha : a number from 0 to 1, default=1.0
        The chance that an ant follows the pheromone. With 0 the search is random.
    search_ants : a whole number from 1 to 10000, default=8
        The fewest ants of an iteration. More keep more cores busy, and leave the pheromone fewer
        iterations.
    search_metric : text, or "none", default=None
        The score that judges an ant. With "none" it is the target's main one, and for `auto` a smoother
        one.
    inner_folds : a whole number from 2 to 100, or "none", default=None
        The folds of the training rows that judge an ant. With "none" there are five, of which large
        data uses only some.
    hierarchy : edges or a path, default=None
        The classes' parents: pairs of a parent and a child, or the path of a file of such or of an .obo
        ontology.
    class_weight : "balanced", a dict from classes to weights, or None, default=None
        Multiplies the weight of each row by that of its class. "balanced" gives all classes the same
        total weight.
    random_state : a whole number, a generator or None, default=1
        The command's `--seed`. None or one of NumPy's generators draws it.
    n_jobs : a whole number or None, default=None
        Threads; -1 is all cores, and None is one. It never changes a result.
    verbose : true or false, default=0
        Whether a fit shows its progress.
    """

    ants: int
    iterations: int
    convergence: int
    converge_on: Literal["same", "equal", "no-improvement"]
    restarts: int
    evaluations: int | None
    evaporation: float
    p_best: float
    exact_bounds: bool
    depositor: Literal["iteration-best", "best-so-far", "all"]
    deposit_formula: str | None
    alpha: float
    beta: float
    dynamic_heuristic: bool
    min_rows: int
    uncovered_share: float
    quality_formula: str | None
    heuristic_formula: str | None
    list_quality: Literal["auprc", "f-measure"]
    level_weight: float
    search: object | None
    search_columns: Literal["select", "construct", "both"] | None
    search_evaluations: int
    search_alpha: float
    search_ants: int
    search_metric: str | None
    inner_folds: int | None
    hierarchy: Hierarchy | None
    class_weight: Literal["balanced"] | dict[Any, float] | None
    random_state: int | np.random.RandomState | np.random.Generator | None
    n_jobs: int | None
    verbose: int
    def __init__(
        self,
        *,
        ants: int = 5,
        iterations: int = 500,
        convergence: int = 41,
        converge_on: Literal["same", "equal", "no-improvement"] = "equal",
        restarts: int = 1,
        evaluations: int | None = None,
        evaporation: float = 0.1,
        p_best: float = 0.05,
        exact_bounds: bool = False,
        depositor: Literal["iteration-best", "best-so-far", "all"] = "iteration-best",
        deposit_formula: str | None = None,
        alpha: float = 1.0,
        beta: float = 1.0,
        dynamic_heuristic: bool = False,
        min_rows: int = 10,
        uncovered_share: float = 0.01,
        quality_formula: str | None = None,
        heuristic_formula: str | None = None,
        list_quality: Literal["auprc", "f-measure"] = "auprc",
        level_weight: float = 0.75,
        search: object | None = None,
        search_columns: Literal["select", "construct", "both"] | None = None,
        search_evaluations: int = 64,
        search_alpha: float = 1.0,
        search_ants: int = 8,
        search_metric: str | None = None,
        inner_folds: int | None = None,
        hierarchy: Hierarchy | None = None,
        class_weight: Literal["balanced"] | dict[Any, float] | None = None,
        random_state: int | np.random.RandomState | np.random.Generator | None = 1,
        n_jobs: int | None = None,
        verbose: int = 0,
    ) -> None: ...

class RuleCommitteeClassifier(Classifier):
    r"""A random forest of predictive clustering trees. It takes one class a row or a hierarchy of classes
    or a set of labels.

    It is the kind `rule-committee`.

    Parameters
    ----------
    members : a whole number from 1 to 10000, default=300
        The number of trees.
    row_share : a number from 0.01 to 1, default=0.8
        The share of the training rows that a tree learns from.
    max_rows : a whole number from 0 to 1000000000, default=0
        The most rows that a tree learns from. 0 is no limit.
    ant_factor : a number from 0.01 to 1000, default=1.5
        Attributes drawn for each split, as a multiple of the square root of the number of attributes.
    min_rows : a whole number from 1 to 1000000000, default=3
        The fewest rows of a leaf.
    level_weight : a number from 0.01 to 1, default=1.0
        In a hierarchy, the weight of a class is this times the mean weight of its parents.
    bins : a whole number from 0 to 65536, default=0
        Numbers are cut at no more than this many quantiles of the training rows. 0 cuts at every
        midpoint.
    search : a table, or "none", default=None
        The settings that ants choose: each a list of values, or a range such as `{ from = 0.1, to = 2,
        log = true }`.
    search_columns : one of select, construct, both, or "none", default=None
        Whether ants select among the attributes, construct columns from them, or do both.
    search_evaluations : a whole number from 1 to 10000, default=64
        The most ants that are scored.
    search_alpha : a number from 0 to 1, default=1.0
        The chance that an ant follows the pheromone. With 0 the search is random.
    search_ants : a whole number from 1 to 10000, default=8
        The fewest ants of an iteration. More keep more cores busy, and leave the pheromone fewer
        iterations.
    search_metric : text, or "none", default=None
        The score that judges an ant. With "none" it is the target's main one, and for `auto` a smoother
        one.
    inner_folds : a whole number from 2 to 100, or "none", default=None
        The folds of the training rows that judge an ant. With "none" there are five, of which large
        data uses only some.
    preset : one of "fast", or None, default=None
        Other defaults for the settings.
    hierarchy : edges or a path, default=None
        The classes' parents: pairs of a parent and a child, or the path of a file of such or of an .obo
        ontology.
    positive : a class or None, default=None
        The class of interest: for its metrics in `evaluate`, for `threshold`, and for how rules are
        shown.
    threshold : a number from 0 to 1, "f1", "balanced" or None, default=None
        The probability from which `predict` gives the positive class. A word has it chosen on five
        inner folds.
    class_weight : "balanced", a dict from classes to weights, or None, default=None
        Multiplies the weight of each row by that of its class. "balanced" gives all classes the same
        total weight.
    random_state : a whole number, a generator or None, default=1
        The command's `--seed`. None or one of NumPy's generators draws it.
    n_jobs : a whole number or None, default=None
        Threads; -1 is all cores, and None is one. It never changes a result.
    verbose : true or false, default=0
        Whether a fit shows its progress.
    """

    members: int
    row_share: float
    max_rows: int
    ant_factor: float
    min_rows: int
    level_weight: float
    bins: int
    search: object | None
    search_columns: Literal["select", "construct", "both"] | None
    search_evaluations: int
    search_alpha: float
    search_ants: int
    search_metric: str | None
    inner_folds: int | None
    preset: Literal["fast"] | None
    hierarchy: Hierarchy | None
    positive: object
    threshold: float | Literal["f1", "balanced"] | None
    class_weight: Literal["balanced"] | dict[Any, float] | None
    random_state: int | np.random.RandomState | np.random.Generator | None
    n_jobs: int | None
    verbose: int
    def __init__(
        self,
        *,
        members: int = 300,
        row_share: float = 0.8,
        max_rows: int = 0,
        ant_factor: float = 1.5,
        min_rows: int = 3,
        level_weight: float = 1.0,
        bins: int = 0,
        search: object | None = None,
        search_columns: Literal["select", "construct", "both"] | None = None,
        search_evaluations: int = 64,
        search_alpha: float = 1.0,
        search_ants: int = 8,
        search_metric: str | None = None,
        inner_folds: int | None = None,
        preset: Literal["fast"] | None = None,
        hierarchy: Hierarchy | None = None,
        positive: object = None,
        threshold: float | Literal["f1", "balanced"] | None = None,
        class_weight: Literal["balanced"] | dict[Any, float] | None = None,
        random_state: int | np.random.RandomState | np.random.Generator | None = 1,
        n_jobs: int | None = None,
        verbose: int = 0,
    ) -> None: ...

class RuleCommitteeRegressor(Regressor):
    r"""A random forest of predictive clustering trees. It takes a number.

    It is the kind `rule-committee`.

    Parameters
    ----------
    members : a whole number from 1 to 10000, default=300
        The number of trees.
    row_share : a number from 0.01 to 1, default=0.8
        The share of the training rows that a tree learns from.
    max_rows : a whole number from 0 to 1000000000, default=0
        The most rows that a tree learns from. 0 is no limit.
    ant_factor : a number from 0.01 to 1000, default=1.5
        Attributes drawn for each split, as a multiple of the square root of the number of attributes.
    min_rows : a whole number from 1 to 1000000000, default=3
        The fewest rows of a leaf.
    level_weight : a number from 0.01 to 1, default=1.0
        In a hierarchy, the weight of a class is this times the mean weight of its parents.
    bins : a whole number from 0 to 65536, default=0
        Numbers are cut at no more than this many quantiles of the training rows. 0 cuts at every
        midpoint.
    search : a table, or "none", default=None
        The settings that ants choose: each a list of values, or a range such as `{ from = 0.1, to = 2,
        log = true }`.
    search_columns : one of select, construct, both, or "none", default=None
        Whether ants select among the attributes, construct columns from them, or do both.
    search_evaluations : a whole number from 1 to 10000, default=64
        The most ants that are scored.
    search_alpha : a number from 0 to 1, default=1.0
        The chance that an ant follows the pheromone. With 0 the search is random.
    search_ants : a whole number from 1 to 10000, default=8
        The fewest ants of an iteration. More keep more cores busy, and leave the pheromone fewer
        iterations.
    search_metric : text, or "none", default=None
        The score that judges an ant. With "none" it is the target's main one, and for `auto` a smoother
        one.
    inner_folds : a whole number from 2 to 100, or "none", default=None
        The folds of the training rows that judge an ant. With "none" there are five, of which large
        data uses only some.
    preset : one of "fast", or None, default=None
        Other defaults for the settings.
    random_state : a whole number, a generator or None, default=1
        The command's `--seed`. None or one of NumPy's generators draws it.
    n_jobs : a whole number or None, default=None
        Threads; -1 is all cores, and None is one. It never changes a result.
    verbose : true or false, default=0
        Whether a fit shows its progress.
    """

    members: int
    row_share: float
    max_rows: int
    ant_factor: float
    min_rows: int
    level_weight: float
    bins: int
    search: object | None
    search_columns: Literal["select", "construct", "both"] | None
    search_evaluations: int
    search_alpha: float
    search_ants: int
    search_metric: str | None
    inner_folds: int | None
    preset: Literal["fast"] | None
    random_state: int | np.random.RandomState | np.random.Generator | None
    n_jobs: int | None
    verbose: int
    def __init__(
        self,
        *,
        members: int = 300,
        row_share: float = 0.8,
        max_rows: int = 0,
        ant_factor: float = 1.5,
        min_rows: int = 3,
        level_weight: float = 1.0,
        bins: int = 0,
        search: object | None = None,
        search_columns: Literal["select", "construct", "both"] | None = None,
        search_evaluations: int = 64,
        search_alpha: float = 1.0,
        search_ants: int = 8,
        search_metric: str | None = None,
        inner_folds: int | None = None,
        preset: Literal["fast"] | None = None,
        random_state: int | np.random.RandomState | np.random.Generator | None = 1,
        n_jobs: int | None = None,
        verbose: int = 0,
    ) -> None: ...

class ClusHmcClassifier(Classifier):
    r"""One predictive clustering tree for all classes (Vens and others, 2008). It takes one class a row or
    a hierarchy of classes or a set of labels.

    It is the kind `clus-hmc`. It cannot learn from weights.

    Parameters
    ----------
    min_rows : a whole number from 1 to 1000000000, default=5
        The fewest rows of a leaf.
    f_test : a number from 0 to 1, default=0.0
        The level of the F-test that a split must pass. 0 picks it from 0.001, 0.005, 0.01, 0.05, 0.1
        and 0.125, on validation rows.
    validation : a number from 0.01 to 0.9, default=0.3333333333333333
        The share of the training rows that picks the level, where the dataset has no `valid` file.
    level_weight : a number from 0.01 to 1, default=0.75
        In a hierarchy, the weight of a class is this times the mean weight of its parents.
    bins : a whole number from 0 to 65536, default=0
        Numbers are cut at no more than this many quantiles of the training rows. 0 cuts at every
        midpoint.
    search : a table, or "none", default=None
        The settings that ants choose: each a list of values, or a range such as `{ from = 0.1, to = 2,
        log = true }`.
    search_columns : one of select, construct, both, or "none", default=None
        Whether ants select among the attributes, construct columns from them, or do both.
    search_evaluations : a whole number from 1 to 10000, default=64
        The most ants that are scored.
    search_alpha : a number from 0 to 1, default=1.0
        The chance that an ant follows the pheromone. With 0 the search is random.
    search_ants : a whole number from 1 to 10000, default=8
        The fewest ants of an iteration. More keep more cores busy, and leave the pheromone fewer
        iterations.
    search_metric : text, or "none", default=None
        The score that judges an ant. With "none" it is the target's main one, and for `auto` a smoother
        one.
    inner_folds : a whole number from 2 to 100, or "none", default=None
        The folds of the training rows that judge an ant. With "none" there are five, of which large
        data uses only some.
    hierarchy : edges or a path, default=None
        The classes' parents: pairs of a parent and a child, or the path of a file of such or of an .obo
        ontology.
    positive : a class or None, default=None
        The class of interest: for its metrics in `evaluate`, for `threshold`, and for how rules are
        shown.
    threshold : a number from 0 to 1, "f1", "balanced" or None, default=None
        The probability from which `predict` gives the positive class. A word has it chosen on five
        inner folds.
    class_weight : "balanced", a dict from classes to weights, or None, default=None
        Multiplies the weight of each row by that of its class. "balanced" gives all classes the same
        total weight.
    random_state : a whole number, a generator or None, default=1
        The command's `--seed`. None or one of NumPy's generators draws it.
    n_jobs : a whole number or None, default=None
        Threads; -1 is all cores, and None is one. It never changes a result.
    verbose : true or false, default=0
        Whether a fit shows its progress.
    """

    min_rows: int
    f_test: float
    validation: float
    level_weight: float
    bins: int
    search: object | None
    search_columns: Literal["select", "construct", "both"] | None
    search_evaluations: int
    search_alpha: float
    search_ants: int
    search_metric: str | None
    inner_folds: int | None
    hierarchy: Hierarchy | None
    positive: object
    threshold: float | Literal["f1", "balanced"] | None
    class_weight: Literal["balanced"] | dict[Any, float] | None
    random_state: int | np.random.RandomState | np.random.Generator | None
    n_jobs: int | None
    verbose: int
    def __init__(
        self,
        *,
        min_rows: int = 5,
        f_test: float = 0.0,
        validation: float = 0.3333333333333333,
        level_weight: float = 0.75,
        bins: int = 0,
        search: object | None = None,
        search_columns: Literal["select", "construct", "both"] | None = None,
        search_evaluations: int = 64,
        search_alpha: float = 1.0,
        search_ants: int = 8,
        search_metric: str | None = None,
        inner_folds: int | None = None,
        hierarchy: Hierarchy | None = None,
        positive: object = None,
        threshold: float | Literal["f1", "balanced"] | None = None,
        class_weight: Literal["balanced"] | dict[Any, float] | None = None,
        random_state: int | np.random.RandomState | np.random.Generator | None = 1,
        n_jobs: int | None = None,
        verbose: int = 0,
    ) -> None: ...

class ClusHmcRegressor(Regressor):
    r"""One predictive clustering tree for all classes (Vens and others, 2008). It takes a number.

    It is the kind `clus-hmc`. It cannot learn from weights.

    Parameters
    ----------
    min_rows : a whole number from 1 to 1000000000, default=5
        The fewest rows of a leaf.
    f_test : a number from 0 to 1, default=0.0
        The level of the F-test that a split must pass. 0 picks it from 0.001, 0.005, 0.01, 0.05, 0.1
        and 0.125, on validation rows.
    validation : a number from 0.01 to 0.9, default=0.3333333333333333
        The share of the training rows that picks the level, where the dataset has no `valid` file.
    level_weight : a number from 0.01 to 1, default=0.75
        In a hierarchy, the weight of a class is this times the mean weight of its parents.
    bins : a whole number from 0 to 65536, default=0
        Numbers are cut at no more than this many quantiles of the training rows. 0 cuts at every
        midpoint.
    search : a table, or "none", default=None
        The settings that ants choose: each a list of values, or a range such as `{ from = 0.1, to = 2,
        log = true }`.
    search_columns : one of select, construct, both, or "none", default=None
        Whether ants select among the attributes, construct columns from them, or do both.
    search_evaluations : a whole number from 1 to 10000, default=64
        The most ants that are scored.
    search_alpha : a number from 0 to 1, default=1.0
        The chance that an ant follows the pheromone. With 0 the search is random.
    search_ants : a whole number from 1 to 10000, default=8
        The fewest ants of an iteration. More keep more cores busy, and leave the pheromone fewer
        iterations.
    search_metric : text, or "none", default=None
        The score that judges an ant. With "none" it is the target's main one, and for `auto` a smoother
        one.
    inner_folds : a whole number from 2 to 100, or "none", default=None
        The folds of the training rows that judge an ant. With "none" there are five, of which large
        data uses only some.
    random_state : a whole number, a generator or None, default=1
        The command's `--seed`. None or one of NumPy's generators draws it.
    n_jobs : a whole number or None, default=None
        Threads; -1 is all cores, and None is one. It never changes a result.
    verbose : true or false, default=0
        Whether a fit shows its progress.
    """

    min_rows: int
    f_test: float
    validation: float
    level_weight: float
    bins: int
    search: object | None
    search_columns: Literal["select", "construct", "both"] | None
    search_evaluations: int
    search_alpha: float
    search_ants: int
    search_metric: str | None
    inner_folds: int | None
    random_state: int | np.random.RandomState | np.random.Generator | None
    n_jobs: int | None
    verbose: int
    def __init__(
        self,
        *,
        min_rows: int = 5,
        f_test: float = 0.0,
        validation: float = 0.3333333333333333,
        level_weight: float = 0.75,
        bins: int = 0,
        search: object | None = None,
        search_columns: Literal["select", "construct", "both"] | None = None,
        search_evaluations: int = 64,
        search_alpha: float = 1.0,
        search_ants: int = 8,
        search_metric: str | None = None,
        inner_folds: int | None = None,
        random_state: int | np.random.RandomState | np.random.Generator | None = 1,
        n_jobs: int | None = None,
        verbose: int = 0,
    ) -> None: ...

class ClusHscClassifier(Classifier):
    r"""A tree for each edge of the hierarchy, on the parent's rows. It takes a hierarchy of classes or a
    set of labels.

    It is the kind `clus-hsc`. It cannot learn from weights.

    Parameters
    ----------
    min_rows : a whole number from 1 to 1000000000, default=5
        The fewest rows of a leaf.
    f_test : a number from 0 to 1, default=0.0
        The level of the F-test that a split must pass. 0 picks it from 0.001, 0.005, 0.01, 0.05, 0.1
        and 0.125, on validation rows.
    validation : a number from 0.01 to 0.9, default=0.3333333333333333
        The share of the training rows that picks the level, where the dataset has no `valid` file.
    bins : a whole number from 0 to 65536, default=0
        Numbers are cut at no more than this many quantiles of the training rows. 0 cuts at every
        midpoint.
    search : a table, or "none", default=None
        The settings that ants choose: each a list of values, or a range such as `{ from = 0.1, to = 2,
        log = true }`.
    search_columns : one of select, construct, both, or "none", default=None
        Whether ants select among the attributes, construct columns from them, or do both.
    search_evaluations : a whole number from 1 to 10000, default=64
        The most ants that are scored.
    search_alpha : a number from 0 to 1, default=1.0
        The chance that an ant follows the pheromone. With 0 the search is random.
    search_ants : a whole number from 1 to 10000, default=8
        The fewest ants of an iteration. More keep more cores busy, and leave the pheromone fewer
        iterations.
    search_metric : text, or "none", default=None
        The score that judges an ant. With "none" it is the target's main one, and for `auto` a smoother
        one.
    inner_folds : a whole number from 2 to 100, or "none", default=None
        The folds of the training rows that judge an ant. With "none" there are five, of which large
        data uses only some.
    hierarchy : edges or a path, default=None
        The classes' parents: pairs of a parent and a child, or the path of a file of such or of an .obo
        ontology.
    class_weight : "balanced", a dict from classes to weights, or None, default=None
        Multiplies the weight of each row by that of its class. "balanced" gives all classes the same
        total weight.
    random_state : a whole number, a generator or None, default=1
        The command's `--seed`. None or one of NumPy's generators draws it.
    n_jobs : a whole number or None, default=None
        Threads; -1 is all cores, and None is one. It never changes a result.
    verbose : true or false, default=0
        Whether a fit shows its progress.
    """

    min_rows: int
    f_test: float
    validation: float
    bins: int
    search: object | None
    search_columns: Literal["select", "construct", "both"] | None
    search_evaluations: int
    search_alpha: float
    search_ants: int
    search_metric: str | None
    inner_folds: int | None
    hierarchy: Hierarchy | None
    class_weight: Literal["balanced"] | dict[Any, float] | None
    random_state: int | np.random.RandomState | np.random.Generator | None
    n_jobs: int | None
    verbose: int
    def __init__(
        self,
        *,
        min_rows: int = 5,
        f_test: float = 0.0,
        validation: float = 0.3333333333333333,
        bins: int = 0,
        search: object | None = None,
        search_columns: Literal["select", "construct", "both"] | None = None,
        search_evaluations: int = 64,
        search_alpha: float = 1.0,
        search_ants: int = 8,
        search_metric: str | None = None,
        inner_folds: int | None = None,
        hierarchy: Hierarchy | None = None,
        class_weight: Literal["balanced"] | dict[Any, float] | None = None,
        random_state: int | np.random.RandomState | np.random.Generator | None = 1,
        n_jobs: int | None = None,
        verbose: int = 0,
    ) -> None: ...

class ClusScClassifier(Classifier):
    r"""A tree for each class. A class may get more probability than its parent. It takes a hierarchy of
    classes or a set of labels.

    It is the kind `clus-sc`. It cannot learn from weights.

    Parameters
    ----------
    min_rows : a whole number from 1 to 1000000000, default=5
        The fewest rows of a leaf.
    f_test : a number from 0 to 1, default=0.0
        The level of the F-test that a split must pass. 0 picks it from 0.001, 0.005, 0.01, 0.05, 0.1
        and 0.125, on validation rows.
    validation : a number from 0.01 to 0.9, default=0.3333333333333333
        The share of the training rows that picks the level, where the dataset has no `valid` file.
    bins : a whole number from 0 to 65536, default=0
        Numbers are cut at no more than this many quantiles of the training rows. 0 cuts at every
        midpoint.
    search : a table, or "none", default=None
        The settings that ants choose: each a list of values, or a range such as `{ from = 0.1, to = 2,
        log = true }`.
    search_columns : one of select, construct, both, or "none", default=None
        Whether ants select among the attributes, construct columns from them, or do both.
    search_evaluations : a whole number from 1 to 10000, default=64
        The most ants that are scored.
    search_alpha : a number from 0 to 1, default=1.0
        The chance that an ant follows the pheromone. With 0 the search is random.
    search_ants : a whole number from 1 to 10000, default=8
        The fewest ants of an iteration. More keep more cores busy, and leave the pheromone fewer
        iterations.
    search_metric : text, or "none", default=None
        The score that judges an ant. With "none" it is the target's main one, and for `auto` a smoother
        one.
    inner_folds : a whole number from 2 to 100, or "none", default=None
        The folds of the training rows that judge an ant. With "none" there are five, of which large
        data uses only some.
    hierarchy : edges or a path, default=None
        The classes' parents: pairs of a parent and a child, or the path of a file of such or of an .obo
        ontology.
    class_weight : "balanced", a dict from classes to weights, or None, default=None
        Multiplies the weight of each row by that of its class. "balanced" gives all classes the same
        total weight.
    random_state : a whole number, a generator or None, default=1
        The command's `--seed`. None or one of NumPy's generators draws it.
    n_jobs : a whole number or None, default=None
        Threads; -1 is all cores, and None is one. It never changes a result.
    verbose : true or false, default=0
        Whether a fit shows its progress.
    """

    min_rows: int
    f_test: float
    validation: float
    bins: int
    search: object | None
    search_columns: Literal["select", "construct", "both"] | None
    search_evaluations: int
    search_alpha: float
    search_ants: int
    search_metric: str | None
    inner_folds: int | None
    hierarchy: Hierarchy | None
    class_weight: Literal["balanced"] | dict[Any, float] | None
    random_state: int | np.random.RandomState | np.random.Generator | None
    n_jobs: int | None
    verbose: int
    def __init__(
        self,
        *,
        min_rows: int = 5,
        f_test: float = 0.0,
        validation: float = 0.3333333333333333,
        bins: int = 0,
        search: object | None = None,
        search_columns: Literal["select", "construct", "both"] | None = None,
        search_evaluations: int = 64,
        search_alpha: float = 1.0,
        search_ants: int = 8,
        search_metric: str | None = None,
        inner_folds: int | None = None,
        hierarchy: Hierarchy | None = None,
        class_weight: Literal["balanced"] | dict[Any, float] | None = None,
        random_state: int | np.random.RandomState | np.random.Generator | None = 1,
        n_jobs: int | None = None,
        verbose: int = 0,
    ) -> None: ...

class NeighboursClassifier(Classifier):
    r"""The training proteins among a protein's `hits` vote on its classes, each by its bit score. It takes
    one class a row or a hierarchy of classes or a set of labels.

    It is the kind `neighbours`.

    Parameters
    ----------
    bits : a number from 1 to 100000, default=50.0
        A hit with this bit score has one vote, and so counts as much as the prior, or in a blend as the
        other parts.
    power : a number from 0 to 10, default=2.0
        A hit's votes grow with this power of its bit score. At 0 all hits count the same.
    search : a table, or "none", default=None
        The settings that ants choose: each a list of values, or a range such as `{ from = 0.1, to = 2,
        log = true }`.
    search_columns : one of select, construct, both, or "none", default=None
        Whether ants select among the attributes, construct columns from them, or do both.
    search_evaluations : a whole number from 1 to 10000, default=64
        The most ants that are scored.
    search_alpha : a number from 0 to 1, default=1.0
        The chance that an ant follows the pheromone. With 0 the search is random.
    search_ants : a whole number from 1 to 10000, default=8
        The fewest ants of an iteration. More keep more cores busy, and leave the pheromone fewer
        iterations.
    search_metric : text, or "none", default=None
        The score that judges an ant. With "none" it is the target's main one, and for `auto` a smoother
        one.
    inner_folds : a whole number from 2 to 100, or "none", default=None
        The folds of the training rows that judge an ant. With "none" there are five, of which large
        data uses only some.
    hierarchy : edges or a path, default=None
        The classes' parents: pairs of a parent and a child, or the path of a file of such or of an .obo
        ontology.
    positive : a class or None, default=None
        The class of interest: for its metrics in `evaluate`, for `threshold`, and for how rules are
        shown.
    threshold : a number from 0 to 1, "f1", "balanced" or None, default=None
        The probability from which `predict` gives the positive class. A word has it chosen on five
        inner folds.
    class_weight : "balanced", a dict from classes to weights, or None, default=None
        Multiplies the weight of each row by that of its class. "balanced" gives all classes the same
        total weight.
    random_state : a whole number, a generator or None, default=1
        The command's `--seed`. None or one of NumPy's generators draws it.
    n_jobs : a whole number or None, default=None
        Threads; -1 is all cores, and None is one. It never changes a result.
    verbose : true or false, default=0
        Whether a fit shows its progress.
    """

    bits: float
    power: float
    search: object | None
    search_columns: Literal["select", "construct", "both"] | None
    search_evaluations: int
    search_alpha: float
    search_ants: int
    search_metric: str | None
    inner_folds: int | None
    hierarchy: Hierarchy | None
    positive: object
    threshold: float | Literal["f1", "balanced"] | None
    class_weight: Literal["balanced"] | dict[Any, float] | None
    random_state: int | np.random.RandomState | np.random.Generator | None
    n_jobs: int | None
    verbose: int
    def __init__(
        self,
        *,
        bits: float = 50.0,
        power: float = 2.0,
        search: object | None = None,
        search_columns: Literal["select", "construct", "both"] | None = None,
        search_evaluations: int = 64,
        search_alpha: float = 1.0,
        search_ants: int = 8,
        search_metric: str | None = None,
        inner_folds: int | None = None,
        hierarchy: Hierarchy | None = None,
        positive: object = None,
        threshold: float | Literal["f1", "balanced"] | None = None,
        class_weight: Literal["balanced"] | dict[Any, float] | None = None,
        random_state: int | np.random.RandomState | np.random.Generator | None = 1,
        n_jobs: int | None = None,
        verbose: int = 0,
    ) -> None: ...

class PriorClassifier(Classifier):
    r"""Predicts each class's share of the training rows, or their mean, whatever the attributes. It takes
    one class a row or a hierarchy of classes or a set of labels.

    It is the kind `prior`.

    Parameters
    ----------
    search : a table, or "none", default=None
        The settings that ants choose: each a list of values, or a range such as `{ from = 0.1, to = 2,
        log = true }`.
    search_columns : one of select, construct, both, or "none", default=None
        Whether ants select among the attributes, construct columns from them, or do both.
    search_evaluations : a whole number from 1 to 10000, default=64
        The most ants that are scored.
    search_alpha : a number from 0 to 1, default=1.0
        The chance that an ant follows the pheromone. With 0 the search is random.
    search_ants : a whole number from 1 to 10000, default=8
        The fewest ants of an iteration. More keep more cores busy, and leave the pheromone fewer
        iterations.
    search_metric : text, or "none", default=None
        The score that judges an ant. With "none" it is the target's main one, and for `auto` a smoother
        one.
    inner_folds : a whole number from 2 to 100, or "none", default=None
        The folds of the training rows that judge an ant. With "none" there are five, of which large
        data uses only some.
    hierarchy : edges or a path, default=None
        The classes' parents: pairs of a parent and a child, or the path of a file of such or of an .obo
        ontology.
    positive : a class or None, default=None
        The class of interest: for its metrics in `evaluate`, for `threshold`, and for how rules are
        shown.
    threshold : a number from 0 to 1, "f1", "balanced" or None, default=None
        The probability from which `predict` gives the positive class. A word has it chosen on five
        inner folds.
    class_weight : "balanced", a dict from classes to weights, or None, default=None
        Multiplies the weight of each row by that of its class. "balanced" gives all classes the same
        total weight.
    random_state : a whole number, a generator or None, default=1
        The command's `--seed`. None or one of NumPy's generators draws it.
    n_jobs : a whole number or None, default=None
        Threads; -1 is all cores, and None is one. It never changes a result.
    verbose : true or false, default=0
        Whether a fit shows its progress.
    """

    search: object | None
    search_columns: Literal["select", "construct", "both"] | None
    search_evaluations: int
    search_alpha: float
    search_ants: int
    search_metric: str | None
    inner_folds: int | None
    hierarchy: Hierarchy | None
    positive: object
    threshold: float | Literal["f1", "balanced"] | None
    class_weight: Literal["balanced"] | dict[Any, float] | None
    random_state: int | np.random.RandomState | np.random.Generator | None
    n_jobs: int | None
    verbose: int
    def __init__(
        self,
        *,
        search: object | None = None,
        search_columns: Literal["select", "construct", "both"] | None = None,
        search_evaluations: int = 64,
        search_alpha: float = 1.0,
        search_ants: int = 8,
        search_metric: str | None = None,
        inner_folds: int | None = None,
        hierarchy: Hierarchy | None = None,
        positive: object = None,
        threshold: float | Literal["f1", "balanced"] | None = None,
        class_weight: Literal["balanced"] | dict[Any, float] | None = None,
        random_state: int | np.random.RandomState | np.random.Generator | None = 1,
        n_jobs: int | None = None,
        verbose: int = 0,
    ) -> None: ...

class PriorRegressor(Regressor):
    r"""Predicts each class's share of the training rows, or their mean, whatever the attributes. It takes a
    number.

    It is the kind `prior`.

    Parameters
    ----------
    search : a table, or "none", default=None
        The settings that ants choose: each a list of values, or a range such as `{ from = 0.1, to = 2,
        log = true }`.
    search_columns : one of select, construct, both, or "none", default=None
        Whether ants select among the attributes, construct columns from them, or do both.
    search_evaluations : a whole number from 1 to 10000, default=64
        The most ants that are scored.
    search_alpha : a number from 0 to 1, default=1.0
        The chance that an ant follows the pheromone. With 0 the search is random.
    search_ants : a whole number from 1 to 10000, default=8
        The fewest ants of an iteration. More keep more cores busy, and leave the pheromone fewer
        iterations.
    search_metric : text, or "none", default=None
        The score that judges an ant. With "none" it is the target's main one, and for `auto` a smoother
        one.
    inner_folds : a whole number from 2 to 100, or "none", default=None
        The folds of the training rows that judge an ant. With "none" there are five, of which large
        data uses only some.
    random_state : a whole number, a generator or None, default=1
        The command's `--seed`. None or one of NumPy's generators draws it.
    n_jobs : a whole number or None, default=None
        Threads; -1 is all cores, and None is one. It never changes a result.
    verbose : true or false, default=0
        Whether a fit shows its progress.
    """

    search: object | None
    search_columns: Literal["select", "construct", "both"] | None
    search_evaluations: int
    search_alpha: float
    search_ants: int
    search_metric: str | None
    inner_folds: int | None
    random_state: int | np.random.RandomState | np.random.Generator | None
    n_jobs: int | None
    verbose: int
    def __init__(
        self,
        *,
        search: object | None = None,
        search_columns: Literal["select", "construct", "both"] | None = None,
        search_evaluations: int = 64,
        search_alpha: float = 1.0,
        search_ants: int = 8,
        search_metric: str | None = None,
        inner_folds: int | None = None,
        random_state: int | np.random.RandomState | np.random.Generator | None = 1,
        n_jobs: int | None = None,
        verbose: int = 0,
    ) -> None: ...
