"""Writes a user's file whole or not at all."""

import os
import shutil
import uuid
from collections.abc import Mapping
from pathlib import Path


def save(path: str | os.PathLike[str], content: bytes) -> None:
    save_all({Path(path): content})


def save_all(contents: Mapping[Path, bytes]) -> None:
    """Write a draft of each file beside it, and replace the old files only once every draft is whole."""
    drafts: dict[Path, Path] = {}
    try:
        for path, content in contents.items():
            try:
                if _is_stream(path):
                    path.write_bytes(content)
                    continue
                target = path.resolve()  # a link stays a link
                drafts[target] = target.with_name(f".draft-{uuid.uuid4().hex[:12]}")
                _write_draft(drafts[target], target, content)
            except OSError as error:
                error.filename = str(path)  # the draft's name would mean nothing to the user
                raise
        for target, draft in drafts.items():
            os.replace(draft, target)
    finally:
        for draft in drafts.values():
            if os.path.exists(draft):
                draft.unlink()


def _is_stream(path: Path) -> bool:
    """A pipe, a device or standard output cannot be replaced."""
    return path.exists() and (not path.is_file() or str(path).startswith(("/dev/stdout", "/dev/fd/")))


def _write_draft(draft: Path, target: Path, content: bytes) -> None:
    with draft.open("xb") as file:
        if target.exists():
            target.open("ab").close()  # this raises if the old file is read-only
            shutil.copymode(target, draft)
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
