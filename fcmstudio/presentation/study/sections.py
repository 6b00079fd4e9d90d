"""A study of many maps, in a report."""

from collections.abc import Iterator
from dataclasses import replace

from ...engine.errors import InvalidValueError
from ...engine.monitor import Monitor
from ...engine.phrases import count
from ...engine.study.group_influence import influence_by_group
from ...engine.study.provenance import collapsed_links
from ...engine.study.similarity_matrix import accumulation
from ...engine.study.summaries import summarise_groups
from ...project import Project
from ...project.aggregate_merge import aggregates_of
from ...project.aggregates import run_across_groups, study_of
from ...project.evidence import evidence_of
from ...project.study_results import map_of, mark_class
from ..analysis.interventions import in_words
from ..content import Piece, Prose, ResultContent, Section
from ..tables import Column, ResultTable
from . import methods
from .evidence import quotes_table, support_in_words, support_table
from .groups import groups_content
from .influence import influence_chart, influence_table
from .marks import marks_content
from .names import accumulation_chart, collapses_table, labels_table, saturation_in_words
from .participants import group_columns, participants_table, similarity_chart
from .scenario import changes_table, scenario_chart
from .themes import MOST_ARROWS, theme_content, themes_table

#: With fewer maps, a picture of how they vary says no more than their table.
_FEW_MAPS = 5
_MOST_ROWS = 10


def _participants(project: Project, monitor: Monitor) -> Iterator[ResultContent]:
    study, people = study_of(project, monitor), project.study.participants
    whole = participants_table(project, monitor)
    _, name, group, weight, *measures = whole.columns
    weights = [weight] * any(each.weight != 1 for each in people)
    groups = [group] * (group.values != name.values)
    absent = Column("Left out", ["" if each.included else "yes" for each in people])
    brief = [replace(name, title="Participant"), *groups, *weights, *measures[:2], absent]
    few = len(study.participants) < _FEW_MAPS
    pieces = [
        Piece("participants", ResultTable(brief, whole.keys), "The participants' maps as drawn."),
        Piece(
            "measures",
            ResultTable([brief[0], *measures], whole.keys),
            "The structure of each participant's map.",
            detail=True,
        ),
    ]
    if study.participants:
        pieces += [
            Piece(
                "groups",
                group_columns(summarise_groups(study, monitor=monitor)),
                "The structure of the maps as drawn: mean ± standard deviation, for each group "
                "with its number of maps.",
            ),
            Piece(
                "similarity",
                similarity_chart(study, "weights", monitor),
                "How alike the participants' maps are: the cosine of their link weights.",
                detail=few,
            ),
        ]
    words = f"The study has {count(len(study.participants), 'participant')}"
    words += f" in {count(len(study.groups), 'group')}" * bool(study.groups)
    if study.groups and (loose := sum(not each.group for each in study.participants)):
        words += f", with {loose:,} in no group"
    if left_out := len(people) - len(study.participants):
        words += f", besides {left_out:,} left out"
    yield ResultContent(pieces, f"{words}.")


def _names(project: Project, monitor: Monitor) -> Iterator[ResultContent]:
    study = study_of(project, monitor)
    decided, new = [each for each in study.labels if each.concept != each.text], accumulation(study)
    table = labels_table(study, decided)
    pieces = [
        Piece(
            "dictionary",
            ResultTable(table.columns[:3], table.keys),
            "The labels that were merged, renamed or left out.",
        ),
        Piece(
            "accumulation",
            accumulation_chart(new),
            "How many new concepts each further map brings.",
            detail=len(study.participants) < _FEW_MAPS,
        ),
        Piece("labels", labels_table(study, study.labels), "Every label, and who used it.", True),
        Piece(
            "collapses",
            collapses_table(collapsed_links(study, monitor=monitor)),
            "The links of one map that merging made into one, or dropped.",
            detail=True,
        ),
    ]
    words = f"The participants used {count(len(study.labels), 'label')}"
    if decided:
        concepts = count(len(study.names), "concept")
        words += f". With {len(decided):,} merged, renamed or left out, their maps hold {concepts}"
    yield ResultContent(pieces, f"{words}. {saturation_in_words(new)}")


def _themes(project: Project, monitor: Monitor) -> Iterator[ResultContent]:
    study, saved = study_of(project, monitor), project.study
    if any(study.themes):
        whole = next((each.map_id for each in saved.aggregates if each.group is None), "")
        shown = map_of(project, whole, monitor)
        content = theme_content(shown, study, saved.theme_measure, MOST_ARROWS, monitor)
        members = Piece("themes", themes_table(study), "The themes and their concepts.")
        yield replace(content, pieces=[members, *content.pieces])


