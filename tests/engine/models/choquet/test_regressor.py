import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import LinearConstraint, minimize
from sklearn.linear_model import LinearRegression

import fcmstudio as fs
from fcmstudio.engine.models.choquet import FuzzyMeasure
from fcmstudio.engine.models.choquet.kind import KIND
from fcmstudio.engine.models.choquet.measures import covering_pairs
from fcmstudio.engine.monitor import Monitor
from tests.baselines import choquet_integral
from tests.engine.models.contract import EstimatorContract

from .test_measures import random_measure

pytestmark = pytest.mark.filterwarnings("ignore:.*(Choquet integral fits|gradient solver)")
SOFT = np.array([[0.7, 0.7, 0.9, 0.7, 0.9, 0.9, 1], [0.1, 0.1, 0.3, 0.1, 0.3, 0.3, 1]])
SOLVERS = pytest.mark.parametrize("solver", ["exact", "gradient"])


class TestExact(EstimatorContract):
    kind = KIND
    estimator = fs.ChoquetRegressor(family="2-additive")
    grid = {"solver": ["exact", "gradient"], "family": ["full", "2-additive"]}


@pytest.fixture
def X():
    return np.random.default_rng(5).uniform(-1, 1, (700, 3))


@pytest.mark.parametrize(("solver", "tolerance"), [("exact", 1e-4), ("gradient", 0.02)])
@pytest.mark.parametrize(("gain", "shift"), [(1, 0), (50, 50), (1e-9, 0), (1, 1e6)])
def test_recovers_soft_max_and_soft_min(X, solver, tolerance, gain, shift):
    X = gain * X + shift
    model = fs.ChoquetRegressor(solver).fit(X, choquet_integral(X, SOFT))
    np.testing.assert_allclose(model.measure_, SOFT, atol=tolerance, rtol=0)
    assert model.notes_ == ()


@given(
    seed=st.integers(0, 10_000),
    rows=st.integers(1, 40),
    n=st.integers(1, 5),
    solver=st.sampled_from(["exact", "gradient"]),
    family=st.sampled_from(["full", "2-additive"]),
    scale=st.sampled_from(["auto", "none", "all"]),
    unit=st.sampled_from([0, 1e-6, 1, 1e6]),
)
def test_learned_measures_are_monotone_and_end_in_1(seed, rows, n, solver, family, scale, unit):
    rng = np.random.default_rng(seed)
    X, Y = rng.normal(size=(rows, n)).round(seed % 3), unit * rng.normal(size=(rows, 2))
    model = fs.ChoquetRegressor(solver, family, scale, epochs=20).fit(X, Y)
    table = np.pad(model.measure_, ((0, 0), (1, 0)))
    smaller, larger = covering_pairs(n)
    assert (table[:, larger] >= table[:, smaller]).all()
    assert (table[:, -1] == 1).all()


def test_exact_is_the_constrained_optimum(X):
    X = X[:40]
    y = 1.3 * X[:, 0] - 0.3 * X[:, 1] * X[:, 2]
    design = choquet_integral(X, np.eye(7))
    smaller, larger = covering_pairs(3)
    rises = (np.eye(8)[larger] - np.eye(8)[smaller])[:, 1:]
    best = minimize(
        lambda g: np.mean((design @ g - y) ** 2),
        np.ones(7),
        constraints=[LinearConstraint(rises, 0), LinearConstraint(np.eye(7)[-1], 1, 1)],
        tol=1e-12,
    )
    model = fs.ChoquetRegressor(scale="none").fit(X, y)
    assert model.measure_[0] == pytest.approx(best.x, abs=1e-4)
    assert model.curve_.goal == pytest.approx(best.fun)


@SOLVERS
def test_a_measure_on_its_bounds(X, solver):
    model = fs.ChoquetRegressor(solver).fit(X, np.minimum(X[:, 0], X[:, 1:].max(axis=1)))
    assert model.measure_[0] == pytest.approx([0, 0, 1, 0, 1, 0, 1], abs=1e-3)


@SOLVERS
def test_unvisited_subsets_are_marked_and_lean_to_the_mean(X, solver):
    X = -np.sort(-X)
    model = fs.ChoquetRegressor(solver).fit(X, choquet_integral(X, SOFT[:1]))
    assert model.undetermined_[0].tolist() == [False, True, False, True, True, True, False]
    assert model.measure_[0] == pytest.approx([0.7, 1 / 3, 0.9, 1 / 3, 0.7, 2 / 3, 1], abs=1e-3)
    assert "4 of 7 values" in model.notes_[0]


def test_subsets_seen_only_together_are_undetermined():
    model = fs.ChoquetRegressor().fit([[3, 2, 1]], [2.2])
    assert model.undetermined_[0, :-1].all()
    assert model.predict([[3, 2, 1]]) == pytest.approx(2.2)


@SOLVERS
def test_many_inputs_get_a_two_additive_measure(solver):
    X = np.random.default_rng(0).random((900, 22))
    y = 0.5 * X[:, :2].min(axis=1) + 0.3 * X[:, 20:].max(axis=1) + 0.2 * X[:, 5]
    model = fs.ChoquetRegressor(solver).fit(X, y)
    assert model.interactions_[0, [0, 20], [1, 21]] == pytest.approx([0.5, -0.3], abs=0.01)
    assert model.explain(X[0]).prediction == pytest.approx(y[0], abs=0.01)
    with pytest.raises(fs.LimitError, match="2-additive"):
        fs.ChoquetRegressor(family="full").fit(X, y)
    with pytest.raises(fs.LimitError, match="30 inputs"):
        fs.ChoquetRegressor(family="2-additive").fit(np.hstack([X, X]), y)
    assert fs.ChoquetRegressor(solver).fit(np.hstack([X, X]), y).predictor_.family == "additive"
    with pytest.raises(fs.LimitError, match="60 inputs"):
        fs.ChoquetRegressor().fit(np.hstack([X, X, X]), y)


