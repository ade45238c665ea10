"""Stories: time and memory beside the peers, and as the input grows."""

import os
import subprocess
import tempfile
from pathlib import Path
from unittest import mock

import numpy as np
import onnxruntime
from distributed import LocalCluster
from onnx import TensorProto, helper, numpy_helper

import shluk
from benchmarks import datasets, story_quality
from benchmarks.measure import peer_run, shluk_run, timed
from benchmarks.tables import table
from shluk.encode.encoder import MAX_TOKENS, OnnxEncoder
from shluk.encode.prepare import prepared_folder
from shluk.encode.vectors import encode_texts
from shluk.encode.vocabulary import Vocabulary
from shluk.settings import DEFAULT_ENCODER
from shluk.workers import open_workers

PEERS = {
    "community": "sentence-transformers, community detection",
    "fast": "fastembed in int8, community detection",
    "bertopic": "BERTopic, multilingual default",
}
WIDTH, WIDE, LAYERS = 384, 1536, 6


def uncached(rows, *options):
    return shluk_run("stories", datasets.unlabelled(rows), "--no-cache", *options)


def windows(data):
    return _beside_peers(datasets.test_windows(data))


def with_only_avx2(data):
    with tempfile.TemporaryDirectory() as scratch:
        source, preloaded = Path(__file__).with_name("only_avx2.c"), f"{scratch}/only_avx2.so"
        subprocess.run(["cc", "-shared", "-fPIC", "-o", preloaded, source], check=True)
        with mock.patch.dict(os.environ, LD_PRELOAD=preloaded):
            return _beside_peers(datasets.test_windows(data)[:1])


def _beside_peers(windows):
    found = {name: [] for name in ("shluk", *PEERS.values())}
    peer_run("fast", windows[0][:2])  # exports its model
    for rows in windows:
        cost, written = uncached(rows)
        found["shluk"].append(
            [
                *story_quality.scored(rows, {r["id"]: r["story"] for r in written}),
                cost.seconds,
                cost.megabytes,
            ]
        )
        for tool, name in PEERS.items():
            cost, labels = peer_run(tool, rows)
            stories = {
                row["id"]: label if label >= 0 else row["id"]
                for row, label in zip(rows, labels, strict=True)
            }
            found[name].append([*story_quality.scored(rows, stories), cost.seconds, cost.megabytes])
    of_shluk = np.median(found["shluk"], axis=0)[3]
    rows = []
    for name, runs in found.items():
        seconds = np.median(runs, axis=0)[3]
        rows.append(
            [
                name,
                *np.mean(runs, axis=0)[:3],
                f"{seconds:.1f} s",
                f"{seconds / of_shluk:.1f}",
                f"{np.max(runs, axis=0)[4]:.0f} MB",
            ]
        )
    return table(("Tool", *story_quality.HEADINGS, "Time", "Against shluk", "Peak memory"), rows)


def blend(data):
    found = {"The linker": [], "0.6 `encoder` + 0.4 `ngrams`": []}
    with tempfile.TemporaryDirectory() as scratch:
        config = Path(scratch) / "blend.toml"
        config.write_text("[weights]\nencoder = 0.6\nngrams = 0.4", encoding="utf-8")
        for rows in datasets.test_windows(data):
            for runs, options in zip(found.values(), ([], ["--config", config]), strict=True):
                cost, written = uncached(rows, *options)
                runs.append(
                    [
                        *story_quality.scored(rows, {r["id"]: r["story"] for r in written}),
                        cost.seconds,
                    ]
                )
    rows = [
        [name, *np.mean(runs, axis=0)[:3], f"{np.median(runs, axis=0)[3]:.1f} s"]
        for name, runs in found.items()
    ]
    return table(("Method", *story_quality.HEADINGS, "Time"), rows)


def twenty_thousand(data):
    rows = datasets.stream(data)[:20_000]
    costs = {"shluk": uncached(rows)[0], PEERS["bertopic"]: peer_run("bertopic", rows)[0]}
    rows = [
        (
            name,
            f"{c.seconds:.0f} s",
            f"{c.seconds / costs['shluk'].seconds:.1f}",
            f"{c.megabytes} MB",
        )
        for name, c in costs.items()
    ]
    return table(("20,000 articles", "Time", "Against shluk", "Peak memory"), rows)


def _row(name, cost, base=None):
    return (
        name,
        f"{cost.seconds:.0f} s",
        f"{cost.seconds / base.seconds:.2f}" if base else None,
        f"{cost.megabytes} MB",
    )


def scale(data):
    stream = datasets.stream(data)[:54_000]
    small, large = uncached(stream[:5400])[0], uncached(stream)[0]
    encode([datasets.content(row) for row in stream], cache=True)
    cached, written = shluk_run("stories", stream)
    with LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        on_dask, written_on_dask = shluk_run(
            "stories", stream, "--scheduler", cluster.scheduler_address
        )
    sameness = "the same" if written_on_dask == written else "ANOTHER"
    rows = [
        _row("5,400", small),
        _row("54,000, against 5,400", large, small),
        _row("54,000 with cached vectors, against the run without", cached, large),
        _row(f"Those on two Dask workers, with {sameness} result", on_dask, cached),
    ]
    return table(("Articles", "Time", "Ratio", "Peak memory"), rows)


def encode(texts, cache):
    settings = shluk.Settings(cache=cache)
    with open_workers(settings) as workers:
        encode_texts(texts, OnnxEncoder(DEFAULT_ENCODER, "events"), workers, settings)


def _matrix_rate():
    """Integer operations a second over all cores, on a large product that fits their caches."""
    weights = numpy_helper.from_array(np.ones((WIDTH, WIDE), np.int8), "w")
    ends = [
        helper.make_tensor_value_info(name, kind, None)
        for name, kind in (("x", TensorProto.UINT8), ("y", TensorProto.INT32))
    ]
    graph = helper.make_graph(
        [helper.make_node("MatMulInteger", ["x", "w"], ["y"])],
        "rate",
        ends[:1],
        ends[1:],
        [weights],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    rows, jobs, repeats = np.ones((256, WIDTH), np.uint8), 16, 200

    def multiply():
        for _ in range(repeats):
            session.run(None, {"x": rows})

    with open_workers(shluk.Settings()) as workers:
        seconds = timed(lambda: list(workers.map(multiply, [()] * jobs)))
    return jobs * repeats * 2 * len(rows) * WIDTH * WIDE / seconds


def encoder(data):
    rows = datasets.test_windows(data)[0]
    texts = list(dict.fromkeys(map(datasets.content, rows)))
    encode(texts[:100], cache=False)
    rate = len(texts) / timed(lambda: encode(texts, cache=False))
    peer = peer_run("rate", rows)[1]
    by_text = Vocabulary(prepared_folder(DEFAULT_ENCODER)).token_ids(texts, MAX_TOKENS)
    tokens = np.mean(list(map(len, by_text)))
    layer, keys_and_values = 4 * WIDTH**2 + 2 * WIDTH * WIDE, 2 * WIDTH**2
    operations = 2 * (tokens * ((LAYERS - 1) * layer + keys_and_values) + layer - keys_and_values)
    peak = _matrix_rate()
    rows = [
        (f"Texts a second, at {tokens:.0f} tokens on average", f"{rate:.0f}"),
        (f"Against sentence-transformers ({peer:.0f} a second)", f"{rate / peer:.1f} times"),
        (
            f"Share of the machine's int8 matrix rate ({peak / 1e9:.0f} GOP/s)",
            f"{rate * operations / peak:.0%}",
        ),
    ]
    return table(("Encoder", "shluk"), rows)
