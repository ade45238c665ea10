"""Taking links out of the redirects that count clicks on them, without a request."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple
from urllib.parse import unquote

from shluk.stories.records import Article
from shluk.text.addresses import is_web, site_of

# In a feed's only link, just these names show that an address within it is where it leads.
_TARGET_PARAMETERS = ("url", "u", "q", "target", "to", "uddg")
# These say where a reader came from, or what to show.
_NO_TARGET = re.compile(
    r"ref|source|from|origin|utm_|ima?ge?|thumb|.*=.*\.(?:jpe?g|png|gif|webp)$", re.I
)


class _Wrapper(NamedTuple):
    """A page that different links go through, each with its target in this query parameter."""

    page: str
    parameter: str


def unwrapped(articles: Sequence[Article]) -> list[Article]:
    """The articles with their links' targets in place of the redirects.

    An article that names no publisher gets its target's site, since the wrapper's is none.
    """
    # Twice, since a mail filter wraps links that were wrapped already.
    urls = _unwrapped_once(_unwrapped_once([article.url for article in articles]))
    result = []
    for article, url in zip(articles, urls, strict=True):
        if url != article.url:
            article = replace(article, url=url, source=article.source or site_of(url))
        result.append(article)
    return result


def _unwrapped_once(urls: Sequence[str]) -> list[str]:
    candidates_by_url = [list(_targets(url)) if "?" in url else [] for url in urls]
    targets_by_wrapper = defaultdict(set)
    for candidates in candidates_by_url:
        for wrapper, target in candidates:
            targets_by_wrapper[wrapper].add(target)
    wrappers = {
        wrapper
        for wrapper, targets in targets_by_wrapper.items()
        if len(targets) > 1 or wrapper.parameter in _TARGET_PARAMETERS
    }
    return [
        next((target for wrapper, target in candidates if wrapper in wrappers), url)
        for url, candidates in zip(urls, candidates_by_url, strict=True)
    ]


def _targets(url: str) -> Iterator[tuple[_Wrapper, str]]:
    """The other sites' addresses in a link's query, each with what may be its wrapper."""
    page, _, query = url.partition("#")[0].partition("?")
    for pair in query.split("&"):
        if "http" not in pair or _NO_TARGET.match(pair):
            continue
        parameter, _, value = pair.partition("=")
        is_unescaped = is_web(value) and "%3" not in value.partition("?")[0]
        target = value if is_unescaped else unquote(value)
        if is_web(target) and site_of(target) != site_of(url):
            yield _Wrapper(page, parameter.lower()), target
