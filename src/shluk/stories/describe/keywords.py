"""The names and words that a story's articles have in common, as a reader would write them.

The linker makes do with single words (`text.names`), which are too rough to show.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from shluk.stories.records import Article
from shluk.text.languages import CAPITALISE_NOUNS
from shluk.text.names import name_key
from shluk.text.proper import is_title_case, opens_sentence, spelled_as_name
from shluk.text.words import content_words, function_words, stem, words

MOST_SHOWN = 6
# More than are shown, since some of the commonest words are names.
WORDS_CONSIDERED = 3 * MOST_SHOWN
READ_CHARACTERS = 400
# A longer run of capitalised words begins with a title, as "Prime Minister" does.
MOST_NAME_WORDS = 3
WORDS_AFTER_TITLE = 2
# A story's name must be in this many of its articles.
LEAST_MENTIONS = 2
# Where capitals mislead, a word is taken for a name if its spelling makes it this likely.
LIKELY_NAME = 0.85
# The capitals of the Latin, Greek and Cyrillic scripts.
_CAPITAL = "".join(filter(str.isupper, map(chr, range(0x530))))
CAPITALISED = rf"(?:[OD]['’])?[{_CAPITAL}][^\W\d_]+"
# As in Port-au-Prince, Jean-Luc and Ursula von der Leyen.
_NAME_WORD = rf"{CAPITALISED}(?:-(?:[a-z]{{1,4}}-){{0,2}}(?:[dl]['’])?{CAPITALISED})*"
_PARTICLE = r"(?:(?:v[ao]n(?: de[rn])?|bin) )?"
# As in Department of Justice. After two words, "of" more often leads from a person to a place.
_OF = r"(?: of(?= [A-Z]))?"
_RUN = re.compile(rf"(?<![^\W\d_]){_NAME_WORD}{_OF}(?: {_PARTICLE}{_NAME_WORD})*")
# Titles and editors' labels, which stand beside a name and are no part of it.
_NO_NAMES = frozenset(
    "dr mr mrs ms sen rep gov gen ceo pm president minister speaker chancellor vice "
    "live direct video videos watch breaking update exclusive".split()
)

# The `name_key` of each word of a name, which is the same across inflection and script.
NameKeys = tuple[str, ...]


class Name(NamedTuple):
    keys: NameKeys
    spelling: str


class Capitalised(NamedTuple):
    """A run of capitalised words."""

    spelling: str
    is_surely_name: bool
    # Cut from a run whose capitals do not show where a name ends.
    is_piece: bool = False


def capitalised(article: Article) -> dict[NameKeys, Capitalised]:
    """The runs of capitalised words in an article's title and opening, and its tagged entities."""
    common = function_words(article.lang)
    capital_nouns = article.lang in CAPITALISE_NOUNS
    title = article.plain_title
    runs: dict[NameKeys, Capitalised] = {}
    for text, capitals_mislead in (
        (title, capital_nouns or is_title_case(title)),
        (article.text[:READ_CHARACTERS], capital_nouns),
    ):
        for match in _RUN.finditer(text):
            run = match[0]
            opens = opens_sentence(text, match.start())
            sure = not capitals_mislead and (" " in run or "-" in run or not opens)
            for parts in _names_in(run, common, capitals_mislead, opens):
                keys, spelling = tuple(map(name_key, parts)), " ".join(parts)
                if spelling in _calendar_words(article.lang):
                    continue
                is_name = sure or spelled_as_name(parts[-1], article.lang) > LIKELY_NAME
                if is_name or keys not in runs:
                    is_piece = capitals_mislead and spelling != run
                    runs[keys] = Capitalised(spelling, is_name, is_piece)
    for entity in article.entities:
        keys = tuple(map(name_key, entity.name.split()))
        runs[keys] = Capitalised(entity.name, is_surely_name=True)
    return runs


def is_label(word: str, lang: str) -> bool:
    """Whether it is a title, an editor's label or a date, which says nothing of the subject."""
    return word.lower() in _NO_NAMES or word in _calendar_words(lang)


