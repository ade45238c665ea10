"""Files that are read piece by piece, since they may be larger than memory."""

import zlib
from collections.abc import Iterator
from contextlib import suppress
from typing import IO

from shluk.errors import InputError
from shluk.formats.read.files import GZIP_MAGIC, UNPACKING_ERRORS, decompressor
from shluk.progress import log

MAX_STREAM_BYTES = 20 * 2**30
# Of one page or mail.
MAX_RECORD_BYTES = 50 * 2**20
_CHUNK_BYTES = 2**16
_START_BYTES = 4096
_GZIP_MEMBER = GZIP_MAGIC + b"\x08"


def unpacked_start(file: IO[bytes]) -> bytes:
    """Enough to tell what a file is. It is left at its beginning."""
    start = file.read(_START_BYTES)
    if open_packed := decompressor(start):
        file.seek(0)
        with suppress(*UNPACKING_ERRORS):
            start = open_packed(file).read1(_START_BYTES)
    file.seek(0)
    return start


def unpacked_chunks(name: str, file: IO[bytes]) -> Iterator[bytes]:
    total = 0
    for chunk in _chunks(name, file):
        total += len(chunk)
        if total > MAX_STREAM_BYTES:
            limit = MAX_STREAM_BYTES >> 30
            raise InputError(f"{name}: larger than the limit of {limit} GB unpacked. Split it.")
        yield chunk


def _chunks(name: str, file: IO[bytes]) -> Iterator[bytes]:
    start = file.read(_START_BYTES)
    file.seek(0)
    if start.startswith(GZIP_MAGIC):
        yield from _gzip_chunks(name, file)
        return
    stream = open_packed(file) if (open_packed := decompressor(start)) else file
    try:
        while chunk := stream.read(_CHUNK_BYTES):
            yield chunk
    except UNPACKING_ERRORS as error:
        log.warning("%s: damaged (%s), so the rest of it is not read.", name, error)


def _gzip_chunks(name: str, file: IO[bytes]) -> Iterator[bytes]:
    """Crawlers pack each record by itself. Unlike `gzip`, this goes on after a damaged one."""
    offset: int | None = 0
    is_lost = False
    while offset is not None:
        file.seek(offset)
        try:
            yield from _member_chunks(file)
            is_lost, search_from = False, file.tell()
        except (zlib.error, EOFError):
            if not is_lost:
                log.warning(
                    "%s, byte %s: the packed data is damaged or cut off.", name, f"{offset:,}"
                )
            is_lost, search_from = True, offset + 1
        offset = _next_member(file, search_from)


def _member_chunks(file: IO[bytes]) -> Iterator[bytes]:
    """Leaves the file at the member's end. A small member is given only once its checksum holds."""
    unpacker, held = zlib.decompressobj(zlib.MAX_WBITS | 16), bytearray()
    while not unpacker.eof:
        if not (packed := unpacker.unconsumed_tail or file.read(_CHUNK_BYTES)):
            yield bytes(held)
            raise EOFError
        held += unpacker.decompress(packed, _CHUNK_BYTES * 16)
        if len(held) > MAX_RECORD_BYTES:
            yield bytes(held)
            held.clear()
    file.seek(-len(unpacker.unused_data), 1)
    yield bytes(held)


def _next_member(file: IO[bytes], offset: int) -> int | None:
    file.seek(offset)
    while len(block := file.read(_START_BYTES)) >= len(_GZIP_MEMBER):
        if (found := block.find(_GZIP_MEMBER)) >= 0:
            return offset + found
        offset += len(block) - len(_GZIP_MEMBER) + 1
        file.seek(offset)
    return None