@SOLVERS
@pytest.mark.parametrize(("gain", "shift"), [(100, 0), (0.01, 0), (1, 0.2), (0.8, 0), (1, -1e4)])
def test_a_target_on_another_scale(X, solver, gain, shift):
    y = shift + gain * choquet_integral(X, SOFT[:1])[:, 0]
    model = fs.ChoquetRegressor(solver).fit(X, y)
    assert model.measure_ == pytest.approx(SOFT[:1], abs=1e-3)
    assert model.score(X, y) > 0.9999
    assert "scale of the target" in model.notes_[0]


def test_inputs_on_other_scales_and_reversed(X):
    Y = choquet_integral(X, SOFT)
    mixed = X * [1, 1000, -5] + [0, 300, 7]
    model = fs.ChoquetRegressor().fit(mixed, Y, validation_rows=range(100))
    assert model.measure_ == pytest.approx(SOFT, abs=0.01)
    assert model.explain(mixed[0], 1).prediction == pytest.approx(Y[0, 1], abs=0.01)
    assert "Reversed, since they lower it: input 3" in model.notes_[0]
    assert model.curve_.validation[-1] < 1e-4


def test_noisy_data_on_one_scale_are_left_alone():
    rng = np.random.default_rng(3)
    for rows in (15, 40, 300) * 4:
        X = rng.random((rows, 4)) * [1, 1, 0.5, 1]
        y = random_measure(rng, 4).integral(X) + rng.normal(0, 0.05, rows)
        assert fs.ChoquetRegressor(family="full").fit(X, y).predictor_.scaling(0) == "none"


def test_a_bad_fit_is_never_silent(X):
    with pytest.warns(UserWarning, match="one scale"):
        fs.ChoquetRegressor(scale="none").fit(X, 100 * X[:, 0] + 500)
    with pytest.warns(UserWarning, match="poorly"):
        fs.ChoquetRegressor().fit(X, np.sin(40 * X[:, 0]))
    with pytest.warns(UserWarning, match="more epochs"):
        fs.ChoquetRegressor("gradient", epochs=1).fit(X, X[:, 0])


def test_gradient_shows_its_measure_and_approaches_the_goal(X):
    Y = choquet_integral(X, SOFT) + np.random.default_rng(0).normal(0, 0.05, (700, 2))
    seen = []
    model = fs.ChoquetRegressor("gradient")
    model.fit(X, Y, validation_rows=range(140), monitor=Monitor(on_partial=seen.append))
    assert seen[0].detail.model_at(0).measures[0].orness == pytest.approx(0.5)
    assert seen[-1].detail.model_at(300).measures[0].orness == pytest.approx(0.8, abs=0.02)
    assert model.curve_.training[-1] == pytest.approx(model.curve_.goal)
    held_out = np.mean((seen[-1].detail.model_at(300).predict(X[:140]) - Y[:140]) ** 2)
    assert model.curve_.validation[-1] == pytest.approx(held_out)


def test_a_given_measure_is_not_trained(X):
    model = fs.ChoquetRegressor(measure=FuzzyMeasure.from_owa([0.7, 0.2, 0.1]))
    predicted = model.fit(X, X.max(axis=1)).predict(X)
    assert predicted == pytest.approx(choquet_integral(X, SOFT)[:, 0])
    with pytest.raises(fs.InvalidValueError, match="for 3 inputs"):
        model.fit(X[:, :2], predicted)


@pytest.mark.parametrize(
    ("family", "truth"),
    [
        ("additive", lambda X: X[:, :4] @ [0.4, 0.3, 0.2, 0.1]),
        ("2-additive", lambda X: X[:, :2].min(axis=1)),
        ("full", lambda X: np.median(X[:, :3], axis=1)),
    ],
)
def test_validation_chooses_the_plainest_family_that_suits(family, truth):
    rng = np.random.default_rng(0)
    X = rng.random((300, 5))
    model = fs.ChoquetRegressor().fit(X, truth(X) + rng.normal(0, 0.08, 300))
    assert model.predictor_.family == family
    scope = {"np": np}
    exec(model.predictor_.source("abcde", "y"), scope)
    assert scope["evaluate"](X)[:, 0] == pytest.approx(model.predict(X))


def test_weak_inputs_in_other_units_do_as_well_as_linear_regression():
    rng = np.random.default_rng(0)
    X = rng.random((1_200, 10)) * rng.uniform(1, 5, 10)
    y = 1 + 0.5 * X[:, 0] - 0.4 * X[:, 1] + rng.normal(0, 1.5, 1_200)
    ours, linear = (
        each.fit(X[:300], y[:300]).score(X[300:], y[300:])
        for each in (fs.ChoquetRegressor(), LinearRegression())
    )
    assert ours > linear - 0.02 > 0


def test_many_indicators_beside_one_input_in_large_units():
    for seed in range(8):
        rng = np.random.default_rng(seed)
        site, year = rng.integers(0, 40, 300), rng.integers(1960, 1980, 300)
        X = np.column_stack([np.eye(40)[site], year, rng.normal(-9, 1, 300)])
        y = site / 10 + year / 20
        assert fs.ChoquetRegressor().fit(X, y).score(X, y) > 0.99


def test_an_input_that_never_varied_in_training_has_no_effect(X):
    X = X * 10 - 3
    y = X[:, 0] - 2 * X[:, 1]
    X[:, 2] = 0
    model = fs.ChoquetRegressor().fit(X, y + np.random.default_rng(0).normal(0, 0.1, len(y)))
    X[:, 2] = 5
    assert model.predict(X) == pytest.approx(y, abs=0.1)
