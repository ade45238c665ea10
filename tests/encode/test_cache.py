"""The cache of vectors."""

import re

import numpy as np

from shluk.config import load_settings
from shluk.encode.cache import VectorCache
from shluk.encode.vectors import encode_texts
from shluk.workers import open_workers
from tests.conftest import posix_only
from tests.samples import write


class Counting:
    fingerprint, seen = "counting", ()

    def encode(self, texts):
        self.seen += tuple(texts)
        return np.array([[len(text), 1.0] for text in texts])


def encoded(texts, encoder, **options):
    settings = load_settings(**options)
    with open_workers(settings) as workers:
        return encode_texts(texts, encoder, workers, settings)[:, 0].tolist()


def test_a_text_is_encoded_only_once():
    encoder = Counting()
    assert encoded(["a", "bb", "a"], encoder) == [1, 2, 1]
    assert encoded(["bb", "ccc"], encoder) == [2, 3]
    assert encoder.seen == ("a", "bb", "ccc")


def test_a_text_is_encoded_again_without_the_cache_or_by_another_model():
    encoder = Counting()
    encoded(["a"], encoder)
    encoded(["a"], encoder, cache=False)
    encoder.fingerprint = "another"
    encoded(["a"], encoder)
    assert encoder.seen == ("a", "a", "a")


def test_the_cache_command_counts_and_clears_vectors(run):
    encoded(["a", "bb", "ccc"], Counting())
    assert re.search(r"^\s*vectors\s+3\s", run("cache").stdout, re.MULTILINE)
    assert re.search(r"^\s*vectors\s+0\s", run("cache", "--clear", "vectors").stdout, re.MULTILINE)


def test_the_cache_keeps_to_its_limit():
    encoded([str(n) for n in range(500)], Counting(), cache_megabytes=0.01)
    with VectorCache() as cache:
        assert 50 < len(cache) < 120


@posix_only
def test_only_its_owner_can_read_the_cache():
    with VectorCache() as cache:
        assert cache.path.stat().st_mode & 0o077 == 0


def test_a_damaged_cache_is_built_again(caplog):
    write("cache/vectors.db", "not a database " * 100)
    assert encoded(["a"], Counting()) == [1]
    assert "built again" in caplog.text
    with VectorCache() as cache:
        assert len(cache) == 1
