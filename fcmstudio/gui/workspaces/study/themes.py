"""Giving the concepts themes, beside the map that those themes make."""

from dataclasses import replace
from functools import partial
from itertools import compress

from PySide6.QtWidgets import QMenu

from ....engine.names import name_key
from ....engine.phrases import count
from ....engine.study.settings import THEME_MEASURES
from ....engine.study.study import Study
from ....presentation.content import MapDrawing, ResultContent
from ....presentation.study.themes import MOST_ARROWS, concept_themes_table, theme_content
from ....presentation.tables import on_one_line
from ....project.aggregates import study_of
from ....project.study_results import map_of
from ...core import dialogs
from ...core.change import Change
from ...core.context import AppContext
from ...render.figures import export_figure
from ...render.maps import MapPreview
from ...render.pieces import show_body
from ...widgets import (
    DataTable,
    EmptyState,
    TextField,
    add_item,
    column,
    label,
    menu_button,
    named,
    row,
    split,
    tabbed,
    tick_box,
    tool_button,
    tool_choice,
)
from .assigning import offer_names, pasted_pairs
from .base import StudyPane, side_options


class ThemesPane(StudyPane):
    invitation = "Import the participants' maps, and then sort their concepts into themes."
    symbol = "group"

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self._study, self._drawing = Study([]), ResultContent()
        self._table = named(DataTable("Themes of the concepts"), "themes_table")
        self._table.paste_pressed.connect(self._paste)
        self._table.delete_pressed.connect(lambda: self._give(None, ""))
        self._table.extend_menu = self._fill_themes
        self._find = named(TextField("Find a concept"), "find_concept", "Find a concept")
        self._find.setClearButtonEnabled(True)
        self._find.textChanged.connect(self._list)
        self._loose = tick_box("Without a theme", "only_unthemed")
        self._loose.toggled.connect(self._list)
        self._set = menu_button("Theme", self._fill_themes, "tag-outline", "set_theme")
        self._set.setToolTip("Select concepts, with Shift or Ctrl, to give them all one theme.")
        self._count = named(label(role="muted"), "themes_count")

        self._whose = named(tool_choice("Whose map", letters=10), "theme_map_of")
        self._by = named(tool_choice("Arrows show", THEME_MEASURES, 12), "theme_measure")
        self._whose.edited.connect(self.invalidate)
        self._by.edited.connect(self._set_measure)
        self._all = tick_box("All arrows", "all_theme_arrows")
        self._all.toggled.connect(self.invalidate)
        self._preview = named(MapPreview(), "overview_preview")
        self._arrows = named(DataTable("Links between themes"), "theme_arrows")
        tabs = tabbed("theme_tabs", {"Map": self._preview, "Table": self._arrows})
        tabs.setCornerWidget(self._all)
        keep = tool_button("plus", "Add as a map", self._keep, "keep_overview")
        export = tool_button("export", "Export figure…", self._export, "export_themes")
        self._result = EmptyState(column(row((self._whose, 1), self._by, keep, export), (tabs, 1)))
        concepts = column(
            row((self._find, 1), self._loose), (self._table, 1), row(self._set, None, self._count)
        )
        self.set_content(column(split((concepts, 9), (self._result, 11))))

    def follows(self, change: Change) -> bool:
        return change.before is not change.after

    def show_study(self) -> None:
        self._whose.show_options(side_options(self.document.project))
        self._by.show_value(self.saved.theme_measure)
        self.compute(study_of, self._show)

    def _show(self, study: Study) -> None:
        self._study = study
        loose = study.themes.count("")
        without = f", {count(loose, 'concept')} without" * bool(loose)
        self._count.setText(count(len(study.theme_names), "theme") + without)
        self._list()
        self.state.show_content()
        if not any(study.themes):
            self._result.show_empty(
                "Select concepts and give them a theme. Each theme becomes one card here."
            )
            return
        side, by = self._whose.value, self._by.value
        most = None if self._all.isChecked() else MOST_ARROWS
        self.compute(lambda p, m: theme_content(map_of(p, side, m), study, by, most, m), self._draw)

    def _list(self) -> None:
        study, wanted, loose = self._study, name_key(self._find.text()), self._loose.isChecked()
        whole = concept_themes_table(study, range(len(study.names)))
        places = [
            at
            for at, theme in enumerate(study.themes)
            if not (loose and theme)
            and (not wanted or any(wanted in each.value(at).casefold() for each in whole.columns))
        ]
        table = concept_themes_table(study, places)
        name, theme, drawn = table.columns
        drawn = on_one_line(drawn, 22)
        columns = [name, replace(theme, edit=self._give, choices=study.theme_names)]
        self._table.show_columns([*columns, *[drawn] * any(study.own_groups)], table.keys)

    def _draw(self, content: ResultContent) -> None:
        self._drawing = content
        show_body(self._preview, content["map"].body)
        show_body(self._arrows, content["arrows"].body)
        self._result.show_content()

    def _give(self, concept: str | None, theme: str) -> None:
        """An edit in one of several selected rows goes to all of them."""
        chosen = self._table.selected_keys()
        concepts = chosen if concept is None or concept in chosen else [concept]
        self.edit_names("Set theme", self.saved.dictionary.with_theme(concepts, theme))

    def _fill_themes(self, menu: QMenu) -> None:
        if chosen := self._table.selected_keys():
            give = partial(self._give, None)
            offer_names(self.context, menu, "theme", self._study.theme_names, give)
            if theme := self._study.themes[self._study.index(chosen[0])]:
                add_item(menu, f"Rename “{theme}”…", self._rename, theme)
        menu.addAction("Paste themes from a spreadsheet", self._paste)

    def _paste(self) -> None:
        themes = pasted_pairs(self.context, "theme", self._study.find)
        pairs = [(self._study.names[place], theme) for place, theme in themes.items()]
        self.edit_names("Paste themes", self.saved.dictionary.with_themes(pairs))

    def _rename(self, theme: str) -> None:
        if name := dialogs.ask_name(self, "Rename the theme", theme):
            members = compress(self._study.names, (each == theme for each in self._study.themes))
            self.edit_names("Rename theme", self.saved.dictionary.with_theme(members, name))

    def _set_measure(self, by: str) -> None:
        self.edit("Change the theme map", self.saved.replace(theme_measure=by))

    def _export(self) -> None:
        export_figure(self, self._preview.figure())

    def _keep(self) -> None:
        if isinstance(whole := self._drawing["whole"].body, MapDrawing):
            self.document.add_maps("Add theme map", [whole.map])
            self.context.show_pane("canvas_page")
