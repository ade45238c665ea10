"""Each article's words, under keys that survive inflection and translation, and which are names."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy import sparse

from shluk.arrays import Sparse, count_matrix
from shluk.stories.records import Article
from shluk.text.proper import name_chances, shared_key

TITLE_CHARACTERS = 300
LEAD_CHARACTERS = 400
# Where an article has no title, this much of its text stands in.
OPENING_CHARACTERS = 100


@dataclass(frozen=True)
class Wording:
    """Articles by keys. All have the same columns."""

    # A one for each word of the title, and of title and lead.
    title_words: Sparse
    words: Sparse
    # Likewise, the chance that it is a name.
    title_names: Sparse
    names: Sparse
    # Keys by their runs of three letters, which spellings of one name share where their keys differ.
    trigrams: Sparse


def title_of(article: Article) -> str:
    return (article.plain_title or article.text[:OPENING_CHARACTERS])[:TITLE_CHARACTERS]


def wording_of(articles: Sequence[Article]) -> Wording:
    column_of: dict[str, int] = {}

    def chances_in(text: str, lang: str) -> dict[int, float]:
        keys, chances = _keyed_words(text, lang)
        columns = [column_of.setdefault(key, len(column_of)) for key in keys]
        return dict(zip(columns, chances, strict=True))

    titles = [chances_in(title_of(article), article.lang) for article in articles]
    # A lead's capitals say more than a title's.
    wholes = [
        title | chances_in(article.text[:LEAD_CHARACTERS], article.lang)
        for title, article in zip(titles, articles, strict=True)
    ]
    titles = [
        {key: whole[key] for key in title} for title, whole in zip(titles, wholes, strict=True)
    ]
    title_words, title_names = _tables(titles, len(column_of))
    words, names = _tables(wholes, len(column_of))
    # A capital within one article's sentence speaks for the word in all.
    usual = names.sum(axis=0) / np.maximum(words.sum(axis=0), 1)
    known = np.where(usual > 0.5, 1, 0).astype(np.float32)
    title_names, names = title_names.maximum(title_words * known), names.maximum(words * known)
    trigrams = count_matrix(re.findall("(?=(...))", f" {key}") for key in column_of)[0]
    return Wording(title_words, words, title_names.tocsr(), names.tocsr(), trigrams)


@lru_cache(maxsize=30_000)
def _keyed_words(text: str, lang: str) -> tuple[tuple[str, ...], tuple[float, ...]]:
    """Stories and affairs both ask, and poll after poll."""
    found = {shared_key(word, lang): chance for word, chance in name_chances(text, lang)}
    return tuple(found), tuple(found.values())


def _tables(rows: Sequence[dict[int, float]], width: int) -> tuple[Sparse, Sparse]:
    """One with ones, and one with the values."""
    ends = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    columns = np.array([column for row in rows for column in row], np.int32)
    values = np.array([value for row in rows for value in row.values()], np.float32)
    valued = sparse.csr_array((values, columns, ends), shape=(len(rows), width))
    valued.sort_indices()
    ones = valued.copy()
    ones.data[:] = 1
    valued.eliminate_zeros()
    return ones, valued
