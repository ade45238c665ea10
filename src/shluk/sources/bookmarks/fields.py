"""Fields that every kind of export has, in its own spelling."""

import re
from datetime import UTC, datetime
from typing import Any

from shluk.errors import InputError
from shluk.records import FolderPath, Root
from shluk.sources.tables import list_cell
from shluk.text.dates import parse_date
from shluk.text.spelling import fold

MAX_DEPTH = 200
_EARLIEST_YEAR = 1990
_TOOLBAR = re.compile(
    r"(bookmarks?|favou?rites) ?(tool)?bar|toolbar|lesezeichen ?(symbol)?leiste|favoritenleiste"
    r"|barre (personnelle|des? favoris)|barra dei (preferiti|segnalibri)|(lista|panel) zalozek"
)
_OTHER = re.compile(
    r"(other|mobile|unsorted|unfiled) (bookmarks|favou?rites)|unlabeled|(weitere|andere|mobile) lesezeichen"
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


def below(name: str, path: FolderPath, folder: str) -> FolderPath:
    if len(path) >= MAX_DEPTH:
        raise InputError(f"{name}: folders are nested deeper than the limit of {MAX_DEPTH}.")
    return (*path, folder)


def saved_time(value: Any, day_first: bool | None = None) -> datetime | None:
    """An absent or absurd date is unknown."""
    try:
        time = parse_date(value, day_first).time if value else None
    except ValueError:
        return None
    return time if time and _EARLIEST_YEAR <= time.year <= datetime.now(UTC).year + 1 else None


def tags_of(value: Any, separators: str = ",") -> tuple[str, ...]:
    listed = list_cell(value)
    if isinstance(value, str) and not value.lstrip().startswith("["):
        listed = tuple(re.split(f"[{separators}]", value))
    return tuple(dict.fromkeys(filter(None, map(str.strip, listed))))


def is_set(value: Any) -> bool:
    return str(value).strip().lower() in ("1", "true", "yes")
