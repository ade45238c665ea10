"""What writing a briefing and a dossier have in common: translation, and the file's format."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from shluk.formats.write.output import check_output, write_file
from shluk.formats.write.serialise import writer_for
from shluk.stories.briefing.records import Briefing
from shluk.stories.dossier.records import Dossier
from shluk.stories.read.results import is_result
from shluk.text.zones import in_zone

Formats = Mapping[str, Callable[[Any], Iterable[str]]]
Page = TypeVar("Page", Briefing, Dossier)


def translated(page: Page, write: Callable[[Page], Iterable[str]]) -> Page:
    """With the translations of the foreign headlines that `write` shows, if any were asked for."""
    found = page.translations.fetched_for(
        lambda asked: list(write(replace(page, translations=asked)))
    )
    return replace(page, translations=found)


def translating(write: Callable[[Page], Iterable[str]]) -> Callable[[Page], Iterable[str]]:
    return lambda page: write(translated(page, write))


def write_page(page: Briefing | Dossier, target: Path, formats: Formats) -> None:
    check_page_target(target, formats, page.inputs)
    with in_zone(page.zone):
        write_file(target, writer_for(target, formats)(page))


def check_page_target(target: Path, formats: Formats, inputs: Iterable[object]) -> None:
    """Refuse, before any work is done, a file that `write_page` could not write."""
    writer_for(target, formats)
    check_output(target, inputs, is_result)
