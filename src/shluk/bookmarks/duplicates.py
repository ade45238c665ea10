"""Finding links that are the same, and making one entry of those with the very same address."""

from collections import defaultdict
from collections.abc import Sequence, Set
from dataclasses import replace

from shluk.bookmarks.records import Bookmark, Duplicates
from shluk.fetch.records import Page
from shluk.text.addresses import same_page_key

_OTHER_TITLE, _OTHER_KEYWORD = "Also saved as: ", "Also with the keyword: "


def find_duplicates(bookmarks: Sequence[Bookmark], pages: Sequence[Page]) -> tuple[Duplicates, ...]:
    """A set is listed under a later kind only if it joins links that the earlier kind kept apart."""
    addresses = [same_page_key(bookmark.url) for bookmark in bookmarks]
    targets = [
        same_page_key(p.final_url) if p.final_url else a
        for p, a in zip(pages, addresses, strict=True)
    ]
    digests = [page.digest for page in pages]
    found = []
    for kind, keys, earlier in (
        ("address", addresses, range(len(pages))),
        ("redirect", targets, addresses),
        ("content", digests, targets),
    ):
        sets = defaultdict(list)
        for position, key in enumerate(keys):
            if key:
                sets[key].append(position)
        found += [
            Duplicates(kind, tuple(same))
            for same in sets.values()
            if len({earlier[n] for n in same}) > 1
        ]
    return tuple(found)


def merged(entries: Sequence[Bookmark]) -> Bookmark:
    """One entry with all that the owner wrote on any of them. Further titles go into the note."""
    if len(entries) == 1:
        return entries[0]
    titles = list(dict.fromkeys(entry.title for entry in entries if entry.title))
    keywords = list(dict.fromkeys(entry.keyword for entry in entries if entry.keyword))
    notes = [entry.note for entry in entries if entry.note]
    notes += [_OTHER_TITLE + title for title in titles[1:]]
    notes += [_OTHER_KEYWORD + keyword for keyword in keywords[1:]]
    return replace(
        entries[0],
        title="".join(titles[:1]),
        keyword="".join(keywords[:1]),
        note="\n".join(dict.fromkeys(notes)),
        tags=tuple(dict.fromkeys(tag for entry in entries for tag in entry.tags)),
        added=min((entry.added for entry in entries if entry.added), default=None),
        modified=max((entry.modified for entry in entries if entry.modified), default=None),
        icon=next((entry.icon for entry in entries if entry.icon), ""),
        private=any(entry.private for entry in entries),
        to_read=any(entry.to_read for entry in entries),
        extra=tuple(
            {key: value for entry in reversed(entries) for key, value in entry.extra}.items()
        ),
    )


def note_lines(entries: Sequence[Bookmark]) -> set[str]:
    """Every line that these entries' notes hold, or that `merged` could write for them."""
    notes = (f"{e.note}\n{_OTHER_TITLE}{e.title}\n{_OTHER_KEYWORD}{e.keyword}" for e in entries)
    return {line for note in notes for line in note.splitlines()}


def with_edits(
    stored: Bookmark, later: Sequence[Bookmark], titles: Set[str], lines: Set[str]
) -> Bookmark:
    """A stored link with what is new in later entries, given the titles and note lines known already."""
    title = next(
        (each.title for each in later if each.title and each.title not in titles), stored.title
    )
    added = [line for each in later for line in each.note.splitlines() if line not in lines]
    return replace(
        stored,
        title=title,
        note="\n".join(filter(None, [stored.note, *dict.fromkeys(added)])),
        tags=tuple(dict.fromkeys(tag for each in [stored, *later] for tag in each.tags)),
        keyword=stored.keyword or next((each.keyword for each in later if each.keyword), ""),
        private=any(each.private for each in [stored, *later]),
        to_read=any(each.to_read for each in [stored, *later]),
    )
