"""Bringing maps into the window: at once for ordinary files, else through the import preview."""

from .flow import import_text, read_files

__all__ = ["import_text", "read_files"]
