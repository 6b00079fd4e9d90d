import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import lsq_linear

import fcmstudio as fs
from fcmstudio.engine.learning.regression import bounded_minimum
from fcmstudio.engine.maps import UnitScale

from .planted import noisy_runs, planted_map, river, shocked_run
from .yardsticks import (
    REAL_SERIES,
    area_under_precision_recall,
    autoregression_error,
    dream4,
    real_series,
)

PLAIN, TANH = fs.Dynamics(), fs.Dynamics(activation="tanh")


def case(dynamics=PLAIN, runs=80, steps=5, seed=0, size=10, noise=0.01):
    random = np.random.default_rng(seed)
    planted = planted_map(random, size)
    return planted, noisy_runs(random, planted, dynamics, runs, steps, noise)


@pytest.mark.parametrize(
    "dynamics",
    [
        PLAIN,
        fs.Dynamics(activation="tanh"),
        fs.Dynamics(activation="linear", slope=0.5),
        fs.Dynamics(slope=5, offset=0.2),
        fs.Dynamics(rule="modified_kosko"),
        fs.Dynamics(rule="rescale"),
        fs.Dynamics(rule="quasi_nonlinear"),
    ],
)
def test_short_runs_recover_a_planted_map(dynamics):
    planted, runs = case(dynamics)
    learned = fs.learn_map(planted.names, runs, dynamics)
    assert np.abs(learned.map.weights - planted.weights).mean() < 0.04
    assert np.mean((learned.low <= planted.weights) & (planted.weights <= learned.high)) > 0.88
    assert not learned.undetermined
    errors = learned.forecast.errors()
    assert errors.one_step < errors.same_as_last / 3
    assert errors.free_run < errors.same_as_start / 3


@pytest.mark.parametrize(
    ("dynamics", "shock", "noise"),
    [(PLAIN, 0, 0.05), (TANH, 0, 0.05), (PLAIN, 0.05, 0), (TANH, 0.05, 0), (TANH, 0.1, 0.05)],
)
def test_intervals_hold_under_measurement_noise_and_real_shocks(dynamics, shock, noise):
    counts = []
    for seed in range(20, 23):
        planted, runs = case(dynamics, 60 * (not shock), seed=seed, size=8, noise=noise)
        if shock:
            runs = shocked_run(np.random.default_rng(seed), planted, dynamics, 800, shock, noise)
        fit, weights = fs.learn_map(planted.names, runs, dynamics), planted.weights
        covered, real = (fit.low <= weights) & (weights <= fit.high), fit.low * fit.high > 0
        drawn = (real | (fit.map.weights != 0))[weights == 0]
        counts.append((covered[weights != 0].mean(), drawn.mean(), real[abs(weights) > 0.6].mean()))
    covered, false, strong_found = np.mean(counts, axis=0)
    assert covered >= 0.85
    assert false <= 0.1
    assert strong_found > 0.75


@pytest.mark.parametrize(("steps", "noise"), [(50, 0.01), (5000, 0.01), (400, 0)])
def test_one_long_settled_run_is_undetermined(steps, noise):
    planted, runs = case(runs=1, steps=steps, noise=noise)
    learned = fs.learn_map(planted.names, runs, PLAIN)
    assert learned.determined.mean() < 0.1
    assert ((learned.low <= planted.weights) & (planted.weights <= learned.high)).mean() > 0.9
    assert "undetermined" in learned.notes[0]


@pytest.mark.parametrize("dynamics", [None, PLAIN])
@pytest.mark.parametrize("wandering", [False, True])
def test_unrelated_columns_get_hardly_any_links(dynamics, wandering):
    between = 0
    for seed in range(4):
        rows = np.random.default_rng(seed).random((200, 4))
        fit = fs.learn_map("ABCD", (rows - 0.5).cumsum(0) if wandering else rows, dynamics)
        between += sum(link.source != link.target for link in fit.map.links)
        assert not any(map(fit.forecast.beats_baselines, range(4)))
    assert between <= 0.1 * 4 * 12


def test_real_shocks_reveal_links_in_one_run():
    pair = fs.CognitiveMap.from_matrix("AB", [[0, 0.6], [-0.4, 0]])
    rows = shocked_run(np.random.default_rng(2), pair, TANH, 1500, 0.05)
    told, untold, wary = (
        fs.learn_map("AB", rows, TANH, noise=each) for each in ("shocks", "auto", "measurement")
    )
    for learned in told, untold:
        assert learned.determined.all()
        np.testing.assert_allclose(learned.map.weights, pair.weights, atol=0.08)
    assert (wary.high - wary.low).mean() > 2 * (untold.high - untold.low).mean()


