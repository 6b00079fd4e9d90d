"""Biases, slopes, delays and interventions, against a loop written from the formula."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fcmstudio as fs
from fcmstudio.engine import threads
from fcmstudio.engine.maps import Link, UnitScale, WeightRange
from fcmstudio.engine.maps.stability import sum_gains

from .test_simulation import make, random_map

smooth_dynamics = st.sampled_from(
    [fs.Dynamics("rescale", slope=2, offset=0.1)]
    + [
        fs.Dynamics(rule, activation, slope=1.5)
        for rule in ("kosko", "modified_kosko", "quasi_nonlinear")
        for activation in ("sigmoid", "tanh")
    ]
)


def rich_map(seed, size=4, density=0.5):
    m, rng = random_map(seed, size, density), np.random.default_rng(seed)
    m = m.with_concepts(
        each.replace(bias=rng.normal(0, 0.5), slope=rng.uniform(0.5, 3)) for each in m.concepts[2:]
    )
    return m.with_links(
        link.with_delays(rng.uniform(-0.3, 0.3, rng.integers(2, 4))) for link in m.links[::2]
    )


def plain_step(m, d, history, origin, push=0.0):
    total = d.sent(history[-1]) * d.has_memory + push
    for link in m.links:
        for delay, part in enumerate(link.delays or [link.weight]):
            total[link.target] += (
                part * d.sent(history[max(-1 - delay, -len(history))])[link.source]
            )
    z = m.slopes(d.slope) * (total - d.offset) + m.biases
    state = np.tanh(z) if d.activation == "tanh" else 1 / (1 + np.exp(-z))
    if d.rule == "quasi_nonlinear":
        state = d.phi * state + (1 - d.phi) * origin
    return np.where(m.external, history[-1], state)


@given(st.integers(0, 999), smooth_dynamics)
def test_a_run_follows_the_formula(seed, dynamics):
    m, d = rich_map(seed), dynamics.replace(max_steps=12, tolerance=0)
    run = fs.simulate(m, d, push={"C2": 0.3}, off=["C1"], schedule={"C3": {3: 0.2, 6: None}})
    cut = m.without(links=[link.key for link in m.links if 1 in link.key])
    history = [m.initial]
    for step in range(1, 13):
        history.append(plain_step(cut, d, history, m.initial, np.array([0, 0, 0.3, 0])))
        if 3 <= step < 6:
            history[-1][3] = 0.2
    np.testing.assert_allclose(run.states, history, atol=1e-12)
    np.testing.assert_allclose(fs.resume(run, 4).states[:13], history, atol=1e-12)


@given(st.integers(0, 999), smooth_dynamics)
def test_a_batch_with_its_own_weights_agrees_with_single_runs(seed, dynamics):
    m, d = rich_map(seed), dynamics.replace(max_steps=60)
    weights = np.random.default_rng(seed).uniform(-1, 1, (3, len(m.links)))
    weights[0, :1] = 0
    batch = fs.simulate_many(m, d, link_weights=weights, span=True)
    for row, own in enumerate(weights):
        run = fs.simulate(m.with_link_weights(dict(zip(m.index_of_link, own, strict=True))), d)
        assert batch.summary(row) == run.summary
        np.testing.assert_allclose([side[row] for side in batch.span], run.span, atol=1e-6)


def test_a_pause_in_a_delayed_map_is_not_rest():
    m = make([[0, 1], [0, 0]], [0, 0], external=[0])
    m = m.with_links([m.links[0].with_delays([0, 0, 0, 0, 0, 1])])
    run = fs.simulate(m, fs.Dynamics(activation="linear"), hold={"C0": 1})
    assert run.history("C1")[:8].tolist() == [0, 0, 0, 0, 0, 0, 1, 1]
    assert run.stable


def test_a_delayed_cycle_has_the_period_of_its_whole_history():
    m = make([[-1]]).with_links([Link(0, 0, -1, delays=(0, 0, 1))])
    assert fs.simulate(m, fs.Dynamics(activation="linear")).summary == "Repeats every 6 steps"


def test_a_run_waits_for_its_schedule_and_reads_a_given_past():
    m, linear = make([[0, 1], [0, 0]], [0, 0]), fs.Dynamics(activation="linear")
    run = fs.simulate(m, linear, schedule={"C0": {50: 0.5}})
    assert (run.steps, run["C1"], run.states[49, 0]) == (52, 0.5, 0)
    with pytest.raises(fs.FCMError, match="most steps"):
        fs.simulate(m, schedule={"C0": {5000: 1}})
    late = m.with_links([m.links[0].with_delays([0, 0, 1])])
    assert fs.simulate(late, linear, past=[[7, 0], [8, 0]]).history("C1")[1:4].tolist() == [7, 8, 0]


def test_a_push_frees_a_concept_without_causes_but_not_an_external_one():
    m, d = make(np.zeros((2, 2)), external=[1]), fs.Dynamics(hold_drivers=True)
    run = fs.simulate(m, d, push={"C0": -1, "C1": -1})
    np.testing.assert_allclose(run.final, [1 / (1 + np.e), 1])


def test_a_concept_whose_causes_are_switched_off_is_one_without_causes():
    m, d = make(np.eye(3, k=1), [0.2, 0.3, 0.4]), fs.Dynamics(hold_drivers=True)
    cut = fs.simulate(m.without(links=[(0, 1)]), d)
    np.testing.assert_allclose(fs.simulate(m, d, off=["C0"]).states, cut.states)


def two_camps():
    sides = np.repeat([1, -1], 4)
    return make(0.8 * (np.outer(sides, sides) - np.eye(8)))


def test_two_even_camps_balance_on_an_unstable_point():
    m, d = two_camps(), fs.Dynamics()
    run = fs.simulate(m, d)
    assert (run.settled, run.stable, round(run["C0"], 2)) == (True, False, 0.42)
    assert run.summary.startswith("Unstable balance")
    batch = fs.simulate_many(m, d, [run.final, run.final + 1e-4 * np.eye(8)[0]])
    assert batch.stable.tolist() == [False, True]
    assert np.isnan(batch.equilibria[0]).all()
    assert fs.simulate(m, d, hold={f"C{i}": run["C0"] for i in range(6)}).stable


@given(st.integers(0, 999), smooth_dynamics)
def test_stability_is_that_of_the_jacobian(seed, dynamics):
    m = rich_map(seed).with_external([])
    rest = np.full(4, 0.5 if dynamics.activation == "sigmoid" else 0.0)
    sums = dynamics.sent(rest) @ m.weights + dynamics.has_memory * dynamics.sent(rest)
    biases = -m.slopes(dynamics.slope) * (sums - dynamics.offset)
    m = m.with_concepts(each.replace(bias=biases[each.id]) for each in m.concepts)
    depth = m.longest_delay + 1

    def step(window):
        history = window.reshape(depth, 4)
        return np.concatenate([*history[1:], plain_step(m, dynamics, history, rest)])

    at = np.tile(rest, depth)
    jacobian = [(step(at + h) - step(at - h)) / 2e-6 for h in 1e-6 * np.eye(len(at))]
    radius = np.abs(np.linalg.eigvals(jacobian)).max()
    assert fs.simulate(m, dynamics, start=rest).stable == (radius < 1)
    pushed = plain_step(m, dynamics, [rest], rest, 1e-6)
    np.testing.assert_allclose(sum_gains(m, dynamics, rest), (pushed - rest) / 1e-6, atol=1e-4)


@pytest.mark.parametrize("radius", [0.99, 1.01, 1.5])
def test_stability_of_a_map_too_large_for_eigenvalues(radius):
    m = random_map(0, 320, 0.02).with_external([])
    slope = radius / np.abs(np.linalg.eigvals(m.weights)).max()
    run = fs.simulate(m, fs.Dynamics(activation="tanh", slope=slope), start=np.zeros(320))
    assert run.stable == (radius < 1)


def test_a_chain_that_magnifies_a_push_is_stable():
    chain = make(np.eye(100, k=1), np.zeros(100))
    assert fs.simulate(chain, fs.Dynamics(activation="tanh", slope=5)).stable


def test_a_slow_swing_has_its_whole_range():
    m, d = make([[1, 0.02], [-0.02, 1]], [0.3, 0]), fs.Dynamics(activation="tanh", slope=1.005)
    run, long_run = fs.simulate(m, d), fs.simulate(m, d.replace(max_steps=3000, tolerance=0))
    assert run.outcome == "unsettled"
    whole = long_run.states[1000:].min(axis=0), long_run.states[1000:].max(axis=0)
    np.testing.assert_allclose(run.span, whole, atol=0.002)
    np.testing.assert_allclose(np.array(fs.simulate_many(m, d, span=True).span)[:, 0], run.span)


def test_results_do_not_depend_on_the_number_of_threads(monkeypatch):
    m, starts = rich_map(0, 40, 0.2), np.random.default_rng(0).random((2000, 40))
    several = fs.simulate_many(m, starts=starts)
    monkeypatch.setattr(threads, "MOST_THREADS", 1)
    np.testing.assert_array_equal(fs.simulate_many(m, starts=starts).finals, several.finals)


def test_edits_keep_a_link_consistent():
    link = Link(0, 1, 0.5, delays=(0, 1), range=WeightRange(0.2, 0.6), bend=(0.25, 0.1))
    assert link.delays == (0, 0.5)
    assert link.with_weight(0).with_weight(0.3).delays == (0, 0.3)
    assert link.with_weight(0.9).range == WeightRange(0.2, 0.9)
    assert link.with_weight(-0.5).range == WeightRange(-0.6, -0.2)
    assert link.with_delays([0.9, -0.9]).with_weight(0.2).delays == (1, -0.8)
    assert (link.reversed().key, link.reversed().bend) == ((1, 0), (0.75, -0.1))
    sign_only = Link(0, 1, 1, unsized=True)
    assert (sign_only.negated().unsized, sign_only.with_weight(0.4).unsized) == (True, False)
    with pytest.raises(fs.FCMError, match="sum of a link's delayed weights"):
        link.with_delays([0.9, 0.9])


def test_real_units():
    m = make(np.zeros((2, 2)))
    m = m.with_concepts([m.concepts[1].replace(scale=UnitScale(2, 10))])
    assert m.to_real([[0.5, 0.5]]).tolist() == [[0.5, 6]]
    assert m.from_real([0.5, 6]).tolist() == [0.5, 0.5]
    with pytest.raises(fs.FCMError, match="more than level 0"):
        UnitScale(3, 3)
