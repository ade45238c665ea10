"""The values that go into and come out of sorting bookmarks."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from enum import StrEnum
from pathlib import Path

from shluk.fetch.records import Page, Status
from shluk.formats.frames import FrameKind

FolderPath = tuple[str, ...]
UNSORTED: FolderPath = ("Unsorted",)
FOLDER_SEPARATOR = " › "
# With this share of the links in folders already, their owner is offered to keep those.
WELL_FILED = 0.25


class Root(StrEnum):
    """The part a browser gives to one of its own top folders."""

    NONE = ""
    TOOLBAR = "toolbar"
    OTHER = "other"


@dataclass(frozen=True, slots=True)
class Bookmark:
    url: str
    title: str = ""
    folder: FolderPath = ()
    # The part that `folder[0]` plays in the browser, if any.
    root: Root = Root.NONE
    note: str = ""
    tags: tuple[str, ...] = ()
    added: datetime | None = None
    modified: datetime | None = None
    keyword: str = ""
    icon: str = ""
    private: bool = False
    to_read: bool = False
    lang: str = ""
    # Further attributes of a Netscape entry, carried through untouched.
    extra: tuple[tuple[str, str], ...] = ()

    @property
    def loose(self) -> bool:
        """Whether it is in no folder, in "Unsorted", or directly in the browser's other bookmarks."""
        return not self.folder or is_unsorted(self.folder) or self._is_directly_in(Root.OTHER)

    @property
    def is_on_toolbar(self) -> bool:
        """Directly, and not in one of its folders."""
        return self._is_directly_in(Root.TOOLBAR)

    @property
    def own_folder(self) -> FolderPath:
        """The folder that its owner has made for it, without the browser's own above that."""
        return self.folder[bool(self.root) :] if self.takes_links else ()

    @property
    def takes_links(self) -> bool:
        """Whether new links may be filed beside it. The toolbar itself is arranged by hand."""
        return not self.loose and not self.is_on_toolbar

    def _is_directly_in(self, root: Root) -> bool:
        return self.root is root and len(self.folder) == 1


@dataclass(frozen=True, slots=True)
class Folder:
    """A folder of the input, which may be empty."""

    path: FolderPath
    root: Root = Root.NONE
    note: str = ""
    added: datetime | None = None
    modified: datetime | None = None


class LeftOut(StrEnum):
    NO_ADDRESS = "without an address"
    UNREADABLE = "unreadable"
    TRASH = "in the trash"


@dataclass
class Collection:
    """Links and folders in the order in which the owner had them."""

    entries: list[Bookmark | Folder] = field(default_factory=list)
    # The file's other entries, by why they are no links of the collection.
    left_out: Counter[LeftOut] = field(default_factory=Counter)

    def extend(self, other: "Collection") -> None:
        self.entries += other.entries
        self.left_out += other.left_out

    @property
    def bookmarks(self) -> list[Bookmark]:
        return [entry for entry in self.entries if isinstance(entry, Bookmark)]


@dataclass(frozen=True, slots=True)
class PlacedLink:
    """One input link and where it went."""

    bookmark: Bookmark
    folder: FolderPath
    page: Page
    score: float
    # The position of an earlier link with the very same address, whose entry takes this one in.
    merged_into: int | None = None
    suggestions: tuple[FolderPath, ...] = ()
    # In a library: its lasting id, such as b12.
    id: str = ""
    # It is in the bin; it came with the latest export; the address that replaces its own.
    binned: bool = False
    is_new: bool = False
    archived: str = ""
    # Its owner has chosen to keep it, dead or not.
    kept: bool = False

    @property
    def url(self) -> str:
        return self.archived or self.bookmark.url

    @property
    def is_written(self) -> bool:
        return not self.merged and not self.binned

    @property
    def as_filed(self) -> Bookmark:
        """The bookmark as if its owner had saved it where it is now."""
        stayed = self.folder == self.bookmark.folder
        return (
            self.bookmark if stayed else replace(self.bookmark, folder=self.folder, root=Root.NONE)
        )

    @property
    def is_undecided(self) -> bool:
        """Whether it lies in "Unsorted", or filing was in doubt and left it loose."""
        return self.is_written and (is_unsorted(self.folder) or bool(self.suggestions))

    @property
    def needs_review(self) -> bool:
        """Whether it is written, and dead or could not be reached."""
        is_troubled = self.page.status.dead or self.page.status is Status.UNREACHABLE
        return is_troubled and self.is_written and not self.archived

    @property
    def merged(self) -> bool:
        return self.merged_into is not None

    @property
    def title(self) -> str:
        return self.bookmark.title or self.page.title or self.bookmark.url


@dataclass(frozen=True, slots=True)
class Duplicates:
    """Positions of links that are the same by `kind`: address, redirect or content."""

    kind: str
    links: tuple[int, ...]


@dataclass(frozen=True)
class SortedLinks:
    """What every writer takes. A caller gets it as a `BookmarkResult`, which can also show itself."""

    links: tuple[PlacedLink, ...]
    tree: Collection
    original: Collection
    duplicates: tuple[Duplicates, ...] = ()
    top_words: Mapping[FolderPath, tuple[tuple[str, int], ...]] = field(default_factory=dict)
    method: str = ""
    # The files that it was made from, which are never written over.
    inputs: tuple[Path, ...] = field(default=(), compare=False, repr=False)
    frames: FrameKind = field(default=FrameKind(), compare=False)

    @property
    def labels(self) -> list[str]:
        """Each input link's folder, as in "Science › Astronomy"."""
        return [FOLDER_SEPARATOR.join(link.folder) for link in self.links]

    @property
    def was_well_filed(self) -> bool:
        """Whether the owner's own folders held many links, and this sort has replaced them."""
        return were_well_filed(self.links) and not any(link.is_new for link in self.links)

    @property
    def to_review(self) -> list[PlacedLink]:
        return [link for link in self.links if link.needs_review]


def were_well_filed(links: Sequence[PlacedLink]) -> bool:
    moved = [link.bookmark for link in links if link.folder != link.bookmark.folder]
    left = [bookmark.folder for bookmark in moved if bookmark.takes_links]
    return len(set(left)) > 1 and len(left) >= WELL_FILED * len(moved)


def is_unsorted(path: FolderPath) -> bool:
    """It lies at the top, or on the toolbar."""
    return path[-1:] == UNSORTED and len(path) <= 2


def is_within(path: FolderPath, folder: FolderPath) -> bool:
    """Whether `path` is that folder, or lies below it."""
    return path[: len(folder)] == folder
