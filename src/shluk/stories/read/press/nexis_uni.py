"""The layout of Nexis Uni and Lexis+, in which each article ends with "End of Document"."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import Any

from shluk.formats.read.cells import Hyperlink
from shluk.formats.read.paragraphs import lines_of
from shluk.stories.read.press.nexis_parts import (
    HEAD_FIELDS,
    KIND,
    article_fields,
    is_word,
    label_of,
    mark_of,
    period_of_line,
    publisher_of,
    title_of,
)
from shluk.stories.read.press.records import Archive, date_of_line, is_rights, layouts, whole_number

# The most lines from an article's date to its legal notes or labels, and from those to its text.
_DATE_REACH, _HEAD_LINES = 5, 16
# What stands above a source for more lines than these is the cover page.
_MOST_TITLE_LINES = 3
_LONGEST_END = 40


def read_nexis_uni(name: str, paragraphs: Sequence[str]) -> Archive | None:
    lines = [line for line in lines_of(paragraphs) if not mark_of(line, "furniture")]
    *ended, rest = _between_ends(lines)
    cover = (ended or [rest])[0]
    announced = next(filter(None, (mark_of(line, "announced") for line in cover)), None)
    has_cover = announced and any(
        is_word(line.partition(":")[0].strip(), "cover") for line in cover
    )
    # The last article may break off, and an unknown language has another last line.
    pieces = [*ended, rest] if _sure_dates(rest) else ended
    if not has_cover and not any(map(_sure_dates, pieces)):
        return None
    archive = Archive(name, KIND, announced=whole_number(announced["total"]) if announced else None)
    articles = (article for piece in pieces for article in _articles_in(piece))
    for number, article in enumerate(articles, 1):
        archive.add(f"article {number}", **_article(article))
    return archive


def _between_ends(lines: Sequence[str]) -> list[list[str]]:
    pieces: list[list[str]] = [[]]
    for line in lines:
        if _end_mark().search(line[-_LONGEST_END:]):
            pieces[-1] += filter(None, [_end_mark().sub("", line)])
            pieces.append([])
        else:
            pieces[-1].append(line)
    return pieces


def _articles_in(piece: Sequence[str]) -> Iterator[Sequence[str]]:
    """Mostly one. An article that has lost its last line does not swallow the next."""
    first_body = next((n for n, line in enumerate(piece) if is_word(line, "body")), len(piece))
    starts = [date - 2 for date in _sure_dates(piece) if date - 2 > first_body]
    return (piece[start:end] for start, end in pairwise([0, *starts, len(piece)]))


def _sure_dates(lines: Sequence[str]) -> list[int]:
    """The positions of the dates that head an article: legal notes or labels follow, and then "Body"."""
    found = []
    for body in (n for n, line in enumerate(lines) if is_word(line, "body")):
        above = range(body - 1, max(body - _HEAD_LINES, 0), -1)
        date = next((n for n in above if date_of_line(lines[n])), None)
        if date and any(map(_is_head_note, lines[date + 1 : body])):
            found.append(date)
    return sorted(set(found))


def _article(lines: Sequence[str]) -> dict[str, Any]:
    """Headline, source, date, edition, legal notes, labels, "Body", text, more labels."""
    notes = [
        n
        for n, line in enumerate(lines)
        if n > 1 and (_is_head_note(line) or is_word(line, "body"))
    ]
    body = next((n for n in notes if is_word(lines[n], "body")), len(lines))
    # The first that has a date above it, since the cover or a headline may look like a note.
    dated = (n for n in notes if n <= body and _date_above(lines, n) is not None)
    head = next(dated, next(iter(notes), min(_MOST_TITLE_LINES, len(lines))))
    date = _date_above(lines, head)
    *above, source = lines[: head if date is None else date] or [""]
    headline = above if len(above) <= _MOST_TITLE_LINES else above[-1:]
    start = body + 1 if body < len(lines) else _after_notes(lines, head)
    fields = article_fields(lines[head:start], lines[start:], in_capitals=False)
    link = next((line.target for line in headline if isinstance(line, Hyperlink)), "")
    return fields | {
        "title": title_of(headline),
        "source": publisher_of(source),
        "date": "" if date is None else date_of_line(lines[date]) or lines[date],
        "url": fields["url"] or link,
    }


def _date_above(lines: Sequence[str], notes: int) -> int | None:
    """The nearest, since a headline or the time that was searched may be a date too."""
    above = range(notes - 1, max(notes - _DATE_REACH, 0), -1)
    finders = (date_of_line, period_of_line)
    return next((n for find in finders for n in above if find(lines[n])), None)


def _after_notes(lines: Sequence[str], start: int) -> int:
    return next((n for n in range(start, len(lines)) if not _is_head_note(lines[n])), len(lines))


def _is_head_note(line: str) -> bool:
    return is_rights(line) or bool(label_of(line, HEAD_FIELDS))


@cache
def _end_mark() -> re.Pattern[str]:
    """It has a capital, and may be glued to the line before."""
    return re.compile(rf"\s?(?=[A-Z])(?i:{'|'.join(layouts()['nexis']['end'])})$")
