"""Scoring a result of either job against gold labels."""

import re
from collections import defaultdict, deque
from collections.abc import Hashable, Sequence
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
    predicted = _labels_of(result)
    truth = read_labels(gold)
    if unlabelled := sum(not label.group for label in truth):
        log.warning("%s: %s without a label, not scored.", gold, counted(unlabelled, "row"))
    pairs = [
        (label, None if position is None else predicted[position])
        for label, position in zip(truth, paired(truth, predicted), strict=True)
        if label.group
    ]
    missing = sum(match is None for _, match in pairs)
    if missing == len(pairs):
        raise InputError(
            f"{gold}: no labelled item has the id or the address of an item in the result."
        )
    if missing:
        log.warning(
            "The result lacks %s, counted as standing alone.", counted(missing, "gold item")
        )
    if extra := len(predicted) - (len(pairs) - missing):
        log.info("%s of the result without a gold label, not scored.", counted(extra, "item"))
    groups: list[Hashable] = []
    langs = []
    for position, (label, match) in enumerate(pairs):
        # Its position is a group that no other item has.
        groups.append(match.group if match and match.group else position)
        langs.append(match.lang if match and not label.lang else label.lang)
    return gold_metrics([label.group for label, _ in pairs], groups, langs, beta)


def _labels_of(result: Result) -> list[Label]:
    if isinstance(result, StoryResult):
        return [
            Label(member.article.id, member.article.url, member.article.lang, group=(story.id,))
            for story in result.stories
            for member in story.members
        ]
    if isinstance(result, BookmarkResult):
        return [
            Label(id="", url=link.bookmark.url, lang="", group=link.folder) for link in result.links
        ]
    return read_labels(result)


def _pairing_key(label: Label, field: str) -> str:
    # Spreadsheets and data frames write the id 1 as 1.0.
    return re.sub(r"^(\d+)[.,]0+$", r"\1", getattr(label, field))


def paired(truth: Sequence[Label], items: Sequence[Label]) -> list[int | None]:
    """For each gold item, the position of the same one in `items`."""
    matches: list[int | None] = [None] * len(truth)
    for field in ("id", "url"):
        taken = set(matches)
        free: defaultdict[str, deque[int]] = defaultdict(deque)
        for position, label in enumerate(items):
            if position not in taken and getattr(label, field):
                free[_pairing_key(label, field)].append(position)
        for position, label in enumerate(truth):
            if matches[position] is None and (waiting := free[_pairing_key(label, field)]):
                matches[position] = waiting.popleft()
    return matches
