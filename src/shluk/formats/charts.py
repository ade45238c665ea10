"""Geometry for the charts in the HTML pages. Positions are percentages."""

import zlib
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from typing import TypeVar

Key = TypeVar("Key")
Box = tuple[float, float, float, float]
_OWN_COLOURS = ("en", "cs", "de", "fr", "it", "pl", "es")
COLOURS = 10


def colour(name: str) -> str:
    """A style class. The commonest languages never share one."""
    if name in _OWN_COLOURS:
        return f"c{_OWN_COLOURS.index(name)}"
    spare = COLOURS - len(_OWN_COLOURS)
    return f"c{len(_OWN_COLOURS) + zlib.crc32(name.encode(errors='replace')) % spare}"


def segments(counts: Mapping[str, int]) -> Iterator[tuple[str, float, float]]:
    start, total = 0.0, sum(counts.values())
    for name, count in counts.items():
        yield name, round(start, 2), round(100 * count / total, 2)
        start += 100 * count / total


def along(time: datetime, start: datetime, end: datetime) -> float:
    """With a margin, so that a mark at either end stays whole."""
    return round(2 + 96 * ((time - start) / (end - start) if end > start else 0.5), 2)


def treemap(sizes: Sequence[tuple[Key, int]], box: Box) -> Iterator[tuple[Key, Box]]:
    """Halve the list by weight and the box along its longer side, until each entry has a box."""
    if len(sizes) <= 1:
        yield from ((key, box) for key, _ in sizes)
        return
    total, running, cut = sum(size for _, size in sizes), sizes[0][1], 1
    while cut < len(sizes) - 1 and running + sizes[cut][1] / 2 < total / 2:
        running += sizes[cut][1]
        cut += 1
    (x, y, width, height), share = box, running / total
    if width > height:
        halves = (x, y, width * share, height), (x + width * share, y, width * (1 - share), height)
    else:
        halves = (x, y, width, height * share), (x, y + height * share, width, height * (1 - share))
    yield from treemap(sizes[:cut], halves[0])
    yield from treemap(sizes[cut:], halves[1])
