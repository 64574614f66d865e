import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from statesearch.compiler.ir import builds, llvm
from statesearch.engine import compiling
from statesearch.engine.compiled import program

settings.register_profile(
    "quick",
    max_examples=100,
    deadline=None,
    derandomize=True,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile("long", settings.get_profile("quick"), max_examples=3000, derandomize=False)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))
ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("STATESEARCH_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "data" in getattr(item, "fixturenames", ()):  # the public benchmark files are big
            item.add_marker(pytest.mark.long)


def pytest_addoption(parser):
    parser.addoption("--best-builds", action="store_true", help="optimise all compiled code, as users get it")


@pytest.fixture(scope="session", autouse=True)
def quick_builds(request):
    """Most of the tests' time would go on LLVM's optimising."""
    build = llvm.object_code
    with pytest.MonkeyPatch.context() as patch:
        if not request.config.getoption("--best-builds"):
            patch.setattr(llvm, "object_code", lambda texts, exports, is_quick: build(texts, exports, True))
        yield


def skip_unless(condition, reason):
    if not condition:
        (pytest.fail if os.environ.get("STATESEARCH_NO_SKIPS") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def data():
    folder = Path(os.environ.get("STATESEARCH_DATA", ROOT.parent / "shared" / "data"))
    skip_unless(folder.is_dir(), "the public benchmark files are not in STATESEARCH_DATA")
    return folder


@pytest.fixture(params=["python", "compiled"])
def engine(request):
    return request.param


@pytest.fixture
def write(tmp_path):
    def written(name, content):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return str(path)

    return written


def command(*arguments):
    return [sys.executable, "-m", "statesearch", *map(str, arguments)]


@pytest.fixture
def cli(tmp_path):
    def run(*arguments, status=0, **options):
        done = subprocess.run(
            command(*arguments), capture_output=True, encoding="utf-8", cwd=tmp_path, timeout=200, **options
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done

    return run


@pytest.fixture
def new_histories():
    """As in a new process, no class has searched or been compiled."""
    compiling.history_of.cache_clear()
    yield
    compiling.history_of.cache_clear()


@pytest.fixture
def eager(monkeypatch, new_histories):
    """Make `auto` compile at its first chance, and wait for the quick build."""
    monkeypatch.setattr(compiling.Compilation, "is_due", lambda self: True)
    monkeypatch.setattr(compiling, "_GRANTED", 100)
    monkeypatch.setattr(program, "_GRANTED", 100)
    monkeypatch.setattr(builds, "_cores", lambda: 1)
