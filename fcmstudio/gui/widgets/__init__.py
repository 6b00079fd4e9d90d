"""The widgets that every workspace is made of."""

from .basics import (
    Banner,
    EmptyState,
    Fold,
    button,
    column,
    form_layout,
    label,
    named,
    popup,
    row,
    scrolled,
    tool_button,
)
from .fields import Choice, NotesField, NumberField, SliderField, TextField
from .form import SettingsForm
from .matrix import Cell, MatrixTable
from .progress import JobBar, run_with_progress
from .table import DataTable
from .table_export import TableData, copy_table, save_table
from .table_model import Column

__all__ = [
    "Banner",
    "Cell",
    "Choice",
    "Column",
    "DataTable",
    "EmptyState",
    "Fold",
    "JobBar",
    "MatrixTable",
    "NotesField",
    "NumberField",
    "SettingsForm",
    "SliderField",
    "TableData",
    "TextField",
    "button",
    "column",
    "copy_table",
    "form_layout",
    "label",
    "named",
    "popup",
    "row",
    "run_with_progress",
    "save_table",
    "scrolled",
    "tool_button",
]
