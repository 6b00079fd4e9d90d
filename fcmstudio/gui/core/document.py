"""The open project, the map in view, and the undo history."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from ...engine.maps import CognitiveMap, Dynamics
from ...project import MapEntry, Project
from .change import Change
from .escaping import menu_text


class _State(NamedTuple):
    project: Project
    map_id: int | None


class _UndoStep(QUndoCommand):
    """Swaps two states that are already valid, so it cannot fail."""

    def __init__(self, document: "Document", label: str, after: _State, gesture: object) -> None:
        super().__init__(menu_text(label))
        self._document, self.gesture = document, gesture
        self.before, self.after = document._state, after

    def id(self) -> int:
        return 1

    def mergeWith(self, other: QUndoCommand) -> bool:
        if (
            not isinstance(other, _UndoStep)
            or self.gesture is None
            or other.gesture != self.gesture
        ):
            return False
        self.after = other.after
        self.setObsolete(self.after.project == self.before.project)
        return True

    def redo(self) -> None:
        self._document._enter(self.after)

    def undo(self) -> None:
        self._document._enter(self.before)


class Document(QObject):
    """Edits that pass the same ``gesture`` object, as in one drag, merge into one undo step."""

    #: Carries a ``Change``.
    changed = Signal(object)
    #: Another project took this one's place.
    replaced = Signal()
    #: The file's name, or whether there is unsaved work, may have changed.
    status_changed = Signal()
    #: What can be undone or redone has changed.
    history_changed = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.undo_stack = QUndoStack(self)
        self.undo_stack.indexChanged.connect(self.history_changed)
        self.path: Path | None = None
        #: The file that an unsaved project was made from.
        self.source: Path | None = None
        self._state = _State(Project(), None)
        self._saved: Project | None = self.project

    @property
    def project(self) -> Project:
        return self._state.project

    @property
    def entry(self) -> MapEntry | None:
        """The map in view with its settings; None in a project without maps."""
        return self.project.entry(self._state.map_id)

    @property
    def map(self) -> CognitiveMap:
        """The map in view; an empty one in a project without maps."""
        entry = self.entry
        return entry.map if entry else CognitiveMap()

    @property
    def modified(self) -> bool:
        return self.project is not self._saved and self.project != self._saved

    @property
    def has_content(self) -> bool:
        return bool(self.project.models) or any(each.concepts for each in self.project.maps)

    @property
    def title(self) -> str:
        file = self.path or self.source
        return file.name if file else "Untitled"

    def apply(
        self, label: str, project: Project, gesture: object = None, show: int | None = None
    ) -> None:
        """Make ``project`` the present one as an undo step, and bring map ``show`` into view."""
        if project != self.project:
            state = _State(project, self._state.map_id if show is None else show)
            self.undo_stack.push(_UndoStep(self, label, state, gesture))
        elif show is not None:
            self.show_map(show)

    def edit_entry(self, label: str, entry: MapEntry, gesture: object = None) -> None:
        self.apply(label, self.project.with_entry(entry), gesture)

    def edit_map(self, label: str, cognitive_map: CognitiveMap, gesture: object = None) -> None:
        """Replace the map in view. In a project without maps, it becomes the first."""
        if entry := self.entry:
            self.edit_entry(label, entry.with_map(cognitive_map), gesture)
        else:
            self.apply(label, self.project.with_maps([cognitive_map]), gesture)

    def edit_dynamics(self, label: str, dynamics: Dynamics, gesture: object = None) -> None:
        """Replace the simulation settings of the map in view, if there is one."""
        if entry := self.entry:
            self.edit_entry(label, entry.replace(dynamics=dynamics), gesture)

    def rename_map(self, map_id: int, name: str) -> None:
        self.apply("Rename map", self.project.with_map_named(map_id, name))

    def add_maps(self, label: str, maps: Iterable[CognitiveMap | MapEntry]) -> list[int]:
        """Add maps as one undo step, show the first, and return their ids."""
        project = self.project.with_maps(maps)
        ids = [entry.id for entry in project.entries[len(self.project.entries) :]]
        self.apply(label, project, show=ids[0] if ids else None)
        return ids

    def amend(self, project: Project) -> None:
        """Fold a consequence of the last edit, such as a job's result, into its undo step."""
        last = self.undo_stack.command(self.undo_stack.index() - 1)
        state = _State(project, self._state.map_id)
        if isinstance(last, _UndoStep):
            last.after = state
        self._enter(state)

    def show_map(self, map_id: int) -> None:
        if map_id != self._state.map_id:
            self._enter(_State(self.project, map_id))

    def reset(
        self,
        project: Project,
        path: Path | None = None,
        source: Path | None = None,
        unsaved: bool = False,
    ) -> None:
        """Put another project in this one's place, with an empty history."""
        self.undo_stack.clear()
        self.path, self.source, self._saved = path, source, None if unsaved else project
        self.replaced.emit()
        self._enter(_State(project, None), new_project=True)

    def mark_saved(self, project: Project, path: Path) -> None:
        self.path, self._saved = path, project
        self.status_changed.emit()

    def mark_unsaved(self) -> None:
        """For a project that differs from the files it was made from."""
        self._saved = None
        self.status_changed.emit()

    def _enter(self, state: _State, new_project: bool = False) -> None:
        before, old = self.project, self.entry
        entry = state.project.entry(state.map_id) or next(iter(state.project.entries), None)
        map_id = entry.id if entry else None
        switched = new_project or map_id != self._state.map_id
        self._state = _State(state.project, map_id)
        self.changed.emit(Change(before, state.project, old, entry, switched))
        self.status_changed.emit()
        if old and entry and not switched and old.map is not entry.map:
            old.map.forget_look_ups()
