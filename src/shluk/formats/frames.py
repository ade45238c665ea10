"""Which kind of frame a caller has given, so that she gets the same kind back."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class FrameKind:
    """What a result's frames take over from the input's."""

    library: str = ""
    # pandas aligns two frames by it.
    index: Any = field(default=None, compare=False)
