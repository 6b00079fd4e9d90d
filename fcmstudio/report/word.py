"""A report as a Word document, with Word's own headings, captions and tables."""

import io
from collections.abc import Callable
from datetime import UTC, datetime

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement, parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Emu, Mm, Pt, RGBColor
from docx.text.paragraph import Paragraph as WordParagraph

from ..engine.monitor import Monitor
from .document import (
    Block,
    Heading,
    Illustration,
    Listing,
    Paragraph,
    ReportDocument,
    column_widths,
)

#: The width of the text and of figures, in millimetres.
TEXT_WIDTH = 170
_PAPERS = {"A4": (210, 297), "Letter": (215.9, 279.4)}
_TALLEST_FIGURE = Mm(195)
_INK, _MUTED, _WARNING = map(RGBColor.from_string, ("1C222B", "5D6675", "7A4F00"))
_STYLES = {"plain": "Normal"} | {
    style: style.capitalize() for style in ("note", "warning", "code", "reference")
}
_CONTENTS = "toc 1", "toc 2"
_RULE = 'w:val="single" w:sz="6" w:color="1C222B"'
#: As journals set tables: a rule above, one under the headings, and one below.
_TABLE_STYLE = f"""
<w:style {nsdecls("w")} w:type="table" w:customStyle="1" w:styleId="ThreeRules">
  <w:name w:val="Three Rules"/><w:basedOn w:val="TableNormal"/>
  <w:tblPr><w:tblBorders><w:top {_RULE}/><w:bottom {_RULE}/></w:tblBorders></w:tblPr>
  <w:tblStylePr w:type="firstRow">
    <w:tcPr><w:tcBorders><w:bottom {_RULE}/></w:tcBorders></w:tcPr>
  </w:tblStylePr>
</w:style>"""
#: A cell's margins, in millimetres.
_PADDING = 5


def docx_bytes(
    report: ReportDocument, paper: str, draw: Callable[[Illustration], bytes], monitor: Monitor
) -> bytes:
    """``draw`` gives a figure as PNG."""
    document = docx.Document()
    _set_up(document, report, paper)
    document.add_heading(report.title, 0)
    document.add_paragraph(report.subtitle, "Note")
    _add_contents(document, report.contents)
    for done, block in enumerate(report.blocks):
        monitor.progress(done / len(report.blocks))
        if isinstance(block, Paragraph):
            following = next((b for b in report.blocks[done:] if type(b) is not Paragraph), None)
            paragraph = document.add_paragraph(block.text, _STYLES[block.style])
            introduces = isinstance(following, Listing | Illustration) and block.style == "plain"
            paragraph.paragraph_format.keep_with_next = introduces or None
        else:
            _add(document, block, draw)
    document.save(content := io.BytesIO())
    return content.getvalue()


def _set_up(document: Document, report: ReportDocument, paper: str) -> None:
    about = document.core_properties
    about.title, about.author, about.comments = report.title[:255], "", ""
    about.created = about.modified = datetime.now(UTC)
    (page,), (width, height) = document.sections, _PAPERS[paper]
    page.page_width, page.page_height = Mm(width), Mm(height)
    page.left_margin = page.right_margin = Mm((width - TEXT_WIDTH) / 2)
    page.top_margin = page.bottom_margin = Mm(22)
    footer = page.footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
    _add_field(footer, "PAGE", "1")
    styles = document.styles
    for name in ("Note", "Warning", "Code", "Reference", "Table Text", "Table Heading", *_CONTENTS):
        styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = styles["Normal"]
    for name, size, ink, bold, before, after in (
        ("Normal", 10, _INK, False, 0, 6),
        ("Heading 1", 16, _INK, True, 20, 6),
        ("Heading 2", 13, _INK, True, 14, 4),
        ("Heading 3", 11, _INK, True, 10, 3),
        ("Caption", 9, _INK, False, 6, 6),
        ("Note", 9, _MUTED, False, 0, 6),
        ("Warning", 10, _WARNING, False, 0, 6),
        ("Code", 8, _INK, False, 0, 6),
        ("toc 1", 10, _INK, True, 3, 0),
        ("toc 2", 10, _INK, False, 0, 0),
        ("Table Text", 8, _INK, False, 1, 1),
        ("Table Heading", 8, _INK, True, 1, 1),
    ):
        font, spacing = styles[name].font, styles[name].paragraph_format
        font.size, font.color.rgb, font.bold = Pt(size), ink, bold
        spacing.space_before = Pt(before)
        spacing.space_after = Pt(after)
        spacing.line_spacing = 1.05
    # Every system has these fonts, or twins of the same widths.
    for name in ("Normal", "Title", "Heading 1", "Heading 2", "Heading 3", "Code"):
        styles[name].font.name = "Courier New" if name == "Code" else "Arial"
        for theme_font in ("w:asciiTheme", "w:hAnsiTheme"):  # which would come first
            styles[name].element.rPr.rFonts.attrib.pop(qn(theme_font), None)
    styles.element.append(parse_xml(_TABLE_STYLE))
    hanging = styles["Reference"].paragraph_format
    hanging.left_indent, hanging.first_line_indent = Mm(8), Mm(-8)


