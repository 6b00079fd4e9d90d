"""Versions and places, as a report of a fault needs them."""

import platform
from importlib.metadata import version

from PySide6.QtCore import Qt, QUrl, qVersion
from PySide6.QtGui import QDesktopServices, QFontDatabase, QGuiApplication
from PySide6.QtWidgets import QLabel, QPlainTextEdit, QWidget

from .... import __version__
from ....notices import LIBRARIES, all_notices
from ...core.context import AppContext
from ...core.preferences import log_path
from ...widgets import Dialog, button, column, form_layout, label, named, row


def versions() -> dict[str, str]:
    return {
        "FCM Studio": __version__,
        "System": platform.platform(terse=True),
        "Python": platform.python_version(),
        "Qt": str(qVersion()),
        # From their metadata, since importing them takes seconds.
        **{name: version(name) for name in LIBRARIES},
    }


class About(Dialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "about_dialog", "About FCM Studio")
        self._facts = versions() | {"Log": str(log_path())}
        rows = [(name, label(text, wrap=True)) for name, text in self._facts.items()]
        for _, value in rows:
            value.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        logo = QLabel(pixmap=QGuiApplication.windowIcon().pixmap(56, 56))
        purpose = label("Draw, simulate, analyse and train fuzzy cognitive maps.", "muted")
        heading = column(None, label("FCM Studio", "title"), purpose, None, spacing=2)
        close = button("Close", self.accept, primary=True, name="about_close")
        buttons = row(
            button("Copy", self._copy, "content-copy", name="about_copy"),
            button("Show the log’s folder", self._show_folder, "folder-open-outline"),
            button("Licences", self._show_licences, "scale-balance", name="about_licences"),
            None,
            close,
        )
        top = row(logo, heading, None, spacing=14)
        self.setLayout(column(top, form_layout(*rows), buttons, margin=20, spacing=16))
        close.setDefault(True)
        close.setFocus()

    def _copy(self) -> None:
        lines = [f"{name}: {text}" for name, text in self._facts.items()]
        QGuiApplication.clipboard().setText("\n".join(lines))

    def _show_licences(self) -> None:
        dialog = Dialog(self, "licences_dialog", "Licences of the parts that FCM Studio uses")
        text = named(QPlainTextEdit(all_notices(), readOnly=True), "licences", "Licences")
        text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        close = row(None, button("Close", dialog.accept))
        dialog.setLayout(column((text, 1), close, margin=12))
        dialog.resize(780, 560)
        dialog.open()

    def _show_folder(self) -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(log_path().parent))


def show_about(context: AppContext) -> None:
    About(context.window).open()
