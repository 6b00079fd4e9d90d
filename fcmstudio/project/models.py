"""Trained models as a project stores them."""

from ..engine.models.trained import TrainedModel
from ..engine.record import Record


class SavedModel(Record, frozen=True):
    """``id`` is given by the project."""

    id: int
    name: str
    model: TrainedModel
