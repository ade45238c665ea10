"""Rows as a pandas or Polars frame."""

from collections.abc import Iterable, Mapping, Sequence
from importlib.util import find_spec
from typing import Any

from shluk.errors import UsageError
from shluk.formats.frames import FrameKind

_LIBRARIES = ("pandas", "polars", "pyarrow")


def to_frame(columns: Sequence[str], rows: Iterable[Mapping[str, Any]], kind: FrameKind) -> Any:
    import narwhals

    wanted = [kind.library] if kind.library else _LIBRARIES[:2]
    if not (
        library := next((name for name in wanted if name in _LIBRARIES and find_spec(name)), "")
    ):
        raise UsageError(
            f"A frame needs one of {', '.join(_LIBRARIES)} to be installed and chosen."
        )
    listed = list(rows)
    values = {name: [row.get(name) for row in listed] for name in columns}
    backend = narwhals.Implementation.from_string(library)
    frame = narwhals.from_dict(values, backend=backend).to_native()  # type: ignore[arg-type]
    return frame.set_axis(kind.index) if library == "pandas" and kind.index is not None else frame
