"""From a file's name to its lines."""

import gzip
import io
import os
import re
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from attrs import frozen

from statesearch.errors import InputError
from statesearch.reading.binary import binary_format

MOST_BYTES = 2 << 30  # the 24 million nodes of the USA road network take 1.4 GB
_MOST_PACKING = 200  # real files shrink less; a gzip bomb shrinks a thousand times
_ENCODINGS = {"sloppy-windows-1252": "Windows-1252", "macroman": "Mac Roman", "utf-16": "UTF-16"}
_DECLARED_ENCODING = re.compile(rb"""(?i)\s*<\?xml[^>]*\sencoding\s*=\s*["'](?!utf)([\w.-]+)""")

_archive: ContextVar[dict[str, bytes] | None] = ContextVar("archive", default=None)
_sealed: ContextVar[bool] = ContextVar("sealed", default=False)
_base: ContextVar[str] = ContextVar("base", default="")


@contextmanager
def relative_to(folder: str) -> Iterator[None]:
    """Look for files from this folder, not from the current one."""
    token = _base.set(folder)
    try:
        yield
    finally:
        _base.reset(token)


def full_path(path: str) -> str:
    return os.path.abspath(os.path.join(_base.get(), path))


@contextmanager
def archived(files: dict[str, bytes]) -> Iterator[None]:
    """Keep a copy of each file that is read."""
    token = _archive.set(files)
    try:
        yield
    finally:
        _archive.reset(token)


def seal(files: dict[str, bytes], folder: str) -> None:
    """Take these copies for the disk. That is how a worker elsewhere loads the same instances."""
    _archive.set(files)
    _sealed.set(True)
    _base.set(folder)


def exists(path: str) -> bool:
    return path in (_archive.get() or ()) or (
        not _sealed.get() and (path == "-" or os.path.exists(full_path(path)))
    )


def read_bytes(path: str) -> bytes:
    """A file, or standard input for `-`, as it is stored."""
    archive = _archive.get()
    if archive is not None and path in archive:
        return archive[path]
    try:
        if path != "-" and os.stat(full_path(path)).st_size > MOST_BYTES:
            raise _too_big(path)
        with open(sys.stdin.fileno() if path == "-" else full_path(path), "rb", closefd=path != "-") as file:
            data = _read_all(file, path, MOST_BYTES)
    except (OSError, ValueError) as error:
        if isinstance(error, InputError):
            raise
        raise InputError(f"{path}: {getattr(error, 'strerror', None) or error}") from None
    if archive is not None:
        archive[path] = data
    return data


def _read_all(file: io.BufferedIOBase, path: str, most: int) -> bytes:
    parts, size = [], 0
    while part := file.read(1 << 22):
        parts.append(part)
        size += len(part)
        if size > most:
            raise _too_big(path)
    return b"".join(parts)


def _too_big(path: str) -> InputError:
    return InputError(
        f"{path}: too big; the limit is 2 GB, and {_MOST_PACKING} times its own size for a gzip file"
    )


class Line(NamedTuple):
    number: int
    text: str


@frozen
class Text:
    """A file's text with every line ending made a newline. `name` is empty for text given inline."""

    name: str
    content: str
    notes: tuple[str, ...] = ()  # how it was read, if it is not UTF-8; a loader passes these on

    def lines(self, comments: tuple[str, ...] = ()) -> list[Line]:
        """The lines that hold something, without trailing space."""
        numbered = (Line(number, line.rstrip()) for number, line in enumerate(self.content.split("\n"), 1))
        return [
            line
            for line in numbered
            if line.text.strip(",;\t ") and not line.text.lstrip().startswith(comments)
        ]

    def error(self, line: int | None, message: str) -> InputError:
        where = f"{self.name}:{line}: " if line else f"{self.name}: "
        return InputError(where + message if self.name else message)

    @contextmanager
    def at(self, line: int | None) -> Iterator[None]:
        """Put this place before the message of any `InputError`."""
        try:
            yield
        except InputError as error:
            raise self.error(line, str(error)) from None


def read_unpacked(path: str) -> bytes:
    """As `read_bytes`, gzipped or not."""
    data = read_bytes(path)
    if not data.startswith(b"\x1f\x8b"):
        return data
    most = min(MOST_BYTES, max(_MOST_PACKING * len(data), 80 << 20))
    try:
        return _read_all(gzip.GzipFile(fileobj=io.BytesIO(data)), _name_of(path), most)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{_name_of(path)}: the file is damaged ({error})") from None


def _name_of(path: str) -> str:
    return "standard input" if path == "-" else path


def read_text(path: str | os.PathLike[str]) -> Text:
    """UTF-8, UTF-16 or Windows text, or XML in the encoding that it declares; gzipped or not."""
    return as_text(os.fspath(path), read_unpacked(os.fspath(path)))


def as_text(path: str, data: bytes) -> Text:
    import ftfy

    name = _name_of(path)
    if kind := binary_format(data):
        raise InputError(f"{name}: this is {kind}, which is not read here; save it as plain text or CSV")
    try:
        if declared := _DECLARED_ENCODING.match(data):
            return Text(name, _tidy(data.decode(declared[1].decode())))
        content, encoding = ftfy.guess_bytes(data)
    except (UnicodeError, LookupError) as error:
        raise InputError(f"{name}: the file is damaged ({error})") from None
    if "\0" in content:
        raise InputError(f"{name}: this is not text; save it as plain text or CSV, in UTF-8")
    if encoding.startswith("utf-8"):
        return Text(name, _tidy(content))
    note = f"{name}: this is not UTF-8, so it was read as {_ENCODINGS.get(encoding, encoding)}"
    return Text(name, _tidy(content), (note,))


def _tidy(content: str) -> str:
    content = content.removeprefix("\ufeff").removesuffix("\x1a").replace("\xa0", " ")
    return content.replace("\r\n", "\n").replace("\r", "\n")


def text_or_inline(source: str, is_inline: Callable[[str], object]) -> Text:
    """A file's text; or, if it is no file and looks like a board, the argument, with `/` ending a row."""
    return inline_text(source, is_inline) or read_text(source)


def inline_text(source: str, is_inline: Callable[[str], object]) -> Text | None:
    if exists(source) or re.search(r"\.[a-z]{2,7}$", source) or not is_inline(source):
        return None
    return Text("", _tidy(source).replace("/", "\n"))
