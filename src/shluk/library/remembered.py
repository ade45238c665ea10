"""Settings that a library keeps, so that a later command need not repeat them."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from shluk.errors import UsageError
from shluk.fetch.skipped import skipped_hosts
from shluk.library.store import facts
from shluk.library.store.file import LibraryFile
from shluk.settings import JobSettings, SharedSettings, values_of, with_values


def given_values(settings: SharedSettings, names: Iterable[str]) -> dict[str, object]:
    values = values_of(settings)
    return {name: values[name] for name in names if settings.is_given(name)}


def with_remembered(settings: JobSettings, remembered: Mapping[str, object]) -> JobSettings:
    """`settings`, with remembered values wherever this run was given none."""
    missing = {name: value for name, value in remembered.items() if not settings.is_given(name)}
    return with_values(settings, missing, "The library's settings")


def with_skipped_hosts(file: LibraryFile, settings: JobSettings) -> JobSettings:
    return replace(settings, skip=(*facts.skipped(file), *settings.skip))


def change_skipped_hosts(
    file: LibraryFile, skip: Iterable[str], unskip: Iterable[str] = ()
) -> None:
    """Store the change in a transaction of its own, so that it holds even if the run then fails."""
    added, lifted = skipped_hosts(skip), skipped_hosts(unskip)
    if not added and not lifted:
        return
    with file.writing():
        known = skipped_hosts(facts.skipped(file))
        if unknown := [host for host in lifted if host not in known]:
            listing = ", ".join(map(str, known)) or "none"
            raise UsageError(f"--unskip {unknown[0]}: the library skips only these: {listing}.")
        kept = dict.fromkeys(host for host in known + added if host not in lifted)
        facts.set_skipped(file, map(str, kept))
