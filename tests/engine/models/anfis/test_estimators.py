import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

import fcmstudio as fs
from fcmstudio.engine.models.anfis import ANFISSettings, RuleBook
from fcmstudio.engine.models.anfis.kind import KIND
from fcmstudio.engine.models.rows import TrainingRows
from tests.engine.models.contract import EstimatorContract


class TestRegressor(EstimatorContract):
    kind = KIND
    estimator = fs.ANFISRegressor(population=4, epochs=3)
    grid = {"n_mf": [1, [2, 1, 2]]}


class TestClassifier(EstimatorContract):
    kind = KIND
    estimator = fs.ANFISClassifier(population=4, epochs=2)
    grid = {"n_mf": [2, "auto"]}
    # The regressor's suite has already started a fresh interpreter for this.
    test_the_kind_loads_without_scikit_learn_or_scipy = None


def uniform(rows, inputs, seed=0):
    return np.random.default_rng(seed).uniform(-1, 1, (rows, inputs))


def wave(X):
    return np.sin(3 * X[:, 0]) * X[:, 1]


def test_the_swarm_alone_learns_and_keeps_to_its_bounds():
    X = uniform(200, 2)
    model = fs.ANFISRegressor([2, 1], "pso", epochs=150, consequent_range=(-1, 1))
    y = np.abs(X[:, 0]) + X[:, 1]
    assert model.fit(X, y).score(X, y) > 0.97
    assert np.abs(model.predictor_.consequents).max() <= 1
    assert len(model.loss_curve_) == 150 and (np.diff(model.loss_curve_) <= 0).all()
    scaled_error = (model.predict(X) - y) / (np.ptp(y) / 2)
    assert model.loss_curve_[-1] == pytest.approx((scaled_error**2).mean(), rel=1e-4)


@pytest.mark.parametrize("solver", ["pso", "hybrid", "gradient"])
def test_text_classes_that_no_line_separates(solver):
    X, fresh = uniform(300, 2), uniform(300, 2, seed=1)
    y, wanted = (np.where(each[:, 0] * each[:, 1] > 0, "same", "other") for each in (X, fresh))
    model = fs.ANFISClassifier(2, solver, epochs=150).fit(X, y)
    assert model.classes_.tolist() == ["other", "same"]
    assert model.score(fresh, wanted) > 0.9
    assert model.predict_proba(fresh * 1e50).sum(axis=1) == pytest.approx(1)


@pytest.mark.parametrize("solver", ["gradient", "hybrid"])
def test_moving_the_membership_functions_beats_leaving_them_and_stops_early(solver):
    X, fresh = uniform(400, 1), uniform(400, 1, seed=1)
    y, wanted = (np.tanh(12 * (each[:, 0] - 0.25)) for each in (X, fresh))
    left, searched = (fs.ANFISRegressor(2, solver, epochs=epochs).fit(X, y) for epochs in (1, 500))
    assert 1 - searched.score(fresh, wanted) < (1 - left.score(fresh, wanted)) / 1.5
    assert 10 < len(searched.loss_curve_) < 500
    assert min(searched.curve_.validation) < searched.curve_.validation[0] / 1.5


def test_no_patience_runs_every_epoch():
    X = uniform(50, 2)
    assert len(fs.ANFISRegressor(2, patience=0, epochs=25).fit(X, wave(X)).loss_curve_) == 25


def test_many_rules_do_not_fit_noise():
    X, fresh = uniform(150, 3), uniform(500, 3, seed=1)
    y = X.sum(axis=1) + np.random.default_rng(2).normal(0, 0.5, 150)
    assert fs.ANFISRegressor(4, population=8).fit(X, y).score(fresh, fresh.sum(axis=1)) > 0.95


