"""The folder of compiled code and tables. Any file in it may be deleted at any time."""

import contextlib
import hashlib
import mmap
import os
import tempfile
import zlib
from collections.abc import Iterator
from pathlib import Path

_MOST_FILES = {"code": 400, "tables": 100}
_MOST_BYTES = {"code": 200 << 20, "tables": 8 << 30}
_CHECKSUM = 4


def digest(*parts: object) -> str:
    """A name for an entry, from everything that the entry depends on."""
    total = hashlib.sha256()
    for part in parts:
        data = part if isinstance(part, bytes | memoryview) else repr(part).encode()
        total.update(hashlib.sha256(data).digest())
    return total.hexdigest()[:40]


def folder(shelf: str) -> Path:
    import platformdirs

    return Path(os.environ.get("STATESEARCH_CACHE") or platformdirs.user_cache_dir("statesearch")) / shelf


def _path(shelf: str, key: str) -> Path:
    return folder(shelf) / f"{key}.statesearch"


def has(shelf: str, key: str) -> bool:
    return os.path.isfile(_path(shelf, key))


def size(shelf: str, key: str) -> int:
    """Zero if there is no such entry."""
    try:
        return os.path.getsize(_path(shelf, key))
    except OSError:
        return 0


def has_any(shelf: str, start_of_key: str) -> bool:
    return any(folder(shelf).glob(f"{start_of_key}*.statesearch"))


def load(shelf: str, key: str) -> memoryview | None:
    """Map an entry into memory. A missing or damaged one is None."""
    try:
        with _path(shelf, key).open("rb") as file:
            whole = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
    except (OSError, ValueError):
        return None
    if _checksum(key, whole[:-_CHECKSUM]) != whole[-_CHECKSUM:]:
        return None
    with contextlib.suppress(OSError):
        os.utime(_path(shelf, key))
    return whole[:-_CHECKSUM]


def store(shelf: str, key: str, *pieces: bytes | memoryview) -> None:
    """Write an entry atomically. Where the folder is read-only or full, go without."""
    with contextlib.suppress(OSError):
        folder(shelf).mkdir(parents=True, exist_ok=True, mode=0o700)
        handle, draft = tempfile.mkstemp(dir=folder(shelf), suffix=".statesearch")
        try:
            with open(handle, "wb") as file:
                file.writelines([*pieces, _checksum(key, *pieces)])
            os.replace(draft, _path(shelf, key))
        finally:
            Path(draft).unlink(missing_ok=True)
        _evict(shelf)


@contextlib.contextmanager
def building(shelf: str, key: str) -> Iterator[None]:
    """Wait for any other process that is building this entry, so that the work is done once."""
    import filelock

    lock = folder(shelf) / f"{key}.lock"
    with contextlib.ExitStack() as stack:
        with contextlib.suppress(OSError):
            folder(shelf).mkdir(parents=True, exist_ok=True, mode=0o700)
            stack.enter_context(filelock.FileLock(lock))
        yield
    with contextlib.suppress(OSError):  # whoever is still waiting for it will find the entry
        lock.unlink()


def _checksum(key: str, *pieces: bytes | memoryview) -> bytes:
    total = zlib.crc32(key.encode())
    for piece in pieces:
        total = zlib.crc32(piece, total)
    return total.to_bytes(_CHECKSUM, "little")


def _evict(shelf: str) -> None:
    """Delete the entries that were used longest ago, once there are too many."""
    entries = [(path.stat(), path) for path in folder(shelf).glob("*.statesearch")]
    total = 0
    for count, (status, path) in enumerate(sorted(entries, key=lambda entry: -entry[0].st_mtime)):
        total += status.st_size
        if count >= _MOST_FILES[shelf] or (count and total > _MOST_BYTES[shelf]):
            path.unlink(missing_ok=True)
