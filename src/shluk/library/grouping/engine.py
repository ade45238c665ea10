"""The method and encoder of a library, which never mixes two kinds of vectors."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np

from shluk.arrays import Array
from shluk.encode.encoder import Encoder, OnnxEncoder
from shluk.encode.spelling import SpellingEncoder
from shluk.errors import LibraryError
from shluk.library.records import GroupedArticle, RecordedEncoder
from shluk.library.store import facts
from shluk.library.store.file import LibraryFile
from shluk.settings import DEFAULT_ENCODER
from shluk.stories.group.batch import Batch
from shluk.stories.group.plan import Plan, make_plan, shipped_linker
from shluk.stories.settings import StorySettings


class Engine:
    def __init__(self, file: LibraryFile, settings: StorySettings, encoder: Encoder | None) -> None:
        self._file, self.settings, self._given_encoder = file, settings, encoder

    @property
    def remembering(self) -> StorySettings:
        """The settings. Unless they say otherwise, a library goes on as it last did."""
        return self.settings.with_remembered(facts.GROUPING_SETTINGS.of(self._file), "stories")

    @cached_property
    def plan(self) -> Plan:
        settings = replace(self.remembering, stories=None)
        recorded = facts.ENCODER.of(self._file)
        if recorded and recorded.name == SpellingEncoder.fingerprint:
            settings = replace(settings, method=settings.method or "ngrams")
        elif recorded and settings.encoder == DEFAULT_ENCODER:
            settings = replace(settings, encoder=recorded.name)
        missing = [name for name in settings.models if not Path(name).is_file()]
        if missing and not self.settings.models:
            raise LibraryError(
                f"{self._file.path} groups with the model {missing[0]}, which is missing.",
                "Put it back, or give --model or --method.",
            )
        return make_plan(settings, self._given_encoder)

    def batch(self, context: Sequence[GroupedArticle]) -> Batch:
        rows = np.stack([stored.vector for stored in context])
        return Batch(
            [stored.article for stored in context], self.plan.settings, rows, self.plan.models
        )

    @cached_property
    def encoder(self) -> Encoder:
        """What makes the vectors. A search needs only this, and none of the models that group."""
        recorded = facts.ENCODER.of(self._file)
        if not recorded or self._given_encoder or self.settings.to_remember("stories"):
            return self.plan.encoder or SpellingEncoder()
        if recorded.name == SpellingEncoder.fingerprint:
            return SpellingEncoder()
        return OnnxEncoder(recorded.name, "events")

    @property
    def priors(self) -> Mapping[str, Array]:
        """The shipped language centres, if they fit the stored vectors."""
        linker, recorded = shipped_linker(), facts.ENCODER.of(self._file)
        fit = recorded and recorded.fingerprint == linker.info["encoder"]
        return linker.arrays if fit else {}

    @property
    def fits_stored_vectors(self) -> bool:
        recorded = facts.ENCODER.of(self._file)
        return recorded is None or recorded.fingerprint == self.encoder.fingerprint

    @property
    def has_other_encoder(self) -> bool:
        """Whether it neither made the stored vectors, nor is a new release of the one that did."""
        recorded = facts.ENCODER.of(self._file)
        return bool(
            recorded and not self.fits_stored_vectors and recorded.name != self.encoder_name
        )

    def refuse_other_encoder(self) -> None:
        if (recorded := facts.ENCODER.of(self._file)) and self.has_other_encoder:
            raise LibraryError(
                f"{self._file.path} holds vectors made by {recorded.name}, which cannot be mixed "
                f"with those of {self.encoder_name}. Use the same encoder and method, or another "
                "library."
            )

    @property
    def encoder_name(self) -> str:
        encoder = self.encoder
        return encoder.name if isinstance(encoder, OnnxEncoder) else encoder.fingerprint

    def record_encoder(self) -> None:
        facts.ENCODER.set(self._file, RecordedEncoder(self.encoder_name, self.encoder.fingerprint))

    def settings_to_remember(self) -> dict[str, object]:
        """The grouping settings that were given, once they have been shown to fit the library."""
        given = self.settings.to_remember("stories")
        if not given:
            return {}
        encoder = self.encoder  # fails here if the settings make no plan
        self.refuse_other_encoder()
        if "models" in given:
            given["models"] = [str(Path(name).resolve()) for name in self.settings.models]
        if "encoder" in given and isinstance(encoder, OnnxEncoder):
            given["encoder"] = encoder.name
        return given

    def remember(self, given: Mapping[str, object]) -> None:
        if given:
            kept = self.settings.still_remembered(facts.GROUPING_SETTINGS.of(self._file), "stories")
            facts.GROUPING_SETTINGS.set(self._file, {**kept, **given})
