"""What the layouts share: the usual headings, and whose sheet it is."""

import re
from pathlib import Path

from ..names import bare_key
from ..tables import Sheet
from ..tables.sheet import DEFAULT_SHEET_NAMES

#: How many filled rows may come before the headings.
HEAD_ROWS = 30

EXPERT = {"expert", "expertname", "name", "yourname", "participant", "respondent"}
REMARKS = {"note", "notes", "comment", "comments", "remark", "remarks", "question"}

_DEFAULT_SHEET_NAME = re.compile(rf"(|{DEFAULT_SHEET_NAMES}|table|answers|survey)\d*")


def expert_of(sheet: Sheet, top: int) -> str:
    """The name beside an "Expert" cell above row ``top``, or else the sheet's or the file's."""
    for row in sheet.rows[:top]:
        filled = [cell for cell in row if cell]
        if len(filled) > 1 and bare_key(filled[0]) in EXPERT:
            return filled[1]
    unnamed = _DEFAULT_SHEET_NAME.fullmatch(bare_key(sheet.name))
    return Path(sheet.file).stem if unnamed else sheet.name
