"""py3langid's model, unpacked once, since that takes longer than a small job."""

import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from shluk.errors import ShlukError
from shluk.paths import cache_folder

_PARTS = ("features", "priors", "classes", "moves", "rows", "outputs")


@cache
def identifier() -> Any:
    import numpy as np
    from py3langid import __version__, langid, modelio

    try:
        folder = _folder(__version__)
        parts: Any = [np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r")) for name in _PARTS]
    except (OSError, ValueError, EOFError, ShlukError):
        parts = list(map(np.asarray, modelio.load_model(langid.MODEL_DIR / langid.MODEL_FILE)))
        with suppress(OSError, ShlukError):  # a full disk costs time, never the run
            _save(parts, _folder(__version__))
    features, priors, classes, moves, rows, outputs = parts
    return langid.LanguageIdentifier(
        features,
        priors,
        classes.tolist(),
        memoryview(moves),
        memoryview(outputs),
        norm_probs=True,
        tk_row=rows.tolist(),
    )


def _folder(version: str) -> Path:
    return cache_folder() / "encoders" / f"languages-{version}"


def _save(parts: Any, folder: Path) -> None:
    import numpy as np

    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        for name, array in zip(_PARTS, parts, strict=True):
            np.save(draft := Path(scratch) / f"{name}.npy", array)
            draft.replace(folder / draft.name)
