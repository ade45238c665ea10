"""What the linker knows about each article."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from shluk.arrays import Array, Sparse, count_matrix, document_frequency, tfidf, unit_rows
from shluk.encode.centres import centred
from shluk.stories.group.batch import publication_hours
from shluk.stories.group.wording import Wording, title_of, wording_of
from shluk.stories.records import Article
from shluk.text.names import Mentions, mentions
from shluk.text.spelling import ngram_counts

READ_CHARACTERS = 1500
# How many documents the shipped n-gram frequencies count as, beside the input's own.
PRIOR_DOCUMENTS = 500
# Documents that mention nothing are added, so that a tiny input still has rare names and numbers.
PADDING_DOCUMENTS = 200
# Added to a term's document frequency, which may be zero.
IDF_SMOOTHING = 0.5
# Up to a headline and lead, length tells the networks nothing but which article it is.
LEAD_CHARACTERS = 500


@dataclass(frozen=True)
class Traits:
    """Arrays with a row for each article."""

    # The encoder's vectors, centred per language.
    centred: Array
    # Unit TF-IDF rows: `ngrams`, `title`, `names`, `places`, `numbers`, `words` and `proper`.
    bags: Mapping[str, Sparse]
    wording: Wording
    # One-hot rows. An article without a source has a row of zeros.
    languages: Array
    sources: Sparse
    # Since the earliest article, or NaN if undated.
    hours: Array
    # The logarithm of the text's length in leads, and at least zero.
    length: Array


def traits_of(articles: Sequence[Article], vectors: Array, weights: Mapping[str, Array]) -> Traits:
    texts = [article.content[:READ_CHARACTERS] for article in articles]
    langs = [article.lang for article in articles]
    sources = [[article.source] if article.source else [] for article in articles]
    hours = publication_hours(articles)
    rows = centred(vectors, langs, weights)
    bags = _ngram_bags(articles, texts, weights["ngram_rate"]) | _mention_bags(articles, texts)
    wording = wording_of(articles)
    bags |= {"words": _weighted(wording.words), "proper": _weighted(wording.names)}
    return Traits(
        centred=rows,
        bags=bags,
        wording=wording,
        languages=count_matrix([lang] for lang in langs)[0].toarray(),
        sources=count_matrix(sources)[0],
        hours=(hours - np.fmin.reduce(hours)).astype(np.float32),
        length=np.log([max(len(text) / LEAD_CHARACTERS, 1) for text in texts]),
    )


def _ngram_bags(
    articles: Sequence[Article], texts: Sequence[str], prior_rate: Array
) -> dict[str, Sparse]:
    counts = ngram_counts(texts)
    frequency = document_frequency(counts) + PRIOR_DOCUMENTS * prior_rate.astype(np.float32)
    idf = _idf(len(texts) + PRIOR_DOCUMENTS, frequency)
    title_counts = ngram_counts(list(map(title_of, articles)))
    return {"ngrams": tfidf(counts, idf), "title": tfidf(title_counts, idf)}


def _mention_bags(articles: Sequence[Article], texts: Sequence[str]) -> dict[str, Sparse]:
    by_article = [
        mentions(text, article.lang) for text, article in zip(texts, articles, strict=True)
    ]
    return {
        "names": _bag(map(_names, articles, by_article)),
        "places": _bag(sorted(mentioned.places) for mentioned in by_article),
        "numbers": _bag(sorted(mentioned.numbers) for mentioned in by_article),
    }


def _names(article: Article, mentioned: Mentions) -> list[object]:
    """The keys of the names in the text, and the ids of the entities that the feed tagged."""
    return [*mentioned.names, *(("id", entity.id) for entity in article.entities)]


def _bag(documents: Iterable[Iterable[object]]) -> Sparse:
    counts = count_matrix(documents)[0]
    return tfidf(counts, _padded_idf(counts))


def _weighted(chances: Sparse) -> Sparse:
    return unit_rows((chances * _padded_idf(chances)).tocsr())


def _padded_idf(counts: Sparse) -> Array:
    return _idf(counts.shape[0] + PADDING_DOCUMENTS, document_frequency(counts))


def _idf(document_count: int, frequency: Array) -> Array:
    return np.log(document_count / (frequency + IDF_SMOOTHING))
