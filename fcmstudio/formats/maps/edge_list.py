"""A list of links, one a row, with a map for each participant."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from ...engine import limits
from ...engine.maps import CognitiveMap
from ...engine.monitor import Monitor
from ...engine.names import concept_key, plain_name
from ...engine.phrases import count
from ...project import MapEntry
from ..names import clean_name, person_key
from ..tables import Sheet, parse_truth
from .draft import ENDS_EARLY, Draft, quoted
from .findings import Area, ImportOptions, ImportRemark, Reading
from .headings import is_summary
from .link_columns import LinkColumns
from .link_roles import ColumnRoles
from .link_table import LinkTable, ListedConcept
from .link_weights import LinkWeights
from .words import directions, strength

_ENDS = ("cause", "effect")
_NOBODY = "No participant"


class EdgeListReader:
    def __init__(
        self,
        sheet: Sheet,
        columns: LinkColumns,
        options: ImportOptions,
        listed: Sequence[ListedConcept] = (),
    ) -> None:
        """``listed`` are the concepts that the file describes apart from their links."""
        self._table = sheet if isinstance(sheet, LinkTable) else LinkTable(kind="Edge list")
        self._reading = Reading(sheet, self._table.kind, swapped=bool(options.swap))
        self._start, self._header = columns.first_row, columns.header
        self._sheet, self._options = sheet.unmerged(self._start), options
        self._listed = listed or self._table.concepts
        self._columns = ColumnRoles(self._reading, self._sheet, columns, options.columns)
        self._reading.roles, self._notes = self._columns.roles, self._columns.all_with("notes")
        self._roles, self._cell = self._columns.column, self._columns.cell
        self._weights = LinkWeights(self._reading, self._sheet, self._columns, options)

    def read(self, name: str, monitor: Monitor) -> Reading:
        reading = self._reading
        reading.notes += map(ImportRemark, self._table.notes)
        reading.problems += map(ImportRemark, self._table.problems)
        rows = list(self._rows(monitor))
        by_map = self._by_participant(rows) or {name: rows}
        limits.MAPS.check(len(by_map), self._sheet.place())
        if not rows and not self._listed:
            reading.problem("There are no links below this.", self._header)
            by_map = {}
        for index, (map_name, own) in enumerate(by_map.items()):
            share = monitor.stage(index, len(by_map))
            reading.entries.append(MapEntry(self._read_map(map_name, own, len(by_map) == 1, share)))
        self._weights.finish()
        ends = frozenset(self._roles[end] for end in _ENDS)
        used = frozenset(at for at, role in reading.roles.items() if role != "ignore")
        read = frozenset(row for own in by_map.values() for row in own)
        reading.area = Area(self._header, read, ends, used - ends)
        return reading

    def _rows(self, monitor: Monitor) -> Iterator[int]:
        """Those that hold a link, or a concept alone."""
        sheet, problem = self._sheet, self._reading.problem
        heading = () if self._header is None else sheet.rows[self._header]
        after_gap, previous = False, None
        for row, cells in sheet.filled_rows(self._start):
            monitor.check()
            cause, effect = self._cell(row, "cause"), self._cell(row, "effect")
            after_gap = after_gap or (previous is not None and row > previous + 1)
            if previous is not None or (cause and effect):
                previous = row
            if cells == heading or (
                not (cause and effect) and self._is_total(row, cause or effect)
            ):
                continue
            if heading and any(cells[len(heading) :]):
                problem(
                    "This row has more cells than the header. Put quotes around its names.", row
                )
            elif heading and self._weight_is_split(row, len(cells) > len(heading)):
                text = "A decimal comma has split this weight. Use a point, or put it in quotes."
                problem(text, row, self._roles["weight"])
            elif cause and effect:
                after_gap = False
                yield row
            elif (cause or effect) and (
                strength(self._cell(row, "weight")) or self._cell(row, "sign")
            ):
                lacking, words = ("effect", "target") if cause else ("cause", "source")
                problem(f"This link has no {words}.", row, self._roles[lacking])
            elif (cause or effect) and not after_gap and not self._is_remark(row):
                is_title = self._header is None and previous is None
                if not is_title:
                    yield row

    def _weight_is_split(self, row: int, overlong: bool) -> bool:
        """Whether 0,5 became a weight of 0, with the 5 in a column that happened to be blank."""
        is_typed = not (self._sheet.name or self._table.concepts)
        if not is_typed or self._cell(row, "weight").lstrip("+-−") != "0":
            return False
        beside = self._roles["weight"] + 1
        return (overlong or beside in self._notes) and self._sheet.cell(row, beside).isdecimal()

    def _is_remark(self, row: int) -> bool:
        """A last line of text that has none of the table's separators."""
        return row == len(self._sheet.rows) - 1 and len(self._sheet.rows[row]) == 1

    def _is_total(self, row: int, name: str) -> bool:
        return is_summary(name) and bool(self._cell(row, "weight") or self._cell(row, "sign"))

    def _by_participant(self, rows: list[int]) -> dict[str, list[int]]:
        if "participant" not in self._roles:
            return {}
        column = self._roles["participant"]
        names = [clean_name(self._cell(row, "participant")) for row in rows]
        first: dict[str, str] = {}
        usual = {name: first.setdefault(person_key(name), name) for name in dict.fromkeys(names)}
        names = [usual[name] for name in names]
        named = list(filter(None, names))
        if not named:
            return {}
        followed = sum(bool(name) and not after for name, after in pairwise(names))
        # A name that is written once, above blanks, heads those rows.
        heads = bool(names[0]) and len(set(named)) == len(named) > 1 and 2 * followed > len(named)
        by_map: dict[str, list[int]] = {}
        owner, blanks = "", []
        for row, name in zip(rows, names, strict=True):
            if name.isdecimal():
                name = f"{self._columns.heading(column) or 'Participant'} {name}"
            owner = name or (owner if heads else _NOBODY)
            if name or heads or all(self._cell(row, end) for end in _ENDS):
                by_map.setdefault(owner, []).append(row)
                blanks += [] if name else [row]
        if blanks:
            fate = "went to the one named above" if heads else f"went to a map named “{_NOBODY}”"
            text = f"{count(len(blanks), 'row')} had no participant, and {fate}."
            self._reading.note(text, blanks[0], column)
        return by_map

    def _read_map(self, name: str, rows: list[int], whole: bool, monitor: Monitor) -> CognitiveMap:
        """``whole`` says that the listed concepts without links belong to this map too."""
        index_of, concepts = self._concepts(rows, whole, monitor)
        draft = Draft(self._reading, self._options, [each.name for each in concepts])
        for index, concept in enumerate(concepts):
            details = dict(concept.details)
            draft.place(index, details.pop("x", ""), details.pop("y", ""))
            for field, text in details.items():
                draft.describe(index, field, text)
        for done, row in enumerate(rows):
            if done % 500 == 0:
                monitor.progress(done / len(rows))
            cause, effect = self._cell(row, "cause"), self._cell(row, "effect")
            if cause and effect:
                self._read_link(draft, row, index_of[cause], index_of[effect])
        about = dict(self._table.about)
        return draft.finish(about.pop("name", "") or name, **about)

    def _concepts(
        self, rows: list[int], whole: bool, monitor: Monitor
    ) -> tuple[dict[str, int], list[ListedConcept]]:
        """Spellings of one name are one concept, unless each is listed or has a row to itself."""
        seen: dict[str, tuple[int, int]] = {}
        apart = {clean_name(each.key) for each in self._listed}
        for row in rows:
            monitor.check()
            ends = {text: self._roles[end] for end in _ENDS if (text := self._cell(row, end))}
            for text, column in ends.items():
                seen.setdefault(text, (row, column))
            if not all(self._cell(row, end) for end in _ENDS):
                apart.update(map(clean_name, ends))
        twins = Counter(map(concept_key, apart))

        def identity(text: str) -> str:
            key = concept_key(name := clean_name(text))
            return f"\0{name}" if name in apart and twins[key] > 1 else key

        spellings: dict[str, list[str]] = {}
        for text in seen:
            monitor.check()
            spellings.setdefault(identity(text), []).append(text)
        listed = {identity(each.key): each for each in self._listed}
        concepts = {key: each for key, each in listed.items() if whole or key in spellings}
        for key, texts in spellings.items():
            plain = min(
                texts, key=lambda text: (plain_name(text) != clean_name(text), text[1:].isupper())
            )
            kept = concepts.setdefault(key, ListedConcept(plain, plain, {}))
            for text in (text for text in texts if clean_name(text) != clean_name(kept.key)):
                self._reading.note(f"{quoted(text)} was read as {quoted(kept.name)}.", *seen[text])
        first: dict[str, str] = {}
        for key, texts in spellings.items():
            other = first.setdefault(key.casefold(), texts[0])
            if other != texts[0] and key[:1] != "\0":
                text = f"{quoted(other)} and {quoted(texts[0])} were kept as two concepts."
                self._reading.note(text, *seen[texts[0]])
        place = {key: index for index, key in enumerate(concepts)}
        index_of = {text: place[key] for key, texts in spellings.items() for text in texts}
        return index_of, list(concepts.values())

    def _read_link(self, draft: Draft, row: int, cause: int, effect: int) -> None:
        rows = self._sheet.rows
        cell = (row, self._roles.get("weight", self._roles.get("sign")))
        if row == len(rows) - 1 and len(rows[row]) <= self._roles.get("weight", 0):
            draft.problem(ENDS_EARLY, cell)
        weight = self._weights.read(draft, row, (cause, effect))
        forwards, backwards = self._directions(draft, row)
        texts = (self._sheet.cell(row, at) for at in self._notes)
        details = self._cell(row, "confidence"), "\n".join(filter(None, texts))
        for source, target, drawn in ((cause, effect, forwards), (effect, cause, backwards)):
            if drawn:
                draft.link(source, target, weight, cell, *details, self._cell(row, "delay"))

    def _directions(self, draft: Draft, row: int) -> tuple[bool, bool]:
        """Whether a link runs forwards, and backwards."""
        if not (text := self._cell(row, "direction")):
            return True, False
        # Under "Mutual", the cells say yes or no.
        mutual = parse_truth(text)
        ways = directions(text) if mutual is None else (True, mutual)
        if ways is None or not any(ways):
            ways = directions(self._options.undirected)
        if ways is None:
            found = f"This link is {quoted(text)}, so which end is the cause cannot be told."
            draft.problem(found, (row, self._roles["direction"]), "undirected")
        return ways or (False, False)
