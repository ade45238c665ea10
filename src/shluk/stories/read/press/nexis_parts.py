"""What both layouts of Nexis have: labelled lines around the text, a source and a headline."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

from shluk.stories.read.press.records import date_of_line, is_rights, layouts, mark_in

KIND = "an export of Nexis"
HEAD_FIELDS = ("title", "lead", "section", "other_before")
TAIL_FIELDS = ("lang", "loaded", "url", "other_after")
_LONGEST_MARK = 120
_LABEL = re.compile(r"([^\W\d][\w /-]{1,24}?) ?:\s*(.*)", re.DOTALL)
# A magazine is dated by its month, its season or its year.
_PERIOD = re.compile(r"(?:[^\W\d]{3,}[^\d:]{0,25})?\b(?:19|20)\d\d(?: ?[/–-][^\d:]{0,15}\d{2,4})?")


class Label(NamedTuple):
    name: str
    field: str
    value: str


def label_of(paragraph: str, fields: Sequence[str], in_capitals: bool = False) -> Label | None:
    """The old layout's labels are `in_capitals`, which tells them from "Source: Talks fail"."""
    found = _LABEL.match(paragraph)
    if not found or (in_capitals and not found[1].isupper()):
        return None
    field = _field_by_label().get(found[1].casefold(), "")
    return Label(found[1], field, found[2]) if field in fields else None


def article_fields(head: Sequence[str], rest: Sequence[str], in_capitals: bool) -> dict[str, Any]:
    """From the labels above the text, and the text with what follows it."""
    length = _text_length(rest, in_capitals)
    values: dict[str, str] = {}
    for paragraph in [*head, *rest[length:]]:
        if label := label_of(paragraph, HEAD_FIELDS + TAIL_FIELDS, in_capitals):
            values.setdefault(label.field, label.value)
    return {
        **{name: values.get(name, "") for name in ("title", "lead", "lang", "url")},
        "text": " ".join(rest[:length]),
        "section": values.get("section", "").partition(";")[0],
        "seendate": date_of_line(values.get("loaded", "")),
    }


def _text_length(paragraphs: Sequence[str], in_capitals: bool) -> int:
    """Up to the block of labels at its end. A line such as "Subject: …" within the text is none."""

    def closes_text(paragraph: str) -> bool:
        label = label_of(paragraph, TAIL_FIELDS, in_capitals)
        if not label:
            return not in_capitals and is_word(paragraph, "after_body")
        if label.field == "loaded":  # "UPDATE: " may open a paragraph of a blog
            return bool(date_of_line(label.value))
        return label.value.isupper() if label.field == "lang" else is_word(label.name, "after_body")

    def is_note(paragraph: str) -> bool:
        label = label_of(paragraph, TAIL_FIELDS, in_capitals)
        return (
            not paragraph
            or is_rights(paragraph)
            or bool(label and (in_capitals or "-" in label.name))
        )

    length = next((n for n, text in enumerate(paragraphs) if closes_text(text)), len(paragraphs))
    while length and is_note(paragraphs[length - 1]):
        length -= 1
    return length


def period_of_line(line: str) -> str:
    return line if _PERIOD.fullmatch(line) and not is_rights(line) else ""


def title_of(paragraphs: Sequence[str]) -> str:
    title = " ".join(paragraphs)
    return "" if is_word(title, "no_title") else title


def publisher_of(source: str) -> str:
    """The Guardian (London), for "The Guardian(London) - Final Edition"."""
    name, dash, last = source.rpartition(" - ")
    name = name if dash and mark_in(last, layouts()["edition"]) else source
    return re.sub(r"(?<=\w)\(", " (", name)


def is_word(line: str, kind: str) -> bool:
    return line.casefold().rstrip(":") in layouts()["nexis"][kind]


def mark_of(line: str, kind: str) -> re.Match[str] | None:
    return mark_in(line, layouts()["nexis"][kind]) if len(line) < _LONGEST_MARK else None


@cache
def _field_by_label() -> dict[str, str]:
    labels = layouts()["nexis"]["labels"]
    return {label: field for field, names in labels.items() for label in names}
