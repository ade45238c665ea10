"""Scoring a result of either job against gold labels."""

import re
from collections import defaultdict, deque
from collections.abc import Sequence
from pathlib import Path

from shluk.bookmarks.records import BookmarkResult
from shluk.errors import InputError
from shluk.progress import counted, log
from shluk.research.metrics.gold import gold_metrics
from shluk.research.read.labels import Label, read_labels
from shluk.stories.records import StoryResult

Result = StoryResult | BookmarkResult | str | Path


def evaluate(result: Result, gold: str | Path, beta: float = 1.0) -> dict[str, float | None]:
    """Every measure that needs gold, over the items that have a gold label.

    Items are paired by id, or else by address. One that the result lacks counts as standing alone.
    """
    found, truth = _labels_of(result), read_labels(gold)
    if unlabelled := sum(not label.group for label in truth):
        log.warning("%s: %s without a label, not scored.", gold, counted(unlabelled, "row"))
    matches = (None if n is None else found[n] for n in paired(truth, found))
    pairs = [(label, match) for label, match in zip(truth, matches, strict=True) if label.group]
    missing = sum(match is None for _, match in pairs)
    if missing == len(pairs):
        raise InputError(
            f"{gold}: no labelled item has the id or the address of an item in the result."
        )
    if missing:
        log.warning(
            "The result lacks %s, counted as standing alone.", counted(missing, "gold item")
        )
    if extra := len(found) - (len(pairs) - missing):
        log.info("%s of the result without a gold label, not scored.", counted(extra, "item"))
    groups = [match.group if match and match.group else n for n, (_, match) in enumerate(pairs)]
    langs = [label.lang or (match.lang if match else "") for label, match in pairs]
    return gold_metrics([label.group for label, _ in pairs], groups, langs, beta)


def _labels_of(result: Result) -> list[Label]:
    if isinstance(result, StoryResult):
        articles = ((member.article, story) for story in result.stories for member in story.members)
        return [Label(a.id, a.url, a.lang, (story.id,)) for a, story in articles]
    if isinstance(result, BookmarkResult):
        return [Label("", link.bookmark.url, "", link.folder) for link in result.links]
    return read_labels(result)


def _plain(key: str) -> str:
    """Spreadsheets and data frames write the id 1 as 1.0."""
    return re.sub(r"^(\d+)[.,]0+$", r"\1", key)


def paired(truth: Sequence[Label], found: Sequence[Label]) -> list[int | None]:
    """For each gold item, the position of the same item in `found`."""
    matches: list[int | None] = [None] * len(truth)
    for key in ("id", "url"):
        taken = set(matches)
        free: defaultdict[str, deque[int]] = defaultdict(deque)
        for position, label in enumerate(found):
            if position not in taken and getattr(label, key):
                free[_plain(getattr(label, key))].append(position)
        for position, label in enumerate(truth):
            if matches[position] is None and (waiting := free[_plain(getattr(label, key))]):
                matches[position] = waiting.popleft()
    return matches
