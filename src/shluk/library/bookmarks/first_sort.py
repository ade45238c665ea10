"""The settings that shaped a library's bookmark folders, and what a later run may still ask for."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from shluk.bookmarks.folders.kept import kept_folders
from shluk.bookmarks.folders.texts import texts_of, with_languages
from shluk.bookmarks.folders.tree import filed_tree
from shluk.bookmarks.folders.vectors import DEFAULT_METHOD, THESIS_METHODS
from shluk.bookmarks.records import Collection, is_unsorted
from shluk.bookmarks.settings import BookmarkSettings
from shluk.errors import UsageError
from shluk.library.records import SavedBookmarks
from shluk.progress import log
from shluk.settings import shaping
from shluk.text.languages import main_language


def first_sort_values(given: BookmarkSettings) -> dict[str, object]:
    """What to remember. It always has `lang`, which tells it from a library that kept nothing."""
    return {"lang": "", **given.to_remember("folders")}


def as_in_first_sort(settings: BookmarkSettings, saved: SavedBookmarks) -> BookmarkSettings:
    """`settings` with all that shapes folders as it was then, whatever has been given since."""
    defaults = {name: getattr(BookmarkSettings(), name) for name in shaping(settings, "folders")}
    unshaped = replace(settings, **defaults, given=settings.given - defaults.keys())
    return unshaped.with_remembered(saved.first_sort, "folders")


def first_method(saved: SavedBookmarks) -> str:
    """The method of the first sort, if the library knows it."""
    return str(saved.first_sort.get("method") or DEFAULT_METHOD) if _is_known(saved) else ""


def refuse_changes(
    path: Path, saved: SavedBookmarks, given: BookmarkSettings, names: Iterable[str], adding: bool
) -> None:
    """Refuse those of these settings that were given, and differ from the first sort's."""
    # The encoder and n-grams also file the new links of a later export.
    method_has_work = adding and given.method not in THESIS_METHODS
    for name in names:
        if _differs(saved, given, name) and not (name == "method" and method_has_work):
            raise UsageError(
                f"--{name} shapes the first sort, and the links in {path} have "
                "their folders already. Leave it out, or sort into another library."
            )


def check_later_export(
    path: Path, saved: SavedBookmarks, given: BookmarkSettings, export: Collection
) -> None:
    refuse_changes(path, saved, given, ["folders", "strategy", "method"], adding=True)
    if _differs(saved, given, "lang"):  # no error, as it is the reader's language for news too
        log.info("The folders keep the language of the first sort.")
    for name in given.keep:
        if name not in saved.first_sort.get("keep", ()):
            _refuse_keeping_sorted_folder(saved, export, name)


def _refuse_keeping_sorted_folder(saved: SavedBookmarks, export: Collection, name: str) -> None:
    tree = filed_tree(saved.original, saved.links, saved.staying)
    kept = kept_folders(Collection(export.entries + tree.entries), [name])
    if any(link.bookmark.folder in kept and link.folder not in kept for link in saved.links):
        raise UsageError(
            f"--keep {name}: the library has already sorted that folder's links into others."
        )


def _is_known(saved: SavedBookmarks) -> bool:
    return "lang" in saved.first_sort


def _differs(saved: SavedBookmarks, given: BookmarkSettings, name: str) -> bool:
    if not saved.links or not given.is_given(name):
        return False
    if not _is_known(saved):  # then only the number of folders can be told from the result
        made = {link.folder for link in saved.links if link.folder != link.bookmark.folder}
        return name == "folders" and given.folders != sum(not is_unsorted(path) for path in made)
    if name == "lang" and not saved.first_sort["lang"]:
        texts = with_languages(
            texts_of(saved.original.bookmarks, [link.page for link in saved.links])
        )
        return given.lang != main_language(text.lang for text in texts)
    then = BookmarkSettings().with_remembered(saved.first_sort, "folders")
    return bool(getattr(given, name) != getattr(then, name))
