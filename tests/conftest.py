import importlib
import os
import shutil
import time
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

import shluk
from shluk.cli import main
from shluk.encode import prepare
from shluk.encode.prepare import prepared_folder
from shluk.errors import ModelError
from shluk.paths import cache_folder
from shluk.settings import BOOKMARK_ENCODER, DEFAULT_ENCODER
from shluk.text import identifier
from tests.samples import FILES, NEWS, news, write_rows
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
# Times are shown in the machine's zone.
os.environ["TZ"] = "UTC"
getattr(time, "tzset", lambda: None)()
ROOT = Path(__file__).parent.parent
# Every test runs in a folder of its own, where a relative SHLUK_DATA would lead nowhere.
STARTED_IN = Path.cwd()
ON_WINDOWS = os.name == "nt"
posix_only = pytest.mark.skipif(
    ON_WINDOWS, reason="needs the file modes, links or signals of POSIX"
)


@pytest.hookimpl(tryfirst=True)  # before `-m` chooses
def pytest_collection_modifyitems(items):
    for item in items:
        if "model" in item.fixturenames:
            item.add_marker("encoder")


def lacking(reason):
    """Skip for want of a tool, or fail where every tool must be there."""
    if os.environ.get("SHLUK_REQUIRE_ALL"):
        pytest.fail(reason)
    pytest.skip(reason, allow_module_level=True)


def required_module(name):
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError:
        lacking(f"{name} is not installed")


@pytest.fixture(scope="session")
def data():
    """The real data. It is no part of the repository, so SHLUK_REQUIRE_ALL does not ask for it."""
    if named := os.environ.get("SHLUK_DATA"):
        folder = STARTED_IN / named
        if not folder.is_dir():
            pytest.fail(f"SHLUK_DATA is {named}, which is not a folder")
        return folder
    folder = ROOT.parent / "shared/data"
    if not folder.is_dir():
        pytest.skip(f"the real data is not at {folder}; set SHLUK_DATA")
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
            prepared_folder(BOOKMARK_ENCODER)
            return prepared_folder(DEFAULT_ENCODER)
        except ModelError as error:
            lacking(str(error))


def use_own_cache(folder, encoders, patch):
    patch.setenv("SHLUK_CACHE", str(folder))
    if ON_WINDOWS:  # a symbolic link takes an administrator there

        def with_the_encoders():
            return encoders.parent if cache_folder() == folder else cache_folder()

        for module in (prepare, identifier):
            patch.setattr(module, "cache_folder", with_the_encoders)
    else:
        (folder / "encoders").symlink_to(encoders)


def keep_programs_in(folder, patch):
    """Caddy and the browsers store their certificates and settings where these variables say."""
    patch.setenv("XDG_CONFIG_HOME", str(folder / "config"))
    patch.setenv("XDG_DATA_HOME", str(folder / "data"))


@pytest.fixture(scope="session", autouse=True)
def nothing_of_the_users(tmp_path_factory):
    """This holds for the fixtures that tests share, too."""
    folder = tmp_path_factory.mktemp("outside-tests")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SHLUK_CACHE", str(folder))
        patch.setenv("SHLUK_LIBRARY", str(folder / "library.db"))
        keep_programs_in(folder, patch)
        for name in ("SHLUK_NOTIFY", "SHLUK_TOKEN", "SHLUK_READ_TOKEN"):
            patch.delenv(name, raising=False)
        yield


@pytest.fixture(autouse=True)
def private_folders(tmp_path, monkeypatch, encoders):
    (tmp_path / "cache").mkdir()
    use_own_cache(tmp_path / "cache", encoders, monkeypatch)
    monkeypatch.setenv("SHLUK_LIBRARY", str(tmp_path / "default-library.db"))
    keep_programs_in(tmp_path, monkeypatch)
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


@pytest.fixture(scope="session")
def library_file_with(encoders, tmp_path_factory):
    """Builds a library once, for many tests to copy."""

    def build(fill, **options):
        cache = tmp_path_factory.mktemp("built-library")
        with pytest.MonkeyPatch.context() as patch:
            use_own_cache(cache, encoders, patch)
            with shluk.Library(cache / "library.db", offline=True, **options) as library:
                fill(library)
        return library.path

    return build


@pytest.fixture(scope="session")
def news_library_file(model, library_file_with):
    return library_file_with(lambda library: library.add(news()))


@pytest.fixture
def news_library(news_library_file, tmp_path):
    """The test's own copy of a library of the sample news."""
    with shluk.Library(shutil.copy(news_library_file, tmp_path / "news.db")) as opened:
        yield opened
