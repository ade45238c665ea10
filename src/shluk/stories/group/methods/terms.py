"""The theses' preprocessing: from a text to terms, and from counts to a vocabulary."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

import numpy as np

from shluk.arrays import Array, Sparse, document_frequency
from shluk.errors import InputError
from shluk.stories.settings import TextSettings
from shluk.text.clean import decode, strip_html
from shluk.text.words import function_words, is_unspaced, stem, words


class Preprocessor:
    """Turns one language's texts into terms."""

    def __init__(
        self, lang: str, settings: TextSettings, own_stop_words: Iterable[str] = ()
    ) -> None:
        self.lang, self.settings = lang, settings
        self.stop_words = {*own_stop_words, *(function_words(lang) if settings.stop_words else ())}
        self._known: dict[str, str] = {}

    def __call__(self, text: str) -> list[str]:
        if self.settings.strip_html:
            text = strip_html(text)
        found = words(text) if self.settings.strip_punctuation else text.split()
        known = self._known
        known.update({word: self._term(word) for word in set(found).difference(known)})
        return list(filter(None, map(known.__getitem__, found)))

    def _term(self, word: str) -> str:
        short = len(word) < self.settings.min_length and not is_unspaced(word)
        if short or word.lower() in self.stop_words:
            return ""
        word = word.lower() if self.settings.lowercase else word
        return stem(word, self.lang) if self.settings.stem else word


def own_stop_words(settings: TextSettings) -> list[str]:
    return sorted({word for name in settings.stop_word_files for word in _word_list(name)})


def kept_terms(counts: Sparse, settings: TextSettings) -> Array:
    """The columns within the bounds on documents and counts, the commonest `max_terms` of them."""
    documents, totals = document_frequency(counts), counts.sum(axis=0)
    most = max(settings.max_document_share * counts.shape[0], settings.min_documents)
    within = (settings.min_documents <= documents) & (documents <= most)
    within &= (settings.min_count <= totals) & (totals <= (settings.max_count or np.inf))
    columns = np.flatnonzero(within)
    return np.sort(columns[np.argsort(-totals[columns], kind="stable")[: settings.max_terms]])


@cache
def _word_list(name: str) -> list[str]:
    try:
        return words(decode(Path(name).read_bytes()).lower())
    except OSError as error:
        raise InputError(f"{name}: {error.strerror}.") from error
