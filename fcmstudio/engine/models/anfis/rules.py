"""A trained model's rules in words."""

import itertools
from collections.abc import Sequence

from ...arrays import Floats
from .predictor import ANFISPredictor


def conditions(model: ANFISPredictor, inputs: Sequence[str]) -> list[str]:
    """Each rule's "Speed is low and Load is high". Inputs with one bell set no condition."""
    clauses = [
        [f"{name} is {word}" for word in bells.words]
        for name, bells in zip(inputs, model.input_bells(), strict=True)
        if len(bells.centre) > 1
    ]
    return [" and ".join(parts) or "always" for parts in itertools.product(*clauses)]


def formula(plane: Floats, inputs: Sequence[str]) -> str:
    """A constant and slopes as "2.5 − 0.3 × Speed"."""
    constant, *slopes = plane.tolist()
    terms = [f"{constant:.4g}".replace("-", "−")]
    for slope, name in zip(slopes, inputs, strict=True):
        if slope:
            terms.append(f"{'−' if slope < 0 else '+'} {abs(slope):.4g} × {name}")
    return " ".join(terms)


def rules_in_words(
    model: ANFISPredictor, inputs: Sequence[str], outputs: Sequence[str]
) -> list[str]:
    """One sentence for each rule."""
    heads = [f"the score of {name}" if model.classify else name for name in outputs]
    sentences = []
    for condition, planes in zip(
        conditions(model, inputs), model.formulas().swapaxes(0, 1), strict=True
    ):
        results = " and ".join(
            f"{head} = {formula(plane, inputs)}" for head, plane in zip(heads, planes, strict=True)
        )
        opening = f"If {condition}, then" if model.rule_count > 1 else "Always,"
        sentences.append(f"{opening} {results}")
    return sentences
