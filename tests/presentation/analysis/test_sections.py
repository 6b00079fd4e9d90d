import re

import pytest

import fcmstudio as fs
from fcmstudio.engine.analysis.settings import Sampling
from fcmstudio.presentation.analysis.compare import comparison_content
from fcmstudio.presentation.analysis.sections import SECTIONS
from fcmstudio.presentation.content import MapInProject
from fcmstudio.presentation.tables import ResultTable
from fcmstudio.project.analysis import SavedAnalysis, SavedLever
from tests.engine.analysis.maps import TANH, linked, rivals

CHOICES = SavedAnalysis(
    targets={2: 1},
    goals={2: 0.5},
    controls={0: (0, 1)},
    levers={0: SavedLever((0, 1))},
    path_ends=(0, 2),
    sampling=Sampling(samples=20),
)


def contents(cognitive_map, **parts):
    entry = fs.MapEntry(cognitive_map, **parts)
    for name, level in (("Less", 0.2), ("More", 1)):
        entry = entry.with_scenario(fs.Scenario(name, hold={"A": level}))
    project = fs.Project().with_maps([entry])
    subject = MapInProject(project, project.entries[0])
    assert all(section.applies(subject) for section in SECTIONS)
    return {section.key: list(section.results(subject, fs.Monitor())) for section in SECTIONS}


@pytest.mark.parametrize("as_shares", [False, True])
def test_every_analysis_reaches_the_report_and_shows_no_effect_as_zero(as_shares):
    m = linked("ABC", AB=0.1, BC=0.05, CB=0.05)
    found = contents(m, analysis=CHOICES.replace(as_shares=as_shares))
    assert all(found.values())
    assert ("2 links away" in found["scenarios"][0]["note"].body.text) != as_shares
    bodies = [piece.body for each in found.values() for content in each for piece in content.pieces]
    for table in (body for body in bodies if isinstance(body, ResultTable)):
        for column in table.columns:
            for row in range(len(table.keys)):
                if re.fullmatch(r"[−+]?0\.0+", column.text(row)):
                    assert abs(column.value(row)) < 1e-9, column.title


def test_a_map_that_never_settles_is_flagged_wherever_a_run_is_needed():
    found = contents(rivals(), dynamics=TANH.replace(max_steps=80), analysis=CHOICES)
    flagged = {key for key, each in found.items() if each[0].tone == "warning"}
    assert found.keys() - flagged == {"total_influence", "structure", "loops", "paths"}


def test_methods_are_prose_about_what_is_shown():
    levers = {0: SavedLever((0, 1)), 1: SavedLever((0, 1)), 3: SavedLever((0.5,), 2)}
    choices = CHOICES.replace(targets={2: 1, 3: -1}, levers=levers)
    project = fs.Project().with_maps([fs.MapEntry(linked("ABCD", AB=0.1), analysis=choices)])
    said = {each.key: each.method(MapInProject(project, project.entries[0])) for each in SECTIONS}
    assert not any("(" in text for text in said.values())
    assert "closeness" not in said["structure"].lower()
    assert "a rise in “C” and a fall in “D”" in said["comparison"]
    assert "“A” and “B” could each be held at 0 or 1, at a cost of 1." in said["best_measures"]


def test_no_scenario_is_called_first_if_all_do_harm():
    harmful = fs.Scenario("Worse", hold={"A": 0})
    m, choices = linked("AB", AB=0.5), SavedAnalysis(targets={1: 1})
    scenarios = fs.Scenario("Empty"), harmful
    compared = fs.compare_scenarios(m, scenarios, {"B": 1})
    content = comparison_content(fs.MapEntry(m, scenarios=scenarios, analysis=choices), compared)
    assert content.message == "No scenario does better than doing nothing."


def test_a_saturated_target_is_named_as_the_reason_for_a_small_change():
    m = linked("ABC", AB=1, AC=0.1, BC=1, CB=0.1)
    steep = fs.Dynamics(slope=5)
    less = contents(m, analysis=CHOICES, dynamics=steep)["scenarios"][0]
    level = fs.simulate(m, steep)["C"]
    assert less["note"].body.text.endswith(
        f"“C” is saturated at {level:.3f}, so it takes up only {5 * level * (1 - level):.1%} of a "
        "change in its causes."
    )


def test_the_tornado_says_when_a_step_is_cut_short():
    found = contents(linked("ABC", AB=1, BC=0.5, CB=0.1), analysis=CHOICES)["sensitivity"]
    assert [[bars.name for bars in each["chart"].body.marks] for each in found] == [
        ["Raised by 0.1", "Lowered by 0.1"],
        ["Raised by up to 0.1", "Lowered by 0.1"],
    ]
