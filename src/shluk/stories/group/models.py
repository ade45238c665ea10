"""Model files: a NumPy archive of arrays, one of which is a JSON header. Never a pickle."""

import json
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from shluk.arrays import Array
from shluk.errors import ModelError
from shluk.formats.write.output import replacing

FORMAT_VERSION = 2
_HEADER = "header.json"


@dataclass(frozen=True)
class Model:
    """What `shluk train` makes: JSON values and arrays."""

    method: str
    info: Mapping[str, Any]
    arrays: Mapping[str, Array]


def save_model(model: Model, path: Path) -> None:
    header = {"shluk_model": FORMAT_VERSION, "method": model.method, "info": model.info}
    encoded = np.frombuffer(json.dumps(header).encode(), dtype=np.uint8)
    with replacing(path) as draft, draft.open("wb") as file:
        np.savez(file, allow_pickle=False, **{_HEADER: encoded, **model.arrays})


def load_model(path: str | Path) -> Model:
    try:
        with np.load(path, allow_pickle=False) as archive:
            header = json.loads(archive[_HEADER].tobytes())
            if header["shluk_model"] > FORMAT_VERSION:
                raise ModelError(f"{path} was made by a newer shluk. Upgrade shluk.")
            arrays = {name: archive[name] for name in archive.files if name != _HEADER}
        if header["shluk_model"] == 1 and header["method"] == "linker":
            arrays |= _format_1_features()
        return Model(header["method"], header["info"], arrays)
    except OSError as error:
        raise ModelError(f"{path}: {error.strerror or error}.") from error
    except (ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise ModelError(f"{path} is damaged, or is not a model made by `shluk train`.") from error


def _format_1_features() -> dict[str, Array]:
    """The features of a linker in format 1, which had their order but not their names."""
    articles = """
        meaning ngrams.cosine title.cosine names.cosine places.cosine places.in_both numbers.cosine
        numbers.in_both ngrams.root language.same source.same length.low length.high time.unknown
        time.apart around.rank.low around.rank.high around.top1.low around.top1.high
        around.top4.low around.top4.high around.top12.low around.top12.high
        around.language_gap.low around.language_gap.high around.degree.low around.degree.high
        around.shared around.smoothed around.drift.low around.drift.high
    """
    fragments = f"""
        {articles} group.mean group.size.low group.size.high group.tightness.low
        group.tightness.high first.mean first.mean_of_scored first.share_scored first.strongest
        first.within.low first.within.high
    """
    confidence = """
        alone inside.mean_of_scored inside.best outside.best inside.mean group.size outside.total
        group.rival
    """
    networks = {"articles": articles, "fragments": fragments, "confidence": confidence}
    return {f"{name}.features": np.array(listed.split()) for name, listed in networks.items()}
