"""The hosts from which a library requests nothing, whichever command runs."""

from collections.abc import Iterable
from dataclasses import replace

from shluk.errors import UsageError
from shluk.fetch.skipped import skipped_hosts
from shluk.library.store import facts
from shluk.library.store.file import LibraryFile
from shluk.settings import JobSettings


def with_skipped_hosts(file: LibraryFile, settings: JobSettings) -> JobSettings:
    return replace(settings, skip=(*facts.SKIPPED_HOSTS.of(file), *settings.skip))


def change_skipped_hosts(
    file: LibraryFile, skip: Iterable[str], unskip: Iterable[str] = ()
) -> None:
    """Store the change in a transaction of its own, so that it holds even if the run then fails."""
    added, lifted = skipped_hosts(skip), skipped_hosts(unskip)
    if not added and not lifted:
        return
    with file.writing():
        known = skipped_hosts(facts.SKIPPED_HOSTS.of(file))
        if unknown := [host for host in lifted if host not in known]:
            listing = ", ".join(map(str, known)) or "none"
            raise UsageError(f"--unskip {unknown[0]}: the library skips only these: {listing}.")
        kept = dict.fromkeys(host for host in known + added if host not in lifted)
        facts.SKIPPED_HOSTS.set(file, list(map(str, kept)))
