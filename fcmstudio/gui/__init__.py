"""The window. Only this package imports Qt."""

from .app import create_window

__all__ = ["create_window"]
