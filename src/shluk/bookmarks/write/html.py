"""The templates that show bookmarks, in the report and in the web app."""

from pathlib import Path

from shluk.bookmarks.write.importing import import_steps, split_tags_text
from shluk.bookmarks.write.wording import balance_line, checked_time, path_text, status_line
from shluk.formats.write.html import Templates
from shluk.text.secrets import archive_address

BOOKMARK_TEMPLATES = Templates(
    Path(__file__).parent / "templates",
    [
        archive_address,
        balance_line,
        checked_time,
        import_steps,
        path_text,
        split_tags_text,
        status_line,
    ],
)
