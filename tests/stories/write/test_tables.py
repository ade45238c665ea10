"""The workbook, and its tables as CSV."""

import csv
import io
from dataclasses import replace
from datetime import datetime
from pathlib import Path

import openpyxl
import pytest

import shluk
from tests import mornings
from tests.library.helpers import opened
from tests.samples import articles, gather
from tests.web_client import client_of

ARTICLES = mornings.articles()
COPY = replace(ARTICLES[0], id="007", source="Mirror", url="", date=ARTICLES[1].date)


def sheets_of(source):
    book = openpyxl.load_workbook(source)
    assert not [cell for sheet in book for row in sheet for cell in row if cell.data_type == "f"]
    tables = {sheet.title: list(sheet.values) for sheet in book}
    return {
        name: [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]
        for name, rows in tables.items()
    }


def csv_rows(text):
    return list(csv.DictReader(text.removeprefix("\ufeff").splitlines()))


@pytest.fixture
def result():
    return shluk.find_stories([*ARTICLES, COPY], method="ngrams")


def test_every_sheet_adds_up_to_all_articles(result):
    shluk.write_stories(result, "news.xlsx")
    sheets = sheets_of("news.xlsx")
    assert len(sheets["Articles"]) == len(ARTICLES) + 1
    for name in ("Affairs", "Stories", "Counts"):
        assert sum(row["articles"] for row in sheets[name]) == len(ARTICLES) + 1
    assert sum(row["texts"] for row in sheets["Counts"]) == len(ARTICLES)


def test_dates_are_dates_and_text_stays_text(result):
    shluk.write_stories(result, "news.xlsx")
    sheets = sheets_of("news.xlsx")
    rows = {row["id"]: row for row in sheets["Articles"]}
    assert rows["007"]["copy_of"] == "dam-Post"
    assert rows["closing-Post"]["date"] == datetime(2024, 6, 4, 8)
    assert rows["opening-Listy"]["title"] == "=SUM(1) quiz of the week li"
    assert sheets["Counts"][0]["day"] == datetime(2024, 6, 2)


def test_a_workbook_reads_back_as_its_articles_and_is_no_input_by_accident(result):
    Path("out").mkdir()
    shluk.write_stories(result, "out/news.xlsx")
    for table in ("affairs", "stories", "articles", "counts", "blind-spots"):
        shluk.write_stories(result, f"out/{table}.csv", table=table)
    read = articles(Path("out/news.xlsx").read_bytes())
    assert sorted(a.title for a in read) == sorted(a.title for a in [*ARTICLES, COPY])
    assert not any(harvest.articles for harvest in gather("out"))


def test_a_librarys_counts_keep_to_the_time_in_the_command_and_the_web_app(run):
    with opened() as library:
        library.add(ARTICLES)
    run(
        "export", "--table", "counts", "--since", "24h", "--out", "n.csv", "--library", library.path
    )
    written, client = Path("n.csv").read_text(encoding="utf-8"), client_of(library.path)
    assert sum(int(row["articles"]) for row in csv_rows(written)) == 11
    assert csv_rows(client.get("/export/stories.csv?since=24h&table=counts").text) == csv_rows(
        written
    )
    sheets = sheets_of(io.BytesIO(client.get("/export/stories.xlsx?since=24h").data))
    assert sum(row["articles_in_time"] for row in sheets["Stories"]) == 11
    assert {"about": "since", "value": "2024-06-03T08:00:00Z"} in sheets["About"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--table", "counts"], "needs --out"),
        (["--table", "counts", "--out", "a.xlsx"], "holds all"),
        (["--table", "totals", "--out", "a.csv"], "There are: affairs"),
    ],
)
def test_a_table_that_cannot_be_written_is_refused_first(run, options, cause):
    assert cause in run("stories", "missing.csv", *options, status=2).stderr
