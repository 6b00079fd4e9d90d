"""HTML tables, which Mental Modeler and others save under the suffix .xls."""

from html.parser import HTMLParser

from ...engine import limits
from ...engine.monitor import Monitor
from .sheet import Origin, SheetReader

_WIDEST_SPAN = 1000


class _Parser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.tables: list[list[list[str]]] = []
        self.open_tables = 0
        self.cells = 0
        self._cell: int | None = None

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "table":
            self.tables.append([])
            self.open_tables += 1
            self._cell = None
        elif tag == "tr" and self.tables:
            self.tables[-1].append([])
            self._cell = None
        elif tag in ("td", "th") and self.tables and self.tables[-1]:
            row = self.tables[-1][-1]
            span = (dict(attrs).get("colspan") or "")[:5]
            width = min(max(int(span), 1), _WIDEST_SPAN) if span.isdecimal() else 1
            self._cell = len(row)
            row.extend([""] * width)
            self.cells += width
        elif tag == "br":
            self.handle_data("\n")

    def handle_endtag(self, tag: str) -> None:
        if tag in ("td", "th", "tr", "table"):
            self._cell = None
        if tag == "table":
            self.open_tables -= 1

    def handle_data(self, data: str) -> None:
        if self._cell is not None:
            self.tables[-1][-1][self._cell] += data


def web_tables(text: str, file: str, monitor: Monitor) -> list[SheetReader]:
    origin = Origin(file)
    parser = _Parser()
    try:
        for chunk in monitor.chunks(len(text), 50_000):
            parser.feed(text[chunk])
            limits.CELLS.check(parser.cells, f"{origin.place()}, so far,")
    except AssertionError as error:  # how html.parser refuses a broken declaration
        raise origin.error(f"its HTML is damaged ({error}).") from error
    if not parser.tables:
        raise origin.error("this HTML or XML holds no table. Save it as XLSX or CSV.")
    if parser.open_tables > 0:
        raise origin.error("its table never ends. The file may be cut short.")
    return [
        SheetReader(
            Origin(file, f"Table {number}") if len(parser.tables) > 1 else origin,
            [tuple(map(str.strip, row)) for row in rows],
        )
        for number, rows in enumerate(parser.tables, 1)
    ]
