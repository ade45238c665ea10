"""The values that go into and come out of finding stories."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from pathlib import Path
from typing import Any, Literal, NamedTuple

from shluk.formats.frames import FrameKind
from shluk.text.dates import Moment
from shluk.text.headlines import bare_headline
from shluk.text.languages import UNKNOWN_LANGUAGE
from shluk.text.zones import day_of

# The method of a result that comes from a library, whose story ids last.
LIBRARY = "library"
# The address of the source that a caller's own `Article` records count as.
RECORDS = "records"
SURPRISING_CHANCE = 0.25
# An article without a title is headed by this much of its text.
HEADLINE_CHARACTERS = 120


@dataclass(frozen=True, slots=True)
class Entity:
    """A person, organisation or place that a feed has tagged."""

    id: str
    name: str


@dataclass(frozen=True, slots=True)
class Article:
    id: str = ""
    title: str = ""
    text: str = ""
    url: str = ""
    lang: str = ""
    date: datetime | None = None
    # False for a bare day, an unknown zone, or a time that is not that of publication.
    date_exact: bool = True
    source: str = ""
    feed: str = ""
    groups: tuple[str, ...] = ()
    entities: tuple[Entity, ...] = ()
    # What the feed or row calls it, unique or not.
    guid: str = ""
    # In a library: the headlines that it had before its publisher revised it.
    earlier_titles: tuple[str, ...] = ()
    # The start or end of the title that its source gives every headline, such as " | Sport".
    label: str = ""
    # It never happened. A library says so beside its story, and can take all such articles out.
    invented: bool = False
    # What its feed or row has filed it under.
    categories: tuple[str, ...] = ()

    @property
    def plain_title(self) -> str:
        """The title without its source's label."""
        if self.title.endswith(self.label):
            return self.title.removesuffix(self.label)
        return self.title.removeprefix(self.label)

    @property
    def content(self) -> str:
        """Title and text as one string, the title said once."""
        title = self.plain_title
        if self.text.startswith(title):
            return self.text
        return f"{title}\n{self.text}".strip()

    @property
    def has_only_day(self) -> bool:
        return bool(self.date and Moment(self.date, self.date_exact).is_bare_day)

    @property
    def has_words(self) -> bool:
        return any(map(str.isalnum, self.content))

    @property
    def order(self) -> tuple[float, str, str, str, str, str]:
        """A key that sorts by time, and never by where the article stood in the input."""
        time = self.date.timestamp() if self.date else float("inf")
        return time, self.title, self.text, self.lang, self.source, self.url

    @property
    def headline(self) -> str:
        """What to show for it: its bare title, or else the opening of its text, or else its address."""
        if self.plain_title:
            return bare_headline(self.plain_title, self.source)
        opening = self.text
        if len(opening) > HEADLINE_CHARACTERS:
            opening = opening[:HEADLINE_CHARACTERS].rsplit(" ", 1)[0] + "…"
        return " ".join(opening.split()) or self.url or "(empty item)"


@dataclass(frozen=True, slots=True)
class Feed:
    """One input, and the span of time for which its silence means something."""

    address: str
    title: str = ""
    langs: tuple[str, ...] = ()
    groups: tuple[str, ...] = ()
    error: str = ""
    spans: tuple[tuple[datetime, datetime], ...] = ()


@dataclass(frozen=True, slots=True)
class Reason:
    """Why an article is in its story."""

    # The id of the closest other article of the story.
    nearest: str
    hours_apart: float | None
    shared_names: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Match:
    """Why a search found an article."""

    # It has the query's words, or their translation; it is close in meaning, and either its story
    # has an article with those words or it has not.
    reason: Literal["words", "translation", "story", "meaning"]
    # Its own words that are the query's, or translate them.
    words: tuple[str, ...] = ()

    @property
    def kind(self) -> Literal["words", "meaning"]:
        return "words" if self.reason == "words" else "meaning"


