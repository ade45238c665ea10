"""Where shluk keeps its files, and how it writes one whole or not at all."""

import os
import shutil
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs

from shluk.errors import ShlukError, UsageError

PACKAGED = Path(__file__).parent / "data"
DEMO_NEWS, DEMO_BOOKMARKS = PACKAGED / "demo_news.jsonl", PACKAGED / "demo_bookmarks.html"


def cache_folder() -> Path:
    return _own_folder(os.environ.get("SHLUK_CACHE") or platformdirs.user_cache_dir("shluk"))


def default_library() -> Path:
    return _own_folder(platformdirs.user_data_dir("shluk")) / "library.db"


def _own_folder(name: str) -> Path:
    try:
        Path(name).mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ShlukError(f"Cannot create the folder {name}: {error.strerror}.") from error
    return Path(name)


def check_output(target: Path, inputs: Iterable[object]) -> None:
    """Refuse, before any work is done, a target that cannot be written or is an input."""
    if not target.parent.is_dir():
        raise UsageError(f"Cannot write {target}: the folder {target.parent} does not exist.")
    if target.is_dir():
        raise UsageError(f"Cannot write {target}: it is a folder.")
    for source in (Path(name) for name in inputs if isinstance(name, str | Path)):
        if target.exists() and os.path.exists(source):  # noqa: PTH110 (never raises on a URL)
            inside = source.is_dir() and target.resolve().is_relative_to(source.resolve())
            if inside or target.samefile(source):
                raise UsageError(f"{target} is an input, and inputs are never overwritten.")


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yield a path to write to, which becomes `target` only if the block succeeds."""
    draft = target.with_name(f".{uuid.uuid4().hex}{target.suffix}")
    try:
        yield draft
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise ShlukError(f"Cannot write {target}: {error.strerror or error}.") from error
    finally:
        draft.unlink(missing_ok=True)


def write_text(target: Path, chunks: Iterable[str]) -> None:
    with replacing(target) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        file.writelines(chunks)
