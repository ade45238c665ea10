"""Make the packaged vectors of the topics again, after a change to them or to the bookmarks' encoder.

python -m benchmarks.topic_vectors
"""

import numpy as np

from shluk.bookmarks.folders.topics import SHIPPED_VECTORS, Encoding, topic_means, vectors_source
from shluk.encode.encoder import OnnxEncoder
from shluk.settings import BOOKMARK_ENCODER

if __name__ == "__main__":
    encoder = OnnxEncoder(BOOKMARK_ENCODER, "topics")
    encoding = Encoding(encoder.fingerprint, encoder.encode)
    np.savez_compressed(
        SHIPPED_VECTORS, source=vectors_source(encoding), means=topic_means(encoding)
    )
