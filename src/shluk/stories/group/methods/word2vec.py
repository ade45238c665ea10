"""`word2vec`: the mean of an article's skip-gram vectors. It compares within one language only."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy import sparse

from shluk.arrays import Array, Sparse
from shluk.errors import InputError, ModelError
from shluk.progress import track
from shluk.stories.group.batch import Batch
from shluk.stories.group.methods.base import Concept, Method, corpus_languages
from shluk.stories.group.methods.term_space import TermSpace, mapped, term_model
from shluk.stories.group.methods.terms import Preprocessor, extra_stop_words
from shluk.stories.group.models import Model
from shluk.stories.settings import StorySettings, TextSettings


class WordVectors(NamedTuple):
    words: list[str]
    rows: Array


def _whole_words(settings: StorySettings) -> TextSettings:
    """The text settings without stemming and weighting, which the thesis omits for this method."""
    return replace(settings.text, stem=False, tfidf=False)


def train(concepts: Sequence[Concept], settings: StorySettings) -> Model:
    try:
        from gensim.models import Word2Vec
    except ImportError as error:
        raise ModelError(
            "Training word2vec needs gensim: install shluk's `word2vec` extra."
        ) from error
    text = _whole_words(settings)
    langs = corpus_languages(concepts)
    learned = {}
    for lang in track(langs, "Training word vectors", len(langs)):
        prepare = Preprocessor(lang, text, extra_stop_words(text))
        sentences = [prepare(concept.texts[lang]) for concept in concepts if lang in concept.texts]
        try:
            trained = Word2Vec(
                sentences,
                vector_size=settings.train.word_dimensions,
                sg=1,  # skip-gram
                min_count=max(text.min_count, text.min_documents),
                max_final_vocab=text.max_terms,
                workers=1,  # more would make the result differ between runs
                seed=settings.seed,
            ).wv
        except RuntimeError as error:
            raise InputError(f"Too little text in the language {lang} for word2vec.") from error
        learned[lang] = WordVectors(list(trained.index_to_key), trained.vectors)
    return from_vectors(learned, settings)


def from_vectors(loaded: Mapping[str, WordVectors], settings: StorySettings) -> Model:
    width = max(table.shape[1] for _, table in loaded.values())
    spaces, maps = {}, {}
    for lang, (terms, table) in loaded.items():
        spaces[lang] = TermSpace(terms, idf=np.ones(len(terms)), matrix=None)
        # Unless their common mean is taken out, all averages of word vectors look alike.
        centred = table - table.mean(axis=0)
        maps[lang] = np.pad(centred, [(0, 0), (0, width - table.shape[1])])
    return term_model("word2vec", spaces, maps, replace(settings, text=_whole_words(settings)))


def vectors(batch: Batch) -> Sparse:
    """Mean word vectors, each language in columns of its own, so that two languages score zero."""
    means = mapped("word2vec")(batch)
    langs = np.array([article.lang for article in batch.articles])
    blocks = [sparse.csr_array(means * (langs == lang)[:, None]) for lang in np.unique(langs)]
    return sparse.hstack(blocks, format="csr")


METHOD = Method(vectors, cut=0.75, train=train)
