"""The immutable document. Every edit returns a new project."""

from .project import MapEntry, Project
from .scenarios import SavedScenario

__all__ = ["MapEntry", "Project", "SavedScenario"]
