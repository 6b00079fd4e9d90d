"""The methods: every setting and seed, in paragraphs that can go into a paper."""

import platform
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from ... import __version__
from ...engine.models.trained import TrainedModel
from ...engine.phrases import count
from ...engine.settings import Settings
from ...formats.report import ReportSettings
from ...project import MapEntry, Project
from .paper import Paper
from .scenarios import has_uncertainty

_RULES = {
    "kosko": "f(aW)",
    "modified_kosko": "f(a + aW)",
    "rescale": "f(b + bW) with b = 2a − 1",
    "quasi_nonlinear": "phi · f(aW) + (1 − phi) · a(0)",
}
_ACTIVATIONS = {
    "sigmoid": "1 / (1 + exp(−z))",
    "tanh": "tanh(z)",
    "linear": "z",
    "triangular": "max(0, 1 − |z|)",
    "bivalent": "1 if z > 0 and otherwise 0",
    "trivalent": "sign(z)",
}
_WAYS = {1: "more is better", -1: "less is better", 0: "no wanted direction"}


def _listed(settings: Settings) -> str:
    return "(" + "; ".join(f"{label}: {value}" for label, value in settings.in_effect()) + ")"


def methods_chapter(
    paper: Paper, project: Project, entries: Sequence[MapEntry], settings: ReportSettings
) -> None:
    paper.heading(1, "Methods")
    paper.say(
        f"Results were computed with FCM Studio {__version__}, on Python "
        f"{platform.python_version()} with NumPy {np.__version__}. Tables are rounded; the "
        "project file holds every value in full."
    )
    if project.study.participants:
        paper.say(" ".join(_study(project, settings)))
    # Maps that were treated alike share a paragraph.
    alike: dict[str, list[str]] = defaultdict(list)
    for entry in entries:
        if entry.map.concepts:
            alike[" ".join(_map(entry, settings))].append(f"“{entry.map.name}”")
    for text, names in alike.items():
        paper.say(f"{', '.join(names)} {'was' if len(names) == 1 else 'were'} {text}")
    if alike:
        paper.say(
            "A run that repeats, keeps moving or grows without limit has no equilibrium. It is "
            "reported by each concept's range at its end, and is given no change and no rank."
        )
    for saved in project.models:
        paper.say(f"“{saved.name}” " + " ".join(_model(saved.model)))


def _map(entry: MapEntry, settings: ReportSettings) -> Iterator[str]:
    dynamics = entry.dynamics
    yield (
        f"run from the concepts' start values. With W the weights from causes (rows) to effects "
        f"(columns), each step turns the state a into {_RULES[dynamics.rule]}, where f(x) = "
        f"{_ACTIVATIONS[dynamics.activation]} and z = slope · (x − offset) {_listed(dynamics)}."
    )
    if entry.map.external.any():
        yield "External concepts keep their start values."
    if entry.panel.votes:
        yield f"The experts' answers are combined into weights {_listed(entry.panel.combination)}."
    if entry.scenarios:
        yield "Each scenario was run from the same start as the baseline, apart from what it sets."
    targets = entry.analysis.named_targets(entry.map)
    if sum(each.compared for each in entry.scenarios) > 1 and targets:
        named = ", ".join(f"“{name}” ({_WAYS[way]})" for name, way in targets.items())
        yield f"Scenarios were compared on {named}."
    if has_uncertainty(entry, settings):
        how = "uniformly around its value, and kept within −1 to 1"
        if entry.analysis.sampling.source == "experts":
            how = "from one expert's answer, picked in proportion to credibility"
        yield (
            f"For uncertainty, each link's weight was drawn {how}; baseline and scenario shared "
            f"each draw {_listed(entry.analysis.sampling)}. Intervals are percentiles of the "
            "draws in which both settled."
        )


def _study(project: Project, settings: ReportSettings) -> Iterator[str]:
    study = project.study
    yield (
        "The participants' labels were matched regardless of case and spacing, and then through "
        "the name dictionary. A concept without links "
        f"{'did not count' if study.linked_only else 'counted'} as mentioned."
    )
    has_scenarios = False
    for saved in study.aggregates:
        if entry := project.entry(saved.map_id):
            who = "all participants" if saved.group is None else f"the group “{saved.group}”"
            yield (
                f"“{entry.map.name}” aggregates the maps of {who}, each counting by its weight "
                f"{_listed(saved.settings)}."
            )
            has_scenarios |= bool(entry.scenarios)
    if has_scenarios and settings.uncertainty != "none":
        yield (
            "For the intervals of a scenario across groups, each group's participants were "
            f"resampled with replacement and aggregated anew {_listed(study.resampling)}."
        )


def _model(model: TrainedModel) -> Iterator[str]:
    inputs, targets = ", ".join(model.input_names), ", ".join(model.targets)
    yield f"({model.model_kind.label}) predicts {targets} from {inputs}."
    if model.scores is None:
        yield "Its parameters were typed, not trained."
        return
    source = model.source
    rows = count(model.scores.training.rows, "row")
    origin = f" of “{source.label}”" if source.file or source.sample else ""
    yield f"It was trained on {rows}{origin} {_listed(model.split)}"
    yield f"with these settings {_listed(model.settings)}."
    if model.stopped:
        yield "Training was stopped early by hand, so a repeat goes further."
