"""Bringing maps into the study."""

from collections.abc import Callable, Sequence
from functools import partial

from ....engine.phrases import count
from ....project import MapEntry, Project
from ....project.aggregates import newcomers, with_participants
from ...core import dialogs
from ...core.context import AppContext
from ...widgets.basics import Action


def unenrolled_maps(project: Project) -> list[MapEntry]:
    """The project's maps that could take part, and do not."""
    known = project.study.map_ids
    return [entry for entry in project.entries if entry.id not in known and entry.map.concepts]


def enrol(context: AppContext, entries: Sequence[MapEntry]) -> None:
    project = context.document.project
    study = project.study.with_participants(entry.id for entry in entries)
    context.document.apply("Add participants", project.replace(study=study))


def choose_maps(
    context: AppContext, title: str, take: Callable[[Sequence[MapEntry]], None]
) -> None:
    from ....formats.maps import SUFFIXES
    from ...importing import read_files

    if paths := dialogs.choose_files(context.window, title, {"Maps": SUFFIXES}):
        read_files(context, paths, take)


def import_files(context: AppContext) -> None:
    choose_maps(context, "Import participants", partial(_take, context))


def import_folder(context: AppContext) -> None:
    from ...importing import read_files

    if folder := dialogs.choose_folder(context.window, "Import a folder of maps"):
        read_files(context, [folder], partial(_take, context))


def _take(context: AppContext, entries: Sequence[MapEntry]) -> None:
    new = newcomers(context.document.project, entries)
    added = count(len(new), "participant")
    context.document.apply(f"Import {added}", with_participants(context.document.project, new))
    known = len(entries) - len(new)
    skipped = f" Skipped {count(known, 'map')} that the study has already." if known else ""
    context.notify(f"Added {added}.{skipped}")


def offers(context: AppContext) -> list[tuple[str, Action]]:
    """The ways to a first participant."""
    ways: list[tuple[str, Action]] = [
        ("Import a workbook or files…", lambda: import_files(context)),
        ("Import a folder…", lambda: import_folder(context)),
    ]
    if present := unenrolled_maps(context.document.project):
        words = f"Use this project's {f'{len(present):,} maps' if present[1:] else 'map'}"
        ways.append((words, lambda: enrol(context, unenrolled_maps(context.document.project))))
    return ways
