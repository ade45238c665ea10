"""What a publisher states of an article: its section, and whether it is an opinion piece."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache, lru_cache

from shluk.buckets import by_key
from shluk.paths import PACKAGED
from shluk.stories.records import Article
from shluk.text.spelling import fold

GENERAL_NEWS = frozenset({"politics", "society"})
# An address's hosts before the site's own name, and its path.
_ADDRESS = re.compile(r"https?://(?:([^/?#]*)\.)?[^./?#]+\.[^./?#]+(/[^?#]*)?")
_SEPARATOR = re.compile(r"[,;/>|]")
_LABEL_EDGE = re.compile(r":| [|–—-] ")
# Anything longer is a headline.
_LONGEST_NAME = 30


def stated_sections(article: Article) -> frozenset[str]:
    """Those that the most particular evidence names. There may be several, or none."""
    own = [*_subdomains(article.url), *_filed_under(article)]
    return _named(own) or _of_feed(article.feed) or _named(article.groups)


def is_stated_opinion(article: Article) -> bool:
    """Its host and its publisher's name do not count, since a paper may be called Tribune."""
    pieces = _LABEL_EDGE.split(article.title)
    labels = [piece for piece in (pieces[0], pieces[-1]) if fold(piece) != fold(article.source)]
    names = [*_filed_under(article), *labels]
    return any(_is_opinion(name) for name in names if len(name) <= _LONGEST_NAME)


def _filed_under(article: Article) -> list[str]:
    categories = (
        name.strip() for listed in article.categories for name in _SEPARATOR.split(listed)
    )
    # The last part of an article's address is its own name.
    return [*_path(article.url)[:-1], *categories]


@lru_cache(maxsize=4096)
def _of_feed(address: str) -> frozenset[str]:
    return _named(part.partition(".")[0] for part in (*_subdomains(address), *_path(address)))


def _subdomains(address: str) -> list[str]:
    found = _ADDRESS.match(address)
    return (found[1] or "").split(".") if found else []


def _path(address: str) -> list[str]:
    found = _ADDRESS.match(address)
    return (found[2] or "").rstrip("/").split("/") if found else []


def _named(names: Iterable[str]) -> frozenset[str]:
    found = {_meaning(name) for name in names if len(name) <= _LONGEST_NAME}
    if particular := frozenset().union(*found - {GENERAL_NEWS}):
        return particular
    return frozenset().union(*found)


@lru_cache(maxsize=20_000)
def _meaning(name: str) -> frozenset[str]:
    return _sections_by_name().get(fold(name).replace(" ", "-"), frozenset())


@lru_cache(maxsize=20_000)
def _is_opinion(name: str) -> bool:
    return fold(name).strip().replace(" ", "-") in _listed()["opinion"]["names"].split()


@cache
def _listed() -> dict[str, dict[str, str]]:
    return tomllib.loads((PACKAGED / "sections.toml").read_text(encoding="utf-8"))


@cache
def _sections_by_name() -> dict[str, frozenset[str]]:
    listed = _listed()
    particular = by_key(
        (name, section) for section, names in listed["sections"].items() for name in names.split()
    )
    return dict.fromkeys(listed["general"]["names"].split(), GENERAL_NEWS) | {
        name: frozenset(sections) for name, sections in particular.items()
    }
