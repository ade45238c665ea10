import os
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

import shluk
from shluk.cli import main
from shluk.encode.prepare import prepared_folder
from shluk.errors import ModelError
from shluk.settings import DEFAULT_ENCODER
from tests.samples import FILES, NEWS, write_rows
from tests.server import Server

settings.register_profile(
    "seeded",
    derandomize=True,
    max_examples=30,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
ROOT = Path(__file__).parent.parent


def lacking(reason):
    (pytest.fail if os.environ.get("SHLUK_REQUIRE_ALL") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def data():
    folder = Path(os.environ.get("SHLUK_DATA", ROOT.parent / "shared/data"))
    if not folder.is_dir():
        lacking(f"the real data is not at {folder}; set SHLUK_DATA")
    return folder


@pytest.fixture(scope="session")
def encoders(tmp_path_factory):
    """Prepared once, and shared by every test's own cache."""
    cache = tmp_path_factory.mktemp("shared-cache")
    (cache / "encoders").mkdir()
    return cache / "encoders"


@pytest.fixture(scope="session")
def model(encoders):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SHLUK_CACHE", str(encoders.parent))
        try:
            return prepared_folder(DEFAULT_ENCODER)
        except ModelError as error:
            lacking(str(error))


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch, encoders):
    (tmp_path / "cache").mkdir()
    (tmp_path / "cache/encoders").symlink_to(encoders)
    monkeypatch.setenv("SHLUK_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def server():
    with Server() as running:
        yield running


@pytest.fixture
def run():
    def invoke(*arguments, status=0, stdin=None):
        result = CliRunner().invoke(
            main, list(map(str, arguments)), input=stdin, catch_exceptions=False
        )
        assert result.exit_code == status, result.output
        return result

    return invoke


@pytest.fixture
def library(model, tmp_path):
    with shluk.Library(tmp_path / "library.db", fetch={"host_interval_seconds": 0}) as opened:
        yield opened


@pytest.fixture
def corpus():
    return write_rows("corpus.jsonl", [{**row, "concept": row["story"]} for row in NEWS])


@pytest.fixture
def site(server):
    for file in (FILES / "site").iterdir():
        server.serve(f"/{file.name}".removesuffix("index.html"), file.read_bytes())
    return server
