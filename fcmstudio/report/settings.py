"""What a report holds, and in what form."""

from typing import Annotated

import msgspec

from ..engine.arguments import check_kind
from ..engine.names import several
from ..engine.settings import Setting, Settings
from ..project import Project

FORMATS = {"docx": "Word document", "pdf": "PDF document", "html": "Web page (HTML)"}


class ReportSettings(Settings, frozen=True):
    format: Annotated[
        str, Setting("Format", "A Word document can be edited further.", choices=FORMATS)
    ] = "docx"
    paper: Annotated[
        str,
        Setting(
            "Paper",
            "The size of the pages.",
            choices={"A4": "A4", "Letter": "US Letter"},
            applies=lambda settings: settings.format != "html",
        ),
    ] = "A4"
    length: Annotated[
        str,
        Setting(
            "Length",
            "A short report has the main results of what you have set up.",
            choices={"short": "Short", "full": "Full"},
        ),
    ] = "short"
    names: Annotated[
        bool,
        Setting("Name participants and experts", "Otherwise they are given pseudonyms."),
    ] = False
    participants: Annotated[
        bool,
        Setting("Each participant's map", "Otherwise the study's maps are only summarised."),
    ] = False
    uncertainty: Annotated[
        str,
        Setting(
            "Uncertainty",
            "Runs each scenario with many other weights, which takes longer.",
            choices={
                "chosen": "Where I changed its settings",
                "all": "For every scenario",
                "none": "Leave out",
            },
            advanced=True,
        ),
    ] = "chosen"
    rows: Annotated[
        int,
        Setting(
            "Most rows",
            "A longer table is cut here, and goes whole into a workbook beside the report.",
            10,
            200_000,
            advanced=True,
        ),
    ] = 25
    include: Annotated[
        tuple[str, ...], Setting("Include", "Keys from ``report_parts`` of parts to add.")
    ] = ()
    omit: Annotated[
        tuple[str, ...], Setting("Omit", "Keys from ``report_parts`` of parts to leave out.")
    ] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in ("include", "omit"):
            check_kind(keys := several(getattr(self, name)), tuple[str, ...], name)
            msgspec.structs.force_setattr(self, name, tuple(map(str, keys)))


class ReportRequest(msgspec.Struct):
    project: Project
    title: str
    settings: ReportSettings
    #: The file name of the workbook for long tables.
    workbook: str = "tables.xlsx"
