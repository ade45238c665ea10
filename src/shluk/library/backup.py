"""A copy of a library, made while others go on using it."""

import os
from pathlib import Path

from shluk.errors import UsageError
from shluk.formats.write.output import check_output, replacing
from shluk.library.store.file import SIDE_FILES, LibraryFile
from shluk.library.store.progress import is_earlier_state


def back_up(file: LibraryFile, target: Path) -> None:
    """It replaces nothing but an earlier backup of the same library."""
    source = file.path.resolve()
    check_output(target, [source, *(f"{source}{side}" for side in SIDE_FILES)])
    if os.path.lexists(f"{target.resolve()}{SIDE_FILES[0]}"):
        raise UsageError(f"{target} is open in some program, so it was left as it is.")
    if target.exists() and target.stat().st_size and not is_earlier_state(target, file):
        raise UsageError(f"{target} is no earlier backup of this library, so it was left as it is.")
    with replacing(target) as draft:
        file.copy_to(draft)
    target.chmod(0o600)  # it holds the feeds' keys and the targets' passwords
