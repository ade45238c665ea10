"""The theses' preprocessing: from a text to terms, and from counts to a vocabulary."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

import numpy as np

from shluk.arrays import Array, Sparse, document_frequency, tfidf, unit_rows
from shluk.errors import InputError
from shluk.stories.settings import TextSettings
from shluk.text.clean import decode, strip_html
from shluk.text.words import function_words, is_unspaced, stem, words


class Preprocessor:
    """Turns one language's texts into terms."""

    def __init__(
        self, lang: str, settings: TextSettings, extra_stop_words: Iterable[str] = ()
    ) -> None:
        self.lang = lang
        self.settings = settings
        self.stop_words = set(extra_stop_words)
        if settings.stop_words:
            self.stop_words.update(function_words(lang))
        self._term_of_word: dict[str, str] = {}

    def __call__(self, text: str) -> list[str]:
        if self.settings.strip_html:
            text = strip_html(text)
        tokens = words(text) if self.settings.strip_punctuation else text.split()
        term_of_word = self._term_of_word
        for word in set(tokens).difference(term_of_word):
            term_of_word[word] = self._term(word)
        # No Python loop, since this runs for every word of a corpus.
        return list(filter(None, map(term_of_word.__getitem__, tokens)))

    def _term(self, word: str) -> str:
        """The word as a term, or "" if it is left out."""
        short = len(word) < self.settings.min_length and not is_unspaced(word)
        if short or word.lower() in self.stop_words:
            return ""
        word = word.lower() if self.settings.lowercase else word
        return stem(word, self.lang) if self.settings.stem else word


def extra_stop_words(settings: TextSettings) -> list[str]:
    """The words in the user's `stop_word_files`."""
    return sorted({word for name in settings.stop_word_files for word in _word_list(name)})


def weighted(counts: Sparse, settings: TextSettings, idf: Array | None = None) -> Sparse:
    """Unit rows of TF-IDF or, if the settings say so, of the plain counts."""
    return tfidf(counts, idf) if settings.tfidf else unit_rows(counts)


def kept_terms(counts: Sparse, settings: TextSettings) -> Array:
    """The columns within the bounds on documents and counts, the commonest `max_terms` of them."""
    documents = document_frequency(counts)
    totals = counts.sum(axis=0)
    max_documents = max(settings.max_document_share * counts.shape[0], settings.min_documents)
    within = (settings.min_documents <= documents) & (documents <= max_documents)
    within &= settings.min_count <= totals
    if settings.max_count:
        within &= totals <= settings.max_count
    columns = np.flatnonzero(within)
    commonest_first = columns[np.argsort(-totals[columns], kind="stable")]
    return np.sort(commonest_first[: settings.max_terms])


@cache
def _word_list(name: str) -> list[str]:
    try:
        return words(decode(Path(name).read_bytes()).lower())
    except OSError as error:
        raise InputError(f"{name}: {error.strerror}.") from error
