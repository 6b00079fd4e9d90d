from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fcmstudio as fs
from fcmstudio.engine.experts import FCMPY_SCALE, STANDARD_SCALE, Combination, Scale, Term
from fcmstudio.engine.settings import fields
from tests.conftest import REFERENCE

CHOICES = {field.name: field.setting.choices for field in fields(Combination)}
FUZZY = [
    Combination("fuzzy", "equal", *options)
    for options in product(
        CHOICES["implication"], CHOICES["aggregation"], CHOICES["defuzzification"]
    )
]
answers = st.lists(st.sampled_from(STANDARD_SCALE.labels), min_size=1, max_size=8)


def one_link(votes, scale=STANDARD_SCALE, credibility=None):
    matrices = [[["", vote], ["", ""]] for vote in votes]
    return fs.ExpertPanel.from_matrices(["A", "B"], matrices, scale, credibility)


def weight(panel, how=None, **settings):
    return panel.combine(how, **settings).weight("A", "B")


@pytest.mark.parametrize("case", REFERENCE["experts"])
def test_reference_values(case):
    panel = fs.ExpertPanel.from_matrices("ABCDE"[: len(case["agreement"])], case["opinions"])
    found = {
        "equal_weights": panel.combine(weight_by_entropy=False).weights,
        "entropy_weights": panel.combine(weight_by_entropy=True).weights,
        "expert_entropy": panel.expert_entropy(),
        "agreement": panel.agreement(),
    }
    for name, values in found.items():
        np.testing.assert_allclose(values, case[name], atol=case["atol"], err_msg=name)


def test_none_is_an_answer_and_a_blank_is_not():
    assert weight(one_link(["positive", "", None, np.nan, "unsure"])) == 0.5
    assert weight(one_link(["positive", "none"])) == 0.25
    assert weight(one_link(["positive", "no causality"])) == 0.25


def test_credibility():
    panel = one_link(["positive", "negative", "very positive"], credibility=[3, 1, 0])
    assert weight(panel) == 0.25
    assert weight(panel, weighting="equal") == pytest.approx(0.8444 / 3, abs=1e-4)
    assert not one_link(["positive"], credibility=[0]).combine().links
    with pytest.raises(fs.InvalidValueError, match="Expert 1"):
        one_link(["positive"], credibility=[-1])


def test_opposite_votes_draw_no_link():
    panel = one_link(["very positive", "slightly positive", "slightly negative", "very negative"])
    for how in [Combination(), *(how for how in FUZZY if "_maximum" not in how.defuzzification)]:
        assert not panel.combine(how).links, how


def test_one_expert():
    panel = one_link(["negative"])
    assert weight(panel) == weight(panel, weight_by_entropy=True) == -0.5
    assert weight(panel, method="fuzzy") == -0.5
    assert np.isnan(panel.agreement()).all()
    assert panel.summary().compared == 0


@pytest.mark.parametrize("votes", [[], [""], ["unsure", ""]])
def test_no_votes(votes):
    panel = one_link(votes)
    for how in (Combination(), Combination(weighting="entropy"), *FUZZY):
        assert not panel.combine(how).links
        assert np.isnan(panel.explain("A", "B", how).weight)
    assert np.isnan(panel.expert_entropy()).all()
    assert np.isnan(panel.link_entropy()).all()
    assert "no agreement to measure" in str(panel.summary())


def test_no_concepts():
    assert fs.ExpertPanel.from_matrices([], [[]]).combine().names == ()


def test_a_term_of_no_width_keeps_its_votes():
    panel = one_link(["third"], Scale((Term("third", *[1 / 3] * 4),)))
    assert weight(panel) == pytest.approx(1 / 3)
    for how in FUZZY:
        assert weight(panel, how) == pytest.approx(1 / 3, abs=0.005)


