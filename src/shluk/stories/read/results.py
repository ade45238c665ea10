"""Telling the stories that shluk wrote from the news in the same folder."""

import re

from shluk.formats.maker import START_BYTES, is_made_by_shluk

# Data holds nothing but its documented keys, so their order is what says who made it.
_CSV_STARTS = [
    "id story story_title",
    "id title affair affair_title",
    "id title stories articles",
    "day lang publisher articles texts",
]
_JSON_STARTS = [
    "id story story_title",
    "method feeds",
    "since until articles now",
    "kind subject title origin",
]


def is_result(data: bytes) -> bool:
    start = data[:START_BYTES].decode(errors="replace")
    if start.startswith("{"):
        keys, known = re.findall(r'"(\w+)": ', start), _JSON_STARTS
    else:
        keys, known = re.findall(r"\w+", start.partition("\n")[0]), _CSV_STARTS
    return is_made_by_shluk(data) or any(keys[: len(k)] == k for k in map(str.split, known))
