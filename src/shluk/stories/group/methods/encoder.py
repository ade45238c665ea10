"""`encoder`: the cosine of the encoder's vectors, centred per language."""

from shluk.arrays import Array
from shluk.encode.centres import centred
from shluk.stories.group.batch import Batch
from shluk.stories.group.methods.base import Method


def vectors(batch: Batch) -> Array:
    prior = batch.models["linker"].arrays if "linker" in batch.models else {}
    return centred(batch.vectors, [article.lang for article in batch.articles], prior)


METHOD = Method(vectors, cut=0.44)
