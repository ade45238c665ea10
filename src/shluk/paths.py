"""Where shluk keeps its files."""

import os
from pathlib import Path

import platformdirs

from shluk.errors import ShlukError

PACKAGED = Path(__file__).parent / "data"
EXTENSION = Path(__file__).parent / "extension"
DEMO_NEWS = PACKAGED / "demo_news.jsonl"
DEMO_ARCHIVE = PACKAGED / "demo_archive.txt"
DEMO_BOOKMARKS = PACKAGED / "demo_bookmarks.html"


def cache_folder() -> Path:
    return _private_folder(os.environ.get("SHLUK_CACHE") or platformdirs.user_cache_dir("shluk"))


def default_library() -> Path:
    if named := os.environ.get("SHLUK_LIBRARY"):
        return Path(named)
    return _private_folder(platformdirs.user_data_dir("shluk")) / "library.db"


def _private_folder(name: str) -> Path:
    try:
        Path(name).mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ShlukError(f"Cannot create the folder {name}: {error.strerror}.") from error
    return Path(name)
