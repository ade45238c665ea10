"""Sorted bookmarks in every output format, their report, and the owner's tree as it was."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from shluk.bookmarks.records import Bookmark, PlacedLink, SortedLinks
from shluk.bookmarks.write.importing import split_tags_text
from shluk.bookmarks.write.nesting import nested
from shluk.bookmarks.write.netscape import netscape
from shluk.bookmarks.write.report import report_page
from shluk.bookmarks.write.wording import (
    balance,
    balance_line,
    checked_time,
    left_out_counts,
    path_text,
    word_counts_text,
)
from shluk.errors import UsageError
from shluk.fetch.records import Status
from shluk.formats.write.output import check_output, write_file
from shluk.formats.write.serialise import (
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

COLUMNS = ("url", "title", "folder", "was", "status", "score", "added", "modified")
HTML_SUFFIXES = (".html", ".htm")


def write_bookmarks(result: SortedLinks, path: str | Path) -> Path:
    """Write the result in the format that the suffix names, and the original tree beside it.

    Returns the path of the original tree.
    """
    target = Path(path)
    check_target(target, result.inputs)
    before = before_path(target)
    original = "".join(netscape(result.original))
    # An earlier file may be the only copy of an older filing.
    if before.is_file() and before.read_bytes() != original.encode():
        _keep_numbered_copy(before)
    write_file(before, [original])
    write_file(target, writer_for(target, FORMATS)(result))
    if target.suffix.lower() in HTML_SUFFIXES and (warning := split_tags_text(result.tree)):
        log.warning("%s", warning)
    return before


def _keep_numbered_copy(path: Path) -> None:
    numbered = (path.with_suffix(f".{number}.html") for number in itertools.count(1))
    copy = next(candidate for candidate in numbered if not candidate.exists())
    write_file(copy, [path.read_bytes().decode(errors="replace")])
    log.info("The earlier %s is kept as %s.", path.name, copy.name)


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


def write_report(result: SortedLinks, path: str | Path) -> None:
    target = Path(path)
    check_report(target, result.inputs)
    write_file(target, [report_page(result)])


def link_row(link: PlacedLink) -> dict[str, Any]:
    values = (
        link.url,
        link.title,
        list(link.folder),
        list(link.bookmark.folder),
        link.page.status,
        link.score,
        format_date(link.bookmark.added),
        format_date(link.bookmark.modified),
    )
    return dict(zip(COLUMNS, values, strict=True))


def link_json(link: PlacedLink) -> dict[str, Any]:
    saved = link.bookmark
    return {
        **link_row(link),
        "note": saved.note,
        "tags": saved.tags,
        "keyword": saved.keyword,
        "icon": saved.icon,
        "private": saved.private,
        "to_read": saved.to_read,
        "detail": link.page.detail,
        "checked": format_date(checked_time(link)),
        "merged": link.merged,
        "binned": link.binned,
        "new": link.is_new,
        "saved_url": saved.url,
        "suggestions": link.suggestions,
    }


def result_json(result: SortedLinks) -> dict[str, Any]:
    return {
        "method": result.method,
        "balance": balance(result),
        "left_out": left_out_counts(result),
        "folders": [
            {
                "path": node.folder.path,
                "size": node.size,
                "words": dict(result.top_words.get(node.folder.path, ())),
            }
            for node in nested(result.tree).descendants()
        ],
        "duplicates": [
            {"kind": duplicates.kind, "links": duplicates.links} for duplicates in result.duplicates
        ],
        "links": [link_json(link) for link in result.links],
    }


def _rows(result: SortedLinks) -> Iterator[dict[str, Any]]:
    return (link_row(link) for link in result.links if not link.binned)


def _markdown(result: SortedLinks) -> Iterator[str]:
    yield f"# Bookmarks\n\n{balance_line(result)}.\n"
    tree = nested(result.tree)
    statuses = {link.url: Status.OK if link.archived else link.page.status for link in result.links}
    for node in [tree, *tree.descendants()]:
        if not node.links:
            continue
        yield f"\n## {markdown_text(path_text(node.folder.path))}\n\n"
        if words := result.top_words.get(node.folder.path):
            yield f"{markdown_text(word_counts_text(words))}\n\n"
        for link in node.links:
            yield _markdown_item(link, statuses[link.url])


def _markdown_item(link: Bookmark, status: Status) -> str:
    parts = [markdown_link(link.title or link.url, link.url)]
    # Only a web address becomes a link, so any other would be lost behind its title.
    if link.title and link.url and not is_web(link.url):
        parts.append(markdown_text(link.url))
    if status.dead:
        parts.append(markdown_text(status))
    if link.note:
        parts.append(markdown_text(link.note))
    return f"- {' – '.join(parts)}\n"


FORMATS: dict[str, Callable[[SortedLinks], Iterable[str]]] = {
    ".html": lambda result: netscape(result.tree),
    ".htm": lambda result: netscape(result.tree),
    ".json": lambda result: [to_json(result_json(result), indent=1), "\n"],
    ".jsonl": lambda result: json_lines(_rows(result)),
    ".csv": lambda result: csv_lines(COLUMNS, _rows(result)),
    ".md": _markdown,
}
