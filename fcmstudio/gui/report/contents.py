"""Which chapters a project's report has, and in what order."""

from collections.abc import Callable
from datetime import date
from functools import partial

from ... import __version__
from ...engine.monitor import Monitor
from ...engine.names import tidy
from ...engine.phrases import count
from ...formats.report import Request
from ...project import Project
from .maps import map_chapter
from .methods import methods_chapter
from .models import models_chapter
from .paper import Paper, printable
from .study import study_chapter


def _holdings(project: Project) -> str:
    entries = project.entries
    counts = {
        "map": len(entries),
        "scenario": sum(len(entry.scenarios) for entry in entries),
        "expert": len({expert.name for entry in entries for expert in entry.panel.experts}),
        "participant": len(project.study.participants),
        "model": len(project.models),
    }
    return ", ".join(count(number, noun) for noun, number in counts.items() if number)


def compose(request: Request, monitor: Monitor) -> Paper:
    project, settings, today = request.project, request.settings, date.today()
    about = _holdings(project), f"{today.day} {today:%B %Y}", f"FCM Studio {__version__}"
    title = tidy(printable(request.title))
    paper = Paper(title, "  ·  ".join(filter(None, about)), settings.rows)
    enrolled = {each.map_id for each in project.study.participants}
    # A participant's map that has scenarios or experts is being worked on in its own right.
    entries = [
        entry
        for entry in project.entries
        if settings.participants or entry.id not in enrolled or entry.scenarios or entry.panel.votes
    ]
    chapters: list[tuple[str, Callable[[Monitor], None]]] = [
        (f"Analysing {entry.map.name}", partial(map_chapter, paper, entry, settings))
        for entry in sorted(entries, key=lambda entry: entry.id in enrolled)
    ]
    if enrolled:
        chapters.insert(
            0, ("Summarising the study", partial(study_chapter, paper, project, settings))
        )
    if project.models:
        chapters.append(("Describing the models", partial(models_chapter, paper, project)))
    for done, (doing, write) in enumerate(chapters):
        part = monitor.part(done / len(chapters), (done + 1) / len(chapters), doing)
        part.progress(0)
        write(part)
    methods_chapter(paper, project, entries, settings)
    return paper
