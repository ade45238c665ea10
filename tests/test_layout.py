"""Rules of the layout that import-linter cannot hold."""

import re

from tests.conftest import ROOT

SOURCE = ROOT / "src/shluk"


def modules_with(pattern):
    return {
        path.relative_to(SOURCE).as_posix()
        for path in SOURCE.rglob("*.py")
        if re.search(pattern, path.read_text(encoding="utf-8"))
    }


def test_all_of_the_librarys_sql_is_in_its_store():
    sql = r"\b(SELECT|INSERT|UPDATE|DELETE|REPLACE) |file\.(rows|column|value|run_many|insert|update)\("
    users = {name for name in modules_with(sql) if not name.startswith("library/store/")}
    # The caches and Firefox's profile are databases of their own.
    assert users == {
        "database.py",
        "cache.py",
        "encode/cache.py",
        "fetch/cache.py",
        "stories/translate/cache.py",
        "bookmarks/read/firefox.py",
    }


def test_options_are_typed():
    assert modules_with(r"\*\*options: (?!Unpack\[)") == set()


def test_only_the_command_changes_garbage_collection():
    assert modules_with(r"\bimport gc\b") == {"cli/__init__.py", "cli/garbage.py"}
