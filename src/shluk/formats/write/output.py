"""Writing a file whole or not at all, and never over an input."""

import os
import shutil
import signal
import sys
import tempfile
import threading
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from shluk.errors import ShlukError, UsageError
from shluk.formats.maker import is_made_by_shluk


def input_paths(inputs: Iterable[object]) -> tuple[Path, ...]:
    """Those of the inputs that are files or folders, as they can be found from anywhere."""
    names = (name for name in inputs if isinstance(name, str | Path))
    return tuple(Path(name).resolve() for name in names if os.path.exists(name))  # noqa: PTH110 (never raises on a URL)


def check_output(
    target: Path, inputs: Iterable[object], is_result: Callable[[bytes], bool] = is_made_by_shluk
) -> None:
    """Refuse, before any work is done, a target that cannot be written or is an input.

    A file in a folder of inputs is one, unless it is empty or `is_result` holds for its content.
    """
    real = Path(os.path.realpath(target))
    try:
        if not real.parent.is_dir():
            raise UsageError(f"Cannot write {target}: the folder {real.parent} does not exist.")
        if os.path.lexists(real):
            _check_replaceable(target, real, input_paths(inputs), is_result)
        if not _is_writable(real.parent):
            raise UsageError(f"Cannot write {target}: its folder is read-only.")
        tempfile.TemporaryFile(dir=real.parent).close()
    except OSError as error:
        raise UsageError(f"Cannot write {target}: {error.strerror}.") from error


def _check_replaceable(
    target: Path, real: Path, inputs: Iterable[Path], is_result: Callable[[bytes], bool]
) -> None:
    if not real.is_file():
        raise UsageError(f"Cannot write {target}: it is a folder, or no ordinary file.")
    for source in inputs:
        is_inside = real.is_relative_to(source) and real.stat().st_size
        if real.samefile(source) or (is_inside and not is_result(real.read_bytes())):
            raise UsageError(f"{target} is an input, and inputs are never overwritten.")
    if not _is_writable(real):
        raise UsageError(f"Cannot write {target}: it is read-only.")


def _is_writable(path: Path) -> bool:
    # The mode counts for root too, whom the system would let write anywhere.
    return os.access(path, os.W_OK) and bool(path.stat().st_mode & 0o222)


@contextmanager
def preparing_folder(folder: Path) -> Iterator[None]:
    """Creates it if need be. If that fails, or a look into it, the error names the folder."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        raise UsageError(f"Cannot write to the folder {folder}: {error.strerror}.") from error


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
