"""Taking over what the owner has added, changed or deleted on a link since the last export.

Browsers drop what they cannot hold, as Chrome does tags, and one address may come from several
services. So an annotation counts as deleted only if the same entry had it, and the export can hold its kind.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import replace

from shluk.bookmarks.duplicates import OTHER_KEYWORD, OTHER_TITLE
from shluk.bookmarks.records import Bookmark, PlacedLink
from shluk.buckets import by_key
from shluk.library.records import Annotation, Exported, SavedBookmarks
from shluk.progress import counted, log

TAG, NOTE, KEYWORD, PRIVATE, TO_READ = "tag", "note", "keyword", "private mark", "to-read mark"
# If fewer of the links that had a kind of annotation still have it, a browser has dropped it.
LEAST_SHARE_LEFT = 0.2


def with_owners_edits(saved: SavedBookmarks, export: Sequence[Bookmark]) -> SavedBookmarks:
    """The collection with the titles and annotations of a later export."""
    numbers = by_key((link.bookmark.url, number) for number, link in enumerate(saved.links))
    entries = defaultdict(list)
    for entry in export:
        stored = (saved.links[number].bookmark for number in numbers.get(entry.url, ()))
        if entry.url in numbers and not any(_is_older(entry, bookmark) for bookmark in stored):
            entries[entry.url].append(entry)
    before = {url: last_exported(saved, url, numbers[url]) for url in entries}
    now = {url: _by_saving(later) for url, later in entries.items()}
    supported = _supported_kinds(before, now)

    links, exported, changed = list(saved.links), dict(saved.exported), 0
    for url, later in entries.items():
        had = {annotation for added in now[url] for annotation in before[url].get(added, ())}
        has = set[Annotation]().union(*now[url].values())
        deleted = {(kind, text) for kind, text in had - has if kind in supported | _kinds(has)}
        same = [links[number] for number in numbers[url]]
        edited = _edited(same, later, has - had, deleted)
        changed += edited != [link.bookmark for link in same]
        for number, bookmark in zip(numbers[url], edited, strict=True):
            links[number] = replace(links[number], bookmark=bookmark)
        # What the export cannot hold is still expected of a later one.
        dropped = had - has - deleted
        exported[url] = {
            **before[url],
            **{added: annotations | dropped for added, annotations in now[url].items()},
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
    entries = [
        next(edited) if isinstance(entry, Bookmark) else entry for entry in saved.original.entries
    ]
    return replace(saved, original=replace(saved.original, entries=entries), links=links)


def _annotations(entry: Bookmark) -> list[Annotation]:
    annotations = [(TAG, tag) for tag in entry.tags] + [(KEYWORD, entry.keyword)]
    for line in map(str.strip, entry.note.splitlines()):
        # shluk itself writes this line, for a merged duplicate.
        kind = KEYWORD if line.startswith(OTHER_KEYWORD) else NOTE
        annotations.append((kind, line.removeprefix(OTHER_KEYWORD)))
    annotations += [(PRIVATE, "yes" * entry.private), (TO_READ, "yes" * entry.to_read)]
    return [annotation for annotation in annotations if annotation[1]]


def _by_saving(entries: Iterable[Bookmark]) -> Exported:
    annotations = defaultdict(set)
    for entry in entries:
        annotations[entry.added].update(_annotations(entry))
    return dict(annotations)


def _filled(exported: Exported) -> Exported:
    return {added: annotations for added, annotations in exported.items() if annotations}


def _is_older(entry: Bookmark, stored: Bookmark) -> bool:
    """Whether it comes from an export that was made before the last one."""
    if entry.added != stored.added or not entry.modified or not stored.modified:
        return False
    return entry.modified < stored.modified


def _supported_kinds(before: Mapping[str, Exported], now: Mapping[str, Exported]) -> set[str]:
    """The kinds that the export can hold, since enough of the links that had one still do."""
    had, still = Counter[str](), Counter[str]()
    for url, by_saving in now.items():
        for added, annotations in by_saving.items():
            kinds = _kinds(before[url].get(added, ()))
            had.update(kinds)
            still.update(kinds & _kinds(annotations))
    lost = {kind for kind in had if still[kind] < LEAST_SHARE_LEFT * had[kind]}
    for kind in sorted(lost):
        log.info("The export lacks your %ss, so the library keeps them.", kind)
    return had.keys() - lost


def _kinds(annotations: Iterable[Annotation]) -> set[str]:
    return {kind for kind, _ in annotations}


def _edited(
    same: Sequence[PlacedLink],
    later: Sequence[Bookmark],
    added: Set[Annotation],
    deleted: Set[Annotation],
) -> list[Bookmark]:
    """The links of one address. All lose what was deleted, and the first gains what is new."""
    stored = [link.bookmark for link in same]
    titles = {title for link in same for title in (link.bookmark.title, link.page.title)}
    known = {annotation for bookmark in stored for annotation in _annotations(bookmark)}
    known |= {(NOTE, OTHER_TITLE + title) for title in titles}
    unknown = added - known
    new = [found for entry in later for found in _annotations(entry) if found in unknown]
    first, *others = (
        _with_annotations(bookmark, deleted, [] if number else new, later)
        for number, bookmark in enumerate(stored)
    )
    title = next((entry.title for entry in later if entry.title not in {"", *titles}), first.title)
    return [replace(first, title=title), *others]


def _with_annotations(
    stored: Bookmark, deleted: Set[Annotation], new: Sequence[Annotation], later: Sequence[Bookmark]
) -> Bookmark:
    if not new and deleted.isdisjoint(_annotations(stored)):
        return stored
    kept = (annotation for annotation in _annotations(stored) if annotation not in deleted)
    annotations = dict.fromkeys([*kept, *new])

    def texts(wanted: str) -> list[str]:
        return [text for kind, text in annotations if kind == wanted]

    # An entry with just these lines has them in the owner's order and layout.
    notes = (
        entry.note
        for entry in (stored, *later)
        if {text for kind, text in _annotations(entry) if kind == NOTE} == set(texts(NOTE))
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