@dataclass(frozen=True, slots=True)
class Member:
    article: Article
    score: float
    why: Reason | None = None
    # The id of the earlier article whose text this one repeats.
    copy_of: str = ""
    # In a library: the owner moved it here.
    placed: bool = False
    # The name that its source counts under.
    publisher: str = ""
    match: Match | None = None
    # In a library: when it was added, if it has no date. It counts at that time.
    added: datetime | None = None
    # The chance that its headline tells its story's event.
    merit: float = 0.0


@dataclass(frozen=True, slots=True)
class Line:
    """An article as a briefing or a dossier may show it, with the ids of its story and its affair."""

    member: Member
    story: str
    affair: str
    section: str

    @property
    def publisher(self) -> str:
        """An article without a source is a publisher by itself."""
        return self.member.publisher or self.member.article.id

    @property
    def lang(self) -> str:
        return self.member.article.lang

    @property
    def day(self) -> date | None:
        """In the time zone that is in force, which while a page is made or written is that page's."""
        article = self.member.article
        return day_of(article.date, article.date_exact) if article.date else None

    @property
    def order(self) -> tuple[Any, ...]:
        return self.member.article.order, self.member.article.id


@dataclass(frozen=True, slots=True)
class Coverage:
    """Distinct texts by language or source group, and who has none."""

    counts: Mapping[str, int]
    silent: tuple[str, ...] = ()
    unknown: tuple[str, ...] = ()
    # Those that have no text here, but in a twin that is likely of the same event: its id for each.
    elsewhere: Mapping[str, str] = field(default_factory=dict)
    # Of the silent ones, how likely each was to have no text by chance.
    chances: Mapping[str, float] = field(default_factory=dict)
    # Those twins by their ids.
    twins: Mapping[str, "StoryLink"] = field(default_factory=dict)

    @property
    def absent(self) -> tuple[str, ...]:
        return (*self.silent, *self.unknown, *self.elsewhere)

    @property
    def surprising(self) -> tuple[str, ...]:
        """The silent ones that a summary shows."""
        return tuple(name for name, chance in self.chances.items() if chance < SURPRISING_CHANCE)


@dataclass(frozen=True, slots=True)
class Share:
    """How many articles, languages and publishers a story or an affair has within a time filter."""

    size: int
    languages: int
    publishers: int
    end: datetime | None

    @property
    def breadth(self) -> int:
        return self.languages + self.publishers


class Title(NamedTuple):
    text: str
    lang: str


@dataclass(frozen=True, slots=True)
class StoryLink:
    id: str
    title: str
    lang: str


@dataclass(frozen=True, slots=True)
class AffairLink:
    id: str
    title: str
    lang: str = UNKNOWN_LANGUAGE


@dataclass(frozen=True, slots=True)
class Story:
    id: str
    title: str
    title_lang: str
    headlines: Mapping[str, str]
    size: int
    # In order of time. A listing from the library holds none.
    members: tuple[Member, ...]
    names: tuple[str, ...]
    words: tuple[str, ...]
    start: datetime | None
    end: datetime | None
    # Articles in equal steps of time from start to end.
    activity: tuple[int, ...]
    first: Article | None
    languages: Coverage
    groups: Coverage
    publishers: Mapping[str, int]
    # Stories that came close but were kept apart.
    related: tuple[StoryLink, ...] = ()
    # In a library: the stories that this one follows from, and whether it has gone quiet.
    earlier: tuple[StoryLink, ...] = ()
    closed: bool = False
    # The id and name of the affair that it is in, which may hold nothing else.
    affair: str = ""
    affair_title: str = ""
    # In a library: its part within a time filter, and whether it has invented articles.
    in_window: Share | None = None
    invented: bool = False
    # In a search, `members` are its hits, and these are its articles in languages without a hit.
    same_story: tuple[Member, ...] = ()
    # One of the eight. It is also that of each of its articles.
    section: str = ""
    # That of its best headline.
    merit: float = 0.0
    # The languages in which it has only outliers, and so takes no title.
    outlying: tuple[str, ...] = ()
    affair_title_lang: str = UNKNOWN_LANGUAGE

    def __repr__(self) -> str:
        return f"<Story {self.id}: {self.title!r}, {self.size} articles>"

    @property
    def breadth(self) -> int:
        """What stories are ranked by: every language and every publisher counts once."""
        return len(self.languages.counts) + len(self.publishers)

    @property
    def first_publisher(self) -> str:
        """Who had it first, if that is known and there was anyone to be ahead of."""
        return self.first.source if self.first and self.size > 1 else ""

    @property
    def link(self) -> StoryLink:
        return StoryLink(self.id, self.title, self.title_lang)

    def in_affair(self, affair: AffairLink) -> "Story":
        return replace(
            self, affair=affair.id, affair_title=affair.title, affair_title_lang=affair.lang
        )


