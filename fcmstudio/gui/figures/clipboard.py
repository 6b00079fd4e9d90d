"""Copying a figure."""

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication

from .figure import Figure, FigureSettings
from .render import figure_bytes, print_image


def copy_figure(figure: Figure, settings: FigureSettings | None = None) -> None:
    """Put an image on the clipboard, with the vectors beside it for programs that take them."""
    settings = settings or FigureSettings()
    content = QMimeData()
    content.setImageData(print_image(figure, settings))
    content.setData("image/svg+xml", figure_bytes(figure, settings.replace(format="svg")))
    QGuiApplication.clipboard().setMimeData(content)
