"""An id for every article: its own where that is unique, and otherwise a stable derived one."""

import hashlib
import itertools
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from shluk.stories.records import Article
from shluk.text.addresses import is_web

_ID_HEX_DIGITS = 12


def derived_id(article: Article) -> str:
    feed = article.feed if is_web(article.feed) else article.source
    identity = article.url or f"{article.date} {article.content}"
    digest = hashlib.sha256(f"{feed} {identity}".encode(errors="replace"))
    return digest.hexdigest()[:_ID_HEX_DIGITS]


def with_ids(articles: Iterable[Article]) -> list[Article]:
    """The articles in canonical order, each with its own guid as id where that is unique."""
    ordered = sorted(articles, key=lambda article: (article.order, article.guid, article.feed))
    uses = Counter(article.guid for article in ordered)
    result = []
    for article in ordered:
        chosen = article.guid
        if not chosen or uses[chosen] > 1:
            chosen = derived_id(article)
            uses[f"derived {chosen}"] += 1
            # Another article may have this very id as its guid.
            repeat = uses[f"derived {chosen}"] + uses[chosen]
            if repeat > 1:
                chosen = f"{chosen}-{repeat}"
        result.append(replace(article, id=chosen))
    return result


def possible_ids(article: Article) -> Iterator[str]:
    """The ids that an article may take, best first and without end."""
    if article.guid:
        yield article.guid
    derived = derived_id(article)
    yield derived
    yield from (f"{derived}-{repeat}" for repeat in itertools.count(2))
