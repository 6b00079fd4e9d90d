"""The one table reader: CSV, TSV, XLSX, XLS, ODS, HTML tables and pasted text.

``read_sheets`` gives grids of cells, for maps and surveys. ``read_table`` gives typed columns.
"""

from .cells import is_missing, parse_number, parse_truth
from .data_sets import read_table, table_from_text
from .sheet import Sheet, address, column_letters
from .sources import SUFFIXES, read_sheets, sheet_from_text, sheets_from_bytes
from .table import Column, Table

__all__ = [
    "SUFFIXES",
    "Column",
    "Sheet",
    "Table",
    "address",
    "column_letters",
    "is_missing",
    "parse_number",
    "parse_truth",
    "read_sheets",
    "read_table",
    "sheet_from_text",
    "sheets_from_bytes",
    "table_from_text",
]
