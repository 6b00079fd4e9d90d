from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fcmstudio import InvalidValueError
from fcmstudio.engine.study import Alias, NameDictionary, Study, suggest_matches

from .maps import drawn

EMPTY = NameDictionary()


def test_the_opposite_of_an_opposite_is_the_same():
    names = EMPTY.merged("Loss", "Stock", True).merged("Stock", "Scarcity", True)
    assert names.meaning("loss") == ("Scarcity", 1)
    assert names.meaning("stock") == ("Scarcity", -1)


def test_renaming_carries_merged_labels_along():
    names = EMPTY.merged("Cod", "Fish").renamed("Cod", "Catch")
    assert {names.meaning(label).concept for label in ("Cod", "Fish")} == {"Catch"}
    assert names.renamed("Catch", "CATCH").meaning("Cod").concept == "CATCH"
    assert names.separated("Cod").meaning("Cod").concept == "Cod"


def test_renaming_to_an_opposite_turns_the_concept_round():
    names = EMPTY.merged("Decline", "Stock", True).renamed("Stock", "Decline")
    assert (names.meaning("Stock"), names.meaning("Decline")) == (("Decline", -1), ("Decline", 1))


def test_chains_are_followed_in_any_order():
    for aliases in permutations([Alias("A", "B", True), Alias("B", "C"), Alias("C", "D", True)]):
        assert EMPTY.extended(aliases).meaning("A") == ("D", 1)


def test_a_label_left_out_takes_its_links_with_it():
    study = Study([drawn("Heading > A 1, A > B 1")], EMPTY.without_concepts("heading"))
    assert study.names == ("A", "B")
    assert len(study.aligned[0].codes) == 1


def test_an_imported_dictionary_wins_for_its_labels():
    names = EMPTY.merged(["A", "E"], "B").updated(EMPTY.merged("A", "C"))
    assert [names.meaning(label).concept for label in "ABE"] == ["C", "B", "B"]


def test_nonsense_is_refused():
    with pytest.raises(InvalidValueError, match="own opposite"):
        EMPTY.merged("A", "a", opposite=True)
    with pytest.raises(InvalidValueError, match="some text"):
        EMPTY.renamed("A", " ")
    with pytest.raises(InvalidValueError, match="not listed"):
        NameDictionary((Alias("A", "B"),))


@given(st.lists(st.tuples(st.integers(0, 4), st.sampled_from("ABCaD"), st.sampled_from("ABCbE"))))
def test_any_edits_leave_a_dictionary_that_can_be_reused(edits):
    names = EMPTY
    for kind, one, other in edits:
        if kind < 2 and one.lower() != other.lower():
            names = names.merged(one, other, opposite=bool(kind))
        elif kind == 2:
            names = names.renamed(one, other)
        else:
            names = names.separated(one) if kind == 3 else names.without_concepts(one)
    assert EMPTY.updated(names) == names
    assert names.updated(names) == names


@pytest.mark.parametrize(
    ("label", "into", "reason"),
    [
        ("Sandeel", "Sand eel", "spacing"),
        ("Cafe", "Café", "spacing"),
        ("Fisheries", "Fishery", "plural"),
        ("Quality of water", "Water quality", "order"),
        ("Polution", "Pollution", "typing"),
        ("Green algea", "Green algae", "typing"),
        ("Temp", "Temperature", "short"),
        ("MPAs", "Marine protected areas", "short"),
        ("Fish decline", "Fish stock", "opposite"),
        ("Unemployment", "Employment", "opposite"),
        ("Lack of rain", "Rain", "opposite"),
        ("More tourism", "Tourism", "amount"),
        ("Marine mammals", "Mammals", "longer"),
    ],
)
def test_likely_matches(label, into, reason):
    study = Study([drawn(label), drawn(into), drawn(into)])
    assert suggest_matches(study) == [(label, into, reason, reason == "opposite", 0)]
    for settled in (EMPTY.merged(label, into), EMPTY.kept_apart([(into, label)])):
        assert suggest_matches(Study(study.participants, settled)) == []


@pytest.mark.parametrize(
    "pair",
    [
        ("Concept 1", "Concept 11"),
        ("Zone A", "Zone B"),
        ("Vitamin A", "Vitamin"),
        ("Zooplankton", "Phytoplankton"),
        ("Food", "Foot"),
        ("+2 °C", "-2 °C"),
        ("?", "!"),
        ("मछली", "मछुआ"),
    ],
)
def test_unlikely_matches(pair):
    assert suggest_matches(Study(map(drawn, pair))) == []
