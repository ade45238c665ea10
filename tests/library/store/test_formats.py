"""Records are stored by their field names, so a renamed field needs a migration."""

import json
import shutil
import sqlite3
from contextlib import closing
from dataclasses import fields

import pytest

from shluk import Bookmark, Filters, Library
from shluk.bookmarks.records import Folder
from shluk.fetch.cache import PageCache
from shluk.fetch.records import Page, Status
from shluk.library.records import StandingBriefing
from shluk.paths import cache_folder
from shluk.stories.records import Reason
from shluk.stories.settings import TranslateSettings
from tests.samples import FIXTURES

STORED_FIELDS = {
    Bookmark: "url title folder root note tags added modified keyword icon private to_read lang extra",
    Folder: "path root note added modified",
    Page: "status detail final_url title headings text digest temporary checked description",
    Filters: "since until lang source group section",
    StandingBriefing: "name at zone lang filters top translate recipients",
    TranslateSettings: "url model key seconds",
    Reason: "nearest hours_apart shared_names",
}


@pytest.mark.parametrize(("record", "names"), STORED_FIELDS.items())
def test_a_stored_record_keeps_its_fields(record, names):
    assert [field.name for field in fields(record)] == names.split()


@pytest.mark.parametrize("name", ["0.1.0/library.db", "library-3.db", "library-4.db"])
def test_a_page_that_failed_temporarily_is_still_known_for_that(name):
    with Library(shutil.copy(FIXTURES / name, "old.db")) as library:
        links = library.bookmarks.result().links
    assert {link.title: link.page.temporary for link in links} == {
        "Lentil soup recipe": False,
        "Bread recipe": False,
        "Python tutorial": True,
        "Bank": False,
    }


def test_a_page_cache_of_the_first_format_keeps_its_pages():
    page = {"status": "unreachable", "detail": "HTTP 503", "passing": True}
    with closing(sqlite3.connect(cache_folder() / "pages.db")) as db, db:
        db.executescript(
            """PRAGMA application_id = 0x73686C43; PRAGMA user_version = 1;
            CREATE TABLE pages (url TEXT PRIMARY KEY, fetched REAL NOT NULL, page TEXT NOT NULL);"""
        )
        rows = [("https://a.example/", json.dumps(page)), ("https://b.example/", '{"cut sh')]
        db.executemany("INSERT INTO pages VALUES (?, 0, ?)", rows)
    with PageCache() as cache:
        assert cache.get("https://a.example/").page == Page(
            Status.UNREACHABLE, "HTTP 503", temporary=True
        )
        assert cache.get("https://b.example/") is None
