"""Small inputs, and ways to look at results."""

import io
import json
import zipfile
from datetime import UTC, datetime
from pathlib import Path

import shluk
from shluk import Article, load_settings
from shluk.bookmarks.read.collect import read_collection
from shluk.stories.read.collect import collect

PACKAGED = Path(shluk.__file__).parent / "data"
DEMO_NEWS, DEMO_BOOKMARKS = PACKAGED / "demo_news.jsonl", PACKAGED / "demo_bookmarks.html"
FIXTURES = Path(__file__).parent / "fixtures"
# The demo's first 60 articles, which their addresses mark as invented.
SAMPLE_NEWS = FIXTURES / "two_days.jsonl"
NEWS = [json.loads(line) for line in SAMPLE_NEWS.read_text(encoding="utf-8").splitlines()]
FILES = FIXTURES / "files"
PRESS = FIXTURES / "press"
NOW = datetime(2025, 1, 1, tzinfo=UTC)
FAST = {"host_interval_seconds": 0}
NO_MODEL_OFFLINE = ["--offline", "--method", "ngrams"]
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


def zipped(**members):
    """Double underscores in a name stand for a slash, and the last single one for its dot."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(".".join(name.replace("__", "/").rsplit("_", 1)), content)
    return data.getvalue()


def gather(*inputs, **options):
    return collect(inputs, load_settings(**{"fetch": FAST, **options}), NOW)


def articles(content, **options):
    return gather(write("news", content), **options)[0].articles


def links(content, name="links"):
    return read_collection(write(name, content)).bookmarks
