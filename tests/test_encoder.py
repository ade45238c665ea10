import json
from pathlib import Path

import numpy as np
import pytest

from shluk.encode.encoder import OnnxEncoder
from shluk.settings import DEFAULT_ENCODER, load_settings
from shluk.store.caches import VectorCache
from shluk.workflows.encoding import encode_texts
from shluk.workflows.workers import open_workers
from tests.samples import write, write_rows

# Made by `python -m benchmarks.peers reference ROWS OUT`, with sentence-transformers.
REFERENCE = Path(__file__).parent / "fixtures/reference_vectors.json"


class Counting:
    fingerprint, seen = "counting", ()

    def encode(self, texts):
        self.seen += tuple(texts)
        return np.array([[len(text), 1.0] for text in texts])


def encoded(texts, encoder, **options):
    settings = load_settings(**options)
    with open_workers(settings) as workers:
        return encode_texts(texts, encoder, workers, settings)[:, 0].tolist()


def test_vectors_agree_with_the_reference_implementation(model):
    reference = json.loads(REFERENCE.read_text(encoding="utf-8"))
    ours = OnnxEncoder(DEFAULT_ENCODER, "topics").encode(list(reference))
    assert np.vecdot(ours, np.array(list(reference.values()))).min() > 0.98


def test_a_vector_does_not_depend_on_its_company(model):
    encoder = OnnxEncoder(DEFAULT_ENCODER, "events")
    assert np.array_equal(encoder.encode(["Ahoj"])[0], encoder.encode(["Long " * 900, "Ahoj"])[1])


def test_a_prepared_encoder_needs_no_hub(model, monkeypatch):
    monkeypatch.setattr(
        "huggingface_hub.snapshot_download", lambda *a, **k: pytest.fail("asked the hub")
    )
    assert OnnxEncoder(DEFAULT_ENCODER, "events").encode(["Ahoj"]).shape == (1, 384)


def test_a_model_that_cannot_be_had_says_what_to_do(run, monkeypatch):
    def unreachable(*_, **__):
        raise OSError("no route")

    monkeypatch.setattr("huggingface_hub.snapshot_download", unreachable)
    said = run(
        "stories", write_rows("in", [{"title": "A"}]), "--encoder", "some/model", status=1
    ).stderr
    assert "--encoder FOLDER" in said and "--method ngrams" in said


def test_vectors_are_cached_by_content_and_model(run):
    encoder = Counting()
    assert encoded(["a", "bb", "a"], encoder) == [1, 2, 1]
    assert encoded(["bb", "ccc"], encoder) == [2, 3]
    assert encoder.seen == ("a", "bb", "ccc")
    encoded(["a"], encoder, cache=False)
    encoder.fingerprint = "another"
    encoded(["a"], encoder)
    assert encoder.seen[3:] == ("a", "a")
    assert run("cache").stdout.splitlines()[1].split()[:2] == ["vectors", "4"]
    assert run("cache", "--clear", "vectors").stdout.splitlines()[1].split()[:2] == ["vectors", "0"]


def test_the_cache_keeps_to_its_limit():
    encoded([str(n) for n in range(500)], Counting(), cache_megabytes=0.01)
    with VectorCache() as cache:
        assert 50 < len(cache) < 120 and cache.path.stat().st_mode & 0o077 == 0


def test_a_damaged_cache_costs_only_time(caplog):
    write("cache/vectors.db", "not a database " * 100)
    assert encoded(["a"], Counting()) == [1]
    assert "without cached vectors" in caplog.text