def _evidence(project: Project, monitor: Monitor) -> Iterator[ResultContent]:
    aggregates = aggregates_of(project)
    for entry, saved in aggregates:
        evidence = evidence_of(project, entry.id, monitor)
        pieces = [Piece(f"notice:{n}", Prose(text, "note")) for n, text in enumerate(saved.notices)]
        if evidence.edited:
            edited = (
                f"The map has {count(len(evidence.edited), 'link')} edited by hand. Results for "
                "groups use the participants' weights instead."
            )
            pieces.append(Piece("edited", Prose(edited, "warning")))
        links = evidence.links
        keys = sorted(links, key=lambda key: (-links[key].mentions, -abs(links[key].weight)))
        pieces += [
            Piece(
                "links",
                support_table(evidence, [key for key in keys if links[key].weight]),
                "The links, the most often drawn first, out of the maps that have both concepts.",
                detail=saved is not aggregates[0][1],
            ),
            Piece(
                "conflicts",
                support_table(evidence, [key for key in keys if links[key].conflict]),
                "The links that were drawn with both signs.",
                detail=saved is not aggregates[0][1] or len(evidence.conflicts) > _MOST_ROWS,
            ),
            Piece(
                "zeros",
                support_table(evidence, [key for key in keys if not links[key].weight]),
                "Links that were drawn, and whose weight comes to 0.",
                detail=True,
            ),
            Piece("quotes", quotes_table(evidence), "What the participants said.", detail=True),
        ]
        title = entry.map.name if aggregates[1:] else ""
        yield ResultContent(pieces, support_in_words(evidence), title=title)


def _scenarios(project: Project, monitor: Monitor) -> Iterator[ResultContent]:
    asked = [
        (entry, saved, scenario)
        for entry, saved in aggregates_of(project)
        for scenario in entry.scenarios
        if not scenario.is_empty
    ]
    for done, (entry, saved, scenario) in enumerate(asked):
        stage = monitor.stage(done, len(asked))
        try:
            result = run_across_groups(project, entry.id, scenario, monitor=stage)
        except InvalidValueError as error:
            yield ResultContent(message=str(error), tone="warning", title=scenario.name)
            continue
        chart = scenario_chart(result, _MOST_ROWS, saved.settings, project.study.resampling)
        caption = f"“{scenario.name}” in each group, with its number of participants."
        pieces = [
            Piece("chart", replace(chart, show_title=False), caption),
            Piece("changes", changes_table(result), f"“{scenario.name}”: every change.", True),
        ]
        does = in_words(entry.map, scenario.named(entry.map))
        yield ResultContent(
            pieces, does if chart.marks else f"{does} {chart.empty}", title=scenario.name
        )


def _influence(project: Project, monitor: Monitor) -> Iterator[ResultContent]:
    study, saved = study_of(project, monitor), project.study
    if study.find(saved.cause) is not None:
        result = influence_by_group(
            study, saved.cause, saved.aggregation, saved.resampling, monitor=monitor
        )
        chart = influence_chart(result, result.groups[0], saved.resampling)
        caption = f"The total influence of “{result.cause}”"
        pieces = [
            Piece("chart", chart, f"{caption}, by its strongest walk of each sign."),
            Piece("table", influence_table(result), f"{caption} in each group.", detail=True),
        ]
        yield ResultContent(pieces, "" if chart.marks else chart.empty)


def _marks(project: Project, monitor: Monitor) -> Iterator[ResultContent]:
    yield marks_content(mark_class(project, monitor))


_AGGREGATED = methods.names, methods.aggregates
SECTIONS: tuple[Section[Project], ...] = (
    Section("participants", "Participants", _participants, methods.participants),
    Section("names", "Names", _names, methods.names),
    Section(
        "evidence",
        "The aggregate's links",
        _evidence,
        applies=lambda project: bool(project.study.aggregates),
        rests_on=_AGGREGATED,
    ),
    Section("themes", "Themes", _themes, methods.themes, rests_on=_AGGREGATED),
    Section("groups", "The groups compared", groups_content, methods.groups, rests_on=_AGGREGATED),
    Section(
        "influence",
        "Total influence",
        _influence,
        methods.influence,
        applies=lambda project: bool(project.study.cause),
        rests_on=(*_AGGREGATED, methods.intervals),
    ),
    Section(
        "scenarios",
        "Scenarios in each group",
        _scenarios,
        methods.scenarios,
        applies=lambda project: any(entry.scenarios for entry, _ in aggregates_of(project)),
        rests_on=(*_AGGREGATED, methods.runs, methods.intervals),
    ),
    Section(
        "marks",
        "Marks",
        _marks,
        methods.marks,
        applies=lambda project: project.study.reference is not None,
        rests_on=(methods.names,),
    ),
)
