import json
import os
import re
import subprocess
import sys

import numpy as np
import pytest
from huggingface_hub.utils import build_hf_headers

from shluk.config import load_settings
from shluk.encode.cache import VectorCache
from shluk.encode.encoder import OnnxEncoder
from shluk.encode.prepare import prepared_folder
from shluk.encode.vectors import encode_texts
from shluk.errors import ModelError
from shluk.fetch.cache import PageCache
from shluk.fetch.records import Page, Status
from shluk.settings import DEFAULT_ENCODER
from shluk.workers import open_workers
from tests.samples import FIXTURES, write, write_rows

# Made by `python -m benchmarks.peers reference ROWS OUT`, with sentence-transformers.
REFERENCE = FIXTURES / "reference_vectors.json"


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


def test_a_damaged_cache_is_built_again(caplog):
    write("cache/vectors.db", "not a database " * 100)
    assert encoded(["a"], Counting()) == [1]
    assert "built again" in caplog.text
    with VectorCache() as cache:
        assert len(cache) == 1


@pytest.mark.parametrize("share", [0.001, 0.3, 0.9])
def test_a_truncated_page_cache_is_built_again(share, caplog):
    with PageCache() as cache:
        for n in range(200):
            cache.put(f"https://example.org/{n}", Page(Status.OK, text="x" * 999))
    os.truncate(cache.path, int(cache.path.stat().st_size * share))
    with PageCache() as cache:
        assert cache.get("https://example.org/199") is None
        cache.put("https://example.org/", Page(Status.GONE))
        assert cache.get("https://example.org/").page.status == "gone"
    assert "built again" in caplog.text


@pytest.mark.slow
def test_a_truncated_encoder_is_built_again(model, caplog):
    graph = model / "events.onnx"
    size = graph.stat().st_size
    os.truncate(graph, size // 2)
    assert OnnxEncoder(DEFAULT_ENCODER, "events").encode(["Ahoj"]).shape == (1, 384)
    assert graph.stat().st_size == size
    assert "built again" in caplog.text


def test_the_default_is_downloaded_at_one_revision_and_without_an_account(monkeypatch, tmp_path):
    asked = {}

    def hub(name, **options):
        asked.update(options, agent=build_hf_headers(token=False)["user-agent"])
        raise OSError("no route")

    monkeypatch.setenv("SHLUK_CACHE", str(tmp_path / "empty"))
    monkeypatch.setattr("huggingface_hub.snapshot_download", hub)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_DISABLE_TELEMETRY", False)
    with pytest.raises(ModelError):
        prepared_folder(DEFAULT_ENCODER)
    assert re.fullmatch("[0-9a-f]{40}", asked["revision"])
    assert asked["token"] is False
    assert re.fullmatch(r"unknown/None; hf_hub/\S+; python/\S+", asked["agent"])


@pytest.mark.slow
def test_a_run_leaves_no_device_id_or_telemetry_behind(model, tmp_path):
    home = tmp_path / "home"
    home.mkdir()
    plain = {key: os.environ[key] for key in ("PATH", "SHLUK_CACHE")}
    news = write_rows("in.jsonl", [{"title": "Dam opens"}])
    subprocess.run(
        [sys.executable, "-m", "shluk", "stories", news],
        env={**plain, "HOME": str(home), "TMPDIR": str(home)},
        check=True,
    )
    assert list(home.rglob("*")) == []
