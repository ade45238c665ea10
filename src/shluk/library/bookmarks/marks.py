"""Taking over what the owner has added, changed or deleted on a link since the last export.

Browsers drop what they cannot hold, as Chrome does tags, and one address may come from several
services. So a mark counts as deleted only if the same entry had it, and the export can hold its kind.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import replace

from shluk.bookmarks.duplicates import OTHER_KEYWORD, OTHER_TITLE
from shluk.bookmarks.records import Bookmark, PlacedLink
from shluk.library.records import Exported, Mark, SavedBookmarks
from shluk.progress import counted, log

TAG, NOTE, KEYWORD, PRIVATE, TO_READ = "tag", "note", "keyword", "private mark", "to-read mark"
# If fewer of the links that had a kind of mark still have it, a browser has dropped it.
LEAST_SHARE_HELD = 0.2


def with_owners_edits(saved: SavedBookmarks, export: Sequence[Bookmark]) -> SavedBookmarks:
    """The collection with the titles and marks of a later export."""
    numbers, entries = defaultdict(list), defaultdict(list)
    for number, link in enumerate(saved.links):
        numbers[link.bookmark.url].append(number)
    for entry in export:
        stored = (saved.links[number].bookmark for number in numbers.get(entry.url, ()))
        if entry.url in numbers and not any(_is_older(entry, bookmark) for bookmark in stored):
            entries[entry.url].append(entry)
    before = {url: last_exported(saved, url, numbers[url]) for url in entries}
    now = {url: _by_saving(later) for url, later in entries.items()}
    held = _kinds_held(before, now)

    links, exported, changed = list(saved.links), dict(saved.exported), 0
    for url, later in entries.items():
        had = {mark for added in now[url] for mark in before[url].get(added, ())}
        has = {mark for marks in now[url].values() for mark in marks}
        deleted = {mark for mark in had - has if mark[0] in held | _kinds(has)}
        same = [links[number] for number in numbers[url]]
        edited = _edited(same, later, has - had, deleted)
        changed += edited != [link.bookmark for link in same]
        for number, bookmark in zip(numbers[url], edited, strict=True):
            links[number] = replace(links[number], bookmark=bookmark)
        # What the export cannot hold is still expected of a later one.
        dropped = had - has - deleted
        exported[url] = {
            **before[url],
            **{added: marks | dropped for added, marks in now[url].items()},
        }
        if _filled(exported[url]) == _filled(_by_saving(edited)):
            del exported[url]
    if changed:
        log.info("Your changes to %s were taken over.", counted(changed, "known link"))
    return with_links(replace(saved, exported=exported), links)


def last_exported(saved: SavedBookmarks, url: str, numbers: Iterable[int]) -> Exported:
    """`numbers` are those of the links with this address."""
    if url in saved.exported:
        return saved.exported[url]
    return _by_saving(saved.links[number].bookmark for number in numbers)


def with_links(saved: SavedBookmarks, links: Sequence[PlacedLink]) -> SavedBookmarks:
    """With these links in place of its own, also among the entries as they were saved."""
    edited = (link.bookmark for link in links)
    entries = [next(edited) if isinstance(own, Bookmark) else own for own in saved.original.entries]
    return replace(saved, original=replace(saved.original, entries=entries), links=links)


def with_marks_of(bookmark: Bookmark, others: Sequence[Bookmark]) -> Bookmark:
    """With their notes, tags and private mark too, and with their keyword if it has none."""
    entries = [bookmark, *others]
    return replace(
        bookmark,
        note="\n".join(dict.fromkeys(entry.note for entry in entries if entry.note)),
        tags=tuple(dict.fromkeys(tag for entry in entries for tag in entry.tags)),
        keyword=next((entry.keyword for entry in entries if entry.keyword), ""),
        private=any(entry.private for entry in entries),
    )


def _marks(entry: Bookmark) -> list[Mark]:
    marks = [(TAG, tag) for tag in entry.tags] + [(KEYWORD, entry.keyword)]
    for line in map(str.strip, entry.note.splitlines()):
        # shluk itself writes this line, for a merged duplicate.
        is_keyword = line.startswith(OTHER_KEYWORD)
        marks.append((KEYWORD, line.removeprefix(OTHER_KEYWORD)) if is_keyword else (NOTE, line))
    marks += [(PRIVATE, "yes" * entry.private), (TO_READ, "yes" * entry.to_read)]
    return [mark for mark in marks if mark[1]]


def _by_saving(entries: Iterable[Bookmark]) -> Exported:
    marks = defaultdict(set)
    for entry in entries:
        marks[entry.added].update(_marks(entry))
    return dict(marks)


def _filled(exported: Exported) -> Exported:
    return {added: marks for added, marks in exported.items() if marks}


def _is_older(entry: Bookmark, stored: Bookmark) -> bool:
    """Whether it comes from an export that was made before the last one."""
    if entry.added != stored.added or not entry.modified or not stored.modified:
        return False
    return entry.modified < stored.modified


def _kinds_held(before: Mapping[str, Exported], now: Mapping[str, Exported]) -> set[str]:
    """The kinds that the export can hold, since enough of the links that had one still do."""
    had, still = Counter[str](), Counter[str]()
    for url, by_saving in now.items():
        for added, marks in by_saving.items():
            kinds = _kinds(before[url].get(added, ()))
            had.update(kinds)
            still.update(kinds & _kinds(marks))
    lost = {kind for kind in had if still[kind] < LEAST_SHARE_HELD * had[kind]}
    for kind in sorted(lost):
        log.info("The export lacks your %ss, so the library keeps them.", kind)
    return had.keys() - lost


def _kinds(marks: Iterable[Mark]) -> set[str]:
    return {kind for kind, _ in marks}


def _edited(
    same: Sequence[PlacedLink], later: Sequence[Bookmark], added: Set[Mark], deleted: Set[Mark]
) -> list[Bookmark]:
    """The links of one address. All lose what was deleted, and the first gains what is new."""
    stored = [link.bookmark for link in same]
    titles = {title for link in same for title in (link.bookmark.title, link.page.title)}
    known = {mark for bookmark in stored for mark in _marks(bookmark)}
    known |= {(NOTE, OTHER_TITLE + title) for title in titles}
    new = [mark for entry in later for mark in _marks(entry) if mark in added and mark not in known]
    first, *others = (
        _with_marks(bookmark, deleted, [] if number else new, later)
        for number, bookmark in enumerate(stored)
    )
    title = next((entry.title for entry in later if entry.title not in {"", *titles}), first.title)
    return [replace(first, title=title), *others]


def _with_marks(
    stored: Bookmark, deleted: Set[Mark], new: Sequence[Mark], later: Sequence[Bookmark]
) -> Bookmark:
    if not new and deleted.isdisjoint(_marks(stored)):
        return stored
    marks = dict.fromkeys([*(mark for mark in _marks(stored) if mark not in deleted), *new])

    def texts(wanted: str) -> list[str]:
        return [text for kind, text in marks if kind == wanted]

    # An entry with just these lines has them in the owner's order and layout.
    notes = (
        entry.note
        for entry in (stored, *later)
        if {text for kind, text in _marks(entry) if kind == NOTE} == set(texts(NOTE))
    )
    return replace(
        stored,
        tags=tuple(texts(TAG)),
        note=next(notes, "\n".join(texts(NOTE))),
        keyword=next(reversed(texts(KEYWORD)), "")
        if KEYWORD in dict([*new, *deleted])
        else stored.keyword,
        private=bool(texts(PRIVATE)),
        to_read=bool(texts(TO_READ)),
        modified=max(filter(None, (entry.modified for entry in (stored, *later))), default=None),
    )
