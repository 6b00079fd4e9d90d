"""Start-up, live simulation and memory, through the real window."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import fcmstudio as fs

from .inputs import random_map
from .measure import Row, longest_pause, open_window

BARE = """
import os
import pyqtgraph as pg
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QMainWindow

class Plot(pg.PlotWidget):
    def paintEvent(self, event):
        super().paintEvent(event)
        QTimer.singleShot(0, lambda: os._exit(0))

app, window = QApplication([]), QMainWindow()
window.setCentralWidget(plot := Plot())
plot.plot([1, 3, 2])
window.resize(1366, 768)
window.show()
app.exec()
"""

OURS = """
import os
from fcmstudio.__main__ import load_qt, main
load_qt()  # as the program does before it imports any of its window
from PySide6.QtCore import QTimer
from fcmstudio.gui.canvas.view import CanvasView

def paint(view, event, paint=CanvasView.paintEvent):
    paint(view, event)
    if view.window().context.document.map.concepts:
        QTimer.singleShot(0, lambda: os._exit(0))

CanvasView.paintEvent = paint
main()
"""

PEAK = """
import resource, sys
from fcmstudio.gui.app import application, create_window
from fcmstudio.gui.shell.workspaces import WORKSPACES
import time
app = application()
window = create_window(sys.argv[1])
window.show()
for name in WORKSPACES:
    window.context.show_workspace(name)
    for _ in range(100):
        app.processEvents()
        time.sleep(0.01)
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
print(peak / (1e6 if sys.platform == "darwin" else 1e3))
window.close()
"""


def process_time(code, *arguments):
    started = time.perf_counter()
    # With a timeout, subprocess would poll, and round the time up to its next 50 ms.
    subprocess.run([sys.executable, "-c", code, *arguments], check=True)
    return time.perf_counter() - started


def start_rows(folder):
    drawn = fs.with_all_placed(random_map(40))
    fs.save_project(fs.Project().with_maps([drawn]), folder / "map.fcmproj")
    fs.write_map(drawn, folder / "map.mmp")
    for name in ("map.fcmproj", "map.mmp"):
        times = [(process_time(OURS, folder / name), process_time(BARE)) for _ in range(7)]
        ours, bare = map(median, zip(*times, strict=True))
        yield Row(
            f"Start to a drawn map, 40 concepts, {Path(name).suffix}", ours, bare, speedup=0.5
        )


def slider_rows(window, size, within):
    from PySide6.QtCore import QPoint
    from PySide6.QtTest import QTest
    from PySide6.QtWidgets import QApplication

    from tests.gui.driving import LEFT, NO_KEYS, load, named, settle, wait_until

    context = window.context
    load(context, fs.with_all_placed(random_map(size)))
    context.show_pane("simulation")
    context.selection.select(links=[context.document.map.links[0].key])
    settle()
    slider, plot = named(window, "link_weight").slider, named(window, "history_plot")
    QTest.mousePress(slider, LEFT, NO_KEYS, QPoint(8, 8))
    settle()
    times = []
    for x in range(12, 132, 6):
        old, started = plot.chart, time.perf_counter()
        QTest.mouseMove(slider, QPoint(x, 8))
        wait_until(lambda old=old: plot.chart is not old)
        QApplication.processEvents()
        times.append(time.perf_counter() - started)
    QTest.mouseRelease(slider, LEFT)
    yield Row(f"Weight slider to new curves, {size:,} concepts", median(times), within=within)
    entry = context.document.entry
    restless = entry.replace(dynamics=fs.Dynamics(activation="tanh", slope=3))
    pause = longest_pause(lambda: context.document.edit_entry("Settings", restless))
    yield Row(f"Longest pause, a run that never settles, {size:,} concepts", pause, within=0.05)
    context.document.undo_stack.undo()
    for page in ("matrix_page", "links_page", "behaviour_page"):
        context.show_pane(page)
        settle()
        pause = longest_pause(
            context.document.undo_stack.undo
            if context.document.undo_stack.index()
            else context.document.undo_stack.redo
        )
        yield Row(
            f"Longest pause, an edit in the {page[:-5]} tab, {size:,} concepts", pause, within=0.05
        )
    context.show_pane("canvas_page")


def rows():
    with tempfile.TemporaryDirectory() as name, open_window() as window:
        window.hide()
        yield from start_rows(Path(name))
        large = Path(name, "large.fcmproj")
        fs.save_project(fs.Project().with_maps([fs.with_all_placed(random_map(1000))]), large)
        peak = float(subprocess.check_output([sys.executable, "-c", PEAK, large]))
        yield Row("Peak memory, 1,000 concepts, each workspace", peak, within=400, unit="MB")
        window.show()
        yield from slider_rows(window, 100, 0.05)
        yield from slider_rows(window, 1000, None)
