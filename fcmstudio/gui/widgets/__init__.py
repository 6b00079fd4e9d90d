"""The widgets that every workspace is made of."""

from .basics import Action, button, label, named, tool_button
from .choice import Choice
from .dialog import Dialog
from .fields import NotesField, NumberField, TextField, complain
from .form import SettingsForm
from .layouts import Fold, Part, column, form_layout, holder, row, scrolled
from .matrix import Cell, MatrixTable
from .menus import popup
from .notices import Banner, EmptyState, Tone
from .progress import JobBar, run_with_progress
from .sliders import Slider, SliderField
from .table import DataTable
from .table_export import TableData, copy_table, save_table
from .table_model import Column

__all__ = [
    "Action",
    "Banner",
    "Cell",
    "Choice",
    "Column",
    "DataTable",
    "Dialog",
    "EmptyState",
    "Fold",
    "JobBar",
    "MatrixTable",
    "NotesField",
    "NumberField",
    "Part",
    "SettingsForm",
    "Slider",
    "SliderField",
    "TableData",
    "TextField",
    "Tone",
    "button",
    "column",
    "complain",
    "copy_table",
    "form_layout",
    "holder",
    "label",
    "named",
    "popup",
    "row",
    "run_with_progress",
    "save_table",
    "scrolled",
    "tool_button",
]
