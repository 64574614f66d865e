import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from statesearch.compiler.data import effort
from statesearch.engine.compiled import program
from statesearch.engine.history import Policy, Records, current_records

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
def eager(monkeypatch):
    """Make `auto` compile at its first chance."""
    monkeypatch.setattr(program.Program, "seconds_to_load", lambda self: 0)
    monkeypatch.setattr(effort, "seconds_to_pack", lambda value: 0)
    token = current_records.set(Records(Policy(translating=0)))
    yield
    current_records.reset(token)
