"""The advice on importing the result."""

from shluk import Bookmark
from shluk.bookmarks.records import Collection
from shluk.bookmarks.write.importing import import_steps


def test_the_advice_names_what_an_import_would_drop_and_puts_the_backup_first():
    dropped = [
        Bookmark("place:sort=8", "Most visited"),
        Bookmark("https://example.org/?q=%s", "Search", keyword="s"),
        Bookmark("https://example.org/form", "Form", extra=(("post_data", "a=1"),)),
        Bookmark(
            "https://example.org/live", "Live", extra=(("feedurl", "https://example.org/rss"),)
        ),
    ]
    kept = [
        Bookmark("https://example.org/?q=%s&plain", "Plain"),
        Bookmark("javascript:f()", "Two\nlines"),
    ]
    steps = import_steps(Collection(dropped + kept), "old.html")
    (chrome,) = [step for step in steps if step.startswith("Chrome would not import 4 links")]
    assert all(link.url in chrome for link in dropped)
    advice = " ".join(steps)
    assert advice.startswith("Back up first")
    assert "under the Bookmarks Menu" in advice
    assert '"Imported"' in advice
    assert "&#10; in: Two lines" in advice
    assert "would not import" not in " ".join(import_steps(Collection(kept), "old.html"))
