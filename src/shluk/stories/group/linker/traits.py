"""What the linker knows about each article."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from shluk.arrays import Array, Sparse, count_matrix, document_frequency, tfidf
from shluk.encode.centres import centred
from shluk.stories.records import Article
from shluk.text.names import mentions
from shluk.text.spelling import ngram_counts

READ_CHARACTERS = 1500
# How many documents the shipped n-gram frequencies count as, beside the input's own.
PRIOR_DOCUMENTS = 500
# Up to a headline and lead, length tells the networks nothing but which article it is.
LEAD_CHARACTERS = 500


@dataclass(frozen=True)
class Traits:
    centred: Array
    # Unit TF-IDF rows: `ngrams`, `title`, `names`, `places` and `numbers`.
    bags: Mapping[str, Sparse]
    languages: Array
    sources: Sparse
    hours: Array
    length: Array


def traits_of(articles: Sequence[Article], vectors: Array, weights: Mapping[str, Array]) -> Traits:
    texts = [article.content[:READ_CHARACTERS] for article in articles]
    plain = centred(vectors, [article.lang for article in articles], weights)
    ngrams = ngram_counts(texts)
    seen = document_frequency(ngrams) + PRIOR_DOCUMENTS * weights["ngram_rate"].astype(np.float32)
    idf = np.log((len(texts) + PRIOR_DOCUMENTS) / (seen + 0.5))
    titles = ngram_counts([(article.own_title or article.text[:100])[:300] for article in articles])
    found = [mentions(text, a.lang) for text, a in zip(texts, articles, strict=True)]
    names = (
        [*m.names, *(("id", e.id) for e in a.entities)]
        for m, a in zip(found, articles, strict=True)
    )
    times = np.array([a.date.timestamp() / 3600 if a.date else np.nan for a in articles])
    return Traits(
        centred=plain,
        bags={
            "ngrams": tfidf(ngrams, idf),
            "title": tfidf(titles, idf),
            "names": _bag(names),
            "places": _bag(sorted(m.places) for m in found),
            "numbers": _bag(sorted(m.numbers) for m in found),
        },
        languages=count_matrix([a.lang] for a in articles)[0].toarray(),
        sources=count_matrix([a.source] if a.source else [] for a in articles)[0],
        hours=(times - np.fmin.reduce(times)).astype(np.float32),
        length=np.log([max(len(text) / LEAD_CHARACTERS, 1) for text in texts]),
    )


def _bag(documents: Iterable[Iterable[object]]) -> Sparse:
    counts = count_matrix(documents)[0]
    # Padded with documents that mention nothing, so that a tiny input still has rare terms.
    return tfidf(counts, np.log((counts.shape[0] + 200) / (document_frequency(counts) + 0.5)))
