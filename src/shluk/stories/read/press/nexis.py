"""Nexis exports: the old layout with numbered documents, and that of Nexis Uni and Lexis+."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

from shluk.formats.read.cells import Hyperlink
from shluk.formats.read.paragraphs import lines_of
from shluk.stories.read.press.records import (
    Archive,
    date_of_line,
    is_rights,
    layouts,
    mark_in,
    whole_number,
)

KIND = "an export of Nexis"
# The most paragraphs that stand before an article's date, and between that and its labels.
_BEFORE_DATE, _AFTER_DATE = 6, 8
_LONGEST_MARK = 60
_LABEL = re.compile(r"([^\W\d][\w /-]{1,24}?) ?:\s*(.*)", re.DOTALL)
# A magazine is dated by its month or season.
_PERIOD = re.compile(r"[^\W\d]{3,}[^\d:]{0,25}\b(?:19|20)\d\d\b[^:]{0,25}")
_HEAD_FIELDS = ("title", "lead", "section", "other_before")
_TAIL_FIELDS = ("lang", "loaded", "url", "other_after")


class _Label(NamedTuple):
    field: str
    value: str


def read_nexis(name: str, paragraphs: Sequence[str]) -> Archive | None:
    return _read_numbered(name, paragraphs) or _read_uni(name, lines_of(paragraphs))


def _read_numbered(name: str, paragraphs: Sequence[str]) -> Archive | None:
    paragraphs = [part for paragraph in paragraphs for part in _with_starts_apart(paragraph)]
    starts = {n: mark for n, text in enumerate(paragraphs) if (mark := _mark(text, "start"))}
    if not starts:
        return None
    archive = Archive(name, KIND, announced=max(whole_number(s["total"]) for s in starts.values()))
    for start, end in pairwise([*starts, len(paragraphs)]):
        archive.add(f"“{paragraphs[start]}”", **_numbered_article(paragraphs[start + 1 : end]))
    return archive


def _with_starts_apart(paragraph: str) -> list[str]:
    """An article's number may stand right under the legal notes of the one before, or over its source."""
    lines = paragraph.split("\n")
    for n, line in enumerate(lines if len(lines) > 1 else ()):
        if _mark(line, "start"):
            return list(filter(None, ["\n".join(lines[:n]), line, "\n".join(lines[n + 1 :])]))
    return [paragraph]


def _numbered_article(paragraphs: Sequence[str]) -> dict[str, Any]:
    """Source, date and edition, headline, labels, text, more labels, legal notes."""
    above, date, rest = _split_at_date(paragraphs)
    above = [line for line in lines_of(above) if not is_rights(line)]
    urls = [line for line in above if line.startswith(("http://", "https://"))]
    sources = [line for line in above if line not in urls]
    labelled = [n for n, text in enumerate(rest[:_AFTER_DATE]) if _label(text, _HEAD_FIELDS)]
    title_end = labelled[0] if labelled else 1
    headline = [text for text in rest[:title_end] if not is_rights(text)]
    while len(headline) > 1 and mark_in(headline[0], layouts()["edition"]):
        del headline[0]
    fields = _labels_and_text(rest[title_end:], in_capitals=True)
    return fields | {
        "title": fields.get("title") or _title(headline),
        "source": _without_edition(sources[0] if sources else ""),
        "date": date,
        "url": fields.get("url") or next(iter(urls), ""),
    }


def _split_at_date(paragraphs: Sequence[str]) -> tuple[list[str], str, Sequence[str]]:
    """What stands above the date, the date, and the paragraphs below that of the date."""
    for find_date in (date_of_line, _period_of_line):
        for n, paragraph in enumerate(paragraphs[:_BEFORE_DATE]):
            if _label(paragraph, _HEAD_FIELDS):
                break
            lines = paragraph.split("\n")
            for m, line in enumerate(lines):
                if date := find_date(line):
                    return [*paragraphs[:n], *lines[:m]], date, paragraphs[n + 1 :]
    return list(paragraphs[:1]), "", paragraphs[1:]


