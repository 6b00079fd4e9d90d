import json

import numpy as np
import pytest

import fcmstudio as fs
from fcmstudio.engine import analysis
from tests.benchmarks.inputs import random_map

from .maps import TANH, linked, rivals, sigmoid


def test_change_is_scenario_less_settled_baseline():
    result = fs.run_scenario(linked("AB", AB=0.8), fs.Scenario(hold={"A": 0}))
    assert result.baseline == pytest.approx([0.5, sigmoid(0.4)])
    assert result.change == pytest.approx([-0.5, 0.5 - sigmoid(0.4)])
    assert result.outcome == "fixed_point"


def test_start_values_are_forgotten_unless_the_concept_is_external():
    m, scenario = linked("AB", AB=0.8), fs.Scenario(start={"A": 0})
    assert fs.run_scenario(m, scenario).change == pytest.approx([0, 0])
    assert fs.run_scenario(m.with_external(["A"]), scenario)["B"] == pytest.approx(
        0.5 - sigmoid(0.8)
    )


def test_links_can_be_cut_and_added_without_altering_the_map():
    m = linked("ABC", AB=0.8)
    result = fs.run_scenario(m, fs.Scenario(links={("A", "B"): 0, ("A", "C"): -1}))
    assert result.final == pytest.approx([0.5, 0.5, sigmoid(-0.5)])
    assert m == linked("ABC", AB=0.8)


def test_a_concept_out_of_reach_does_not_change_at_all():
    m = linked("ABCD", AB=1, BA=1, CD=0.1, DC=0.1)
    result = fs.run_scenario(m, fs.Scenario(hold={"A": 1}), fs.Dynamics.preset("fcmpy"))
    assert result["B"] > 0
    assert result["C"] == result["D"] == 0


def test_mental_modeler_sends_the_start_value_once():
    m, scenario = linked("AB", AB=0.3, BB=1), fs.Scenario(hold={"A": -1})
    m = m.with_initial({"B": 0})
    preset = fs.Dynamics.preset("mental-modeler", activation="tanh", slope=3)
    assert fs.run_scenario(m, scenario, preset).final[1] > 0.9
    assert fs.run_scenario(m, scenario, preset.replace(delay_hold=False)).final[1] < -0.9


def test_mental_modelers_own_results(shared):
    for case in json.loads((shared / "maps/mental-modeler-scenarios.json").read_text()):
        m = fs.read_map(shared / "maps" / case["file"])
        dynamics = fs.Dynamics.preset("mental-modeler", activation=case["squashing"])
        result = fs.run_scenario(m, fs.Scenario(hold=case["clamps"]), dynamics)
        # It lists the free concepts in order, under names that may be blank or repeated.
        free = np.delete(result.change, [m.index(name) for name in case["clamps"]])
        assert free == pytest.approx(list(case["change"].values()), abs=1e-4), case["file"]


def test_a_cycle_gives_ranges_and_no_change():
    result = fs.run_scenario(rivals(), fs.Scenario(hold={"A": 1, "B": 1}), TANH)
    assert result.outcome == "cycle"
    assert "repeats every 2 steps" in result.summary
    assert np.isnan(result.change).all()
    assert np.isnan(result.baseline).all()
    assert result.before.high == pytest.approx([0.9575] * 3, abs=1e-4)
    assert result.before.low == pytest.approx(-result.before.high)
    assert result.after.settled


def test_a_diverging_run_has_no_range():
    ending = analysis.settle(rivals(), fs.Dynamics(activation="linear"))
    assert ending.outcome == "diverged"
    assert np.isnan([ending.state, ending.low, ending.high]).all()


def test_the_settings_offered_do_settle():
    scenario = fs.Scenario(hold={"A": 0.2})
    offered = analysis.settling_dynamics(rivals(), TANH, [scenario])
    assert {"Sigmoid", "Slope 0.25"} <= offered.keys()
    assert all(fs.run_scenario(rivals(), scenario, each).settled for each in offered.values())
    fading = linked("AB", AB=-0.99, BA=-0.99)
    assert next(iter(analysis.settling_dynamics(fading, TANH))) == "Up to 10,000 steps"


