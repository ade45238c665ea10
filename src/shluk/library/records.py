"""The values that only a library has."""

import hashlib
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal, NamedTuple

from shluk.arrays import Array
from shluk.bookmarks.records import Collection, FolderPath, PlacedLink
from shluk.stories.filters import Filters
from shluk.stories.records import Affair, Article, Feed, Match, Story, StoryLink
from shluk.stories.settings import TranslateSettings

# What an article must hold, by its language: of each term, one of the phrases.
Wording = Mapping[str, Sequence[Sequence[str]]]
# Something that the owner has put on a link, as its kind and its text: ("tag", "vegan").
Annotation = tuple[str, str]
# The annotations of one address in the last export, by when each of its entries was saved.
Exported = Mapping[datetime | None, Set[Annotation]]
# A search shows so many, unless told otherwise.
HITS = 20
_DIGEST_BYTES = 12


@dataclass(frozen=True, slots=True)
class Subscription:
    """A library's source, and how its polls have gone."""

    feed: Feed
    # The user typed its address, so it may be a private one.
    trusted: bool = False
    validators: Mapping[str, str] = field(default_factory=dict)
    polls: int = 0
    # In a row, up to now.
    failures: int = 0
    succeeded: datetime | None = None
    not_before: datetime | None = None
    # The private servers, as host:port, that --allow-private was given for.
    private_hosts: frozenset[str] = frozenset()
    # It answered HTTP 410, and is no longer polled.
    gone: bool = False
    # For a table at an address: the columns that were chosen when it was added.
    columns: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Hit:
    article: Article
    story: StoryLink
    score: float
    match: Match

    @property
    def matched(self) -> Literal["words", "meaning"]:
        return self.match.kind

    @property
    def words(self) -> tuple[str, ...]:
        return self.match.words


class Mention(NamedTuple):
    """Where an article stands that has a name."""

    key: int
    lang: str
    story: int


class SearchedText(NamedTuple):
    key: int
    lang: str
    # The title first. A phrase must stand within one of them.
    parts: Sequence[str]


@dataclass(frozen=True, slots=True)
class WatchList:
    name: str
    query: str
    filters: Filters
    # Nothing matches by meaning.
    words: bool = False


@dataclass(frozen=True, slots=True)
class Correction:
    number: int
    # The story that it made or changed.
    story: str
    description: str
    made: datetime
    # The affair that it made or changed, if it is a correction of affairs.
    affair: str = ""


