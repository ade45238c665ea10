"""Uploading, browsing, tidying and downloading bookmarks."""

import math
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

from flask import Blueprint, request, url_for
from flask.typing import ResponseReturnValue

from shluk.bookmarks.records import BookmarkResult, FolderPath, PlacedLink
from shluk.bookmarks.write.files import FORMATS, link_json, result_json
from shluk.bookmarks.write.nesting import nested
from shluk.bookmarks.write.netscape import netscape
from shluk.bookmarks.write.wording import balance_line
from shluk.errors import UsageError
from shluk.fetch.records import Status
from shluk.formats.cells import list_cell
from shluk.formats.serialise import to_json
from shluk.library.bookmarks.editing import LinkName
from shluk.library.library import Library, LibraryOptions
from shluk.progress import counted
from shluk.text.clean import one_line
from shluk.web.context import (
    answer_change,
    answer_view,
    download,
    in_background,
    library,
    page_number,
    route,
    upload,
)

views = Blueprint("bookmarks", __name__)
PAGE = 150
UNASKED = (Status.NOT_FETCHED, Status.PRIVATE)


@route(views, "/bookmarks")
def browse() -> ResponseReturnValue:
    result = library().bookmarks.result(with_words=False)
    tree, asked = nested(result.tree), request.args.get("folder")
    folders = list(tree.descendants())
    first = next((node.folder.path for node in folders if node.links and not node.folder.root), ())
    path = first if asked is None else list_cell(asked)
    query, view = request.args.get("q", "").strip(), request.args.get("view", "")
    links = library().bookmarks.numbered_search(query) if query else _listed(result, view, path)
    page = min(page_number(), max(math.ceil(len(links) / PAGE), 1))
    return answer_view(
        "bookmarks.html",
        lambda: {"links": _numbered_json(links)} if query else result_json(result),
        result=result,
        tree=tree,
        folders=folders,
        path=None if query or view else path,
        query=query,
        view=view,
        count=len(links),
        links=list(links.items())[(page - 1) * PAGE : page * PAGE],
        more=len(links) > page * PAGE,
        page=page,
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
            "links": _numbered_json(troubled),
            "duplicates": result_json(result)["duplicates"],
        },
        result=result,
        troubled=troubled,
        duplicates=[
            (same.kind, own)
            for same, own in zip(result.duplicates, written, strict=True)
            if len(own) > 1
        ],
        was_checked=any(
            link.page.checked or link.page.status not in UNASKED for link in result.links
        ),
    )


@route(views, "/bookmarks/upload", "POST")
def add() -> ResponseReturnValue:
    on_disk, fetching = upload(), bool(request.form.get("fetch"))
    options: LibraryOptions = {"file_new": True} if request.form.get("file_new") else {}

    def task(own: Library) -> Iterator[str]:
        with on_disk() as path:
            yield f"From titles: {balance_line(own.bookmarks.add(path, download=False))}."
        if fetching:
            yield from _check(own, refresh=False)

    return in_background("Sorting by titles", task, url_for(".browse"), **options)


@route(views, "/bookmarks/check", "POST")
def check() -> ResponseReturnValue:
    return in_background("Downloading pages", partial(_check, refresh=True), url_for(".review"))


@route(views, "/bookmarks/move", "POST")
def move() -> ResponseReturnValue:
    form = request.form
    source, new = (
        list_cell(form["folder"]) if "folder" in form else None,
        one_line(form.get("new", "")),
    )
    target = (*list_cell(form.get("to")), new) if new else _target()
    return _back(
        library().bookmarks.move(_chosen(), target, source), target if source is None else source
    )


@route(views, "/bookmarks/remove", "POST")
def remove() -> ResponseReturnValue:
    return _back(library().bookmarks.remove(_chosen()))


@route(views, "/bookmarks/restore", "POST")
def restore() -> ResponseReturnValue:
    return _back(library().bookmarks.restore(_chosen()))


@route(views, "/bookmarks/archive", "POST")
def archive() -> ResponseReturnValue:
    return _back(library().bookmarks.archive(_chosen()))


@route(views, "/bookmarks/keep-one", "POST")
def keep_one() -> ResponseReturnValue:
    return _back(library().bookmarks.keep_one(request.form.getlist("link", type=int)))


@route(views, "/bookmarks/undo", "POST")
def undo() -> ResponseReturnValue:
    undone = library().bookmarks.undo(request.form.get("edit", type=int))
    return _back(f"Undone: {undone.description}")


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


def _listed(result: BookmarkResult, view: str, path: FolderPath) -> dict[int, PlacedLink]:
    """By number, in order of title: the links of the bin, the new ones, or those of a folder."""

    def belongs(link: PlacedLink) -> bool:
        if view == "bin":
            return link.binned and not link.merged
        return link.is_written and (link.is_new if view == "new" else link.folder == path)

    chosen = (pair for pair in enumerate(result.links) if belongs(pair[1]))
    return dict(sorted(chosen, key=lambda pair: pair[1].title.casefold()))


def _numbered_json(links: Mapping[int, PlacedLink]) -> list[dict[str, Any]]:
    return [link_json(link) | {"number": number} for number, link in links.items()]


def _check(own: Library, refresh: bool) -> Iterator[str]:
    asked = own.bookmarks.check(refresh=refresh)
    if own.settings.offline:
        yield "No page was asked for, since shluk is set to work offline."
        return
    total = len(own.bookmarks.result(with_words=False).tree.bookmarks)
    troubled = sum(link.needs_review for link in asked)
    text = f"Checked {len(asked):,} of {counted(total, 'link')} just now: {troubled:,} dead or unreachable."
    if len(asked) < total:
        text += " The others are private, skipped, no web pages" + (
            " or put off." if refresh else ", or were checked lately."
        )
    yield text


def _chosen() -> list[LinkName]:
    chosen: list[LinkName] = [*request.form.getlist("link", type=int), *request.form.getlist("url")]
    if not chosen:
        raise UsageError("Choose at least one link.")
    return chosen


def _folder() -> FolderPath:
    return list_cell(request.form.get("folder"))


def _target() -> FolderPath:
    """The top level must be asked for, as [], so that no slip leads there."""
    if not request.form.get("to", "").strip():
        raise UsageError("Choose a folder first.")
    return list_cell(request.form["to"])


def _folder_moved(new_path: FolderPath, merge: bool) -> ResponseReturnValue:
    edit = library().bookmarks.move_folder(_folder(), new_path, merge=merge)
    return answer_change(f"{edit}.", url_for(".browse", folder=to_json(new_path)))


def _back(edit: str, path: FolderPath | None = None) -> ResponseReturnValue:
    """To the very page that the form was on, or else to a folder."""
    back = request.form.get("back", "")
    if not back.startswith(url_for(".browse")) or not back.isprintable():
        back = url_for(".browse", folder=None if path is None else to_json(path))
    return answer_change(f"{edit}.", back)
