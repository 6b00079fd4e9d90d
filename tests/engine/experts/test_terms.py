import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fcmstudio as fs
from fcmstudio.engine.experts import FCMPY_SCALE, STANDARD_SCALE, Scale, Term, fuzzy_and, fuzzy_or
from tests.conftest import REFERENCE

terms = st.lists(st.integers(-20, 20), min_size=4, max_size=4).map(
    lambda corners: Term("t", *sorted(corner / 20 for corner in corners))
)


def test_centroids_match_the_reference():
    reference = REFERENCE["centroids"]
    for name in reference.keys() - {"source", "atol"}:
        assert STANDARD_SCALE[name].centroid == pytest.approx(
            reference[name], abs=reference["atol"]
        )


@given(terms)
def test_centroid_is_the_centre_of_area(term):
    x = np.linspace(term.a, term.d, 4001)
    assert term.centroid == pytest.approx(np.average(x, weights=term.membership(x)), abs=1e-3)


def test_shoulders_and_points_have_full_membership_at_their_edge():
    assert STANDARD_SCALE["very positive"].membership([0.6, 0.7, 1]) == pytest.approx([0, 0.5, 1])
    point = Term("exactly", 0.3, 0.3, 0.3, 0.3)
    assert point.centroid == 0.3
    assert point.membership([0.29, 0.3, 0.31]).tolist() == [0, 1, 0]


@given(terms, terms)
def test_and_and_or_are_exact_between_the_corners(first, second):
    x = np.linspace(-0.9871, 0.9913, 97)
    for outline, join in ((fuzzy_and, np.minimum), (fuzzy_or, np.maximum)):
        expected = join(first.membership(x), second.membership(x))
        assert np.interp(x, *outline(first, second)) == pytest.approx(expected, abs=1e-6)


def test_a_corner_pushes_those_in_its_way():
    assert STANDARD_SCALE["positive"].with_corner(0, 0.7).corners == (0.7, 0.7, 0.7, 0.8)
    assert STANDARD_SCALE["positive"].with_corner(2, 0.3).corners == (0.2, 0.3, 0.3, 0.8)


@pytest.mark.parametrize("corners", [(0, 0.5, 0.4, 1), (0, 0, 1, 2), (np.nan, 0, 0, 1)])
def test_bad_corners_are_refused(corners):
    with pytest.raises(fs.InvalidValueError, match="“odd”"):
        Term("odd", *corners)


def test_spelling_does_not_matter_but_sign_does():
    for spelling in ("Very_Positive", " very  positive ", "VERY-POSITIVE", "very\xa0positive"):
        assert STANDARD_SCALE[spelling].name == "very positive"
    assert FCMPY_SCALE["− vh"].name == "-VH"
    assert FCMPY_SCALE.find("VH") is None


def test_names_that_read_alike_are_refused():
    with pytest.raises(fs.InvalidValueError, match="already"):
        STANDARD_SCALE.with_term(Term("Very_Positive", 0, 0, 0, 1))
    with pytest.raises(fs.InvalidValueError, match="no answer"):
        Scale((Term("Unsure", 0, 0, 0, 1),))


def test_suggested_terms_can_be_added_again_and_again():
    scale = STANDARD_SCALE
    for _ in range(5):
        scale = scale.with_term(scale.suggested_term())
    assert len(set(scale.centroids)) == 12
