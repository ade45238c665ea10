"""The names and words that a story's articles have in common, as a reader would write them.

The linker makes do with single words (`text.names`), which are too rough to show.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from shluk.stories.records import Article
from shluk.text.languages import CAPITALISE_NOUNS
from shluk.text.names import name_key
from shluk.text.words import content_words, function_words, stem

MOST_SHOWN = 6
# More than are shown, since some of the commonest words are names.
WORDS_CONSIDERED = 3 * MOST_SHOWN
READ_CHARACTERS = 400
# A longer run of capitalised words is taken word by word.
MOST_NAME_WORDS = 3
# A story's name must be in this many of its articles.
LEAST_MENTIONS = 2
# A headline is in title case if more than this share of its longer words have a capital.
TITLE_CASE_SHARE = 0.75
TITLE_CASE_LEAST_WORDS = 3
TITLE_CASE_LEAST_LETTERS = 4
_CAPITAL = "A-ZÀ-ÖØ-ÞĀ-žΑ-ΩЀ-Я"
_CAPITALISED = rf"(?:[OD]['’])?[{_CAPITAL}][^\W\d_]+"
# As in Port-au-Prince, Jean-Luc and Ursula von der Leyen.
_NAME_WORD = rf"{_CAPITALISED}(?:-(?:[a-z]{{1,4}}-){{0,2}}(?:[dl]['’])?{_CAPITALISED})*"
_PARTICLE = r"(?:(?:v[ao]n(?: de[rn])?|bin) )?"
_RUN = re.compile(rf"(?<![^\W\d_]){_NAME_WORD}(?: {_PARTICLE}{_NAME_WORD})*")
_OPENING_QUOTES = " \"„“«'‘"
_SENTENCE_ENDS = ".!?:|"

# The `name_key` of each word of a name, which is the same across inflection and script.
NameKeys = tuple[str, ...]


class Name(NamedTuple):
    keys: NameKeys
    spelling: str


class Capitalised(NamedTuple):
    """A run of capitalised words."""

    spelling: str
    is_surely_name: bool


def capitalised(article: Article) -> dict[NameKeys, Capitalised]:
    """The runs of capitalised words in an article's title and opening, and its tagged entities."""
    common = function_words(article.lang)
    capital_nouns = article.lang in CAPITALISE_NOUNS
    title = article.own_title
    runs: dict[NameKeys, Capitalised] = {}
    for text, capitals_mislead in (
        (title, capital_nouns or _is_title_case(title)),
        (article.text[:READ_CHARACTERS], capital_nouns),
    ):
        for match in _RUN.finditer(text):
            run = match[0]
            opens = _opens_sentence(text, match.start())
            sure = not capitals_mislead and (" " in run or "-" in run or not opens)
            for words in _names_in(run, common, capitals_mislead, opens):
                keys = tuple(map(name_key, words))
                if sure or keys not in runs:
                    runs[keys] = Capitalised(" ".join(words), sure)
    for entity in article.entities:
        keys = tuple(map(name_key, entity.name.split()))
        runs[keys] = Capitalised(entity.name, is_surely_name=True)
    return runs


def _is_title_case(title: str) -> bool:
    if title.istitle():
        return True
    after_first = title.split()[1:]
    capitals = [word[0].isupper() for word in after_first if len(word) >= TITLE_CASE_LEAST_LETTERS]
    if len(capitals) < TITLE_CASE_LEAST_WORDS:
        return False
    return sum(capitals) > TITLE_CASE_SHARE * len(capitals)


def _opens_sentence(text: str, start: int) -> bool:
    # Three characters reach past a space and a quotation mark.
    before = text[max(start - 3, 0) : start].rstrip(_OPENING_QUOTES)
    return not before or before[-1] in _SENTENCE_ENDS


