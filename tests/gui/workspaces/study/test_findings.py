import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QImage, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QInputDialog

import fcmstudio as fs
from tests.engine.study.maps import drawn
from tests.gui.driving import (
    choose,
    click,
    click_cell,
    click_tab,
    column_texts,
    named,
    pick_file,
    row_texts,
    settle,
)

from .test_workspace import MAPS, add_to_selection, from_menu, merged, press, show, start


def test_themes_are_given_to_many_at_once_and_reach_every_aggregate(context, monkeypatch):
    start(context, "study_overview")
    window, table = context.window, named(context.window, "themes_table")
    QTest.keyClicks(named(window, "find_concept"), "fish")
    click_cell(table, 0, 0)
    add_to_selection(table, 1)
    monkeypatch.setattr(QInputDialog, "getText", lambda *_, text: ("Sea", True))
    from_menu(named(window, "set_theme"), "New theme")
    assert [each.group for each in merged(context).concepts] == ["Sea", "Sea", "", ""]
    choose(named(window, "theme_map_of"), "P3")
    choose(named(window, "theme_measure"), "Sum")
    assert row_texts(named(window, "theme_arrows"))[0] == [
        "No theme",
        "Sea",
        "2",
        "1",
        "1",
        "−0.20",
    ]
    context.document.show_map(4)
    shown = context.document.map
    context.document.edit_map(
        "Group", shown.with_concepts([shown.concepts[3].replace(group="Gear")])
    )
    settle()
    assert context.document.project.study.dictionary.theme("Nets") == "Gear"


def test_groups_are_tested_and_shown_side_by_side(context, monkeypatch, tmp_path):
    project = fs.with_participants(fs.Project(), [drawn("A > B 0.8, B > C 0.5")] * 6, "Fishers")
    project = fs.with_participants(project, [drawn("A > B -0.4, B > D 0.5")] * 6, "Managers")
    context.document.reset(project)
    context.show_workspace("study")
    show(context, "study_compare")
    window, tabs = context.window, named(context.window, "comparison_tabs").tabBar()
    assert named(window, "group_test").text.endswith("chance (p = 0.002). 3 links stand out.")
    choose(named(window, "comparison_scope"), "Shared")
    assert row_texts(named(window, "differences_table")) == [
        ["Opposite signs", "A", "B", "+0.80", "−0.40", "0.006", "Yes"]
    ]
    choose(named(window, "comparison_scope"), "All")
    click_tab(tabs, "Side by side")
    first, second = (named(window, f"group_map_{n}").map for n in (0, 1))
    assert first.concepts == second.concepts
    assert (first.weight("A", "B"), second.weight("A", "B")) == (
        pytest.approx(0.8),
        pytest.approx(-0.4),
    )
    pick_file(monkeypatch, tmp_path / "groups.png")
    click(named(window, "export_side_by_side"))
    click(named(window, "save_figure"))
    assert QImage(tmp_path / "groups.png").width() == 2008
    click_tab(tabs, "Concepts by group")
    assert row_texts(named(window, "concepts_by_group"))[2] == ["C", "6", "0.50", "0", "–"]


def test_from_a_path_to_the_quotes_of_those_who_gave_it(context):
    quoted = MAPS[0].with_links([MAPS[0].links[1].replace(notes="No fish, no boats\n\nAll gone")])
    start(context, "study_links", [quoted, *MAPS[1:]])
    window = context.window
    click_tab(named(window, "link_tabs").tabBar(), 1)
    choose(named(window, "path_cause"), "Nets")
    assert named(window, "group_influence_plot").chart.y.categories[0] == "Fish stock"
    choose(named(window, "path_effect"), "Jobs")
    assert row_texts(named(window, "evidence_paths")) == [["Fish stock", "−0.210", "1"]]
    click_cell(named(window, "evidence_paths"), 0, 0)
    assert named(window, "mention_summary").text() == "1 of 3 gave the whole path."
    assert "“No fish, no boats”\n“All gone”" in named(window, "mention_words").toPlainText()


def test_a_class_is_marked_once_its_names_are_checked(context, monkeypatch, tmp_path):
    start(
        context,
        "study_marks",
        [drawn("Virus > Sneezing / coughing 1", "Ann"), drawn("Virus", "Bo")],
    )
    window = context.window
    fs.write_map(drawn("Virus > Coughing and sneezing 0.5"), tmp_path / "Key.csv")
    pick_file(monkeypatch, tmp_path / "Key.csv")
    click(named(window, "import_reference"))
    assert column_texts(named(window, "marks_table"), 1) == ["−2", "−1"]
    press(window, "Check the names")
    click(named(window, "accept_suggestion"))
    show(context, "study_marks")
    pick_file(monkeypatch, tmp_path / "marks.csv")
    click(named(window, "save_marks"))
    assert "Ann,1,1,0,0,0,0" in (tmp_path / "marks.csv").read_text("utf-8")
    table = named(window, "marks_table")
    table.opened.emit("A map that has just been deleted")
    assert table.isVisible()
    click_cell(table, 1, 0)
    QTest.keyClick(table, Qt.Key.Key_Return)
    settle()
    assert column_texts(named(window, "differences_table"), 0) == ["Only Key"]


def test_groups_and_themes_are_pasted_by_name(context):
    def paste(table_name, text):
        QGuiApplication.clipboard().setText(text)
        click_cell(table := named(context.window, table_name), 0, 1)
        QTest.keySequence(table, QKeySequence.StandardKey.Paste)
        settle()

    start(context, "study_participants")
    paste("participants_table", "ID\tJob\r\np3\tManagers\r\n\r\nP1\tFishers\t1962\r\n")
    groups = [each.group for each in context.document.project.study.participants]
    assert groups == ["Fishers", "", "Managers"]
    assert context.window.statusBar().currentMessage().endswith("Not in the study: ID")
    show(context, "study_overview")
    paste("themes_table", "nets\tGear\nJobs\tEconomy\n")
    assert context.document.project.study.dictionary.themes == (
        ("Jobs", "Economy"),
        ("Nets", "Gear"),
    )
