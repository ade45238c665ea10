"""Rows that a program holds: pandas and Polars frames, and dicts."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from shluk.errors import InputError
from shluk.formats.frames import FrameKind
from shluk.formats.read.cells import Item, Items


class Frame(Protocol):
    @property
    def columns(self) -> Any: ...


@dataclass(frozen=True, repr=False)
class Rows:
    name: str
    items: Items
    kind: FrameKind = field(default_factory=FrameKind)

    def __repr__(self) -> str:
        return self.name


def as_inputs(given: Any) -> list[Any]:
    """One input or several, as a list in which each frame, and all dicts together, are `Rows`."""
    is_single = isinstance(given, str | bytes | Mapping) or not isinstance(given, Iterable)
    listed = [given] if is_single or _has_columns(given) else list(given)
    inputs, dicts = [], Rows("rows", Items(in_memory=True))
    for position, source in enumerate(listed):
        if not isinstance(source, Mapping):
            inputs.append(_frame_rows(source) if _has_columns(source) else source)
            continue
        if not dicts.items.found:
            inputs.append(dicts)
        row = {str(name): plain_value(value) for name, value in source.items()}
        dicts.items.found.append(Item(f"row {position}", row))
    return inputs


def no_input_error(given: object, position: int, record: str) -> InputError:
    return InputError(
        f"The input's row {position} is a {type(given).__name__}. Give a path, a frame, a dict or {record}."
    )


def frame_kind(inputs: Sequence[object]) -> FrameKind:
    """That of the only input, if it is a frame."""
    return inputs[0].kind if len(inputs) == 1 and isinstance(inputs[0], Rows) else FrameKind()


def plain_value(value: Any) -> Any:
    """In Python's own types, with None for every kind of missing value."""
    if isinstance(value, str):
        return value
    if hasattr(value, "as_py"):  # one of Arrow's
        value = value.as_py()
    if type(value).__name__ == "datetime64":
        value = value.astype("datetime64[us]")  # or it would turn into a bare number
    if hasattr(value, "tolist"):
        value = value.tolist()
    if type(value).__name__ == "NAType" or (not isinstance(value, list) and value != value):
        return None
    return list(value) if isinstance(value, tuple) else value


def _has_columns(value: object) -> bool:
    return hasattr(type(value), "columns")


def _frame_rows(native: Any) -> Rows:
    import narwhals

    try:
        frame = narwhals.from_native(native)
        frame = frame.collect() if isinstance(frame, narwhals.LazyFrame) else frame
    except (TypeError, narwhals.exceptions.NarwhalsError) as error:
        raise InputError(f"The frame cannot be read: {error}") from error
    names = list(map(str, frame.columns))
    columns = (map(plain_value, column.to_list()) for column in frame.iter_columns())
    found = [
        Item(f"row {position}", dict(zip(names, values, strict=True)))
        for position, values in enumerate(zip(*columns, strict=True))
    ]
    kind = FrameKind(str(frame.implementation), narwhals.maybe_get_index(frame))
    return Rows("frame", Items(found, in_memory=True), kind)
