"""Scoring a result of either job against gold labels."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Sequence, Sized
from dataclasses import replace
from pathlib import Path
from typing import Any

from shluk.bookmarks.result import BookmarkResult
from shluk.errors import InputError
from shluk.formats.read.cells import cell_text
from shluk.formats.read.frames import Frame, Rows, as_inputs, plain_value
from shluk.progress import counted, log
from shluk.research.metrics.gold import gold_metrics
from shluk.research.read.labels import Label, label_text, labels_of, plain_number, read_labels
from shluk.stories.records import Member, Story
from shluk.stories.result import StoryResult

Labelled = StoryResult | BookmarkResult | str | Path | Frame | Iterable[Any]
Metrics = dict[str, float | None]
# What scikit-learn and BERTopic call an item that is in no group.
OUTLIER = ("-1",)


def evaluate(
    result: Labelled, gold: Labelled, beta: float = 1.0, *, langs: Iterable[str] | None = None
) -> Metrics:
    """Every measure that needs gold, over the items that have a gold label.

    Either side is a result, a file, a frame, or a sequence of labels. Items are paired by id, or
    else by address, and without either by position. One that the result lacks, or whose label is
    -1, stands alone. If both sides have affairs, the keys `affair_…` score those.
    """
    name = str(gold) if isinstance(gold, str | Path) else "The gold"
    predicted, truth = _labels_of(result), _labels_of(gold)
    if langs is not None:
        listed = list(langs)
        _require_one_length(listed, truth, "languages")
        truth = [replace(label, lang=lang) for label, lang in zip(truth, listed, strict=True)]
    if unlabelled := sum(not label.group for label in truth):
        log.warning("%s: %s without a label, not scored.", name, counted(unlabelled, "row"))
    matched = list(zip(truth, _matches(truth, predicted), strict=True))
    pairs = [(label, match) for label, match in matched if label.group]
    missing = sum(match is None for _, match in pairs)
    if missing == len(pairs):
        raise InputError(
            f"{name}: no labelled item has the id or the address of an item in the result."
        )
    if missing:
        log.warning(
            "The result lacks %s, counted as standing alone.", counted(missing, "gold item")
        )
    if extra := len(predicted) - (len(pairs) - missing):
        log.info("%s of the result without a gold label, not scored.", counted(extra, "item"))
    metrics = _scored(pairs, lambda label: label.group, beta)
    with_affairs = [(label, match) for label, match in matched if label.affair]
    if with_affairs and any(label.affair for label in predicted):
        of_affairs = _scored(
            with_affairs, lambda label: (label.affair,) if label.affair else (), beta
        )
        metrics |= {f"affair_{measure}": value for measure, value in of_affairs.items()}
    return metrics


def _scored(
    pairs: Sequence[tuple[Label, Label | None]],
    group_of: Callable[[Label], tuple[str, ...]],
    beta: float,
) -> Metrics:
    def group(label: Label | None, position: int) -> Hashable:
        # Its position is a group that no other item has.
        return group_of(label) if label and group_of(label) not in ((), OUTLIER) else position

    truth = [group(label, position) for position, (label, _) in enumerate(pairs)]
    groups = [group(match, position) for position, (_, match) in enumerate(pairs)]
    langs = [match.lang if match and not label.lang else label.lang for label, match in pairs]
    return gold_metrics(truth, groups, langs, beta)


def _matches(truth: Sequence[Label], predicted: Sequence[Label]) -> Sequence[Label | None]:
    if all(any(label.id or label.url for label in side) for side in (truth, predicted)):
        return [None if n is None else predicted[n] for n in paired(truth, predicted)]
    _require_one_length(predicted, truth, "labels")
    return predicted


def _require_one_length(given: Sized, truth: Sized, what: str) -> None:
    if len(given) != len(truth):
        raise InputError(
            f"There are {len(given)} {what} for {len(truth)} gold labels. Without the id or the "
            "address of each item, they are paired by position."
        )


def _labels_of(given: Labelled) -> list[Label]:
    if isinstance(given, StoryResult):
        return [_place_label(place) for place in given.places()]
    if isinstance(given, BookmarkResult):
        return [Label("", link.bookmark.url, "", link.folder) for link in given.links]
    if isinstance(given, str | Path):
        return read_labels(given)
    inputs = as_inputs(given)
    if len(inputs) == 1 and isinstance(inputs[0], Rows):
        return labels_of(inputs[0].name, inputs[0].items)
    values = map(plain_value, inputs)
    return [Label("", "", "", _group(value)) for value in values]


def _group(value: Any) -> tuple[str, ...]:
    names = value if isinstance(value, list) else [value]
    return tuple(filter(None, (label_text(cell_text(name)) for name in names)))


def _place_label(place: tuple[Story, Member] | None) -> Label:
    if not place:
        return Label("", "", "", ())
    story, article = place[0], place[1].article
    return Label(article.id, article.url, article.lang, (story.id,), story.affair)


def _pairing_key(label: Label, field: str) -> str:
    return plain_number(getattr(label, field))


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
