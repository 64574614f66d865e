import json
import os
import subprocess

import pytest

from statesearch import cache
from tests.conftest import command

SOLVE = command("solve", "tiles", "8 6 7 2 5 4 3 0 1", "--engine", "compiled", "--json")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("STATESEARCH_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_two_processes_compile_at_once_and_a_cut_file_is_made_again(folder):
    processes = [subprocess.Popen(SOLVE, stdout=subprocess.PIPE) for _ in range(2)]
    assert [json.loads(process.communicate()[0])["cost"] for process in processes] == [31, 31]
    sizes = {path: path.stat().st_size for path in folder.glob("code/*.statesearch")}
    assert len(sizes) == 3  # the kernel's text, the code, and the mark of the class
    for path, size in sizes.items():
        os.truncate(path, size // 2)
    assert json.loads(subprocess.check_output(SOLVE))["cost"] == 31
    assert all(path.stat().st_size > size * 0.9 for path, size in sizes.items())


def test_a_cache_that_cannot_be_written_is_done_without(folder):
    folder.write_text("a file is in the way, even of root")
    assert json.loads(subprocess.check_output(SOLVE))["cost"] == 31


def test_a_changed_byte_or_another_name_spoils_an_entry(folder):
    cache.store("tables", "one", b"content")
    assert cache.load("tables", "one") == b"content"
    path = folder / "tables" / "one.statesearch"
    path.with_stem("two").write_bytes(path.read_bytes())
    path.write_bytes(b"C" + path.read_bytes()[1:])
    assert cache.load("tables", "one") is cache.load("tables", "two") is None


def test_the_oldest_entries_go_and_other_files_stay(folder, monkeypatch):
    monkeypatch.setitem(cache._MOST_FILES, "code", 3)
    (folder / "code").mkdir(parents=True)
    (folder / "code" / "mine.txt").write_text("not the cache's")
    for k in range(6):
        cache.store("code", str(k), b"x")
        os.utime(folder / "code" / f"{k}.statesearch", (k, k))
    assert sorted(path.stem for path in (folder / "code").iterdir()) == ["3", "4", "5", "mine"]


def test_other_sources_or_another_machine_get_other_code(monkeypatch):
    from statesearch.compiler.ir import native
    from statesearch.engine.compiled.program import _source_key

    here = _source_key.__wrapped__()
    monkeypatch.setattr(native, "machine_key", lambda: "another LLVM")
    assert _source_key.__wrapped__() != here
