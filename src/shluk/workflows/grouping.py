"""From articles to groups: choosing models, setting aside what cannot be compared, slicing."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from threadpoolctl import threadpool_limits

from shluk.arrays import Array, codes, members
from shluk.cluster.repeats import repeats
from shluk.cluster.slices import join_slices, time_slices
from shluk.encode.encoder import Encoder, OnnxEncoder
from shluk.encode.vectors import encode_texts
from shluk.errors import UsageError
from shluk.methods.base import Batch, Model
from shluk.methods.strategies import Grouping, group
from shluk.methods.table import BLEND, LINKER, TRAINED, chosen_weights
from shluk.paths import PACKAGED
from shluk.progress import counted, log, track
from shluk.records import Article
from shluk.settings import DEFAULT_ENCODER, Settings
from shluk.store.models import load_model
from shluk.text.languages import language_name
from shluk.workers import Workers

SHIPPED_LINKER = PACKAGED / "linker.npz"


@dataclass(frozen=True)
class Plan:
    """The methods to use, with all that they need."""

    settings: Settings
    weights: Mapping[str, float]
    models: Mapping[str, Model]
    encoder: Encoder | None

    @property
    def name(self) -> str:
        return " + ".join(f"{w:.2g} {name}" if w < 1 else name for name, w in self.weights.items())

    def batch(self, articles: Sequence[Article], workers: Workers) -> Batch:
        batch = Batch(articles, self.settings, models=self.models)
        if self.encoder is None or not articles:
            return batch
        texts = [article.content for article in articles]
        return replace(batch, vectors=encode_texts(texts, self.encoder, workers, self.settings))


@cache
def shipped_linker() -> Model:
    return load_model(SHIPPED_LINKER)


def make_plan(
    settings: Settings, encoder: Encoder | None = None, loaded: Sequence[Model] = ()
) -> Plan:
    weights = chosen_weights(settings)
    models = {model.method: model for model in [*map(load_model, settings.models), *loaded]}
    if not (settings.method or settings.weights) and len(models) == 1 and "word2vec" not in models:
        weights = dict.fromkeys(models, 1.0)  # a model given alone is meant to be used
    for name in weights:
        if name in TRAINED and name not in models:
            raise UsageError(
                f"The method {name} needs --model FILE, made by `shluk train --method {name}`."
            )
    used = {*weights, *(["word2vec"] if settings.strategy == "by-language" else [])}
    for name in (name for name in models if name not in used and not loaded):
        log.warning("The %s model is not used, since the method is %s.", name, " + ".join(weights))
    if not {LINKER, "encoder"} & set(weights):
        if settings.encoder != DEFAULT_ENCODER:
            log.warning("The encoder is not used, since the method is %s.", " + ".join(weights))
        return Plan(settings, weights, models, None)
    encoder = encoder or OnnxEncoder(settings.encoder, "events")
    linker = models.get(LINKER) or shipped_linker()
    if linker.info["encoder"] == encoder.fingerprint:
        return Plan(settings, weights, {**models, LINKER: linker}, encoder)
    if LINKER in models:
        name = linker.info["encoder_name"]
        raise UsageError(
            f"That linker was fitted to other vectors, from {name}. Use that --encoder, or train again."
        )
    if LINKER in weights:
        log.info(
            "The linker was fitted to another encoder, so a blend of cosine and n-grams is used. "
            "`shluk train --method linker` fits one."
        )
    return Plan(settings, BLEND if LINKER in weights else weights, models, encoder)


def group_articles(batch: Batch, weights: Mapping[str, float], workers: Workers) -> Grouping:
    """Group articles that are in canonical order."""
    size, wanted = len(batch.articles), batch.settings.stories
    usable = np.flatnonzero(_comparable(batch, weights))
    comparable = batch if len(usable) == size else batch.only(usable)
    same = repeats(comparable.articles, comparable.vectors)
    aside, count = size - len(usable), None
    if wanted:
        if wanted > size:
            log.warning(
                "%s cannot make %d stories, so each stands alone.", counted(size, "article"), wanted
            )
        # What is set aside stands alone as far as the number allows.
        aside = min(aside, max(wanted - 1, 1) if len(usable) else wanted)
        count = max(wanted - aside, 1)
        if count > same.max(initial=-1) + 1:
            same = np.arange(len(usable))
    labels, confidence, nearest = np.zeros(size, np.int64), np.zeros(size), np.full(size, -1)
    related = np.empty((0, 2), dtype=np.int64)
    if len(usable):
        chosen = usable[np.unique(same, return_index=True)[1]]
        found = _in_slices(batch.only(chosen), weights, count, workers)
        labels[usable], confidence[usable] = found.labels[same], found.confidence[same]
        nearest[chosen] = np.where(found.nearest < 0, -1, chosen[found.nearest])
        copies = usable != chosen[same]
        nearest[usable[copies]] = chosen[same][copies]
        # The score of a text that stands alone says nothing of its copies, which surely belong.
        lone = np.bincount(found.labels)[found.labels][same] == 1
        confidence[usable[lone & (np.bincount(same)[same] > 1)]] = 1
        related = chosen[found.related]
    if wanted != 1:
        rest = np.setdiff1d(np.arange(size), usable)
        labels[rest] = size + np.minimum(np.arange(len(rest)), aside - 1)
    return Grouping(codes(labels.tolist()), confidence, nearest, related)


def centralities(labels: Array, vectors: Array) -> Array:
    """Each article's cosine to the mean of its group."""
    result = np.ones(len(labels))
    for positions in members(labels):
        if len(positions) > 1:
            rows = vectors[positions].astype(np.float32)
            result[positions] = rows @ rows.mean(axis=0)
    return result


