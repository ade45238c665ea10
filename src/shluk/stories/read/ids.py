"""An id for every article: its own where that is unique, and otherwise a stable derived one."""

import hashlib
import itertools
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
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
    return list(identified(list(articles)).values())


def identified(articles: Sequence[Article]) -> dict[int, Article]:
    """Likewise, each under its position in the input."""
    keys = [(article.order, article.guid, article.feed) for article in articles]
    guid_uses = Counter(article.guid for article in articles)
    numberings: dict[str, Iterator[str]] = {}
    result = {}
    for position in sorted(range(len(articles)), key=keys.__getitem__):
        article = articles[position]
        chosen = article.guid
        if not chosen or guid_uses[chosen] > 1:
            derived = derived_id(article)
            numbering = numberings.setdefault(derived, _numbered(derived))
            chosen = next(id_ for id_ in numbering if id_ not in guid_uses)
        result[position] = replace(article, id=chosen)
    return result


def possible_ids(article: Article) -> Iterator[str]:
    """The ids that an article may take, best first and without end."""
    if article.guid:
        yield article.guid
    yield from _numbered(derived_id(article))


def _numbered(derived: str) -> Iterator[str]:
    """A derived id, and then its forms for further articles with the same one."""
    yield derived
    yield from (f"{derived}-{repeat}" for repeat in itertools.count(2))
