"""Several experts' answers about the same concepts."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .. import limits
from ..analysis.weight_distribution import with_ranges
from ..arguments import checks_arguments, checks_methods
from ..arrays import Floats, Ints, finite_array, read_only
from ..errors import InvalidValueError, UnknownNameError
from ..frames import columns_by_name, name_list, square_by_name
from ..maps import CognitiveMap, Concept, Link
from ..monitor import UNWATCHED, Monitor
from ..names import check_distinct
from ..settings import documents
from . import agreement as measures
from .combination import Combination, LinkExplanation, combine_tallies, explain_tally, tally
from .expert import Expert, Remark
from .scale import BLANK, NO_CAUSALITY, STANDARD_SCALE, UNSURE, Codes, Scale


def check_size(experts: int, links: int) -> None:
    limits.EXPERTS.check(experts, "The panel")
    limits.CELLS.check(experts * links, "The table of votes")


@checks_methods
@dataclass(frozen=True, eq=False, repr=False)
class ExpertPanel:
    """Experts' answers, kept only for the rated links: those that someone said something about.

    Make one with `from_matrices` or `read_survey`; `combine` gives its map.

    Attributes
    ----------
    names, experts, scale
        The concepts, who answered, and the terms that they chose from.
    sources, targets
        The ends of each rated link, as places in ``names``, in the order of a matrix's cells.
    codes
        The answers, of size (rated links, experts). ``scale.labels`` and ``scale.values``
        translate them.
    notes
        What reading a survey changed or left out.
    remarks
        Each `Remark`, by the places of its cause, effect and expert. It needs no vote.
    definitions
        What a survey said each concept means, by name.

    Examples
    --------
    >>> first, second = [["", "positive"], ["", ""]], [["", "none"], ["", ""]]
    >>> ExpertPanel.from_matrices(["A", "B"], [first, second]).combine().weight("A", "B")
    0.25
    """

    names: tuple[str, ...]
    experts: tuple[Expert, ...]
    scale: Scale
    sources: Ints
    targets: Ints
    codes: Codes
    notes: tuple[str, ...] = ()
    remarks: Mapping[tuple[int, int, int], Remark] = field(default_factory=dict)
    definitions: Mapping[str, str] = field(default_factory=dict)

    def __repr__(self) -> str:
        sizes = f"{len(self.experts)} experts, {len(self.names)} concepts"
        return f"<ExpertPanel: {sizes}, {len(self.codes)} rated links>"

    @classmethod
    def from_ballots(
        cls,
        names: Iterable[str],
        experts: Iterable[Expert],
        scale: Scale,
        ballots: Sequence[tuple[Ints, Ints, Codes]],
    ) -> "ExpertPanel":
        """A panel from each expert's causes, effects and codes."""
        names, experts = tuple(names), tuple(experts)
        limits.CONCEPTS.check(len(names), "The panel")
        check_distinct(names, "a concept")
        check_distinct([expert.name for expert in experts], "an expert")
        cells = [
            (causes * len(names) + effects)[codes != BLANK] for causes, effects, codes in ballots
        ]
        is_rated = np.zeros(len(names) ** 2, dtype=bool)
        for own in cells:
            is_rated[own] = True
        rated = np.flatnonzero(is_rated)
        check_size(len(experts), len(rated))
        table = np.zeros((len(rated), len(experts)), dtype=np.uint8)
        for column, (own, (_, _, codes)) in enumerate(zip(cells, ballots, strict=True)):
            table[np.searchsorted(rated, own), column] = codes[codes != BLANK]
        return cls(names, experts, scale, *np.divmod(rated, len(names) or 1), read_only(table))

    @classmethod
    @checks_arguments
    def from_matrices(
        cls,
        names: Iterable[str],
        term_matrices: Iterable[Any] | Mapping[str, Any],
        scale: Scale = STANDARD_SCALE,
        credibility: ArrayLike | None = None,
    ) -> "ExpertPanel":
        """A panel from a square matrix of terms for each expert. Rows are causes.

        Parameters
        ----------
        names
            The concepts, in the matrices' order.
        term_matrices
            A mapping names the experts. None, "" and "unsure" are not answers.
        scale
            The terms.
        credibility
            One number for each expert; 1 by default.
        """
        names = [str(name) for name in name_list(names)]
        if not isinstance(term_matrices, Mapping):
            term_matrices = {f"Expert {n}": each for n, each in enumerate(term_matrices, 1)}
        check_size(len(term_matrices), len(names) ** 2)
        causes, effects = np.divmod(np.arange(len(names) ** 2), len(names) or 1)
        ballots = [
            (causes, effects, _matrix_codes(matrix, names, scale, expert))
            for expert, matrix in term_matrices.items()
        ]
        panel = cls.from_ballots(names, map(Expert, term_matrices), scale, ballots)
        return panel if credibility is None else panel.with_credibility(credibility)

    def with_credibility(self, credibility: ArrayLike) -> "ExpertPanel":
        credibility = columns_by_name(credibility, self.expert_names, "Credibilities")
        values = finite_array(credibility, "Credibilities", (len(self.experts),)).tolist()
        return replace(self, experts=tuple(map(Expert, self.expert_names, values)))

    def with_scale(self, scale: Scale) -> "ExpertPanel":
        """Each vote goes to the term of the same name, or else to the nearest."""
        return replace(self, scale=scale, codes=self.scale.codes_on(scale)[self.codes])

    # Votes

    @property
    def expert_names(self) -> list[str]:
        return [expert.name for expert in self.experts]

    @property
    def credibility(self) -> Floats:
        return np.array([expert.credibility for expert in self.experts], dtype=float)

    @cached_property
    def tallies(self) -> Floats:
        """Size (rated links, codes): how many experts gave each answer."""
        return read_only(tally(self.codes, self.scale))

    @cached_property
    def answer_counts(self) -> Ints:
        """How many links each expert answered."""
        return read_only((self.codes >= NO_CAUSALITY).sum(axis=0))

    @cached_property
    def _cells(self) -> Ints:
        return np.append(self.sources * len(self.names) + self.targets, len(self.names) ** 2)

    def rows_of(self, sources: ArrayLike, targets: ArrayLike) -> Ints:
        """The places of some links among the rated ones; -1 for those that are not rated."""
        cells = np.asarray(sources, dtype=np.intp) * len(self.names) + np.asarray(targets, np.intp)
        rows = self._cells.searchsorted(cells)
        return np.where(self._cells[rows] == cells, rows, -1)

    def codes_of(self, sources: ArrayLike, targets: ArrayLike) -> Codes:
        """Size (links, experts), for any links, rated or not."""
        rows = self.rows_of(sources, targets)
        codes = np.zeros((len(rows), len(self.experts)), dtype=np.uint8)
        codes[rows >= 0] = self.codes[rows[rows >= 0]]
        return codes

    def _ends(self, cause: str, effect: str) -> tuple[int, int]:
        for name in {cause, effect}.difference(self.names):
            raise UnknownNameError.among("concept", name, self.names)
        return self.names.index(cause), self.names.index(effect)

    def _link_codes(self, cause: str, effect: str) -> Codes:
        source, target = self._ends(cause, effect)
        return self.codes_of([source], [target])

    def comments(self, cause: str, effect: str) -> dict[str, Remark]:
        """The comment and confidence of each expert who gave either, by name."""
        ends = self._ends(cause, effect)
        said = ((name, self.remarks.get((*ends, n))) for n, name in enumerate(self.expert_names))
        return {name: remark for name, remark in said if remark}

    def voters(self, cause: str, effect: str) -> dict[str, list[str]]:
        """Who gave each answer, from the most negative answer to the most positive."""
        codes = self._link_codes(cause, effect)[0]
        return {
            self.scale.labels[code]: [self.experts[n].name for n in np.flatnonzero(codes == code)]
            for code in self._in_order(codes)
        }

    def votes(self, cause: str, effect: str) -> dict[str, int]:
        """How many gave each answer, "unsure" included."""
        return {label: len(names) for label, names in self.voters(cause, effect).items()}

    def _in_order(self, codes: Codes) -> list[int]:
        given = np.unique(codes[codes >= UNSURE])
        return list(given[np.argsort(self.scale.values[given], kind="stable")].tolist())

    def as_matrix(self, per_link: ArrayLike) -> Floats:
        """A value for each rated link as a square matrix, with NaN elsewhere."""
        matrix = np.full((len(self.names), len(self.names)), np.nan)
        matrix[self.sources, self.targets] = per_link
        return matrix

    # Combination

    def influence(self, weighting: str = "credibility") -> Floats:
        """Each expert's share in the weights. The shares add up to 1, unless all are 0."""
        if Combination(weighting=weighting).weighting == "entropy":
            # The floor keeps a link whose only voters have an entropy of 1.
            importance = np.maximum(1 - np.nan_to_num(self.expert_entropy()), 1e-12)
        else:
            importance = np.where(weighting == "credibility", self.credibility, 1.0)
        return importance / (float(importance.sum()) or 1)

    def link_weights(
        self, how: Combination | None = None, *, monitor: Monitor = UNWATCHED
    ) -> Floats:
        """The combined weight of each rated link; NaN where nobody who counts answered."""
        how = how or Combination()
        influence = self.influence(how.weighting)
        alike = influence.all() and len(np.unique(influence)) == 1
        tallies = self.tallies if alike else tally(self.codes, self.scale, influence)
        return combine_tallies(tallies, self.scale, how, monitor)

    @documents(Combination)
    def combine(
        self,
        how: Combination | None = None,
        *,
        weight_by_entropy: bool = False,
        monitor: Monitor = UNWATCHED,
        **settings: Any,
    ) -> CognitiveMap:
        """The map that the answers give.

        A link with several answers has the ``range`` that they span, for ``uncertainty``.

        Parameters
        ----------
        how
            The settings as one value.
        weight_by_entropy
            Short for ``weighting="entropy"``.
        monitor
            Takes progress, and can cancel.
        """
        if weight_by_entropy:
            settings["weighting"] = "entropy"
        how = (how or Combination()).replace(**settings)
        weights = self.link_weights(how, monitor=monitor)
        drawn = np.abs(weights) > 0
        limits.LINKS.check(int(drawn.sum()), "The combined map")
        columns = (each[drawn].tolist() for each in (self.sources, self.targets, weights))
        concepts = tuple(Concept(place, name) for place, name in enumerate(self.names))
        answers = self.scale.values[self.codes[drawn][:, self.influence(how.weighting) > 0]]
        several = np.isfinite(answers).sum(axis=1) > 1
        low = np.where(several, np.fmin.reduce(answers, axis=1, initial=1), np.nan)
        links = with_ranges(map(Link, *columns), low, np.fmax.reduce(answers, axis=1, initial=-1))
        return CognitiveMap(concepts, links, "Experts' map")

    def explain(self, cause: str, effect: str, how: Combination | None = None) -> LinkExplanation:
        """One link's votes, their shapes, the combined shape and the weight."""
        how = how or Combination()
        votes = tally(self._link_codes(cause, effect), self.scale, self.influence(how.weighting))
        return explain_tally(votes[0], self.scale, how, self.voters(cause, effect))

    # Agreement

    @cached_property
    def link_agreement(self) -> measures.LinkAgreement:
        return measures.link_agreement(self.tallies, self.scale)

    @cached_property
    def _expert_entropy(self) -> Floats:
        between_concepts = self.codes[self.sources != self.targets]
        return measures.expert_entropy(tally(between_concepts.T, self.scale), self.scale)

    def expert_entropy(self) -> Floats:
        """How varied each expert's answers are, from 0 to 1; NaN for one without answers."""
        return self._expert_entropy.copy()

    def agreement(self) -> Floats:
        """A square matrix from 0 to 1; NaN where fewer than two answered."""
        return self.as_matrix(self.link_agreement.agreement)

    def link_entropy(self) -> Floats:
        """A square matrix, in bits; NaN where nobody answered."""
        return self.as_matrix(self.link_agreement.entropy)

    def summary(self, most_disputed: int = 10) -> measures.AgreementSummary:
        """The figures for a report, with this many of the most disputed links."""
        links = self.link_agreement
        # "None" down the diagonal only fills in a matrix, and would flatter the average.
        compared = (links.answers > 1) & (links.claimed | (self.sources != self.targets))
        disputed = []
        for row in links.ranked()[:most_disputed] if most_disputed else ():
            ends = self.names[self.sources[row]], self.names[self.targets[row]]
            figures = float(links.agreement[row]), float(links.entropy[row])
            conflict = bool(links.sign_conflict[row])
            disputed.append(measures.DisputedLink(*ends, *figures, conflict, self.votes(*ends)))
        return measures.AgreementSummary(
            float(links.agreement[compared].mean()) if compared.any() else np.nan,
            int(compared.sum()),
            int(links.sign_conflict.sum()),
            dict(zip(self.expert_names, self._expert_entropy.tolist(), strict=True)),
            disputed,
        )


def _matrix_codes(matrix: Any, names: Sequence[str], scale: Scale, expert: str) -> Codes:
    size = len(names)
    cells = np.asarray(square_by_name(matrix, names, f"The matrix of “{expert}”"), dtype=object)
    if cells.shape != (size, size) and (size or cells.size):
        raise InvalidValueError(
            f"The matrix of “{expert}” must have {size} rows of {size} terms, one for each concept."
        )
    answers = cells.ravel().tolist()
    codes = {answer: scale.find(answer) for answer in dict.fromkeys(answers)}
    for answer in (answer for answer, code in codes.items() if code is None):
        cause, effect = divmod(answers.index(answer), size)
        scale.code(answer, f"{expert}, “{names[cause]}” → “{names[effect]}”")
    return np.fromiter(map(codes.__getitem__, answers), np.uint8, len(answers))