def _comparable(batch: Batch, weights: Mapping[str, float]) -> Array:
    usable = np.array(
        [any(map(str.isalnum, article.content)) for article in batch.articles], dtype=bool
    )
    if empty := int((~usable).sum()):
        log.warning(
            "%s without a title or text: set aside, to stand alone.", counted(empty, "item")
        )
    for name in weights:
        if name in TRAINED:
            known = batch.models[name].info["languages"]
            usable &= np.array([article.lang in known for article in batch.articles], dtype=bool)
            lacking = Counter(a.lang for a in batch.articles if a.lang not in known)
            for lang, number in sorted(lacking.items()):
                log.warning(
                    "The %s model lacks %s (%s), so %s stand alone.",
                    name,
                    language_name(lang),
                    lang,
                    counted(number, "article"),
                )
    return usable


def _in_slices(
    batch: Batch, weights: Mapping[str, float], count: int | None, workers: Workers
) -> Grouping:
    if count or not len(batch.vectors):
        return group(batch, weights, count)
    hours = np.array([a.date.timestamp() / 3600 if a.date else np.nan for a in batch.articles])
    slices = time_slices(hours, batch.vectors)
    if len(slices) == 1 and not batch.settings.scheduler:
        return group(batch, weights)
    jobs = ((replace(batch.only(part.positions), memo={}), weights) for part in slices)
    with threadpool_limits(1):  # the slices keep every core busy already
        found = list(track(workers.map(group, jobs), "Grouping", len(slices)))
    labels = join_slices(slices, [each.labels for each in found])
    confidence, nearest, related = np.zeros(len(hours)), np.full(len(hours), -1), []
    for part, each in zip(slices, found, strict=True):
        own = part.positions[part.owned]
        confidence[own] = each.confidence[part.owned]
        nearest[own] = np.where(each.nearest < 0, -1, part.positions[each.nearest])[part.owned]
        related.append(part.positions[each.related[part.owned[each.related[:, 0]]]])
    return Grouping(labels, confidence, nearest, np.vstack(related))
