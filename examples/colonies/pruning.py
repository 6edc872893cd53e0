"""Ant-Miner with a pruner of its own: it drops whichever term costs more than it earns."""

from typing import Any, NamedTuple

import numpy as np
from scipy.special import entr

import eciton


class Left(NamedTuple):
    """The rows that the rules so far have left, with the weight of each class and each term's heuristic."""

    terms: eciton.Terms
    rows: Any
    classes: Any
    heuristic: Any


class PricedAntMiner(eciton.Colony):
    iterations: int = 10
    min_rows: int = 10
    #: What a rule's quality falls by for each of its terms.
    price: float = 0.005

    def prepare(self, data: eciton.Data) -> eciton.Terms:
        return eciton.Terms(data)

    def problem(self, data: eciton.Terms, found: list[Any]) -> Left | None:
        """Each rule is searched for among the rows that no earlier one covers."""
        rows = ~data.covers(found).any(axis=0)
        classes = data.counts([-1], rows)
        if rows.sum() <= self.min_rows or np.count_nonzero(classes) < 2:
            return None
        candidates, heuristic = data.candidates(rows, self.min_rows), np.zeros(len(data))
        counts = data.counts(candidates[:, None], rows)
        purity = np.log(len(classes)) - entr(counts / counts.sum(axis=1, keepdims=True).clip(1)).sum(axis=1)
        heuristic[candidates] = (purity + 1e-6) * (counts.sum(axis=1) >= self.min_rows)
        return Left(data, rows, classes, heuristic)

    def choices(self, data: Left) -> int:
        return len(data.terms)

    def judge(self, left: Left, rules: Any) -> Any:
        """Sensitivity times specificity for each rule's commonest class, less the price of its terms."""
        counts = left.terms.counts(rules, left.rows)
        hits, positives = counts.max(axis=-1), left.classes[counts.argmax(axis=-1)]
        specificity = 1 - (counts.sum(axis=-1) - hits) / (left.classes.sum() - positives)
        return hits / positives * specificity - self.price * (rules >= 0).sum(axis=-1)

    def build_many(self, data: Left, pheromone: Any, ants: eciton.Ants) -> tuple[Any, Any]:
        rules = data.terms.build(pheromone * data.heuristic, ants, data.rows, self.min_rows)
        qualities, each = self.judge(data, rules), np.arange(len(rules))
        for _ in range(rules.shape[1] - 1):
            # Every rule without each of its terms, all counted in one call. One term always stays.
            shorter = np.where(np.eye(rules.shape[1], dtype=bool), -1, rules[:, None])
            trials = np.where((rules >= 0) & (shorter >= 0).any(axis=2), self.judge(data, shorter), -np.inf)
            best = trials.argmax(axis=1)
            if not (gains := trials[each, best] >= qualities).any():
                break
            rules[gains], qualities[gains] = shorter[each, best][gains], trials[each, best][gains]
        return rules, qualities

    def model(self, data: eciton.Terms, *best: Any) -> eciton.Model:
        return data.rule_list(best)
