"""A project file edited by hand is refused with our own error, or else works throughout."""

import os
import random
from contextlib import suppress
from functools import partial

import pytest

import fcmstudio as fs
from fcmstudio.gui.render.report.painter import report_files
from fcmstudio.project.aggregate_merge import without_structural_edits
from fcmstudio.project.aggregates import study_of, with_updated_aggregates
from fcmstudio.project.consensus import propose
from fcmstudio.report.settings import ReportRequest, ReportSettings

from ...projects import FORMAT_2, hand_edited

EDITS = int(os.environ.get("FCMSTUDIO_FUZZ_EDITS", 120))


def analyses(entry):
    """What the report does not run itself."""
    shown, dynamics, chosen = entry.map, entry.dynamics, entry.analysis
    names = dict(zip(shown.ids, shown.names, strict=True))
    swept, examined = (names.get(each, "") for each in (chosen.swept, chosen.examined))
    goals, controls = (
        {names[concept]: value for concept, value in each.items()}
        for each in (chosen.goals, chosen.controls)
    )
    yield partial(fs.feedback_loops, shown)
    yield partial(fs.strongest_paths, shown, swept, examined)
    yield partial(fs.impact, shown, swept, dynamics)
    yield partial(fs.sensitivity, shown, examined, dynamics, chosen.nudge.step)
    yield partial(fs.link_sensitivity, shown, examined, dynamics, chosen.nudge.step)
    yield partial(fs.goal_seek, shown, goals, controls, dynamics)
    yield lambda: propose(entry).apply()
    yield lambda: shown.with_concepts([fs.Concept(shown.next_id, "One more")]).weights


def uses(project, original):
    """All that can be done with the parts that differ from the original."""
    entries = tuple(each for each in project.entries if each not in original.entries)
    models = tuple(each for each in project.models if each not in original.models)
    for entry in entries:
        yield from analyses(entry)
    for saved in models:
        rows = {each.name: [each.low, each.mean, each.high] for each in saved.model.inputs}
        yield partial(saved.model.predict, rows)
    part = fs.Project(entries, models)
    if project.study != original.study or {each.id for each in entries} & project.study.map_ids:
        kept = project.study.map_ids
        part = project.without_maps(each.id for each in project.entries if each.id not in kept)
        part = part.replace(models=models)
        yield partial(with_updated_aggregates, project)
        yield lambda: fs.suggest_matches(study_of(project))
        for saved in project.study.aggregates:
            yield partial(without_structural_edits, project.entry(saved.map_id), saved)
    if part != fs.Project():
        yield partial(
            report_files, ReportRequest(part, "Edited", ReportSettings("html", length="full"))
        )


def try_edit(seed, original, path):
    """Whether the edited file was accepted."""
    text, slip = hand_edited(FORMAT_2.read_text("utf-8"), random.Random(seed))
    path.write_text(text, "utf-8")
    try:
        try:
            project = fs.load_project(path)
        except fs.FCMError as error:
            assert path.name in str(error)
            return False
        for use in uses(project, original):
            with suppress(fs.FCMError):
                use()
        grown = project.with_maps([fs.CognitiveMap()])
        fs.save_project(grown, path)
        assert fs.load_project(path) == grown
    except Exception as error:
        error.add_note(f"Seed {seed}, {slip}")
        raise
    return True


# A parameter of 1e308 is a number like any other, and its predictions are infinite.
@pytest.mark.filterwarnings("ignore:overflow encountered")
@pytest.mark.usefixtures("qapp")
def test_hand_edits_are_refused_or_harmless(tmp_path):
    original = fs.load_project(FORMAT_2)
    accepted = [try_edit(seed, original, tmp_path / "edited.fcmproj") for seed in range(EDITS)]
    assert 0.1 < sum(accepted) / EDITS < 0.9
