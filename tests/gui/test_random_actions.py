"""Random use of the real window. FCMSTUDIO_ACTIONS and FCMSTUDIO_SEED set a long run."""

import gc
import itertools
import logging
import os
import shutil
import time
import traceback
from collections import Counter

import pytest
from PySide6.QtCore import qInstallMessageHandler
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import (
    QApplication,
    QCompleter,
    QDialog,
    QFileDialog,
    QMenu,
    QToolButton,
    QWidget,
)
from shiboken6 import isValid

import fcmstudio as fs
from fcmstudio.gui.core.jobs import runner
from fcmstudio.gui.render.plots import Plot
from fcmstudio.gui.shell.workspaces import WORKSPACES
from fcmstudio.gui.workspaces.models.frame.wizard import Wizard
from tests.conftest import DATA
from tests.projects import FORMAT_2

from .driving import named, settle, wait_until
from .faults.pages import switches
from .monkey import Monkey, open_windows

ACTIONS = int(os.environ.get("FCMSTUDIO_ACTIONS", 0))
SEED = int(os.environ.get("FCMSTUDIO_SEED", 0))
WIZARDS = ["train_anfis", "train_mpfcm", "train_choquet", "learn_hebbian", "learn_series"]
ERRANDS = [
    *(f"workspace_{name}" for name in WORKSPACES),
    *["import_with_preview", "type_measure", "calibrate", *WIZARDS],
]


def answer_file_dialogs(monkeypatch, random, folder):
    """They pick among our small files, good and bad, and whatever has been saved so far."""
    shutil.copytree(DATA / "awkward", folder, copy_function=shutil.copyfile)
    rows = (f"{n % 7 / 7},{n % 5 or ''},{n % 3},{'ab'[n % 2]}\n" for n in range(40))
    (folder / "rows.csv").write_text("Rain,Algae,Fish,Kind\n" + "".join(rows))
    (folder / "survey.csv").write_text(",Rain,Birds\nRain,,positive\nBirds,negative,\n")
    numbers, favourites = itertools.count(), [folder / "rows.csv", folder / "survey.csv"]

    def any_file():
        return str(random.choice([*sorted(folder.glob("[!.]*")), *favourites * 5]))

    def new_file(parent, title, suggestion, kinds):
        return str(folder / f"saved {next(numbers) % 10}"), random.choice(kinds.split(";;"))

    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (any_file(), ""))
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([any_file()], ""))
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(folder))
    monkeypatch.setattr(QFileDialog, "getSaveFileName", new_file)
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda _: True)


