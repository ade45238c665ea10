"""`encoder`: the cosine of the encoder's vectors, centred per language."""

from shluk.arrays import Array
from shluk.encode.centres import centred
from shluk.methods.base import Batch, Method


def vectors(batch: Batch) -> Array:
    prior = batch.models["linker"].arrays if "linker" in batch.models else {}
    return centred(batch.vectors, [article.lang for article in batch.articles], prior)


METHOD = Method(vectors, cut=0.44)
