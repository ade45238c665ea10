"""What to tell someone who is about to import the written HTML into a browser.

The facts are those of Firefox's BookmarkHTMLUtils and of Chromium's bookmark parser and
ProfileWriter. Safari's importer is not public.
"""

from collections.abc import Iterator
from urllib.parse import urlsplit

from shluk.bookmarks.records import Bookmark, Collection
from shluk.bookmarks.write.nesting import nested
from shluk.progress import counted, first_few
from shluk.text.clean import one_line

MOST_NAMED = 10
SHOWN_TITLE_CHARACTERS = 60
SHOWN_ADDRESS_CHARACTERS = 80
_FIREFOX_LONGEST_ADDRESS = 65_536


def import_steps(tree: Collection, before: str) -> list[str]:
    """The steps of a safe import, with what this tree would lose in one.

    `before` is the name of the file that holds the tree as it was.
    """
    steps = [
        "Back up first. In Firefox: Manage Bookmarks, Import and Backup, Backup. Restore, in the same "
        "menu, brings that back exactly. In Chrome and its kin: quit, and copy every file of the "
        "profile with Bookmarks in its name; putting them back restores them only while sync is off.",
        "Import. Firefox (Import and Backup, Import Bookmarks from HTML) puts all of it under the "
        "Bookmarks Menu, the toolbar's folder too. Chrome (the bookmark manager's menu, Import "
        'bookmarks) puts it in a folder "Imported" on the bookmarks bar, unless that bar is empty. '
        "In Safari, use the File menu's Import.",
        "Not imported: Chrome drops notes, tags and keywords, and Firefox notes. Neither keeps private "
        "and to-read marks. The file itself holds them all.",
        *_links_dropped(tree),
        _line_breaks_text(tree),
        "Then compare. An import only adds, so your old folders are still there. Remove them only "
        "when you have a backup and have seen that the new ones are whole. With sync on, that "
        "removes them on your other devices too.",
        f"Undo: remove the imported folders, or restore the backup. {before} also holds your tree "
        "as it was, but importing it is subject to all of the above.",
        "To do without an import in Chrome and Firefox, run: shluk extension. It moves your links "
        "in place, with a preview and undo.",
    ]
    return list(filter(None, steps))


def split_tags_text(tree: Collection) -> str:
    """A warning about the tags that hold a comma, if there are any."""
    tags = sorted({tag for link in tree.bookmarks for tag in link.tags if "," in tag})
    if not tags:
        return ""
    named = first_few((f'"{tag}"' for tag in tags), MOST_NAMED)
    return f"shluk reads these tags back whole, but a browser splits them at the comma: {named}."


def _links_dropped(tree: Collection) -> Iterator[str]:
    for browser, why_dropped in (("Chrome", _why_chrome_drops), ("Firefox", _why_firefox_drops)):
        dropped = [(link, cause) for link in tree.bookmarks if (cause := why_dropped(link))]
        if dropped:
            named = "; ".join(f"{_link_text(link)} ({cause})" for link, cause in dropped)
            yield f"{browser} would not import {counted(len(dropped), 'link')}, so keep the old: {named}."


def _why_chrome_drops(link: Bookmark) -> str:
    scheme = _scheme(link.url)
    extra = dict(link.extra)
    if extra.get("post_data"):
        return "it sends a form"
    if link.keyword and ("%s" in link.url or "%25s" in link.url):
        return "it becomes a search engine"
    if extra.get("feedurl"):
        return "a live bookmark, which some versions drop"
    if scheme in ("place", "wyciwyg"):
        return "a query of Firefox's own"
    if scheme in ("about", "chrome") and link.url != "about:blank":
        return "a browser's own page, dropped unless Chrome has it too"
    return "" if scheme else "no whole address"


def _why_firefox_drops(link: Bookmark) -> str:
    if len(link.url) > _FIREFOX_LONGEST_ADDRESS:
        return "too long an address"
    return "" if _scheme(link.url) else "no whole address"


def _line_breaks_text(tree: Collection) -> str:
    folders = [node.folder.path[-1] for node in nested(tree).descendants()]
    titles = [link.title for link in tree.bookmarks]
    broken = [name for name in folders + titles if "\n" in name]
    if not broken:
        return ""
    named = first_few(map(one_line, broken), MOST_NAMED)
    return f"Chrome shows a line break as &#10; in: {named}."


def _scheme(url: str) -> str:
    try:
        return urlsplit(url.strip()).scheme
    except ValueError:
        return ""


def _link_text(link: Bookmark) -> str:
    address = link.url
    if len(address) > SHOWN_ADDRESS_CHARACTERS:
        address = f"{address[:SHOWN_ADDRESS_CHARACTERS]}…"
    return one_line(f"{link.title[:SHOWN_TITLE_CHARACTERS]} <{address}>")
