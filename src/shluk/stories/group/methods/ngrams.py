"""`ngrams` (CL-CNG): TF-IDF of character 4-grams, folded to ASCII. It needs no model."""

from shluk.arrays import Sparse, tfidf
from shluk.stories.group.batch import Batch
from shluk.stories.group.methods.base import Method
from shluk.text.spelling import ngram_counts

READ_CHARACTERS = 3000


def vectors(batch: Batch) -> Sparse:
    return tfidf(ngram_counts([article.content[:READ_CHARACTERS] for article in batch.articles]))


METHOD = Method(vectors, cut=0.2)
