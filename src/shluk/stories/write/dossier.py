"""A dossier in every output format."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from shluk.buckets import by_key
from shluk.formats.write.html import Templates
from shluk.formats.write.serialise import to_json
from shluk.stories.dossier.records import Development, Dossier, Portion, Step, Tally
from shluk.stories.write import dossier_wording
from shluk.stories.write.briefing import line_json
from shluk.stories.write.dossier_prose import dossier_markdown
from shluk.stories.write.files import translations_json
from shluk.stories.write.pages import translated, translating, write_page
from shluk.stories.write.wording import joined
from shluk.text.zones import zone_name


def write_dossier(dossier: Dossier, path: str | Path) -> None:
    """Write a dossier to a file, in the format that its suffix names."""
    write_page(dossier, Path(path), FORMATS)


def dossier_json(dossier: Dossier) -> dict[str, Any]:
    """Each figure is the list of its articles' ids."""
    subject, origin = dossier.subject, dossier.subject.origin
    return {
        "kind": subject.kind,
        "subject": subject.key,
        "title": subject.title,
        "origin": {"id": origin.id, "title": origin.title} if origin else None,
        "filters": dossier.filters,
        "developments": list(map(_development_json, dossier.developments)),
        "zone": zone_name() or None,
        "unit": dossier.unit,
        "coverage": list(map(_step_json, dossier.steps)),
        "languages": {
            lang: _portion_json(portion)
            | {"words": {word: _ids(tally) for word, tally in dossier.words[lang].items()}}
            for lang, portion in dossier.languages.items()
        },
        "names": [
            {
                "name": one.name,
                "spellings": one.spellings,
                "query": one.query,
                "articles": _ids(one.texts),
            }
            for one in dossier.names
        ],
        "publishers": [
            {"name": one.name, "articles": _ids(one.texts), "first": _ids(one.firsts)}
            for one in dossier.publishers
        ],
        "articles": [
            line_json(line) | {"copy_of": line.member.copy_of or None}
            for line in dossier.articles.lines
        ],
        **translations_json(translated(dossier, dossier_html).translations),
    }


def _development_json(development: Development) -> dict[str, Any]:
    return line_json(development.line) | {
        "number": development.number,
        "reports": _ids(development.reports),
        "versions": {lang: line_json(line) for lang, line in development.versions.items()},
        "skipped": development.skipped,
    }


def _step_json(step: Step) -> dict[str, Any]:
    return {
        "first": str(step.first),
        "last": str(step.last),
        "developments": step.marks,
        "languages": {lang: _portion_json(portion) for lang, portion in step.languages.items()},
    }


def _portion_json(portion: Portion) -> dict[str, Any]:
    share = portion.share and round(portion.share, 4)
    return {"articles": _ids(portion.texts), "output": portion.output, "share": share}


def _ids(tally: Tally) -> list[str]:
    return [line.member.article.id for line in tally.lines]


@translating
def dossier_html(dossier: Dossier) -> list[str]:
    """One list holds every article. Styles alone show the part of it that a figure leads to."""
    tallies = [tally for tally in dossier.tallies() if tally]
    anchors = {tally.key: f"f{number}" for number, tally in enumerate(tallies)}
    classes = by_key((id_, anchors[tally.key]) for tally in tallies for id_ in _ids(tally))
    values = {"dossier": dossier, "tallies": tallies, "anchors": anchors, "classes": classes}
    return [DOSSIER_TEMPLATES.render("dossier_report.html", **values)]


DOSSIER_TEMPLATES = Templates(Path(__file__).parent / "templates", [dossier_wording, joined])
FORMATS: dict[str, Callable[[Dossier], Iterable[str]]] = {
    ".md": dossier_markdown,
    ".html": dossier_html,
    ".json": lambda dossier: [to_json(dossier_json(dossier)) + "\n"],
}
