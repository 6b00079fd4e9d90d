import gc
import logging
import os
import shutil

from PySide6.QtCore import QEvent
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QApplication, QCompleter, QDialog, QFileDialog, QWidget

import fcmstudio as fs
from fcmstudio.gui import dialogs
from tests.conftest import DATA
from tests.maps import farm

from .driving import settle
from .monkey import Monkey

ACTIONS = int(os.environ.get("FCMSTUDIO_ACTIONS", 400))
SEED = int(os.environ.get("FCMSTUDIO_SEED", 0))


def answer_file_dialogs(monkeypatch, monkey, folder):
    """They pick among our small files, good and bad, and whatever has been saved so far."""
    shutil.copytree(DATA / "awkward", folder)

    def any_file(*_):
        return str(monkey.random.choice(sorted(folder.glob("[!.]*"))))

    def new_file(parent, title, suggestion, kinds):
        name = folder / f"saved {sum(monkey.counts.values())}"
        return str(name), monkey.random.choice(kinds.split(";;"))

    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (any_file(), ""))
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([any_file()], ""))
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(folder))
    monkeypatch.setattr(QFileDialog, "getSaveFileName", new_file)
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda _: True)


def close_everything_else(window):
    while others := [
        w for w in QApplication.topLevelWidgets() if w.isVisible() and w is not window
    ]:
        others[0].close()
    window.studio.cancel_jobs()
    settle()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def test_random_actions_break_nothing_and_undo_to_the_start(
    window, studio, monkeypatch, tmp_path, caplog
):
    scenario = fs.Scenario("Dry", hold={"Rain": 0.1})
    start = fs.Project().with_maps([fs.MapEntry(farm()).with_scenario(scenario), farm()])
    studio.document.reset(start)
    errors, monkey = [], Monkey(window, SEED)
    answer_file_dialogs(monkeypatch, monkey, tmp_path / "files")
    monkeypatch.setattr("sys.excepthook", lambda _, error, __: errors.append(error))
    outsiders = set(QApplication.topLevelWidgets())
    try:
        for number in range(ACTIONS):
            monkey.act()
            errors += [each.exc_info[1] for each in caplog.records if each.levelno >= logging.ERROR]
            if errors:
                errors[0].add_note(f"at action {number}, after:\n" + "\n".join(monkey.trail))
                raise errors[0]
    finally:
        monkey.stop()
        monkeypatch.setattr(dialogs, "ask", lambda parent, question, detail, answers: answers[-1])
        close_everything_else(window)

    edits = studio.document.undo_stack.index()
    print(f"{edits} edits, {len(window.findChildren(QWidget))} widgets, {dict(monkey.counts)}")
    assert edits > ACTIONS / 100
    fs.save_project(studio.document.project, tmp_path / "end.fcmproj")
    assert fs.load_project(tmp_path / "end.fcmproj") == studio.document.project
    studio.document.undo_stack.setIndex(0)
    settle()
    assert studio.document.project == start
    assert not errors
    assert len(window.findChildren(QDialog)) <= 1  # Help is kept for its next use
    gc.collect()
    outsiders |= {completer.popup() for completer in window.findChildren(QCompleter)}
    strays = [w for w in QApplication.topLevelWidgets() if not w.parent() and w not in outsiders]
    assert not [(w, w.objectName(), w.children()) for w in strays]
    studio.trigger("theme_light")
