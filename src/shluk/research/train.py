"""Training: from corpora or labelled articles to a model file."""

import json
import re
import zlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, Unpack

import numpy as np

from shluk.arrays import codes
from shluk.encode.encoder import Encoder, OnnxEncoder
from shluk.encode.vectors import encode_texts
from shluk.errors import InputError, UsageError
from shluk.formats.cells import Items
from shluk.formats.columns import Columns, Table
from shluk.formats.files import as_list
from shluk.formats.output import check_output, write_text
from shluk.progress import counted, log, track
from shluk.research.read.corpora import read_documents
from shluk.research.read.labels import labelled_items, labels_of
from shluk.research.read.vocabularies import holds_descriptors, read_descriptors, read_word_vectors
from shluk.settings import refuse_other_options
from shluk.stories.group.linker.fit import Labelled, fit_linker, fit_priors
from shluk.stories.group.methods import eurovoc, word2vec
from shluk.stories.group.methods.base import Concept
from shluk.stories.group.methods.table import LINKER, METHODS, TRAINED
from shluk.stories.group.models import Model, save_model
from shluk.stories.group.plan import shipped_linker
from shluk.stories.read.rows import table_articles
from shluk.stories.settings import StorySettings, TrainOptions
from shluk.workers import open_workers

_VECTOR_FILE = re.compile(r"([a-z]{2,3})=(.+)")


def train(
    corpora: str | Path | Iterable[str | Path],
    out: str | Path,
    settings: StorySettings | None = None,
    *,
    save_corpus: str | Path | None = None,
    **options: Unpack[TrainOptions],
) -> Model:
    """Train the model of `method` and write it to `out`."""
    refuse_other_options("train", TrainOptions, options)
    settings = (settings or StorySettings()).with_options(options)
    listed: list[str | Path] = as_list(corpora)
    names = list(map(str, listed))
    if save_corpus and Path(save_corpus).resolve() == Path(out).resolve():
        raise UsageError("--out and --save-corpus need two different files.")
    for target in filter(None, [out, save_corpus]):
        check_output(Path(target), [name.rpartition("=")[2] for name in names] + names)
    model = trained_model(names, settings, save_corpus)
    save_model(model, Path(out))
    return model


def trained_model(
    names: Sequence[str], settings: StorySettings, save_corpus: str | Path | None = None
) -> Model:
    method = settings.method
    if method == LINKER and settings.train.languages:
        raise UsageError("The linker learns from all languages, so it cannot go with --languages.")
    if method == LINKER and not save_corpus:
        return _linker(names, settings)
    if method not in TRAINED:
        known = TRAINED if save_corpus else (LINKER, *TRAINED)
        raise UsageError(f"--method must be one of: {', '.join(known)}.")
    ready_made = [_VECTOR_FILE.fullmatch(name) for name in names]
    if method == "word2vec" and any(ready_made):
        if not all(ready_made):
            raise UsageError("Give word2vec either corpora or LANG=FILE vectors, not both.")
        most, lowercase = settings.text.max_terms, settings.text.lowercase
        loaded = {m[1]: read_word_vectors(m[2], most, lowercase) for m in ready_made if m}
        return word2vec.from_vectors(loaded, settings)
    tables = [name for name in names if holds_descriptors(name)]
    texts = [name for name in names if name not in tables]
    concepts = (
        joined_concepts(texts, settings, 1 if method in ("word2vec", "eurovoc") else 2)
        if texts
        else []
    )
    if save_corpus:
        write_text(Path(save_corpus), _aligned_lines(concepts))
    descriptors = (
        [descriptor for table in tables for descriptor in read_descriptors(table)]
        if method == "eurovoc"
        else []
    )
    if not concepts and not any(descriptor.profiles for descriptor in descriptors):
        raise UsageError(f"Training {method} needs a corpus of texts.")
    if fit := METHODS[method].train:
        return fit(concepts, settings)
    if not descriptors:
        raise UsageError("Training eurovoc needs the SKOS file or a label table among its inputs.")
    return eurovoc.train(concepts, settings, descriptors)


def joined_concepts(
    names: Sequence[str], settings: StorySettings, least_languages: int
) -> list[Concept]:
    """Two passes, so that only the chosen concepts' texts are ever in memory."""
    wanted = settings.train.languages
    langs: defaultdict[str, set[str]] = defaultdict(set)
    for name in names:
        for document in track(read_documents(name), f"Scanning {Path(name).name}"):
            if not wanted or document.lang in wanted:
                langs[document.concept].add(document.lang)
    usable = [concept for concept, found in langs.items() if len(found) >= least_languages]
    if not usable:
        raise InputError(
            f"No concept of {', '.join(names)} has {counted(least_languages, 'language')} to train on."
        )
    # Among equals a checksum decides, since the alphabet would favour some subjects.
    usable.sort(
        key=lambda concept: (
            -len(langs[concept]),
            zlib.crc32(concept.encode(errors="replace")),
            concept,
        )
    )
    texts: dict[str, dict[str, str]] = {
        concept: {} for concept in usable[: settings.train.max_concepts]
    }
    descriptors: defaultdict[str, set[str]] = defaultdict(set)
    for name in names:
        for document in track(read_documents(name, quiet=True), f"Reading {Path(name).name}"):
            if document.concept in texts and document.lang in langs[document.concept]:
                texts[document.concept].setdefault(document.lang, document.text)
                descriptors[document.concept].update(document.descriptors)
    log.info("Training on %d of %s.", len(texts), counted(len(langs), "concept"))
    return [Concept(name, found, tuple(sorted(descriptors[name]))) for name, found in texts.items()]


def _aligned_lines(concepts: Sequence[Concept]) -> Iterable[str]:
    for concept in concepts:
        for lang, text in concept.texts.items():
            row = {
                "concept": concept.name,
                "lang": lang,
                "text": text,
                "descriptors": concept.descriptors,
            }
            yield json.dumps(row, ensure_ascii=False) + "\n"


def labelled_set(items: Items, name: str, encoder: Encoder, settings: StorySettings) -> Labelled:
    """Rows as the linker learns from them. Those without a story stay in the input, unscored."""
    names = ["/".join(label.group) for label in labels_of(name, items)]
    pairs = zip(table_articles(Table(name, items, Columns("news"))), names, strict=True)
    kept = sorted(((a, story) for a, story in pairs if a and a.content), key=lambda p: p[0].order)
    if not any(story for _, story in kept):
        raise InputError(f"{name}: no row has both a story and a title or text.")
    with open_workers(settings) as workers:
        vectors = encode_texts([article.content for article, _ in kept], encoder, workers, settings)
    stories = codes(["", *(story for _, story in kept)])[1:] - 1
    return Labelled([article for article, _ in kept], vectors, stories)


def linker_model(weights: dict[str, Any], encoder: OnnxEncoder) -> Model:
    return Model(LINKER, {"encoder": encoder.fingerprint, "encoder_name": encoder.name}, weights)


def _linker(names: Sequence[str], settings: StorySettings) -> Model:
    encoder = OnnxEncoder(settings.encoder, "events")
    sets = [labelled_set(labelled_items(name), name, encoder, settings) for name in names]
    start = dict(shipped_linker().arrays)
    if shipped_linker().info["encoder"] != encoder.fingerprint:
        articles = [article for each in sets for article in each.articles]
        start = fit_priors(articles, np.vstack([each.vectors for each in sets]))
    return linker_model(fit_linker(sets, start), encoder)
