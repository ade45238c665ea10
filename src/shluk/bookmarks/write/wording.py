"""Sentences that the terminal, Markdown and HTML outputs share."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime

from shluk.bookmarks.records import FOLDER_SEPARATOR, FolderPath, LeftOut, PlacedLink, SortedLinks
from shluk.progress import counted


def path_text(path: FolderPath) -> str:
    return FOLDER_SEPARATOR.join(name or "(no name)" for name in path) or "(no folder)"


def word_counts_text(words: Iterable[tuple[str, int]]) -> str:
    return ", ".join(f"{word} {count}" for word, count in words)


def left_out_counts(result: SortedLinks) -> dict[LeftOut, int]:
    return {why: count for why, count in result.original.left_out.items() if count > 0}


def balance(result: SortedLinks) -> dict[str, int]:
    merged = sum(link.merged for link in result.links)
    binned = sum(link.binned and not link.merged for link in result.links)
    return balance_of(len(result.links), len(result.tree.bookmarks), merged, binned)


def balance_of(total: int, written: int, merged: int, binned: int) -> dict[str, int]:
    counts = {"in": total, "written": written, "merged": merged}
    return counts | {"binned": binned} if binned else counts


def balance_text(counts: Mapping[str, int]) -> str:
    line = (
        f"{counted(counts['in'], 'link')} in = {counts['written']:,} written"
        f" + {counted(counts['merged'], 'merged duplicate')}"
    )
    return f"{line} + {counts['binned']:,} in the bin" if "binned" in counts else line


def balance_line(result: SortedLinks) -> str:
    """An account of every entry of the input: written, merged or left out."""
    line, left_out = balance_text(balance(result)), left_out_counts(result)
    if not left_out:
        return line
    others = ", ".join(
        f"{counted(count, 'entry', 'entries')} {why}" for why, count in left_out.items()
    )
    return f"{line}. Also in the input, and left there: {others}"


def own_folders_text(links: Sequence[PlacedLink]) -> str:
    filed = sum(link.bookmark.takes_links for link in links)
    return (
        f"You have {filed:,} of these {counted(len(links), 'link')} in folders of your own, "
        "which this sort replaces with new ones."
    )


def status_line(result: SortedLinks) -> str:
    counts = Counter(link.page.status for link in result.links if not link.binned)
    return ", ".join(f"{count:,} {status}" for status, count in counts.most_common())


def checked_time(link: PlacedLink) -> datetime | None:
    return datetime.fromtimestamp(link.page.checked, UTC) if link.page.checked else None
