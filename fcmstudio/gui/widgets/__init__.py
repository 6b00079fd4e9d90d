"""The widgets that every workspace is made of."""

from .basics import Action, button, label, named, switch_button, tick_box, tool_button
from .choice import Choice, prompting_choice, tool_choice
from .dialog import Dialog
from .fields import NotesField, NumberField, TextField, complain
from .form import SettingsForm
from .layouts import Fold, Part, column, form_layout, holder, row, scrolled, split, tabbed
from .matrix import Cell, MatrixTable, weight_cell
from .menus import add_item, drop_menu, menu_button, popup
from .notices import Banner, EmptyState
from .progress import JobBar, run_for_project, run_with_progress
from .rows import Rows
from .sliders import Slider, SliderField
from .table import DataTable
from .table_export import copy_table, save_table

__all__ = [
    "Action",
    "Banner",
    "Cell",
    "Choice",
    "DataTable",
    "Dialog",
    "EmptyState",
    "Fold",
    "JobBar",
    "MatrixTable",
    "NotesField",
    "NumberField",
    "Part",
    "Rows",
    "SettingsForm",
    "Slider",
    "SliderField",
    "TextField",
    "add_item",
    "button",
    "column",
    "complain",
    "copy_table",
    "drop_menu",
    "form_layout",
    "holder",
    "label",
    "menu_button",
    "named",
    "popup",
    "prompting_choice",
    "row",
    "run_for_project",
    "run_with_progress",
    "save_table",
    "scrolled",
    "split",
    "switch_button",
    "tabbed",
    "tick_box",
    "tool_button",
    "tool_choice",
    "weight_cell",
]
