"""`words`: TF-IDF of the input's own terms. `by-language` uses it within each language."""

from shluk.arrays import Sparse, count_matrix
from shluk.stories.group.batch import Batch
from shluk.stories.group.methods.base import Method
from shluk.stories.group.methods.terms import Preprocessor, extra_stop_words, kept_terms, weighted


def vectors(batch: Batch) -> Sparse:
    text = batch.settings.text
    langs = {article.lang for article in batch.articles}
    prepare = {lang: Preprocessor(lang, text, extra_stop_words(text)) for lang in langs}
    counts = count_matrix(prepare[article.lang](article.content) for article in batch.articles)[0]
    counts = counts[:, kept_terms(counts, text)]
    return weighted(counts, text)


METHOD = Method(vectors, cut=0.27)
