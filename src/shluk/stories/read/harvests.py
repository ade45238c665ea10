"""What every source's harvest goes through, from a file or from the web."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from shluk.buckets import by_key
from shluk.progress import advise, counted, log
from shluk.stories.read.demo import marked_if_demo
from shluk.stories.read.spans import spans_of
from shluk.stories.records import Article, Feed
from shluk.text.dates import EARLIEST
from shluk.text.secrets import without_secrets

# Clocks and zones are often a little off. Later than this, a date is wrong.
FUTURE = timedelta(hours=15)
ARCHIVE_SPAN = timedelta(days=31)


@dataclass(frozen=True)
class Harvest:
    """What one document held: articles, or in a list the feeds to follow."""

    feed: Feed
    articles: list[Article] = field(default_factory=list)
    listed: list[Feed] = field(default_factory=list)
    # The positions of a table's rows that gave no article.
    withdrawn: Sequence[int] = ()
    # It breaks off, so more may have followed these articles.
    is_cut_off: bool = False
    # What kind of archive it is, if it is one, and how many articles it says that it has.
    archive: str = ""
    announced: int | None = None
    # For a download: whether the user typed its address, and the server's ETag and Last-Modified.
    typed: bool = False
    validators: dict[str, str] = field(default_factory=dict)
    unchanged: bool = False
    retry_seconds: float = 0
    # The feed's earlier address, if it has moved for good, and whether it says that it has ended.
    moved_from: str = ""
    gone: bool = False
    # The page that was asked for, if it only advertised this feed.
    found_on: str = ""
    # Its error is only that the settings forbade a request.
    unasked: bool = False
    # The private servers on the way to it, as host:port.
    private_hosts: frozenset[str] = frozenset()

    @property
    def is_unread(self) -> bool:
        """Whether it failed, and gave no article before that."""
        return bool(self.feed.error) and not self.articles

    @property
    def asked_for(self) -> str:
        """The address that was requested, before any move."""
        return self.found_on or self.moved_from or self.feed.address


def failed(feed: Feed, cause: str, advice: str = "") -> Harvest:
    """The harvest of a source that could not be read, after a notice."""
    name = without_secrets(feed.address)
    cause = cause.removeprefix(f"{name}: ").rstrip(".")
    advise(f"{name}: {cause}.", advice)
    return Harvest(replace(feed, error=cause, spans=()))


def dated(harvest: Harvest, now: datetime, downloaded: bool) -> Harvest:
    """The harvest without impossible dates, its feed with the times and groups that it covers."""
    articles = []
    impossible = 0
    for article in harvest.articles:
        if article.date and not EARLIEST < article.date < now + FUTURE:
            impossible += 1
            article = replace(article, date=None)
        articles.append(marked_if_demo(article))
    if impossible:
        log.warning(
            "%s: %s in the future or before 1970, taken as unknown.",
            without_secrets(harvest.feed.address),
            counted(impossible, "date"),
        )
    dates = (article.date for article in articles if article.date)
    spans = spans_of(dates, seen_at=now if downloaded else None)
    groups = harvest.feed.groups
    if not groups:
        groups = tuple(sorted({group for article in articles for group in article.groups}))
    feed = replace(harvest.feed, spans=spans, groups=groups)
    if not downloaded and (harvest.archive or _is_dated_as_archive(articles)):
        # It holds what one search has found, so what it lacks may well have been reported.
        feed = replace(feed, spans=(), langs=(), groups=())
    return replace(harvest, feed=feed, articles=articles)


def _is_dated_as_archive(articles: Sequence[Article]) -> bool:
    """Whether they span months, and most have only a day."""
    dates = [article.date for article in articles if article.date]
    is_by_day = 2 * sum(article.has_only_day for article in articles) > len(dates)
    return is_by_day and max(dates) - min(dates) > ARCHIVE_SPAN


def report_archives(name: str, harvests: Sequence[Harvest]) -> None:
    """One notice for each kind of archive in a file or folder, with what it announces and what was read."""
    for kind, alike in by_key((one.archive, one) for one in harvests if one.archive).items():
        read = sum(len(one.articles) for one in alike)
        # The files of one search may each announce its total, or each their own part.
        totals = [one.announced for one in alike if one.announced is not None]
        announced = sum(totals) if totals and sum(totals) == read else max(totals, default=None)
        were_read = f"{counted(read, 'article')} read"
        if announced is None:
            log.info("%s: %s; %s.", name, kind, were_read)
        elif announced == read:
            log.info("%s: %s; %s listed, %s.", name, kind, f"{announced:,}", were_read)
        else:
            where = " The rest may be in other files of that search." if announced > read else ""
            log.warning("%s: %s; %s listed, %s.%s", name, kind, f"{announced:,}", were_read, where)


def groups_of_both(first: Feed, second: Feed) -> tuple[str, ...]:
    return tuple(dict.fromkeys(first.groups + second.groups))
