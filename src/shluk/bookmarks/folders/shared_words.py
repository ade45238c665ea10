"""What many links say whatever their topic: a site's name in its titles, and the words of its addresses."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence, Set

_SEPARATOR = re.compile(r"(\s+[-–—·•»›/]+\s+|\s*[|｜]\s*|\s*::\s*|(?<=[^\x00-\x7f])[-_]|\n)")
_ASIDE = re.compile(r"\s*[(\[][^()\[\]]{1,20}[)\]]")
# A part of a title is its site's label if so many links have it, and this share of them are of one site.
LEAST_LABELLED = 3
ONE_SITE_SHARE = 0.7
# An aside such as "(2021)", or a word of an address, says nothing if so many links have it, and this share.
LEAST_SHARING = 5
ASIDE_SHARE = 0.005
ADDRESS_SHARE = 0.03


def without_labels(titles: Sequence[str], sites: Sequence[str]) -> list[str]:
    """The titles without such parts as " - YouTube". A title of nothing else stays as it is."""
    sites_of = defaultdict[str, Counter[str]](Counter)
    for title, site in dict.fromkeys(zip(titles, sites, strict=True)):
        for part in set(_SEPARATOR.split(title)[::2]):
            sites_of[part][site] += 1
    labels = {
        part
        for part, counts in sites_of.items()
        if max(counts.values()) >= max(LEAST_LABELLED, ONE_SITE_SHARE * counts.total())
    }
    return [_without_ends(title, labels) for title in titles]


def without_asides(texts: Sequence[str]) -> list[str]:
    counts = Counter(aside.strip() for text in texts for aside in set(_ASIDE.findall(text)))
    most = max(LEAST_SHARING, ASIDE_SHARE * len(texts))

    def kept(aside: re.Match[str]) -> str:
        return aside[0] if counts[aside[0].strip()] < most else ""

    return [_ASIDE.sub(kept, text).strip() for text in texts]


def without_shared(descriptions: Sequence[str]) -> list[str]:
    """Many sites give every page the same one."""
    counts = Counter(descriptions)
    return [text if counts[text] < LEAST_LABELLED else "" for text in descriptions]


def rare_words(addresses: Sequence[Sequence[str]]) -> list[str]:
    """Of each address, the words that few others have."""
    counts = Counter(word for words in addresses for word in set(words))
    most = max(LEAST_SHARING, ADDRESS_SHARE * len(addresses))
    return [
        " ".join(word for word in dict.fromkeys(words) if counts[word] < most)
        for words in addresses
    ]


def _without_ends(title: str, labels: Set[str]) -> str:
    # Parts and separators take turns.
    pieces = _SEPARATOR.split(title)
    while len(pieces) > 1 and pieces[-1] in labels:
        del pieces[-2:]
    while len(pieces) > 1 and pieces[0] in labels:
        del pieces[:2]
    return "".join(pieces)
