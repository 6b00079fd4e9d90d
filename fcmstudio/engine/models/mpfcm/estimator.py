"""MP-FCM as a scikit-learn regressor."""

import copy
from collections.abc import Sequence
from typing import Self

from ...arrays import Floats
from ...maps import CognitiveMap
from ...monitor import Monitor
from ..base import Regressor
from ..contract import Fit
from ..rows import TrainingRows
from .network import Network
from .settings import MPFCMSettings
from .training import train


class MPFCM(Regressor):
    """The inputs act on each other for T steps; the links to the outputs are then solved for.

    The parameters are those of ``MPFCMSettings``, and ``predictor_`` is the fitted ``Network``.

    >>> model = MPFCM().fit([[10], [20], [30]], [1, 2, 3])
    >>> model.predict([[20]]).round(6).tolist()
    [2.0]
    """

    settings_type = MPFCMSettings
    predictor_: Network

    def _fit(self, rows: TrainingRows, settings: MPFCMSettings, monitor: Monitor) -> Fit:
        return train(rows, settings, monitor)

    @property
    def inner_weights_(self) -> Floats:
        """(inputs, inputs); rows are causes."""
        return self.predictor_.inner_weights

    @property
    def outer_weights_(self) -> Floats:
        """(inputs, outputs)"""
        return self.predictor_.outer_weights

    @property
    def output_slope_(self) -> float:
        return self.predictor_.output_slope

    @property
    def output_offsets_(self) -> Floats:
        """(outputs,)"""
        return self.predictor_.output_offsets

    def pruned(self, links: int) -> Self:
        """A copy without this many of the weakest outer links, as ``prune=links`` would give."""
        model = copy.copy(self)
        model.predictor_ = self.predictor_.without_weakest(links)
        model.set_params(prune=links)
        return model

    def to_map(self, inputs: Sequence[str], outputs: Sequence[str]) -> CognitiveMap:
        """The network with these names. Its notes say what a simulation of it reproduces."""
        return self.predictor_.to_map(inputs, outputs)
