"""Training: from corpora or labelled articles to a model file."""

import json
import re
import zlib
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Unpack

import numpy as np

from shluk.arrays import codes
from shluk.encode.encoder import Encoder, OnnxEncoder
from shluk.encode.vectors import encode_texts
from shluk.errors import InputError, UsageError
from shluk.formats.read.cells import Items
from shluk.formats.read.columns import Columns, Table
from shluk.formats.read.files import as_list
from shluk.formats.write.output import check_output, write_file
from shluk.keywords import TrainOptions
from shluk.progress import counted, log, track
from shluk.research.read.corpora import read_documents
from shluk.research.read.labels import labelled_items, labels_of
from shluk.research.read.vocabularies import holds_descriptors, read_descriptors, read_word_vectors
from shluk.stories.group.linker.fit import LabelledSet, fit_linker, fit_priors
from shluk.stories.group.methods import eurovoc, word2vec
from shluk.stories.group.methods.base import Concept
from shluk.stories.group.methods.table import LINKER, METHODS, TRAINED
from shluk.stories.group.models import Model, save_model
from shluk.stories.group.plan import shipped_linker
from shluk.stories.read.rows import table_articles
from shluk.stories.settings import StorySettings
from shluk.workers import open_workers

_VECTOR_FILE = re.compile(r"([a-z]{2,3})=(.+)")
# The other methods learn from translations, so they need a concept in two languages.
_LEARN_FROM_ONE_LANGUAGE = ("word2vec", "eurovoc")


def train(
    corpora: str | Path | Iterable[str | Path],
    out: str | Path,
    settings: StorySettings | None = None,
    *,
    save_corpus: str | Path | None = None,
    **options: Unpack[TrainOptions],
) -> Model:
    """Train the model of `method` and write it to `out`."""
    settings = StorySettings.for_call("train", settings, options)
    listed: list[str | Path] = as_list(corpora)
    names = list(map(str, listed))
    if save_corpus and Path(save_corpus).resolve() == Path(out).resolve():
        raise UsageError("--out and --save-corpus need two different files.")
    # A name may be a path as it stands, or LANG=FILE.
    input_paths = [name.rpartition("=")[2] for name in names] + names
    for target in (out, save_corpus):
        if target:
            check_output(Path(target), input_paths)
    model = trained_model(names, settings, save_corpus)
    save_model(model, Path(out))
    return model


def trained_model(
    names: Sequence[str], settings: StorySettings, save_corpus: str | Path | None = None
) -> Model:
    """The model of `settings.method`, trained on the named files."""
    method = settings.method
    if method == LINKER and settings.train.languages:
        raise UsageError("The linker learns from all languages, so it cannot go with --languages.")
    if method == LINKER and not save_corpus:
        return _linker(names, settings)
    if method not in TRAINED:
        known = TRAINED if save_corpus else (LINKER, *TRAINED)
        raise UsageError(f"--method must be one of: {', '.join(known)}.")
    if method == "word2vec" and any(_VECTOR_FILE.fullmatch(name) for name in names):
        if save_corpus:
            raise UsageError(
                "Ready-made vectors have no corpus, so they cannot go with --save-corpus."
            )
        return _from_word_vectors(names, settings)
    return _from_corpora(names, settings, save_corpus)


def _from_word_vectors(names: Sequence[str], settings: StorySettings) -> Model:
    files = []
    for name in names:
        match = _VECTOR_FILE.fullmatch(name)
        if not match:
            raise UsageError("Give word2vec either corpora or LANG=FILE vectors, not both.")
        files.append(match.groups())
    text = settings.text
    by_lang = {
        lang: read_word_vectors(path, text.max_terms, text.lowercase) for lang, path in files
    }
    return word2vec.from_vectors(by_lang, settings)


