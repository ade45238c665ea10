"""The Python calls refuse an option that they cannot obey."""

import pytest

from shluk import Bookmark, Library, Settings, find_stories, sort_bookmarks, write_report
from shluk.errors import UsageError
from tests.samples import news

SOUP = Bookmark("https://example.org/soup", "Lentil soup")


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: find_stories(news(), Settings(granularity="huge")), "must be one of fine"),
        (lambda: find_stories(news(), stories=2, granularity="fine"), "not both"),
        (lambda: find_stories(news(), folders=2), "no use for folders"),
        (lambda: sort_bookmarks(SOUP, granularity="fine"), "no use for granularity"),
        (lambda: sort_bookmarks(SOUP, method="lda", file_new=True), "cannot go with"),
        (lambda: sort_bookmarks(SOUP, offline=True, refresh=True), "cannot go with --offline"),
        (lambda: Library("library.db", method="magic"), "Unknown story method"),
        (lambda: Library("library.db", since="24h"), "no use for since"),
        (
            lambda: write_report(sort_bookmarks(SOUP, method="ngrams", offline=True), "a.md"),
            "end in .html",
        ),
    ],
)
def test_python_refuses_what_it_cannot_obey(call, cause):
    with pytest.raises(UsageError, match=cause):
        call()
