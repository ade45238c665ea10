"""What a dossier is made from, and what it holds."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from pathlib import Path
from typing import Literal

from shluk.stories.appraise.value import Pool
from shluk.stories.records import AffairLink, Line, Story
from shluk.stories.translate.translations import NO_TRANSLATIONS, Translations
from shluk.text.languages import UNKNOWN_LANGUAGE


@dataclass(frozen=True)
class Subject:
    kind: Literal["affair", "story", "query"]
    # An id, or the query.
    key: str
    title: str
    lang: str = UNKNOWN_LANGUAGE
    origin: AffairLink | None = None
    # A query that matches by words alone.
    by_words: bool = False


@dataclass(frozen=True)
class Material:
    """The articles on a subject, and what they must be read against."""

    subject: Subject
    pool: Pool
    # By day and language, the distinct texts on any subject.
    output: Mapping[tuple[date, str], int]
    # By story, the id of its first report, where that is sure and others followed.
    firsts: Mapping[str, str]
    # From ids to the whole stories, with who is silent on each.
    stories: Callable[[Sequence[str]], Sequence[Story]]
    # From a word and its language to how many headlines on any subject have it, and how many there are.
    usage: Callable[[str, str], tuple[int, int]]


@dataclass(frozen=True)
class Tally:
    """A figure, with the articles behind it in order of time."""

    # It tells this figure from every other of the dossier.
    key: str
    label: str
    lines: tuple[Line, ...]
    # The one whose headline the label quotes.
    quoted: Line | None = None

    @classmethod
    def of_reports(cls, key: str, line: Line, reports: Sequence[Line]) -> "Tally":
        return cls(key, f"Reports of “{line.member.article.headline}”", tuple(reports), line)

    def __len__(self) -> int:
        return len(self.lines)


@dataclass(frozen=True)
class Development:
    number: int
    line: Line
    # Its own article is one of them.
    reports: Tally
    # By language, the report that best shows how it was headlined.
    versions: Mapping[str, Line]
    # The languages that surely did not report it. Of others without a version, nothing is claimed.
    skipped: tuple[str, ...]


@dataclass(frozen=True)
class Stretch:
    """A day with developments, or the days between two such. One without days is of the undated."""

    first: date | None
    last: date | None
    developments: tuple[Development, ...]
    # The other articles: the best headline of each story and day, with all that it stands for.
    rest: tuple[tuple[Line, Tally], ...]


@dataclass(frozen=True)
class Portion:
    """A language's texts on the subject, and how many it had on any subject in the same time."""

    texts: Tally
    output: int

    @property
    def share(self) -> float | None:
        return len(self.texts) / self.output if self.output else None


@dataclass(frozen=True)
class Step:
    """A column of the chart."""

    first: date
    last: date
    label: str
    texts: Tally
    languages: Mapping[str, Portion]
    # The numbers of its developments.
    marks: tuple[int, ...]


@dataclass(frozen=True)
class Name:
    """A person, place or organisation."""

    name: str
    # The commonest first.
    spellings: tuple[str, ...]
    # It finds all of those.
    query: str
    texts: Tally


@dataclass(frozen=True)
class Publisher:
    name: str
    texts: Tally
    firsts: Tally


@dataclass(frozen=True)
class Dossier:
    subject: Subject
    # With copies, which count in no other figure.
    articles: Tally
    # In order of time.
    developments: tuple[Development, ...]
    stretches: tuple[Stretch, ...]
    # A step is a day or, in a long dossier, a week, a month or a year.
    unit: str
    steps: tuple[Step, ...]
    # The most active first. Their output is of all the steps together.
    languages: Mapping[str, Portion]
    # By language, each word with its headlines.
    words: Mapping[str, Mapping[str, Tally]]
    names: tuple[Name, ...]
    # The most active first.
    publishers: tuple[Publisher, ...]
    # The reader's languages, in order of preference.
    langs: tuple[str, ...]
    filters: Mapping[str, str] = field(default_factory=dict)
    translations: Translations = NO_TRANSLATIONS
    # The time zone of its days, if that is not the machine's.
    zone: str = ""
    # The files that it was made from, which are never written over.
    inputs: tuple[Path, ...] = field(default=(), compare=False, repr=False)

    def __repr__(self) -> str:
        return f"<Dossier: {self.title!r}, {len(self.articles)} articles>"

    @property
    def title(self) -> str:
        return self.subject.title

    @property
    def exact_times(self) -> list[datetime]:
        articles = (line.member.article for line in self.articles.lines)
        return [article.date for article in articles if article.date and article.date_exact]

    @property
    def main_developments(self) -> list[Development]:
        """Those of several reports, the most reported first."""
        shared = (one for one in self.developments if len(one.reports) > 1)
        return sorted(shared, key=lambda one: -len(one.reports))

    def tallies(self) -> Iterator[Tally]:
        yield self.articles
        yield from (development.reports for development in self.developments)
        yield from (
            tally for stretch in self.stretches for _, tally in stretch.rest if len(tally) > 1
        )
        for step in self.steps:
            yield from (step.texts, *(portion.texts for portion in step.languages.values()))
        yield from (portion.texts for portion in self.languages.values())
        yield from (tally for words in self.words.values() for tally in words.values())
        yield from (name.texts for name in self.names)
        yield from (tally for one in self.publishers for tally in (one.texts, one.firsts))
