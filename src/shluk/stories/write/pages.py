"""Writing a briefing or a dossier to a file, in the format that its suffix names."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from shluk.formats.write.output import check_output, write_file
from shluk.formats.write.serialise import writer_for
from shluk.stories.briefing.records import Briefing
from shluk.stories.dossier.records import Dossier
from shluk.stories.read.results import is_result
from shluk.text.zones import in_zone

Formats = Mapping[str, Callable[[Any], Iterable[str]]]


def write_page(page: Briefing | Dossier, target: Path, formats: Formats) -> None:
    check_page_target(target, formats, page.inputs)
    with in_zone(page.zone):
        write_file(target, writer_for(target, formats)(page))


def check_page_target(target: Path, formats: Formats, inputs: Iterable[object]) -> None:
    """Refuse, before any work is done, a file that `write_page` could not write."""
    writer_for(target, formats)
    check_output(target, inputs, is_result)
