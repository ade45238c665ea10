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


def granite(name=datasets.ENCODER, revision=datasets.REVISION):
    from sentence_transformers import SentenceTransformer

    # The weights are stored as bfloat16, which most CPUs compute far more slowly.
    model = SentenceTransformer(
        name, revision=revision, device="cpu", model_kwargs={"dtype": "float32"}
    )
    model.max_seq_length = 128
    return model


def community(texts):
    from sentence_transformers import util

    vectors = granite().encode(texts, convert_to_tensor=True)
    found = util.community_detection(vectors, threshold=COMMUNITY_THRESHOLD, min_community_size=2)
    label = {position: number for number, members in enumerate(found) for position in members}
    return [label.get(position, -1) for position in range(len(texts))]


def bertopic(texts):
    from bertopic import BERTopic

    return [int(topic) for topic in BERTopic(language="multilingual").fit_transform(texts)[0]]


def bertopic_names(texts):
    from bertopic import BERTopic

    model = BERTopic(embedding_model=granite())
    topics = model.fit_transform(texts)[0]
    return [model.topic_labels_[topic].partition("_")[2] if topic >= 0 else "" for topic in topics]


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
        for tool in (community, bertopic, bertopic_names, rate, reference, bookmark_reference)
    }
    tool = tools[sys.argv[1]]
    result = tool([datasets.content(row) for row in datasets.read_rows(sys.argv[2])])
    Path(sys.argv[3]).write_text(json.dumps(result, ensure_ascii=False) + "\n", encoding="utf-8")
