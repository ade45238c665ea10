"""Sentences that the terminal, Markdown and HTML outputs share."""

from collections import Counter
from collections.abc import Iterable

from shluk.bookmarks.records import BookmarkResult, FolderPath, LeftOut
from shluk.progress import counted


def path_text(path: FolderPath) -> str:
    return " › ".join(name or "(no name)" for name in path) or "(no folder)"


def word_counts_text(words: Iterable[tuple[str, int]]) -> str:
    return ", ".join(f"{word} {count}" for word, count in words)


def left_out_counts(result: BookmarkResult) -> dict[LeftOut, int]:
    return {why: count for why, count in result.original.left_out.items() if count > 0}


def balance_line(result: BookmarkResult) -> str:
    """An account of every entry of the input: written, merged or left out."""
    merged = sum(link.merged for link in result.links)
    line = (
        f"{counted(len(result.links), 'link')} in = {len(result.tree.bookmarks):,} written"
        f" + {counted(merged, 'merged duplicate')}"
    )
    left_out = left_out_counts(result)
    if not left_out:
        return line
    others = ", ".join(
        f"{counted(count, 'entry', 'entries')} {why}" for why, count in left_out.items()
    )
    return f"{line}. Also in the input, and left there: {others}"


def status_line(result: BookmarkResult) -> str:
    counts = Counter(link.page.status for link in result.links)
    return ", ".join(f"{count:,} {status}" for status, count in counts.most_common())