def test_measurement_noise_does_not_dilute_the_weights():
    planted, runs = case(runs=800, size=4, seed=5, noise=0.05)
    found = fs.learn_map(planted.names, runs, PLAIN).map.weights
    assert (found * planted.weights).sum() / (planted.weights**2).sum() == pytest.approx(
        1, abs=0.08
    )


def test_a_delay_a_bias_and_real_units_are_found():
    fit = fs.learn_map(["Rain", "Flow"], river())
    link, factors = fit.map.link((0, 1)), fit.map.scale_factors
    assert np.flatnonzero(link.delays).tolist() == [2]
    assert link.weight * factors[1] / factors[0] == pytest.approx(2, abs=0.1)
    assert fit.support[0, 1] > 0.9 > 0.5 > fit.support[1, 0]
    assert link.estimate.support == fit.support[0, 1]
    assert fit.map.to_real(fs.simulate(fit.map, fit.dynamics).final)[1] == pytest.approx(
        500, abs=20
    )
    assert fit.map.concepts[0].scale.data_range == pytest.approx(np.sort(river()[:, 0])[[0, -1]])
    assert not fs.learn_map("RF", river(), longest_delay=0).map.longest_delay


def test_a_slope_rises_only_where_a_weight_would_pass_one():
    pair = fs.CognitiveMap.from_matrix("AB", [[0, 0.9], [0.2, 0]])
    runs = noisy_runs(np.random.default_rng(0), pair, fs.Dynamics(slope=3), 60, 3, 0.002)
    learned = fs.learn_map("AB", runs, PLAIN).map
    assert learned.concepts[0].slope is None
    assert learned.concepts[1].slope == pytest.approx(2.7, abs=0.1)
    np.testing.assert_allclose(learned.weights, [[0, 1], [0.6, 0]], atol=0.03)


def test_saturating_data_choose_tanh():
    planted, runs = case(fs.Dynamics(slope=8), size=5, seed=3)
    assert fs.learn_map(planted.names, runs).dynamics.activation == "tanh"


def test_links_that_do_not_last_are_weakened():
    random = np.random.default_rng(0)
    cause, effect = random.normal(size=(2, 300))
    effect[1:130] += 2 * cause[:129]
    rows = np.column_stack([cause, effect])
    cautious, bold = (fs.learn_map("AB", rows, cautious=each) for each in (True, False))
    assert 0 < cautious.map.weight("A", "B") < bold.map.weight("A", "B") / 4
    assert cautious.forecast.errors(1).one_step < 0.8 * bold.forecast.errors(1).one_step
    assert "fitted strength" in cautious.notes[0]


@pytest.mark.parametrize(("steps", "seeds"), [(200, 4), (60, 20)])
def test_the_links_of_a_steady_system_are_seldom_weakened(steps, seeds):
    weakened = 0
    for seed in range(seeds):
        random = np.random.default_rng(seed)
        rows = shocked_run(random, planted_map(random, 4, 0.4), PLAIN, steps, 0.05)
        weakened += any("fitted strength" in note for note in fs.learn_map("ABCD", rows).notes)
    assert not weakened


@pytest.mark.parametrize("name", REAL_SERIES)
def test_real_series_are_forecast_as_well_as_by_the_usual_means(shared, name):
    names, runs, _, _ = real_series(shared, name)
    test = fs.learn_map(names, runs).forecast
    for place, values in enumerate(runs[0].T):
        errors = test.errors(place)
        assert errors.one_step <= 1.05 * errors.same_as_last
        assert errors.one_step <= 1.1 * autoregression_error(values, test.rows[0])


def test_a_growing_random_walk_gets_no_long_past():
    delays = []
    for seed in range(10):
        price = np.exp(np.random.default_rng(seed).normal(0.03, 0.08, 120).cumsum())
        delays.append(fs.learn_map(["Price"], price).map.longest_delay)
    assert np.mean(delays) < 2


@pytest.mark.parametrize(("network", "least"), [(1, 0.4), (2, 0.2)])
def test_support_finds_a_gene_network(shared, network, least):
    genes, runs, true = dream4(shared, f"size100-{network}")
    support = fs.learn_map(genes, runs, intervals=False).support
    assert area_under_precision_recall(support, true) > least


