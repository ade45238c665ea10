"""The templates that show bookmarks, in the report and in the web app."""

from pathlib import Path

from shluk.bookmarks.write import importing, wording
from shluk.formats.write.html import Templates
from shluk.text.secrets import archive_address

BOOKMARK_TEMPLATES = Templates(
    Path(__file__).parent / "templates", [importing, wording, archive_address]
)
