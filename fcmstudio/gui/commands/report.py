"""The report, in the File menu."""

from ..studio import Studio
from . import Command


def _write(studio: Studio) -> None:
    from ..report.dialog import ReportDialog

    ReportDialog(studio).open()


def _has_content(studio: Studio) -> bool:
    project = studio.document.project
    return bool(project.models) or any(entry.map.concepts for entry in project.entries)


COMMANDS = (
    Command(
        "write_report",
        "Write report…",
        "File",
        29,
        _write,
        ("Ctrl+P",),
        "file-document-outline",
        enabled=_has_content,
    ),
)
