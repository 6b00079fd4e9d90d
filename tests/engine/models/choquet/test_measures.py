from itertools import permutations

import numpy as np
import pytest

import fcmstudio as fs
from fcmstudio.engine.models.choquet import FuzzyMeasure, TwoAdditiveMeasure
from fcmstudio.engine.models.choquet.measures import greatest_within
from tests.baselines import choquet_integral
from tests.conftest import REFERENCE


def random_measure(rng, n):
    sizes = np.bitwise_count(np.arange(1 << n))
    table = greatest_within(rng.random(1 << n) * sizes / n)
    return FuzzyMeasure(np.append(table[1:-1], 1))


@pytest.mark.parametrize("case", REFERENCE["choquet"])
def test_reference_values(case):
    found = np.column_stack([FuzzyMeasure(each).integral(case["X"]) for each in case["measure"]])
    np.testing.assert_allclose(found, case["integral"], atol=case["atol"], rtol=0)


def test_owa_and_weighted_mean():
    soft_min = FuzzyMeasure.from_owa([0.1, 0.2, 0.7])
    assert soft_min.values == pytest.approx([0.1, 0.1, 0.3, 0.1, 0.3, 0.3, 1])
    assert soft_min.orness == pytest.approx(0.2)
    mean = FuzzyMeasure.from_weights([0.5, 0.2, 0.3])
    assert mean.shapley == pytest.approx([0.5, 0.2, 0.3])
    assert mean.orness == pytest.approx(0.5)
    assert np.abs(mean.interactions).max() < 1e-12
    assert FuzzyMeasure([0, 0, 1]).interactions[0, 1] == 1


def test_shapley_is_the_mean_gain_over_all_orders():
    measure, gains = random_measure(np.random.default_rng(0), 4), np.zeros(4)
    for order in permutations(range(4)):
        for place, joining in enumerate(order):
            gains[joining] += measure.value(order[: place + 1]) - measure.value(order[:place])
    assert measure.shapley == pytest.approx(gains / 24)


def test_terms_add_up_even_with_ties():
    measure, row = random_measure(np.random.default_rng(1), 4), [2.0, -1.0, 5.0, 2.0]
    terms = measure.explain(row)
    assert [term.value for term in terms] == [5, 2, 2, -1]
    expected = choquet_integral(np.array([row]), measure.values[None])[0, 0]
    assert sum(term.contribution for term in terms) == pytest.approx(expected)


def test_two_additive_agrees_with_its_full_listing():
    interactions = [[0, 0.3, -0.2, 0], [0.3, 0, 0, 0.1], [-0.2, 0, 0, 0], [0, 0.1, 0, 0]]
    pairs = TwoAdditiveMeasure([0.4, 0.3, 0.2, 0.1], interactions)
    full, X = FuzzyMeasure(pairs.values), np.random.default_rng(2).normal(size=(20, 4))
    assert pairs.integral(X) == pytest.approx(full.integral(X))
    assert pairs.values_of(np.arange(1, 16)) == pytest.approx(full.values)
    assert full.shapley == pytest.approx(pairs.shapley)
    assert full.interactions == pytest.approx(pairs.interactions)
    assert full.orness == pytest.approx(pairs.orness)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: FuzzyMeasure([0.5, 1]), "not 2 values"),
        (lambda: FuzzyMeasure([0.2, 0.3, 0.9]), "worth 1, not 0.9"),
        (lambda: FuzzyMeasure([-0.2, 0.3, 1]), "from 0 to 1"),
        (lambda: FuzzyMeasure([0.6, 0, 0.5, 0, 1, 1, 1], "ABC"), "{A} is worth 0.6 but {A, B}"),
        (lambda: FuzzyMeasure.from_owa([0.5, 0.6]), "add up to 1"),
        (lambda: FuzzyMeasure.from_owa(np.full(40, 1 / 40)), "limit is 10"),
        (lambda: TwoAdditiveMeasure([0.9, 0.1], [[0, 0.5], [0.5, 0]]), "input 2"),
    ],
)
def test_what_is_no_measure_is_refused(make, message):
    with pytest.raises(fs.InvalidValueError, match=message):
        make()
