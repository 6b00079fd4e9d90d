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
    if "xmlns:isee" not in text:  # xmutil, which converts Vensim models, does not declare it
        text = text.replace("<xmile ", '<xmile xmlns:isee="isee" ', 1)
    parser = DefusedXMLParser(target=ElementTree.TreeBuilder())
    try:
        for chunk in monitor.chunks(len(text), _CHUNK):
            parser.feed(text[chunk])
        root: Element = parser.close()
    except DefusedXmlException as error:
        raise origin.error("it declares XML entities, which are refused.") from error
    except (ElementTree.ParseError, ValueError) as error:
        raise origin.error(f"its XML is damaged or cut short ({error}).") from error
    return root


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def writable(text: str) -> str:
    """Without the characters that XML cannot hold."""
    return _FORBIDDEN.sub("", text)


def add_element(parent: Element, tag: str, /, **fields: object) -> Element:
    """With a child that holds the text of each field."""
    element = ElementTree.SubElement(parent, tag)
    for name, value in fields.items():
        ElementTree.SubElement(element, name).text = writable(str(value))
    return element
