"""Rows as people save them."""

import gzip
import tracemalloc
from datetime import UTC, datetime

import openpyxl
import pytest

from shluk.errors import InputError
from shluk.formats.read import files
from shluk.formats.read.files import MAX_BYTES, read_bytes
from shluk.stories.read.documents import read_articles
from tests.samples import write

EXPECTED = [
    ("1", "Požár, v Brně", "cs", datetime(2024, 6, 23, tzinfo=UTC)),
    ("2", "Flood", "en", datetime(2024, 6, 3, tzinfo=UTC)),
]


def read(content):
    found = read_articles("in", files.read_bytes(write("in", content))).articles
    return [(article.guid, article.title, article.lang, article.date) for article in found]


@pytest.mark.parametrize(
    "content",
    [
        'id,title,lang,date\n1,"Požár, v Brně",cs,2024-06-23\n2,Flood,en,2024-06-03\n',
        "News of June\r\n\r\nGUID; Title ;Language;Date\r\n1;Požár, v Brně;CZ;23.6.2024\r\n;;;\r\n2;Flood;en-GB;3.6.2024",
        "id\ttitle\tlang\tdate\n1\tPožár, v Brně\tCzech\t6/23/2024\n2\tFlood\teng\t6/3/2024\n".encode(
            "utf-16"
        ),
        '{"id":1,"Title":"Požár, v Brně","lang":"cs","date":"2024-06-23"}\n\n{"id":2.0,"title":"Flood","lang":"en","date":"3 Jun 2024"}',
        gzip.compress(
            '\ufeff[{"id":1,"title":"Požár, v Brně","lang":"cs","date":"23/06/2024"},{"id":2,"title":"Flood","lang":"en","date":"03/06/2024"}]'.encode()
        ),
    ],
)
def test_every_spelling_reads_the_same(content):
    assert read(content) == EXPECTED


def test_a_workbook_reads_the_same(tmp_path):
    book = openpyxl.Workbook()
    for row in [
        ["June"],
        [],
        ["ID", "Title", "Lang", "Date"],
        *([int(i), t, lang, d.replace(tzinfo=None)] for i, t, lang, d in EXPECTED),
    ]:
        book.active.append(row)
    book.save(tmp_path / "news.xlsx")
    assert read((tmp_path / "news.xlsx").read_bytes()) == EXPECTED


@pytest.mark.parametrize(
    ("content", "titles", "notice"),
    [
        (
            '{"title":"A"}\n{"title": oops\n{"title":"C"}',
            ["A", "C"],
            "line 2: skipped, not valid JSON",
        ),
        ('title,lang\n"A,en\nB,en\n', ["A,en", "B"], "line 2: a quotation mark"),
        (
            "title,date\nA,01/02/2024\n",
            ["A"],
            "line 2: '01/02/2024' may start with the day or the month",
        ),
    ],
)
def test_a_bad_row_is_named_and_costs_no_other(content, titles, notice, caplog):
    assert [row[1] for row in read(content)] == titles
    assert notice in caplog.text


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("a,b\n1,2", "no header"),
        (b"\x1f\x8bbroken", "damaged"),
        (b"PK\x03\x04x", "damaged"),
        ("[" * 100_000, "nested"),
        ('{"a": 1}', "no row has a title"),
    ],
)
def test_an_unreadable_file_names_its_cause(content, cause):
    with pytest.raises(InputError, match=f"in: .*{cause}"):
        read(content)


def test_the_size_limit_holds_after_unpacking(monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 2**20)
    with pytest.raises(InputError, match="limit of 1 MB"):
        read(gzip.compress(b"title\n" + b"a" * 2**21))


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_small_file_is_read_without_reserving_the_size_limit(pack):
    path = write("small.csv", pack(b"title\nFerry crews strike"))
    tracemalloc.start()
    try:
        assert read_bytes(path) == b"title\nFerry crews strike"
        assert tracemalloc.get_traced_memory()[1] < MAX_BYTES / 100
    finally:
        tracemalloc.stop()
