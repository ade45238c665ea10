"""Raising and sending alerts. Each is stored first, so that a crash or a failure loses none."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import asdict
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

from shluk.errors import ShlukError
from shluk.library.alerts.spread import BURST, USUAL_DAYS, unusual_bursts
from shluk.library.alerts.targets import Target
from shluk.library.alerts.wording import spreading_content, watch_list_content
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

    number: int
    keys: Sequence[int]
    # None if it is no news, and is only to be noted.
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
                alerts.introduce(self._file, target.digest, target.kind, target.label)

    def recent(self, limit: int = 50) -> list[Alert]:
        """The newest first."""
        with self._file.reading():
            return alerts.newest(self._file, limit)

    def _gained(self, search: WatchList, topic: str) -> list[_Candidate]:
        def contents(numbers: Sequence[int]) -> Iterable[dict[str, Any]]:
            return (watch_list_content(story, search.name) for story in finding.stories(numbers))

        with self._finding(search) as finding:
            hits = articles.stories_of(self._file, list(finding.scores))
            return self._candidates(topic, hits, contents)

    def _spreading(self) -> list[_Candidate]:
        def contents(numbers: Sequence[int]) -> Iterable[dict[str, Any]]:
            return map(spreading_content, reader.wholes(numbers), map(bursts.__getitem__, numbers))

        with self._reading() as reader:
            if not (clock := facts.clock(self._file)):
                return []
            arrivals = alerts.arrivals(self._file, clock - USUAL_DAYS - BURST)
            bursts = unusual_bursts(arrivals, clock, facts.spread_checked(self._file))
            return self._candidates(SPREAD, articles.in_stories(self._file, list(bursts)), contents)

    def _candidates(
        self,
        topic: str,
        story_of: Mapping[int, int],
        contents: Callable[[Sequence[int]], Iterable[dict[str, Any]]],
    ) -> list[_Candidate]:
        """The stories of these articles that the topic does not know yet."""
        number = alerts.topics(self._file).get(topic)
        known = alerts.known_stories(self._file, number) if number else set()
        unknown = defaultdict(list)
        for key, story in sorted(story_of.items()):
            if story not in known:
                unknown[story].append(key)
        news = alerts.news_among(self._file, number, list(story_of)) if number else set()
        due = [story for story, keys in unknown.items() if not news.isdisjoint(keys)]
        content_of = dict(zip(due, contents(due), strict=True))
        return [_Candidate(story, keys, content_of.get(story)) for story, keys in unknown.items()]

    def _store(self, topic: str, found: Sequence[_Candidate]) -> list[Alert]:
        number, raised = alerts.open_topic(self._file, topic), []
        known = alerts.known_stories(self._file, number)  # another process may have been first
        for story, keys, content in found:
            if story not in known:
                alerts.know(self._file, number, story, keys, told=bool(content))
                if content:
                    raised.append(alerts.add(self._file, datetime.now(UTC), content))
        if topic == SPREAD:
            facts.set_spread_checked(self._file, facts.clock(self._file))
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
