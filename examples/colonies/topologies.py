"""ANN-Miner from its parts, with the paper's update written out."""

from typing import Any, Literal

import eciton


class AnnMiner(eciton.Colony):
    iterations: int = 1000
    converge_on: Literal["same", "equal", "no-improvement"] = "same"

    def prepare(self, data: eciton.Data) -> eciton.Networks:
        return eciton.Networks(data)

    def choices(self, data: eciton.Networks) -> tuple[int, int]:
        return len(data.connections), 2

    def build_many(self, data: eciton.Networks, pheromone: Any, ants: eciton.Ants) -> tuple[Any, Any]:
        topologies = ants.uniform(len(pheromone)) < pheromone[:, 1] / pheromone.sum(axis=1)
        return data.train(topologies, ants, parent=ants.best)

    def trail(self, solution: eciton.Network) -> Any:
        return solution.connected

    def update(self, pheromone: Any, iteration: eciton.Iteration) -> None:
        pheromone[iteration.leader.trail] *= 1 + max(iteration.leader.quality, 0)
        pheromone /= pheromone.sum(axis=1, keepdims=True)

    def model(self, data: eciton.Networks, *best: eciton.Network) -> eciton.Model:
        return data.model(best[0])
