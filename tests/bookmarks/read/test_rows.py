"""Links in tables, workbooks and home-made exports."""

import io
import json
from pathlib import Path

import openpyxl
import pytest

from shluk.bookmarks.read.documents import read_bookmarks
from shluk.errors import InputError
from tests.bookmarks.exports import TITLE, URL, saved
from tests.samples import links, read_rows, write


def test_the_balance_counts_what_was_no_link(run):
    rows = [{"url": URL}, {"title": "A note"}, {"url": f"{URL}/2", "is_deleted": True}]
    write("in.jsonl", "\n".join(map(json.dumps, rows)) + "\n{oops}")
    result = run("bookmarks", "in.jsonl", "--offline", "--method", "ngrams", "--out", "out.json")
    assert "1 entry unreadable, 1 entry without an address, 1 entry in the trash" in result.stdout
    assert "line 2 ('A note'): skipped" in result.stderr
    assert sum(json.loads(Path("out.json").read_text())["left_out"].values()) == 3


def test_every_note_column_is_kept_and_other_columns_are_named(caplog):
    (found,) = links(f"url,notes,comment,tag,Rating\n{URL},One,Two,food,5")
    assert (found.note, found.tags) == ("One\nTwo", ("food",))
    assert "not used: Rating." in caplog.text


def test_columns_can_be_chosen(run):
    write("in.csv", f"Kam;Co;Šuplík\n{URL};{TITLE};Jídlo")
    chosen = ["--column", "url=Kam", "--column", "title=Co", "--column", "folder=Šuplík"]
    run("bookmarks", "in.csv", *chosen, "--offline", "--method", "ngrams", "--out", "out.jsonl")
    assert [(r["url"], r["title"], r["was"]) for r in read_rows("out.jsonl")] == [
        (URL, TITLE, ["Jídlo"])
    ]


def test_a_linked_cell_gives_its_target():
    assert [b.url.rpartition("/")[2] for b in saved("hyperlinks.xlsx")] == [
        "soup",
        "apples",
        "trains",
    ]
    book, data = openpyxl.Workbook(), io.BytesIO()
    for row in (["Title"], [TITLE], [f'=HYPERLINK("{URL}/2","Two")']):
        book.active.append(row)
    book.active["A2"].hyperlink = URL
    book.save(data)
    assert [(b.url, b.title) for b in links(data.getvalue())] == [(URL, TITLE), (f"{URL}/2", "")]


@pytest.mark.parametrize(
    "header", ['"Account","Login","Password","Web Site"', "Titel,Name,Passwort,URL"]
)
def test_a_list_of_passwords_is_refused(header):
    with pytest.raises(InputError, match="holds passwords"):
        links(f"{header}\nBank,me,hush,https://bank.example/")


@pytest.mark.parametrize(
    "content",
    [
        json.dumps({"Food": [{"url": URL}], "Work": [{"url": f"{URL}/2"}]}),
        f'<all><folder name="Food"><bookmark url="{URL}"/></folder><folder name="Work"><bookmark url="{URL}/2"/></folder></all>',
        f'```json\n[{{"url": "{URL}", "folder": "Food"}},\n{{"url": "{URL}/2", "folder": "Work"}}]\n```',
        f"Folder,Address,Website\nFood,12 High Street,{URL}\nWork,,{URL}/2",
    ],
)
def test_home_made_exports_keep_their_folders(content):
    assert [(b.url, b.folder) for b in links(content)] == [
        (URL, ("Food",)),
        (f"{URL}/2", ("Work",)),
    ]


def test_a_sheet_of_links_needs_no_header_and_the_titles_link_comes_first():
    def read(rows, **linked):
        book, data = openpyxl.Workbook(), io.BytesIO()
        for row in rows:
            book.active.append(row)
        for cell, target in linked.items():
            book.active[cell].hyperlink = target
        book.save(data)
        return [(b.url, b.title) for b in links(data.getvalue())]

    assert read([[URL, TITLE]]) == [(URL, TITLE)]
    assert read([["Site", "Title"], ["Blog", TITLE]], A2="https://example.org/", B2=URL) == [
        (URL, TITLE)
    ]


@pytest.mark.parametrize(
    "content",
    [
        "https://a.example/x  Title\n\n# later\n- b.example\n",
        "My links\nTitle;URL\nTitle;https://a.example/x\n;https://b.example\n",
        '{"url":"https://a.example/x","title":"Title"}\n{"URL":"https://b.example"}',
    ],
)
def test_plain_lists_and_rows(content):
    assert [(b.url, b.title) for b in read_bookmarks(write("in", content)).bookmarks] == [
        ("https://a.example/x", "Title"),
        ("https://b.example", ""),
    ]
