"""Commands on the project as a whole."""

from PySide6.QtGui import QKeySequence

from ....engine.maps import CognitiveMap
from ...core import dialogs
from ...core.context import AppContext
from ..files import Files
from . import Command, has_map, lazily

Key = QKeySequence.StandardKey


def _files(context: AppContext) -> Files:
    return context.find(Files)


def _has_work(context: AppContext) -> bool:
    document = context.document
    return bool(document.entry or document.project.models or document.modified)


def _new_map(context: AppContext) -> None:
    context.document.add_maps("New map", [CognitiveMap()])
    context.show_pane("canvas_page")


def _duplicate_map(context: AppContext) -> None:
    if entry := context.document.entry:
        context.document.add_maps("Duplicate map", [entry])


def _rename_map(context: AppContext) -> None:
    document = context.document
    if (entry := document.entry) and (
        name := dialogs.ask_name(context.window, "Rename map", entry.map.name)
    ):
        document.rename_map(entry.id, name)


def _delete_map(context: AppContext) -> None:
    document = context.document
    if entry := document.entry:
        document.apply("Delete map", document.project.without_maps([entry.id]))
        context.notify(f"Deleted “{entry.map.name}”. Undo brings it back.")


# fmt: off
COMMANDS = (
    Command("new_project", "New project", "File", 0, lambda s: _files(s).new(),
            (Key.New,), "file-plus-outline"),
    Command("open", "Open…", "File", 1, lambda s: _files(s).choose_and_open(),
            (Key.Open,), "folder-open-outline"),
    Command("save", "Save", "File", 5, lambda s: _files(s).save(),
            (Key.Save,), "content-save-outline", _has_work),
    Command("save_as", "Save as…", "File", 6, lambda s: _files(s).save_as(),
            ("Ctrl+Shift+S",), enabled=_has_work),
    Command("write_report", "Write report…", "File", 29,
            lazily("shell.report_dialog:ask_for_report"), ("Ctrl+P",), "file-document-outline",
            lambda s: s.document.has_content),
    Command("close_project", "Close project", "File", 90, lambda s: _files(s).close(), ("Ctrl+W",)),
    Command("quit", "Quit", "File", 91, lambda s: s.window.close(), ("Ctrl+Q",)),
    Command("undo", "Undo", "Edit", 0, lambda s: s.document.undo_stack.undo(),
            (Key.Undo,), "undo", lambda s: s.document.undo_stack.canUndo()),
    Command("redo", "Redo", "Edit", 1, lambda s: s.document.undo_stack.redo(),
            (Key.Redo, "Ctrl+Shift+Z", "Ctrl+Y"), "redo",
            lambda s: s.document.undo_stack.canRedo()),
    Command("new_map", "New map", "Map", 0, _new_map, ("Ctrl+Shift+N",), "plus"),
    Command("duplicate_map", "Duplicate map", "Map", 1, _duplicate_map, enabled=has_map),
    Command("rename_map", "Rename map…", "Map", 2, _rename_map, enabled=has_map),
    Command("delete_map", "Delete map", "Map", 3, _delete_map, enabled=has_map),
)
# fmt: on
