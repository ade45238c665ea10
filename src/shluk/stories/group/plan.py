"""From settings to the methods, models and encoder that will group."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from logging import INFO

from shluk.arrays import Array
from shluk.encode.centres import PREFIX, lie_near_centre
from shluk.encode.encoder import Encoder, OnnxEncoder
from shluk.encode.vectors import encode_texts
from shluk.errors import UsageError
from shluk.paths import PACKAGED
from shluk.progress import advise, log
from shluk.settings import DEFAULT_ENCODER
from shluk.stories.group.batch import Batch
from shluk.stories.group.methods.table import (
    BLEND,
    LINKER,
    TRAINED,
    chosen_weights,
    first_stage_weights,
)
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
        return " + ".join(
            f"{weight:.2g} {method}" if weight < 1 else method
            for method, weight in self.weights.items()
        )

    @property
    def methods(self) -> set[str]:
        return {*self.weights, *first_stage_weights(self.settings)}

    def batch(
        self, articles: Sequence[Article], workers: Workers, vectors: Array | None = None
    ) -> Batch:
        """The articles ready to group: with these vectors, or encoded if the methods need that."""
        batch = Batch(articles, self.settings, models=self.models)
        if vectors is not None:
            return replace(batch, vectors=vectors)
        if self.encoder is None or not articles:
            return batch
        texts = [article.content for article in articles]
        return replace(batch, vectors=encode_texts(texts, self.encoder, workers, self.settings))


@cache
def shipped_linker() -> Model:
    return load_model(SHIPPED_LINKER)


def make_plan(
    settings: StorySettings,
    encoder: Encoder | None = None,
    loaded: Sequence[Model] = (),
    vectors: Array | None = None,
) -> Plan:
    """The plan that the settings ask for. `loaded` are models at hand, besides the settings' files.

    With the caller's own `vectors`, it has no encoder.
    """
    weights = chosen_weights(settings)
    models = {model.method: model for model in [*map(load_model, settings.models), *loaded]}
    spare = models.keys() - {"word2vec", *first_stage_weights(settings)}
    if not (settings.method or settings.weights) and len(models) == len(spare) == 1:
        weights = dict.fromkeys(models, 1.0)  # a model given alone is meant to be used
    plan = Plan(settings, weights, models, encoder=None)
    _require_models(plan)
    if not loaded:
        _warn_of_unused_models(plan)
    if plan.methods & {LINKER, "encoder"}:
        if vectors is not None:
            return _with_linker(plan, lambda linker: lie_near_centre(vectors, linker.arrays))
        used = encoder or OnnxEncoder(settings.encoder, "events")
        plan = _with_linker(plan, lambda linker: linker.info["encoder"] == used.fingerprint)
        return replace(plan, encoder=used)
    if vectors is not None:
        raise UsageError(f"The method {plan.name} has no use for vectors.")
    if settings.encoder != DEFAULT_ENCODER:
        log.warning("The encoder is not used, since the method is %s.", " + ".join(weights))
    return plan


def _require_models(plan: Plan) -> None:
    for method in sorted(plan.methods):
        if method in TRAINED and method not in plan.models:
            raise UsageError(
                f"The method {method} needs --model FILE, made by `shluk train --method {method}`."
            )


def _warn_of_unused_models(plan: Plan) -> None:
    for method in plan.models:
        if method not in plan.methods:
            log.warning(
                "The %s model is not used, since the method is %s.",
                method,
                " + ".join(plan.weights),
            )


def _with_linker(plan: Plan, fits: Callable[[Model], bool]) -> Plan:
    """The plan with its linker, if that `fits` the vectors, or else with a blend in its place."""
    linker = _up_to_date(plan.models[LINKER]) if LINKER in plan.models else shipped_linker()
    if fits(linker):
        return replace(plan, models={**plan.models, LINKER: linker})
    if LINKER in plan.models or LINKER in first_stage_weights(plan.settings):
        name = linker.info["encoder_name"]
        raise UsageError(
            f"That linker was fitted to other vectors, from {name}.",
            "Use that --encoder, or train again.",
        )
    if LINKER in plan.weights:
        advise(
            "The linker was fitted to another encoder, so a blend of cosine and n-grams is used.",
            "`shluk train --method linker` fits one.",
            INFO,
        )
        return replace(plan, weights=BLEND)
    return plan


def _up_to_date(linker: Model) -> Model:
    """A user's linker for the default encoder, with what it lacks of the shipped one.

    Its networks see only cosines, which keep their meaning from one adapter to the next. The
    language centres are vectors, and so give way to those of today's adapter.
    """
    shipped = shipped_linker()
    fitted_to, current = linker.info["encoder"], shipped.info["encoder"]
    if fitted_to.partition("+")[0] != current.partition("+")[0]:
        return linker
    kept = {
        name: array
        for name, array in linker.arrays.items()
        if fitted_to == current or not name.startswith(PREFIX)
    }
    return replace(linker, info=shipped.info, arrays={**shipped.arrays, **kept})
