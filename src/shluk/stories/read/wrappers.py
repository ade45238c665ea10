"""Taking links out of the redirects that count clicks on them, without a request."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from urllib.parse import unquote

from shluk.stories.records import Article
from shluk.text.addresses import is_web, site_of

# In a feed's only link, just these names show that an address within it is where it leads.
_TARGET_PARAMETERS = ("url", "u", "q", "target", "to", "uddg")
# These say where a reader came from, or what to show.
_NO_TARGET = re.compile(
    r"ref|source|from|origin|utm_|ima?ge?|thumb|.*=.*\.(?:jpe?g|png|gif|webp)$", re.I
)


def unwrapped(articles: Sequence[Article]) -> list[Article]:
    """A wrapper is one page that different links go through, each with its target in the query.

    An article that names no publisher gets its target's site, since the wrapper's is none.
    """
    urls = [article.url for article in articles]
    # Twice, since a mail filter wraps links that were wrapped already.
    return [
        a if url == a.url else replace(a, url=url, source=a.source or site_of(url))
        for a, url in zip(articles, _unwrapped_once(_unwrapped_once(urls)), strict=True)
    ]


def _unwrapped_once(urls: Sequence[str]) -> list[str]:
    found = [list(_targets(url)) if "?" in url else [] for url in urls]
    targets_by_wrapper = defaultdict(set)
    for wrapper, target in (pair for pairs in found for pair in pairs):
        targets_by_wrapper[wrapper].add(target)
    wrappers = {
        wrapper
        for wrapper, targets in targets_by_wrapper.items()
        if len(targets) > 1 or wrapper[1] in _TARGET_PARAMETERS
    }
    return [
        next((target for wrapper, target in pairs if wrapper in wrappers), url)
        for url, pairs in zip(urls, found, strict=True)
    ]


def _targets(url: str) -> Iterator[tuple[tuple[str, str], str]]:
    """The other sites' addresses in a link's query, each after the page and parameter that hold it."""
    page, _, query = url.partition("#")[0].partition("?")
    pairs = (pair for pair in query.split("&") if "http" in pair and not _NO_TARGET.match(pair))
    for name, _, value in (pair.partition("=") for pair in pairs):
        target = value if is_web(value) and "%3" not in value.partition("?")[0] else unquote(value)
        if is_web(target) and site_of(target) != site_of(url):
            yield (page, name.lower()), target
