"""Opening an example where it belongs, with its note."""

from functools import partial
from typing import TYPE_CHECKING, cast

from PySide6.QtWidgets import QBoxLayout, QWidget

from ...examples import Example
from ..shell.files import Files
from ..studio import Studio
from .note import Note, NoteBar

if TYPE_CHECKING:
    from ..wizards.frame.wizard import Wizard


def open_example(studio: Studio, example: Example) -> None:
    """A project opens as an unsaved copy. A wizard's sample leaves the open project as it is."""
    if example.path:
        studio.find(Files).open_copy(example.path, partial(_show_project, studio, example))
    else:
        note = Note(example)
        note.dismissed.connect(note.deleteLater)
        cast(QBoxLayout, _open_wizard(studio, example).layout()).insertWidget(0, note)


def _show_project(studio: Studio, example: Example) -> None:
    NoteBar(studio, example)
    studio.show_workspace(example.workspace)
    studio.show_pane("canvas_page")
    if example.wizard:
        _open_wizard(studio, example)
    else:
        studio.find(QWidget, "canvas").setFocus()


def _open_wizard(studio: Studio, example: Example) -> "Wizard":
    from ...engine.learning.samples import PATTERN_SAMPLES, SERIES_SAMPLES
    from ...engine.models.contract import model_kind
    from ..wizards.frame.data_step import DataStep
    from ..wizards.frame.sources import Origin
    from ..wizards.frame.wizard import Wizard

    before = studio.window.findChildren(Wizard)
    studio.trigger(example.wizard)
    (wizard,) = (each for each in studio.window.findChildren(Wizard) if each not in before)
    samples = PATTERN_SAMPLES + SERIES_SAMPLES if example.path else model_kind(example.name).samples
    sample = next(each for each in samples if each.label == example.sample)
    cast(DataStep, wizard.step).use(Origin(sample=sample))
    return wizard
