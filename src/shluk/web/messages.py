"""Messages as a page shows them: without what only someone at the command line can use."""

import re

from shluk.text.clean import printable

UPLOAD_PREFIX = "shluk-upload-"
_UPLOAD_FOLDER = re.compile(rf"(?:[A-Z]:)?[^\s\"“']*{UPLOAD_PREFIX}\w+[/\\]")
_OPTION = r"(?<![\w-])--[a-z]{3}"
# Advice stands in brackets or in a later sentence, and the cause before it.
_ADVICE = re.compile(rf" \([^()]*{_OPTION}[^()]*\)|(?<=\.) [^.;]*(?:{_OPTION}|`shluk )[^.;]*\.?")


def for_page(message: str) -> str:
    return _ADVICE.sub("", _UPLOAD_FOLDER.sub("", printable(message)))
