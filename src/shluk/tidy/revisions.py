"""Whether an incoming article is new, or one that the library already has."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from shluk.cluster.identity import QUIET
from shluk.records import Article
from shluk.urls import is_web


@dataclass(frozen=True, slots=True)
class Stored:
    key: int
    article: Article
    # Of the article as its feed gave it, before any page text was added.
    digest: str


def digest_of(article: Article) -> str:
    return hashlib.blake2b(
        f"{article.title}\0{article.text}".encode(errors="replace"), digest_size=12
    ).hexdigest()


def recognise(incoming: Sequence[Article], stored: Sequence[Stored]) -> list[Stored | None]:
    """For each article of one delivery, the stored one that it repeats or corrects."""
    index = defaultdict(list)
    for each in stored:
        for key in (
            ("guid", each.article.guid),
            ("url", each.article.url),
            ("digest", each.digest),
        ):
            index[key].append(each)
    guids, urls = Counter(a.guid for a in incoming), Counter(a.url for a in incoming)

    def unchanged(new: Article) -> list[Stored]:
        return [
            old
            for old in index["digest", digest_of(new)]
            if old.article.url == new.url
            and (
                new.url
                or (
                    old.article.source == new.source
                    and (not new.date or old.article.date == new.date)
                )
            )
            and (old.article.guid == new.guid or old.article.guid not in guids)
        ]

    def same_link(new: Article) -> list[Stored]:
        """A link that several entries share, such as a home page, says nothing by itself."""
        found = index["url", new.url] if new.url else []
        if (
            urls[new.url] == 1
            and len(found) == 1
            and (found[0].article.guid not in guids or not found[0].article.guid)
        ):
            old = found[0].article
            if (
                new.date and old.date and abs(new.date - old.date) > QUIET
            ):  # a reused address, such as /live
                return found if new.title == old.title and new.guid == old.guid else []
            return found if _resembles(new, old) or _has_path(new.url) else []
        distinct = new.guid and (guids[new.guid] == 1 or urls[new.url] == 1)
        return [old for old in found if distinct and old.article.guid == new.guid]

    def same_guid(new: Article) -> list[Stored]:
        """Files and feeds reuse ids, so the text must agree too."""
        found = index["guid", new.guid] if new.guid and guids[new.guid] == 1 else []
        return [
            old
            for old in found
            if _may_correct(new, old.article)
            and not (
                old.article.url
                and old.article.url != new.url
                and (old.article.url in urls or len(found) > 1)
            )
            and _resembles(new, old.article)
        ]

    matches: list[Stored | None] = [None] * len(incoming)
    taken = set()
    for rule in (unchanged, same_link, same_guid):
        for number, article in enumerate(incoming):
            if matches[number] is None:
                matches[number] = found = next(
                    (old for old in rule(article) if old.key not in taken), None
                )
                taken.add(found and found.key)
    return matches


def revised(old: Stored, new: Article) -> Stored:
    """The stored article after it was seen again. It keeps its id, and its earlier headlines."""
    kept = replace(old.article, groups=tuple(dict.fromkeys(old.article.groups + new.groups)))
    # An old headline coming back is a stale copy of the feed, not a correction.
    if not _may_correct(new, kept) or (
        new.title != kept.title and new.title in kept.earlier_titles
    ):
        return replace(old, article=kept)
    if new.date and new.date_exact and not (kept.date and kept.date_exact):
        kept = replace(kept, date=new.date, date_exact=True)
    kept = replace(kept, guid=new.guid or kept.guid, url=new.url or kept.url)
    if digest_of(new) == old.digest:
        return replace(old, article=kept)
    earlier = kept.earlier_titles + (
        (kept.title,) if kept.title and kept.title != new.title else ()
    )
    corrected = replace(
        kept,
        title=new.title,
        text=new.text,
        lang=new.lang,
        entities=new.entities,
        earlier_titles=earlier,
    )
    return Stored(old.key, corrected, digest_of(new))


def _may_correct(new: Article, old: Article) -> bool:
    """Two live feeds that word one article differently would otherwise correct each other forever."""
    return new.feed == old.feed or not (is_web(new.feed) and is_web(old.feed))


def _has_path(url: str) -> bool:
    return bool(url.partition("//")[2].partition("/")[2])


def _resembles(one: Article, other: Article) -> bool:
    def overlap(a: str, b: str) -> bool:
        first, second = set(a.lower().split()), set(b.lower().split())
        return 2 * len(first & second) > min(len(first), len(second))

    return overlap(one.title, other.title) or overlap(one.text, other.text)
