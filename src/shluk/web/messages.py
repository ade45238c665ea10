"""Messages as a page shows them, where an upload goes by its name alone."""

import re

from shluk.text.clean import printable

UPLOAD_PREFIX = "shluk-upload-"
_UPLOAD_FOLDER = re.compile(rf"(?:[A-Z]:)?[^\s\"“']*{UPLOAD_PREFIX}\w+[/\\]")


def for_page(cause: str) -> str:
    return _UPLOAD_FOLDER.sub("", printable(cause))
