"""Writing a file whole or not at all, and never over an input."""

import os
import re
import shutil
import signal
import sys
import tempfile
import threading
import uuid
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from shluk.errors import ShlukError, UsageError

# How the stories begin as .csv, .jsonl, .json, .atom, .md and .html, and then tables and briefings.
_OWN_RESULT = re.compile(
    rb"\W*id\W+story\W+story_title\W"
    rb'|\{"id": ".*?", "story": "s\d+", "story_title": '
    rb'|\{"method": ".*",\n "feeds": '
    rb"|<\?xml.*\s*<feed .*\s*<id>urn:shluk:"
    rb"|# .*\n\n[\d,]+ articles? in \d+ languages?: "
    rb'|(?s:<!doctype html>.*<meta name="generator" content="shluk">)'
    rb"|\W*id\W+title\W+(?:affair\W+affair_title|stories\W+articles)\W"
    rb"|\W*day\W+lang\W+publisher\W+articles\W+texts\W"
    rb"|# Briefing: .*\n\n[\d,]+ articles?[;.]"
    rb'|\{\n "since": .*\n "until": .*\n "articles": \{\n  "now": '
)
_RESULT_START_BYTES = 2000
WORKBOOK_AUTHOR = "shluk"


def is_own_result(file: BinaryIO) -> bool:
    """Whether a file holds stories that shluk wrote."""
    start = file.read(_RESULT_START_BYTES)
    return is_own_workbook(file) if start.startswith(b"PK") else bool(_OWN_RESULT.match(start))


def is_own_workbook(file: BinaryIO) -> bool:
    """Whether shluk was the last to save it."""
    try:
        with zipfile.ZipFile(file).open("docProps/core.xml") as properties:
            return f"lastModifiedBy>{WORKBOOK_AUTHOR}<".encode() in properties.read(
                _RESULT_START_BYTES
            )
    except (KeyError, zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, OSError, ValueError):
        return False


def input_paths(inputs: Iterable[object]) -> tuple[Path, ...]:
    """Those of the inputs that are files or folders, as they can be found from anywhere."""
    names = (name for name in inputs if isinstance(name, str | Path))
    return tuple(Path(name).resolve() for name in names if os.path.exists(name))  # noqa: PTH110 (never raises on a URL)


def check_output(target: Path, inputs: Iterable[object]) -> None:
    """Refuse, before any work is done, a target that cannot be written or is an input."""
    real = Path(os.path.realpath(target))
    try:
        if not real.parent.is_dir():
            raise UsageError(f"Cannot write {target}: the folder {real.parent} does not exist.")
        if os.path.lexists(real):
            _check_replaceable(target, real, input_paths(inputs))
        if not _is_writable(real.parent):
            raise UsageError(f"Cannot write {target}: its folder is read-only.")
        tempfile.TemporaryFile(dir=real.parent).close()
    except OSError as error:
        raise UsageError(f"Cannot write {target}: {error.strerror}.") from error


def _check_replaceable(target: Path, real: Path, inputs: Iterable[Path]) -> None:
    if not real.is_file():
        raise UsageError(f"Cannot write {target}: it is a folder, or no ordinary file.")
    for source in inputs:
        if real.samefile(source) or (real.is_relative_to(source) and not _is_empty_or_result(real)):
            raise UsageError(f"{target} is an input, and inputs are never overwritten.")
    if not _is_writable(real):
        raise UsageError(f"Cannot write {target}: it is read-only.")


def _is_empty_or_result(path: Path) -> bool:
    with path.open("rb") as file:
        return is_own_result(file) or not path.stat().st_size


def _is_writable(path: Path) -> bool:
    # The mode counts for root too, whom the system would let write anywhere.
    return os.access(path, os.W_OK) and bool(path.stat().st_mode & 0o222)


@contextmanager
def exiting_on_sigterm() -> Iterator[None]:
    """Turn SIGTERM into SystemExit, so that temporary files are still cleaned up."""
    in_main_thread = threading.current_thread() is threading.main_thread()
    if not in_main_thread or signal.getsignal(signal.SIGTERM) is not signal.SIG_DFL:
        yield
        return
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yield a path to write to, which becomes `target` only if the block succeeds."""
    real = Path(os.path.realpath(target))  # a symbolic link stays, and its file changes
    draft = real.with_name(f".{uuid.uuid4().hex}{target.suffix}")
    with exiting_on_sigterm():
        try:
            yield draft
            if real.exists():
                shutil.copymode(real, draft)
            draft.replace(real)
        except OSError as error:
            raise ShlukError(f"Cannot write {target}: {error.strerror or error}.") from error
        finally:
            with suppress(OSError):
                draft.unlink()


def write_file(target: Path, chunks: Iterable[str | bytes]) -> None:
    with replacing(target) as draft, draft.open("wb") as file:
        file.writelines(encoded(chunks))


def encoded(chunks: Iterable[str | bytes]) -> Iterator[bytes]:
    return (chunk.encode() if isinstance(chunk, str) else chunk for chunk in chunks)
