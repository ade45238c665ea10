"""Writes `shluk/keywords.py` from the settings' declarations. `make keywords` runs it."""

from collections import defaultdict
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import get_args, get_origin

from shluk.bookmarks.settings import BookmarkSettings
from shluk.config import Settings
from shluk.settings import declarations
from shluk.stories.settings import StorySettings

TARGET = Path(__file__).parent.parent / "src/shluk/keywords.py"
HEADER = '''"""Each call's keyword arguments, for type checkers. `make keywords` writes this from the settings."""

from collections.abc import Mapping, Sequence
from datetime import date
from pathlib import Path
from typing import Literal, TypedDict
'''
CALLS = {
    "Story": StorySettings.keywords("find_stories"),
    "Bookmark": BookmarkSettings.keywords("sort_bookmarks"),
    "Library": Settings.keywords("Library"),
    "Train": StorySettings.keywords("train"),
}
WIDER = {
    "since": "str | date",
    "until": "str | date",
    "encoder": "str | Path",
    "translate": "str | Mapping[str, object]",
}


def accepted(kind):
    """What a caller may give for a setting of this type."""
    if get_origin(kind) is tuple:
        return "str | Path | Sequence[str | Path]"
    if is_dataclass(kind):
        return "Mapping[str, object]"
    if any(map(is_dataclass, get_args(kind))):
        return "Mapping[str, object] | None"
    text = kind.__name__ if isinstance(kind, type) else str(kind)
    return text.replace("typing.", "").replace("collections.abc.", "").replace("'", '"')


def source():
    types = {field.name: field.type for field in fields(Settings)}
    by_calls = defaultdict(list)
    for name in declarations(Settings):
        calls = "".join(call for call, keywords in CALLS.items() if name in keywords)
        by_calls[calls].append(f"    {name}: {WIDER.get(name) or accepted(types[name])}\n")
    classes = [
        f"class _{calls}(TypedDict, total=False):\n{''.join(lines)}"
        for calls, lines in by_calls.items()
    ]
    for call in CALLS:
        parts = ", ".join(f"_{calls}" for calls in by_calls if call in calls)
        classes.append(f"class {call}Options({parts}): ...\n")
    classes.append("class Options(StoryOptions, BookmarkOptions, TrainOptions): ...\n")
    return "\n\n".join([HEADER, *classes])


if __name__ == "__main__":
    TARGET.write_text(source(), encoding="utf-8")