def test_automatic_rules_find_the_inputs_that_matter_only_together():
    X, fresh = uniform(600, 40), uniform(300, 40, seed=1)
    y, wanted = (each[:, 7] * each[:, 31] + each[:, 3] for each in (X, fresh))
    model = fs.ANFISRegressor().fit(X, y)
    assert np.flatnonzero(np.array(model.n_mf_) > 1).tolist() == [7, 31]
    assert model.score(fresh, wanted) > 0.98
    cost = KIND.cost(ANFISSettings(), TrainingRows(X, y[:, None]))
    assert cost.size.startswith("Up to 10 rules") and model.n_rules_ <= 10
    assert 0 < cost.seconds < 10


def test_a_rule_base_at_the_limit_trains():
    X, fresh = uniform(300, 4), uniform(300, 4, seed=1)
    model = fs.ANFISRegressor(8, population=4, epochs=2).fit(X, X.sum(axis=1))
    assert model.n_rules_ == 4_096
    assert model.score(fresh, fresh.sum(axis=1)) > 0.99


@pytest.mark.parametrize("inputs", [13, 5_000])
def test_too_many_rules_are_refused_with_advice(inputs):
    with pytest.raises(fs.LimitError, match=r"limit is 4,096 rules.*one each"):
        fs.ANFISRegressor(2).fit(uniform(5, inputs), np.arange(5))


def test_a_swarm_too_large_for_memory_is_refused():
    with pytest.raises(fs.LimitError, match="hybrid solver"):
        fs.ANFISRegressor(2, "pso", population=2_000).fit(uniform(5, 12), np.arange(5))


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"n_mf": [2]}, "1 number, but the data has 2 inputs"),
        *(({"n_mf": bad}, "whole number") for bad in (0, 2.5, "many", [], [2, True], None)),
        ({"solver": "adam"}, "Solver"),
        ({"exponent_range": (3, 1)}, "lower first"),
        ({"consequent_range": (0, np.nan)}, "Coefficients"),
        ({"random_state": -1}, "Seed"),
    ],
)
def test_bad_settings_are_named(settings, words):
    with pytest.raises(fs.InvalidValueError, match=words):
        fs.ANFISRegressor(**settings).fit(uniform(20, 2), np.arange(20))


@pytest.mark.parametrize(("unit", "shift"), [(1e-200, 0), (1e90, 0), (1, 1e7)])
def test_units_do_not_matter(unit, shift):
    X = uniform(120, 2)
    model = fs.ANFISRegressor(3, epochs=1)
    wanted = model.fit(X, wave(X)).predict(X)
    moved = X * unit + shift
    found = model.fit(moved, wave(X) * unit + shift).predict(moved)
    assert (found - shift) / unit == pytest.approx(wanted, abs=1e-4)


@pytest.mark.parametrize("solver", ["pso", "hybrid", "gradient"])
@pytest.mark.parametrize("n_mf", ["auto", 2])
@pytest.mark.parametrize("rows", [1, 2, 30])
def test_constant_targets_and_few_rows(solver, n_mf, rows):
    model = fs.ANFISRegressor(n_mf, solver, epochs=3).fit(uniform(rows, 2), np.full(rows, 4.5))
    assert model.predict([[9, 9]]) == [4.5]


@pytest.mark.parametrize("solver", ["pso", "hybrid", "gradient"])
def test_a_constant_input_has_no_effect(solver):
    X = uniform(60, 2) * [1, 0] + [0, 0.1]
    model = fs.ANFISRegressor([2, 1], solver, epochs=5).fit(X, X[:, 0] ** 2)
    assert model.predict(X + np.array([0, 50])) == pytest.approx(model.predict(X))


@pytest.mark.parametrize("solver", ["pso", "hybrid", "gradient"])
def test_stop_keeps_the_best_model_so_far(solver):
    X = uniform(200, 2)
    y = wave(X)
    monitor = fs.Monitor(on_progress=lambda _, text: text == "Epoch 5" and monitor.stop())
    model = fs.ANFISRegressor(3, solver).fit(X, y, validation_rows=range(40), monitor=monitor)
    assert 5 <= len(model.loss_curve_) <= 6
    error = (model.predict(X) - y)[:40] / (np.ptp(y) / 2)
    kept = model.curve_.validation[-1] if solver == "pso" else min(model.curve_.validation)
    assert (error**2).mean() == pytest.approx(kept, rel=1e-3)


