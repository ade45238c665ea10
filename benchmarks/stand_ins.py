"""Encoders that are like the shipped one, but have never seen one fold of the fitting windows."""

import shutil
from functools import cache
from pathlib import Path

import ml_dtypes  # noqa: F401 (teaches NumPy bfloat16)
import numpy as np
from huggingface_hub import snapshot_download
from safetensors.numpy import load_file, save_file

from benchmarks import datasets
from shluk.encode.encoder import OnnxEncoder
from shluk.encode.prepare import MODEL_FILES, with_adapter

BUILT = Path(__file__).parent.parent / "build/stand-ins"


def encoder_without(window):
    (adapter,) = (
        path
        for path, fold in zip(datasets.STAND_INS, datasets.FOLDS, strict=True)
        if window in fold
    )
    return _encoder(adapter)


@cache
def _encoder(adapter):
    weights = BUILT / adapter.stem / "model.safetensors"
    if not weights.exists() or weights.stat().st_mtime < adapter.stat().st_mtime:
        source = snapshot_download(
            datasets.ENCODER, revision=datasets.REVISION, allow_patterns=MODEL_FILES
        )
        shutil.copytree(source, weights.parent, dirs_exist_ok=True, copy_function=shutil.copyfile)
        changes = dict(np.load(adapter))
        plain = load_file(Path(source) / weights.name)
        save_file({name: with_adapter(name, plain[name], changes) for name in plain}, weights)
    return OnnxEncoder(str(weights.parent), "topics")
