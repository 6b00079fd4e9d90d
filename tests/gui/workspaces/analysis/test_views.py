import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QPushButton, QSlider

import fcmstudio as fs
from fcmstudio.gui.core import dialogs
from fcmstudio.gui.render.plots import ChartFigure, Plot
from fcmstudio.gui.widgets import Banner, Choice
from fcmstudio.project.consensus import with_survey
from tests.engine.analysis.maps import TANH, linked, rivals
from tests.gui.driving import (
    cell_text,
    choose,
    click,
    click_cell,
    drag,
    load,
    named,
    settle,
    type_into,
)

from .reading import field, open_page, rows, take_from_menu, visible, words

VIEWS = [
    "scenario",
    "compare",
    "impact",
    "sensitivity",
    "uncertainty",
    "goal",
    "structure",
    "loops",
]


def test_a_scenario_is_made_and_dragged_without_altering_the_map(context, analyse, lake):
    view, document = analyse("scenario", lake.map), context.document
    choose(named(view, "hold_concept"), "Farming")
    (slider,) = visible(view, QSlider)
    assert slider.mark == pytest.approx(0.5)
    steps = document.undo_stack.count()
    drag(slider, QPoint(slider.width() - 8, 9), QPoint(0, 9))
    assert document.undo_stack.count() == steps + 1
    assert document.entry.scenario("Farming at 0").hold == {"Farming": 0}
    assert document.map == lake.map

    expected = fs.run_scenario(lake.map, document.entry.scenario("Farming at 0"))
    chart = named(view, "scenario_plot").chart
    assert chart.y.categories == ["Algae", "Reeds", "Fish", "Tourism"]
    assert chart.marks[0].values[0] == expected["Algae"] == context.overlays.current.values[2]
    assert rows(open_page(view, "Table"))[1]["Change"] == expected["Algae"]


def test_start_values_and_links_in_a_scenario(context, analyse, lake):
    view = analyse("scenario", lake)
    choose(next(each for each in visible(view, Choice) if each.value == "hold"), "Start")
    assert "Every start reaches the same state" in words(view)
    click(named(view, "remove_row"))
    choose(named(view, "intervention_kind"), "Change a link")
    choose(named(view, "link_source"), "Farming")
    choose(named(view, "link_target"), "Algae (+0.80)")
    context.selection.select(links=[(1, 3)])
    click(named(view, "add_selected"))
    type_into(field(view, "Reeds → Fish"), "-0.25")
    links = {("Farming", "Algae"): 0, ("Reeds", "Fish"): -0.25}
    assert context.document.entry.scenario("More farming") == fs.Scenario(
        "More farming", links=links
    )
    assert context.overlays.current.link_weights == {(0, 2): 0, (1, 3): -0.25}


def test_scenarios_are_revealed_copied_renamed_and_deleted(context, analyse, lake, monkeypatch):
    analyse("structure", lake)
    context.reveal("scenario", "Plant reeds")
    settle()
    view = named(context.window, "scenario_view")
    click(named(view, "duplicate_scenario"))
    assert view.chooser.value == "Plant reeds 2"
    monkeypatch.setattr(dialogs, "ask_name", lambda *_: "Marsh")
    click(named(view, "rename_scenario"))
    assert context.document.entry.scenario("Marsh").hold == {"Reeds": 1}
    click(named(view, "delete_scenario"))
    assert view.chooser.value == "Plant reeds"
    context.trigger("undo")
    settle()
    assert view.chooser.value == "Marsh"


def test_results_follow_edits_of_the_map(context, analyse, lake):
    plot = named(analyse("scenario", lake), "scenario_plot")
    context.document.edit_map("Edit", lake.map.with_weight("Farming", "Algae", -1))
    settle()
    assert plot.chart.marks[0].values[0] < 0


