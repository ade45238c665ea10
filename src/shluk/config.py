"""The settings of both jobs together, as one TOML file holds them."""

from dataclasses import dataclass
from pathlib import Path
from typing import Unpack

from shluk.bookmarks.settings import BookmarkSettings
from shluk.keywords import Options
from shluk.settings import read_toml, with_values
from shluk.stories.settings import StorySettings


@dataclass(frozen=True)
class Settings(StorySettings, BookmarkSettings):
    """Serves every call. Each job reads only its own part."""


def load_settings(config: str | Path | None = None, /, **options: Unpack[Options]) -> Settings:
    """The defaults, changed by a TOML file and then by `options`."""
    settings = with_values(Settings(), read_toml(config), str(config)) if config else Settings()
    return settings.with_options(options)
