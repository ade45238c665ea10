"""A query's words in other languages, from the packaged lexicon of news terms.

The encoder knows single Czech or Italian words poorly, and a word alone has no context to help it.
"""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cache, lru_cache
from typing import NamedTuple

from shluk.paths import PACKAGED
from shluk.text.spelling import fold
from shluk.text.words import TOKEN, function_words, stem, stems

# The file's columns. Where a word is in several, the first is taken to be meant.
LANGUAGES = ("en", "cs", "de", "fr", "it", "pl")
LONGEST_PHRASE = 4
# The letters of a compound's part, and of one whose other part is unknown. Shorter ones are chance.
SHORTEST_PART, SHORTEST_LONE_PART = 4, 6
# How well typed words fit an entry.
BY_STEM, BUT_FOR_ACCENTS, EXACTLY = 1, 2, 3
# What sets an acronym apart in the index, which knows no letter case.
ACRONYM = "0caps"
ACRONYM_LETTERS = 4
_CAPITALS = re.compile(rf"\b[A-Z]{{2,{ACRONYM_LETTERS}}}\b")
NUMBERED = re.compile(r"\b([A-Za-z]{2,})(\d+)\b")
# The index drops accents, but does not know these letters for accented ones.
_BARRED = re.compile("[łøđœæðþħıŁØĐŒÆÐÞĦ]")

# By language, the words for one thing, the usual one first.
Sense = Mapping[str, Sequence[str]]


class Term(NamedTuple):
    """A word or a phrase of a query. One without senses is unknown, and most likely a name."""

    typed: str
    senses: Sequence[Sense] = ()
    fit: int = 0
    # Of a name: how other languages spell it.
    spellings: Sequence[str] = ()
    # How the lexicon lists it.
    listed: str = ""

    def phrases(self, lang: str) -> list[str]:
        if not self.senses:
            return [self.typed, *self.spellings]
        return [phrase for sense in self.senses for phrase in sense.get(lang, ())]

    def plain_phrases(self, lang: str) -> list[str]:
        """Those that mean nothing else, as "Streik" does and "strike" does not."""
        return [
            phrase
            for phrase in self.phrases(lang)
            if not self.senses or all(sense in self.senses for sense in _term(phrase, lang).senses)
        ]


@dataclass(frozen=True)
class Interpretation:
    """A query, taken to be in one language."""

    lang: str
    terms: Sequence[Term]

    @property
    def is_known(self) -> bool:
        return any(term.senses for term in self.terms)

    def text_in(self, lang: str) -> str:
        """The query in its likeliest sense, word for word."""
        return " ".join(next(iter(term.phrases(lang)), term.typed) for term in self.terms)


def interpret(words: Sequence[str]) -> Interpretation:
    """The interpretation in the language whose entries fit these words best."""

    def merit(interpretation: Interpretation) -> tuple[int, int]:
        unknown = sum(not term.senses for term in interpretation.terms)
        fits = sum(term.fit * len(term.typed.split()) for term in interpretation.terms)
        return fits, -unknown

    best = max((Interpretation(lang, _terms(words, lang)) for lang in LANGUAGES), key=merit)
    return best if best.is_known else Interpretation("", list(map(Term, words)))


def means_something_else(term: Term, lang: str) -> bool:
    """Whether a known word is spelled like another in `lang`, as "war" is in German."""
    if not term.senses or term.typed.isupper():
        return False
    if term.typed.lower() in function_words(lang):
        return True
    other = _term(term.typed, lang) if lang in LANGUAGES else Term(term.typed)
    meanings = {word for sense in term.senses for word in sense["en"]}
    return other.fit > BY_STEM and meanings.isdisjoint(other.phrases("en"))


def indexed_stems(text: str, lang: str) -> list[str]:
    """The stems by which a text is found. Acronyms, plain spellings and parts of compounds follow them."""
    whole_words = stems(text, lang)
    found = [*whole_words, *(acronym + ACRONYM for acronym in _CAPITALS.findall(text))]
    found += [part for parts in NUMBERED.findall(text) for part in stems(" ".join(parts), lang)]
    if _BARRED.search(text):
        found += [fold(whole) for whole in whole_words if _BARRED.search(whole)]
    return (
        found + [part for whole in whole_words for part in compound_parts(whole)]
        if lang == "de"
        else found
    )


def sought_stems(phrase: str, lang: str) -> list[str]:
    """The stems to look for."""
    return [phrase + ACRONYM] if is_acronym(phrase, lang) else stems(phrase, lang)


def is_acronym(typed: str, lang: str) -> bool:
    """Whether only its capitals tell it from another word. WHO is no "who", and OMS no form of "OM"."""
    if not _CAPITALS.fullmatch(typed):
        return False
    its_stem = stem(typed.lower(), lang)
    return (its_stem != typed.lower() and len(its_stem) <= 2) or typed.lower() in function_words(
        lang
    )


@lru_cache(maxsize=100_000)
def is_common_word(word: str, lang: str) -> bool:
    """Whether the lexicon has it in this language, and not just as a name.

    With a capital, a mere stem does not count: Gaza is no form of "gaz".
    """
    term = _term(word, lang) if lang in LANGUAGES else Term(word)
    if word[0].isupper() and term.fit == BY_STEM:
        return False
    return any(english[0].islower() for sense in term.senses for english in sense["en"])


