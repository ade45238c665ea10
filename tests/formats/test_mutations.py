"""A damaged file of any format ends in a result or a clear error."""

import bz2
import gzip
import json
import plistlib
import random
from contextlib import suppress

import cramjam
import pytest

from shluk.bookmarks.read.collect import read_collection
from shluk.bookmarks.write.netscape import netscape
from shluk.errors import InputError
from shluk.paths import DEMO_BOOKMARKS, PACKAGED
from tests.bookmarks import exports as bookmark_exports
from tests.samples import FILES, PRESS, gather, write, zipped
from tests.stories import exports as news_exports
from tests.stories.read.press import files as press_files

URL = "https://example.org/a"
FIREFOX = {"guid": "root________", "children": [{"title": "F", "children": [{"uri": URL, "title": "A", "tags": "x", "dateAdded": 1, "annos": [{"name": "n"}]}]}]}  # fmt: skip
SAFARI = {"Children": [{"Title": "F", "Children": [{"URLString": URL, "URIDictionary": {"title": "A"}, "ReadingList": {}}]}]}  # fmt: skip
JSON_FEED = {"version": "https://jsonfeed.org/version/1", "title": "F", "items": [{"id": 1, "title": "A", "url": "/a", "date_published": "2024-01-01"}]}  # fmt: skip
FIREFOX_JSON = json.dumps(FIREFOX).encode()
DOCUMENTS = {
    "Firefox": FIREFOX,
    "JSON Feed": JSON_FEED,
    "XBEL": f'<xbel><folder><title>F</title><bookmark href="{URL}"><title>A</title></bookmark></folder></xbel>',
    "JSON Lines": f'{{"title": "A", "url": "{URL}"}}\n{{"title": "B", "entities": [{{"id": 1}}]}}',
    "Netscape": DEMO_BOOKMARKS.read_bytes()[:2000],
    "OPML": (PACKAGED / "starter.opml").read_bytes(),
    "binary plist": plistlib.dumps(SAFARI, fmt=plistlib.FMT_BINARY),
    "XML plist": plistlib.dumps(SAFARI),
    "jsonlz4": b"mozLz40\0" + bytes(cramjam.lz4.compress_block(FIREFOX_JSON)),
    "gzip": gzip.compress(FIREFOX_JSON, mtime=0),
    "bz2": bz2.compress(FIREFOX_JSON),
    "ZIP": zipped(a_json=FIREFOX_JSON, b_csv=f"title,url\nA,{URL}"),
    **{
        name: entry[0]
        for name, entry in (news_exports.SERVICES | bookmark_exports.SERVICES).items()
    },
    **{file.name: file.read_bytes() for file in sorted([*FILES.rglob("*.*"), *PRESS.iterdir()])},
    "mail": press_files.mail("Ferry strike", "Crews walked out.", html="<p>Crews walked out.</p>"),
    "WARC": b"".join(press_files.crawl(2)),
    "packed WARC": b"".join(gzip.compress(record, mtime=0) for record in press_files.crawl(2)),
    "packed mailbox": gzip.compress(press_files.mailbox(2), mtime=0),
}
SPLINTERS = [*(bytes([byte]) for byte in b'\0\xff\n"<>&[]{},;:/%'), b"9" * 5000, b"[" * 2000, b"<a>" * 2000, b"\\ud83d", b"http://["]  # fmt: skip
VALUES = [
    None,
    True,
    -1,
    1e400,
    "",
    "\ud83d",
    "http://[",
    "9" * 5000,
    [],
    [[]],
    [None, 1],
    {},
    {"a": {}},
]


def damaged_bytes(data, draw):
    for _ in range(draw.randint(1, 3)):
        start = draw.randrange(len(data) + 1)
        end = start + draw.choice([0, 1, 1, 10, len(data)])
        patch = draw.choice([b"", draw.randbytes(1), data[start:end] * 2, draw.choice(SPLINTERS)])
        data = data[:start] + patch + data[end:]
    return data


def wrongly_typed(value, draw):
    if draw.random() < 0.08:
        return draw.choice(VALUES)
    if isinstance(value, dict):
        return {key: wrongly_typed(part, draw) for key, part in value.items()}
    if isinstance(value, list):
        return [wrongly_typed(part, draw) for part in value]
    return value


def mutations(document, draw, rounds):
    data = document if isinstance(document, str | bytes) else json.dumps(document)
    data = data.encode() if isinstance(data, str) else data
    for _ in range(rounds):
        yield damaged_bytes(data, draw)
        with suppress(ValueError):
            yield json.dumps(wrongly_typed(json.loads(data), draw)).encode()


@pytest.mark.parametrize("rounds", [4, pytest.param(40, marks=pytest.mark.slow)])
@pytest.mark.parametrize("name", DOCUMENTS)
def test_a_damaged_file_gives_a_result_or_an_error_that_names_it(name, rounds):
    for data in mutations(DOCUMENTS[name], random.Random(name), rounds):
        path = write("specimen", data)
        for harvest in gather(path, offline=True):
            for article in harvest.articles:
                assert "\ud83d" not in article.guid + article.content + article.source + article.url
        try:
            written = "".join(netscape(read_collection(path)))
        except InputError as error:
            assert str(error).startswith("specimen"), data
        else:
            assert "<A HREF=" in written
