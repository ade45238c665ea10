"""The tools that shluk is compared with. This runs in their own environment.

python -m benchmarks.peers TOOL INPUT OUT
"""

import json
import sys
import time
from pathlib import Path

from benchmarks import datasets

# The best single threshold on the four windows, which flatters the peer.
COMMUNITY_THRESHOLD = 0.78
INT8_FOLDER = Path(sys.prefix) / "granite-int8-reduced"


def granite(name=datasets.ENCODER, revision=datasets.REVISION):
    from sentence_transformers import SentenceTransformer

    # The weights are stored as bfloat16, which most CPUs compute far more slowly.
    model = SentenceTransformer(
        name, revision=revision, device="cpu", model_kwargs={"dtype": "float32"}
    )
    model.max_seq_length = 128
    return model


def community(texts):
    return _communities(granite().encode(texts, convert_to_tensor=True))


def _communities(vectors):
    from sentence_transformers import util

    found = util.community_detection(vectors, threshold=COMMUNITY_THRESHOLD, min_community_size=2)
    label = {position: number for number, members in enumerate(found) for position in members}
    return [label.get(position, -1) for position in range(len(vectors))]


def fast(texts):
    """The same model in int8 under fastembed, in batches of like length, which is its quickest."""
    import numpy as np
    from fastembed import TextEmbedding
    from fastembed.common.model_description import ModelSource, PoolingType

    if not (INT8_FOLDER / "int8.onnx").exists():
        _export_int8()
    source = ModelSource(hf=datasets.ENCODER)
    TextEmbedding.add_custom_model("granite", PoolingType.CLS, True, source, 384, "int8.onnx")
    model = TextEmbedding("granite", specific_model_path=str(INT8_FOLDER))
    order = np.argsort(list(map(len, texts)))
    vectors = np.array(list(model.embed([texts[n] for n in order], batch_size=16)))
    return _communities_without_torch(vectors[np.argsort(order)])


def _communities_without_torch(vectors):
    """The same clustering. Importing sentence-transformers for it would take most of the run."""
    import numpy as np

    is_near = vectors @ vectors.T >= COMMUNITY_THRESHOLD
    labels = np.full(len(vectors), -1)
    for centre in np.argsort(-is_near.sum(axis=1), kind="stable"):
        if (free := is_near[centre] & (labels < 0)).sum() >= 2:
            labels[free] = centre
    return labels.tolist()


def _export_int8():
    import torch
    from onnxruntime.quantization import QuantType, quantize_dynamic

    model, names = granite(), ["input_ids", "attention_mask"]
    INT8_FOLDER.mkdir(exist_ok=True)
    model.tokenizer.save_pretrained(INT8_FOLDER)
    model[0].auto_model.config.save_pretrained(INT8_FOLDER)
    (INT8_FOLDER / "special_tokens_map.json").write_text(
        json.dumps(model.tokenizer.special_tokens_map), encoding="utf-8"
    )

    class Hidden(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.inner = model[0].auto_model

        def forward(self, input_ids, attention_mask):
            return self.inner(input_ids=input_ids, attention_mask=attention_mask).last_hidden_state

    sample = model.tokenizer(["a", "a longer text"], padding=True, return_tensors="pt")
    whole = INT8_FOLDER / "float.onnx"
    torch.onnx.export(
        Hidden().eval(),
        tuple(sample[name] for name in names),
        whole,
        input_names=names,
        dynamic_axes={name: {0: "texts", 1: "tokens"} for name in names},
        dynamo=False,
    )
    # With the full range, AVX2 kernels saturate, and the vectors are noise.
    quantize_dynamic(
        whole,
        INT8_FOLDER / "int8.onnx",
        per_channel=True,
        reduce_range=True,
        weight_type=QuantType.QInt8,
    )
    whole.unlink()


def bertopic(texts):
    from bertopic import BERTopic

    return [int(topic) for topic in BERTopic(language="multilingual").fit_transform(texts)[0]]


def rate(texts):
    model = granite()
    model.encode(texts[:32])
    started = time.perf_counter()
    model.encode(texts)
    return len(texts) / (time.perf_counter() - started)


def reference(texts, *model):
    vectors = granite(*model).encode(texts, normalize_embeddings=True)
    return dict(zip(texts, vectors.astype(float).round(4).tolist(), strict=True))


def bookmark_reference(texts):
    return reference(texts, "ibm-granite/granite-embedding-97m-multilingual-r2", None)


if __name__ == "__main__":
    tools = {
        tool.__name__: tool
        for tool in (community, fast, bertopic, rate, reference, bookmark_reference)
    }
    tool = tools[sys.argv[1]]
    result = tool([datasets.content(row) for row in datasets.read_rows(sys.argv[2])])
    Path(sys.argv[3]).write_text(json.dumps(result, ensure_ascii=False) + "\n", encoding="utf-8")
