"""The map editor."""

from .page import CanvasPage

__all__ = ["CanvasPage"]
