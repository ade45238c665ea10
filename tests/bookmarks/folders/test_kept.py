"""What a sort leaves where it is."""

from pathlib import Path

import pytest

from shluk.bookmarks.read.documents import read_bookmarks
from tests.samples import NO_MODEL_OFFLINE, folder, link, netscape, write

TWIN = "https://example.org/a"
EXPORT = netscape(
    folder(
        "Bar",
        link(TWIN, "Z"),
        link(TWIN, "Y"),
        folder("Empty"),
        attributes='PERSONAL_TOOLBAR_FOLDER="true"',
    )
    + folder("Work", link(TWIN, "First", 'TAGS="x"'))
    + folder("Reading", link(TWIN, "Second", 'TAGS="y"'), link(f"{TWIN}?utm_source=z"))
    + folder("Taxes", folder("2024", link(TWIN, "Kept")))
)


@pytest.fixture
def summary(run):
    """What the command prints when it sorts the export into out.html."""
    export = write("in.html", EXPORT)
    return run(
        "bookmarks", export, *NO_MODEL_OFFLINE, "--keep", "taxes", "--out", "out.html"
    ).stdout


def test_the_toolbar_and_kept_folders_stay(summary):
    written = read_bookmarks("out.html").bookmarks
    assert [(saved.title, saved.folder) for saved in written[:3]] == [
        ("Z", ("Bar",)),
        ("Y", ("Bar",)),
        ("Kept", ("Taxes", "2024")),
    ]
    assert "<H3>Empty</H3>" in Path("out.html").read_text(encoding="utf-8")


def test_only_twins_outside_them_merge(summary):
    assert "6 links in = 5 written + 1 merged duplicate" in summary
    (merged,) = [saved for saved in read_bookmarks("out.html").bookmarks if saved.title == "First"]
    assert merged.tags == ("x", "y")
    assert merged.note == "Also saved as: Second"


def test_the_summary_names_the_backup_and_the_way_to_keep_every_folder(summary):
    assert "out.before.html" in summary
    assert "--file-new" in summary


def test_keeping_a_folder_that_is_not_there_is_refused(run):
    refused = run("bookmarks", write("in.html", EXPORT), "--keep", "Tax", status=2)
    assert "no folder of that name" in refused.stderr
