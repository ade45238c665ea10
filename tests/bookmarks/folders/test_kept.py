"""What a sort leaves where it is."""

from pathlib import Path

from shluk.bookmarks.read.documents import read_bookmarks
from tests.samples import folder, link, netscape, write


def test_8_the_toolbar_and_kept_folders_stay_and_only_free_twins_merge(run):
    twin = "https://example.org/a"
    toolbar = folder(
        "Bar",
        link(twin, "Z"),
        link(twin, "Y"),
        folder("Empty"),
        attributes='PERSONAL_TOOLBAR_FOLDER="true"',
    )
    free = folder("Work", link(twin, "First", 'TAGS="x"')) + folder(
        "Reading", link(twin, "Second", 'TAGS="y"'), link(f"{twin}?utm_source=z")
    )
    write("in.html", netscape(toolbar + free + folder("Taxes", folder("2024", link(twin, "Kept")))))
    said = run(
        "bookmarks",
        "in.html",
        "--offline",
        "--method",
        "ngrams",
        "--keep",
        "taxes",
        "--out",
        "out.html",
    ).stdout
    assert (
        "6 links in = 5 written + 1 merged duplicate" in said
        and "out.before.html" in said
        and "--file-new" in said
    )
    written = read_bookmarks("out.html").bookmarks
    assert [(b.title, b.folder) for b in written[:3]] == [
        ("Z", ("Bar",)),
        ("Y", ("Bar",)),
        ("Kept", ("Taxes", "2024")),
    ]
    assert [(b.tags, b.note) for b in written if b.title == "First"] == [
        (("x", "y"), "Also saved as: Second")
    ]
    assert "Empty" in Path("out.html").read_text()
    assert "no folder of that name" in run("bookmarks", "in.html", "--keep", "Tax", status=2).stderr
