"""Trained models as a project stores them."""

from .record import Record


class SavedModel(Record, frozen=True):
    id: int
    name: str
