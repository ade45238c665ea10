"""Words and short phrases that set a folder's links apart from the rest."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from shluk.arrays import Array
from shluk.bookmarks.folders.sites import is_given_name
from shluk.bookmarks.folders.texts import LinkText, term
from shluk.text.languages import CAPITALISE_NOUNS
from shluk.text.words import content_words, function_words, is_unspaced, lemma, stem, words

# How common a phrase is in the collection is judged by this many links, and each by its opening.
SAMPLE = 500
READ_CHARACTERS = 300
MOST_CANDIDATES = 6
EXTRA_LINKS = 50
# A phrase of more links than this share is the whole collection's.
MOST_USUAL_SHARE = 0.3
# In ranking, each word of a phrase adds this part to its merit.
WORD_BONUS = 0.3
LEAST_LETTERS = 3
_CLAUSE = re.compile(r"[.,:;!?|()\n–—]|\s-\s")
# Words of the web itself, which say nothing of a page's subject.
_WEB_WORDS = frozenset(
    "free online best home page website site official com www guide get provides awesome list simple "
    "new use using used based written open source easy fast make way http https github tool tools "
    "主页 首页 官网".split()
)

# The stems of a phrase's words.
PhraseKey = tuple[str, ...]


@dataclass(frozen=True)
class Phrase:
    text: str
    # For each link of a group, whether it holds the phrase.
    in_links: Array
    # The share of the whole collection that does.
    usual_share: float

    @property
    def share(self) -> float:
        return float(self.in_links.mean())


class Phrases:
    """The phrases in `lang` that set a group apart. Proper names belong to every language."""

    def __init__(self, texts: Sequence[LinkText], lang: str) -> None:
        self._lang = lang
        self._of_link = cache(lambda position: dict(_phrases(texts[position], lang)))
        sample = range(0, len(texts), len(texts) // SAMPLE + 1)
        counts = Counter(key for position in sample for key in self._of_link(position))
        # The extra links let a small collection of one theme be named after it.
        self._usual_shares = {
            key: count / (len(sample) + EXTRA_LINKS) for key, count in counts.items()
        }

    def of(self, group: Array) -> list[Phrase]:
        links = list(map(self._of_link, group.tolist()))
        counts = Counter(key for found in links for key in found)
        # The share that holds a phrase, less that in the whole collection, with a bonus for each word.
        merits = {
            key: (count / (len(links) + 1) - self._usual_shares.get(key, 0))
            * (1 + WORD_BONUS * len(key))
            for key, count in counts.items()
            if self._usual_shares.get(key, 0) <= MOST_USUAL_SHARE
        }
        return [
            Phrase(
                _as_name(Counter(found[key] for found in links if key in found), self._lang),
                np.array([key in found for found in links]),
                self._usual_shares.get(key, 0),
            )
            for key in sorted(merits, key=lambda key: (-merits[key], key))[:MOST_CANDIDATES]
        ]


def top_words(texts: Sequence[LinkText], count: int = 10) -> tuple[tuple[str, int], ...]:
    """The commonest words with their counts. Forms of a word count as one."""
    forms = Counter(
        (word.lower(), text.lang)
        for text in texts
        for word in content_words(text.summary, text.lang)
    )
    totals: Counter[str] = Counter()
    shown: dict[str, str] = {}
    for word, lang in sorted(forms, key=lambda form: (-forms[form], form)):
        key = term(word, lang)
        totals[key] += forms[word, lang]
        # A Czech term is a lemma, fit to be shown. A stem is shown by its commonest form.
        shown.setdefault(key, key if lang == "cs" else word)
    return tuple((shown[key], total) for key, total in totals.most_common(count))


def phrase_key(text: str, lang: str) -> PhraseKey:
    return tuple(stem(word.lower(), lang) for word in words(text))


def _phrases(text: LinkText, lang: str) -> Iterator[tuple[PhraseKey, str]]:
    """The key and spelling of each word, or pair of words, that could name a folder in `lang`."""
    common = function_words(text.lang) | _WEB_WORDS
    for clause in _CLAUSE.split(text.summary[:READ_CHARACTERS]):
        previous = ""
        for position, word in enumerate(words(clause)):
            is_short = len(word) < LEAST_LETTERS and not is_unspaced(word)
            is_name = word[0].isupper() and position > 0 and text.lang not in CAPITALISE_NOUNS
            suits_language = text.lang == lang or is_name
            if is_short or word.lower() in common or is_given_name(word) or not suits_language:
                previous = ""
                continue
            word_stem = stem(word.lower(), lang)
            yield (word_stem,), word
            # Only English can put any two words side by side without making them agree.
            if previous and lang == "en":
                yield (stem(previous.lower(), lang), word_stem), f"{previous} {word}"
            previous = word


def _as_name(spellings: Counter[str], lang: str) -> str:
    """A phrase's usual spelling, preferring lower case, in its base form and with a capital."""
    lower_case = [spelling for spelling in spellings if spelling.islower()]
    usual = min(lower_case or spellings, key=lambda spelling: (-spellings[spelling], spelling))
    has_case = usual.lower() != usual.upper()
    if lang != "en" and not is_unspaced(usual) and has_case:
        usual = lemma(usual, lang)
    return usual[0].upper() + usual[1:]