@pytest.mark.parametrize("dynamics", [None, PLAIN])
def test_later_rows_do_not_steer_the_fit(dynamics):
    planted, runs = case(size=4)
    other = runs[:64] + [3 * run[::-1] for run in runs[64:]]
    first, second = (fs.learn_map(planted.names, each, dynamics) for each in (runs, other))
    assert first.map.links == second.map.links
    assert np.array_equal(first.map.biases, second.map.biases)
    assert np.array_equal(first.scaling, second.scaling)


def test_one_stray_cell_does_not_switch_the_scale():
    planted, runs = case(size=4)
    runs[3][2, 1] = 1.4
    learned = fs.learn_map(planted.names, runs, PLAIN).map
    assert not learned.has_scales
    np.testing.assert_allclose(learned.weights, planted.weights, atol=0.2)


def test_a_code_for_a_missing_value_does_not_wreck_the_fit():
    rows = river()
    rows[50, 1] = -9999
    fit = fs.learn_map("RF", rows)
    assert fit.forecast.errors(1).one_step < 12
    assert "1 lone value" in fit.notes[0]
    assert rows[50, 1] == -9999


def test_few_rows_of_many_columns_give_few_links():
    rows = np.random.default_rng(0).normal(size=(15, 40))
    assert len(fs.learn_map(map(str, range(40)), rows).map.links) < 0.015 * 40**2


def test_a_column_that_starts_late_is_judged_on_its_own_rows():
    rows = river(steps=300)
    rows[:190, 1] = np.nan
    errors = fs.learn_map("RF", rows).forecast.errors(1)
    assert errors.one_step < errors.same_as_last


def test_a_free_run_is_the_maps_own_simulation():
    rows = river()
    fit = fs.learn_map("RF", rows)
    levels, first = fit.map.from_real(rows), fit.forecast.rows[0]
    steps = fit.dynamics.replace(max_steps=len(rows) - first, tolerance=0)
    run = fs.simulate(fit.map, steps, start=levels[first - 1], past=levels[: first - 1])
    np.testing.assert_allclose(fit.forecast.free_run, fit.map.to_real(run.states[1:]))
    np.testing.assert_allclose(fit.forecast.same_as_last, rows[first - 1 : -1])


def test_stopping_keeps_the_best_so_far():
    monitor = fs.Monitor(on_partial=lambda _: monitor.stop())
    fit = fs.learn_map("RF", river(), monitor=monitor)
    assert [each.label for each in fit.progress.candidates] == ["Linear"]
    assert fit.map.weight("F", "F") > 0.4
    assert "Stopped early" in fit.notes[0]


def test_a_prior_keeps_its_locked_links_and_its_scales():
    prior = fs.CognitiveMap.from_matrix("RF", [[0, 0.2], [0, 0]])
    scales = UnitScale(0, 100), UnitScale(0, 1000)
    prior = prior.with_concepts(each.replace(scale=scales[each.id]) for each in prior.concepts)
    locked = prior.links[0].with_delays([0, 0, 0.2]).replace(locked=True)
    fit = fs.learn_map(
        "RF", river(), fs.Dynamics(activation="linear"), prior=prior.with_links([locked])
    )
    assert fit.map.link((0, 1)) == locked
    assert fit.map.scale_factors.tolist() == [100, 1000]
    assert fit.forecast.errors(1).one_step < 12


def test_a_map_and_single_rules_bound_the_links():
    planted, runs = case(size=5, seed=3)
    wrong = planted.with_weights(-planted.weights).with_external(["C4"])
    rules = {("C0", "C0"): 0.25, ("C1", "C1"): "positive"}
    weights = fs.learn_map(
        planted.names, runs, PLAIN, prior=wrong, new_links=False, links=rules
    ).map.weights
    assert weights[0, 0] == 0.25
    assert weights[1, 1] >= 0
    assert (weights * wrong.weights >= 0).all()
    assert not weights[(planted.weights == 0) & ~np.eye(5, dtype=bool)].any()
    assert not weights[:, 4].any()
    kept = fs.learn_map(planted.names, runs, prior=planted, drawn="fixed").map.weights
    assert np.array_equal(kept[planted.weights != 0], planted.weights[planted.weights != 0])


