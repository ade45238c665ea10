"""Settings that a library keeps, so that a later command need not repeat them."""

import json
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from shluk.errors import UsageError
from shluk.fetch.skipped import skipped_hosts
from shluk.library.store.file import LibraryFile
from shluk.settings import Settings, changed, values_of


def recalled(file: LibraryFile, fact: str) -> dict[str, Any]:
    return dict(json.loads(file.fact(fact) or "{}"))


def given_values(settings: Settings, names: Iterable[str]) -> dict[str, Any]:
    values = values_of(settings)
    return {name: values[name] for name in names if settings.is_given(name)}


def with_recalled(settings: Settings, stored: dict[str, Any]) -> Settings:
    """What this run was given comes first."""
    missing = {name: value for name, value in stored.items() if not settings.is_given(name)}
    return changed(settings, missing, "The library's settings")


def with_skipped_hosts(file: LibraryFile, settings: Settings) -> Settings:
    return replace(settings, skip=(*json.loads(file.fact("skipped_hosts") or "[]"), *settings.skip))


def change_skipped_hosts(
    file: LibraryFile, skip: Iterable[str], unskip: Iterable[str] = ()
) -> None:
    """In a transaction of its own, so that it holds even if the run then fails."""
    added, lifted = skipped_hosts(skip), skipped_hosts(unskip)
    if not added and not lifted:
        return
    with file.writing():
        known = skipped_hosts(with_skipped_hosts(file, Settings()).skip)
        if unknown := [host for host in lifted if host not in known]:
            listing = ", ".join(map(str, known)) or "none"
            raise UsageError(f"--unskip {unknown[0]}: the library skips only these: {listing}.")
        kept = dict.fromkeys(host for host in known + added if host not in lifted)
        file.set_fact("skipped_hosts", list(map(str, kept)))