def test_compare_ranks_once_a_direction_is_wanted(context, analyse, lake):
    view = analyse("compare", lake.replace(analysis=lake.analysis.replace(targets={})))
    choose(named(view, "add_target"), "Algae")
    assert "click a target" in words(view)
    targets = named(view, "targets")
    click(targets.viewport(), QPoint(20, 8))
    take_from_menu(view, "target_menu", 1)
    assert context.document.entry.analysis.targets == {2: -1}
    assert "“Plant reeds” ranks first." in words(view)
    assert open_page(view, "Heat map").chart.marks[0].values.shape == (2, 1)
    table = open_page(view, "Ranking")
    click_cell(table, 1, 2)
    assert context.overlays.current.title == "More farming"
    click_cell(table, 0, 0)
    QTest.keyClick(table, Qt.Key.Key_Space)
    settle()
    assert [(each["Scenario"], each["Use"]) for each in rows(table)] == [
        ("More farming", True),
        ("Plant reeds", False),
    ]


def test_delete_removes_a_target_and_not_the_selected_concept(context, analyse, lake):
    targets = named(analyse("impact", lake), "targets")
    suggested = targets.count()
    context.selection.select([0])
    targets.setFocus()
    QTest.keyClick(targets, Qt.Key.Key_Delete)
    assert len(context.document.entry.analysis.targets) == suggested - 1
    assert context.document.map == lake.map


def test_impact_sweeps_the_chosen_concept(context, analyse, lake):
    view = analyse("impact", lake.replace(analysis=lake.analysis.replace(targets={3: 1})))
    context.selection.select([1])
    click(named(view, "swept_concept_selected"))
    choose(named(view, "impact_shown"), "Show values")
    line = named(view, "impact_plot").chart.marks[0]
    assert np.array_equal(line.y, fs.impact(lake.map, "Reeds")["Fish"])


def test_tornado_of_concepts_and_links(context, analyse, lake):
    view = analyse("sensitivity", lake)
    choose(named(view, "examined_concept"), "Fish")
    plot = named(view, "sensitivity_plot")
    assert plot.chart.y.categories == [
        each.concept for each in fs.sensitivity(lake.map, "Fish")[:4]
    ]
    choose(named(view, "sensitivity_kind"), "Sensitivity to links")
    click(plot.viewport(), plot.pixel_at(0.001, 0))
    assert context.selection.links == {plot.chart.y.keys[0]} <= context.overlays.current.lit_links


def test_uncertainty_repeats_from_its_saved_seed(context, analyse, lake):
    view = analyse("uncertainty", lake)
    type_into(named(view, "samples"), "300")
    choose(view.chooser, "Plant reeds")
    expected = fs.uncertainty(lake.map, lake.scenario("Plant reeds"), samples=300)
    shown = {each["Concept"]: each["Low"] for each in rows(open_page(view, "Table"))}
    assert shown["Fish"] == expected.low[3]
    assert rows(open_page(view, "Other settings"))[1]["Keeps its sign"] == "except Triangular"
    choose(named(view, "source"), "From the experts")
    assert "no experts' answers" in words(view)


def test_goal_seek_saves_the_levels_it_finds(context, analyse, lake):
    view = analyse("goal", lake)
    open_page(view, "Goal seek")
    choose(named(view, "add_goal"), "Fish")
    choose(named(view, "add_control"), "Reeds")
    planted = fs.run_scenario(lake.map, fs.Scenario(hold={"Reeds": 0.8})).final[3]
    type_into(field(view, "Fish"), f"{planted:.8f}")
    type_into(field(view, "Lowest level of Reeds"), "2")
    assert context.document.entry.analysis.controls == {1: (0, 1)}
    type_into(field(view, "Lowest level of Reeds"), "0.1")
    assert "goals are reached" in words(view)
    click(named(view, "save_goal"))
    assert context.document.entry.scenario("Reeds at 0.8").hold == pytest.approx(
        {"Reeds": 0.8}, abs=1e-4
    )
    assert named(context.window, "scenario_view").chooser.value == "Reeds at 0.8"


