"""The older layout of LexisNexis, in which each article starts with "1 of 10 DOCUMENTS"."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from shluk.formats.read.paragraphs import lines_of
from shluk.stories.read.press.nexis_parts import (
    HEAD_FIELDS,
    KIND,
    TAIL_FIELDS,
    article_fields,
    label_of,
    mark_of,
    period_of_line,
    publisher_of,
    title_of,
)
from shluk.stories.read.press.records import (
    Archive,
    date_of_line,
    is_rights,
    layouts,
    mark_in,
    whole_number,
)

# The most paragraphs that stand before an article's date, and between that and its labels.
_BEFORE_DATE, _BEFORE_LABELS = 6, 4
# One that shluk does not know. "LONDON: " opens a text, but has no hyphen.
_OTHER_LABEL = re.compile(r"[A-Z]+(?:-[A-Z]+)+: ")
_BODY_LABEL = re.compile(r"^(?:BODY|TEXTE?):\s*")


def read_nexis(name: str, paragraphs: Sequence[str]) -> Archive | None:
    paragraphs = [part for paragraph in paragraphs for part in _with_start_apart(paragraph)]
    starts = {n: mark for n, text in enumerate(paragraphs) if (mark := mark_of(text, "start"))}
    if not starts:
        return None
    announced = max(whole_number(mark["total"]) for mark in starts.values())
    archive = Archive(name, KIND, announced=announced)
    for start, end in pairwise([*starts, len(paragraphs)]):
        own = [text for text in paragraphs[start + 1 : end] if not mark_of(text, "furniture")]
        archive.add(f"“{paragraphs[start]}”", **_article(own))
    return archive


def _with_start_apart(paragraph: str) -> list[str]:
    """An article's number may stand right under the legal notes of the one before, or over its source."""
    lines = paragraph.split("\n")
    for n, line in enumerate(lines if len(lines) > 1 else ()):
        if mark_of(line, "start"):
            return list(filter(None, ["\n".join(lines[:n]), line, "\n".join(lines[n + 1 :])]))
    return [paragraph]


def _article(paragraphs: Sequence[str]) -> dict[str, Any]:
    """Source, date and edition, headline, labels, text, more labels, legal notes."""
    above, date, below = _split_at_date(paragraphs)
    above = [line for line in lines_of(above) if not is_rights(line)]
    urls = [line for line in above if line.startswith(("http://", "https://"))]
    source, *rest_above = [line for line in above if line not in urls] or [""]
    start = next((n for n, text in enumerate(below[:_BEFORE_LABELS]) if _is_label(text)), 1)
    end = next((n for n in range(start, len(below)) if not _is_label(below[n])), len(below))
    headline = [text for text in below[:start] if not is_rights(text)]
    while len(headline) > 1 and mark_in(headline[0], layouts()["edition"]):
        del headline[0]
    rest = [_BODY_LABEL.sub("", text) for text in below[end : end + 1]] + list(below[end + 1 :])
    fields = article_fields(below[start:end], rest, in_capitals=True)
    return fields | {
        "title": fields["title"] or title_of(headline or rest_above),
        "source": publisher_of(source),
        "date": date,
        "url": fields["url"] or next(iter(urls), ""),
    }


def _split_at_date(paragraphs: Sequence[str]) -> tuple[list[str], str, Sequence[str]]:
    """What stands above the date, the date, and the paragraphs below that of the date."""
    for find_date in (date_of_line, period_of_line):
        for n, paragraph in enumerate(paragraphs[:_BEFORE_DATE]):
            if _is_label(paragraph):
                break
            lines = paragraph.split("\n")
            for m, line in enumerate(lines):
                if date := find_date(line):
                    return [*paragraphs[:n], *lines[:m]], date, paragraphs[n + 1 :]
    return list(paragraphs[:1]), "", paragraphs[1:]


def _is_label(paragraph: str) -> bool:
    return bool(label_of(paragraph, HEAD_FIELDS, in_capitals=True)) or bool(
        _OTHER_LABEL.match(paragraph) and not label_of(paragraph, TAIL_FIELDS)
    )
