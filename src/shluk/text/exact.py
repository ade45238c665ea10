"""Whether a phrase stands in a text as it was written: with its symbols, accents and capitals."""

import re
from collections.abc import Sequence
from itertools import pairwise

from shluk.text.spelling import fold
from shluk.text.words import TOKEN

# Punctuation that two writers of one name differ in, as in "St. Louis" or "Jean-Luc".
_LOOSE_PUNCTUATION = re.compile(r"""[\s.,:;'’‘`´"„“”«»()\[\]\-‐‑–—_/]""")
_SENTENCE_EDGE = re.compile(r"[.!?:…|„“”«»\"]|\s[-–—]\s")
# How far to either side of a word its sentence is looked for.
_SENTENCE_REACH = 200
# In Title Case, only shorter words may be in lower case.
_SHORTEST_MAJOR_WORD = 5


class WrittenPhrase:
    """The words themselves are matched elsewhere, and may be inflected."""

    def __init__(self, written: str, is_quoted: bool, changing_letters: str) -> None:
        """`changing_letters` lose their accent when a word is inflected, as in Kraków and Krakowie."""
        self._words = TOKEN.findall(written)
        before, *between, after = TOKEN.split(written)
        # A dot in front is the name's own, as in .NET.
        self._before = "." if before == "." else _symbols(before)
        self._between, self._after = list(map(_symbols, between)), _symbols(after)
        self._keeps_accents, self._changing_letters = is_quoted, changing_letters
        # People type "angela merkel" too, and words in a row are rarely anything else.
        self._keeps_capitals = is_quoted and not (written.islower() and len(self._words) > 1)

    def with_symbols(self, words: Sequence[str]) -> list[str]:
        """The words that were found, as they are shown: C++, not C."""
        return [*words[:-1], words[-1] + self._after]

    def stands_at(self, text: str, places: Sequence[re.Match[str]]) -> bool:
        pairs = list(zip(self._words, places, strict=True))
        return (
            self._has_symbols(text, places)
            and (not self._keeps_accents or all(self._has_accents(w, at[0]) for w, at in pairs))
            and (not self._keeps_capitals or all(_has_capitals(w, text, at) for w, at in pairs))
        )

    def _has_symbols(self, text: str, places: Sequence[re.Match[str]]) -> bool:
        gaps = (text[one.end() : other.start()] for one, other in pairwise(places))
        end = places[-1].end()
        return (
            text.endswith(self._before, 0, places[0].start())
            and all(
                _symbols(gap) == own for gap, own in zip(gaps, self._between, strict=True) if own
            )
            and text.startswith(self._after, end)
            # C+ is not C++.
            and not (self._after.endswith("+") and text.startswith("+", end + len(self._after)))
        )

    def _has_accents(self, typed: str, word: str) -> bool:
        typed, word = typed.casefold(), word.casefold()
        if fold(typed) == fold(word):
            return typed == word
        # A last vowel may be an ending: Česká, České.
        pairs = zip(typed[:-1] if fold(typed[-1]) in "aeiouy" else typed, word, strict=False)
        return all(
            own == other or fold(own) != fold(other) or own in self._changing_letters
            for own, other in pairs
        )


def _symbols(gap: str) -> str:
    return _LOOSE_PUNCTUATION.sub("", gap)


def _has_capitals(typed: str, text: str, place: re.Match[str]) -> bool:
    word = place[0]
    if typed.isupper() and word.isupper() and len(typed) > 1:
        return len(word) == len(typed)  # USA is no form of US
    differing = [
        position
        for position, (own, other) in enumerate(zip(typed, word, strict=False))
        if own.isupper() != other.isupper()
    ]
    if not differing:
        return True
    start, end = place.span()
    before = _SENTENCE_EDGE.split(text[max(start - _SENTENCE_REACH, 0) : start])[-1]
    after = _SENTENCE_EDGE.split(text[end : end + _SENTENCE_REACH])[0]
    others = [other for other in TOKEN.findall(f"{before} {after}") if other.isalpha()]
    if word.isupper() and others and all(map(str.isupper, others)):
        return True
    if differing != [0] or word[0].islower():
        return False
    major = [other for other in others if len(other) >= _SHORTEST_MAJOR_WORD]
    is_title_case = len(major) > 1 and not any(map(str.islower, major))
    return is_title_case or not TOKEN.search(before)