def test_structure_sizes_cards(context, analyse, lake):
    view = analyse("structure", lake)
    assert named(view, "metric_density").text() == "0.300"
    assert "n(n − 1)" in named(view, "metric_density").toolTip()
    choose(named(view, "size_cards_by"), "Out-degree")
    sizes = context.overlays.current.concept_sizes
    assert (sizes[2], sizes[5]) == (1, 0)


def test_loops_and_paths_light_up(context, analyse, lake):
    view = analyse("loops", lake)
    table = named(view, "routes_table")
    choose(named(view, "route_kind"), "Loops by strength")
    click_cell(table, 1, 0)
    assert cell_text(table, 1, 0) == "reinforcing"
    assert context.overlays.current.lit_links == {(2, 3), (3, 2)}
    choose(named(view, "route_kind"), "Strongest paths")
    choose(named(view, "paths_from"), "Farming")
    choose(named(view, "paths_to"), "Tourism")
    type_into(named(view, "most"), "2")
    assert "cut at the strongest 2" in words(view)
    assert rows(table)[0]["Strength"] == pytest.approx(-0.48)


def test_every_view_and_export_marks_a_cycle_and_offers_a_remedy(context, analyse):
    entry = fs.MapEntry(rivals(), dynamics=TANH).with_scenario(fs.Scenario(start={"A": 0.9}))
    choices = entry.analysis.replace(
        goals={1: 0.5}, controls={0: (-1, 1)}, sampling=entry.analysis.sampling.replace(samples=20)
    )
    analyse("structure", entry.replace(analysis=choices))
    for name in VIEWS[:6]:
        view = analyse(name)
        assert "repeats" in visible(view, Banner)[0].text, name
        plot = next(each for each in view.findChildren(Plot) if each.chart.marks)
        assert "repeats" in plot.chart.note, name
        assert "repeats" in str(list(ChartFigure(plot.chart).data().rows)).lower(), name
    view = analyse("scenario")
    assert not context.overlays.current.values
    click(visible(view, Banner)[0].findChild(QPushButton))
    take_from_menu(view, "settling_menu", 1)
    assert context.document.entry.dynamics.slope < 1
    assert not visible(view, Banner)


def test_every_view_survives_deleted_concepts_and_bare_maps(context, analyse, lake):
    choices = lake.analysis.replace(
        targets={0: 1, 3: 1}, swept=0, examined=0, goals={0: 0.5}, controls={0: (0, 1)}
    )
    analyse("scenario", lake.replace(analysis=choices))
    for name in VIEWS:
        analyse(name)
        for gone in ([0], range(5), range(6)):
            context.document.edit_map("Delete", lake.map.without(gone))
            settle()
        assert "Draw or open a map" in words(named(context.window, "analysis"))
        context.document.undo_stack.setIndex(0)
        settle()
    assert context.document.entry.analysis == choices
    load(context, linked("AB"))
    assert "No loop bears on" in words(analyse("loops"))


def test_uncertainty_draws_from_the_experts_answers(context, analyse):
    terms = [[["none", term], ["none", "none"]] for term in ("positive", "positive", "negative")]
    entry = with_survey(
        fs.MapEntry(linked("AB", AB=0.2)), fs.ExpertPanel.from_matrices(["A", "B"], terms)
    )
    view = analyse("uncertainty", entry.with_scenario(fs.Scenario(hold={"A": 1})))
    assert "1 of 1 effect could go either way" in words(view)
    assert rows(open_page(view, "Table"))[1]["Same sign, %"] == pytest.approx(66.7, abs=2)
    assert "the experts' answers (1 link)" in words(view)
    choose(named(view, "source"), "Within a spread")
    assert "No effect’s interval crosses zero" in words(view)


def test_compare_opens_on_the_heat_map_when_bars_would_be_too_many(context, analyse, lake):
    for step in range(9):
        lake = lake.with_scenario(fs.Scenario(f"Level {step}", hold={lake.map.names[0]: step / 9}))
    view = analyse("compare", lake)
    assert view.tabs.currentWidget() is named(view, "compare_heat")
    open_page(view, "Bars")
    click(named(view, "as_shares"))
    assert view.tabs.currentWidget() is named(view, "compare_bars")
