"""Uploading, browsing, tidying and downloading bookmarks."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

from flask import Blueprint, jsonify, render_template, request, url_for
from flask.typing import ResponseReturnValue

from shluk.bookmarks.folders.piles import Pile
from shluk.bookmarks.records import FolderPath, PlacedLink
from shluk.bookmarks.result import BookmarkResult
from shluk.bookmarks.write.files import FORMATS, link_json, result_json
from shluk.bookmarks.write.netscape import netscape
from shluk.bookmarks.write.wording import balance_line
from shluk.errors import UsageError
from shluk.fetch.records import Status
from shluk.formats.read.cells import list_cell
from shluk.formats.write.serialise import to_json
from shluk.keywords import LibraryOptions
from shluk.library.bookmarks.editor import FOLDER_ID, LinkName
from shluk.library.library import Library
from shluk.progress import counted
from shluk.text.addresses import site_of
from shluk.text.clean import one_line
from shluk.web.answers import answer_change, answer_view, download, in_background, route, wants_json
from shluk.web.context import library, page_number, upload

views = Blueprint("bookmarks", __name__)
PAGE = 150
PILES = 10
TOP_LEVEL = "[]"
NUMBER = re.compile(r"[0-9]{1,15}")
UNASKED = (Status.NOT_FETCHED, Status.PRIVATE)


@route(views, "/bookmarks")
def browse() -> ResponseReturnValue:
    bookmarks, query = library().bookmarks, request.args.get("q", "").strip()
    found = bookmarks.numbered_search(query) if query else {}
    hits = {number: link for number, link in found.items() if not link.binned}
    folder_ids = bookmarks.folder_ids()
    if wants_json() and query:
        return jsonify(links=_numbered_json(hits))
    if wants_json():
        return jsonify(_whole_json(bookmarks.result(with_words=False), folder_ids))
    overview, asked, view = (
        bookmarks.overview(),
        request.args.get("folder"),
        request.args.get("view", ""),
    )
    folders = list(overview.tree.descendants())
    made = (node for node in folders if node.folder.path[bool(node.folder.root) :])
    first = next((node.folder.path for node in made if node.links), ())
    path = first if asked is None else list_cell(asked)
    listed = list(hits.values()) if query else bookmarks.listed(view, path)
    page = min(page_number(), max(math.ceil(len(listed) / PAGE), 1))
    ids, start = [link.id for link in listed], (page - 1) * PAGE
    shown = bookmarks.links_with(ids[start : start + PAGE])
    titles = {link.title for link in shown}
    return render_template(
        "bookmarks.html",
        overview=overview,
        folder_ids=folder_ids | {(): TOP_LEVEL},
        folders=folders,
        path=None if query or view else path,
        query=query,
        view=view,
        count=len(ids),
        found_in_bin=len(found) - len(hits),
        links=shown,
        on_other_pages=ids[:start] + ids[start + PAGE :],
        look_alikes=Counter((one.title, site_of(one.url)) for one in listed if one.title in titles),
        more=len(ids) > page * PAGE,
        page=page,
    )


@views.get("/bookmarks/download")
def downloads() -> ResponseReturnValue:
    result = library().bookmarks.result(with_words=False)
    return render_template("bookmarks_download.html", result=result)


@route(views, "/bookmarks/unsorted")
def unsorted() -> ResponseReturnValue:
    found = library().bookmarks.piles(PILES + 1, (page_number() - 1) * PILES)
    piles, more = found[:PILES], len(found) > PILES
    return answer_view(
        "unsorted.html",
        lambda: {"groups": list(map(_pile_json, piles)), "more": more},
        piles=piles,
        more=more,
        folder_ids=library().bookmarks.folder_ids(),
    )


@route(views, "/bookmarks/review")
def review() -> ResponseReturnValue:
    result = library().bookmarks.result(with_words=False)
    troubled = {number: link for number, link in enumerate(result.links) if link.needs_review}
    # Entries with the very same address have mostly been merged already.
    written = (
        [number for number in same.links if result.links[number].is_written]
        for same in result.duplicates
    )
    return answer_view(
        "review.html",
        lambda: {
            "links": _numbered_json({n: link for n, link in troubled.items() if not link.kept}),
            "duplicates": result_json(result)["duplicates"],
        },
        result=result,
        troubled=[link for link in troubled.values() if not link.kept],
        kept=[link for link in troubled.values() if link.kept],
        last_edit=_last_edit(),
        sites=library().bookmarks.sites_to_check(result.links),
        duplicates=[
            (same.kind, numbers)
            for same, numbers in zip(result.duplicates, written, strict=True)
            if len(numbers) > 1
        ],
        was_checked=any(
            link.page.checked or link.page.status not in UNASKED for link in result.links
        ),
    )


@route(views, "/bookmarks/upload", "POST")
def add() -> ResponseReturnValue:
    on_disk, fetching = upload(), bool(request.form.get("fetch"))
    options: LibraryOptions = {"file_new": True} if request.form.get("file_new") else {}

    def task(opened: Library) -> Iterator[str]:
        with on_disk() as path:
            yield f"From titles: {balance_line(opened.bookmarks.add(path, download=False))}."
        if fetching:
            yield from _check(opened, refresh=False)

    return in_background("Sorting by titles", task, url_for(".browse"), fetching, **options)


@route(views, "/bookmarks/keep-folders", "POST")
def keep_folders() -> ResponseReturnValue:
    return in_background(
        "Filing the loose links",
        lambda opened: [f"{opened.bookmarks.keep_own_folders()}."],
        url_for(".browse"),
    )


@route(views, "/bookmarks/check", "POST")
def check() -> ResponseReturnValue:
    refresh = not request.form.get("unchecked")
    then = url_for(".review" if refresh else ".browse")
    return in_background(
        "Downloading pages", partial(_check, refresh=refresh), then, stoppable=True
    )


@route(views, "/bookmarks/move", "POST")
def move() -> ResponseReturnValue:
    # A suggestion's button names its own link and folder, whatever is ticked.
    link, _, suggested = request.form.get("suggested", "").partition(" ")
    if suggested:
        return _back(library().bookmarks.move([link], _folder_named(suggested)))
    source = _folder() if "folder" in request.form else None
    new = one_line(request.form.get("new", ""))
    parent = "to" if request.form.get("to") else "top"
    target = (*_folder(parent), new) if new else _target()
    edit = library().bookmarks.move(_chosen(), target, source, keep=bool(request.form.get("keep")))
    return _back(edit, target if source is None else source)


@route(views, "/bookmarks/remove", "POST")
def remove() -> ResponseReturnValue:
    return _back(library().bookmarks.remove(_chosen()))


@route(views, "/bookmarks/restore", "POST")
def restore() -> ResponseReturnValue:
    return _back(library().bookmarks.restore(_chosen()))


@route(views, "/bookmarks/archive", "POST")
def archive() -> ResponseReturnValue:
    chosen = _chosen()
    if wants_json():
        return _back(library().bookmarks.archive(chosen))
    return in_background(
        "Asking the Wayback Machine",
        lambda opened: [f"{opened.bookmarks.archive(chosen)}."],
        url_for(".review"),
        stoppable=True,
    )


@route(views, "/bookmarks/keep", "POST")
def keep() -> ResponseReturnValue:
    return _back(library().bookmarks.keep(_chosen()))


@route(views, "/bookmarks/keep-one", "POST")
def keep_one() -> ResponseReturnValue:
    return _back(library().bookmarks.keep_one(_chosen(), among=_links_in("among")))


@route(views, "/bookmarks/undo", "POST")
def undo() -> ResponseReturnValue:
    undone = library().bookmarks.undo(request.form.get("edit", type=int))
    edit = f"Undone: {undone.description}"
    # The folder that was in view may have its old name again.
    for path, folder_id in library().bookmarks.folder_ids().items():
        if folder_id == request.form.get("shown") and to_json(path) != request.form.get("path"):
            return answer_change(f"{edit}.", url_for(".browse", folder=to_json(path)))
    return _back(edit)


@route(views, "/bookmarks/start-over", "POST")
def start_over() -> ResponseReturnValue:
    return _back(library().bookmarks.start_over())


@route(views, "/bookmarks/rename", "POST")
def rename() -> ResponseReturnValue:
    name = one_line(request.form.get("name", ""))
    return _folder_moved((*_folder()[:-1], name), merge=False)


@route(views, "/bookmarks/merge", "POST")
def merge() -> ResponseReturnValue:
    return _folder_moved(_target(), merge=True)


@route(views, "/bookmarks/nest", "POST")
def nest() -> ResponseReturnValue:
    return _folder_moved(_target() + _folder()[-1:], merge=False)


@views.get("/export/sorted.<suffix>")
def export(suffix: str) -> ResponseReturnValue:
    return download(f"sorted.{suffix}", FORMATS, library().bookmarks.result)


@views.get("/export/sorted.before.html")
def export_original() -> ResponseReturnValue:
    return download(
        "sorted.before.html",
        {".html": netscape},
        lambda: library().bookmarks.result(with_words=False).original,
    )


def _numbered_json(links: Mapping[int, PlacedLink]) -> list[dict[str, Any]]:
    return [link_json(link) | {"number": number, "id": link.id} for number, link in links.items()]


def _pile_json(pile: Pile) -> dict[str, Any]:
    links = [link_json(link) | {"id": link.id} for link in pile.links]
    return {"links": links, "folders": pile.folders, "new_folder": pile.new_folder or None}


def _whole_json(result: BookmarkResult, folder_ids: Mapping[FolderPath, str]) -> dict[str, Any]:
    whole = result_json(result)
    whole["folders"] = [
        folder | {"id": folder_ids.get(folder["path"])} for folder in whole["folders"]
    ]
    whole["links"] = [
        row | {"id": link.id} for row, link in zip(whole["links"], result.links, strict=True)
    ]
    return whole


def _check(opened: Library, refresh: bool) -> Iterator[str]:
    asked = opened.bookmarks.check(refresh=refresh, unchecked_only=not refresh)
    if opened.settings.offline:
        yield "No page was asked for, since shluk is set to work offline."
        return
    total = len(opened.bookmarks.result(with_words=False).tree.bookmarks)
    troubled = sum(link.needs_review for link in asked)
    text = f"Checked {len(asked):,} of {counted(total, 'link')} just now: {troubled:,} dead or unreachable."
    if len(asked) < total:
        text += " The others are private, skipped, no web pages" + (
            " or put off." if refresh else ", or were checked before."
        )
    yield text


def _last_edit() -> int:
    return next((edit.number for edit in library().bookmarks.edits()), 0)


def _chosen() -> list[LinkName]:
    # The review ticks links by itself, and some of those may have been mended since.
    if request.form.get("after_edit", type=int) not in (None, _last_edit()):
        raise UsageError("The collection has changed since that page was made, so load it again.")
    chosen = [*_links_in("link"), *request.form.getlist("url")]
    if not chosen:
        raise UsageError("Choose at least one link.")
    return chosen


def _links_in(field: str) -> list[LinkName]:
    """Ids, which the pages send, or numbers. One value may hold several."""
    names = " ".join(request.form.getlist(field)).split()
    return [int(name) if NUMBER.fullmatch(name) else name for name in names]


def _folder(field: str = "folder") -> FolderPath:
    """By its id, which the pages send, or its path."""
    return _folder_named(request.form.get(field, ""))


def _folder_named(given: str) -> FolderPath:
    return library().bookmarks.folder_path(
        given if FOLDER_ID.fullmatch(given) else list_cell(given)
    )


def _target() -> FolderPath:
    """The top level must be asked for, as [], so that no slip leads there."""
    if not request.form.get("to", "").strip():
        raise UsageError("Choose a folder first.")
    return _folder("to")


def _folder_moved(new_path: FolderPath, merge: bool) -> ResponseReturnValue:
    edit = library().bookmarks.move_folder(_folder(), new_path, merge=merge)
    return answer_change(f"{edit}.", url_for(".browse", folder=to_json(new_path)))


def _back(edit: str, path: FolderPath | None = None) -> ResponseReturnValue:
    """To the very page that the form was on, or else to a folder."""
    back = request.form.get("back", "")
    if not back.startswith(url_for(".browse")) or not back.isprintable():
        back = url_for(".browse", folder=None if path is None else to_json(path))
    return answer_change(f"{edit}.", back)
