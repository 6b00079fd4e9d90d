"""Asking for a report's title and choices, and writing it in a job."""

from functools import partial
from pathlib import Path

import msgspec
from PySide6.QtCore import QSignalBlocker, QSize, Qt, QUrl
from PySide6.QtGui import QDesktopServices, QFont
from PySide6.QtWidgets import QLineEdit, QTreeWidget, QTreeWidgetItem

from ...engine.names import tidy
from ...report.parts import report_parts
from ...report.settings import FORMATS, ReportSettings
from ...report.writing import workbook_beside, write_report
from ..core import dialogs
from ..core.context import AppContext
from ..core.escaping import tooltip
from ..core.preferences import preferences, remember, remembered
from ..widgets import (
    Dialog,
    SettingsForm,
    button,
    column,
    label,
    named,
    row,
    run_with_progress,
    tick_box,
)

_KEY = Qt.ItemDataRole.UserRole


def _announce(context: AppContext, show: bool, paths: list[Path]) -> None:
    context.notify(f"Wrote {' and '.join(f'“{path.name}”' for path in paths)}.")
    if show:
        QDesktopServices.openUrl(QUrl.fromLocalFile(paths[0].absolute()))


class ReportDialog(Dialog):
    def __init__(self, context: AppContext) -> None:
        super().__init__(context.window, "report_dialog", "Write report")
        self.resize(820, 560)
        self._context, document = context, context.document
        self._project = project = document.project
        self._title = named(QLineEdit(self._suggested_title()), "report_title", "Title")
        # Uncertainty has its tick under Contents.
        omitted = ["uncertainty"] + ["participants"] * (not project.study.participants)
        self._form = SettingsForm(remembered("report", ReportSettings), True, omitted)
        self._form.basic.insertRow(0, label("Title"), self._title)
        self._form.edited.connect(self._show_parts)
        #: The parts that the user has ticked or unticked.
        self._ticked: dict[str, bool] = {}
        self._parts = named(QTreeWidget(), "report_parts", "Contents")
        self._parts.setHeaderHidden(True)
        self._items = self._list_parts()
        self._parts.itemChanged.connect(self._tick)
        self._show = tick_box("Open when written", "open_report")
        self._show.setChecked(bool(preferences().value("open_report", True, bool)))
        self._write = save = button("Save…", self._save, primary=True, name="save_report")
        buttons = row(self._show, None, button("Cancel", self.reject), save)
        hint = label("A section with nothing to say is left out.", "muted", wrap=True)
        contents = column(label("Contents", "heading"), (self._parts, 1), hint, spacing=4)
        body = row((self._form, 1), (contents, 1), spacing=20)
        self.setLayout(column((body, 1), buttons, margin=16, spacing=12))
        self.setTabOrder(save, self._title)  # it was added to the form last
        save.setDefault(True)
        self._show_parts()
        self._title.setFocus()

    def _suggested_title(self) -> str:
        document = self._context.document
        if document.path:
            return document.path.stem
        if self._project.study.peoples_maps:  # a map or its file may bear a participant's name
            return "Study"
        if document.source:
            return document.source.stem
        return document.map.name if document.entry else "Models"

    @property
    def _settings(self) -> ReportSettings:
        return self._form.settings.replace(
            include=tuple(key for key, ticked in self._ticked.items() if ticked),
            omit=tuple(key for key, ticked in self._ticked.items() if not ticked),
        )

    def _list_parts(self) -> dict[str, QTreeWidgetItem]:
        headings: dict[str, QTreeWidgetItem] = {}
        items, line = {}, QSize(0, self.fontMetrics().height() + 8)
        # Last and folded, since dozens of them would bury the sections.
        people = {f"map:{each}" for each in self._project.study.peoples_maps}
        for part in sorted(report_parts(self._project), key=lambda part: part.key in people):
            title = "Participants' maps" if part.key in people else part.heading
            if title not in headings:
                headings[title] = heading = QTreeWidgetItem(self._parts, [title])
                heading.setExpanded(part.key not in people)
                heading.setFont(0, QFont(self.font().family(), -1, QFont.Weight.Bold))
                heading.setSizeHint(0, line)
            items[part.key] = item = QTreeWidgetItem(headings[title], [tidy(part.title)])
            item.setData(0, _KEY, part.key)
            item.setToolTip(0, tooltip(part.title))
            item.setSizeHint(0, line)
        return items

    def _show_parts(self) -> None:
        parts = report_parts(self._project, **msgspec.structs.asdict(self._settings))
        with QSignalBlocker(self._parts):
            for part in parts:
                ticked = self._ticked.get(part.key, part.included)
                self._items[part.key].setCheckState(0, Qt.CheckState(2 * ticked))
        self._write.setEnabled(any(each.included for each in parts if each.heading == "Chapters"))

    def _tick(self, item: QTreeWidgetItem) -> None:
        self._ticked[item.data(0, _KEY)] = item.checkState(0) == Qt.CheckState.Checked
        self._show_parts()  # a chapter brings its sections

    def _save(self) -> None:
        settings, title = self._settings, self._title.text().strip()
        kinds = {FORMATS[settings.format]: [f".{settings.format}"]}
        path = dialogs.choose_save(self, "Write report", title or "Report", kinds)
        if path is None:
            return
        workbook = workbook_beside(path)
        question = f"Replace “{workbook.name}”?", "The report's long tables go there."
        if (
            workbook.exists()
            and not path.exists()
            and not dialogs.ask(self, *question, ["Replace"])
        ):
            return
        # Naming people is decided anew for each report.
        remember("report", self._form.settings.replace(names=False))
        preferences().setValue("open_report", self._show.isChecked())
        project, chosen = self._project, msgspec.structs.asdict(settings)
        run_with_progress(
            self._context.window,
            f"Writing {path.name}",
            lambda monitor: write_report(project, path, title, monitor=monitor, **chosen),
            partial(_announce, self._context, self._show.isChecked()),
        )
        self.accept()


def ask_for_report(context: AppContext) -> None:
    ReportDialog(context).open()
