"""`eurovoc`: the overlap of two articles' best-fitting EuroVoc descriptors."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from scipy import sparse

from shluk.arrays import Sparse, count_matrix, dense, unit_rows
from shluk.errors import InputError
from shluk.progress import track
from shluk.stories.group.batch import Batch
from shluk.stories.group.methods.base import Concept, Method, corpus_languages
from shluk.stories.group.methods.term_space import (
    ROWS_AT_ONCE,
    TermSpace,
    largest,
    strongest,
    term_model,
    term_spaces,
)
from shluk.stories.group.methods.terms import Preprocessor
from shluk.stories.group.models import Model
from shluk.stories.settings import StorySettings, TextSettings


@dataclass(frozen=True)
class Descriptor:
    id: str
    labels: Mapping[str, str]
    # Ready-made associated words and their weights, by language.
    profiles: Mapping[str, Mapping[str, float]] = field(default_factory=dict)


def train(
    concepts: Sequence[Concept], settings: StorySettings, descriptors: Sequence[Descriptor]
) -> Model:
    """A model of each descriptor's words: the ready-made ones, or else learned from the corpus."""
    if any(descriptor.profiles for descriptor in descriptors):
        return _from_profiles(descriptors, settings)
    spaces = term_spaces(concepts, settings.text)
    examples = _examples(concepts, descriptors, settings.text)
    examples = examples[np.diff(examples.indptr) > 0]  # the descriptors that have any
    if not examples.shape[0]:
        raise InputError("No document of the corpus is labelled with a descriptor or mentions one.")
    maps = {
        lang: _profiles(examples, space.matrix, settings.train.profile_words).T
        for lang, space in track(spaces.items(), "Learning profiles", len(spaces))
    }
    return term_model("eurovoc", spaces, maps, settings)


def vectors(batch: Batch) -> Sparse:
    return unit_rows(strongest(batch, "eurovoc", batch.settings.eurovoc_descriptors).sign())


def _examples(
    concepts: Sequence[Concept], descriptors: Sequence[Descriptor], text: TextSettings
) -> Sparse:
    """Descriptors by concepts: a concept's own descriptors, or else those that it mentions."""
    rows_by_concept = _own_descriptors(concepts, descriptors)
    unlabelled = [number for number, rows in enumerate(rows_by_concept) if not rows]
    for lang in corpus_languages(concepts):
        labels = _LabelFinder(descriptors, Preprocessor(lang, text))
        for number in track(unlabelled, f"Finding descriptors ({lang})", len(unlabelled)):
            rows_by_concept[number].update(labels.rows_in(concepts[number].texts.get(lang, "")))
    return count_matrix(map(sorted, rows_by_concept), range(len(descriptors)))[0].T.tocsr()


def _own_descriptors(
    concepts: Sequence[Concept], descriptors: Sequence[Descriptor]
) -> list[set[int]]:
    """For each concept, the rows of the descriptors that it names, by id or by label."""
    row_of_id = {descriptor.id: row for row, descriptor in enumerate(descriptors)}
    row_of_name = dict(row_of_id)
    for descriptor in descriptors:
        for label in descriptor.labels.values():
            row_of_name[label.lower()] = row_of_id[descriptor.id]
    rows_by_concept = []
    for concept in concepts:
        names = [*concept.descriptors, *map(str.lower, concept.descriptors)]
        rows_by_concept.append({row_of_name[name] for name in names if name in row_of_name})
    return rows_by_concept


class _LabelFinder:
    """Finds the descriptors whose labels occur in the texts of one language."""

    def __init__(self, descriptors: Sequence[Descriptor], prepare: Preprocessor) -> None:
        self.prepare = prepare
        self.phrases: dict[int, list[str]] = {}
        self.rows_by_first_term = defaultdict(list)
        for row, descriptor in enumerate(descriptors):
            label = descriptor.labels.get(prepare.lang, "")
            phrase = prepare(label)
            # Cut down to one common word, "fall in prices" would match far too much.
            is_cut_down = len(phrase) == 1 and " " in label
            if phrase and not is_cut_down:
                self.phrases[row] = phrase
                self.rows_by_first_term[phrase[0]].append(row)

    def rows_in(self, text: str) -> Iterator[int]:
        terms = self.prepare(text)
        for start, term in enumerate(terms):
            for row in self.rows_by_first_term.get(term, ()):
                phrase = self.phrases[row]
                if terms[start : start + len(phrase)] == phrase:
                    yield row


def _profiles(examples: Sparse, documents: Sparse, length: int) -> Sparse:
    """Each descriptor's words: those that weigh more in its documents than in the whole corpus."""
    corpus_mean = documents.mean(axis=0)
    parts = []
    for start in range(0, examples.shape[0], ROWS_AT_ONCE):
        block = examples[start : start + ROWS_AT_ONCE]
        excess = dense(block @ documents) / block.sum(axis=1)[:, None] - corpus_mean
        parts.append(largest(excess, length))
    return unit_rows(sparse.vstack(parts, format="csr"))


def _from_profiles(descriptors: Sequence[Descriptor], settings: StorySettings) -> Model:
    settings = replace(settings, text=replace(settings.text, tfidf=False))
    langs = sorted({lang for descriptor in descriptors for lang in descriptor.profiles})
    spaces = {lang: _profile_space(descriptors, lang, settings.text) for lang in langs}
    maps = {lang: space.matrix.T for lang, space in spaces.items()}
    return term_model("eurovoc", spaces, maps, settings)


def _profile_space(descriptors: Sequence[Descriptor], lang: str, text: TextSettings) -> TermSpace:
    """The terms of one language's ready-made profiles, with a row for each descriptor."""
    prepare = Preprocessor(lang, text)
    column_of_term: dict[str, int] = {}
    weights, rows, columns = [], [], []
    for row, descriptor in enumerate(descriptors):
        for word, weight in descriptor.profiles.get(lang, {}).items():
            for term in prepare(word):
                weights.append(weight)
                rows.append(row)
                columns.append(column_of_term.setdefault(term, len(column_of_term)))
    terms = list(column_of_term)
    cells = (np.array(rows, dtype=int), np.array(columns, dtype=int))
    matrix = sparse.csr_array((np.array(weights), cells), shape=(len(descriptors), len(terms)))
    return TermSpace(terms, np.ones(len(terms)), unit_rows(matrix))


METHOD = Method(vectors, cut=0.35)