class KnownName(NamedTuple):
    english: str
    # As Russian is, or the name of a people or a language.
    is_adjective: bool


@lru_cache(maxsize=100_000)
def known_name(text: str, lang: str) -> KnownName | None:
    """The place or body that the lexicon has under this name, or under a form of it."""
    entries = _found(_key(text, lang), lang) if lang in LANGUAGES else []
    if not any(entry.sense["en"][0][0].isupper() for entry in entries):
        return None
    # Czech gives no capital to an adjective.
    names = [
        KnownName(sense["en"][0], any(word[0].islower() for word in sense["cs"][:1]))
        for sense in _term(text, lang).senses
        if sense["en"][0][0].isupper()
    ]
    fitting = (name for name in names if name.is_adjective or not text.islower())
    return min(fitting, key=lambda name: name.is_adjective, default=None)


def names_of_same(name: str) -> list[str]:
    """What any language calls the place or body that is listed under this very name, in one word."""
    terms = (_term(name, lang) for lang in LANGUAGES)
    senses = [sense for term in terms if term.fit > BY_STEM for sense in term.senses]
    proper = (sense for sense in senses if all(word.istitle() for word in sense["cs"][:1]))
    names = (word for sense in proper for spellings in sense.values() for word in spellings)
    return list(dict.fromkeys(word for word in names if word.isalpha() and word.istitle()))


def is_listed(text: str, lang: str) -> bool:
    """Whether an entry is spelled just so, and the text is thus not inflected."""
    return _term(text, lang).fit == EXACTLY


def has_entry(word: str, lang: str) -> bool:
    return bool(_term(word, lang).senses)


@lru_cache(maxsize=100_000)
def compound_parts(compound: str) -> tuple[str, ...]:
    """The known nouns that a German stem begins and ends with, as in "bahnstreik"."""
    for cut in range(SHORTEST_PART, len(compound) - SHORTEST_PART + 1):
        head = compound[cut:]
        if _found(head, "de"):
            modifier = stem(compound[:cut], "de")
            if _found(modifier, "de"):
                return modifier, head
            if len(head) >= SHORTEST_LONE_PART:
                return (head,)
    return ()


def _terms(words: Sequence[str], lang: str) -> list[Term]:
    """The longest phrases that have an entry, and the other words but for function words."""
    terms, start = [], 0
    while start < len(words):
        ends = range(min(start + LONGEST_PHRASE, len(words)), start, -1)
        found = (_term(" ".join(words[start:end]), lang) for end in ends)
        terms.append(next((term for term in found if term.senses), Term(words[start])))
        start += len(terms[-1].typed.split())
    common = function_words(lang)
    telling = [t for t in terms if t.senses or t.typed.isupper() or t.typed.lower() not in common]
    return telling or terms


def _term(typed: str, lang: str) -> Term:
    def fit(spelling: str) -> int:
        if TOKEN.findall(spelling.lower()) == TOKEN.findall(typed.lower()):
            return EXACTLY
        return BUT_FOR_ACCENTS if fold(spelling) == fold(typed) else BY_STEM

    entries = _found(_key(typed, lang), lang) or _found(fold(typed), lang)
    best = max((fit(entry.spelling) for entry in entries), default=0)
    fitting = [entry for entry in entries if fit(entry.spelling) == best]
    if best == BY_STEM:  # "Bauern" is nearer to "Bauer" than to "Bau"
        shared = [
            SequenceMatcher(a=entry.spelling.lower(), b=typed.lower()).ratio() for entry in fitting
        ]
        fitting = [entry for entry, n in zip(fitting, shared, strict=True) if n == max(shared)]
    # A sense for which this is the usual word comes before one for which it is a synonym.
    fitting.sort(key=lambda entry: entry.is_synonym)
    listed = fitting[0].spelling if fitting else ""
    return Term(typed, [entry.sense for entry in fitting], best, listed=listed)


class _Entry(NamedTuple):
    spelling: str
    is_synonym: bool
    sense: Sense


def _key(phrase: str, lang: str) -> str:
    return fold(" ".join(stems(phrase, lang)))


def _found(key: str, lang: str) -> list[_Entry]:
    return _entries(lang, key[:1]).get(key, [])


@cache
def _entries(lang: str, initial: str) -> dict[str, list[_Entry]]:
    """By their stems, and by their spelling without accents, which a stemmer may cut otherwise.

    Stemming a whole language would take longer than a search.
    """
    entries = defaultdict(list)
    for sense in _senses():
        for position, spelling in enumerate(sense[lang]):
            if _initial(spelling[0]) == initial:
                for key in {_key(spelling, lang), _key(fold(spelling), lang), fold(spelling)}:
                    entries[key].append(_Entry(spelling, position > 0, sense))
    return dict(entries)


@cache
def _initial(letter: str) -> str:
    return fold(letter)[:1]


@cache
def _senses() -> list[Sense]:
    lines = (PACKAGED / "lexicon.tsv").read_text(encoding="utf-8").splitlines()
    rows = (zip(LANGUAGES, line.split("\t"), strict=True) for line in lines)
    return [{lang: cell.split("|") if cell else [] for lang, cell in row} for row in rows]
