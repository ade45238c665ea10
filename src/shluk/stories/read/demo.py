"""The demo is read like any source, but for the mark on its articles."""

import json
from dataclasses import replace
from functools import cache

from shluk.paths import DEMO_NEWS
from shluk.stories.records import Article


@cache
def demo_addresses() -> frozenset[str]:
    """They exist nowhere else, so they tell its articles in any copy or frame."""
    return frozenset(json.loads(line)["url"] for line in DEMO_NEWS.read_bytes().splitlines())


def marked_if_demo(article: Article) -> Article:
    return replace(article, invented=True) if article.url in demo_addresses() else article