@pytest.mark.parametrize(
    "ask",
    [
        lambda m: fs.run_scenario(m, fs.Scenario(hold={"Concpt 3": 1})),
        lambda m: fs.run_scenario(m, fs.Scenario(start={"Concpt 3": 1})),
        lambda m: fs.run_scenario(m, fs.Scenario(links={("Concpt 3", "Concept 1"): 1})),
        lambda m: fs.sensitivity(m, "Concpt 3"),
        lambda m: analysis.impact(m, "Concpt 3"),
        lambda m: analysis.compare_scenarios(m, [], ["Concpt 3"]),
        lambda m: analysis.goal_seek(m, {"Concept 1": 0.5}, ["Concpt 3"]),
        lambda m: analysis.feedback_loops(m, "Concpt 3"),
    ],
)
def test_a_misspelt_name_suggests_the_right_one(ask):
    with pytest.raises(fs.FCMError, match="Did you mean “Concept 3”"):
        ask(random_map(6))


@pytest.mark.parametrize("names", ["", "A", "AB"])
def test_maps_without_links(names):
    m, scenario = linked(names), fs.Scenario()
    assert not fs.run_scenario(m, scenario).change.any()
    assert fs.uncertainty(m, scenario, samples=3).changes.shape == (3, len(names))
    assert analysis.compare_scenarios(m, [scenario]).ranking == []
    assert not analysis.robustness(m, scenario).reversed.any()
    assert not fs.structure(m).betweenness.any()
    assert not analysis.feedback_loops(m)
    for name in names:
        assert len(fs.sensitivity(m, name)) == len(names) - 1
        assert not analysis.link_sensitivity(m, name)


def test_comparison_ranks_by_the_wanted_directions():
    m = linked("ABC", AB=0.9, AC=0.2)
    scenarios = [fs.Scenario(n, hold={"A": a}) for n, a in (("Less", 0), ("More", 1), ("Twin", 1))]
    compared = analysis.compare_scenarios(m, scenarios, {"B": 1, "C": -1})
    assert compared.ranking == ["More", "Twin", "Less"]
    assert compared.ranks.tolist() == [3, 1, 1]
    assert compared.harms.tolist() == [1, 1, 1]
    assert compared.scores == pytest.approx(compared.changes @ [0.5, -0.5])
    assert analysis.compare_scenarios(m, scenarios, ["B"]).ranking == []
    m = m.with_concepts([m.concepts[1].replace(preferred=-1)])
    assert analysis.compare_scenarios(m, scenarios).ranking[0] == "Less"


def test_comparison_leaves_an_unsettled_scenario_unranked():
    m = linked("ABC", AB=0.1)
    ring = {(a, b): -1 for a in "ABC" for b in "ABC" if a != b}
    scenarios = [fs.Scenario("Ring", links=ring), fs.Scenario("Calm", hold={"A": 1})]
    assert analysis.compare_scenarios(m, scenarios, {"B": 1}, TANH).ranking == ["Calm"]


def test_impact_is_a_scenario_at_each_level():
    m = random_map(8)
    swept = analysis.impact(m, "Concept 2")
    assert (swept.levels[0], swept.levels[-1]) == (0, 1)
    single = fs.run_scenario(m, fs.Scenario(hold={"Concept 2": swept.levels[7]}))
    assert swept.changes[7] == pytest.approx(single.change)


def test_impact_marks_the_levels_that_do_not_settle():
    swept = analysis.impact(rivals(), "A", TANH.replace(slope=2), levels=[0, 5])
    assert swept.settled.tolist() == [False, True]
    assert np.isnan(swept["B"][0])
    assert swept.high[0, 1] - swept.low[0, 1] > 1
