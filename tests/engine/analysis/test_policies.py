import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fcmstudio as fs
from fcmstudio.engine import analysis
from fcmstudio.engine.analysis import packages, search_policies
from fcmstudio.engine.maps import WeightRange
from tests.benchmarks.inputs import random_map

from .maps import TANH, linked, rivals


def brute_force(m, levers, targets, dynamics, most, costs, budget, protect):
    scenarios = [
        fs.Scenario(hold=dict(zip(names, levels, strict=True)))
        for size in range(1, most + 1)
        for names in itertools.combinations(levers, size)
        if sum(costs.get(name, 1) for name in names) <= budget
        for levels in itertools.product(*map(levers.get, names))
    ]
    compared = fs.compare_scenarios(m, scenarios, targets, dynamics)
    return {
        frozenset(each.scenario.hold.items()): score
        for each, score in zip(compared.results, compared.scores, strict=True)
        if each.settled and all(each[name] * way >= -1e-6 for name, way in protect.items())
    }


@settings(max_examples=15)
@given(
    st.integers(0, 999),
    st.integers(1, 3),
    st.sampled_from([2, 4, 99]),
    st.sampled_from([fs.Dynamics(), TANH, fs.Dynamics.preset("mental-modeler", tolerance=1e-7)]),
)
def test_the_search_equals_brute_force(seed, most, budget, dynamics):
    m = random_map(9, 2, seed)
    levers = dict(zip(m.names, [[0, 1], [0, 0.5, 1], [0.9], [0.2, 1]], strict=False))
    asked = (
        {m.names[7]: 1, m.names[8]: -1},
        dynamics,
        most,
        {m.names[0]: 3},
        budget,
        {m.names[6]: 1},
    )
    found, expected = search_policies(m, levers, *asked), brute_force(m, levers, *asked)
    scores = {frozenset(row.levels.items()): row.score for row in found.ranked}
    assert scores == pytest.approx(expected, abs=1e-5)
    assert list(scores.values()) == sorted(scores.values(), reverse=True)
    assert found.exhaustive
    unbeaten = {
        (row.cost, row.score)
        for row in found.ranked
        if not any(
            each.cost <= row.cost and (each.score, -each.cost) > (row.score, -row.cost)
            for each in found.ranked
        )
    }
    assert [(row.cost, row.score) for row in found.front] == sorted(unbeaten)


def test_a_useless_lever_never_comes_first():
    m = linked("ABCDE", AB=0.9, BC=0.9, CB=0.9, DE=1, ED=1, EE=1)
    found = search_policies(m, ["D", "A"], {"C": 1})
    assert found.ranked[0].levels == {"A": 1}
    assert [row.scenario.name for row in found.front] == ["A at 1"]


def test_past_what_is_affordable_it_searches_and_says_so(monkeypatch):
    m = random_map(24, seed=3)
    asked = m, m.names[:12], {m.names[-1]: 1, m.names[-2]: 1}, fs.Dynamics(), 4
    whole = search_policies(*asked, protect={m.names[-3]: 1})
    monkeypatch.setattr(packages, "_MOST_ENUMERATED", 2000)
    searched = search_policies(*asked, protect={m.names[-3]: 1})
    assert whole.exhaustive
    assert not searched.exhaustive
    assert searched.tried < whole.tried / 5
    assert searched.ranked[0].levels == whole.ranked[0].levels


def test_shares_of_wins_follow_the_links_ranges():
    m = linked("ABC", AC=0.5, BC=0.45)
    m = m.with_links(
        link.replace(range=WeightRange(*ends))
        for link, ends in zip(m.links, [(0.3, 0.9), (0.45, 0.45)], strict=True)
    )
    found = search_policies(m, {"A": [1], "B": [1]}, {"C": 1}, most=1).under_uncertainty(2000)
    assert [row.wins for row in found.ranked] == pytest.approx([0.75, 0.25], abs=0.03)


def test_nothing_is_ranked_without_a_baseline_or_within_no_budget():
    assert not search_policies(rivals(), ["A"], {"B": 1}, TANH).under_uncertainty().ranked
    found = search_policies(linked("AB", AB=1), ["A"], {"B": 1}, budget=0.5)
    assert (len(found.ranked), found.front, found.tried) == (0, [], 0)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"levers": {"A": []}}, "at least one level"),
        ({"targets": {"B": 0}}, "wanted direction"),
        ({"costs": {"B": 1}}, "not a lever"),
        ({"costs": {"A": -1}}, "negative"),
        ({"most": 0}, "most"),
        ({"budget": -1}, "Budget"),
        ({"protect": {"B": 0}}, "needs a direction"),
    ],
)
def test_refusals(changes, cause):
    with pytest.raises(fs.InvalidValueError, match=cause):
        search_policies(linked("AB", AB=1), **{"levers": ["A"], "targets": {"B": 1}} | changes)


def test_a_change_as_a_share_of_the_most_that_one_lever_could_do():
    m = linked("ABCDE", AC=0.8, BC=-0.2, CD=0.5)
    reach = analysis.lever_reach(m)
    most = fs.run_scenario(m, fs.Scenario(hold={"A": 0}))
    assert reach.best[3] == ("A", 0)
    assert reach.shares(most.change)[2:4] == pytest.approx([-1, -1])
    assert np.isnan(reach.shares(most.change)[[0, 4]]).all()


def test_equal_packages_share_their_wins_and_the_cheapest_take_them():
    idle = fs.CognitiveMap.from_matrix("ABC", [[0, 0.5, 0], [0, 0, 0], [0, 0, 0]])
    found = fs.search_policies(idle, {"A": [0], "B": [0]}, {"C": 1}).under_uncertainty(10)
    assert [row.wins for row in found.ranked] == [0.5, 0.5, 0]


def test_packages_with_a_useless_lever_do_not_crowd_out_the_leaders():
    m = linked("ABCXYZ", AC=0.5, BC=0.48, XZ=1, YZ=1)
    levers = {name: [1] for name in "ABXY"}
    found = search_policies(m, levers, {"C": 1}, costs={"A": 3, "B": 3}, budget=4)
    assert [list(found.ranked[rank].levels) for rank in found.contenders] == [["A"], ["B"]]
    wins = [row.wins for row in found.under_uncertainty(400, leaders=2).ranked]
    assert 0.3 < wins[found.contenders[1]] < wins[0] and np.nansum(wins) == pytest.approx(1)
