"""Surveys of experts, in the File menu."""

from ..studio import Studio
from . import Command


def _import(studio: Studio) -> None:
    from ..panels.experts.surveys import import_surveys

    import_surveys(studio)


def _export(studio: Studio) -> None:
    from ..panels.experts.surveys import export_blank_survey

    export_blank_survey(studio)


def _has_pairs(studio: Studio) -> bool:
    return len(studio.document.map.concepts) > 1


COMMANDS = (
    Command("import_surveys", "Import surveys…", "File", 14, _import),
    Command("export_survey", "Blank survey…", "File/Export", 28, _export, enabled=_has_pairs),
)