def test_sparse_leaves_out_most_absent_links():
    planted, runs = case()
    weights = fs.learn_map(planted.names, runs, PLAIN).map.weights
    assert np.mean(weights[planted.weights == 0] == 0) > 0.85
    assert weights[np.abs(planted.weights) > 0.15].all()
    assert len(fs.learn_map(planted.names, runs, PLAIN, sparse=False).map.links) == 100


def test_gaps_cost_only_the_steps_they_touch():
    planted, runs = case(runs=120)
    random = np.random.default_rng(0)
    runs = [np.where(random.random(run.shape) < 0.02, np.nan, run) for run in runs]
    learned = fs.learn_map(planted.names, runs, PLAIN)
    assert np.abs(learned.map.weights - planted.weights).mean() < 0.04
    assert np.isfinite(learned.forecast.errors()).all()
    assert any("Gaps" in note for note in learned.notes)


def test_the_choice_of_units_does_not_matter():
    planted, runs = case(size=3)
    first, second = (
        fs.learn_map(planted.names, [run * unit + 50 for run in runs])
        for unit in (10, [1e4, 2, 3e-3])
    )
    np.testing.assert_allclose(first.map.weights, second.map.weights, atol=1e-6)
    assert second.forecast.errors(0).one_step == pytest.approx(
        1e3 * first.forecast.errors(0).one_step
    )
    np.testing.assert_allclose(first.support, second.support, atol=1e-6)


def test_one_run_may_be_a_plain_list():
    rows = river(steps=40)
    for names, run in ("RF", rows), ("F", rows[:, 1]):
        assert fs.learn_map(names, run.tolist()).map == fs.learn_map(names, run).map


def test_a_column_that_is_held_in_each_run_is_external():
    random = np.random.default_rng(0)
    planted = planted_map(random, 4, 1).with_external(["C1"])
    learned = fs.learn_map(planted.names, noisy_runs(random, planted, PLAIN, 30, 4, 0), PLAIN)
    assert learned.map.external.tolist() == [False, True, False, False]
    np.testing.assert_allclose(learned.map.weights[:, 0], planted.weights[:, 0], atol=1e-4)


@settings(max_examples=15)
@given(
    st.integers(0, 10**6),
    st.integers(1, 4),
    st.integers(2, 40),
    st.sampled_from([None, "sigmoid", "tanh", "linear"]),
)
def test_any_series_gives_weights_within_their_intervals(seed, size, rows, activation):
    random = np.random.default_rng(seed)
    run = random.choice([0, 1, 0.5, random.random(), 10 ** random.uniform(-9, 40)], (rows, size))
    learned = fs.learn_map("ABCD"[:size], [run], activation and fs.Dynamics(activation=activation))
    assert (
        np.diff([-np.ones((size, size)), learned.low, learned.map.weights, learned.high], axis=0)
        >= 0
    ).all()
    assert np.isfinite([learned.predict(2).high[0], learned.support[0]]).all()


@given(st.integers(0, 10**6))
def test_the_bounded_solver_agrees_with_scipys(seed):
    random = np.random.default_rng(seed)
    A = random.normal(size=(15, 8)) * 10 ** random.uniform(-2, 0, 8) + random.normal(size=(15, 1))
    b, low, high = random.normal(size=15), random.choice([-1.0, 0], 8), np.ones(8)
    found = bounded_minimum(A.T @ A, A.T @ b, low, high, random.uniform(-2, 2, 8))
    np.testing.assert_allclose(found, lsq_linear(A, b, (low, high), "bvls", 1e-14).x, atol=1e-6)


@pytest.mark.parametrize(
    ("runs", "options", "message"),
    [
        ([], {}, "at least two rows"),
        ([[[1, 2]]], {}, "at least two rows"),
        ([np.ones((4, 3))], {}, "Run 1 must have 2 values"),
        ([[[1, np.nan], [0, np.nan]]], {}, "“B” has no values"),
        ([np.eye(2)], {"dynamics": fs.Dynamics(activation="bivalent")}, "sigmoid, tanh or linear"),
        ([np.eye(2)], {"links": {("A", "b"): 1}}, "Did you mean “B”"),
        ([np.eye(2)], {"links": {("A", "B"): "positiv"}}, "Did you mean “positive”"),
    ],
)
def test_bad_input_is_explained(runs, options, message):
    with pytest.raises(fs.InvalidValueError, match=message):
        fs.learn_map("AB", runs, **options)
