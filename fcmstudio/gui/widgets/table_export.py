"""Copying and saving the numbers behind a table or a figure."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from .. import dialogs
from .progress import run_with_progress


class TableData(NamedTuple):
    header: Sequence[str]
    #: Read on a worker when copied or saved, so a generator must hold only a snapshot.
    rows: Iterable[Sequence[Any]]


def copy_table(parent: QWidget, data: TableData) -> None:
    from ...formats.table_export import clipboard_text

    run_with_progress(
        parent,
        "Copying the table",
        lambda monitor: clipboard_text(*data, monitor=monitor),
        QGuiApplication.clipboard().setText,
    )


def save_table(parent: QWidget, name: str, data: TableData) -> None:
    from ...formats.table_export import write_table

    if path := dialogs.choose_save(parent, "Save data", name or "Data", dialogs.TABLES):
        run_with_progress(
            parent, f"Saving {path.name}", lambda monitor: write_table(path, *data, monitor=monitor)
        )