def test_memberships_and_formulas_in_the_datas_units_give_the_predictions():
    X = uniform(150, 2) * [5, 100] + [20, -3]
    Y = np.column_stack([wave(X / [5, 100]), 1e3 * X[:, 0]])
    model = fs.ANFISRegressor([3, 2], epochs=4).fit(X, Y)
    first, second = (bells.memberships(x) for bells, x in zip(model.bells_, X.T, strict=True))
    firing = (first[:, None] * second).reshape(6, -1).T
    firing /= firing.sum(axis=1, keepdims=True)
    assert model.firing(X) == pytest.approx(firing)
    results = model.formulas_ @ np.column_stack([np.ones(150), X]).T
    assert np.einsum("nr,krn->nk", firing, results) == pytest.approx(model.predict(X))
    assert model.predictor_.support == pytest.approx(firing.mean(axis=0))


def test_rules_in_words():
    X = uniform(50, 2)
    y = 3 - 2 * X[:, 0] + 0.5 * X[:, 1]
    assert fs.ANFISRegressor(1).fit(X, y).rules() == ["Always, y1 = 3 − 2 × x1 + 0.5 × x2"]
    rules = fs.ANFISRegressor([2, 3], epochs=1).fit(X, y).rules(["Heat", "Load"], ["Wear"])
    assert rules[1] == "If Heat is low and Load is medium, then Wear = 3 − 2 × Heat + 0.5 × Load"


@pytest.mark.parametrize("sample", KIND.samples, ids=lambda sample: sample.label)
def test_defaults_do_well_on_the_samples(sample):
    columns = dict(sample.make())
    y = np.column_stack([columns.pop(name) for name in sample.targets]).squeeze()
    X = np.column_stack(list(columns.values()))
    model = (fs.ANFISClassifier if sample.classify else fs.ANFISRegressor)().fit(X[:600], y[:600])
    assert model.score(X[600:], y[600:]) > (0.85 if sample.classify else 0.97)


@pytest.mark.parametrize("n_mf", ["auto", 5])
def test_one_far_row_does_not_spread_the_functions_over_empty_space(n_mf):
    rng = np.random.default_rng(0)
    x = np.append(rng.lognormal(6.7, 0.35, 160), 6_000)[:, None]
    y = 5 * x[:, 0] ** 0.72 * rng.normal(1, 0.1, 161)
    model = fs.ANFISRegressor(n_mf).fit(x, y)
    assert model.initial_bells_[0].centre.max() < 2_000
    between = np.array([2_500.0, 3_500, 4_500])
    assert model.predict(between[:, None]) == pytest.approx(5 * between**0.72, rel=0.25)


def test_slopes_that_suit_the_bulk_do_not_run_wild_in_a_long_tail():
    def table(seed):
        rng = np.random.default_rng(seed)
        X = np.column_stack([rng.lognormal(0, 1.3, 300), rng.normal(size=(300, 3))])
        return X, np.log(X[:, 0]) * (1 + X[:, 1]) + X[:, 2] + rng.normal(0, 0.5, 300)

    for X, y in map(table, range(4)):
        far = X[:50].copy()
        far[:, 0] = 1.5 * X[:, 0].max()
        plain = fs.ANFISRegressor(1).fit(X, y).predict(far)
        model = fs.ANFISRegressor().fit(X, y)
        assert np.abs(model.predict(far) - plain).mean() < 3 * y.std()
        assert model.score(X, y) > 0.8


