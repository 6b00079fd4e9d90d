"""A trained model in words, and as a table of scores."""

from typing import NamedTuple

from ..phrases import count, shortened
from ..settings import fields
from .contract import plain
from .trained import TrainedModel


class ScoreTable(NamedTuple):
    headers: list[str]
    #: A label, then a number or None under each further header.
    rows: list[tuple[str | float | None, ...]]


def baseline_name(model: TrainedModel) -> str:
    return "logistic regression" if model.classes else "linear regression"


def score_words(model: TrainedModel, value: float | None) -> str:
    """A headline score: "97.7%" for classes, else "0.931"."""
    return "–" if value is None else f"{value:.1%}" if model.classes else f"{value:.3f}"


def _headlines(model: TrainedModel) -> tuple[float | None, float | None]:
    """The model's and the baseline's, on the test rows if there are any."""
    scores = model.scores
    if scores is None:
        return None, None
    own, base = scores.test or scores.training, scores.baseline_test or scores.baseline_training
    return own.headline, base.headline


def verdict(model: TrainedModel) -> str:
    """One sentence: the score that counts, beside the baseline's."""
    scores = model.scores
    if scores is None:
        return "This model was typed, not trained, so it has no scores."
    own, base = _headlines(model)
    if own is None or base is None:
        return "The targets are constant on these rows, so R² is undefined."
    measure = "Accuracy" if model.classes else "Mean R²" if len(model.targets) > 1 else "R²"
    own_words, base_words = score_words(model, own), score_words(model, base)
    relation = {1: "above", 0: "level with", -1: "below"}[lead_over_baseline(model)]
    rows = count(
        (scores.test or scores.training).rows, "test row" if scores.test else "training row"
    )
    return f"{measure} is {own_words} on {rows}, {relation} {baseline_name(model)} ({base_words})."


def lead_over_baseline(model: TrainedModel) -> int:
    """1 if the model scores better, -1 if worse, and 0 if the two are level as they are shown."""
    own, base = _headlines(model)
    if own is None or base is None or score_words(model, own) == score_words(model, base):
        return 0
    return 1 if own > base else -1


def score_table(model: TrainedModel, only: int | None = None) -> ScoreTable:
    """For all targets, or the one at place ``only``. Accuracy is in per cent."""
    headers = ["Score", "Training", "Test", "Baseline training", "Baseline test"]
    scores = model.scores
    if scores is None:
        return ScoreTable(headers, [])
    parts = scores.training, scores.test, scores.baseline_training, scores.baseline_test
    rows: list[tuple[str | float | None, ...]] = []
    if model.classes:
        shares = (100 * (part.accuracy or 0) if part else None for part in parts)
        rows.append(("Accuracy, %", *shares))
    for index, target in enumerate(() if model.classes else model.targets):
        if only not in (None, index):
            continue
        suffix = f" of {target}" if len(model.targets) > 1 and only is None else ""
        for label, field in ("RMSE", "rmse"), ("R²", "r2"), ("Correlation", "correlation"):
            rows.append(
                (label + suffix, *(getattr(part, field)[index] if part else None for part in parts))
            )
    return ScoreTable(headers, rows)


def describe(model: TrainedModel) -> list[tuple[str, str]]:
    """Labelled lines on the data, the training, what was learned and the settings."""
    lines = [
        ("Kind", model.model_kind.label),
        ("Inputs", ", ".join(model.input_names)),
        ("Predicts", ", ".join(model.targets)),
    ]
    if model.classes:
        lines.append(("Classes", ", ".join(model.classes)))
    facts = model.predictor.facts(model.input_names, model.outputs)
    if model.scores is None:
        return lines + facts
    split, test = model.split, model.scores.test
    order = "in time order" if split.order == "time" else f"at random with seed {split.seed}"
    rows = f"{model.scores.training.rows:,} for training, {test.rows if test else 0:,} for testing"
    lines += [
        ("Data", model.source.label),
        ("Rows", f"{rows}, split {order}"),
        ("Training time", f"{model.seconds:,.2f} s" + (", stopped early" if model.stopped else "")),
    ]
    settings = [(label, shortened(value)) for label, value in model.settings.in_effect()]
    # What was learned outranks a setting of the same name, which may only say "auto".
    return lines + facts + [each for each in settings if each[0] not in dict(facts)]


def changed_settings(model: TrainedModel) -> dict[str, object]:
    """The settings that differ from the defaults."""
    defaults = plain(model.model_kind.settings())
    return {name: value for name, value in model.chosen.items() if value != defaults[name]}


def changed_in_words(model: TrainedModel) -> str:
    """What sets a run apart, such as "Epochs: 50; stopped early"."""
    defaults = model.model_kind.settings()
    changed = {
        field.setting.label
        for field in fields(type(defaults))
        if field.name in changed_settings(model)
    }
    words = [
        f"{label}: {shortened(value)}"
        for label, value in model.settings.in_effect()
        if label in changed
    ]
    return "; ".join(words + ["stopped early"] * model.stopped) or "None"
