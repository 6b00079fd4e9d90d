"""A trained model's rules in words."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from ...arrays import Floats
from ...phrases import significant
from ..inputs import Input
from .memberships import ANY, PREFERENCE, MembershipFunctions
from .predictor import ANFISPredictor


def input_words(functions: MembershipFunctions, described: Input) -> list[str]:
    """What each function asks of its input: "low", or of a category "yes" or "not east"."""
    if described.category is None:
        return list(functions.words)
    degrees = functions.memberships(np.array([0.0, 1.0])) + 1e-300
    # What all the functions have in common cancels out of the firing.
    without, within = (degrees / degrees.sum(axis=0)).T
    opening = f"{described.variable} is "
    return [
        described.condition(bool(ratio > 1)).removeprefix(opening)
        if max(ratio, 1 / ratio) > PREFERENCE
        else ANY
        for ratio in within / without
    ]


def _in_figures(functions: MembershipFunctions, place: int, described: Input) -> str:
    if described.category is None:
        centre, width = functions.centre[place], functions.width[place]
        decimals = max(0, 1 - math.floor(math.log10(width)))
        return f"{centre:z.{decimals}f} ± {width:.{decimals}f}".replace("-", "−")
    without, within = functions.memberships(np.array([0.0, 1.0]))[place] + 1e-300
    return f"{within / (within + without):.0%} {described.category or 'blank'}"


class RuleBook:
    """Words each rule when it is asked for, since there may be thousands."""

    def __init__(
        self, model: ANFISPredictor, inputs: Sequence[Input], outputs: Sequence[str]
    ) -> None:
        self._model, self._inputs = model, inputs
        #: What each output's formula gives.
        self.results = [f"the score of {name}" if model.classify else name for name in outputs]
        #: (outputs, rules, 1 + inputs), in the data's own units.
        self.formulas = model.formulas()
        functions, rules = model.memberships(), model.rule_base
        words = {at: input_words(functions[at], inputs[at]) for at in rules.split}
        #: For each of the user's columns that sets conditions, what each rule asks of it.
        self.conditions = self._by_column(words)
        alike = defaultdict(list)
        for rule in range(len(self)) if model.clustered else ():
            alike[self.condition(rule)].append(rule)
        for twins in (each for each in alike.values() if len(each) > 1):
            # Words are too coarse for these, so they get figures where they differ most.
            spreads = {at: model.bells[:2, rules.slices[at]][:, twins].std(axis=1) for at in words}
            at = max(words, key=lambda at: (inputs[at].category is None, spreads[at].sum()))
            for rule in twins:
                words[at][rule] = _in_figures(functions[at], rule, inputs[at])
            self.conditions = self._by_column(words)

    def _by_column(self, words: dict[int, list[str]]) -> dict[str, list[str]]:
        asked = defaultdict(list)
        for at, used in zip(words, self._model.rule_base.conditions.T.tolist(), strict=True):
            asked[self._inputs[at].variable].append([words[at][place] for place in used])
        joined = {name: [*map(_together, zip(*each, strict=True))] for name, each in asked.items()}
        return {name: each for name, each in joined.items() if set(each) != {ANY}}

    def __len__(self) -> int:
        return self._model.rule_count

    def __iter__(self) -> Iterator[str]:
        return map(self.sentence, range(len(self)))

    def condition(self, rule: int) -> str:
        """Such as "Speed is low and Load is high"."""
        asked = ((name, words[rule]) for name, words in self.conditions.items())
        return " and ".join(f"{name} is {word}" for name, word in asked if word != ANY) or "Always"

    def formula(self, rule: int, output: int) -> str:
        """Such as "2.5 − 0.3 × Speed + 4 × [Road = wet]", where a bracket is 1 if it holds."""
        constant, *slopes = self.formulas[output, rule].tolist()
        terms = [significant(constant, 4)]
        for slope, each in zip(slopes, self._inputs, strict=True):
            name = each.name if each.category is None else f"[{each.name}]"
            if slope:
                terms.append(f"{'−' if slope < 0 else '+'} {significant(abs(slope), 4)} × {name}")
        return " ".join(terms)

    def scores(self, inputs: Floats) -> Floats:
        """What each rule gives for one row, with shape (outputs, rules)."""
        with np.errstate(all="ignore"):
            return np.asarray(self.formulas @ np.append(1, inputs))

    def typical(self) -> Floats:
        """(rules, outputs). A model that did not keep these is asked at each rule's centre."""
        model, rules = self._model, self._model.rule_base
        if model.typical:
            return np.array(model.typical)
        centres, functions = np.tile(model.input_scaling[0], (len(self), 1)), model.memberships()
        for at, used in zip(rules.split, rules.conditions.T, strict=True):
            centres[:, at] = functions[at].centre[used]
        low, high = np.array([(each.low, each.high) for each in self._inputs]).T
        return model.predict(centres.clip(low, high))

    def sentence(self, rule: int, outputs: Sequence[int] = ()) -> str:
        """The whole rule, or only what it says of some ``outputs``."""
        condition = self.condition(rule)
        opening = "Always," if condition == "Always" else f"If {condition}, then"
        results = (
            f"{self.results[output]} = {self.formula(rule, output)}"
            for output in outputs or range(len(self.results))
        )
        return f"{opening} {' and '.join(results)}"


def _together(words: Sequence[str]) -> str:
    """What several indicators of one column ask for. A wanted category rules out the others."""
    asked = [word for word in words if word != ANY]
    wanted = [word for word in asked if not word.startswith("not ")]
    return " or ".join(wanted) or ", ".join(asked) or ANY
