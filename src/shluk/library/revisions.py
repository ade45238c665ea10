"""Whether an incoming article is new, or one that the library already has."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from functools import cache
from pathlib import PurePath

from shluk.library.clock import QUIET
from shluk.library.records import StoredArticle
from shluk.stories.records import Article
from shluk.text.addresses import is_web, same_page_key
from shluk.text.secrets import without_key

# Of the words of two rows that have only their id in common, for one to correct the other.
LEAST_SHARED_WORDS = 0.6


def digest_of(article: Article) -> str:
    return hashlib.blake2b(
        f"{article.title}\0{article.text}".encode(errors="replace"), digest_size=12
    ).hexdigest()


def recognise(
    incoming: Sequence[Article], stored: Sequence[StoredArticle]
) -> list[StoredArticle | None]:
    """For each article of one delivery, the stored one that it repeats or corrects."""
    # Every rule asks for it, and parsing an address is most of their work.
    page_key = cache(lambda feed, url: same_page_key(without_key(feed, url)))

    def page_of(article: Article) -> str:
        return page_key(article.feed, article.url)

    index = defaultdict(list)
    for each in stored:
        for key in (
            ("guid", each.article.guid),
            ("page", page_of(each.article)),
            ("digest", each.digest),
            ("title", each.article.title),
        ):
            index[key].append(each)
    guids = Counter(article.guid for article in incoming)
    pages = Counter(page_of(article) for article in incoming)

    def unchanged(new: Article) -> list[StoredArticle]:
        return [
            old
            for old in index["digest", digest_of(new)]
            if same_place(new, old.article)
            and (old.article.guid == new.guid or old.article.guid not in guids)
        ]

    def same_place(new: Article, old: Article) -> bool:
        if not new.url:
            return not old.url and old.source == new.source and new.date in (None, old.date)
        if page_of(old) == page_of(new):
            return True
        # A parameter that changes while text and time do not is tracking, whatever its name.
        replaced = page_of(old) not in pages and new.date_exact
        same_path = old.url.partition("?")[0] == new.url.partition("?")[0]
        return replaced and same_path and bool(new.date) and new.date == old.date

    def same_link(new: Article) -> list[StoredArticle]:
        """A link that several entries share, such as a home page, says nothing by itself."""
        page = page_of(new)
        found = index["page", page] if new.url else []
        if (
            pages[page] == 1
            and len(found) == 1
            and (found[0].article.guid not in guids or not found[0].article.guid)
        ):
            old = found[0].article
            if (
                new.date and old.date and abs(new.date - old.date) > QUIET
            ):  # a reused address, such as /live
                return found if new.title == old.title and new.guid == old.guid else []
            return found if _resembles(new, old) or _has_path(new.url) else []
        distinct = new.guid and (guids[new.guid] == 1 or pages[page] == 1)
        return [
            old
            for old in found
            if distinct
            and old.article.guid == new.guid
            and (_has_path(new.url) or _resembles(new, old.article) or new.feed == old.article.feed)
        ]

    def same_guid(new: Article) -> list[StoredArticle]:
        """Files and feeds reuse ids, so source, day and text must agree too."""
        found = index["guid", new.guid] if new.guid and guids[new.guid] == 1 else []
        return [
            old
            for old in found
            if _shares_ids(new, old.article)
            and _resembles(new, old.article)
            and _may_have_moved(new, old.article)
            and not (
                old.article.url
                and old.article.url != new.url
                and (page_of(old.article) in pages or len(found) > 1)
            )
        ]

    def same_title(new: Article) -> list[StoredArticle]:
        """For items with neither link nor id, whose text loses its template once that is known."""
        found = index["title", new.title] if new.title and new.date and not new.guid else []
        return [
            old
            for old in found
            if not new.url
            and same_place(new, old.article)
            and (new.text in old.article.text or old.article.text in new.text)
        ]

    matches: list[StoredArticle | None] = [None] * len(incoming)
    taken = set()
    for rule in (unchanged, same_link, same_guid, same_title):
        for number, article in enumerate(incoming):
            if matches[number] is None:
                matches[number] = found = next(
                    (old for old in rule(article) if old.key not in taken), None
                )
                taken.add(found and found.key)
    return matches


def revised(old: StoredArticle, new: Article) -> StoredArticle:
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
        label=new.label,
        earlier_titles=earlier,
    )
    return StoredArticle(old.key, corrected, digest_of(new))


def _may_correct(new: Article, old: Article) -> bool:
    """Two live feeds that word one article differently would otherwise correct each other forever."""
    return new.feed == old.feed or not (is_web(new.feed) and is_web(old.feed))


def _shares_ids(new: Article, old: Article) -> bool:
    """Most ids mean something in one list only. A guid holds for saved copies of its feed too."""
    same_list = PurePath(new.feed).name == PurePath(old.feed).name
    same_scope = same_list or (bool(new.source) and not _has_row_id(new))
    return new.source == old.source and same_scope and _may_correct(new, old)


def _may_have_moved(new: Article, old: Article) -> bool:
    """A revision never changes both address and day."""
    if new.url and new.url == old.url:
        return True
    if _has_row_id(new):  # the next export under this name may count from 1 again
        if new.url != old.url:
            return bool(new.date) and new.date == old.date and new.date_exact
        return new.date in (None, old.date) and _nearly_equal(new, old)
    return not (new.date and old.date) or abs(new.date - old.date) < timedelta(days=1)


def _has_row_id(article: Article) -> bool:
    """Unlike an address or a long random string, such an id is unique only in its own file."""
    is_unique = len(article.guid) >= 16 or ":" in article.guid
    return not is_unique and not is_web(article.feed)


def _nearly_equal(one: Article, other: Article) -> bool:
    first, second = (set(article.content.lower().split()) for article in (one, other))
    return len(first & second) > LEAST_SHARED_WORDS * len(first | second)


def _has_path(url: str) -> bool:
    return bool(url.partition("//")[2].partition("/")[2])


def _resembles(one: Article, other: Article) -> bool:
    def overlap(a: str, b: str) -> bool:
        first, second = set(a.lower().split()), set(b.lower().split())
        return 2 * len(first & second) > min(len(first), len(second))

    return overlap(one.title, other.title) or overlap(one.text, other.text)
