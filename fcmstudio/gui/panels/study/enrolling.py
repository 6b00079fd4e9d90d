"""Bringing maps into the study."""

from collections.abc import Sequence
from pathlib import Path

from ....engine.phrases import count
from ....project import MapEntry, Project
from ....project.aggregates import newcomers, with_participants
from ... import dialogs
from ...studio import Studio
from ...widgets.basics import Action


def outsiders(project: Project) -> list[MapEntry]:
    """The project's maps that could take part, and do not."""
    known = project.study.map_ids
    return [entry for entry in project.entries if entry.id not in known and entry.map.concepts]


def enrol(studio: Studio, entries: Sequence[MapEntry]) -> None:
    project = studio.document.project
    study = project.study.with_participants(entry.id for entry in entries)
    studio.document.apply("Add participants", project.replace(study=study))


def import_files(studio: Studio) -> None:
    from ....formats.maps import SUFFIXES

    _read(studio, dialogs.choose_files(studio.window, "Import participants", {"Maps": SUFFIXES}))


def import_folder(studio: Studio) -> None:
    if folder := dialogs.choose_folder(studio.window, "Import a folder of maps"):
        _read(studio, [folder])


def _read(studio: Studio, paths: list[Path]) -> None:
    from ...importing import read_files

    def take(entries: Sequence[MapEntry]) -> None:
        new = newcomers(studio.document.project, entries)
        added = count(len(new), "participant")
        studio.document.apply(f"Import {added}", with_participants(studio.document.project, new))
        known = len(entries) - len(new)
        skipped = f" Skipped {count(known, 'map')} that the study has already." if known else ""
        studio.notify(f"Added {added}.{skipped}")

    if paths:
        read_files(studio, paths, take)


def offers(studio: Studio) -> list[tuple[str, Action]]:
    """The ways to a first participant."""
    ways: list[tuple[str, Action]] = [
        ("Import a workbook or files…", lambda: import_files(studio)),
        ("Import a folder…", lambda: import_folder(studio)),
    ]
    if present := outsiders(studio.document.project):
        words = f"Use this project's {f'{len(present):,} maps' if present[1:] else 'map'}"
        ways.append((words, lambda: enrol(studio, outsiders(studio.document.project))))
    return ways
