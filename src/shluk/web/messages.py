"""Messages as a page shows them, where an upload goes by its name alone, and a story by its title."""

import re

from shluk.fetch.response import ALLOW_PRIVATE
from shluk.text.clean import printable

UPLOAD_PREFIX = "shluk-upload-"
_UPLOAD_FOLDER = re.compile(rf"(?:[A-Z]:)?[^\s\"“']*{UPLOAD_PREFIX}\w+[/\\]")
_ID_BEFORE_TITLE = re.compile(r"\b[as]\d+ (?=“)")
# Other advice names an option of a command that a page's reader has not run.
_ADVICE = {ALLOW_PRIVATE: "To read private addresses, start “shluk serve” with --allow-private."}


def for_page(cause: str, advice: str = "") -> str:
    return f"{_UPLOAD_FOLDER.sub('', printable(cause))} {_ADVICE.get(advice, '')}".rstrip()


def without_ids(description: str) -> str:
    return _ID_BEFORE_TITLE.sub("", description)
