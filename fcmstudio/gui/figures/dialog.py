"""The export dialog: choices on one side, the figure as it will print on the other."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QLabel, QWidget

from ...engine.errors import FCMError
from ...formats.files import write_bytes
from .. import dialogs
from ..preferences import remember, remembered
from ..widgets import Banner, Dialog, button, column, label, row
from ..widgets.form import SettingsForm
from ..widgets.progress import run_with_progress
from .clipboard import copy_figure
from .figure import Figure, FigureSettings
from .render import figure_bytes, figure_image, png_bytes, print_image

_PREVIEW = (620, 460)


class ExportDialog(Dialog):
    def __init__(self, parent: QWidget, figure: Figure, file_format: str | None) -> None:
        super().__init__(parent, "export_figure_dialog", "Export figure")
        self._figure, self._owner = figure, parent.window()
        settings = remembered("figure", FigureSettings)
        self._form = SettingsForm(settings.replace(format=file_format or settings.format), True)
        self._form.setFixedWidth(280)
        self._form.edited.connect(self._show_preview)
        self._preview = QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
        self._preview.setAccessibleName("Preview")
        self._preview.setFixedSize(*_PREVIEW)
        self._measures, self._problem = label(role="muted"), Banner()
        save = button("Save…", self._save, primary=True, name="save_figure")
        buttons = row(button("Copy", self._copy), None, button("Cancel", self.reject), save)
        choices = column(self._form, self._measures, self._problem, None)
        self.setLayout(column(row(self._preview, choices, spacing=16), buttons, margin=14))
        save.setDefault(True)
        self._show_preview()

    def _show_preview(self) -> None:
        settings = self._form.settings
        size = self._figure.size(settings.look)
        aspect, density = size.height() / size.width(), self.devicePixelRatioF()
        width = max(1, round(min(_PREVIEW[0], _PREVIEW[1] / aspect) * density))
        picture = QPixmap.fromImage(figure_image(self._figure, settings.look, width))
        picture.setDevicePixelRatio(density)
        self._preview.setPixmap(picture)
        measures = f"{settings.width:.0f} × {settings.width * aspect:.0f} mm"
        if settings.format == "png":
            pixels = settings.width * settings.resolution / 25.4
            measures += f", {pixels:,.0f} × {pixels * aspect:,.0f} pixels"
        self._measures.setText(measures)
        self._problem.clear()

    def _copy(self) -> None:
        try:
            copy_figure(self._figure, self._form.settings)
        except FCMError as error:
            self._problem.say(str(error), "error")
        else:
            self.accept()

    def _save(self) -> None:
        settings = self._form.settings
        kinds = {settings.format.upper(): [f".{settings.format}"]}
        path = dialogs.choose_save(self, "Export figure", self._figure.title or "Figure", kinds)
        if path is None:
            return
        try:
            image = print_image(self._figure, settings) if settings.format == "png" else None
            drawing = b"" if image else figure_bytes(self._figure, settings)
        except FCMError as error:
            self._problem.say(str(error), "error")
            return
        remember("figure", settings)
        run_with_progress(
            self._owner,
            f"Saving {path.name}",
            lambda _: write_bytes(path, png_bytes(image) if image else drawing),
        )
        self.accept()
