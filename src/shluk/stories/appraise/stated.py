"""The section that is stated in an article's address or categories, or else by its feed."""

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
# Anything longer is a headline.
_LONGEST_NAME = 30


def stated_sections(article: Article) -> frozenset[str]:
    """Those that the most particular evidence names. There may be several, or none."""
    # The last part of an article's address is its own name.
    own = _parts(article.url)[:-1]
    own += [name.strip() for listed in article.categories for name in _SEPARATOR.split(listed)]
    return _named(own) or _of_feed(article.feed) or _named(article.groups)


@lru_cache(maxsize=4096)
def _of_feed(address: str) -> frozenset[str]:
    return _named(part.partition(".")[0] for part in _parts(address))


def _parts(address: str) -> list[str]:
    found = _ADDRESS.match(address)
    if not found:
        return []
    return [*(found[1] or "").split("."), *(found[2] or "").rstrip("/").split("/")]


def _named(names: Iterable[str]) -> frozenset[str]:
    found = {_meaning(name) for name in names if len(name) <= _LONGEST_NAME}
    if particular := frozenset().union(*found - {GENERAL_NEWS}):
        return particular
    return frozenset().union(*found)


@lru_cache(maxsize=20_000)
def _meaning(name: str) -> frozenset[str]:
    return _sections_by_name().get(fold(name).replace(" ", "-"), frozenset())


@cache
def _sections_by_name() -> dict[str, frozenset[str]]:
    listed = tomllib.loads((PACKAGED / "sections.toml").read_text(encoding="utf-8"))
    particular = by_key(
        (name, section) for section, names in listed["sections"].items() for name in names.split()
    )
    return dict.fromkeys(listed["general"]["names"].split(), GENERAL_NEWS) | {
        name: frozenset(sections) for name, sections in particular.items()
    }
