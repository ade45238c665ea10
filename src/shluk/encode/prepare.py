"""Turn a hub name or a model folder into the files that the fast encoder loads."""

import hashlib
import json
import shutil
import tempfile
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np

from shluk.arrays import Array
from shluk.encode.vocabulary import save_vocabulary
from shluk.errors import ModelError
from shluk.paths import PACKAGED, cache_folder
from shluk.progress import log
from shluk.settings import BOOKMARK_ENCODER, DEFAULT_ENCODER

# Raise this when the prepared files change, so that old ones are built again.
LAYOUT = 5
# The adapter, the linker and the thresholds fit these weights and no others.
REVISIONS = {
    DEFAULT_ENCODER: "d6cffd338414d6a1c1f5decfad5fec62eebc90d5",
    BOOKMARK_ENCODER: "d0638e6c9b1f30388df3fd3187951b547c422883",
}
MAX_TOKENS = 128
SIZES_FILE = "sizes.json"
ADAPTER = PACKAGED / "adapter.npz"
MODEL_FILES = ("config.json", "tokenizer.json", "model.safetensors")
POOLING_FILE = "1_Pooling/config.json"
_DIGEST_LENGTH = 16
WAYS_OUT = (
    "Pass a downloaded copy with --encoder FOLDER, or use --method ngrams, which needs no model."
)


def prepared_folder(name: str) -> Path:
    """The prepared files for `name`, downloaded and built on first use only."""
    source = Path(name).expanduser()
    if source.is_dir():
        _require_files(source, name)
    key = _cache_key(name, source)
    target = (cache_folder() / "encoders").resolve() / key
    if target.is_dir():
        if _is_whole(target):
            return target
        log.warning("The prepared encoder in %s was damaged, so it is built again.", target)
        shutil.rmtree(target, ignore_errors=True)
    if not source.is_dir():
        source = _download(name)
        _require_files(source, name)
    try:
        _build_atomically(source, target)
    except Exception as error:  # safetensors and json have no error in common
        if not _is_whole(target):  # otherwise another process has just built the same
            raise ModelError(f"Cannot prepare the encoder {name}: {error}.", WAYS_OUT) from error
    return target


def _cache_key(name: str, source: Path) -> str:
    """A folder name that changes with the weights, the adapter and the layout."""
    if source.is_dir():
        stat = (source / "model.safetensors").stat()
        identity = f"{source.resolve()} {stat.st_size} {stat.st_mtime_ns}"
    else:
        identity = f"{name} {REVISIONS.get(name)}"
    digest = hashlib.sha256(f"{LAYOUT} {identity} {_adapter_digest()}".encode())
    return digest.hexdigest()[:_DIGEST_LENGTH]


def _build_atomically(source: Path, target: Path) -> None:
    target.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        draft = Path(scratch) / target.name
        draft.mkdir()
        _build(source, draft)
        sizes = {file.name: file.stat().st_size for file in draft.iterdir()}
        (draft / SIZES_FILE).write_text(json.dumps(sizes))
        draft.rename(target)


def _is_whole(folder: Path) -> bool:
    try:
        sizes = json.loads((folder / SIZES_FILE).read_bytes())
        return all((folder / name).stat().st_size == size for name, size in sizes.items())
    except (OSError, ValueError):
        return False


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:_DIGEST_LENGTH]


@cache
def _adapter_digest() -> str:
    return _digest(ADAPTER)


def _require_files(folder: Path, name: str) -> None:
    if missing := [file for file in MODEL_FILES if not (folder / file).is_file()]:
        raise ModelError(f"The encoder {name} lacks {', '.join(missing)}.", WAYS_OUT)


def _download(name: str) -> Path:
    from huggingface_hub import constants, snapshot_download

    constants.HF_HUB_DISABLE_TELEMETRY = True  # for a program that loaded the hub before shluk
    log.info("Getting the encoder %s. This happens once.", name)
    try:
        folder = snapshot_download(
            name,
            revision=REVISIONS.get(name),
            allow_patterns=[*MODEL_FILES, POOLING_FILE],
            # The defaults are public, so the hub need not learn whose account asks for it.
            token=False if name in REVISIONS else None,
        )
        return Path(str(folder))
    except Exception as error:  # the hub passes on whatever its HTTP client raises
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise ModelError(f"Cannot download the encoder {name}: {cause}.", WAYS_OUT) from error


def _build(source: Path, target: Path) -> None:
    import ml_dtypes  # noqa: F401 (teaches NumPy bfloat16)
    from safetensors import safe_open

    from shluk.encode.architectures import architecture_of

    config = json.loads((source / "config.json").read_bytes())
    cls_pooling = _uses_cls_pooling(source)
    fingerprint = _digest(source / "model.safetensors")
    adapter = dict(np.load(ADAPTER))
    # The adapter fits one set of weights. Any other encoder is used as it is.
    fits = adapter.pop("base") == fingerprint
    with safe_open(source / "model.safetensors", "np") as tensors:

        def weight(name: str) -> Array:
            return tensors.get_tensor(name).astype(np.float32)

        def adapted(name: str) -> Array:
            return with_adapter(name, weight(name), adapter)

        plain = architecture_of(config, weight, MAX_TOKENS)
        (target / "topics.onnx").write_bytes(plain.graph(cls_pooling))
        (target / "topics.fingerprint").write_text(fingerprint)
        if fits:
            graph = architecture_of(config, adapted, MAX_TOKENS).graph(cls_pooling)
            (target / "events.onnx").write_bytes(graph)
            (target / "events.fingerprint").write_text(f"{fingerprint}+{_adapter_digest()}")
        np.save(target / "positions.npy", plain.positions())
        np.save(target / "words.npy", tensors.get_tensor(plain.words).astype(np.float16))
    save_vocabulary(source / "tokenizer.json", target)


def with_adapter(name: str, weight: Array, adapter: Mapping[str, Array]) -> Array:
    """The weight of that name, with the adapter's change to it."""
    if f"{name}.down" not in adapter:
        return weight
    down, up = (adapter[f"{name}.{half}"].astype(np.float32) for half in ("down", "up"))
    return weight.astype(np.float32) + (down @ up).T


def _uses_cls_pooling(source: Path) -> bool:
    """Whether a text's vector is its first token's, as it is by default, and not the mean."""
    pooling = source / POOLING_FILE
    modes = json.loads(pooling.read_bytes()) if pooling.is_file() else {}
    if "pooling_mode_cls_token" in modes:
        return bool(modes["pooling_mode_cls_token"])
    return modes.get("pooling_mode", "cls") == "cls"
