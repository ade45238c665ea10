"""Uploading, browsing, tidying and downloading bookmarks."""

from collections.abc import Iterator

from flask import Blueprint, request, url_for
from flask.typing import ResponseReturnValue

from shluk.bookmarks.records import FolderPath
from shluk.bookmarks.write.files import FORMATS, link_json, result_json
from shluk.bookmarks.write.nesting import nested
from shluk.bookmarks.write.netscape import netscape
from shluk.bookmarks.write.wording import balance_line, path_text
from shluk.errors import UsageError
from shluk.formats.cells import list_cell
from shluk.formats.serialise import to_json
from shluk.library.library import Library, LibraryOptions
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


@route(views, "/bookmarks")
def browse() -> ResponseReturnValue:
    result = library().bookmarks.result(with_words=False)
    tree, asked = nested(result.tree), request.args.get("folder")
    folders = list(tree.descendants())
    first = next((node.folder.path for node in folders if node.links and not node.folder.root), ())
    path = first if asked is None else list_cell(asked)
    links = sorted(
        (link for link in result.links if link.folder == path and not link.merged),
        key=lambda link: link.title.casefold(),
    )
    start = (page_number() - 1) * PAGE
    return answer_view(
        "bookmarks.html",
        lambda: result_json(result),
        result=result,
        tree=tree,
        folders=folders,
        path=path,
        links=links[start : start + PAGE],
        more=len(links) > start + PAGE,
        page=page_number(),
    )


@route(views, "/bookmarks/review")
def review() -> ResponseReturnValue:
    result = library().bookmarks.result(with_words=False)
    return answer_view(
        "review.html",
        lambda: {
            "links": [link_json(link) for link in result.to_review],
            "duplicates": result_json(result)["duplicates"],
        },
        result=result,
        troubled=result.to_review,
    )


@route(views, "/bookmarks/upload", "POST")
def add() -> ResponseReturnValue:
    on_disk, fetching = upload(), bool(request.form.get("fetch"))
    options: LibraryOptions = {"file_new": True} if request.form.get("file_new") else {}

    def task(own: Library) -> Iterator[str]:
        with on_disk() as path:
            yield f"From titles: {balance_line(own.bookmarks.add(path, download=False))}."
        if fetching:
            yield from _check(own)

    return in_background("Sorting by titles", task, url_for(".browse"), **options)


@route(views, "/bookmarks/check", "POST")
def check() -> ResponseReturnValue:
    return in_background("Downloading pages", _check, url_for(".review"))


@route(views, "/bookmarks/move", "POST")
def move() -> ResponseReturnValue:
    form = request.form
    source, target = list_cell(form["folder"]) if "folder" in form else None, _target()
    if not (urls := form.getlist("url")):
        raise UsageError("Choose at least one link.")
    if new := one_line(form.get("new", "")):
        target = (*target, new)
    library().bookmarks.move(urls, target, source)
    return _done(f"Moved to {path_text(target)}.", target if source is None else source)


@route(views, "/bookmarks/rename", "POST")
def rename() -> ResponseReturnValue:
    path = list_cell(request.form.get("folder"))
    return _folder_moved(path, (*path[:-1], one_line(request.form.get("name", ""))), "Renamed to")


@route(views, "/bookmarks/merge", "POST")
def merge() -> ResponseReturnValue:
    return _folder_moved(list_cell(request.form.get("folder")), _target(), "Merged into")


@route(views, "/bookmarks/nest", "POST")
def nest() -> ResponseReturnValue:
    path = list_cell(request.form.get("folder"))
    return _folder_moved(path, _target() + path[-1:], "Moved to")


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


def _check(own: Library) -> Iterator[str]:
    own.bookmarks.check()
    if own.settings.offline:
        yield "No page was asked for, since shluk is set to work offline."
    else:
        yield "The pages were checked."


def _target() -> FolderPath:
    return list_cell(request.form.get("to"))


def _folder_moved(path: FolderPath, new_path: FolderPath, verb: str) -> ResponseReturnValue:
    library().bookmarks.move_folder(path, new_path)
    return _done(f"{verb} {path_text(new_path)}.", new_path)


def _done(message: str, path: FolderPath) -> ResponseReturnValue:
    return answer_change(message, url_for(".browse", folder=to_json(path)))
