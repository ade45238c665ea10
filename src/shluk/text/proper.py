"""The names in a text, also where a capital letter does not show them.

A capital means nothing at the start of a sentence, in a headline in title case, or in German. There
a model of a word's spelling decides, which has learned from the capitals within sentences.
"""

import math
import re
import zlib
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from shluk.arrays import Array
from shluk.paths import PACKAGED
from shluk.text.languages import CAPITALISE_NOUNS
from shluk.text.lexicon import LANGUAGES
from shluk.text.names import name_key
from shluk.text.spelling import fold
from shluk.text.words import function_words

SHIPPED_SPELLINGS = PACKAGED / "proper_names.npz"
HASH_BITS = 18
ACRONYM_LETTERS = 3
PLACE_LETTERS = 7
ENDINGS, BEGINNINGS = (2, 3, 4, 5, 7), (4, 6)
# A headline is in title case if more than this share of its longer words have a capital.
TITLE_CASE_SHARE = 0.75
TITLE_CASE_LEAST_WORDS = 3
TITLE_CASE_LEAST_LETTERS = 4
_OPENING_QUOTES = " \"„“«'‘"
_SENTENCE_ENDS = ".!?:|–—-"
# Where an English adjective has another key than its country.
_COUNTRIES = {
    "American": "US",
    "British": "UK",
    "Chinese": "China",
    "Dutch": "Netherlands",
    "French": "France",
    "Indian": "India",
    "Iranian": "Iran",
    "Kingdom": "UK",
    "Polish": "Poland",
    "Russian": "Russia",
    "Spanish": "Spain",
    "States": "US",
    "Swedish": "Sweden",
    "Swiss": "Switzerland",
}
_TOKEN = re.compile(r"[^\W\d_][^\W_]+")


class _Place(NamedTuple):
    key: str
    # In this language, it is written without a capital.
    is_adjective: bool


def name_chances(text: str, lang: str) -> Iterator[tuple[str, float]]:
    """Each word but the function words, with the chance that it is a name, as in Crete, ECB or M4."""
    common = function_words(lang)
    capitals_mislead = lang in CAPITALISE_NOUNS or is_title_case(text)
    for match in _TOKEN.finditer(text):
        word = match[0]
        if word.islower():
            if word not in common:
                yield word, _is_adjective_of_place(word, lang)
        elif word.lower() not in common:
            is_sure = not (
                capitals_mislead or word.isupper() or opens_sentence(text, match.start())
            )
            yield word, 1 if is_sure else spelled_as_name(word, lang)


@lru_cache(maxsize=200_000)
def spelled_as_name(word: str, lang: str) -> float:
    """The chance that a capitalised word is a name, by its letters alone."""
    if not word.isalpha() or (word.isupper() and len(word) <= ACRONYM_LETTERS):
        return 1
    if _place_key(word) in _places(lang):
        return 1
    weights = _shipped_weights()
    logit = sum(float(weights[bucket]) for bucket in spelling_buckets(word, lang))
    return 1 / (1 + math.exp(-logit))


@lru_cache(maxsize=200_000)
def shared_key(word: str, lang: str) -> str:
    """Like `name_key`, but also the same for Milan and Mailand."""
    if not word.isalpha():
        return word.lower()
    place = _places(lang).get(_place_key(word))
    return place.key if place else name_key(word)


@lru_cache(maxsize=200_000)
def _is_adjective_of_place(word: str, lang: str) -> bool:
    place = _places(lang).get(_place_key(word))
    return bool(place and place.is_adjective)


def spelling_buckets(word: str, lang: str) -> list[int]:
    """The hashed features of a word: itself in any language and in its own, and its two ends."""
    word = word.lower()
    own = [
        f"#{min(len(word), 12)}",
        word,
        *(f"-{word[-length:]}" for length in ENDINGS),
        *(f"{word[:length]}-" for length in BEGINNINGS),
    ]
    features = ["", word, *(f"{lang} {feature}" for feature in own)]
    return [zlib.crc32(feature.encode()) % 2**HASH_BITS for feature in features]


def is_title_case(title: str) -> bool:
    if title.istitle():
        return True
    after_first = title.split()[1:]
    capitals = [word[0].isupper() for word in after_first if len(word) >= TITLE_CASE_LEAST_LETTERS]
    if len(capitals) < TITLE_CASE_LEAST_WORDS:
        return False
    return sum(capitals) > TITLE_CASE_SHARE * len(capitals)


def opens_sentence(text: str, start: int) -> bool:
    # Three characters reach past a space and a quotation mark.
    before = text[max(start - 3, 0) : start].rstrip(_OPENING_QUOTES)
    return not before or before[-1] in _SENTENCE_ENDS


@cache
def _shipped_weights() -> Array:
    with np.load(SHIPPED_SPELLINGS) as stored:
        return stored["weights"]


def _place_key(word: str) -> str:
    return fold(word)[:PLACE_LETTERS].rstrip("aeiouy")


@cache
def _places(lang: str) -> dict[str, _Place]:
    """The lexicon's names of one word in a language, each with the key of its English form."""
    found: dict[str, _Place] = {}
    for line in (PACKAGED / "lexicon.tsv").read_text(encoding="utf-8").splitlines():
        if line[0].isupper() and lang in LANGUAGES:
            columns = [column.split("|") for column in line.split("\t")]
            english = columns[0][-1].split()[-1]
            key, forms = name_key(_COUNTRIES.get(english, english)), columns[LANGUAGES.index(lang)]
            for form in filter(str.isalpha, forms):
                if form.islower() or _place_key(form) not in found:
                    found[_place_key(form)] = _Place(key, is_adjective=form.islower())
    return found
