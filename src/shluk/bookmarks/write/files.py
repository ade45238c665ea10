"""Sorted bookmarks in every output format, their report, and the owner's tree as it was."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from shluk.bookmarks.records import BookmarkResult, Placed
from shluk.bookmarks.write.html import BOOKMARK_TEMPLATES
from shluk.bookmarks.write.importing import split_tags_text
from shluk.bookmarks.write.nesting import nested
from shluk.bookmarks.write.netscape import netscape
from shluk.bookmarks.write.wording import balance_line, path_text
from shluk.errors import UsageError
from shluk.formats.output import check_output, write_text
from shluk.formats.serialise import (
    csv_lines,
    json_lines,
    markdown_link,
    markdown_text,
    to_json,
    writer_for,
)
from shluk.progress import log
from shluk.text.addresses import is_web
from shluk.text.dates import format_date

COLUMNS = ("url", "title", "folder", "was", "status", "score")
HTML_SUFFIXES = (".html", ".htm")


def write_bookmarks(result: BookmarkResult, path: str | Path) -> Path:
    """The suffix picks the format. Returns the path of the original tree, written beside it."""
    target = Path(path)
    check_target(target, result.inputs)
    before, original = before_path(target), "".join(netscape(result.original))
    if before.is_file() and before.read_bytes() != original.encode():
        # It may be the only copy of an older filing.
        names = (before.with_suffix(f".{number}.html") for number in itertools.count(1))
        kept = next(name for name in names if not name.exists())
        write_text(kept, [before.read_bytes().decode(errors="replace")])
        log.info("The earlier %s is kept as %s.", before.name, kept.name)
    write_text(before, [original])
    write_text(target, writer_for(target, FORMATS)(result))
    if target.suffix.lower() in HTML_SUFFIXES and (warning := split_tags_text(result.tree)):
        log.warning("%s", warning)
    return before


def before_path(target: Path) -> Path:
    return target.with_suffix(".before.html")


def check_target(target: Path, inputs: Sequence[object]) -> None:
    """Refuse, before any work is done, a file that `write_bookmarks` could not write."""
    writer_for(target, FORMATS)
    check_output(target, inputs)
    check_output(before_path(target), inputs)


def check_report(target: Path, inputs: Iterable[object]) -> None:
    if target.suffix.lower() not in HTML_SUFFIXES:
        raise UsageError(
            f"The report is a web page, so its name must end in .html, unlike {target}."
        )
    check_output(target, inputs)


def write_report(result: BookmarkResult, path: str | Path) -> None:
    check_report(Path(path), result.inputs)
    write_text(
        Path(path),
        [
            BOOKMARK_TEMPLATES.render(
                "bookmarks_report.html", result=result, tree=nested(result.tree)
            )
        ],
    )


def link_row(link: Placed) -> dict[str, Any]:
    values = (
        link.bookmark.url,
        link.title,
        list(link.folder),
        list(link.bookmark.folder),
        link.page.status,
        link.score,
    )
    return dict(zip(COLUMNS, values, strict=True))


def link_json(link: Placed) -> dict[str, Any]:
    saved = link.bookmark
    return {
        **link_row(link),
        **{
            name: getattr(saved, name)
            for name in ("note", "tags", "keyword", "icon", "private", "to_read")
        },
        "added": format_date(saved.added),
        "modified": format_date(saved.modified),
        "detail": link.page.detail,
        "merged": link.merged,
        "suggestions": link.suggestions,
    }


def result_json(result: BookmarkResult) -> dict[str, Any]:
    merged = sum(link.merged for link in result.links)
    return {
        "method": result.method,
        "balance": {
            "in": len(result.links),
            "written": len(result.tree.bookmarks),
            "merged": merged,
        },
        "left_out": dict(+result.original.left_out),
        "folders": [
            {
                "path": node.folder.path,
                "size": node.size,
                "words": dict(result.top_words.get(node.folder.path, ())),
            }
            for node in nested(result.tree).descendants()
        ],
        "duplicates": [{"kind": same.kind, "links": same.links} for same in result.duplicates],
        "links": [link_json(link) for link in result.links],
    }


def _markdown(result: BookmarkResult) -> Iterator[str]:
    yield f"# Bookmarks\n\n{balance_line(result)}.\n"
    tree, pages = nested(result.tree), {link.bookmark.url: link.page for link in result.links}
    for node in (node for node in [tree, *tree.descendants()] if node.links):
        words = ", ".join(
            f"{word} {count}" for word, count in result.top_words.get(node.folder.path, ())
        )
        yield (
            f"\n## {markdown_text(path_text(node.folder.path))}\n\n"
            + f"{markdown_text(words)}\n\n" * bool(words)
        )
        for link in node.links:
            status = pages[link.url].status
            remarks = [
                link.url * bool(link.title and not is_web(link.url)),
                status * status.dead,
                link.note,
            ]
            line = [
                markdown_link(link.title or link.url, link.url),
                *map(markdown_text, filter(None, remarks)),
            ]
            yield f"- {' – '.join(line)}\n"


FORMATS: dict[str, Callable[[BookmarkResult], Iterable[str]]] = {
    ".html": lambda result: netscape(result.tree),
    ".htm": lambda result: netscape(result.tree),
    ".json": lambda result: [to_json(result_json(result), indent=1), "\n"],
    ".jsonl": lambda result: json_lines(map(link_row, result.links)),
    ".csv": lambda result: csv_lines(COLUMNS, map(link_row, result.links)),
    ".md": _markdown,
}
