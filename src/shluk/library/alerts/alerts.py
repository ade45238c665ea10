"""Raising and sending alerts. Each is stored first, so that a crash or a failure loses none."""

import json
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import asdict
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

from shluk.errors import ShlukError
from shluk.library.alerts.spread import BURST, USUAL_DAYS, fast_stories
from shluk.library.alerts.targets import Target
from shluk.library.alerts.wording import alert_content
from shluk.library.finding import Finding
from shluk.library.reading import Reader
from shluk.library.records import Alert, WatchList
from shluk.library.store import alerts, articles, facts, watch_lists
from shluk.library.store.file import LibraryFile
from shluk.progress import counted, log

SPREAD = "spread"
# For so long after its last sign of life, a process has a target to itself.
CLAIM = timedelta(minutes=3)


class _Candidate(NamedTuple):
    """A story that fits a topic."""

    keys: Sequence[int]
    # None if it is to be passed over, having had its alert or being old to the library.
    content: dict[str, Any] | None


class Alerts:
    def __init__(
        self,
        file: LibraryFile,
        reading: Callable[[], AbstractContextManager[Reader]],
        finding: Callable[[WatchList], AbstractContextManager[Finding]],
    ) -> None:
        self._file, self._reading, self._finding = file, reading, finding

    def check(self, *, new_topics_only: bool = False) -> list[Alert]:
        """Store an alert for each story that a watch list has gained, or that spreads unusually fast.

        The first check of a watch list, and of spreading, only notes what is there already.
        """
        saved = {_topic_of(search): search for search in watch_lists.load(self._file)}
        known, raised = alerts.topics(self._file), []
        for topic in [*saved, SPREAD]:
            if new_topics_only and topic in known:
                continue
            try:
                found = self._gained(saved[topic], topic) if topic in saved else self._spreading()
            except ShlukError as error:
                log.warning(
                    "No alerts for %s: %s", saved[topic].name if topic in saved else topic, error
                )
                continue
            with self._file.writing():
                raised += self._store(topic, found)
        if known.keys() - {*saved, SPREAD}:
            with self._file.writing():
                alerts.keep_topics(self._file, [*saved, SPREAD])
        return raised

    def send(self, targets: Sequence[Target]) -> int:
        """Deliver what these are owed, and return how many deliveries failed."""
        return sum(map(self._send, targets))

    def introduce(self, targets: Sequence[Target]) -> None:
        """A target that is new is owed what comes later, and what has failed everywhere."""
        with self._file.writing():
            for target in targets:
                alerts.introduce(self._file, target.digest, target.label)

    def recent(self, limit: int = 50) -> list[Alert]:
        """The newest first."""
        with self._file.reading():
            return alerts.newest(self._file, limit)

    def _gained(self, search: WatchList, topic: str) -> list[_Candidate]:
        with self._finding(search) as finding:
            by_story = _by_story(articles.stories_of(self._file, list(finding.scores)))
            due = self._due(topic, by_story)
            stories = dict(zip(due, finding.stories(due), strict=True))
        return [
            _Candidate(
                keys, alert_content(stories[number], search.name) if number in stories else None
            )
            for number, keys in by_story.items()
        ]

    def _spreading(self) -> list[_Candidate]:
        with self._reading() as reader:
            if not (clock := facts.clock(self._file)):
                return []
            speeds = fast_stories(alerts.arrivals(self._file, clock - USUAL_DAYS - BURST), clock)
            by_story = _by_story(articles.in_stories(self._file, list(speeds)))
            due = self._due(SPREAD, by_story)
            stories = dict(zip(due, reader.wholes(due), strict=True))
        return [
            _Candidate(
                keys,
                alert_content(stories[number], speed=speeds[number]) if number in stories else None,
            )
            for number, keys in by_story.items()
        ]

    def _due(self, topic: str, by_story: Mapping[int, Sequence[int]]) -> list[int]:
        """The stories that have some news, and no article that the topic has covered.

        It goes by articles, since those stay what they are when stories merge and split.
        """
        number = alerts.topics(self._file).get(topic)
        if number is None:
            return []
        keys = [key for own in by_story.values() for key in own]
        news = alerts.not_backlog(self._file, keys)
        told = alerts.stories_covered(self._file, number, list(by_story))
        return sorted(
            n for n, own in by_story.items() if n not in told and not news.isdisjoint(own)
        )

    def _store(self, topic: str, found: Sequence[_Candidate]) -> list[Alert]:
        number, raised = alerts.open_topic(self._file, topic), []
        for keys, content in found:
            # Another process may have been first.
            if content and not alerts.any_covered(self._file, number, keys):
                raised.append(alerts.add(self._file, datetime.now(UTC), content))
        alerts.cover(self._file, number, [key for candidate in found for key in candidate.keys])
        return raised

    def _send(self, target: Target) -> int:
        with self._file.writing():
            now = datetime.now(UTC)
            if not (owed := alerts.owed(self._file, target.digest, now)):
                return 0
            alerts.claim(self._file, target.digest, now + CLAIM)
        failed, cause = 0, ""
        try:
            for attempted, error in target.deliver(owed):
                with self._file.writing():
                    alerts.record_delivery(self._file, attempted, target.digest, error)
                    alerts.claim(self._file, target.digest, datetime.now(UTC) + CLAIM)
                if error:
                    failed, cause = failed + len(attempted), error
        finally:
            with self._file.writing():
                alerts.claim(self._file, target.digest, None)
        if failed:
            log.warning(
                "Failed to deliver %s to %s: %s. It is tried again at the next poll.",
                *(counted(failed, "alert"), target.label, cause),
            )
        return failed


def _topic_of(search: WatchList) -> str:
    """A changed watch list is a new topic, so that its old matches send no flood."""
    return json.dumps(asdict(search), sort_keys=True)


def _by_story(stories_by_key: Mapping[int, int]) -> dict[int, list[int]]:
    by_story: dict[int, list[int]] = {}
    for key, number in sorted(stories_by_key.items()):
        by_story.setdefault(number, []).append(key)
    return by_story
