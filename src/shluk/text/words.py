"""Words, stop words, stems and lemmas."""

import re
from functools import cache, lru_cache
from typing import Any
from unicodedata import normalize

from shluk.paths import PACKAGED

# Marks belong to their letter in Indic and Arabic scripts, but `\w` leaves them out.
_LETTER = r"[^\W\d_]|[\u0300-\u036f\u064b-\u065f\u0900-\u0963\u0970-\u0dff\u0e31-\u0e4e]"
# Without spaces, a run of one script is the nearest thing to a word. Hiragana is mostly grammar.
_UNSPACED = r"[\u30a1-\u30fa\u30fc]{2,12}|[\u4e00-\u9fff]{2,4}"
_WORD = re.compile(rf"{_UNSPACED}|(?:(?![\u3040-\u30ff\u4e00-\u9fff])(?:{_LETTER}))+")
_LATIN_WORD = re.compile(r"[^\W\d_]+")
_BEYOND_LATIN = re.compile(r"[\u0300-\u1fff\u3000-\uffff]")
_MIN_CONTENT_WORD_LENGTH = 3
# What can be searched for, which includes numbers.
TOKEN = re.compile(r"[^\W_]+")


def words(text: str) -> list[str]:
    pattern = _WORD if _BEYOND_LATIN.search(text) else _LATIN_WORD
    return pattern.findall(text)


def is_unspaced(word: str) -> bool:
    """Whether a word is in Chinese or Japanese script, which has no spaces."""
    return "\u3040" <= word[0] <= "\u9fff"


@cache
def function_words(lang: str) -> frozenset[str]:
    """Stop words. The English list of stopwordsiso holds topics such as "fire", so we have ours."""
    if lang == "en":
        return frozenset((PACKAGED / "english_stop_words.txt").read_text(encoding="utf-8").split())
    import stopwordsiso

    return frozenset(stopwordsiso.stopwords(lang))


def content_words(text: str, lang: str) -> list[str]:
    stop_words = function_words(lang)
    return [
        word
        for word in words(text)
        if (len(word) >= _MIN_CONTENT_WORD_LENGTH or is_unspaced(word))
        and word.lower() not in stop_words
    ]


@lru_cache(maxsize=300_000)
def stem(word: str, lang: str) -> str:
    stemmer = _stemmer(lang)
    return stemmer.stemWord(word) if stemmer else word


def stems(text: str, lang: str) -> list[str]:
    # In lower case, the Turkish İ is two characters, and the second would end the word.
    lower = normalize("NFC", text).replace("İ", "i").lower()
    return [stem(token, lang) for token in TOKEN.findall(lower)]


def has_stems(lang: str) -> bool:
    return _stemmer(lang) is not None


@lru_cache(maxsize=300_000)
def lemma(word: str, lang: str) -> str:
    import simplemma

    try:
        return simplemma.lemmatize(word, lang=lang)
    except ValueError:  # no dictionary for this language
        return word


@cache
def _stemmer(lang: str) -> Any:
    import Stemmer

    try:
        return Stemmer.Stemmer(lang, 0)  # no cache of its own, which threads could not share
    except (KeyError, UnicodeError):  # a library may hold any two letters as a language
        return None
