"""Reads XML."""

import re
import unicodedata
from typing import TYPE_CHECKING

from statesearch.reading.files import Text

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

_FIRST_ELEMENT = re.compile(
    r"\s*(?:<\?.*?\?>\s*|<!--.*?-->\s*|<!DOCTYPE[^>]*>\s*)*+<(?:\w+:)?(\w+)", re.DOTALL
)
_XML = re.compile(r"\s*<(\?xml|!--|!DOCTYPE|\w+(\s+[\w:]+=|>\s*<))", re.IGNORECASE)


def xml_root(text: Text) -> str | None:
    """The name of the outermost element, in lower case; None if this is not XML."""
    if not _XML.match(text.content, 0, 1000):
        return None
    head = text.content[:100_000]
    found = _FIRST_ELEMENT.match(head) or re.search(r"\]>\s*<(\w+)", head)
    return found[1].lower() if found else ""


def read_xml(text: Text) -> "Element":
    from xml.etree import ElementTree

    if "<!ENTITY" in text.content:
        raise text.error(None, "this XML defines entities, which its format has no need of; remove them")
    try:
        return ElementTree.fromstring(unicodedata.normalize("NFC", text.content).lstrip())
    except ElementTree.ParseError as error:
        raise text.error(error.position[0], f"this is not well-formed XML ({error})") from None
