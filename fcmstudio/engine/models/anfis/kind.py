"""ANFIS as one of the kinds of model that the wizard trains."""

from ..contract import Cost, ModelKind
from ..rows import TrainingRows
from .predictor import ANFISPredictor
from .samples import SAMPLES
from .settings import ANFISSettings


def _cost(settings: ANFISSettings, rows: TrainingRows) -> Cost:
    # The solvers need SciPy, which the window's thread must not wait for.
    from .fitting import training_cost

    return training_cost(settings, rows)


KIND = ModelKind(
    "anfis", ANFISSettings, ANFISPredictor, _cost, SAMPLES, "ANFISRegressor", "ANFISClassifier"
)
