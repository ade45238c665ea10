"""Each language's vocabulary, as the trained methods learn it, store it and use it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from shluk.arrays import Array, Matrix, Sparse, count_matrix, dense, inverse_frequency, unit_rows
from shluk.errors import InputError
from shluk.neighbours import top_columns
from shluk.progress import track
from shluk.settings import with_values
from shluk.stories.group.batch import Batch
from shluk.stories.group.methods.base import Concept, corpus_languages
from shluk.stories.group.methods.terms import Preprocessor, extra_stop_words, kept_terms, weighted
from shluk.stories.group.models import Model
from shluk.stories.settings import StorySettings, TextSettings

ROWS_AT_ONCE = 256


@dataclass(frozen=True)
class TermSpace:
    terms: list[str]
    idf: Array
    # Concepts by terms. A concept that lacks the language is a row of zeros.
    matrix: Sparse


class TermRows(NamedTuple):
    """A batch's articles in one language."""

    lang: str
    positions: Array
    # Those articles by the model's terms, weighted.
    rows: Sparse


def term_spaces(concepts: Sequence[Concept], text: TextSettings) -> dict[str, TermSpace]:
    return {lang: _term_space(concepts, lang, text) for lang in corpus_languages(concepts)}


def _term_space(concepts: Sequence[Concept], lang: str, text: TextSettings) -> TermSpace:
    prepare = Preprocessor(lang, text, extra_stop_words(text))
    tracked = track(concepts, f"Counting terms ({lang})", len(concepts))
    counts, terms = count_matrix(prepare(concept.texts.get(lang, "")) for concept in tracked)
    has_language = np.array([lang in concept.texts for concept in concepts])
    columns = kept_terms(counts[has_language], text)
    if not len(columns):
        raise InputError(
            f"No term of the language {lang} is within the bounds of [text]. "
            "Use more text, loosen the bounds, or leave it out with --languages."
        )
    counts = counts[:, columns]
    idf = inverse_frequency(counts[has_language])
    return TermSpace([terms[column] for column in columns], idf, weighted(counts, text, idf))


def term_model(
    method: str,
    spaces: Mapping[str, TermSpace],
    maps: Mapping[str, Matrix],
    settings: StorySettings,
) -> Model:
    """A model whose `maps` take each language's terms into one shared space."""
    arrays = {f"{lang}.idf": space.idf for lang, space in spaces.items()}
    for lang, matrix in maps.items():
        if sparse.issparse(matrix):
            entries = matrix.tocoo()
            arrays[f"{lang}.cells"] = np.stack(entries.coords).astype(np.int32)
            matrix = entries.data
        arrays[f"{lang}.map"] = matrix.astype(np.float32, copy=False)
    info = {
        "languages": list(spaces),
        "terms": {lang: space.terms for lang, space in spaces.items()},
        "width": next(iter(maps.values())).shape[1],
        "text": asdict(settings.text),
        "stop_words": extra_stop_words(settings.text),
        "train": asdict(settings.train),
    }
    return Model(method, info, arrays)


def language_map(model: Model, lang: str) -> Matrix:
    """The map that `term_model` stored for a language, sparse again if it was."""
    values = model.arrays[f"{lang}.map"]
    if f"{lang}.cells" not in model.arrays:
        return values
    shape = (len(model.info["terms"][lang]), model.info["width"])
    return sparse.csr_array((values, tuple(model.arrays[f"{lang}.cells"])), shape=shape)


def term_rows(batch: Batch, model: Model) -> Iterator[TermRows]:
    """The batch's articles as terms, for each language of the model."""
    text = with_values(TextSettings(), model.info["text"], "The model")
    langs = np.array([article.lang for article in batch.articles])
    for lang in model.info["languages"]:
        positions = np.flatnonzero(langs == lang)
        prepare = Preprocessor(lang, text, model.info["stop_words"])
        documents = (prepare(batch.articles[position].content) for position in positions.tolist())
        counts = count_matrix(documents, model.info["terms"][lang])[0]
        yield TermRows(lang, positions, weighted(counts, text, model.arrays[f"{lang}.idf"]))


def mapped(method: str) -> Callable[[Batch], Array]:
    """The `vectors` function of a method whose model is a `term_model`."""

    def vectors(batch: Batch) -> Array:
        model = batch.models[method]
        result = np.zeros((len(batch.articles), model.info["width"]), dtype=np.float32)
        for lang, positions, rows in term_rows(batch, model):
            result[positions] = unit_rows(dense(rows @ language_map(model, lang)))
        return result

    return vectors


def strongest(batch: Batch, method: str, count: int) -> Sparse:
    """The articles in the model's space, each with only its `count` largest values."""
    model = batch.models[method]
    order, parts = [], []
    for lang, positions, rows in term_rows(batch, model):
        order += positions.tolist()
        columns = language_map(model, lang)
        starts = range(0, len(positions), ROWS_AT_ONCE)
        parts += [largest(dense(rows[n : n + ROWS_AT_ONCE] @ columns), count) for n in starts]
    # An article in a language that the model lacks is a row of zeros.
    unknown = np.setdiff1d(np.arange(len(batch.articles)), order).tolist()
    parts.append(sparse.csr_array((len(unknown), model.info["width"]), dtype=np.float32))
    return sparse.vstack(parts, format="csr")[np.argsort(order + unknown)]


def largest(values: Array, count: int) -> Sparse:
    """Of each row, the `count` largest values that are positive."""
    best = top_columns(values, min(count, values.shape[1]))
    kept = np.zeros_like(values)
    np.put_along_axis(kept, best, np.take_along_axis(values, best, axis=1).clip(0), axis=1)
    return sparse.csr_array(kept)
