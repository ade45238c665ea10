"""Dossiers, and the articles behind their figures. An affair's page is its dossier."""

from flask import Blueprint, jsonify, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.utils import secure_filename

from shluk.errors import NotFoundError
from shluk.library.reports.dossier import as_subject
from shluk.stories.dossier.records import Dossier
from shluk.stories.filters import Filters
from shluk.stories.write.dossier import FORMATS, dossier_html, dossier_json
from shluk.stories.write.files import affair_json
from shluk.stories.write.pages import translated
from shluk.web.answers import LONGEST_NAMED_QUERY, answer_view, download, route
from shluk.web.context import by_words, filters, library
from shluk.web.page_helpers import here_with, query_address
from shluk.web.problems import explaining_in

views = Blueprint("dossiers", __name__)


@route(views, "/dossier")
@explaining_in("dossier.html")
def dossier() -> ResponseReturnValue:
    made = translated(_dossier(request.args.get("q", "")), dossier_html)
    return answer_view("dossier.html", lambda: dossier_json(made), dossier=made)


@views.get("/affairs/<affair_id>")
@explaining_in("dossier.html")
def affair(affair_id: str) -> ResponseReturnValue:
    if (current := library().affair_id(affair_id)) != affair_id:
        # Not a permanent redirect, since a merge can be undone.
        return redirect(here_with(url_for(".affair", affair_id=current)).rstrip("?"))
    return render_template("dossier.html", dossier=translated(_dossier(affair_id), dossier_html))


@views.get("/api/affairs/<affair_id>")
def affair_data(affair_id: str) -> ResponseReturnValue:
    return jsonify(affair_json(library().affair(affair_id)))


@views.get("/dossier/articles")
def articles() -> ResponseReturnValue:
    made, key = _dossier(request.args.get("q", "")), request.args.get("figure")
    if not (tally := next((tally for tally in made.tallies() if tally.key == key), None)):
        raise NotFoundError("The dossier has changed, and no longer has that figure. Reload it.")
    return render_template("dossier_articles.html", dossier=made, tally=tally)


@views.get("/export/dossier.<suffix>")
def export(suffix: str) -> ResponseReturnValue:
    made = _dossier(request.args.get("q", ""))
    name = secure_filename(f"dossier {made.title[:LONGEST_NAMED_QUERY]}.{suffix}")
    return download(name, FORMATS, lambda: made)


def dossier_address(query: str, chosen: Filters | None = None, words: bool = False) -> str:
    return query_address("/dossier", as_subject(query), chosen or Filters(), words)


def _dossier(subject: str) -> Dossier:
    return library().dossier(
        subject, filters(), request.args.get("top", type=int), words=by_words()
    )
