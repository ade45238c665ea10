"""Search by words, by their translations and by meaning, so that it crosses languages."""

from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace

import numpy as np

from shluk.arrays import Array, unit_rows
from shluk.encode.centres import centred
from shluk.library.grouping.engine import Engine
from shluk.library.records import Wording
from shluk.library.search.vectors import CentredVectors, SearchIndex
from shluk.library.search.words import WordSearch
from shluk.library.store import articles
from shluk.library.store.file import LibraryFile
from shluk.library.store.words import with_wording
from shluk.progress import log
from shluk.stories.records import Article, Match
from shluk.text.languages import detect_language
from shluk.text.lexicon import (
    BY_STEM,
    Interpretation,
    Term,
    indexed_stems,
    interpret,
    means_something_else,
    sought_stems,
)
from shluk.text.query import Alternative, Phrase
from shluk.text.spelling import fold
from shluk.text.words import TOKEN, function_words

# The encoder knows words best in these. Their mean also drops what one of them is ambiguous about.
ENCODED_IN = ("en", "de", "fr", "it")
# The cosine that an article needs: with a translation of the words, with one that has other senses
# too, in a story where another article has the words, and without any of these. They and the
# bonuses were set on other days and queries than are scored.
LEAST_COSINE_TRANSLATED = 0.05
LEAST_COSINE_AMBIGUOUS = 0.17
LEAST_COSINE_IN_STORY = 0.2
LEAST_COSINE = 0.38
# An article about one known thing has a word for it. Without one, it is mostly about a neighbour.
LEAST_COSINE_ONE_TERM = 0.45
# What lies near a name is mostly its rivals, as Mercedes is to Volkswagen.
LEAST_COSINE_NAME = 0.5
# What the words or their translation add to the cosine, and how much more in a title.
WORDS_BONUS = 0.2
TITLE_BONUS = 0.08
# A word that only looks like an inflected one is a name if so many texts of other languages have it.
LEAST_NAMINGS = 3
# Fewer words do not show their language.
LEAST_WORDS_TO_DETECT = 3


@dataclass(frozen=True)
class Matches:
    """All that one alternative of a query finds."""

    # By key.
    scores: Mapping[int, float]
    # Of those that have the query's own words: their forms.
    by_words: Mapping[int, tuple[str, ...]]
    by_translation: Set[int] = frozenset()
    by_story: Set[int] = frozenset()
    translation: Wording = field(default_factory=dict)

    def match(self, key: int, article: Article) -> Match:
        if key in self.by_words:
            return Match("words", self.by_words[key])
        if key in self.by_translation:
            return Match("translation", self._translating_words(article))
        return Match("story" if key in self.by_story else "meaning")

    def _translating_words(self, article: Article) -> tuple[str, ...]:
        lang = article.lang
        phrases = (phrase for term in self.translation.get(lang, ()) for phrase in term)
        sought = {fold(part) for phrase in phrases for part in _telling(phrase, lang)}
        tokens = dict.fromkeys(TOKEN.findall(f"{article.title} {article.text}"))
        return tuple(word for word in tokens if sought & set(map(fold, indexed_stems(word, lang))))


def by_words_alone(file: LibraryFile, search: WordSearch, query: Alternative) -> Matches:
    by_words = search.holding_all(query.required, articles.distinct(file, "lang"))
    return Matches(dict.fromkeys(by_words, 1.0), by_words)


def by_words_and_meaning(
    file: LibraryFile, search: WordSearch, query: Alternative, engine: Engine, index: SearchIndex
) -> Matches:
    langs = articles.distinct(file, "lang")
    interpretation = _with_spellings(_with_names(file, interpret(query.words), langs), query)
    typed = _typed(interpretation, langs)
    by_words = search.holding_all(query.required, typed)
    if indexed := _vectors(file, engine, index):
        keys, text = indexed.stored.keys, " ".join(query.words)
        cosines = indexed.cosines(_query_vector(text, interpretation, engine, index, indexed))
    else:
        plain = _translated(interpretation, langs, Term.plain_phrases)
        keys = np.array(sorted({*by_words, *with_wording(file, plain)}), dtype=np.int64)
        cosines = np.full(len(keys), LEAST_COSINE)

    def holding(wording: Wording, title_only: bool = False) -> Array:
        return np.isin(keys, list(with_wording(file, wording, title_only)))

    translated = _translated(interpretation, langs, Term.phrases)
    is_plain = holding(_translated(interpretation, langs, Term.plain_phrases))
    least = np.where(is_plain, LEAST_COSINE_TRANSLATED, LEAST_COSINE_AMBIGUOUS)
    # Harry has the stem of Harris, but is neither a form nor a translation of it.
    telling = tuple(
        Phrase((word,), spellings=tuple(term.spellings))
        for term in interpretation.terms
        for word in term.typed.split()
    )
    true_forms = by_words if telling == query.required else search.holding_all(telling, typed)
    is_lookalike = holding(typed) & ~np.isin(keys, list(true_forms))
    is_translated = holding(translated) & (cosines >= least) & ~is_lookalike
    has_words = np.isin(keys, list(by_words)) | is_translated
    in_title = holding(typed, title_only=True) | holding(translated, title_only=True)
    scores = cosines + has_words * (WORDS_BONUS + TITLE_BONUS * in_title)
    is_mate = np.isin(keys, articles.story_mates(file, keys[has_words].tolist()))
    in_story, alone = _least_cosines(interpretation, is_named=bool(by_words))
    found = has_words | (cosines >= np.where(is_mate, in_story, alone))
    return Matches(
        dict(zip(keys[found].tolist(), scores[found].clip(0, 1).tolist(), strict=True)),
        by_words,
        by_translation=set(keys[is_translated].tolist()),
        by_story=set(keys[is_mate].tolist()),
        translation=translated,
    )


