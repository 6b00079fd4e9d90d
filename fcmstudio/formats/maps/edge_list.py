"""A list of links, one a row, with a map for each participant."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, product
from typing import Any, NamedTuple

from ...engine import limits
from ...engine.maps import CognitiveMap
from ...engine.monitor import Monitor
from ...project import MapEntry
from ..names import clean_name
from ..tables import Sheet, is_missing, parse_number
from .draft import ENDS_EARLY, Draft, quoted, strength
from .findings import Area, ImportOptions, Reading
from .headings import is_summary, link_role

_ROWS_SEARCHED = 60
#: These are signs under any heading.
_PLAIN_SIGNS = {
    **dict.fromkeys(["+", "positive", "pos", "increase", "increases"], 1),
    **dict.fromkeys(["-", "−", "–", "negative", "neg", "decrease", "decreases", "reduces"], -1),
}
_SIGNS = {
    **_PLAIN_SIGNS,
    **dict.fromkeys(["1", "+1", "s", "same"], 1),
    **dict.fromkeys(["-1", "o", "opposite"], -1),
}


class EdgeColumns(NamedTuple):
    header: int | None
    #: The column of each role: "source", "target", "weight" and so on.
    roles: dict[str, int]


def find_columns(sheet: Sheet) -> EdgeColumns | None:
    """The header row that names a source and a target, and weights too if any row does."""
    rows = islice(sheet.filled_rows(), _ROWS_SEARCHED)
    found = [EdgeColumns(index, roles) for index, row in rows if (roles := _roles_in(row[:200]))]
    return min(found, key=lambda each: "weight" not in each.roles, default=None)


def _roles_in(row: Sequence[str]) -> dict[str, int]:
    claims: dict[str, list[int]] = {"source": [], "target": []}
    for column, heading in enumerate(row):
        if heading and (role := link_role(heading)):
            claims.setdefault(role, []).append(column)
    # "Source" may also head the literature, and "Effect" the weights; the ends stand together.
    ends = min(
        product(claims["source"], claims["target"]),
        key=lambda pair: (
            sum(row[at].casefold().endswith("id") for at in pair),
            abs(pair[1] - pair[0] - 0.1),
        ),
        default=None,
    )
    if ends is None:
        return {}
    # "Weight" beats "Value", wherever it stands.
    roles = {
        role: next((at for at in columns if row[at].casefold() == role), columns[0])
        for role, columns in claims.items()
    }
    return roles | {"source": ends[0], "target": ends[1]}


def guess_columns(sheet: Sheet) -> EdgeColumns | None:
    """Three columns of name, name and number, under no header or one that we do not know."""
    rows = list(islice(sheet.filled_rows(), _ROWS_SEARCHED))
    filled = sorted({at for _, row in rows for at, cell in enumerate(row) if cell})
    if len(filled) != 3:
        return None
    source, target, weight = filled
    header = rows[0][0] if parse_number(sheet.cell(rows[0][0], weight)) is None else None
    body = [index for index, _ in rows if index != header and sheet.cell(index, target)]
    causes, effects = ({sheet.cell(row, at) for row in body} for at in (source, target))
    if (
        body
        and all(parse_number(name) is None for name in causes | effects)
        and all(parse_number(sheet.cell(row, weight)) is not None for row in body)
        and (causes & effects or header is None)
    ):
        return EdgeColumns(header, {"source": source, "target": target, "weight": weight})
    return None


class EdgeListReader:
    def __init__(self, sheet: Sheet, columns: EdgeColumns, options: ImportOptions) -> None:
        self._sheet, self._options = sheet, options
        self._header, self._roles = columns.header, dict(columns.roles)
        self._reading = Reading(sheet, "Edge list")

    def _cell(self, row: int, role: str) -> str:
        return self._sheet.cell(row, self._roles.get(role, -1))

    def read(self, name: str, monitor: Monitor) -> Reading:
        reading = self._reading
        if self._settle_columns():
            by_map = self._rows_by_map(name, monitor)
            for index, (map_name, rows) in enumerate(by_map.items()):
                share = monitor.stage(index, len(by_map))
                reading.entries.append(MapEntry(self._read_map(map_name, rows, share)))
            ends = frozenset([self._roles["source"], self._roles["target"]])
            used = frozenset(row for rows in by_map.values() for row in rows)
            reading.area = Area(self._header, used, ends, frozenset(self._roles.values()) - ends)
            if not used:
                self._reading.problem("There are no links below this.", self._header)
        return reading

    def _settle_columns(self) -> bool:
        """Whether there are weights to read."""
        sheet, header, roles = self._sheet, self._header, self._roles
        if header is None or link_role(self._cell(header, "source")) != "source":
            text = "The three columns were read as cause, effect and weight."
            self._reading.note(text, header)
            return True
        others = [at for at, text in enumerate(sheet.rows[header]) if text]
        others = [at for at in others if at not in roles.values()]
        sample = [index for index, _ in islice(sheet.filled_rows(header + 1), _ROWS_SEARCHED)]
        signs = next(filter(self._holds_signs, others), None)
        if "sign" not in roles and signs is not None:
            roles["sign"] = signs
            others.remove(signs)
            text = f"The column {quoted(self._cell(header, 'sign'))} was read as the signs."
            self._reading.note(text, header, signs)
        numeric = [
            at for at in others if any(strength(sheet.cell(row, at)) is not None for row in sample)
        ]
        if "weight" not in roles and len(others) == 1 and numeric and others[0] > roles["target"]:
            roles["weight"] = others.pop()
            text = f"The column {quoted(self._cell(header, 'weight'))} was read as the weights."
            self._reading.note(text, header, self._roles["weight"])
        if "weight" not in roles and "sign" not in roles:
            text = "No column holds the weights. Add one, or rename it “Weight”."
            self._reading.problem(text, header)
            return False
        if "weight" not in roles:
            self._reading.note(
                "With signs only, each weight is 1 or −1.", header, self._roles["sign"]
            )
        for at in others:
            text = f"Left out the column {quoted(sheet.cell(header, at))}."
            self._reading.note(text, header, at)
        return True

    def _holds_signs(self, column: int) -> bool:
        """Whether most of a column is signs. Dashes alone may only stand for blanks."""
        rows = islice(self._sheet.filled_rows((self._header or 0) + 1), _ROWS_SEARCHED)
        cells = [cell.casefold() for row, _ in rows if (cell := self._sheet.cell(row, column))]
        signs = [cell for cell in cells if cell in _PLAIN_SIGNS]
        return 2 * len(signs) > len(cells) and not all(map(is_missing, signs))

    def _rows_by_map(self, name: str, monitor: Monitor) -> dict[str, list[int]]:
        sheet = self._sheet
        heading = () if self._header is None else sheet.rows[self._header]
        kinds = [at for at, text in enumerate(heading) if text.casefold() == "type"]  # Gephi's
        by_map: dict[str, list[int]] = {}
        lone: list[tuple[str, int]] = []
        after_gap, previous = False, self._header
        for row, cells in sheet.filled_rows(0 if self._header is None else self._header + 1):
            monitor.check()
            source, target = self._cell(row, "source"), self._cell(row, "target")
            after_gap = after_gap or (previous is not None and row > previous + 1 and bool(by_map))
            previous = row
            if cells == heading or (is_summary(source or target) and self._is_total(row)):
                continue
            if heading and any(cells[len(heading) :]):
                text = "This row has more cells than the header. Put quotes around its names."
                self._reading.problem(text, row)
            elif heading and self._weight_is_split(row, len(cells) > len(heading)):
                text = "A decimal comma has split this weight. Use a point, or put it in quotes."
                self._reading.problem(text, row, self._roles["weight"])
            elif any(cells[at].casefold() == "undirected" for at in kinds if at < len(cells)):
                text = "This link is undirected. Give it a row for each direction that it has."
                self._reading.problem(text, row)
            elif source and target:
                after_gap = False
                by_map.setdefault(self._participant(row, name), []).append(row)
            elif (source or target) and strength(self._cell(row, "weight")):
                lacking = "target" if source else "source"
                self._reading.problem(f"This link has no {lacking}.", row, self._roles[lacking])
            elif (source or target) and not after_gap and not self._is_remark(row):
                lone.append((self._participant(row, name, required=False), row))
        for participant, row in lone:
            if participant:
                by_map.setdefault(participant, []).append(row)
        limits.MAPS.check(len(by_map), sheet.place())
        return {participant: sorted(rows) for participant, rows in by_map.items()}

    def _weight_is_split(self, row: int, overlong: bool) -> bool:
        """Whether 0,5 became a weight of 0, with the 5 in a column that happened to be blank."""
        if self._sheet.name or self._cell(row, "weight").lstrip("+-−") != "0":
            return False
        following = self._roles["weight"] + 1
        spilt = overlong or following == self._roles.get("notes")
        return spilt and self._sheet.cell(row, following).isdecimal()

    def _is_remark(self, row: int) -> bool:
        """A last line of text that has none of the table's separators."""
        return row == len(self._sheet.rows) - 1 and len(self._sheet.rows[row]) == 1

    def _is_total(self, row: int) -> bool:
        ends = self._cell(row, "source"), self._cell(row, "target")
        return not all(ends) and bool(self._cell(row, "weight"))

    def _participant(self, row: int, default: str, required: bool = True) -> str:
        if "participant" not in self._roles or self._header is None:
            return default
        name = clean_name(self._cell(row, "participant"))
        if not name and required:
            text = "This link has no participant."
            self._reading.problem(text, row, self._roles["participant"])
        return f"{self._cell(self._header, 'participant')} {name}" if name.isdecimal() else name

    def _read_map(self, name: str, rows: list[int], monitor: Monitor) -> CognitiveMap:
        index_of, texts, respelled = self._concepts(rows, monitor)
        draft = Draft(self._reading, self._options, texts)
        for text, (row, role) in respelled.items():
            kept = quoted(draft.names[index_of[text]])
            draft.note(f"{quoted(text)} was read as {kept}.", (row, self._roles[role]))
        for done, row in enumerate(rows):
            if done % 500 == 0:
                monitor.progress(done / len(rows))
            ends = self._cell(row, "source"), self._cell(row, "target")
            if all(ends):
                self._read_link(draft, row, index_of[ends[0]], index_of[ends[1]])
        return draft.finish(name)

    def _concepts(
        self, rows: list[int], monitor: Monitor
    ) -> tuple[dict[str, int], list[str], dict[str, tuple[int, str]]]:
        """Names that differ only in case are one concept, unless each has a row to itself."""
        first_seen: dict[str, tuple[int, str]] = {}
        declared = set()
        for row in rows:
            monitor.check()
            ends = {role: text for role in ("source", "target") if (text := self._cell(row, role))}
            for role, text in ends.items():
                first_seen.setdefault(text, (row, role))
                if len(ends) == 1:
                    declared.add(clean_name(text))
        twins = Counter(name.casefold() for name in declared)
        by_key: dict[str, int] = {}
        index_of: dict[str, int] = {}
        names: list[str] = []
        respelled = {}
        for text, place in first_seen.items():
            monitor.check()
            name = clean_name(text)
            key = name if name in declared and twins[name.casefold()] > 1 else name.casefold()
            index_of[text] = by_key.setdefault(key, len(names))
            if index_of[text] == len(names):
                names.append(name)
            elif name != names[index_of[text]]:
                respelled[text] = place
        return index_of, names, respelled

    def _read_link(self, draft: Draft, row: int, source: int, target: int) -> None:
        cell = (row, self._roles.get("weight", self._roles.get("sign")))
        weight: float | None = 1.0
        if "weight" in self._roles:
            weight = draft.weight(self._cell(row, "weight"), source, target, cell)
            if row == len(self._sheet.rows) - 1 and len(self._sheet.rows[row]) <= (cell[1] or 0):
                draft.problem(ENDS_EARLY, cell)
        text = self._cell(row, "sign")
        if weight and (text or "weight" not in self._roles):
            sign = _SIGNS.get(text.casefold())
            if sign is None or (sign > 0 and weight < 0):
                fault = "is not + or −" if sign is None else "contradicts its weight"
                text = f"The sign of {draft.label(source, target)}, {quoted(text)}, {fault}."
                draft.problem(text, (row, self._roles["sign"]))
                return
            weight = sign * abs(weight)
        confidence, notes = self._cell(row, "confidence"), self._cell(row, "notes")
        draft.link(source, target, weight, cell, confidence, notes)


def edge_table(maps: Sequence[CognitiveMap]) -> tuple[list[str], Iterator[list[Any]]]:
    """Several maps get a participant column. A row with only a source declares a concept."""
    several = len(maps) > 1
    details = [
        detail
        for detail in ("confidence", "notes")
        if any(getattr(link, detail) for each in maps for link in each.links)
    ]

    def rows() -> Iterator[list[Any]]:
        for each in maps:
            owner = [each.name] * several
            for link in each.links:
                ends = [each.concept(end).name for end in link.key]
                yield [*owner, *ends, link.weight, *(getattr(link, name) for name in details)]
            linked = {end for link in each.links for end in link.key}
            spellings = Counter(name.casefold() for name in each.names)
            for concept in each.concepts:
                if concept.id not in linked or spellings[concept.name.casefold()] > 1:
                    yield [*owner, concept.name] + [""] * (2 + len(details))

    return ["participant"] * several + ["source", "target", "weight", *details], rows()
