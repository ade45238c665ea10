"""Names, places and numbers in a text, under keys that survive inflection and translation."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache

from shluk.text.spelling import fold
from shluk.text.words import function_words

KEY_LENGTH = 5
# A key this short keeps its last vowels.
_SHORT_KEY_LENGTH = 3
_PLACE_KEY_LENGTH = 6
_MIN_PLACE_KEY_LENGTH = 3
_WORD = re.compile(r"[^\W\d_]{2,}")
_NUMBER = re.compile(r"\d+(?:[.,\u00a0\u202f]\d+)*")
_NOT_DIGIT = re.compile(r"\D")
# Letters that languages swap when they spell one foreign name: Selenskyj, Zelensky, Zełenski.
_LIKE_SOUNDS = str.maketrans({"z": "s", "k": "c", "q": "c", "y": "i", "j": "i", "w": "v", "h": ""})
_DOUBLED = re.compile(r"(.)\1+")


@dataclass(frozen=True, slots=True)
class Mentions:
    # Key to the spelling in this text.
    names: dict[str, str]
    # ISO country codes.
    places: frozenset[str]
    numbers: frozenset[str]


def name_sounds(word: str) -> str:
    """The same for the ways in which languages spell one name: Putin and Poutine."""
    return _sounds(word).rstrip("aeiou")


def _sounds(word: str) -> str:
    alike = fold(word).replace("ph", "f").replace("ou", "u").translate(_LIKE_SOUNDS)
    return _DOUBLED.sub(r"\1", alike)


@lru_cache(maxsize=200_000)
def name_key(word: str) -> str:
    key = _sounds(word)[:KEY_LENGTH]
    # Endings change with case: Praha, Prahy, Prahou.
    return key.rstrip("aeiou") if len(key) > _SHORT_KEY_LENGTH else key


def mentions(text: str, lang: str) -> Mentions:
    stop_words = function_words(lang)
    countries = _countries(lang)
    names: dict[str, str] = {}
    places = set()
    for word in _WORD.findall(text):
        # Scripts without capitals give no sign of a name, so any word there may be one.
        if not word[0].islower() and word.lower() not in stop_words:
            names.setdefault(name_key(word), word)
            if country := countries.get(_place_key(word)):
                places.add(country)
    names.pop("", None)
    numbers = frozenset(_NOT_DIGIT.sub("", number) for number in _NUMBER.findall(text))
    return Mentions(names, frozenset(places), numbers)


@lru_cache(maxsize=200_000)
def _place_key(word: str) -> str:
    return fold(word)[:_PLACE_KEY_LENGTH].rstrip("aeiouy")


@cache
def _countries(lang: str) -> dict[str, str]:
    """Keys of the one-word country names in a language, where they point to one country."""
    from babel import Locale, localedata

    if not localedata.exists(lang):
        return {}
    codes_by_key: dict[str, set[str]] = {}
    for code, name in Locale(lang).territories.items():
        if code.isalpha() and name.isalpha() and len(_place_key(name)) >= _MIN_PLACE_KEY_LENGTH:
            codes_by_key.setdefault(_place_key(name), set()).add(code)
    return {key: min(codes) for key, codes in codes_by_key.items() if len(codes) == 1}
