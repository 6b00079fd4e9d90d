import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import lsq_linear

import fcmstudio as fs
from fcmstudio.engine.learning import timeline
from fcmstudio.engine.learning.regression import bounded_minimum

from .planted import noisy_runs, planted_map

PLAIN = fs.Dynamics()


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


@pytest.mark.parametrize(("steps", "noise"), [(50, 0.01), (5000, 0.01), (400, 0)])
def test_one_long_settled_run_is_undetermined(steps, noise):
    planted, runs = case(runs=1, steps=steps, noise=noise)
    learned = fs.learn_map(planted.names, runs)
    assert len(learned.undetermined) == 100
    assert not any(link.estimate.determined for link in learned.map.links)
    assert ((learned.low <= planted.weights) & (planted.weights <= learned.high)).all()
    assert "undetermined" in learned.notes[0]


def test_real_shocks_reveal_links_in_one_run():
    random = np.random.default_rng(2)
    weights, rows = np.array([[0, 0.6], [-0.4, 0]]), np.zeros((1500, 2))
    for step in range(1, len(rows)):
        rows[step] = np.tanh(rows[step - 1] @ weights) + random.normal(0, 0.05, 2)
    tanh = fs.Dynamics(activation="tanh")
    learned = fs.learn_map("AB", [rows], tanh, noise="shocks")
    assert not learned.undetermined
    np.testing.assert_allclose(learned.map.weights, weights, atol=0.08)
    assert fs.learn_map("AB", [rows], tanh).undetermined


def test_later_rows_do_not_steer_the_fit():
    planted, runs = case(size=4)
    runs = [100 * run for run in runs]
    other = runs[:64] + [3 * run[::-1] for run in runs[64:]]
    first, second = (fs.learn_map(planted.names, each) for each in (runs, other))
    assert np.array_equal(first.map.weights, second.map.weights)


def test_a_free_run_is_the_maps_own_simulation():
    planted, runs = case(runs=1, steps=20, size=3)
    learned = fs.learn_map(planted.names, runs)
    started = learned.map.with_initial(dict(zip(planted.names, runs[0][16], strict=True)))
    expected = fs.simulate(started, fs.Dynamics(max_steps=4, tolerance=0)).states[1:]
    np.testing.assert_allclose(learned.forecast.free_run, expected)
    np.testing.assert_allclose(learned.forecast.same_as_last, runs[0][16:20])


def test_a_map_and_single_rules_bound_the_links():
    planted, runs = case(size=5, seed=3)
    wrong = planted.with_weights(-planted.weights).with_external(["C4"])
    rules = {("C0", "C0"): 0.25, ("C1", "C1"): "positive"}
    weights = fs.learn_map(
        planted.names, runs, prior=wrong, new_links=False, links=rules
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
    weights = fs.learn_map(planted.names, runs, sparse=True).map.weights
    assert np.mean(weights[planted.weights == 0] == 0) > 0.85
    assert weights[np.abs(planted.weights) > 0.15].all()


def test_gaps_cost_only_the_steps_they_touch():
    planted, runs = case(runs=120)
    random = np.random.default_rng(0)
    runs = [np.where(random.random(run.shape) < 0.02, np.nan, run) for run in runs]
    learned = fs.learn_map(planted.names, runs)
    assert np.abs(learned.map.weights - planted.weights).mean() < 0.04
    assert np.isfinite(learned.forecast.errors()).all()
    assert any("Gaps" in note for note in learned.notes)


def test_the_choice_of_units_does_not_matter():
    planted, runs = case(size=3)
    first, second = (
        fs.learn_map(planted.names, [run * unit + 50 for run in runs])
        for unit in (10, [1e4, 2, 30])
    )
    np.testing.assert_allclose(first.map.weights, second.map.weights, atol=1e-6)
    assert second.forecast.errors(0).one_step == pytest.approx(
        1e3 * first.forecast.errors(0).one_step
    )
    assert "Measured value" in first.map.concepts[0].notes


def test_a_column_that_is_held_in_each_run_is_external():
    random = np.random.default_rng(0)
    planted = planted_map(random, 4, 1).with_external(["C1"])
    learned = fs.learn_map(planted.names, noisy_runs(random, planted, PLAIN, 30, 4, 0))
    assert learned.map.external.tolist() == [False, True, False, False]
    np.testing.assert_allclose(learned.map.weights[:, 0], planted.weights[:, 0], atol=1e-4)


@given(
    st.integers(0, 10**6),
    st.integers(1, 4),
    st.integers(2, 12),
    st.sampled_from(["sigmoid", "tanh", "linear"]),
)
def test_any_series_gives_weights_within_their_intervals(seed, size, rows, activation):
    random = np.random.default_rng(seed)
    run = random.choice([0, 1, 0.5, random.random(), 10 ** random.uniform(-9, 40)], (rows, size))
    learned = fs.learn_map("ABCD"[:size], [run], fs.Dynamics(activation=activation), sparse=True)
    assert (
        np.diff([-np.ones((size, size)), learned.low, learned.map.weights, learned.high], axis=0)
        >= 0
    ).all()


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
        ([[[1, np.nan], [np.nan, 0], [0, np.nan], [np.nan, 1]]], {}, "most gaps"),
        ([np.eye(2)], {"dynamics": fs.Dynamics(activation="bivalent")}, "sigmoid, tanh or linear"),
        ([np.eye(2)], {"links": {("A", "b"): 1}}, "Did you mean “B”"),
        ([np.eye(2)], {"links": {("A", "B"): "positiv"}}, "Did you mean “positive”"),
    ],
)
def test_bad_input_is_explained(runs, options, message):
    with pytest.raises(fs.InvalidValueError, match=message):
        fs.learn_map("AB", runs, **options)


