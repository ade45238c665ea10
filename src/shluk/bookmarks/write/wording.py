"""Sentences that the terminal, Markdown and HTML outputs share."""

from collections import Counter

from shluk.bookmarks.records import BookmarkResult, FolderPath
from shluk.progress import counted


def path_text(path: FolderPath) -> str:
    return " › ".join(name or "(no name)" for name in path) or "(no folder)"


def balance_line(result: BookmarkResult) -> str:
    merged = sum(link.merged for link in result.links)
    line = (
        f"{counted(len(result.links), 'link')} in = {len(result.tree.bookmarks):,} written"
        f" + {counted(merged, 'merged duplicate')}"
    )
    left_out = (+result.original.left_out).items()
    others = ", ".join(f"{counted(count, 'entry', 'entries')} {why}" for why, count in left_out)
    return f"{line}. Also in the input, and left there: {others}" if others else line


def status_line(result: BookmarkResult) -> str:
    counts = Counter(link.page.status for link in result.links)
    return ", ".join(f"{count:,} {status}" for status, count in counts.most_common())
