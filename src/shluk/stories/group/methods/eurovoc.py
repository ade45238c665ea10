"""`eurovoc`: the overlap of two articles' best-fitting EuroVoc descriptors."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from scipy import sparse

from shluk.arrays import Sparse, count_matrix, dense, unit_rows
from shluk.errors import InputError
from shluk.neighbours import top_columns
from shluk.progress import track
from shluk.stories.group.batch import Batch
from shluk.stories.group.methods.base import Concept, Method
from shluk.stories.group.methods.term_space import (
    TermSpace,
    language_map,
    term_model,
    term_rows,
    term_spaces,
)
from shluk.stories.group.methods.terms import Preprocessor
from shluk.stories.group.models import Model
from shluk.stories.settings import StorySettings

TOP_DESCRIPTORS = 30
_BLOCK = 256


@dataclass(frozen=True)
class Descriptor:
    id: str
    labels: Mapping[str, str]
    # Ready-made associated words and their weights, by language.
    profiles: Mapping[str, Mapping[str, float]] = field(default_factory=dict)


def train(
    concepts: Sequence[Concept], settings: StorySettings, descriptors: Sequence[Descriptor]
) -> Model:
    if any(descriptor.profiles for descriptor in descriptors):
        return _from_profiles(descriptors, settings)
    spaces = term_spaces(concepts, settings.text)
    examples = _examples(concepts, descriptors, settings)
    examples = examples[np.diff(examples.indptr) > 0]
    if not examples.shape[0]:
        raise InputError("No document of the corpus is labelled with a descriptor or mentions one.")
    maps = {
        lang: _profiles(examples, space.matrix, settings.train.profile_words).T
        for lang, space in track(spaces.items(), "Learning profiles", len(spaces))
    }
    return term_model("eurovoc", spaces, maps, settings)


def vectors(batch: Batch) -> Sparse:
    model = batch.models["eurovoc"]
    chosen: list[list[int]] = [[] for _ in batch.articles]
    for lang, positions, rows in term_rows(batch, model):
        profiles = language_map(model, lang)
        for start in range(0, len(positions), _BLOCK):
            fit = dense(rows[start : start + _BLOCK] @ profiles)
            best = top_columns(fit, min(TOP_DESCRIPTORS, fit.shape[1]))
            for position, scores, columns in zip(positions[start:], fit, best, strict=False):
                chosen[position] = columns[scores[columns] > 0].tolist()
    return unit_rows(count_matrix(chosen)[0])


def _examples(
    concepts: Sequence[Concept], descriptors: Sequence[Descriptor], settings: StorySettings
) -> Sparse:
    """Descriptors by concepts: a concept's own descriptors, or else those that it mentions."""
    rows = {descriptor.id: row for row, descriptor in enumerate(descriptors)}
    rows |= {label.lower(): rows[d.id] for d in descriptors for label in d.labels.values()}
    found = [
        {rows[n] for name in c.descriptors for n in (name, name.lower()) if n in rows}
        for c in concepts
    ]
    unlabelled = [number for number, own in enumerate(found) if not own]
    for lang in sorted({lang for concept in concepts for lang in concept.texts}):
        prepare = Preprocessor(lang, settings.text)
        phrases = defaultdict(list)
        for row, descriptor in enumerate(descriptors):
            label = descriptor.labels.get(lang, "")
            # Cut down to one common word, "fall in prices" would match far too much.
            if (phrase := prepare(label)) and (len(phrase) > 1 or " " not in label):
                phrases[phrase[0]].append((phrase, row))
        for number in track(unlabelled, f"Finding descriptors ({lang})", len(unlabelled)):
            terms = prepare(concepts[number].texts.get(lang, ""))
            found[number].update(
                row
                for start, term in enumerate(terms)
                for phrase, row in phrases.get(term, ())
                if terms[start : start + len(phrase)] == phrase
            )
    return count_matrix(map(sorted, found), range(len(descriptors)))[0].T.tocsr()


def _profiles(examples: Sparse, documents: Sparse, length: int) -> Sparse:
    """Each descriptor's words: those that weigh more in its documents than in the whole corpus."""
    usual, parts = documents.mean(axis=0), []
    for start in range(0, examples.shape[0], _BLOCK):
        block = examples[start : start + _BLOCK]
        excess = dense(block @ documents) / block.sum(axis=1)[:, None] - usual
        best = top_columns(excess, min(length, excess.shape[1]))
        kept = np.zeros_like(excess)
        np.put_along_axis(kept, best, np.take_along_axis(excess, best, axis=1).clip(0), axis=1)
        parts.append(sparse.csr_array(kept))
    return unit_rows(sparse.vstack(parts, format="csr"))


def _from_profiles(descriptors: Sequence[Descriptor], settings: StorySettings) -> Model:
    settings = replace(settings, text=replace(settings.text, tfidf=False))
    spaces = {}
    for lang in sorted({lang for descriptor in descriptors for lang in descriptor.profiles}):
        prepare = Preprocessor(lang, settings.text)
        index: dict[str, int] = {}
        cells = [
            (weight, row, index.setdefault(term, len(index)))
            for row, descriptor in enumerate(descriptors)
            for word, weight in descriptor.profiles.get(lang, {}).items()
            for term in prepare(word)
        ]
        weights, rows, columns = np.array(cells).reshape(-1, 3).T
        matrix = sparse.csr_array(
            (weights, (rows.astype(int), columns.astype(int))), shape=(len(descriptors), len(index))
        )
        spaces[lang] = TermSpace(list(index), np.ones(len(index)), unit_rows(matrix))
    return term_model("eurovoc", spaces, {lang: s.matrix.T for lang, s in spaces.items()}, settings)


METHOD = Method(vectors, cut=0.35)
