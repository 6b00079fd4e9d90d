"""The settings of an MP-FCM."""

from typing import Annotated, Any

import msgspec
import numpy as np

from ...arrays import finite_array
from ...errors import InvalidValueError
from ...frames import concept_labels, square_by_name
from ...maps import CognitiveMap
from ...maps.dynamics import SLOPE
from ...settings import Setting, Settings

SEARCH_PHIS = 0.2, 0.5, 0.8, 0.9, 0.95, 1.0
SEARCH_SLOPES = 0.5, 1.0, 2.0, 3.0, 5.0


def curve_rows(inputs: int) -> int:
    """The error curves are drawn from at most this many training and validation rows."""
    return max(5_000, 10 * inputs)


class MPFCMSettings(Settings, frozen=True):
    T: Annotated[
        int,
        Setting("Reasoning steps", "How often the inputs act on each other.", 0, 1000),
    ] = 10
    phi: Annotated[
        float,
        Setting(
            "Phi",
            "The share of each value that comes from its causes; the rest is the input itself.",
            0,
            1,
            slider=(0, 1),
        ),
    ] = 0.8
    slope: Annotated[float, SLOPE] = 1.0
    offset: Annotated[
        float, Setting("Offset", "The sum of causes at the sigmoid's centre.", -1e3, 1e3)
    ] = 0.0
    #: A square matrix whose rows are causes, or a map. None takes them from the data.
    inner_weights: Any = None
    fit_offset: Annotated[
        bool,
        Setting(
            "Learn each output's offset",
            "Without it the numbers are those of the fcm-mp package, and usually worse.",
            advanced=True,
        ),
    ] = True
    search: Annotated[
        bool,
        Setting(
            "Search for better settings",
            "Tries other values of phi and slope, and fewer steps, on the validation rows.",
        ),
    ] = False
    prune: Annotated[
        int,
        Setting(
            "Links to prune",
            "How many of the weakest outer links to remove.",
            0,
            1e8,
            advanced=True,
        ),
    ] = 0
    #: The concepts that ``inner_weights`` are between, to be matched with the inputs' names.
    inner_names: Any = None

    def __post_init__(self) -> None:
        super().__post_init__()
        weights, names = self.inner_weights, self.inner_names
        if isinstance(weights, CognitiveMap):
            names, weights = weights.names, weights.weights
        elif names is None and (labels := concept_labels(weights)):
            names, weights = labels, square_by_name(weights, labels, "Inner weights")
        if weights is None:
            names = None
        else:
            names = None if names is None else tuple(map(str, names))
            size = len(names or finite_array(weights, "Inner weights", (None, None)))
            matrix = finite_array(weights, "Inner weights", (size, size))
            for cause, effect in np.argwhere(np.abs(matrix) > 1)[:1]:
                raise InvalidValueError(
                    f"Inner weights go from −1 to 1, but row {cause + 1}, column {effect + 1} "
                    f"holds {matrix[cause, effect]:g}.",
                    "inner_weights",
                )
            weights = tuple(map(tuple, matrix.tolist()))
        msgspec.structs.force_setattr(self, "inner_weights", weights)
        msgspec.structs.force_setattr(self, "inner_names", names)
