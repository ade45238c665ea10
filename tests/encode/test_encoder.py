"""The vectors of the default encoder."""

import json

import numpy as np

from shluk.encode.encoder import OnnxEncoder
from shluk.settings import DEFAULT_ENCODER
from tests.samples import FIXTURES

# Made by `python -m benchmarks.peers reference ROWS OUT`, with sentence-transformers.
REFERENCE = FIXTURES / "reference_vectors.json"


def test_vectors_agree_with_the_reference_implementation(model):
    reference = json.loads(REFERENCE.read_text(encoding="utf-8"))
    ours = OnnxEncoder(DEFAULT_ENCODER, "topics").encode(list(reference))
    assert np.vecdot(ours, np.array(list(reference.values()))).min() > 0.98


def test_a_vector_does_not_depend_on_the_other_texts_of_its_batch(model):
    encoder = OnnxEncoder(DEFAULT_ENCODER, "events")
    assert np.array_equal(encoder.encode(["Ahoj"])[0], encoder.encode(["Long " * 900, "Ahoj"])[1])
