"""Finding and reading a browser's own files."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.samples import NO_MODEL_OFFLINE, read_rows, write


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    for name in ("XDG_CONFIG_HOME", "CHROME_CONFIG_HOME", "APPDATA", "LOCALAPPDATA"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def titles(run):
    def read(*options):
        run("bookmarks", *options, *NO_MODEL_OFFLINE, "--out", "out.jsonl")
        return [row["title"] for row in read_rows("out.jsonl")]

    return read


def put(path, content):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    return write(path, content)


def node(title, **more):
    return {"type": "url", "name": title, "url": f"https://example.org/{title}", **more}


def chromium(path, *titles):
    other = {"type": "folder", "name": "Other bookmarks", "children": list(map(node, titles))}
    put(path, json.dumps({"roots": {"other": other}}))


def firefox(folder, title):
    with closing(sqlite3.connect(put(f"{folder}/places.sqlite", ""))) as db:
        db.executescript(
            f"""CREATE TABLE moz_places (id, url);
            CREATE TABLE moz_bookmarks (id, type, fk, parent, position, title, dateAdded, lastModified, guid);
            INSERT INTO moz_places VALUES (1, 'https://example.org/');
            INSERT INTO moz_bookmarks VALUES (4, 1, 1, 3, 0, '{title}', 0, 0, 'x');"""
        )


def test_a_signed_in_profile_gives_the_accounts_links_too(titles, run):
    chromium(".config/google-chrome/Default/Bookmarks", "a", "b")
    chromium(".config/google-chrome/Default/AccountBookmarks", *map(str, range(40)))
    assert len(titles("--from", "chrome")) == 42
    alone = run("bookmarks", ".config/google-chrome/Default/Bookmarks", *NO_MODEL_OFFLINE)
    assert "AccountBookmarks holds more" in alone.stderr


@pytest.mark.parametrize("plain", [[], ["Bookmarks"]])
def test_encrypted_bookmarks_are_refused_with_a_way_out(run, plain):
    put(".config/google-chrome/Default/EncryptedAccountBookmarks2", "v10")
    for name in plain:
        chromium(f".config/google-chrome/Default/{name}", "a")
    assert "Export bookmarks" in run("bookmarks", "--from", "chrome", status=1).stderr


@pytest.mark.parametrize(
    ("browser", "path"),
    [
        ("chromium", "snap/chromium/common/chromium/Default"),
        ("chrome", ".config/chromium/Default"),
        ("brave", "elsewhere/BraveSoftware/Brave-Browser/Default"),
        ("vivaldi", "Library/Application Support/Vivaldi/Default"),
        ("opera", "AppData/Roaming/Opera Software/Opera Stable"),
        ("opera", ".config/opera/Default"),
        ("edge", ".var/app/com.microsoft.Edge/config/microsoft-edge/Profile 2"),
    ],
)
def test_the_chromium_family_is_found(titles, monkeypatch, tmp_path, browser, path):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "elsewhere"))
    chromium(f"{path}/Bookmarks", "a")
    assert titles("--from", browser) == ["a"]


def test_the_last_used_profile_is_read_and_another_can_be_named(titles, run):
    names = {"Default": {"name": "Home"}, "Profile 1": {"name": "Work"}}
    put(
        ".config/chromium/Local State",
        json.dumps({"profile": {"last_used": "Profile 1", "info_cache": names}}),
    )
    chromium(".config/chromium/Profile 1/Bookmarks", "work")
    chromium(".config/chromium/Default/Bookmarks", "home")
    assert titles("--from", "chromium") == ["work"]
    assert titles("--from", "chromium", "--profile", "home") == ["home"]
    assert titles("--from", "chromium", "--profile", ".config/chromium/Default") == ["home"]
    said = run("bookmarks", "--from", "chromium", *NO_MODEL_OFFLINE).stderr
    assert "Reading the profile Work" in said
    assert "Home, Work" in run("bookmarks", "--from", "chromium", "--profile", "x", status=2).stderr


@pytest.mark.parametrize(
    "top",
    [
        ".var/app/org.mozilla.firefox/config/mozilla/firefox",
        "AppData/Local/Packages/Mozilla.Firefox_n80bbvh6b1yt2/LocalCache/Roaming/Mozilla/Firefox",
    ],
)
def test_firefox_reads_its_installations_default_wherever_that_lies(titles, tmp_path, top):
    outside = tmp_path / "disk/100% mine"
    firefox(outside, "mine")
    firefox(f"{top}/Profiles/x.old", "old")
    put(f"{top}/installs.ini", f"[4F96]\nDefault={outside}\n")
    put(
        f"{top}/profiles.ini",
        f"[Profile0]\nName=old\nIsRelative=1\nPath=Profiles/x.old\nDefault=1\n"
        f"[Profile1]\nName=release\nIsRelative=0\nPath={outside}\n",
    )
    assert titles("--from", "firefox") == ["mine"]
    assert titles("--from", "firefox", "--profile", "old") == ["old"]


def test_a_running_firefox_is_read_with_its_latest_changes(run):
    places = put(".mozilla/firefox/abc.default/places.sqlite", "")
    with closing(sqlite3.connect(places, isolation_level=None)) as db:
        db.executescript(
            """PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL;
            CREATE TABLE moz_places (id, url);
            CREATE TABLE moz_bookmarks (id, type, fk, parent, position, title, dateAdded, lastModified, guid);
            INSERT INTO moz_places VALUES (1, 'https://example.org/new');
            INSERT INTO moz_bookmarks VALUES (3, 2, NULL, 1, 0, 'toolbar', 0, 0, 'toolbar_____'), (4, 1, 1, 3, 0, 'New', 0, 0, 'x');"""
        )
        run("bookmarks", "--from", "firefox", *NO_MODEL_OFFLINE, "--out", "out.jsonl")
    (row,) = read_rows("out.jsonl")
    assert row["title"] == "New"
    assert row["folder"] == ["Bookmarks Toolbar"]


def test_a_browser_that_is_not_there_is_named(run):
    assert "No bookmarks of edge" in run("bookmarks", "--from", "edge", status=1).stderr
