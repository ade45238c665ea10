"""How alike two words sound, in the ways in which languages spell a foreign name."""

import re
from difflib import SequenceMatcher
from functools import lru_cache

from shluk.text.spelling import fold

# Letters that stand for one sound, or that transcriptions swap for one.
_SOUNDS = {
    "s": "shch schtsch tsch dsch sch tch dzh zh sh ch cz sz ts tz z x",
    "c": "kh ck k q",
    "f": "ph",
    "u": "ou oo",
    "i": "ee y j",
    "v": "w",
    "": "h",
}
_SOUND_OF = {letters: sound for sound, spelled in _SOUNDS.items() for letters in spelled.split()}
_SPELLED = re.compile("|".join(sorted(_SOUND_OF, key=len, reverse=True)))
_DOUBLED = re.compile(r"(.)\1+")
# A name that begins with one of these letters may begin with any other of its group.
_INITIALS = ("szcxjt", "ckqgh", "vwu", "ijyed", "fp", "ou")


@lru_cache(maxsize=200_000)
def sounds(word: str) -> str:
    """The same for Lukashenko, Lukaschenko and Loukachenko."""
    plain = _SPELLED.sub(lambda letters: _SOUND_OF[letters[0]], fold(word))
    return _DOUBLED.sub(r"\1", plain)


def likeness(one: str, other: str) -> float:
    """From 0 to 1."""
    return max(
        SequenceMatcher(None, a, b).ratio() for a in _readings(one) for b in _readings(other)
    )


def bare_sounds(word: str) -> str:
    """Without the last vowels, which are mostly endings."""
    return sounds(word).rstrip("aeiou")


def _readings(word: str) -> set[str]:
    """German "ch" may be a "kh" or a "tch"."""
    return {bare_sounds(word), bare_sounds(fold(word).replace("ch", "kh"))}


def initials_like(word: str) -> set[str]:
    """The letters that its other spellings in Latin script may begin with."""
    first = fold(word)[:1]
    return {first, *"".join(group for group in _INITIALS if first in group)} - {""}
