"""Downloading and preparing the encoder."""

import os
import re
import shutil
import subprocess
import sys

import pytest
from huggingface_hub.utils import build_hf_headers

from shluk.encode.encoder import OnnxEncoder
from shluk.encode.prepare import prepared_folder
from shluk.errors import ModelError
from shluk.settings import BOOKMARK_ENCODER, DEFAULT_ENCODER
from tests.conftest import posix_only
from tests.samples import write_rows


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
    assert "--encoder FOLDER" in said
    assert "--method ngrams" in said


@pytest.mark.slow
def test_a_truncated_encoder_is_built_again(model, monkeypatch, tmp_path, caplog):
    # A copy, since every other test shares the prepared encoder.
    own_copy = shutil.copytree(model, tmp_path / "own-cache/encoders" / model.name)
    monkeypatch.setenv("SHLUK_CACHE", str(tmp_path / "own-cache"))
    graph = own_copy / "events.onnx"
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
    with pytest.raises(ModelError, match="Cannot download the encoder"):
        prepared_folder(DEFAULT_ENCODER)
    assert re.fullmatch("[0-9a-f]{40}", asked["revision"])
    assert asked["token"] is False
    assert re.fullmatch(r"unknown/None; hf_hub/\S+; python/\S+", asked["agent"])


@pytest.mark.slow
@posix_only
def test_a_run_leaves_no_device_id_or_telemetry_behind(model, tmp_path):
    home = tmp_path / "home"
    home.mkdir()
    needed = ("PATH", "PYTHONPATH", "SHLUK_CACHE")
    plain = {key: os.environ[key] for key in needed if key in os.environ}
    news = write_rows("in.jsonl", [{"title": "Dam opens"}])
    subprocess.run(
        [sys.executable, "-m", "shluk", "stories", news],
        env={**plain, "HOME": str(home), "TMPDIR": str(home)},
        check=True,
    )
    assert list(home.rglob("*")) == []


def test_each_job_asks_only_for_its_own_model(run, monkeypatch, tmp_path):
    asked = []

    def hub(name, **_):
        asked.append(name)
        raise OSError("no route")

    monkeypatch.setenv("SHLUK_CACHE", str(tmp_path / "empty"))
    monkeypatch.setattr("huggingface_hub.snapshot_download", hub)
    rows = write_rows("in", [{"title": "A", "url": "https://a.example/"}])
    for job in ("stories", "bookmarks"):
        run(job, rows, "--offline", status=1)
    assert asked == [DEFAULT_ENCODER, BOOKMARK_ENCODER]
