"""The method and encoder of a library, which never mixes two kinds of vectors."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from shluk.arrays import Array
from shluk.encode.encoder import Encoder, OnnxEncoder
from shluk.encode.spelling import SpellingEncoder
from shluk.errors import LibraryError
from shluk.progress import log
from shluk.settings import DEFAULT_ENCODER, Settings
from shluk.store.library import LibraryFile
from shluk.store.library.articles import article_of, put_vectors
from shluk.workflows.encoding import encode_texts
from shluk.workflows.grouping import Plan, make_plan, shipped_linker
from shluk.workflows.workers import Workers


class Engine:
    def __init__(self, file: LibraryFile, settings: Settings, encoder: Encoder | None) -> None:
        self.file, self.settings, self.own_encoder = file, settings, encoder

    @cached_property
    def plan(self) -> Plan:
        """Unless told otherwise, a library goes on with the encoder that it began with."""
        settings, recorded = replace(self.settings, stories=None), self.file.fact("encoder_name")
        if recorded == SpellingEncoder.fingerprint:
            settings = replace(settings, method=settings.method or "ngrams")
        elif recorded and settings.encoder == DEFAULT_ENCODER:
            settings = replace(settings, encoder=recorded)
        return make_plan(settings, self.own_encoder)

    @cached_property
    def encoder(self) -> Encoder:
        return self.plan.encoder or SpellingEncoder()

    @property
    def priors(self) -> Mapping[str, Array]:
        """The shipped language centres, if they fit the stored vectors."""
        linker = shipped_linker()
        return linker.arrays if linker.info["encoder"] == self.file.fact("encoder") else {}

    @property
    def fits(self) -> bool:
        return self.file.fact("encoder") in (None, self.encoder.fingerprint)

    def vectors(self, texts: Sequence[str], workers: Workers) -> Array:
        return encode_texts(texts, self.encoder, workers, self.settings)

    def claim(self, workers: Workers) -> bool:
        """Record the encoder, before vectors are stored. True if all had to be made again."""
        name = (
            self.encoder.name if isinstance(self.encoder, OnnxEncoder) else self.encoder.fingerprint
        )
        recorded, fits = self.file.fact("encoder_name"), self.fits
        if not fits and name != recorded:
            raise LibraryError(
                f"{self.file.path} holds vectors made by {recorded}, which cannot be mixed "
                f"with those of {name}. Use the same encoder and method, or another library."
            )
        if not fits:
            log.info("The encoder %s has changed, so the library's vectors are made again.", name)
            rows = self.file.rows("SELECT * FROM articles")
            texts = [article_of(row).content for row in rows]
            put_vectors(self.file, (row["key"] for row in rows), self.vectors(texts, workers))
        self.file.set_fact("encoder", self.encoder.fingerprint)
        self.file.set_fact("encoder_name", name)
        return not fits
