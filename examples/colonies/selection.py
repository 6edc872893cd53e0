"""Ants choose the columns for five nearest neighbours."""

from typing import Any

import numpy as np
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import eciton


def neighbours(data: eciton.Data, kept: Any) -> Any:
    numbers = (make_pipeline(SimpleImputer(keep_empty_features=True), StandardScaler()), kept & ~data.is_nominal)
    words = (OneHotEncoder(handle_unknown="ignore"), kept & data.is_nominal)
    return make_pipeline(make_column_transformer(numbers, words), KNeighborsClassifier())


class AntSelection(eciton.Colony):
    #: What an ant's accuracy falls by if it keeps every column.
    price: float = 0.02

    def choices(self, data: eciton.Data) -> tuple[int, int]:
        """For each column, an ant decides between leaving it out and keeping it."""
        return len(data.names), 2

    def build(self, data: eciton.Data, pheromone: Any, random: np.random.Generator) -> Any:
        kept = random.random(len(pheromone)) < pheromone[:, 1] / pheromone.sum(axis=1)
        kept[random.integers(len(kept))] |= not kept.any()
        return kept

    def quality(self, data: eciton.Data, solution: Any) -> float:
        scores = cross_val_score(neighbours(data, solution), data.X, data.y, cv=data.folds(3), error_score="raise")
        return float(scores.mean() - self.price * solution.mean())

    def model(self, data: eciton.Data, *best: Any) -> Any:
        return neighbours(data, best[0]).fit(data.X, data.y)

    def sizes(self, *best: Any) -> dict[str, float]:
        return {"columns": best[0].sum()}
