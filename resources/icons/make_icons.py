"""Redraw the icons that Windows and macOS need from the one master, assets/icons/fcmstudio.svg.

Run from the checkout, with Pillow installed: python resources/icons/make_icons.py
"""

from pathlib import Path

from PIL import Image
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

HERE = Path(__file__).parent

reader = QImageReader(str(HERE.parents[1] / "fcmstudio/assets/icons/fcmstudio.svg"))
reader.setScaledSize(QSize(1024, 1024))
master = Image.fromqimage(reader.read())
master.save(HERE / "fcmstudio.ico")
master.save(HERE / "fcmstudio.icns")