@dataclass(frozen=True, slots=True)
class Affair:
    """A running matter that stories belong to: an election, a war, a disaster."""

    id: str
    title: str
    # In order of time. After a filter it holds only some, while all else is of the whole affair.
    stories: tuple[Story, ...]
    story_count: int
    size: int
    start: datetime | None
    end: datetime | None
    languages: Coverage
    publishers: Mapping[str, int]
    in_window: Share | None = None
    # That of most of its articles.
    section: str = ""
    # The running affair that it has burst out of. A library's listings leave this out.
    origin: AffairLink | None = None
    title_lang: str = UNKNOWN_LANGUAGE

    def __repr__(self) -> str:
        return (
            f"<Affair {self.id}: {self.title!r}, {self.story_count} stories, {self.size} articles>"
        )

    @property
    def breadth(self) -> int:
        return len(self.languages.counts) + len(self.publishers)

    @property
    def link(self) -> AffairLink:
        return AffairLink(self.id, self.title, self.title_lang)


@dataclass(frozen=True)
class FoundStories:
    """What every writer takes. A caller gets it as a `StoryResult`, which can also show itself."""

    stories: tuple[Story, ...]
    feeds: tuple[Feed, ...] = ()
    method: str = ""
    title: str = "Stories"
    # In rank order.
    affairs: tuple[Affair, ...] = ()
    # What chose these stories, by name: those of `Filters`, and match, query, words or absent.
    filters: Mapping[str, str] = field(default_factory=dict)
    # How many older stories a limit has cut off.
    left_out: int = 0
    # The reader's languages, in order of preference.
    langs: tuple[str, ...] = ()
    # The reader's time zone, if it is not the machine's.
    zone: str = ""
    # In a library: the start and end that chose its stories, which are whole and so go beyond them.
    times: tuple[datetime | None, datetime | None] = field(default=(None, None), repr=False)
    # The same for every run of one query or set of sources, so that feed readers know it again.
    identity: str = field(default="", compare=False, repr=False)
    # The files that it was made from, which are never written over.
    inputs: tuple[Path, ...] = field(default=(), compare=False, repr=False)
    # Of a run: the article of each input row, or None for a withdrawn one, and its vector.
    given: tuple[Article | None, ...] = field(default=(), compare=False)
    vectors: Any = field(default=None, compare=False)
    frames: FrameKind = field(default=FrameKind(), compare=False)

    @property
    def labels(self) -> list[str | None]:
        """Each input row's story id, or None if a filter left it out."""
        return [place[0].id if place else None for place in self.places()]

    @property
    def affair_labels(self) -> list[str | None]:
        return [place[0].affair if place else None for place in self.places()]

    def places(self) -> list[tuple[Story, Member] | None]:
        """For each input row. A library's result has its articles story by story."""
        by_id = {
            member.article.id: (story, member) for story in self.stories for member in story.members
        }
        if not self.given:
            return list(by_id.values())
        return [by_id.get(article.id) if article else None for article in self.given]

    @property
    def is_search(self) -> bool:
        """Whether its stories hold only the hits of a search."""
        return "query" in self.filters or "words" in self.filters

    @property
    def article_count(self) -> int:
        return sum(len(story.members) for story in self.stories)


def id_of_story(number: int) -> str:
    return f"s{number}"


def id_of_affair(number: int) -> str:
    return f"a{number}"


def number_of(story_or_affair_id: str) -> int:
    return int(story_or_affair_id[1:])