def _period_of_line(line: str) -> str:
    return line if _PERIOD.fullmatch(line) and not is_rights(line) else ""


def _read_uni(name: str, lines: Sequence[str]) -> Archive | None:
    """Articles are told by their heads, so that one without its last line costs no other."""
    lines = [line for line in lines if not _mark(line, "furniture")]
    dates = [n for n, line in enumerate(lines) if _is_articles_date(lines, n)]
    cover = lines[: dates[0] if dates else None]
    announced = next(filter(None, (_mark(line, "announced") for line in cover)), None)
    ends = [n for n, line in enumerate(lines) if _is_end(line)]
    is_list = announced and any(_is_cover_label(line) for line in cover)
    if not is_list and not (dates and (ends or any(_is_word(line, "body") for line in lines))):
        return None
    archive = Archive(name, KIND, announced=whole_number(announced["total"]) if announced else None)
    starts = [_start_of(lines, date, follows_another=n > 0) for n, date in enumerate(dates)]
    for number, (start, end) in enumerate(pairwise([*starts, len(lines)]), 1):
        article, unread = _up_to_end(lines[start:end])
        archive.add(f"article {number}", **_uni_article(article, dates[number - 1] - start))
        if any(map(_is_end, unread)):
            archive.skip(f"after article {number} ({unread[0][:40]!r})", "it has no date line")
    return archive


def _is_articles_date(lines: Sequence[str], position: int) -> bool:
    line = lines[position]
    if position < 1 or len(line) > 2 * _LONGEST_MARK or not re.search(r"\d{4}", line):
        return False
    if _label(line, _TAIL_FIELDS + _HEAD_FIELDS) or not (
        date_of_line(line) or _period_of_line(line)
    ):
        return False
    for following in lines[position + 1 : position + _AFTER_DATE]:
        if _label(following, _HEAD_FIELDS) or _is_word(following, "body"):
            return True
        # Only editions and legal notes lie between.
        if _is_end(following) or (len(following) > _LONGEST_MARK and not is_rights(following)):
            break
        # Then this one is a headline, or the time that was searched.
        if date_of_line(following) or _period_of_line(following):
            break
    return False


def _start_of(lines: Sequence[str], date: int, follows_another: bool) -> int:
    """Where the title starts. It may take several lines, or be missing."""
    for start in range(date - 1, max(date - _BEFORE_DATE, 0), -1) if follows_another else ():
        if _is_end(lines[start - 1]):
            return start
    return max(date - 2, 0)


def _up_to_end(lines: Sequence[str]) -> tuple[list[str], Sequence[str]]:
    for n, line in enumerate(lines):
        if _is_end(line):
            return [*lines[:n], _end_mark().sub("", line)], lines[n + 1 :]
    return list(lines), []


def _uni_article(lines: Sequence[str], date: int) -> dict[str, Any]:
    """Headline, source, date, edition, legal notes, labels, text, more labels."""
    *headline, source = lines[:date] or [""]
    rest = lines[date + 1 :]
    labels = (
        n for n, line in enumerate(rest) if _label(line, _HEAD_FIELDS) or _is_word(line, "body")
    )
    fields = _labels_and_text(rest[next(labels, 0) :], in_capitals=False)
    link = next((line.target for line in headline if isinstance(line, Hyperlink)), "")
    return fields | {
        "title": _title(headline),
        "source": _without_edition(source),
        "date": date_of_line(lines[date]) or lines[date] if date < len(lines) else "",
        "url": fields.get("url") or link,
    }


