"""Dossiers on the affairs of a fortnight that nothing was fitted to, and their time in a large library."""

import re
import shutil
import tempfile
from collections import Counter, defaultdict
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import numpy as np

import shluk
from benchmarks import datasets, fit_editor, fortnights, news_days
from benchmarks.library_use import add
from benchmarks.measure import timed
from benchmarks.tables import table
from shluk.buckets import by_key
from shluk.formats.write.serialise import markdown_text
from shluk.stories.appraise import model
from shluk.stories.write.dossier import FORMATS
from shluk.web.app import create_app

LEAST_EVENTS = 3
TIMED_ARTICLES = 2000


@contextmanager
def using_editor(path):
    try:
        with patch.object(model, "SHIPPED_EDITOR", path):
            model.shipped_editor.cache_clear(), model.shipped_terms.cache_clear()
            yield
    finally:
        model.shipped_editor.cache_clear(), model.shipped_terms.cache_clear()


def fit_without(data, days, path):
    """The shipped editor has seen most days that have labelled events, so one is fitted without these."""
    shutil.copy(model.SHIPPED_EDITOR, path)
    with (
        using_editor(path),
        patch.object(news_days, "HELD_OUT_MAY", (*news_days.HELD_OUT_MAY, *days)),
    ):
        fit_editor.main(data)


def events_by_affair(data, name):
    """The days' main events, each under the labelled affair that has most of its headlines."""
    days = (news_days.own_events()[day] for day in fortnights.days_of(name))
    events = [event for of_day in days for event in of_day[: news_days.MAIN_EVENTS]]
    for ids in map(set, fortnights.affairs(data, name).values()):
        if (
            len(own := [event for event in events if len(event & ids) > len(event) / 2])
            >= LEAST_EVENTS
        ):
            yield ids, own


def scores(data, name, library, lang):
    """For a reader of one language, on the affairs that best match the labelled ones."""
    rows = {row["id"]: row for row in fortnights.rows_of(data, name)}
    members = [(story, m.article) for story in library.stories().stories for m in story.members]
    affair_of = {article.guid: story.affair for story, article in members}
    headline_of = {article.guid: markdown_text(article.headline) for _, article in members}
    library.reading_language, found = lang, defaultdict(list)
    for ids, events in events_by_affair(data, name):
        dossier = library.dossier(Counter(map(affair_of.get, ids)).most_common(1)[0][0])
        page = "".join(FORMATS[".md"](dossier))
        found["length"].append(len(set(re.findall(r"\]\((http.*?)\)", page))))
        for event in events:
            langs = {rows[id_]["lang"] for id_ in event}
            if lang in langs:
                found["told"].append(any(headline_of.get(id_, "\0") in page for id_ in event))
            telling = [one for one in dossier.developments if one.line.member.article.guid in event]
            if telling:
                reports = {
                    line.member.article.guid for one in telling for line in one.reports.lines
                }
                found["counted"].append(len(reports & event) / len(event))
                found["false_skip"] += [other in langs for one in telling for other in one.skipped]
    told, skips = found["told"], f"{sum(found['false_skip'])} of {len(found['false_skip'])}"
    return (
        len(found["length"]),
        len(told),
        np.mean(told),
        max(found["length"]),
        np.mean(found["counted"]),
        skips,
    )


def dated_by_day(rows):
    return [row | {"date": row["date"][:10]} for row in rows]


def quality(data, editor):
    with using_editor(editor), shluk.Library(editor.with_suffix(".db")) as library:
        rows = fortnights.rows_of(data, fortnights.MAY)
        for _, of_day in sorted(by_key((datasets.day_of(row), row) for row in rows).items()):
            add(library, of_day)
        figures = [(lang, *scores(data, fortnights.MAY, library, lang)) for lang in ("en", "de")]
    with using_editor(editor), shluk.Library(editor.with_suffix(".archive.db")) as library:
        add(library, dated_by_day(rows))
        figures += [
            (f"{lang}, as an archive", *scores(data, fortnights.MAY, library, lang))
            for lang in ("en", "de")
        ]
    headings = (
        "Reader",
        "Affairs",
        "Events",
        "Told",
        "Most headlines",
        "Reports counted",
        "False “skipped”",
    )
    return table(headings, figures)


def speed(library):
    """The first dossier of a process loads the models, so it is not timed."""
    library.dossier("Ukraine")
    affair = min(library.affairs(limit=10), key=lambda one: abs(one.size - TIMED_ARTICLES))
    client, rows = create_app(library).test_client(), []
    for label, subject in (("An affair", affair.id), ("A query", "Israel")):
        seconds = timed(lambda subject=subject: library.dossier(subject))
        page = timed(lambda subject=subject: client.get("/dossier", query_string={"q": subject}))
        rows.append(
            (
                label,
                f"{len(library.dossier(subject).articles):,}",
                f"{seconds:.2f} s",
                f"{page:.2f} s",
            )
        )
    total = sum(library.publisher_counts().values())
    return table((f"Among {total:,} articles", "Articles", "In Python", "As a page"), rows)


def report(data):
    with tempfile.TemporaryDirectory() as scratch:
        editor = Path(scratch) / "editor.npz"
        fit_without(data, fortnights.days_of(fortnights.MAY), editor)
        with shluk.Library(Path(scratch) / "large.db") as library:
            add(library, datasets.stream(data))
            return f"{quality(data, editor)}\n{speed(library)}"