@cache
def _calendar_words(lang: str) -> frozenset[str]:
    """Days and months, which some languages capitalise."""
    from babel import Locale, localedata

    if not localedata.exists(lang):
        return frozenset()
    locale = Locale(lang)
    tables = (locale.days["format"]["wide"], *locale.months["format"].values())
    return frozenset({"Sept", *(name for table in tables for name in table.values())})


def _names_in(
    run: str, common: frozenset[str], capitals_mislead: bool, is_opening: bool
) -> list[list[str]]:
    """The words of a run: together as one name, or else each alone, without function words."""
    whole = [word for word in run.split() if word.lower() not in _NO_NAMES]
    # Within a sentence, the capital of a word such as "Le" in "Le Pen" makes it part of the name.
    if whole and whole[0].lower() in common and (is_opening or whole[0].islower()):
        whole = whole[1:]
    capitals = [word for word in whole if word[0].isupper()]
    telling = [word for word in capitals if word.lower() not in common]
    if capitals_mislead or not telling:
        return [[word] for word in telling]
    return [whole if len(capitals) <= MOST_NAME_WORDS else whole[-WORDS_AFTER_TITLE:]]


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
        needed = min(LEAST_MENTIONS, len(self.articles))
        names = [
            name
            for name in self.usual_forms(lang).values()
            if all(mentions[key] >= needed for key in name.keys)
        ]
        names.sort(key=lambda name: (-max(map(mentions.__getitem__, name.keys)), -len(name.keys)))
        return _without_overlap(names)

    def usual_forms(self, lang: str) -> dict[str, Name]:
        """For each word of a name, the name that it usually stands in: "North Korea" for "Korea"."""
        positions = [
            position for position, article in enumerate(self.articles) if article.lang == lang
        ]
        in_lower_case = {
            word
            for position in positions
            for word in words(self.articles[position].content[:READ_CHARACTERS])
            if word.islower()
        }
        uses: Counter[Name] = Counter()
        for position in positions:
            for name, weight in self._weighted_names(self.runs[position]):
                if self.proper.issuperset(name.keys) and name.spelling.lower() not in in_lower_case:
                    uses[name] += weight
        for name in [name for name in uses if len(name.keys) == MOST_NAME_WORDS]:
            untitled = Name(name.keys[1:], name.spelling.partition(" ")[2])
            if untitled in uses:
                uses[untitled] += uses.pop(name)
        forms: dict[str, Name] = {}
        for name in sorted(uses, key=lambda name: (-uses[name], len(name.spelling), name.spelling)):
            for key in name.keys:
                forms.setdefault(key, name)
        return forms

    def _weighted_names(self, runs: Mapping[NameKeys, Capitalised]) -> Iterator[tuple[Name, int]]:
        """An article's names, weighted by their words. Pieces count only as parts of a known name."""
        for keys, run in runs.items():
            yield Name(keys, run.spelling), 0 if run.is_piece else len(keys)
            whole = self._whole_names.get(keys[-1], ()) if run.is_piece else ()
            if whole and all((key,) in runs for key in whole):
                yield Name(whole, " ".join(runs[key,].spelling for key in whole)), len(whole)

    @cached_property
    def _whole_names(self) -> dict[str, NameKeys]:
        """By its last word, the commonest name of several words, in any language."""
        counts = Counter(sorted(keys for runs in self.runs for keys in runs if len(keys) > 1))
        return {keys[-1]: keys for keys, _ in reversed(counts.most_common())}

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
        for text in (article.plain_title, article.text[:READ_CHARACTERS]):
            word_of_stem = {stem(word.lower(), lang): word for word in content_words(text, lang)}
            counts.update(word_of_stem.keys())
            for key, word in word_of_stem.items():
                if key not in spellings or word.islower():
                    spellings[key] = word
    in_names = {stem(word.lower(), lang) for name in names for word in content_words(name, lang)}
    commonest = counts.most_common(WORDS_CONSIDERED)
    shown = [spellings[key] for key, _ in commonest if key not in in_names]
    return tuple(shown[:MOST_SHOWN])
