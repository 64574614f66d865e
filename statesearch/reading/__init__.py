"""Reads files as people save them. Plug-ins use this for every file, and know only their own formats."""

from statesearch.reading.binary import picture_format
from statesearch.reading.files import (
    Line,
    Text,
    as_text,
    exists,
    inline_text,
    read_bytes,
    read_text,
    read_unpacked,
    text_or_inline,
)
from statesearch.reading.markup import read_xml, xml_root
from statesearch.reading.numbers import Decimals, is_number, read_numbers, two_numbers, whole_number
from statesearch.reading.table import Table, read_table

__all__ = [
    "Decimals",
    "Line",
    "Table",
    "Text",
    "as_text",
    "exists",
    "inline_text",
    "is_number",
    "picture_format",
    "read_bytes",
    "read_numbers",
    "read_table",
    "read_text",
    "read_unpacked",
    "read_xml",
    "text_or_inline",
    "two_numbers",
    "whole_number",
    "xml_root",
]