@pytest.mark.parametrize(
    "dates",
    [
        np.array(["2021-02-01", "2020-11-01", "2020-12-01", "2021-03-01"], "datetime64[ms]"),
        ["2021-02", "2020-11", "2020-12", "2021-03"],
        [202102, 202011, 202012, 202103],
        ["2021 Q2", "2020 Q3", "2020 Q4", "2021 Q3"],
        [2003, 2000, 2001, 2004],
    ],
)
def test_dates_sort_the_rows_and_reveal_gaps(dates):
    found = timeline({"When": dates, "A": [4, 1, 2, 5]}, date="When")
    np.testing.assert_array_equal(found.runs[0][:, 0], [1, 2, np.nan, 4, 5])


def test_runs_may_be_interleaved_or_named_once():
    for names, expected in (
        (["b", "a", "b", "a"], [[1, 3], [2, 4]]),
        (["b", "", "a", ""], [[1, 2], [3, 4]]),
    ):
        found = timeline({"Run": names, "A": [1, 2, 3, 4]}, run="Run")
        assert [run[:, 0].tolist() for run in found.runs] == expected


@pytest.mark.parametrize(
    ("dates", "message"),
    [
        ([1, 2, 1], "Rows 1 and 3 have the same"),
        (["01/02/2020", "01/03/2020", "01/04/2020"], "year first"),
        ([1, 2, 1e15], "limit"),
    ],
)
def test_unusable_dates_are_explained(dates, message):
    with pytest.raises(fs.InvalidValueError, match=message):
        timeline({"When": dates, "A": [1, 2, 3]}, date="When")


def test_a_blank_row_in_a_file_is_a_gap_unless_all_rows_are_spaced(tmp_path):
    path = tmp_path / "rows.csv"
    path.write_text("A,B\n1,0\n2,0\n3,0\n,\n5,0\n6,0\n")
    np.testing.assert_array_equal(
        timeline(fs.read_table(path)).runs[0][:, 0], [1, 2, 3, np.nan, 5, 6]
    )
    path.write_text("A,B\n\n1,0\n\n2,0\n\n3,0\n")
    assert timeline(fs.read_table(path)).runs[0][:, 0].tolist() == [1, 2, 3]


def test_uneven_dates_are_pointed_out():
    assert (
        "unevenly" in timeline({"When": [0, 10, 20, 23, 33], "A": range(5)}, date="When").notes[0]
    )
