"""Small inputs, and ways to look at results."""

import json
from datetime import datetime
from pathlib import Path

from shluk import Article
from shluk.disk import DEMO_NEWS

NEWS = [json.loads(line) for line in DEMO_NEWS.read_text(encoding="utf-8").splitlines()]
FAST = {"host_interval_seconds": 0}
PROSE = (
    "Sourdough needs flour, water, salt and patience. Feed the starter the evening before, mix the "
    "dough in the morning, fold it four times, and bake it in a covered pot until the crust is dark. "
)


def news(*stories):
    return [
        Article(
            **{key: row[key] for key in ("id", "title", "text", "lang", "url", "source")},
            date=datetime.fromisoformat(row["date"]),
        )
        for row in NEWS
        if not stories or row["story"] in stories
    ]


def partition(result):
    return {frozenset(member.article.id for member in story.members) for story in result.stories}


def gold_partition(*stories):
    names = stories or {row["story"] for row in NEWS}
    return {frozenset(row["id"] for row in NEWS if row["story"] == name) for name in names}


def write(name, content):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return Path(name)


def write_rows(name, rows):
    return write(name, "".join(json.dumps(row) + "\n" for row in rows))


def read_rows(name):
    return [json.loads(line) for line in Path(name).read_text(encoding="utf-8").split("\n") if line]


def item(title, **fields):
    return (
        f"<item><title>{title}</title>"
        + "".join(f"<{k}>{v}</{k}>" for k, v in fields.items())
        + "</item>"
    )


def rss(*items, head="<title>Wire</title>"):
    return (
        f'<?xml version="1.0"?><rss version="2.0"><channel>{head}{"".join(items)}</channel></rss>'
    )


def netscape(body):
    return f"<!DOCTYPE NETSCAPE-Bookmark-file-1>\n<TITLE>Bookmarks</TITLE>\n<H1>Bookmarks</H1>\n<DL><p>\n{body}\n</DL><p>\n"


def link(url, title="", attributes=""):
    return f'<DT><A HREF="{url}" {attributes}>{title}</A>\n'


def folder(name, *entries, attributes=""):
    return f"<DT><H3 {attributes}>{name}</H3>\n<DL><p>\n{''.join(entries)}</DL><p>\n"


def page(title, text=PROSE * 4, head=""):
    return f"<html><head>{head}<title>{title}</title></head><body><article><h1>{title}</h1><p>{text}</p></article></body></html>"