def _from_corpora(
    names: Sequence[str], settings: StorySettings, save_corpus: str | Path | None
) -> Model:
    method = settings.method
    descriptor_files = [name for name in names if holds_descriptors(name)]
    corpora = [name for name in names if name not in descriptor_files]
    concepts = []
    if corpora:
        least_languages = 1 if method in _LEARN_FROM_ONE_LANGUAGE else 2
        concepts = joined_concepts(corpora, settings, least_languages)
    if save_corpus:
        write_file(Path(save_corpus), _aligned_lines(concepts))
    descriptors = []
    if method == "eurovoc":
        for name in descriptor_files:
            descriptors += read_descriptors(name)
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
    """The concepts with the most languages, each with its texts from all the corpora.

    It takes two passes, so that only the chosen concepts' texts are ever in memory.
    """
    langs_by_concept = _languages_by_concept(names, settings.train.languages)
    usable = [
        concept for concept, langs in langs_by_concept.items() if len(langs) >= least_languages
    ]
    if not usable:
        raise InputError(
            f"No concept of {', '.join(names)} has {counted(least_languages, 'language')} to train on."
        )

    def most_languages_first(concept: str) -> tuple[int, int, str]:
        # Among equals a checksum decides, since the alphabet would favour some subjects.
        checksum = zlib.crc32(concept.encode(errors="replace"))
        return -len(langs_by_concept[concept]), checksum, concept

    chosen = sorted(usable, key=most_languages_first)[: settings.train.max_concepts]
    concepts = _read_concepts(names, {concept: langs_by_concept[concept] for concept in chosen})
    log.info("Training on %d of %s.", len(concepts), counted(len(langs_by_concept), "concept"))
    return concepts


def _languages_by_concept(names: Sequence[str], only: Sequence[str]) -> dict[str, set[str]]:
    langs = defaultdict(set)
    for name in names:
        for document in track(read_documents(name), f"Scanning {Path(name).name}"):
            if not only or document.lang in only:
                langs[document.concept].add(document.lang)
    return langs


def _read_concepts(names: Sequence[str], langs_by_concept: Mapping[str, set[str]]) -> list[Concept]:
    """These concepts, each with the first text in each of its languages."""
    texts: defaultdict[str, dict[str, str]] = defaultdict(dict)
    descriptors: defaultdict[str, set[str]] = defaultdict(set)
    for name in names:
        for document in track(read_documents(name, quiet=True), f"Reading {Path(name).name}"):
            if document.lang in langs_by_concept.get(document.concept, ()):
                texts[document.concept].setdefault(document.lang, document.text)
                descriptors[document.concept].update(document.descriptors)
    return [
        Concept(concept, texts[concept], tuple(sorted(descriptors[concept])))
        for concept in langs_by_concept
    ]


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


def labelled_set(items: Items, name: str, encoder: Encoder, settings: StorySettings) -> LabelledSet:
    """Rows as the linker learns from them. Those without a story stay in the input, unscored."""
    row_stories = ["/".join(label.group) for label in labels_of(name, items)]
    row_articles = table_articles(Table(name, items, Columns("news")))
    rows = [
        (article, story)
        for article, story in zip(row_articles, row_stories, strict=True)
        if article and article.content
    ]
    rows.sort(key=lambda row: row[0].order)
    articles = [article for article, _ in rows]
    stories = [story for _, story in rows]
    if not any(stories):
        raise InputError(f"{name}: no row has both a story and a title or text.")
    with open_workers(settings) as workers:
        vectors = encode_texts(
            [article.content for article in articles], encoder, workers, settings
        )
    # The empty story is numbered first, so that it becomes -1: unlabelled.
    story_numbers = codes(["", *stories])[1:] - 1
    return LabelledSet(articles, vectors, story_numbers)


def linker_model(weights: dict[str, Any], encoder: OnnxEncoder) -> Model:
    return Model(LINKER, {"encoder": encoder.fingerprint, "encoder_name": encoder.name}, weights)


def _linker(names: Sequence[str], settings: StorySettings) -> Model:
    encoder = OnnxEncoder(settings.encoder, "events")
    sets = [labelled_set(labelled_items(name), name, encoder, settings) for name in names]
    start = dict(shipped_linker().arrays)
    if shipped_linker().info["encoder"] != encoder.fingerprint:
        articles = [article for labelled in sets for article in labelled.articles]
        start = fit_priors(articles, np.vstack([labelled.vectors for labelled in sets]))
    return linker_model(fit_linker(sets, start), encoder)