def _names_in(
    run: str, common: frozenset[str], capitals_mislead: bool, opens_sentence: bool
) -> list[list[str]]:
    """The words of a run: together as one name, or else each alone, without function words."""
    whole = run.split()
    # Within a sentence, the capital of a word such as "Le" in "Le Pen" makes it part of the name.
    if opens_sentence and whole[0].lower() in common:
        whole = whole[1:]
    capitals = [word for word in whole if word[0].isupper()]
    telling = [word for word in capitals if word.lower() not in common]
    if telling and len(capitals) <= MOST_NAME_WORDS and not capitals_mislead:
        return [whole]
    return [[word] for word in telling]


class Names:
    """The names in one story."""

    def __init__(self, articles: Sequence[Article]) -> None:
        self.articles = articles
        # For each article: its runs, and the keys of all their words.
        self.runs = [capitalised(article) for article in articles]
        self.keys = [{key for keys in runs for key in keys} for runs in self.runs]
        self.proper = self._proper_keys()

    def shared(self, one: int, other: int) -> tuple[str, ...]:
        """The names in both of the articles at these positions, as the first spells them."""
        in_both = self.keys[one] & self.keys[other] & self.proper
        names = [
            Name(keys, run.spelling)
            for keys, run in self.runs[one].items()
            if keys and keys[-1] in in_both
        ]
        return _without_overlap(sorted(names, key=lambda name: -len(name.keys)))

    def leading(self, lang: str) -> tuple[str, ...]:
        """The most mentioned names, as the articles in `lang` spell them."""
        mentions = Counter(key for keys in self.keys for key in keys)
        uses = Counter(self._proper_names(lang))
        support = {name: min(mentions[key] for key in name.keys) for name in uses}
        needed = min(LEAST_MENTIONS, len(self.articles))

        def rank(name: Name) -> tuple[int, int, int, str]:
            return -support[name] * len(name.keys), -uses[name], len(name.spelling), name.spelling

        supported = [name for name in uses if support[name] >= needed]
        return _without_overlap(sorted(supported, key=rank))

    def _proper_keys(self) -> set[str]:
        """The words that are surely a name in some article, or are capitalised in two languages."""
        proper: set[str] = set()
        langs_of_key = defaultdict(set)
        for article, runs in zip(self.articles, self.runs, strict=True):
            for keys, run in runs.items():
                for key in keys:
                    langs_of_key[key].add(article.lang)
                if run.is_surely_name:
                    proper.update(keys)
        proper.update(key for key, langs in langs_of_key.items() if len(langs) > 1)
        return proper

    def _proper_names(self, lang: str) -> Iterator[Name]:
        for article, runs in zip(self.articles, self.runs, strict=True):
            if article.lang != lang:
                continue
            for keys, run in runs.items():
                if keys and self.proper.issuperset(keys):
                    yield Name(keys, run.spelling)


def _without_overlap(names: Iterable[Name]) -> tuple[str, ...]:
    """The spellings of the first names that share no word with an earlier one."""
    used: set[str] = set()
    spellings = []
    for name in names:
        if used.isdisjoint(name.keys):
            used.update(name.keys)
            spellings.append(name.spelling)
    return tuple(spellings[:MOST_SHOWN])


def key_words(articles: Sequence[Article], lang: str, names: Sequence[str]) -> tuple[str, ...]:
    """The commonest words of the articles in `lang`, one form of each, names left out."""
    counts: Counter[str] = Counter()
    spellings: dict[str, str] = {}
    for article in articles:
        if article.lang != lang:
            continue
        for text in (article.own_title, article.text[:READ_CHARACTERS]):
            word_of_stem = {stem(word.lower(), lang): word for word in content_words(text, lang)}
            counts.update(word_of_stem.keys())
            for key, word in word_of_stem.items():
                if key not in spellings or word.islower():
                    spellings[key] = word
    in_names = {stem(word.lower(), lang) for name in names for word in content_words(name, lang)}
    commonest = counts.most_common(WORDS_CONSIDERED)
    words = [spellings[key] for key, _ in commonest if key not in in_names]
    return tuple(words[:MOST_SHOWN])
