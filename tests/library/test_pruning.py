"""Dropping old articles."""

import pytest

from shluk.errors import NotFoundError
from tests.library.helpers import ids, later, story_ids
from tests.samples import news


def test_only_prune_drops_articles(library):
    library.add(news("ariane") + later(news("painting"), 30))
    rocket = story_ids(library)[ids("ariane")[0]]
    assert library.prune("2026-04-01", dry_run=True) == 5
    assert library.story(rocket).size == 5
    assert library.prune("2026-04-01") == 5
    assert library.stories().article_count == 3
    assert library.search("Ariane") == []
    with pytest.raises(NotFoundError, match="pruned"):
        library.story(rocket)
