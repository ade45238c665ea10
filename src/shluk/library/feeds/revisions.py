"""Whether an incoming article is new, or one that the library already has."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from functools import cache
from pathlib import PurePath

from shluk.buckets import by_key
from shluk.library.records import StoredArticle, digest_of
from shluk.stories.records import Article
from shluk.text.addresses import is_web, same_page_key

# An address such as /live that comes again this much later may be another article's.
ADDRESS_REUSED_AFTER = timedelta(hours=72)
# Of the words of two rows that have only their id in common, for one to revise the other.
LEAST_SHARED_WORDS = 0.6
# An id of this length is taken to be random, and so unique beyond its own file.
_UNIQUE_ID_CHARACTERS = 16


def recognise(
    incoming: Sequence[Article], stored: Sequence[StoredArticle]
) -> list[StoredArticle | None]:
    """For each article of one harvest, the stored one that it repeats or revises."""
    rules = _Rules(incoming, stored)
    matches: list[StoredArticle | None] = [None] * len(incoming)
    taken = set()
    # A surer rule has its turn with every article before a weaker one takes a stored article.
    for rule in (rules.unchanged, rules.same_link, rules.same_guid, rules.same_title):
        for position, article in enumerate(incoming):
            if matches[position] is not None:
                continue
            for old in rule(article):
                if old.key not in taken:
                    matches[position] = old
                    taken.add(old.key)
                    break
    return matches


class _Rules:
    """The ways to recognise an article of one harvest. Each lists the stored ones that it may be."""

    def __init__(self, incoming: Sequence[Article], stored: Sequence[StoredArticle]) -> None:
        # Every rule asks for it, and parsing an address is most of their work.
        self._page_key = cache(same_page_key)
        self._by_guid = by_key((old.article.guid, old) for old in stored)
        self._by_page = by_key((self._page_of(old.article), old) for old in stored)
        self._by_digest = by_key((old.digest, old) for old in stored)
        self._by_title = by_key((old.article.title, old) for old in stored)
        self._incoming_guids = Counter(article.guid for article in incoming)
        self._incoming_pages = Counter(self._page_of(article) for article in incoming)

    def unchanged(self, new: Article) -> list[StoredArticle]:
        """Those with its title and text in the same place, unless another article has their id."""
        return [
            old
            for old in self._by_digest.get(digest_of(new), [])
            if self._same_place(new, old.article)
            and (old.article.guid == new.guid or old.article.guid not in self._incoming_guids)
        ]

    def same_link(self, new: Article) -> list[StoredArticle]:
        """Those with its link. One that several share, such as a home page, needs the id too."""
        if not new.url:
            return []
        page = self._page_of(new)
        candidates = self._by_page.get(page, [])
        link_is_unique = self._incoming_pages[page] == 1
        if link_is_unique and len(candidates) == 1:
            only = candidates[0].article
            if not only.guid or only.guid not in self._incoming_guids:
                return candidates if _link_is_enough(new, only) else []
        guid_is_unique = self._incoming_guids[new.guid] == 1
        if not new.guid or not (guid_is_unique or link_is_unique):
            return []
        return [
            old
            for old in candidates
            if old.article.guid == new.guid
            and (_has_path(new.url) or _resembles(new, old.article) or new.feed == old.article.feed)
        ]

    def same_guid(self, new: Article) -> list[StoredArticle]:
        """Those with its id. Files and feeds reuse ids, so source, day and text must agree too."""
        if not new.guid or self._incoming_guids[new.guid] != 1:
            return []
        candidates = self._by_guid.get(new.guid, [])

        def link_may_match(old: Article) -> bool:
            if not old.url or old.url == new.url:
                return True
            return len(candidates) == 1 and self._page_of(old) not in self._incoming_pages

        return [
            old
            for old in candidates
            if _shares_ids(new, old.article)
            and _resembles(new, old.article)
            and _may_have_moved(new, old.article)
            and link_may_match(old.article)
        ]

    def same_title(self, new: Article) -> list[StoredArticle]:
        """Those with its title and date, if it has neither link nor id.

        One text need only hold the other, since a text loses its template once that is known.
        """
        if new.url or new.guid or not new.title or not new.date:
            return []
        return [
            old
            for old in self._by_title.get(new.title, [])
            if self._same_place(new, old.article)
            and (new.text in old.article.text or old.article.text in new.text)
        ]

    def _same_place(self, new: Article, old: Article) -> bool:
        """Whether both are at one address or, having none, from one source and time."""
        if not new.url:
            return not old.url and old.source == new.source and new.date in (None, old.date)
        if self._page_of(old) == self._page_of(new):
            return True
        # A parameter that changes while text and time do not is tracking, whatever its name.
        old_link_is_gone = self._page_of(old) not in self._incoming_pages
        same_path = old.url.partition("?")[0] == new.url.partition("?")[0]
        return old_link_is_gone and same_path and _same_exact_time(new, old)

    def _page_of(self, article: Article) -> str:
        return self._page_key(article.url)


def revised(old: StoredArticle, new: Article) -> StoredArticle:
    """The stored article after it was seen again. It keeps its id, and its earlier headlines."""
    kept = replace(old.article, groups=tuple(dict.fromkeys(old.article.groups + new.groups)))
    # An old headline coming back is a stale copy of the feed, not a revision.
    is_stale = new.title != kept.title and new.title in kept.earlier_titles
    if is_stale or not _may_revise(new, kept):
        return replace(old, article=kept)
    if new.date and new.date_exact and not (kept.date and kept.date_exact):
        kept = replace(kept, date=new.date, date_exact=True)
    kept = replace(kept, guid=new.guid or kept.guid, url=new.url or kept.url)
    if digest_of(new) == old.digest:
        return replace(old, article=kept)
    earlier_titles = kept.earlier_titles
    if kept.title and kept.title != new.title:
        earlier_titles += (kept.title,)
    rewritten = replace(
        kept,
        title=new.title,
        text=new.text,
        lang=new.lang,
        entities=new.entities,
        categories=new.categories,
        label=new.label,
        earlier_titles=earlier_titles,
    )
    return StoredArticle(old.key, rewritten, digest_of(new))


def _link_is_enough(new: Article, old: Article) -> bool:
    """Whether the only two articles with one link are the same."""
    if new.date and old.date and abs(new.date - old.date) > ADDRESS_REUSED_AFTER:
        # The address may be a reused one, such as /live.
        return new.title == old.title and new.guid == old.guid
    return _resembles(new, old) or _has_path(new.url)


def _may_revise(new: Article, old: Article) -> bool:
    # Two live feeds that word one article differently would otherwise revise each other forever.
    return new.feed == old.feed or not (is_web(new.feed) and is_web(old.feed))


def _shares_ids(new: Article, old: Article) -> bool:
    """Whether one id means the same for both.

    Most ids mean something in one list only. A guid holds for saved copies of its feed too.
    """
    same_list = PurePath(new.feed).name == PurePath(old.feed).name
    same_scope = same_list or (bool(new.source) and not _has_row_id(new))
    return new.source == old.source and same_scope and _may_revise(new, old)


def _may_have_moved(new: Article, old: Article) -> bool:
    """Whether address and day allow for a revision, which never changes both."""
    if new.url and new.url == old.url:
        return True
    if _has_row_id(new):  # the next export under this name may count from 1 again
        if new.url != old.url:
            return _same_exact_time(new, old)
        return new.date in (None, old.date) and _nearly_equal(new, old)
    if not new.date or not old.date:
        return True
    return abs(new.date - old.date) < timedelta(days=1)


def _same_exact_time(new: Article, old: Article) -> bool:
    return new.date is not None and new.date_exact and new.date == old.date


def _has_row_id(article: Article) -> bool:
    """Whether its id is unique only in its own file, unlike an address or a long random string."""
    is_unique = len(article.guid) >= _UNIQUE_ID_CHARACTERS or ":" in article.guid
    return not is_unique and not is_web(article.feed)


def _nearly_equal(one: Article, other: Article) -> bool:
    first, second = _words(one.content), _words(other.content)
    return len(first & second) > LEAST_SHARED_WORDS * len(first | second)


def _has_path(url: str) -> bool:
    return bool(url.partition("//")[2].partition("/")[2])


def _resembles(one: Article, other: Article) -> bool:
    return _share_most_words(one.title, other.title) or _share_most_words(one.text, other.text)


def _share_most_words(one: str, other: str) -> bool:
    """Whether more than half of the words of the shorter text are in the longer."""
    first, second = _words(one), _words(other)
    return 2 * len(first & second) > min(len(first), len(second))


def _words(text: str) -> set[str]:
    return set(text.lower().split())