class Tour(logging.Handler):
    """Takes the monkey from one part of the window to the next, and notes each fault once."""

    def __init__(self, window, start):
        super().__init__(logging.ERROR)
        self.window, self.context, self.start = window, window.context, start
        self.monkey = Monkey(window, SEED)
        self.random = self.monkey.random
        self.faults, self.seen = {}, Counter()

    def emit(self, record):
        self.note_error(*record.exc_info)

    def note_error(self, kind, error, trace):
        self.note((kind, str(traceback.extract_tb(trace)[-1:])), traceback.format_exception(error))

    def note_warning(self, kind, context, message):
        if not message.startswith(("This plugin does not support", "OpenType support missing")):
            self.note(message[:40], [*traceback.format_stack(limit=8), message, "\n"])

    def note(self, key, lines):
        if key not in self.faults:
            self.faults[key] = "".join(lines) + "after " + "; ".join(self.monkey.trail)
            print(self.faults[key], end="\n\n", flush=True)  # in case a crash follows

    def go(self, actions, each):
        for number in range(0, actions, each):
            lap, place = divmod(number // each, len(ERRANDS))
            self.begin(ERRANDS[place], lap)
            for turn in range(min(each, actions - number)):
                if turn % 5 == 0:
                    self.turn_page(ERRANDS[place])
                self.monkey.act()
                # A long run also acts while jobs are under way, which no seed can repeat.
                if not ACTIONS or self.random.random() < 0.6:
                    self.wait(0.3 if ACTIONS else 3)
                self.look()

    def begin(self, errand, lap):
        """The first lap starts each wizard at its results, and later ones at any step."""
        document = self.context.document
        if not lap or self.random.random() < 0.7:
            self.tidy()
        if not lap or self.random.random() < 0.4:
            shown = self.random.choice(self.start.entries) if lap else self.start.entries[0]
            self.context.commit_typing()  # as every command does
            document.apply("Bring back what was deleted", self.start, show=shown.id)
        if QApplication.activeModalWidget() or QApplication.activePopupWidget():
            return
        self.context.trigger(errand)
        self.wait(60 if not lap else 1)
        self.look()
        wizards = [each for each in self.window.findChildren(Wizard) if each.isVisible()]
        self.monkey.interest = wizard = wizards[-1] if wizards and errand in WIZARDS else None
        for slowly in self.window.findChildren(QWidget, "learn_slowly"):
            slowly.setChecked(lap % 3 == 1)
        for _ in range(0 if wizard is None else self.random.randrange(7) if lap else 5):
            if wizard.step.title != "Results":
                named(wizard, "wizard_next").click()
                self.wait(60 if not lap else 1)
                self.look()

    def turn_page(self, errand):
        """Left alone, the monkey soon strays, and seldom finds a page within a page."""
        if QApplication.activeModalWidget() or QApplication.activePopupWidget():
            return
        if errand.startswith("workspace"):
            self.context.trigger(errand)
        for _ in range(2):
            if pages := [show for _, show in switches(self.monkey.part_in_hand)]:
                self.random.choice(pages)()
                QApplication.processEvents()

    def wait(self, seconds):
        deadline = time.monotonic() + seconds
        for _ in range(2):
            wait_until(lambda: runner().idle or time.monotonic() > deadline, seconds + 60)

    def look(self):
        self.seen[f"workspace_{self.window.workspaces.current}"] += 1
        for part in {*open_windows(self.window), *filter(isValid, [self.monkey.interest])} - {None}:
            step = f" {part.step.title}" if isinstance(part, Wizard) else ""
            self.seen[part.objectName() + step] += 1

    def tidy(self):
        self.context.cancel_jobs()
        for wizard in self.window.findChildren(Wizard):
            wizard.close_without_asking()
        for other in QApplication.topLevelWidgets():
            if isValid(other) and other.isVisible() and other is not self.window:
                other.close()
        self.context.trigger("reset_layout")
        settle()


@pytest.fixture
def start(request):
    """Every kind of content. Odd seeds add a large real map."""
    project = fs.load_project(FORMAT_2)
    if SEED % 2:
        large = fs.read_entries(request.getfixturevalue("shared") / "maps" / "mm_kattegat.mmp")
        project = project.with_maps(large)
        project = project.replace(entries=(project.entries[-1], *project.entries[:-1]))
    return project


@pytest.fixture
def tour(window, context, start, monkeypatch, tmp_path):
    context.document.reset(start)
    settle()
    tour = Tour(window, context.document.project)
    answer_file_dialogs(monkeypatch, tour.random, tmp_path / "files")
    monkeypatch.setattr("sys.excepthook", tour.note_error)
    monkeypatch.setattr(logging.getLogger("fcmstudio"), "handlers", [tour])
    usual_handler = qInstallMessageHandler(tour.note_warning)
    context.actions["quit"].setEnabled(False)
    yield tour
    tour.tidy()
    tour.monkey.stop()
    context.trigger("theme_light")
    qInstallMessageHandler(usual_handler)


def with_submenus(menu):
    yield menu
    titles = set(menu.actions())
    for child in menu.findChildren(QMenu):
        if child.menuAction() in titles:
            yield from with_submenus(child)


def leaked(window, outsiders):
    """Windows that nothing owns, and dialogs and menus that should have gone when they closed."""
    gc.collect()
    kept = {completer.popup() for completer in window.findChildren(QCompleter)} | outsiders
    for menu in filter(None, (button.menu() for button in window.findChildren(QToolButton))):
        kept.update(with_submenus(menu))
    strays = [w for w in QApplication.topLevelWidgets() if not w.parent() and w not in kept]
    blank = [each for each in strays if type(each) is QWidget and not each.children()]
    kept.update(blank[: 2 * len(window.findChildren(Plot))])  # Qt keeps these for its layouts
    closed = [each for kind in (Wizard, QDialog, QMenu) for each in window.findChildren(kind)]
    return [w for w in strays + closed if w not in kept and w.objectName() != "help_window"]


def test_random_actions_break_nothing_and_undo_to_the_start(window, context, tour, tmp_path):
    document, outsiders = context.document, set(QApplication.topLevelWidgets())
    actions = ACTIONS or 20 * len(ERRANDS)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(window.files, "may_close", lambda: False)  # which would end the history
        tour.go(actions, 60 if ACTIONS else 20)
        tour.tidy()
    end, edits = document.project, document.undo_stack.index()
    fs.save_project(end, tmp_path / "end.fcmproj")
    assert fs.load_project(tmp_path / "end.fcmproj") == end
    document.undo_stack.setIndex(0)
    settle()
    assert document.project == tour.start
    document.undo_stack.setIndex(edits)
    settle()
    assert document.project == end

    tour.go(actions // 10, 30)  # now free to open and close projects
    tour.tidy()
    print(f"{edits} edits, {len(window.findChildren(QWidget))} widgets, seen {dict(tour.seen)}")
    assert not list(tour.faults.values())
    assert not leaked(window, outsiders)
    results = {f"wizard_{name.partition('_')[2]} Results" for name in WIZARDS}
    assert tour.seen.keys() >= {*ERRANDS[: len(WORKSPACES)], "import_preview", *results}
