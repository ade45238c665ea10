"""Which column gives which field, and what is said of the rest."""

import json
from pathlib import Path

import pytest

from tests.samples import articles, gather, read_rows, write
from tests.stories.exports import ABOUT, ISO, facts


@pytest.mark.parametrize(
    ("table", "date", "source"),
    [
        ("title,publish_date,media_name\nA,2024-03-05 09:30:00,Post", ABOUT, "Post"),
        ("title,seendate,domain\nA,20240305T093000Z,post.example", ABOUT, "post.example"),
        ("title,time,date\nA,9:30,5.3.2024", ABOUT, ""),
        ("Title;Date;Time\nA;2024-03-05 00:00:00;09:30:00+00:00", ISO, ""),
        ("Titulek;Datum;Zdroj\nA;5. 3. 2024 9:30;Post", ABOUT, "Post"),
        ("title,date,source\nA,202403050930,\"{'id': None, 'name': 'Post'}\"", ABOUT, "Post"),
    ],
)
def test_common_column_names_are_understood(table, date, source):
    assert [facts(article) for article in articles(table)] == [("A", "", "", date, source)]


def test_one_notice_names_every_column_that_held_data_and_was_not_used(caplog):
    articles("title,Author,empty,,title,Vydáno\nA,Eva,,x,B,5.3.2024\nC,Jan,,,,")
    (notice,) = caplog.messages
    assert "not used: Author, column 4, title (2), Vydáno." in notice


def test_files_that_are_alike_share_their_notice(caplog):
    Path("in").mkdir()
    for name in "abc":
        write(f"in/{name}.json", json.dumps({"title": name, "votes": 3}))
    gather("in")
    assert caplog.messages == [
        f"{Path('in/a.json')} and 2 other files: columns not used: votes. --column FIELD=NAME picks a column."
    ]


def test_an_object_is_never_text(caplog):
    row = {
        "id": {"n": 1},
        "title": "A",
        "text": {"x": "y"},
        "source": {"rank": 2},
        "url": [{"k": 1}],
    }
    (article,) = articles(json.dumps([row]))
    assert article.guid == ""
    assert article.text == ""
    assert article.source == ""
    assert article.url == ""
    assert "not used: id, text, source, url." in caplog.text


def test_a_column_can_be_chosen(run):
    write("in.csv", "Zpráva;Vydáno;date\nPovodeň;5.3.2024;1.1.2020")
    options = ["in.csv", "--method", "ngrams", "--out", "out.jsonl"]
    assert "--column title=NAME" in run("stories", *options, status=1).stderr
    said = run("stories", *options, "--column", "title=zpráva", "--column", "date=Vydáno").stderr
    assert [(row["title"], row["date"]) for row in read_rows("out.jsonl")] == [
        ("Povodeň", "2024-03-05T00:00:00")
    ]
    assert "not used: date." in said


@pytest.mark.parametrize(
    ("choice", "cause"),
    [("date=Nope", "no such column"), ("colour=title", "no such field"), ("date", "FIELD=NAME")],
)
def test_a_wrong_choice_of_column_is_refused(run, choice, cause):
    table = write("in.csv", "title\nA")
    assert cause in run("stories", table, "--method", "ngrams", "--column", choice, status=2).stderr


def test_paragraphs_make_one_text_and_further_values_are_named(caplog):
    blocks = {
        "title": "A",
        "content": [{"type": "p", "text": "One."}, {"type": "p", "text": "Two."}],
    }
    listed = {"title": ["B", "C"], "text": ["One.", "Two."]}
    found = articles(json.dumps({"source": "Post", "articles": [blocks, listed]}))
    assert [(article.title, article.text) for article in found] == [
        ("A", "One. Two."),
        ("B", "One. Two."),
    ]
    assert "not used: title, content.type, source." in caplog.text
