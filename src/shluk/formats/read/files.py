"""Bytes and text from files, folders, archives and stdin, unpacked and within the size limit."""

import bz2
import gzip
import io
import lzma
import re
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path, PurePosixPath
from typing import IO, Any, TypeVar, cast

from shluk.errors import InputError
from shluk.formats.read.kinds import ZIP, kind_of_file
from shluk.progress import counted, log
from shluk.text.clean import decode, invalid_bytes

MAX_BYTES = 500 * 2**20
_PIECE_BYTES = 2**18
STDIN = "-"
Input = TypeVar("Input")
GZIP_MAGIC = b"\x1f\x8b"
_XZ_MAGIC = b"\xfd7zXZ\x00"
_BZIP2_MAGIC = re.compile(rb"BZh[1-9](?:1AY&SY|\x17rE8P)")
UNPACKING_ERRORS = (OSError, EOFError, zlib.error, lzma.LZMAError)
_ZIP_ENCRYPTED_FLAG = 1
# A file is binary if it has more NULs than this among its first characters.
_MAX_NULS = 2
_NUL_SEARCH_LENGTH = 1000
# What a damaged, encrypted or oddly packed archive raises.
_ZIP_ERRORS = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    OSError,
    RuntimeError,
    ValueError,
)


def as_list(inputs: Input | Iterable[Input]) -> list[Input]:
    """One input or several, as a list. A name is one input, though Python can iterate over it."""
    if isinstance(inputs, Iterable) and not isinstance(inputs, str | bytes):
        return list(inputs)
    return [cast(Input, inputs)]


def read_at_most(file: IO[bytes], limit: int) -> bytes:
    """`file.read(limit)` would first reserve the whole limit, which on Windows takes memory and time."""
    content = io.BytesIO()
    while piece := file.read(min(_PIECE_BYTES, limit - content.tell())):
        content.write(piece)
    return content.getvalue()


def read_bytes(name: str | Path) -> bytes:
    try:
        if str(name) == STDIN:
            return unpacked("stdin", read_at_most(sys.stdin.buffer, MAX_BYTES + 1))
        check_size(name, Path(name).stat().st_size)
        with Path(name).open("rb") as file:
            return unpacked(name, read_at_most(file, MAX_BYTES + 1))
    except OSError as error:
        raise InputError(f"{name}: {error.strerror or error}.") from error


def read_text(name: str, data: bytes, charset: str | None = None) -> str:
    text = decode(data, charset)
    if text.count("\x00", 0, _NUL_SEARCH_LENGTH) > _MAX_NULS:
        raise InputError(f"{name}: a binary file, in no format that shluk reads.")
    damaged = invalid_bytes(data, text)
    if damaged > 0:
        line = text.count("\n", 0, text.index("\ufffd")) + 1
        places = counted(damaged, "invalid byte")
        log.warning("%s, line %d: %s in the file, shown as \ufffd.", name, line, places)
    return text


def decompressor(start: bytes) -> Callable[..., Any] | None:
    """The `open` of gzip, xz or bz2, if a file that starts with these bytes needs one."""
    if start.startswith(GZIP_MAGIC):
        return gzip.open
    if start.startswith(_XZ_MAGIC):
        return lzma.open
    return bz2.open if _BZIP2_MAGIC.match(start) else None


def unpacked(name: str | Path, data: bytes) -> bytes:
    if open_packed := decompressor(data):
        try:
            data = read_at_most(open_packed(io.BytesIO(data)), MAX_BYTES + 1)
        except UNPACKING_ERRORS as error:
            raise InputError(f"{name}: the compressed file is damaged ({error}).") from error
    check_size(name, len(data))
    return data


def check_size(name: str | Path, size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(f"{name}: larger than the limit of {MAX_BYTES >> 20} MB. Split it.")


def files_in(folder: Path) -> Iterator[Path]:
    """The files below a folder that are not hidden, in a fixed order."""
    for path in sorted(folder.rglob("*")):
        if path.is_file() and not _is_hidden(path.relative_to(folder).parts):
            yield path


def open_zip(name: str, data: bytes) -> zipfile.ZipFile:
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except _ZIP_ERRORS as error:
        raise InputError(f"{name}: the archive or workbook is damaged ({error}).") from error
    check_size(name, sum(entry.file_size for entry in archive.infolist()))
    return archive


def is_archive(data: bytes) -> bool:
    """Whether this is a ZIP file other than an office document."""
    return kind_of_file(data) == ZIP


def files_in_archive(name: str, data: bytes) -> Iterator[tuple[str, bytes]]:
    """The name and bytes of each file that is not hidden. A damaged one costs only itself."""
    archive = open_zip(name, data)
    total = 0
    for entry in sorted(archive.infolist(), key=lambda entry: entry.filename):
        if entry.filename.endswith("/") or _is_hidden(PurePosixPath(entry.filename).parts):
            continue
        member = f"{name}/{entry.filename}"
        try:
            content = unpacked(member, archive.read(entry))
        except (InputError, *_ZIP_ERRORS) as error:
            cause = "it needs a password" if entry.flag_bits & _ZIP_ENCRYPTED_FLAG else str(error)
            log.warning("%s: skipped, since it cannot be unpacked (%s).", member, cause)
            continue
        total += len(content)
        check_size(name, total)
        yield member, content


def _is_hidden(path: tuple[str, ...]) -> bool:
    return any(part.startswith(".") or part == "__MACOSX" for part in path)
