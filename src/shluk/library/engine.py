"""The method and encoder of a library, which never mixes two kinds of vectors."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from shluk.arrays import Array
from shluk.encode.encoder import Encoder, OnnxEncoder
from shluk.encode.spelling import SpellingEncoder
from shluk.encode.vectors import encode_texts
from shluk.errors import LibraryError
from shluk.library.remembered import given_values, recalled, with_recalled
from shluk.library.store.articles import article_of, put_vectors
from shluk.library.store.file import LibraryFile
from shluk.progress import log
from shluk.settings import DEFAULT_ENCODER, Settings
from shluk.stories.group.plan import Plan, make_plan, shipped_linker
from shluk.workers import Workers

_CHOSEN_TOGETHER = (("method", "weights", "models"), ("granularity", "threshold"))
GROUPING_SETTINGS = (
    *_CHOSEN_TOGETHER[0],
    *_CHOSEN_TOGETHER[1],
    "strategy",
    "encoder",
    "seed",
    "text",
)


class Engine:
    def __init__(self, file: LibraryFile, settings: Settings, encoder: Encoder | None) -> None:
        self.file, self.settings, self.own_encoder = file, settings, encoder

    @cached_property
    def plan(self) -> Plan:
        """Unless told otherwise, a library goes on with the encoder and settings that it has had."""
        settings = with_recalled(replace(self.settings, stories=None), self._recalled())
        recorded = self.file.fact("encoder_name")
        if recorded == SpellingEncoder.fingerprint:
            settings = replace(settings, method=settings.method or "ngrams")
        elif recorded and settings.encoder == DEFAULT_ENCODER:
            settings = replace(settings, encoder=recorded)
        for name in () if self.settings.models else settings.models:
            if not Path(name).is_file():
                raise LibraryError(
                    f"{self.file.path} groups with the model {name}, which is missing. "
                    "Put it back, or give --model or --method."
                )
        return make_plan(settings, self.own_encoder)

    @cached_property
    def encoder(self) -> Encoder:
        """A search needs only this, and none of the models that group."""
        recorded = self.file.fact("encoder_name")
        if not recorded or self.own_encoder or any(map(self.settings.is_given, GROUPING_SETTINGS)):
            return self.plan.encoder or SpellingEncoder()
        if recorded == SpellingEncoder.fingerprint:
            return SpellingEncoder()
        return OnnxEncoder(recorded, "events")

    @property
    def priors(self) -> Mapping[str, Array]:
        """The shipped language centres, if they fit the stored vectors."""
        linker = shipped_linker()
        return linker.arrays if linker.info["encoder"] == self.file.fact("encoder") else {}

    @property
    def fits(self) -> bool:
        return self.file.fact("encoder") in (None, self.encoder.fingerprint)

    def remember_settings(self) -> None:
        """Those that were given, once they have been shown to fit the library."""
        if not (given := given_values(self.settings, GROUPING_SETTINGS)):
            return
        if "models" in given:
            given["models"] = [str(Path(name).resolve()) for name in given["models"]]
        if "encoder" in given and isinstance(self.encoder, OnnxEncoder):
            given["encoder"] = self.encoder.name
        if not self.fits:
            self._refuse_other_vectors()
        self.file.set_fact("grouping", self._recalled() | given)

    def _recalled(self) -> dict[str, Any]:
        stored = recalled(self.file, "grouping")
        replaced = [
            name
            for together in _CHOSEN_TOGETHER
            if any(map(self.settings.is_given, together))
            for name in together
        ]
        return {name: value for name, value in stored.items() if name not in replaced}

    def vectors(self, texts: Sequence[str], workers: Workers) -> Array:
        return encode_texts(texts, self.encoder, workers, self.settings)

    def claim(self, workers: Workers) -> bool:
        """Record the encoder, before vectors are stored. True if all had to be made again."""
        name, fits = self._encoder_name, self.fits
        if not fits:
            self._refuse_other_vectors()
            log.info("The encoder %s has changed, so the library's vectors are made again.", name)
            rows = self.file.rows("SELECT * FROM articles")
            texts = [article_of(row).content for row in rows]
            put_vectors(self.file, (row["key"] for row in rows), self.vectors(texts, workers))
        self.file.set_fact("encoder", self.encoder.fingerprint)
        self.file.set_fact("encoder_name", name)
        return not fits

    @property
    def _encoder_name(self) -> str:
        encoder = self.encoder
        return encoder.name if isinstance(encoder, OnnxEncoder) else encoder.fingerprint

    def _refuse_other_vectors(self) -> None:
        """A new release of the same encoder is no other one: its vectors are made again."""
        recorded, name = self.file.fact("encoder_name"), self._encoder_name
        if name != recorded:
            raise LibraryError(
                f"{self.file.path} holds vectors made by {recorded}, which cannot be mixed "
                f"with those of {name}. Use the same encoder and method, or another library."
            )
