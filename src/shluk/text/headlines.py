"""A title without what is no part of the news: "LIVE:", "[VIDEO]", or its publisher's name."""

import re
from functools import lru_cache

from shluk.text.words import TOKEN

# What is left must have so many words.
LEAST_WORDS = 3
# A publisher, a desk or a programme has at most so many words.
MOST_LABEL_WORDS = 5
_FORMAT = r"""(?:
    (?:watch|follow|en|in)\ (?:live|direct|diretta|images|pictures)
    | (?:live|latest)(?:[ -]?(?:updates?|news|blog|briefing|ticker|stream))? | updates? | newsblog | watch
    | breaking(?:\ news)? | exclusi(?:ve|f) | exklusiv | eilmeldung | as\ it\ happened | direct | diretta
    | (?:il?\ )?[vw]id[eé]os? | photos? | foto | carte | ultim(?:a\ |')ora | notizie | živě | online | obrazem
    | (?:relacja\ )?na\ żywo | news\ wrap | pilne | zdjęcia
)"""
_FLAGS = re.IGNORECASE | re.VERBOSE
_START = re.compile(
    rf"(?:{_FORMAT}(?:\ ?[:.|]|\ [-–—]) | en\ direct, | [\[(]{_FORMAT}[\])] | \+\++[^+]+\+\++:)\s+",
    _FLAGS,
)
_END = re.compile(
    rf"\s(?:[-–—]\ (?:\w+\ ){{0,2}}(?<!to\ )(?=live){_FORMAT} | [-–—]\ {_FORMAT} | [\[(]{_FORMAT}[\])])$",
    _FLAGS,
)
# As in "Ukraine war live: ". What follows stands alone if it is capitalised and names the subject.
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
    if start := _START.match(title):
        return title[start.end() :]
    blog = _LIVE_BLOG.match(title)
    if blog and _names_subject(title[blog.end() :], subject=blog[0]):
        return title[blog.end() :]
    if ticker := _TICKER.fullmatch(title):
        return ticker[1]
    last = _LAST_PART.search(title)
    if last and _is_label(last[1], last[2], publisher):
        return title[: last.start()]
    end = _END.search(title) or _LIVE_END.search(title)
    return title[: end.start()] if end else title


def _names_subject(rest: str, subject: str) -> bool:
    names = [word for word in TOKEN.findall(subject)[:-1] if word[0].isupper()]
    return any(name[:5] in rest for name in names)


def _is_label(separator: str, part: str, publisher: str) -> bool:
    words, name = TOKEN.findall(part.casefold()), TOKEN.findall(publisher.casefold())
    if not words or len(part.split()) > MOST_LABEL_WORDS:
        return False
    if _SITE.fullmatch(part) or set(words) <= set(name):
        return True
    # News has a word in lower case, or begins with a figure.
    if not part[0].isalpha() or any(word[0].islower() for word in part.split()):
        return False
    is_publisher = bool(name) and words[: len(name)] == name
    # "CBS News" is cbsnews.com.
    return separator in "|•" or is_publisher or "".join(words) in name
