"""Bytes from files, folders and stdin, unpacked and within the size limit."""

import gzip
import io
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path

from shluk.errors import InputError

MAX_BYTES = 500 * 2**20
STDIN = "-"
GZIP_MAGIC = b"\x1f\x8b"


def read_bytes(name: str | Path) -> bytes:
    try:
        if str(name) == STDIN:
            return unpacked("stdin", sys.stdin.buffer.read(MAX_BYTES + 1))
        check_size(name, Path(name).stat().st_size)
        with Path(name).open("rb") as file:
            return unpacked(name, file.read(MAX_BYTES + 1))
    except OSError as error:
        raise InputError(f"{name}: {error.strerror or error}.") from error


def unpacked(name: str | Path, data: bytes) -> bytes:
    if data.startswith(GZIP_MAGIC):
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_BYTES + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise InputError(f"{name}: the gzip file is damaged ({error}).") from error
    check_size(name, len(data))
    return data


def check_size(name: str | Path, size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(f"{name}: larger than the limit of {MAX_BYTES >> 20} MB. Split it.")


def files_in(folder: Path) -> Iterator[Path]:
    """The files below a folder that are not hidden, in a fixed order."""
    for path in sorted(folder.rglob("*")):
        if path.is_file() and not any(p.startswith(".") for p in path.relative_to(folder).parts):
            yield path
