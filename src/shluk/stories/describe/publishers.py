"""One publisher under one name, however its articles are credited."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from shluk.stories.records import Article
from shluk.text.spelling import fold

_DOMAIN_ENDING = re.compile(r"(?:\.[a-z]{2,4}){1,2}$", re.IGNORECASE)
_FILLER_WORDS = ("the", "online", "www")


class Credit(NamedTuple):
    source: str
    url: str


class Publishers:
    """Two names are one publisher if they differ only as BBC and BBC.com do. One that is called
    just like its site, as Onet is, also stands for that site's other names, such as Sport Onet.
    """

    def __init__(self, credits: Iterable[Credit], aliases: Mapping[str, str]) -> None:
        """`aliases` are the user's own, from a name to the one that it is to count as."""
        hosts: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for source, url in credits:
            if source:
                hosts[source][url.partition("//")[2].partition("/")[0]] += 1
        self._aliases = {_name_key(name): meant for name, meant in aliases.items()}
        # A proper name comes before an address, and a common one before a rare one.
        sources = sorted(hosts, key=lambda name: (_is_address(name), -hosts[name].total(), name))
        sites = {
            source: _own_site(source, max(sorted(hosts[source]), key=hosts[source].__getitem__))
            for source in sources
        }
        name_of_site: dict[str, str] = {}
        for source, site in sites.items():
            if not _is_address(source) and _name_key(source) == _name_key(site.partition(".")[0]):
                name_of_site.setdefault(site, source)
        self._names: dict[str, str] = {}
        for source, site in sites.items():
            self._names.setdefault(_name_key(source), name_of_site.get(site, source))

    def of(self, article: Article) -> str:
        """The name under which an article counts. It is empty if the article has no source."""
        key = _name_key(article.source)
        name = self._names.get(key, article.source)
        return self._aliases.get(key) or self._aliases.get(_name_key(name), name)


def publishers_meant(typed: str, publisher_by_name: Mapping[str, str]) -> tuple[str, ...]:
    """The publishers of just that name, case, accents and "The" aside, or else all whose names hold it.

    A publisher goes by its own name, and by every one under which its articles are credited.
    """
    wanted, key = fold(typed), _name_key(typed)
    same = [name for name in publisher_by_name if _name_key(name) == key]
    holding = (name for name in publisher_by_name if wanted and wanted in fold(name))
    return tuple(sorted({publisher_by_name[name] for name in same or holding}, key=fold))


def _is_address(name: str) -> bool:
    return bool(_DOMAIN_ENDING.search(name))


@lru_cache(maxsize=100_000)
def _name_key(name: str) -> str:
    """A country's ending stays, since rtl.fr and rtl.de are two publishers."""
    words = fold(re.sub(r"(?i)\.(?:com|org|net|co\.uk)$", "", name)).split()
    return "".join(word for word in words if word not in _FILLER_WORDS) or name


def _own_site(source: str, host: str) -> str:
    """The domain within `host` that the source is named after, if there is one."""
    words, labels = fold(source).split(), host.lower().split(".")
    runs = {"".join(words[start:end]) for start, end in combinations(range(len(words) + 1), 2)}
    # The last label is the ending. Before it may stand another, as in co.uk.
    position = len(labels) - 2
    if position > 0 and labels[position] in ("co", "com", "net", "org"):
        position -= 1
    is_named = position >= 0 and labels[position].replace("-", "") in runs
    return ".".join(labels[position:]) if is_named else ""
