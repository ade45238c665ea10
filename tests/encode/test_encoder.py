"""The vectors of the default encoder."""

import json

import numpy as np
import pytest

from shluk.encode.encoder import OnnxEncoder
from shluk.settings import BOOKMARK_ENCODER, DEFAULT_ENCODER
from tests.samples import FIXTURES

# Made by `python -m benchmarks.peers TOOL ROWS OUT` with sentence-transformers, where the tool is
# `reference` or `bookmark_reference`.
REFERENCES = {DEFAULT_ENCODER: "reference_vectors.json", BOOKMARK_ENCODER: "bookmark_vectors.json"}


@pytest.mark.parametrize(("name", "file"), REFERENCES.items())
def test_vectors_agree_with_the_reference_implementation(model, name, file):
    reference = json.loads((FIXTURES / file).read_text(encoding="utf-8"))
    ours = OnnxEncoder(name, "topics").encode(list(reference))
    assert np.vecdot(ours, np.array(list(reference.values()))).min() > 0.98


def test_a_vector_does_not_depend_on_the_other_texts_of_its_batch(model):
    encoder = OnnxEncoder(DEFAULT_ENCODER, "events")
    assert np.array_equal(encoder.encode(["Ahoj"])[0], encoder.encode(["Long " * 900, "Ahoj"])[1])
