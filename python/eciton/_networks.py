"""The fast parts of ANN-Miner, on the networks of many ants at once."""

import json
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._ants import Ants
from ._data import Data, read_only
from ._fitted import Model
from ._plain import plain

#: The settings of `ann-miner` that are not about its colony.
_SETTINGS = """activation ant_epochs ant_rate decay epochs hidden max_hidden output patience power price quality
quality_formula ramps rate scaling validation weight_range""".split()  # noqa: SIM905


@dataclass(frozen=True, eq=False)
class Network:
    __module__ = "eciton"
    #: For each of `Networks.connections` its weight, or NaN if it is not there.
    weights: NDArray[np.float32]
    #: Of the hidden neurons, and then of the outputs.
    biases: NDArray[np.float32]

    @property
    def connected(self) -> NDArray[np.bool_]:
        return ~np.isnan(self.weights)

    def _numbers(self) -> NDArray[np.float32]:
        return np.concatenate([self.weights, self.biases], dtype=np.float32)


class Networks:
    """ANN-Miner's graph for some rows. It takes the settings of `ann-miner` that are not about its colony."""

    __module__ = "eciton"

    def __init__(self, data: Data, **settings: Any) -> None:
        for name in settings.keys() - _SETTINGS:
            raise TypeError(f"`Networks` has no setting `{name}`; valid choices: {', '.join(_SETTINGS)}")
        self.data, self._networks = data, _core.Networks(data._rows, json.dumps(list(plain(settings).items())))
        #: How many neurons there are of each sort. They are numbered in this order.
        self.inputs, self.hidden, self.outputs = self._networks.shape()
        #: Where each possible connection comes from, and where it goes.
        self.connections: NDArray[np.int64] = read_only(self._networks.connections())

    def train(self, topologies: Any, ants: Ants, parent: Network | None = None) -> tuple[list[Network], list[float]]:
        """Each ant's network after `ant_epochs`, and its quality on the validation rows.

        A topology has a boolean for each possible connection. One that the `parent` has too starts from its weight.
        """
        marks, count = np.ascontiguousarray(np.atleast_2d(topologies), dtype=bool), len(self.connections)
        inherited = None if parent is None else parent._numbers()
        numbers, qualities = self._networks.train(marks, ants._draw(), inherited, ants._shared)
        return [Network(own[:count], own[count:]) for own in read_only(numbers)], qualities

    def model(self, network: Network) -> Model:
        """The model of a network, after `epochs` more on all rows."""
        return Model(*self._networks.model(network._numbers()))
