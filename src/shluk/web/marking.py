"""Showing where a text holds the words that were searched for."""

import re
from collections.abc import Collection

from markupsafe import Markup

from shluk.library.records import Hit
from shluk.text.words import TOKEN

# An excerpt has about so many characters on either side of the word.
AROUND = 70


def marked(text: str, words: Collection[str]) -> Markup:
    words = _bare(words)
    parts = re.split(f"({TOKEN.pattern})", text)
    return Markup().join(Markup("<mark>%s</mark>") % p if p in words else p for p in parts)


def excerpt(hit: Hit) -> str:
    """The text around the first matching word that the headline does not show, if there is one."""
    text, unseen = hit.article.text, _bare(hit.words) - set(TOKEN.findall(hit.article.headline))
    found = next((match for match in TOKEN.finditer(text) if match[0] in unseen), None)
    if not found:
        return ""
    start = text.rfind(" ", 0, max(found.start() - AROUND, 0)) + 1
    end = text.find(" ", found.end() + AROUND)
    return ("… " if start else "") + (text[start:] if end < 0 else f"{text[start:end]} …")


def _bare(words: Collection[str]) -> set[str]:
    """Without their symbols, as C is of C++."""
    return set(TOKEN.findall(" ".join(words)))
