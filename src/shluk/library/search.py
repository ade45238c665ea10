"""Search by words, by their translations and by meaning, so that it crosses languages."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from unicodedata import normalize

import numpy as np

from shluk.arrays import Array, unit_rows
from shluk.encode.centres import centred
from shluk.errors import UsageError
from shluk.library.engine import Engine
from shluk.library.index import CentredVectors, SearchIndex
from shluk.library.records import Wording
from shluk.library.store import articles
from shluk.library.store.file import LibraryFile
from shluk.progress import log
from shluk.stories.filters import Selection
from shluk.stories.records import Article
from shluk.text.languages import detect_language
from shluk.text.lexicon import (
    BY_STEM,
    Reading,
    Term,
    indexed_stems,
    means_something_else,
    read_query,
    sought_stems,
)
from shluk.text.names import name_sounds
from shluk.text.spelling import fold
from shluk.text.words import TOKEN, function_words, stem, words

LONGEST_QUERY = 500
HITS = 20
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
# What the words or their translation add to the cosine, and how much more in a title.
WORDS_BONUS = 0.2
TITLE_BONUS = 0.08
# A word that only looks like an inflected one is a name if so many texts of other languages have it.
LEAST_NAMINGS = 3
# A name's other spellings are looked for in so many of the nearest articles.
SPELLING_EXAMPLES = 15
INFLECTING_NAMES = ("cs", "pl")
# Copies of a text are found too, but do not crowd the first page.
COPY_FACTOR = 0.5
# Fewer words do not show their language.
LEAST_WORDS_TO_DETECT = 3


@dataclass(frozen=True)
class Matches:
    """All that a query finds."""

    # By key, best first.
    scores: dict[int, float]
    by_words: Set[int]
    wordings: Sequence[Wording]

    def words_in(self, article: Article) -> tuple[str, ...]:
        """The article's words that are the query's, or translate them."""
        lang = article.lang
        terms = (term for wording in self.wordings for term in wording.get(lang, ()))
        sought = {
            fold(part) for term in terms for phrase in term for part in _telling(phrase, lang)
        }
        own = dict.fromkeys(TOKEN.findall(f"{article.title} {article.text}"))
        return tuple(word for word in own if sought & set(map(fold, indexed_stems(word, lang))))


def query_words(query: str) -> list[str]:
    if len(query) > LONGEST_QUERY:
        raise UsageError(f"A query may have at most {LONGEST_QUERY} characters.")
    if not (found := TOKEN.findall(normalize("NFC", query))):
        raise UsageError("The query has no word to search for.")
    return found


def find_matches(
    file: LibraryFile, engine: Engine, index: SearchIndex, query: str, selection: Selection
) -> Matches:
    langs = articles.distinct(file, "lang")
    reading = _with_names(file, read_query(query_words(query)), langs)
    typed = _typed(reading, langs)
    by_words = articles.with_wording(file, typed)
    if indexed := _vectors(file, engine, index):
        keys = indexed.stored.keys
        cosines = indexed.cosines(_query_vector(query, reading, engine, index, indexed))
        nearest = keys[np.argsort(-cosines, kind="stable")[:SPELLING_EXAMPLES]]
        reading = _with_spellings(reading, articles.with_keys(file, nearest.tolist()).values())
    else:
        plain = _translated(reading, langs, Term.plain_phrases)
        keys = np.array(sorted(by_words | articles.with_wording(file, plain)), dtype=np.int64)
        cosines = np.full(len(keys), LEAST_COSINE)

    def holding(wording: Wording, title_only: bool = False) -> Array:
        return np.isin(keys, list(articles.with_wording(file, wording, title_only)))

    translated = _translated(reading, langs, Term.phrases)
    is_plain = holding(_translated(reading, langs, Term.plain_phrases))
    least = np.where(is_plain, LEAST_COSINE_TRANSLATED, LEAST_COSINE_AMBIGUOUS)
    has_words = np.isin(keys, list(by_words)) | (holding(translated) & (cosines >= least))
    in_title = holding(typed, title_only=True) | holding(translated, title_only=True)
    scores = cosines + has_words * (WORDS_BONUS + TITLE_BONUS * in_title)
    is_mate = np.isin(keys, articles.story_mates(file, keys[has_words].tolist()))
    is_one_term = reading.is_known and len(reading.terms) == 1
    alone = LEAST_COSINE_ONE_TERM if is_one_term else LEAST_COSINE
    found = has_words | (cosines >= np.where(is_mate, LEAST_COSINE_IN_STORY, alone))
    by_key = dict(zip(keys[found].tolist(), scores[found].clip(0, 1).tolist(), strict=True))
    return Matches(_best_first(file, by_key, selection), by_words, (typed, translated))


def _best_first(
    file: LibraryFile, scores: Mapping[int, float], selection: Selection
) -> dict[int, float]:
    kept = {
        key: scores[key] * (COPY_FACTOR if is_copy else 1)
        for key, is_copy in articles.selected(file, list(scores), selection).items()
    }
    return {key: kept[key] for key in sorted(kept, key=lambda key: (-kept[key], key))}


def _with_spellings(reading: Reading, nearest: Iterable[Article]) -> Reading:
    """With the spellings of its names in these articles: Zelensky and Selenskyj for Zelenskyj."""
    spellings = defaultdict(set)
    for article in nearest:
        for word in words(article.title):
            if word.istitle():
                spellings[name_sounds(word)].add(word)

    def spelled(term: Term) -> Term:
        forms = {term.typed, *(stem(term.typed.lower(), lang) for lang in INFLECTING_NAMES)}
        return term._replace(
            spellings=sorted({w for f in forms for w in spellings[name_sounds(f)]})
        )

    return replace(reading, terms=list(map(spelled, reading.terms)))


def _with_names(file: LibraryFile, reading: Reading, langs: Sequence[str]) -> Reading:
    """The reading without guesses that the library belies, as that Gaza is a form of French "gaz"."""

    def is_name(term: Term) -> bool:
        if term.fit != BY_STEM:
            return False
        own, others = (
            len(articles.with_wording(file, {lang: [[term.typed]] for lang in part}))
            for part in ([reading.lang], set(langs) - {reading.lang})
        )
        return others >= max(own, LEAST_NAMINGS)

    return replace(reading, terms=[Term(t.typed) if is_name(t) else t for t in reading.terms])


def _typed(reading: Reading, langs: Sequence[str]) -> Wording:
    return {
        lang: [[word] for term in reading.terms for word in term.typed.split()]
        for lang in langs
        if lang == reading.lang or not all(means_something_else(t, lang) for t in reading.terms)
    }


def _translated(
    reading: Reading, langs: Sequence[str], phrases_of: Callable[[Term, str], list[str]]
) -> Wording:
    by_language = {lang: [phrases_of(term, lang) for term in reading.terms] for lang in langs}
    return {lang: terms for lang, terms in by_language.items() if all(terms)}


def _telling(phrase: str, lang: str) -> list[str]:
    """The stems of a phrase, without the little words that join its parts."""
    content = " ".join(w for w in TOKEN.findall(phrase) if w.lower() not in function_words(lang))
    return sought_stems(content or phrase, lang)


def _vectors(file: LibraryFile, engine: Engine, index: SearchIndex) -> CentredVectors | None:
    if engine.fits_stored_vectors:
        return index.current(file, engine.priors)
    log.warning("Until articles are added, only words are searched: the encoder has changed.")
    return None


def _query_vector(
    query: str, reading: Reading, engine: Engine, index: SearchIndex, indexed: CentredVectors
) -> Array:
    is_long = len(query.split()) >= LEAST_WORDS_TO_DETECT
    texts = {reading.lang or (detect_language(query) if is_long else "en"): query}
    if reading.is_known:
        texts |= {lang: reading.text_in(lang) for lang in ENCODED_IN if lang != reading.lang}
    rows = centred(engine.encoder.encode(list(texts.values())), list(texts), indexed.prior)
    mean = unit_rows(rows.mean(axis=0, keepdims=True))[0]
    brevity = index.brevity(engine.encoder, indexed.prior)
    return unit_rows((mean - (mean @ brevity) * brevity)[None])[0]
