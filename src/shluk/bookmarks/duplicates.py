"""Finding links that are the same, and making one entry of those with the very same address."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace

from shluk.bookmarks.records import Bookmark, Duplicates
from shluk.buckets import by_key
from shluk.fetch.records import Page
from shluk.text.addresses import fragment_of, same_page_key

OTHER_TITLE = "Also saved as: "
OTHER_KEYWORD = "Also with the keyword: "


def find_duplicates(bookmarks: Sequence[Bookmark], pages: Sequence[Page]) -> tuple[Duplicates, ...]:
    """The sets of links with the same address, the same end of their redirects, or the same content.

    A set is listed under a later kind only if it joins links that the earlier kind kept apart.
    """
    addresses, targets, digests = [], [], []
    for bookmark, page in zip(bookmarks, pages, strict=True):
        # No server sees a fragment, yet #inbox and #starred are different places.
        place = f" {fragment_of(bookmark.url)}"
        addresses.append(same_page_key(bookmark.url) + place)
        targets.append(same_page_key(page.final_url) + place if page.final_url else addresses[-1])
        digests.append(page.digest and page.digest + place)
    return (
        *_duplicates_by("address", addresses, earlier_keys=range(len(pages))),
        *_duplicates_by("redirect", targets, earlier_keys=addresses),
        *_duplicates_by("content", digests, earlier_keys=targets),
    )


def _duplicates_by(
    kind: str, keys: Sequence[str], earlier_keys: Sequence[Hashable]
) -> Iterator[Duplicates]:
    for positions in by_key((key, position) for position, key in enumerate(keys) if key).values():
        if len({earlier_keys[position] for position in positions}) > 1:
            yield Duplicates(kind, tuple(positions))


def merged(entries: Sequence[Bookmark]) -> Bookmark:
    """One entry with all that the owner wrote on any of them. Further titles go into the note."""
    if len(entries) == 1:
        return entries[0]
    titles = _distinct(entry.title for entry in entries)
    keywords = _distinct(entry.keyword for entry in entries)
    notes = [entry.note for entry in entries]
    notes += [OTHER_TITLE + title for title in titles[1:]]
    notes += [OTHER_KEYWORD + keyword for keyword in keywords[1:]]
    # Reversed, so that the earliest entry's value wins.
    extra = {key: value for entry in reversed(entries) for key, value in entry.extra}
    return replace(
        with_annotations_of(entries[0], entries[1:]),
        title=_first(titles),
        note="\n".join(_distinct(notes)),
        added=min((entry.added for entry in entries if entry.added), default=None),
        modified=max((entry.modified for entry in entries if entry.modified), default=None),
        icon=_first(entry.icon for entry in entries),
        to_read=any(entry.to_read for entry in entries),
        extra=tuple(extra.items()),
    )


def with_annotations_of(bookmark: Bookmark, others: Sequence[Bookmark]) -> Bookmark:
    """With their notes, tags and private mark too, and with their keyword if it has none."""
    entries = [bookmark, *others]
    return replace(
        bookmark,
        note="\n".join(_distinct(entry.note for entry in entries)),
        tags=tuple(dict.fromkeys(tag for entry in entries for tag in entry.tags)),
        keyword=_first(entry.keyword for entry in entries),
        private=any(entry.private for entry in entries),
    )


def _distinct(texts: Iterable[str]) -> list[str]:
    """Each text that is not empty, once."""
    return [text for text in dict.fromkeys(texts) if text]


def _first(texts: Iterable[str]) -> str:
    """The first text that is not empty, if there is one."""
    return next(filter(None, texts), "")
