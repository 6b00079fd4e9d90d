"""Parsing and writing XML, for the formats that use it."""

import re
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from ...engine.monitor import Monitor
from ..tables.sheet import Origin

_CHUNK = 200_000
_DECLARATION = re.compile(r"<\?xml\s[^>]*\?>")
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def parse_xml(text: str, origin: Origin, monitor: Monitor) -> Element:
    # The text is decoded already, and editors leave blank lines before the declaration.
    text = _DECLARATION.sub("", text[:2000], 1) + text[2000:]
    parser = DefusedXMLParser(target=ElementTree.TreeBuilder())
    try:
        for start in range(0, len(text), _CHUNK):
            monitor.progress(start / len(text))
            parser.feed(text[start : start + _CHUNK])
        root: Element = parser.close()
    except DefusedXmlException as error:
        raise origin.error("it declares XML entities, which are refused.") from error
    except (ElementTree.ParseError, ValueError) as error:
        raise origin.error(f"its XML is damaged or cut short ({error}).") from error
    return root


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def add_element(parent: Element, tag: str, text: object = None, **attributes: str) -> Element:
    element = ElementTree.SubElement(parent, tag, attributes)
    element.text = None if text is None else str(text)
    return element


def xml_bytes(root: Element) -> bytes:
    ElementTree.indent(root)
    text = ElementTree.tostring(root, "unicode", short_empty_elements=False)
    text = _FORBIDDEN.sub("", text).replace("\r", "&#13;")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n'.encode()