def test_an_expert_with_the_highest_entropy_still_counts_when_alone():
    scale = Scale(tuple(Term(f"t{n}", *[n / 5 - 0.9] * 4) for n in range(10)))
    matrix = np.full((11, 11), "", dtype=object)
    matrix[0, 1:] = scale.names
    panel = fs.ExpertPanel.from_matrices("ABCDEFGHIJK", [matrix], scale)
    assert panel.expert_entropy() == pytest.approx([1])
    assert weight(panel, weight_by_entropy=True) == pytest.approx(-0.9)


def test_fuzzy_method_gives_fcmpys_weight():
    panel = one_link(["+VL"] * 3 + ["+L"] + ["no causality"] * 2, FCMPY_SCALE)
    assert weight(panel, method="fuzzy", grid_step=0.05) == pytest.approx(0.1590909)
    assert weight(one_link(["no causality"], FCMPY_SCALE), method="fuzzy") == 0


@given(answers.filter(lambda votes: set(votes) & set(STANDARD_SCALE.names)), st.sampled_from(FUZZY))
def test_fuzzy_method_follows_its_definition(votes, how):
    x = np.linspace(-1, 1, 201).round(12)
    shape = np.zeros_like(x)
    for term in STANDARD_SCALE.terms:
        share, full = votes.count(term.name) / len(votes), term.membership(x)
        y = np.minimum(full, share) if how.implication == "mamdani" else full * share
        shape = {
            "maximum": np.maximum(shape, y),
            "algebraic": shape + y - shape * y,
            "einstein": (shape + y) / (1 + shape * y),
            "hamacher": (shape + y - 2 * shape * y) / (1 - shape * y),
        }[how.aggregation]
    fine = np.linspace(-1, 1, 20_001)
    smooth = np.interp(fine, x, shape)
    highest = x[np.isclose(shape, shape.max(), rtol=1e-10, atol=0)]
    explained = one_link(votes).explain("A", "B", how)
    assert explained.combined[1] == pytest.approx(shape)
    if how.defuzzification == "bisector":
        assert smooth[fine < explained.weight].sum() / smooth.sum() == pytest.approx(0.5, abs=2e-3)
    else:
        expected = {
            "centroid": np.average(fine, weights=smooth),
            "mean_of_maxima": highest.mean(),
            "smallest_maximum": highest[0],
            "largest_maximum": highest[-1],
        }
        assert explained.weight == pytest.approx(expected[how.defuzzification], abs=1e-3)


@given(answers)
def test_agreement_is_the_mean_over_pairs(votes):
    values = [STANDARD_SCALE.values[STANDARD_SCALE.code(vote)] for vote in votes]
    pairs = [1 - abs(a - b) / 2 for a, b in combinations(values, 2) if not np.isnan(a + b)]
    expected = np.mean(pairs) if pairs else np.nan
    assert one_link(votes).agreement()[0, 1] == pytest.approx(expected, nan_ok=True)


def test_link_entropy():
    assert one_link(["positive", "negative", ""]).link_entropy()[0, 1] == 1
    assert one_link(["none", "no causality"]).link_entropy()[0, 1] == 0


def test_summary_ranks_disputes_and_marks_sign_conflicts():
    first = [["none", "positive"], ["positive", "none"]]
    second = [["none", "none"], ["negative", "none"]]
    summary = fs.ExpertPanel.from_matrices("AB", {"X": first, "Y": second}).summary()
    assert (summary.average, summary.compared, summary.sign_conflicts) == (0.625, 2, 1)
    assert [(row.cause, row.sign_conflict) for row in summary.most_disputed] == [
        ("B", True),
        ("A", False),
    ]
    assert summary.most_disputed[0].votes == {"negative": 1, "positive": 1}


def test_an_unknown_term_is_named_with_its_place_and_the_nearest():
    with pytest.raises(fs.UnknownNameError, match=r"Expert 2, “A” → “B”: “postive”.*“positive”"):
        one_link(["none", "postive"])


def test_a_matrix_of_the_wrong_size_is_refused():
    with pytest.raises(fs.InvalidValueError, match="2 rows of 2"):
        fs.ExpertPanel.from_matrices("AB", [[["none"], ["none", "none"]]])
