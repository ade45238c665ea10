"""Geometry for the charts in the HTML pages. Positions are percentages."""

import math
import re
import zlib
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import NamedTuple, TypeVar

Key = TypeVar("Key")
# The languages that have a colour to themselves.
_FIXED_COLOURS = ("en", "cs", "de", "fr", "it", "pl", "es")
COLOURS = 10
SHADES = 5
# At each end of a time axis, so that a mark there stays whole.
_MARGIN = 2


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float


class Segment(NamedTuple):
    name: str
    start: float
    width: float


def colour(name: str) -> str:
    """The style class that colours a name. The commonest languages never share one."""
    if name in _FIXED_COLOURS:
        return f"c{_FIXED_COLOURS.index(name)}"
    spare = COLOURS - len(_FIXED_COLOURS)
    return f"c{len(_FIXED_COLOURS) + zlib.crc32(name.encode(errors='replace')) % spare}"


def hue(name: str) -> str:
    """The same colour as a value, for a chart that stands without the style sheet."""
    return _hues()[colour(name)]


@cache
def _hues() -> dict[str, str]:
    style = (Path(__file__).parent / "templates/style.css").read_text(encoding="utf-8")
    return dict(re.findall(r"\.(c\d) \{ --hue: (#\w+)", style))


def segments(counts: Mapping[str, int]) -> Iterator[Segment]:
    """The parts of a stacked bar."""
    total = sum(counts.values())
    start = 0.0
    for name, count in counts.items():
        width = 100 * count / total
        yield Segment(name, round(start, 2), round(width, 2))
        start += width


def shade(value: float, highest: float) -> int:
    """From 0 for nothing up to `SHADES` for the highest value."""
    return math.ceil(SHADES * value / highest) if value else 0


def along(time: datetime, start: datetime, end: datetime) -> float:
    """Where a time lies on an axis from `start` to `end`."""
    share = (time - start) / (end - start) if end > start else 0.5
    return round(_MARGIN + (100 - 2 * _MARGIN) * share, 2)


def treemap(sizes: Sequence[tuple[Key, int]], box: Box) -> Iterator[tuple[Key, Box]]:
    """Halve the list by weight and the box along its longer side, until each entry has a box."""
    if len(sizes) <= 1:
        yield from ((key, box) for key, _ in sizes)
        return
    weights = [size for _, size in sizes]
    cut = _halfway(weights)
    first, second = _split(box, sum(weights[:cut]) / sum(weights))
    yield from treemap(sizes[:cut], first)
    yield from treemap(sizes[cut:], second)


def _halfway(weights: Sequence[int]) -> int:
    """Where to cut a list into two parts of about equal weight, neither of them empty."""
    half = sum(weights) / 2
    cut = 1
    before_cut = weights[0]
    while cut < len(weights) - 1 and before_cut + weights[cut] / 2 < half:
        before_cut += weights[cut]
        cut += 1
    return cut


def _split(box: Box, share: float) -> tuple[Box, Box]:
    x, y, width, height = box  # a template passes a plain tuple
    if width > height:
        left = width * share
        return Box(x, y, left, height), Box(x + left, y, width * (1 - share), height)
    top = height * share
    return Box(x, y, width, top), Box(x, y + top, width, height * (1 - share))
