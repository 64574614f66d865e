"""Reads files as people save them. Plug-ins use this for every file, and know only their own formats."""

from statesearch.reading.files import Line, Text, exists, read_bytes, read_text, text_or_inline
from statesearch.reading.numbers import Decimals, is_number, read_numbers, whole_number
from statesearch.reading.table import Table, read_table

__all__ = [
    "Decimals",
    "Line",
    "Table",
    "Text",
    "exists",
    "is_number",
    "read_bytes",
    "read_numbers",
    "read_table",
    "read_text",
    "text_or_inline",
    "whole_number",
]
