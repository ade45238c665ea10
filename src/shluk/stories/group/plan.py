"""From settings to the methods, models and encoder that will group."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

from shluk.encode.encoder import Encoder, OnnxEncoder
from shluk.encode.vectors import encode_texts
from shluk.errors import UsageError
from shluk.paths import PACKAGED
from shluk.progress import log
from shluk.settings import DEFAULT_ENCODER
from shluk.stories.group.batch import Batch
from shluk.stories.group.methods.table import BLEND, LINKER, TRAINED, chosen_weights
from shluk.stories.group.models import Model, load_model
from shluk.stories.records import Article
from shluk.stories.settings import StorySettings
from shluk.workers import Workers

SHIPPED_LINKER = PACKAGED / "linker.npz"


@dataclass(frozen=True)
class Plan:
    """The methods to use, with all that they need."""

    settings: StorySettings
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
    settings: StorySettings, encoder: Encoder | None = None, loaded: Sequence[Model] = ()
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
