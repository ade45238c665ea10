"""Ways to fill a library, and to look into it."""

import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import timedelta

from shluk import Library
from tests.samples import FAST, FIXTURES, news

VERSION_1 = FIXTURES / "library-1.db"


def story_ids(library):
    return {
        member.article.id: story.id
        for story in library.stories().stories
        for member in story.members
    }


def ids(*stories):
    return [article.id for article in news(*stories)]


def dump(library):
    with closing(sqlite3.connect(library.path)) as db:
        return list(db.iterdump())


def later(articles, days):
    return [
        replace(
            article,
            id=f"{article.id}+{days}",
            url=f"{article.url}+{days}",
            date=article.date + timedelta(days=days),
        )
        for article in articles
    ]


def opened(name="library.db", **options):
    return Library(name, method="ngrams", fetch=FAST, **options)


def stored(library):
    return sorted(
        (member.article for story in library.stories().stories for member in story.members),
        key=lambda a: a.title,
    )
