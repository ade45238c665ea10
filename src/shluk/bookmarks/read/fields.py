"""Fields that every kind of export has, in its own spelling."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any

from shluk.bookmarks.records import FolderPath, Root
from shluk.errors import InputError
from shluk.formats.read.cells import list_cell, parse_structure
from shluk.text.dates import parse_date
from shluk.text.spelling import fold

MAX_DEPTH = 200
# Vivaldi saves a separator as a link to this address.
VIVALDI_SEPARATOR = "http://bookmark.placeholder.url/"
_EARLIEST_YEAR = 1990
_TOOLBAR = re.compile(
    r"(bookmarks?|favou?rites) ?(tool)?bar|(xbs )?toolbar|lesezeichen ?(symbol)?leiste|favoritenleiste"
    r"|barre (personnelle|des? favoris)|barra dei (preferiti|segnalibri)|(lista|panel) zalozek"
)
_OTHER = re.compile(
    r"(other|mobile|unsorted|unfiled) (bookmarks|favou?rites)|unlabeled|xbs (other|mobile)"
    r"|(weitere|andere|mobile) lesezeichen"
    r"|autres (favoris|marque pages)|altri (preferiti|segnalibri)|(ostatni|dalsi) zalozky"
)


def root_by_name(name: str) -> Root:
    """A top folder's role in the browser, for exports that mark it by nothing but its name."""
    folded = fold(name)
    if _TOOLBAR.fullmatch(folded):
        return Root.TOOLBAR
    if _OTHER.fullmatch(folded):
        return Root.OTHER
    return Root.NONE


def check_depth(name: str, path: FolderPath) -> None:
    if len(path) > MAX_DEPTH:
        raise InputError(f"{name}: folders are nested deeper than the limit of {MAX_DEPTH}.")


def below(name: str, path: FolderPath, folder: str) -> FolderPath:
    """The path of a subfolder. `name` is the file's, for the error if that is too deep."""
    subfolder = (*path, folder)
    check_depth(name, subfolder)
    return subfolder


def saved_time(value: Any, day_first: bool | None = None) -> datetime | None:
    """The time that a value gives, or None if it is absent, unclear or absurd."""
    if not value:
        return None
    try:
        time = parse_date(value, day_first).time
    except ValueError:
        return None
    return time if _EARLIEST_YEAR <= time.year <= datetime.now(UTC).year + 1 else None


def tags_of(value: Any, separators: str = ",") -> tuple[str, ...]:
    is_text = isinstance(parse_structure(value), str)
    listed = re.split(f"[{separators}]", value) if is_text else list_cell(value)
    return distinct_tags(listed)


def distinct_tags(tags: Iterable[str]) -> tuple[str, ...]:
    stripped = (tag.strip() for tag in tags)
    return tuple(dict.fromkeys(tag for tag in stripped if tag))
