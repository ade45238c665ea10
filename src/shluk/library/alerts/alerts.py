"""Raising alerts. Each is stored with its debts, so that a crash or a failure loses none."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import asdict
from datetime import UTC, datetime
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

from shluk.buckets import by_key
from shluk.errors import ShlukError
from shluk.library.alerts.spread import unusual_bursts
from shluk.library.alerts.wording import alert_line, spreading_content, watch_list_content
from shluk.library.records import Alert, WatchList
from shluk.library.reports.reader import Reader
from shluk.library.search.articles import ArticleSearch
from shluk.library.store import alerts, articles, debts, facts, watch_lists
from shluk.library.store.alerts import Topic
from shluk.library.store.file import LibraryFile
from shluk.progress import advise, log

SPREAD = "spread"


class _Candidate(NamedTuple):
    """A story that fits a topic."""

    number: int
    keys: Sequence[int]
    # None if it is no news, and is only to be noted.
    content: dict[str, Any] | None


def open_topics(file: LibraryFile) -> None:
    """End the past of each new watch list, and of spreading. This comes before any new article."""
    names = [*map(_topic_of, watch_lists.load(file)), SPREAD]
    alerts.keep_topics(file, names)
    for name in names:
        alerts.open_topic(file, name)


class Alerts:
    def __init__(
        self,
        file: LibraryFile,
        open_reader: Callable[[], AbstractContextManager[Reader]],
        open_search: Callable[[WatchList], AbstractContextManager[ArticleSearch]],
    ) -> None:
        self._file, self._open_reader, self._open_search = file, open_reader, open_search

    def check(self) -> list[Alert]:
        """Store an alert for each story that a watch list has gained, or that spreads unusually fast."""
        saved = {_topic_of(search): search for search in watch_lists.load(self._file)}
        topics, raised = alerts.topics(self._file), []
        for name in [name for name in (*saved, SPREAD) if name in topics]:
            search, topic = saved.get(name), topics[name]
            try:
                found = self._gained(search, topic) if search else self._spreading(topic)
            except ShlukError as error:
                advise(
                    f"No alerts for {search.name if search else name}: {error.cause}", error.advice
                )
                continue
            with self._file.writing():
                raised += self._store(name, topic.number, found)
        for alert in raised:
            log.info("%s", alert_line(alert))
        return raised

    def recent(self, limit: int = 50) -> list[Alert]:
        """The newest first."""
        with self._file.snapshot():
            return alerts.newest(self._file, limit)

    def _gained(self, search: WatchList, topic: Topic) -> list[_Candidate]:
        def contents(numbers: Sequence[int]) -> Iterable[dict[str, Any]]:
            return (watch_list_content(story, search.name) for story in found.stories(numbers))

        with self._open_search(search) as found:
            hits = articles.stories_of(self._file, list(found.scores))
            return self._candidates(topic, hits, contents)

    def _spreading(self, topic: Topic) -> list[_Candidate]:
        def contents(numbers: Sequence[int]) -> Iterable[dict[str, Any]]:
            return map(spreading_content, reader.wholes(numbers), map(bursts.__getitem__, numbers))

        with self._open_reader() as reader:
            if not (clock := facts.CLOCK.of(self._file)):
                return []
            checked = facts.SPREAD_CHECKED.of(self._file)
            bursts = unusual_bursts(partial(alerts.arrivals, self._file), clock, checked)
            return self._candidates(topic, articles.in_stories(self._file, list(bursts)), contents)

    def _candidates(
        self,
        topic: Topic,
        story_of: Mapping[int, int],
        contents: Callable[[Sequence[int]], Iterable[dict[str, Any]]],
    ) -> list[_Candidate]:
        """The stories of these articles that the topic does not know yet."""
        known = alerts.known_stories(self._file, topic.number)
        unknown = by_key((new, key) for key, new in sorted(story_of.items()) if new not in known)
        # Of an old story only the past is noted, since a later article may yet part from it.
        old = {
            story: past
            for story, keys in unknown.items()
            if (past := [key for key in keys if key <= topic.past])
        }
        news = alerts.news_among(self._file, topic.number, list(chain(*unknown.values())))
        due = [
            story for story, keys in unknown.items() if story not in old and news.intersection(keys)
        ]
        content_of = dict(zip(due, contents(due), strict=True))
        return [
            _Candidate(story, keys, content_of.get(story))
            for story, keys in (unknown | old).items()
        ]

    def _store(self, name: str, topic: int, found: Sequence[_Candidate]) -> list[Alert]:
        # Another process may have been first, or have deleted the watch list.
        if topic not in (other.number for other in alerts.topics(self._file).values()):
            return []
        known, raised = alerts.known_stories(self._file, topic), []
        for story, keys, content in found:
            if story not in known:
                alerts.know(self._file, topic, story, keys, told=bool(content))
                if content:
                    raised.append(alerts.add(self._file, datetime.now(UTC), content))
        alerts.set_checked(self._file, topic)
        if name == SPREAD:
            facts.SPREAD_CHECKED.set(self._file, facts.CLOCK.of(self._file))
        if raised:
            debts.record_debts(self._file)
        return alerts.with_numbers(self._file, raised)


def _topic_of(search: WatchList) -> str:
    """A changed watch list is a new topic, so that its old matches send no flood."""
    return json.dumps(asdict(search), sort_keys=True)
