"""Copying, pasting and saving the cells of a table, or the numbers behind a figure."""

import csv
import io

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from ...presentation.tables import TableData
from ..core import dialogs
from .progress import run_with_progress


def copy_table(parent: QWidget, data: TableData) -> None:
    from ...formats.table_export import clipboard_text

    run_with_progress(
        parent,
        "Copying the table",
        lambda monitor: clipboard_text(*data, monitor=monitor),
        QGuiApplication.clipboard().setText,
    )


def pasted_rows() -> list[list[str]]:
    """The cells on the clipboard, as a spreadsheet puts them there."""
    from ...formats.tables.cells import unguarded

    lines = csv.reader(io.StringIO(QGuiApplication.clipboard().text(), newline=None), "excel-tab")
    return [[unguarded(text.strip()) for text in line or [""]] for line in lines]


def save_table(parent: QWidget, name: str, data: TableData) -> None:
    from ...formats.table_export import write_table

    if path := dialogs.choose_save(parent, "Save data", name or "Data", dialogs.TABLES):
        run_with_progress(
            parent, f"Saving {path.name}", lambda monitor: write_table(path, *data, monitor=monitor)
        )
