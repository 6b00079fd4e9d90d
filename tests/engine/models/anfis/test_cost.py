from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize

from fcmstudio.engine.models.anfis import ANFISCost, ANFISPredictor, ANFISRegressor, ANFISSettings
from fcmstudio.engine.models.anfis.layout import parameter_count
from tests.baselines import anfis_cost, anfis_output
from tests.conftest import REFERENCE

CASES = pytest.mark.parametrize("case", REFERENCE["anfis"], ids=lambda case: case["task"])


def unscaled_model(n_mf, bells, consequents):
    bells, consequents = np.array(bells), np.array(consequents)
    scalings = (np.outer([0.0, 1.0], np.ones(size)) for size in (len(n_mf), len(consequents)))
    support = np.zeros(consequents.shape[1])
    return ANFISPredictor(tuple(n_mf), False, *scalings, bells, bells, consequents, support)


def random_parameters(rng, n_mf, outputs):
    bells = rng.uniform([[-2], [0.2], [1]], [[2], [2], [3]], (3, sum(n_mf)))
    return bells, rng.uniform(-10, 10, (outputs, np.prod(n_mf), 1 + len(n_mf)))


@CASES
def test_outputs_and_cost_match_the_reference(case):
    bells = [case["centre"], case["width"], case["exponent"]]
    outputs = unscaled_model(case["n_mf"], bells, case["consequents"]).predict(np.array(case["X"]))
    np.testing.assert_allclose(outputs, case["raw_output"], atol=case["atol"])
    classify = case["task"] == "classification"
    Y = np.eye(3)[case["Y"]] if classify else case["Y"]
    cost = ANFISCost(case["X"], Y, case["n_mf"], classify)
    parameters = np.append(bells, case["consequents"])
    assert cost(parameters) == pytest.approx(case["cost"], abs=case["atol"])


@CASES
def test_bounds_match_the_reference(case):
    X = np.array(case["X"])
    lower, upper = ANFISSettings().bell_bounds(case["n_mf"], X.min(axis=0), X.max(axis=0))
    np.testing.assert_allclose(lower.ravel(), case["lower_bounds"], atol=case["atol"])
    np.testing.assert_allclose(upper.ravel(), case["upper_bounds"], atol=case["atol"])


def test_widths_stay_positive_and_a_lone_bell_sits_in_the_middle():
    lower, upper = ANFISSettings().bell_bounds([1, 40], np.array([0.0, -1]), np.array([4.0, 1]))
    assert (lower[1] > 0).all()
    assert (lower[:, 0] + upper[:, 0]) / 2 == pytest.approx([2, 0.5, 2])


def test_parameter_counts():
    layouts = [([1, 1, 1, 1], 1), ([2, 2, 2], 2), ([3, 2], 6), ([3, 4, 2], 2)]
    assert [parameter_count(*each) for each in layouts] == [17, 82, 123, 219]


@given(
    st.lists(st.integers(1, 4), min_size=1, max_size=4),
    st.integers(1, 3),
    st.sampled_from([1, 16, 37, 4_200]),
    st.booleans(),
)
def test_both_precisions_agree_with_the_textbook(n_mf, outputs, rows, classify):
    rng = np.random.default_rng(rows)
    X, Y = rng.normal(0, 3, (rows, len(n_mf))), rng.random((rows, outputs)).round()
    particles = [random_parameters(rng, n_mf, outputs) for _ in range(2)]
    wanted = [anfis_cost(anfis_output(X, n_mf, *b, c), Y, classify) for b, c in particles]
    positions = [np.append(*each) for each in particles]
    assert ANFISCost(X, Y, n_mf, classify).many(positions) == pytest.approx(wanted, rel=1e-9)
    single = ANFISCost(X, Y, n_mf, classify, precision=np.float32)
    assert single.many(positions) == pytest.approx(wanted, rel=1e-4, abs=1e-4)


def test_threads_can_share_a_cost():
    rng = np.random.default_rng(0)
    cost = ANFISCost(rng.normal(size=(5_000, 3)), np.ones((5_000, 1)), 3, precision=np.float32)
    positions = np.array([np.append(*random_parameters(rng, [3, 3, 3], 1)) for _ in range(21)])
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(cost, positions)) == pytest.approx(cost.many(positions), rel=1e-5)


def test_racing_keeps_the_swarms_best_cost_exact():
    X = np.random.default_rng(0).normal(size=(900, 2))
    y = np.abs(X[:, 0]) + X[:, 1]
    model = ANFISRegressor(2, "pso", epochs=60).fit(X, y)
    scaled_error = (model.predict(X) - y) / (np.ptp(y) / 2)
    assert model.loss_curve_[-1] == pytest.approx((scaled_error**2).mean(), rel=1e-4)
    assert model.loss_curve_[-1] < model.loss_curve_[0] / 2


def test_far_from_all_centres_the_slowest_fading_bell_rules():
    model = unscaled_model([2], [[-1, 1], [1, 1], [2, 3]], [[[5.0, 0], [7, 0]]])
    X = np.array([[1e100], [-1e100], [0.0]])
    assert model.predict(X)[:, 0] == pytest.approx([5, 5, 6])
    assert model.firing(X) == pytest.approx(np.array([[1, 0], [1, 0], [0.5, 0.5]]))


def test_steep_narrow_bells_keep_their_cost_in_single_precision():
    X, Y = np.linspace(-9, 9, 50)[:, None], np.zeros((50, 1))
    parameters = [-1, 1, 0.01, 0.02, 20, 20, 1, 0, 2, 0]
    single = ANFISCost(X, Y, 2, precision=np.float32)
    assert single(parameters) == pytest.approx(ANFISCost(X, Y, 2)(parameters), rel=1e-4)


def test_another_optimiser_can_minimise_the_cost():
    X = np.linspace(-1, 1, 40)[:, None]
    cost = ANFISCost(X, np.abs(X), 2)
    found = minimize(cost, [-1, 1, 1, 1, 2, 2, 0, 0, 0, 0], method="L-BFGS-B", tol=1e-4)
    assert found.fun < 0.01
    bells, consequents = cost.unpack(found.x)
    assert anfis_output(X, [2], *bells, consequents) == pytest.approx(np.abs(X), abs=0.06)
