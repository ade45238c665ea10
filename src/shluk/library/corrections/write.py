"""Corrections as JSON, and the corrected stories as gold labels."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from shluk.formats.write.output import write_file
from shluk.formats.write.serialise import csv_lines, json_lines, writer_for
from shluk.library.records import Correction
from shluk.stories.records import Article
from shluk.stories.write.rows import article_json

GOLD_COLUMNS = ("id", "story", "lang", "date", "title", "text", "url", "source")


def correction_json(correction: Correction) -> dict[str, Any]:
    return asdict(correction) | {"made": correction.made.isoformat()}


def write_gold(labelled: Sequence[tuple[Article, str]], path: Path) -> None:
    rows = (
        {**article_json(article), "text": article.text, "story": story}
        for article, story in labelled
    )
    formats: dict[str, Any] = {
        ".jsonl": json_lines,
        ".csv": lambda rows: csv_lines(GOLD_COLUMNS, rows),
    }
    write_file(path, writer_for(path, formats)(rows))