def _add_field(paragraph: WordParagraph, instruction: str, shown: str) -> None:
    field = OxmlElement("w:fldSimple", {qn("w:instr"): instruction})
    field.append(paragraph.add_run(shown)._r)
    paragraph._p.append(field)


def _add_contents(document: Document, headings: list[Heading]) -> None:
    """As a field, which Word's Update Table gives page numbers."""
    lines = [document.add_paragraph(f"{h.number}  {h.text}", f"toc {h.level}") for h in headings]
    begin, separate, end = (
        OxmlElement("w:fldChar", {qn("w:fldCharType"): part})
        for part in ("begin", "separate", "end")
    )
    instruction = OxmlElement("w:instrText")
    instruction.text = 'TOC \\o "1-2" \\h'
    lines[0].runs[0]._r[:0] = begin, instruction, separate
    lines[-1].add_run()._r.append(end)


def _add_caption(document: Document, block: Listing | Illustration) -> WordParagraph:
    """Numbered by a field, so that Word can renumber it and refer to it."""
    kind, number = block.label.split()
    caption = document.add_paragraph(f"{kind} ", "Caption")
    _add_field(caption, f"SEQ {kind} \\* ARABIC", number)
    caption.add_run(f". {block.caption}")
    return caption


def _add(document: Document, block: Block, draw: Callable[[Illustration], bytes]) -> None:
    match block:
        case Heading():
            document.add_heading(f"{block.number}  {block.text}".strip(), block.level)
        case Listing():
            _add_table(document, block)
        case Illustration():
            holder = document.add_paragraph()
            holder.alignment = WD_ALIGN_PARAGRAPH.CENTER
            holder.paragraph_format.keep_with_next = True
            picture = holder.add_run().add_picture(io.BytesIO(draw(block)), Mm(TEXT_WIDTH))
            scale = min(1, _TALLEST_FIGURE / picture.height)
            picture.width, picture.height = (
                Emu(round(scale * side)) for side in (picture.width, picture.height)
            )
            picture._inline.docPr.set("descr", block.caption)
            _add_caption(document, block)


def _width(letter: str) -> float:
    """In millimetres, at most, in a table's bold type. Word lays the text out itself."""
    if letter in "fijlrtI .,:;'()-/":
        return 1.05
    if letter in "mwMW%" or letter >= "\u2e80":  # where the square scripts of East Asia begin
        return 2.85
    return 2.2 if letter.isupper() else 1.75


def _add_table(document: Document, listing: Listing) -> None:
    if listing.headers:
        _add_caption(document, listing).paragraph_format.keep_with_next = True
    widths = column_widths(listing, TEXT_WIDTH, _PADDING, lambda text, _: sum(map(_width, text)))
    table = document.add_table(0, len(widths), "Three Rules" if listing.headers else None)
    table.autofit = False
    for column, width in zip(table.columns, widths, strict=True):
        column.width = Mm(width)
    # By id, since finding a style by its name for every cell is slow.
    plain, bold = (document.styles[f"Table {name}"].style_id for name in ("Text", "Heading"))
    rows = [listing.headers, *listing.rows] if listing.headers else listing.rows
    for place, texts in enumerate(rows):
        row, heading = table.add_row(), texts is listing.headers
        for flag in ("w:cantSplit", "w:tblHeader")[: 1 + heading]:
            row._tr.get_or_add_trPr().append(OxmlElement(flag))
        for cell, text, numeric in zip(row.cells, texts, listing.numeric, strict=True):
            paragraph = cell.paragraphs[0]
            paragraph._p.style = bold if heading else plain
            paragraph.add_run(text)
            if numeric:
                paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT
                paragraph.paragraph_format.right_indent = Mm(1)
            if place < 2 < len(rows):
                paragraph.paragraph_format.keep_with_next = True
    document.add_paragraph(style="Table Text")
