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
from shluk.formats.output import replacing

FORMAT_VERSION = 1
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
        return Model(header["method"], header["info"], arrays)
    except OSError as error:
        raise ModelError(f"{path}: {error.strerror or error}.") from error
    except (ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise ModelError(f"{path} is damaged, or is not a model made by `shluk train`.") from error