def _least_cosines(interpretation: Interpretation, is_named: bool) -> tuple[float, float]:
    """What an article without the words needs: in a story that has them, and elsewhere."""
    if len(interpretation.terms) > 1:
        return LEAST_COSINE_IN_STORY, LEAST_COSINE
    if interpretation.is_known:
        return LEAST_COSINE_IN_STORY, LEAST_COSINE_ONE_TERM
    if is_named and interpretation.terms[0].typed[0].isupper():
        return LEAST_COSINE, LEAST_COSINE_NAME
    return LEAST_COSINE_IN_STORY, LEAST_COSINE


def _with_spellings(interpretation: Interpretation, query: Alternative) -> Interpretation:
    spellings = {" ".join(phrase.words): phrase.spellings for phrase in query.required}
    terms = [
        term._replace(spellings=spellings.get(term.typed, ())) for term in interpretation.terms
    ]
    return replace(interpretation, terms=terms)


def _with_names(
    file: LibraryFile, interpretation: Interpretation, langs: Sequence[str]
) -> Interpretation:
    """The interpretation without guesses that the library belies, as that Gaza is a form of French "gaz"."""

    def is_name(term: Term) -> bool:
        if term.fit != BY_STEM:
            return False
        in_its_language, others = (
            len(with_wording(file, {lang: [[term.typed]] for lang in part}))
            for part in ([interpretation.lang], set(langs) - {interpretation.lang})
        )
        return others >= max(in_its_language, LEAST_NAMINGS)

    return replace(
        interpretation, terms=[Term(t.typed) if is_name(t) else t for t in interpretation.terms]
    )


def _typed(interpretation: Interpretation, langs: Sequence[str]) -> Wording:
    return {
        lang: [
            [word, *term.spellings] for term in interpretation.terms for word in term.typed.split()
        ]
        for lang in langs
        if lang == interpretation.lang
        or not all(means_something_else(t, lang) for t in interpretation.terms)
    }


def _translated(
    interpretation: Interpretation,
    langs: Sequence[str],
    phrases_of: Callable[[Term, str], list[str]],
) -> Wording:
    by_language = {
        lang: [phrases_of(term, lang) for term in interpretation.terms] for lang in langs
    }
    return {lang: terms for lang, terms in by_language.items() if all(terms)}


def _telling(phrase: str, lang: str) -> list[str]:
    """The stems of a phrase, without the little words that join its parts."""
    content = " ".join(w for w in TOKEN.findall(phrase) if w.lower() not in function_words(lang))
    return sought_stems(content or phrase, lang)


def _vectors(file: LibraryFile, engine: Engine, index: SearchIndex) -> CentredVectors | None:
    if engine.fits_stored_vectors:
        return index.current(file, engine.priors)
    if engine.has_other_encoder:
        log.warning(
            "Only words are searched: the settings' method or encoder is not the library's."
        )
    else:
        log.warning("Until articles are added, only words are searched: the encoder has changed.")
    return None


def _query_vector(
    query: str,
    interpretation: Interpretation,
    engine: Engine,
    index: SearchIndex,
    indexed: CentredVectors,
) -> Array:
    is_long = len(query.split()) >= LEAST_WORDS_TO_DETECT
    texts = {interpretation.lang or (detect_language(query) if is_long else "en"): query}
    if interpretation.is_known:
        # By the lexicon's spelling, so that a query means the same with its accents and without.
        listed = " ".join(term.listed or term.typed for term in interpretation.terms)
        if interpretation.lang not in ENCODED_IN or not listed.isascii():
            texts[interpretation.lang] = listed
        texts |= {
            lang: interpretation.text_in(lang) for lang in ENCODED_IN if lang != interpretation.lang
        }
    rows = centred(engine.encoder.encode(list(texts.values())), list(texts), indexed.prior)
    mean = unit_rows(rows.mean(axis=0, keepdims=True))[0]
    brevity = index.brevity(engine.encoder, indexed.prior)
    return unit_rows((mean - (mean @ brevity) * brevity)[None])[0]
