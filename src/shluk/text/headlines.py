"""A title without what is no part of the news: "LIVE:", "[VIDEO]", or its publisher's name."""

import re
from functools import lru_cache

from shluk.text.words import TOKEN

# What is left must have so many words.
LEAST_WORDS = 3
# What follows a bar is a publisher, a desk or a programme, unless it has more words than this.
MOST_LABEL_WORDS = 5
_FORMAT = r"""(?:
    (?:watch|follow|en|in)\ (?:live|direct|diretta|images|pictures)
    | (?:live|latest)(?:[ -]?(?:updates?|news|blog|briefing|ticker|stream))? | updates? | newsblog | watch
    | breaking(?:\ news)? | exclusi(?:ve|f) | exklusiv | eilmeldung | as\ it\ happened | direct | diretta
    | (?:il?\ )?[vw]id[eé]os? | photos? | foto | carte | ultim(?:a\ |')ora | živě | online | obrazem
    | (?:relacja\ )?na\ żywo | pilne | zdjęcia
)"""
_FLAGS = re.IGNORECASE | re.VERBOSE
_START = re.compile(
    rf"(?:{_FORMAT}(?:\ ?[:.|]|\ [-–—]) | [\[(]{_FORMAT}[\])] | \+\++[^+]+\+\++:)\s+", _FLAGS
)
_END = re.compile(
    rf"\s(?:[-–—]\ (?:\w+\ ){{0,2}}(?=live){_FORMAT} | [-–—]\ {_FORMAT} | [\[(]{_FORMAT}[\])])$",
    _FLAGS,
)
# As in "Ukraine war live: ". What follows stands alone only if it begins as a sentence does.
_LIVE_BLOG = re.compile(
    r"[^:]{2,40}[ -](?i:live(?:[ -]?(?:updates|news|blog|ticker))?|latest(?: news)?|newsblog)"
    r" ?: (?=[A-ZÄÖÜ])"
)
# As in "Liveblog: ++ 09:30 The news ++".
_TICKER = re.compile(r"(?:[^+]*:\s)?\+\++\s(?:\d\d:\d\d\s)?([^+]+?)(?:\s\+\++)?")
_LIVE_END = re.compile(r": live updates$", re.IGNORECASE)
_LAST_PART = re.compile(r"\s([-–—•·|])\s((?:(?!\s[-–—•·|]\s).){2,60})$")
_SITE = re.compile(r"[\w-]+\.[a-z]{2,3}", re.IGNORECASE)


@lru_cache(maxsize=100_000)
def bare_headline(title: str, publisher: str) -> str:
    """Always one unbroken piece of the title, so that it can be quoted."""
    while (shorter := _trimmed(title, publisher)) != title:
        if len(shorter.split()) < LEAST_WORDS:
            break
        title = shorter
    return title


def _trimmed(title: str, publisher: str) -> str:
    if start := _START.match(title) or _LIVE_BLOG.match(title):
        return title[start.end() :]
    if ticker := _TICKER.fullmatch(title):
        return ticker[1]
    last = _LAST_PART.search(title)
    if last and _is_label(last[1], last[2], publisher):
        return title[: last.start()]
    end = _END.search(title) or _LIVE_END.search(title)
    return title[: end.start()] if end else title


def _is_label(separator: str, part: str, publisher: str) -> bool:
    if len(part.split()) > MOST_LABEL_WORDS:
        return False
    if separator in "|•" or _SITE.fullmatch(part):
        return True
    words, name = TOKEN.findall(part.casefold()), TOKEN.findall(publisher.casefold())
    is_in_name = "".join(words) == "".join(name) or set(words) <= set(name)
    return bool(words and name) and (is_in_name or words[: len(name)] == name)