@dataclass(frozen=True)
class Added:
    """How many articles were new, revised or known already."""

    new: int = 0
    updated: int = 0
    known: int = 0
    failed_sources: int = 0
    # The failing feeds that a poll did not ask.
    skipped_sources: int = 0
    alerts: Sequence["Alert"] = field(default=(), compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class StoredArticle:
    key: int
    article: Article
    # Of the article as its feed gave it, before any page text was added.
    digest: str


@dataclass(frozen=True, slots=True)
class Found:
    """One page of what a search finds among articles and bookmarks, and how many there are in all."""

    hits: Sequence[Hit] = ()
    links: Sequence[PlacedLink] = ()
    hit_count: int = 0
    link_count: int = 0
    # The stories of these hits that have articles in languages without a hit, in `same_story`.
    stories: Sequence[Story] = ()
    hint: str = ""
    # By name in the query, the other spellings under which articles were found.
    spellings: Mapping[str, Sequence[str]] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class GroupedArticle:
    """A stored article, with what grouping last found out about it."""

    key: int
    article: Article
    vector: Array
    # The cluster that grouping gave it, before the owner's corrections.
    computed: int | None
    score: float
    nearest_id: str
    # Likewise, that of its affair.
    affair: int | None = None


@dataclass(frozen=True, slots=True)
class Assignment:
    """An article's cluster by grouping, and after the corrections. A new one lacks the second."""

    key: int
    vector: Array
    computed: int
    corrected: int | None
    placed: bool = False


@dataclass(frozen=True, slots=True)
class StoredStory:
    """A story without its articles, and the numbers of its predecessors and its affair."""

    number: int
    story: Story
    earlier: Sequence[int]
    affair: int


class Nearby(NamedTuple):
    """What lies near a story. The numbers of stories come closest first."""

    related: Sequence[int]
    twins: Sequence[int]
    likely_twins: Sequence[int]
    # The languages and source groups of what was pruned from it or from a twin.
    pruned: Set[str]


@dataclass(frozen=True, slots=True)
class StoryCentroid:
    """When a story ran, and the mean of its vectors."""

    number: int
    start: datetime
    end: datetime
    centre: Array


@dataclass(frozen=True, slots=True)
class RecordedEncoder:
    """What made a library's vectors. A new release of an encoder keeps its name only."""

    name: str
    fingerprint: str


@dataclass(frozen=True)
class SavedBookmarks:
    """The bookmark collection as the library holds it, or the part that an edit bears on."""

    original: Collection
    links: Sequence[PlacedLink]
    # The input's folders that stay in the tree, even when empty, each with its present path.
    staying: Mapping[FolderPath, FolderPath]
    # The folders that the owner has renamed, moved or merged here, which a browser may still have.
    renamed: Mapping[FolderPath, FolderPath]
    # By address, the folders that a link has been in. A later export that shows one is no news.
    past_folders: Mapping[str, Set[FolderPath]]
    # By address, where that differs from what its links have now.
    exported: Mapping[str, Exported]
    # The settings that the first sort was given. Libraries of format 1 did not keep them.
    first_sort: Mapping[str, Any]
    # No page had been downloaded, and the owner has changed nothing since.
    sorted_by_titles: bool
    # Rises with each change, so that a writer can tell whether another came first.
    revision: int
    # Of a part: where its entries stand in the whole.
    positions: Sequence[int] | None = None


@dataclass(frozen=True, slots=True)
class BookmarkEdit:
    """A change to the collection that can be undone."""

    number: int
    description: str
    made: datetime


@dataclass(frozen=True, slots=True)
class Placement:
    """What a regrouping has decided for one article."""

    key: int
    computed: int
    nearest_id: str
    score: float


@dataclass(frozen=True, slots=True)
class StoryCorrection:
    """What the owner asked for. It says nothing of other corrections, so each can be undone alone.

    It names stories by their clusters.
    """

    # `split_rest` is a split whose chosen articles keep the id, while the rest gets a new one.
    kind: Literal["merge", "split", "split_rest", "move", "rename"]
    # The story that gets the articles or the name. A split makes it.
    story: int
    # The stories that are merged away. For a split, the old story.
    others: Sequence[int] = ()
    title: str | None = None
    # The keys of the articles to be moved, or of those that grouping had in the merged stories.
    chosen: Set[int] = frozenset()
    # What grouping had in `story`, or in a split's old one. They lead to it if it loses its number.
    anchors: Set[int] = frozenset()
    # Articles with a higher key came later.
    last_article: int = 0
    # After a prune: the articles that it had drawn along, since those that drew them may be gone.
    drawn: Set[int] = frozenset()
    number: int = 0

    @property
    def is_split(self) -> bool:
        return self.kind in ("split", "split_rest")


@dataclass(frozen=True, slots=True)
class AffairCorrection:
    """The owner has put these stories, and all of these other affairs, into an affair or named it.

    It names stories by their ids, and affairs by their clusters.
    """

    affair: int
    stories: Sequence[int] = ()
    merged: Sequence[int] = ()
    title: str | None = None
    # The stories that grouping had in these affairs then. Regrouping does not take them out.
    anchors: Set[int] = frozenset()
    # For a split of the larger part: `stories` are the rest, and leave only this affair.
    only_from: int | None = None
    number: int = 0


@dataclass(frozen=True, slots=True)
class StoredAffair:
    number: int
    cluster: int
    main_story: int
    # By language. An affair of one story has none.
    names: Mapping[str, str]
    # Its counts and times, if it has several stories, so that a listing need not load them all.
    totals: Affair | None = None


class StoryOutline(NamedTuple):
    """The little that is needed of each of thousands of stories."""

    number: int
    start: datetime | None
    # The time of its first report, if that is known.
    first: datetime | None


@dataclass(frozen=True, slots=True)
class Outlet:
    """A publisher or a source group."""

    name: str
    is_group: bool = False


class Presence(NamedTuple):
    """An outlet's part in one story."""

    affair: int
    # How many of its articles lie within a time filter.
    in_time: int
    # Of all those with an exact time.
    earliest: datetime | None


@dataclass(frozen=True, slots=True)
class Alert:
    number: int
    made: datetime
    # As JSON: `kind`, `watch_list`, `burst`, and the `story` as it was then.
    content: Mapping[str, Any]
    # Each target that it is still owed to, with the cause.
    failures: tuple[str, ...] = ()


class Mark(NamedTuple):
    """The time of the last briefing, after which the next one starts."""

    start: datetime
    end: datetime
    # Articles with a higher key came after it.
    last_article: int


@dataclass(frozen=True, slots=True)
class Recipient:
    """How far one target of a standing briefing has been served. Its address is kept apart."""

    digest: str
    label: str
    # It is owed a briefing if one has fallen due since.
    served: datetime
    mark: Mark | None = None
    sent: datetime | None = None
    # Why the last attempt failed, if it did.
    error: str = ""


@dataclass(frozen=True, slots=True)
class StandingBriefing:
    name: str
    # As 07:00, in `zone`. That is empty only if the machine's has no name.
    at: str
    zone: str
    lang: str
    # `since` is only for the first one.
    filters: Filters
    top: int
    # Without an address here, the sender's own setting holds.
    translate: TranslateSettings
    recipients: tuple[Recipient, ...] = ()


@dataclass(frozen=True)
class Round:
    """What one poll has brought, and the alerts that it has raised."""

    added: Added
    alerts: Sequence[Alert]
    # How many alerts and standing briefings are still owed to their targets.
    failed_deliveries: int


def digest_of(article: Article) -> str:
    """What tells whether a source has changed an article's wording."""
    content = f"{article.title}\0{article.text}".encode(errors="replace")
    return hashlib.blake2b(content, digest_size=_DIGEST_BYTES).hexdigest()
