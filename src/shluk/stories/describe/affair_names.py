"""A short name for an affair: who or where, and the kind of matter, as in "Valencia: floods"."""

import re
import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import pairwise
from typing import TypeVar

from shluk.buckets import by_key
from shluk.paths import PACKAGED
from shluk.stories.describe.keywords import Name, Names
from shluk.stories.records import Article, Story
from shluk.text.languages import preferred
from shluk.text.names import name_key
from shluk.text.words import content_words, stem, words

# An affair is named by this many of its latest headlines.
NAMING_ARTICLES = 1000
# Whatever names an affair is in this many headlines of its language, and in these shares of them.
LEAST_HEADLINES = 2
SUBJECT_SHARE = 0.25
KIND_SHARE = 0.08
PHRASE_SHARE = 0.35
# A name without a kind of matter or a second name must be in most.
LONE_SUBJECT_SHARE = 0.5
# A name stands right before the kind, as in "US election", in this share of the kind's headlines.
JOINED_SHARE = 0.1
CLAUSE = re.compile(r"[,:;!?|()\"„“”«»–—]|\s-\s|\.\s")
_Value = TypeVar("_Value", str, tuple[str, str])


def affair_names(articles: Iterable[Article]) -> dict[str, str]:
    """By language, the name that these distinct articles give their affair, the best founded first."""
    names = Names(list(articles))
    headlines = by_key((article.lang, article.headline) for article in names.articles)
    langs = sorted(headlines, key=lambda lang: (-len(headlines[lang]), lang))
    return {lang: name for lang in langs if (name := _name(headlines[lang], lang, names))}


def affair_title(names: Mapping[str, str], langs: Sequence[str], main_story: Story) -> str:
    """The name, or else the main story's headline, in the first of `langs` that has either.

    Failing that, any name or headline.
    """
    if lang := preferred(langs, {*names, main_story.title_lang}):
        return names.get(lang, main_story.title)
    return next(iter(names.values()), main_story.title)


def _name(headlines: Sequence[str], lang: str, names: Names) -> str:
    """The first of these that the headlines bear out, or nothing.

    "US election", "Valencia: floods", "Assisted dying", "Barcelona, Bayern", "Elon Musk".
    """

    def common(count: int, share: float) -> bool:
        return count >= max(LEAST_HEADLINES, share * len(headlines))

    forms = names.usual_forms(lang)
    subjects = [
        (name, count)
        for name, count in _subjects(headlines, lang, forms)
        if common(count, SUBJECT_SHARE)
    ]
    neighbours = _ranked(pair for headline in headlines for pair in _word_pairs(headline))
    kind, kind_count = _kind(headlines, lang, forms)
    if common(kind_count, KIND_SHARE):
        for (one, other), count in neighbours:
            is_joined = count >= max(LEAST_HEADLINES, JOINED_SHARE * kind_count)
            if is_joined and other == kind and (one.isupper() or name_key(one) in forms):
                whole = forms.get(name_key(one))
                is_last = whole and whole.spelling.endswith(f" {one}")
                return f"{whole.spelling if whole and is_last else one[0].upper() + one[1:]} {kind}"
        if subjects:
            subject = subjects[0][0]
            return subject if kind.lower() in subject.lower().split() else f"{subject}: {kind}"
    for pair, count in neighbours:
        phrase = " ".join(pair)
        is_plain = phrase.islower() and len(content_words(phrase, lang)) == len(pair)
        if is_plain and common(count, PHRASE_SHARE):
            return phrase.capitalize()
    if len(subjects) > 1 or (subjects and common(subjects[0][1], LONE_SUBJECT_SHARE)):
        return ", ".join(name for name, _ in subjects[:2])
    return ""


def _subjects(
    headlines: Sequence[str], lang: str, forms: Mapping[str, Name]
) -> list[tuple[str, int]]:
    """Names that share no word, each with the headlines that have its last one, the commonest first."""
    keys = (
        key
        for headline in headlines
        for key in {name_key(word) for word in words(headline) if word[0].isupper()}
        if key in forms and key == forms[key].keys[-1]
    )
    found, used = [], set[str]()
    for key, count in _ranked(keys):
        name = forms[key]
        if used.isdisjoint(name.keys) and _stem_of(name.spelling, lang) not in kinds_of_matter(
            lang
        ):
            used.update(name.keys)
            found.append((name.spelling, count))
    return found


def _kind(headlines: Sequence[str], lang: str, forms: Mapping[str, Name]) -> tuple[str, int]:
    """The kind of matter that most headlines mention, in its usual form there, and their number."""
    kinds, spellings = kinds_of_matter(lang), defaultdict(list)
    for headline in headlines:
        for key, word in {_stem_of(word, lang): word for word in words(headline)}.items():
            # The storm in "Storm Shadow" is none.
            name = forms.get(name_key(word)) if word[0].isupper() else None
            if key in kinds and not (name and len(name.keys) > 1):
                spellings[key].append(word.lower())
    if not spellings:
        return "", 0
    key = max(sorted(spellings), key=lambda key: len(spellings[key]))
    return max(kinds[key], key=spellings[key].count), len(spellings[key])


@cache
def kinds_of_matter(lang: str) -> dict[str, list[str]]:
    """The listed nouns for kinds of matter, by their stems."""
    listed = tomllib.loads((PACKAGED / "affair_kinds.toml").read_text(encoding="utf-8"))
    return by_key((_stem_of(noun, lang), noun) for noun in listed.get(lang, "").split())


def _stem_of(word: str, lang: str) -> str:
    return stem(word.lower(), lang)


def _word_pairs(headline: str) -> set[tuple[str, str]]:
    return {pair for clause in CLAUSE.split(headline) for pair in pairwise(clause.split())}


def _ranked(values: Iterable[_Value]) -> list[tuple[_Value, int]]:
    """Each value with its count, the commonest first, whatever their order."""
    return Counter(sorted(values)).most_common()
