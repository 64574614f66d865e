"""Tells binary formats by their first bytes, so that a reader can take one or refuse it by name."""

import re

_PICTURES = {
    "PNG": rb"\x89PNG",
    "JPEG": rb"\xff\xd8\xff",
    "GIF": rb"GIF8[79]a",
    "BMP": rb"BM.{4}\0{4}",
    "TIFF": rb"II\*\0|MM\0\*",
    "WebP": rb"RIFF.{4}WEBP",
    "Netpbm": rb"P[1-6](\s|#[^\n]*\n)+[0-9]+(\s|#[^\n]*\n)+[0-9]+\s",
}
_OTHERS = {
    "an Excel workbook": rb"PK\x03\x04.*\bxl/",
    "an OpenDocument file": rb"PK\x03\x04.*opendocument",
    "a ZIP archive": rb"PK\x03\x04",
    "an old Microsoft Office file": rb"\xd0\xcf\x11\xe0",
    "a bzip2 archive": rb"BZh[1-9]1AY",
    "an xz archive": rb"\xfd7zXZ",
    "a NumPy array": rb"\x93NUMPY",
    "a Python pickle": rb"\x80[\x02-\x05]",
    "Parquet": rb"PAR1\x15",
    "HDF5": rb"\x89HDF",
    "a MATLAB file": rb"MATLAB \d\.\d MAT-file",
    "an SQLite database or a GeoPackage": rb"SQLite format 3\0",
    "a shapefile": rb"\0\0\x27\x0a",
    "OpenStreetMap PBF": rb".{6}OSMHeader",
    "PDF": rb"%PDF-",
}


def _first_match(patterns: dict[str, bytes], data: bytes) -> str | None:
    head = data[:4000]
    return next((name for name, pattern in patterns.items() if re.match(pattern, head, re.DOTALL)), None)


def picture_format(data: bytes) -> str | None:
    return _first_match(_PICTURES, data)


def binary_format(data: bytes) -> str | None:
    """Its name, as it would stand after "this is"."""
    picture = None if re.match(rb"P[1-6] ", data) else picture_format(data)  # that may be a row of a table
    return f"a {picture} picture" if picture else _first_match(_OTHERS, data)