def _labels_and_text(paragraphs: Sequence[str], in_capitals: bool) -> dict[str, Any]:
    """The fields of what follows the headline. The old layout's labels are `in_capitals`."""
    start = _text_start(paragraphs)
    end = start + _text_length(paragraphs[start:], in_capitals)
    fields: dict[str, Any] = {}
    for paragraph in [*paragraphs[:start], *paragraphs[end:]]:
        if label := _label(paragraph, _HEAD_FIELDS + _TAIL_FIELDS):
            fields.setdefault(label.field, label.value)
    text = " ".join(paragraphs[start:end])
    if (body := _LABEL.match(text)) and _is_word(body[1], "body") and in_capitals:
        text = body[2]
    return {
        **{name: fields[name] for name in ("title", "lead", "lang", "url") if name in fields},
        "text": text,
        "section": fields.get("section", "").partition(";")[0],
        "seendate": date_of_line(fields.get("loaded", "")),
    }


def _text_start(paragraphs: Sequence[str]) -> int:
    """After the line that announces the text, or else after the labels."""
    for n, paragraph in enumerate(paragraphs[: 2 * _AFTER_DATE]):
        if _is_word(paragraph, "body"):
            return n + 1
    start = 0
    for n, paragraph in enumerate(paragraphs):
        if _label(paragraph, _HEAD_FIELDS):
            start = n + 1
        # An unknown label may stand among them, but "LONDON: " opens a text.
        elif not re.match(r"[A-Z-]{4,}: ", paragraph):
            break
    return start


def _text_length(paragraphs: Sequence[str], in_capitals: bool) -> int:
    """Up to the block of labels at its end. A line such as "Subject: …" within the text is none."""

    def label_of(paragraph: str) -> _Label | None:
        is_shaped = not in_capitals or paragraph.partition(":")[0].isupper()
        return _label(paragraph, _TAIL_FIELDS) if is_shaped else None

    def closes_text(paragraph: str) -> bool:
        label = label_of(paragraph)
        if label and label.field == "loaded":  # "UPDATE: " may open a paragraph of a blog
            return bool(date_of_line(label.value))
        if label and label.field == "lang":
            return len(label.value) < _LONGEST_MARK
        return _is_word(paragraph.partition(":")[0] if label else paragraph, "after_body")

    length = next((n for n, text in enumerate(paragraphs) if closes_text(text)), len(paragraphs))
    while length and (
        not (last := paragraphs[length - 1]) or is_rights(last) or (in_capitals and label_of(last))
    ):
        length -= 1
    return length


def _title(paragraphs: Sequence[str]) -> str:
    title = " ".join(paragraphs)
    return "" if _is_word(title, "no_title") else title


def _without_edition(source: str) -> str:
    """The Guardian (London), for "The Guardian(London) - Final Edition"."""
    name, dash, last = source.rpartition(" - ")
    name = name if dash and mark_in(last, layouts()["edition"]) else source
    return re.sub(r"(?<=\w)\(", " (", name)


def _label(paragraph: str, fields: Sequence[str]) -> _Label | None:
    found = _LABEL.match(paragraph)
    field = _field_by_label().get(found[1].casefold()) if found else None
    return _Label(field, found[2]) if found and field and field in fields else None


def _is_cover_label(line: str) -> bool:
    return _is_word(line.partition(":")[0].strip(), "cover")


def _is_word(line: str, kind: str) -> bool:
    return line.casefold().rstrip(":") in layouts()["nexis"][kind]


def _is_end(line: str) -> bool:
    return bool(_end_mark().search(line[-_LONGEST_MARK:]))


def _mark(line: str, kind: str) -> re.Match[str] | None:
    return mark_in(line, layouts()["nexis"][kind]) if len(line) < 2 * _LONGEST_MARK else None


@cache
def _end_mark() -> re.Pattern[str]:
    """It has a capital, and may be glued to the line before."""
    return re.compile(rf"\s*(?=[A-Z])(?i:{'|'.join(layouts()['nexis']['end'])})$")


@cache
def _field_by_label() -> dict[str, str]:
    labels = layouts()["nexis"]["labels"]
    return {label: field for field, names in labels.items() for label in names}
