"""Fields that every kind of export has, in its own spelling."""

import re
from datetime import UTC, datetime
from typing import Any

from shluk.bookmarks.records import FolderPath, Root
from shluk.errors import InputError
from shluk.formats.cells import list_cell, structure_in
from shluk.text.dates import parse_date
from shluk.text.spelling import fold

MAX_DEPTH = 200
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
    """The part of a top folder, for exports that mark it by nothing else."""
    folded = fold(name)
    return (
        Root.TOOLBAR
        if _TOOLBAR.fullmatch(folded)
        else Root.OTHER
        if _OTHER.fullmatch(folded)
        else Root.NONE
    )


def check_depth(name: str, path: FolderPath) -> None:
    if len(path) > MAX_DEPTH:
        raise InputError(f"{name}: folders are nested deeper than the limit of {MAX_DEPTH}.")


def below(name: str, path: FolderPath, folder: str) -> FolderPath:
    check_depth(name, (*path, folder))
    return (*path, folder)


def saved_time(value: Any, day_first: bool | None = None) -> datetime | None:
    """An absent or absurd date is unknown."""
    try:
        time = parse_date(value, day_first).time if value else None
    except ValueError:
        return None
    return time if time and _EARLIEST_YEAR <= time.year <= datetime.now(UTC).year + 1 else None


def tags_of(value: Any, separators: str = ",") -> tuple[str, ...]:
    is_text = isinstance(structure_in(value), str)
    listed = re.split(f"[{separators}]", value) if is_text else list_cell(value)
    return tuple(dict.fromkeys(filter(None, map(str.strip, listed))))