def test_one_formula_for_several_classes_is_multinomial_logistic_regression():
    X = uniform(2_000, 2)
    y = np.digitize(X[:, 0] + np.random.default_rng(1).normal(0, 0.3, 2_000), [-0.3, 0.3])
    wanted = LogisticRegression(C=100).fit(X, y).predict_proba(X)
    assert fs.ANFISClassifier(1).fit(X, y).predict_proba(X) == pytest.approx(wanted, abs=0.02)


def test_rules_that_do_not_help_mostly_give_way_to_one_formula():
    X, noises = uniform(300, 3), np.random.default_rng(1).normal(0, 0.3, (6, 300))
    models = [fs.ANFISRegressor().fit(X, X @ [1, 2, 3] + noise) for noise in noises]
    plain = [model for model in models if model.n_rules_ == 1]
    assert len(plain) >= 4 and "The model is that formula." in plain[0].notes_[0]
    assert plain[0].formulas_[0, 0] == pytest.approx([0, 1, 2, 3], abs=0.1)


def test_a_number_of_rules_is_kept_and_training_moves_them():
    X = uniform(200, 3)
    model = fs.ANFISRegressor(n_rules=4).fit(X, wave(X))
    assert model.n_rules_ == 4 and set(model.n_mf_) <= {1, 4}
    assert model.loss_curve_[-1] < model.loss_curve_[0] / 3
    assert np.abs(model.bells_[0].centre - model.initial_bells_[0].centre).max() > 0.05


def test_training_says_when_it_moved_nothing():
    X, held = uniform(60, 2), {"mu_delta": 0, "width_delta": 0, "exponent_range": (2, 2)}
    model = fs.ANFISRegressor(3, "hybrid", population=2, **held).fit(X, wave(X))
    assert model.notes_ == (
        "Training left the membership functions as they began: no move helped.",
    )


def test_rules_speak_of_columns_and_categories():
    rng = np.random.default_rng(0)
    soil, dose = rng.choice(["clay", "sand", "loam"], 300), rng.uniform(0, 10, 300)
    crop = np.where(soil == "sand", 20 - 2 * dose, dose) + rng.normal(0, 0.3, 300)
    model = fs.train_model("anfis", {"Soil": soil, "Dose": dose, "Crop": crop}, "Crop")
    book = RuleBook(model.predictor, model.inputs, model.outputs)
    assert set(book.conditions) <= {"Soil", "Dose"}
    sandy = book.conditions["Soil"].index("sand")
    assert "Soil is sand" in book.condition(sandy) and "[Soil = sand]" in book.formula(sandy, 0)
    assert crop.min() < book.typical().min() < book.typical().max() < crop.max()


def test_class_weights_multiply_the_odds():
    X = uniform(200, 1)
    rare = X[:, 0] + np.random.default_rng(1).normal(0, 0.5, 200) > 0.8
    rows = TrainingRows(X, np.column_stack([~rare, rare]).astype(float), True)
    weights = np.array([1, 5]) / (rows.Y @ [1, 5]).mean()
    plain, weighted = (
        KIND.fit(each, ANFISSettings(), fs.Monitor()).predictor.predict(X)
        for each in (rows, rows._replace(class_weights=weights))
    )
    assert weighted[:, 1] / weighted[:, 0] == pytest.approx(5 * plain[:, 1] / plain[:, 0])


def test_repeated_noise_earns_no_rules():
    rng = np.random.default_rng(0)
    tables = np.repeat(rng.normal(size=(4, 60, 4)), 5, axis=1)
    assert (
        sum(fs.ANFISRegressor().fit(each[:, 1:], each[:, 0]).n_rules_ == 1 for each in tables) >= 3
    )


@pytest.mark.parametrize("seed", range(3))
def test_no_two_rules_read_alike(seed):
    X = uniform(600, 2, seed)
    y = np.sin(7 * X[:, 0]) + 0.05 * np.random.default_rng(seed).normal(size=600)
    conditions = [rule.split(", then")[0] for rule in fs.ANFISRegressor().fit(X, y).rules()]
    assert len(set(conditions)) == len(conditions) > 2
