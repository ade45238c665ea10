"""Links in tables, workbooks and home-made exports."""

import io
import json
from pathlib import Path

import openpyxl
import pytest

from shluk.bookmarks.read.documents import read_bookmarks
from shluk.errors import InputError
from tests.bookmarks.exports import TITLE, URL, saved
from tests.samples import NO_MODEL_OFFLINE, links, read_rows, write


def test_the_balance_counts_what_was_no_link(run):
    rows = [{"url": URL}, {"title": "A note"}, {"url": f"{URL}/2", "is_deleted": True}]
    write("in.jsonl", "\n".join(map(json.dumps, rows)) + "\n{oops}")
    result = run("bookmarks", "in.jsonl", *NO_MODEL_OFFLINE, "--out", "out.json")
    assert "1 entry unreadable, 1 entry without an address, 1 entry in the trash" in result.stdout
    assert "line 2 ('A note'): skipped" in result.stderr
    assert sum(json.loads(Path("out.json").read_text(encoding="utf-8"))["left_out"].values()) == 3


def test_every_note_column_is_kept_and_other_columns_are_named(caplog):
    (found,) = links(f"url,notes,comment,tag,Rating\n{URL},One,Two,food,5")
    assert found.note == "One\nTwo"
    assert found.tags == ("food",)
    assert "not used: Rating." in caplog.text


def test_columns_can_be_chosen(run):
    write("in.csv", f"Kam;Co;Šuplík\n{URL};{TITLE};Jídlo")
    chosen = ["--column", "url=Kam", "--column", "title=Co", "--column", "folder=Šuplík"]
    run("bookmarks", "in.csv", *chosen, *NO_MODEL_OFFLINE, "--out", "out.jsonl")
    assert [(row["url"], row["title"], row["was"]) for row in read_rows("out.jsonl")] == [
        (URL, TITLE, ["Jídlo"])
    ]


def workbook_links(rows, **linked_cells):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    for cell, target in linked_cells.items():
        book.active[cell].hyperlink = target
    book.save(data)
    return [(bookmark.url, bookmark.title) for bookmark in links(data.getvalue())]


def test_a_saved_workbook_gives_the_targets_of_its_linked_cells():
    pages = [bookmark.url.rpartition("/")[2] for bookmark in saved("hyperlinks.xlsx")]
    assert pages == ["soup", "apples", "trains"]


def test_a_linked_cell_or_a_formula_gives_its_target():
    rows = [["Title"], [TITLE], [f'=HYPERLINK("{URL}/2","Two")']]
    assert workbook_links(rows, A2=URL) == [(URL, TITLE), (f"{URL}/2", "")]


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
    assert [(bookmark.url, bookmark.folder) for bookmark in links(content)] == [
        (URL, ("Food",)),
        (f"{URL}/2", ("Work",)),
    ]


def test_a_sheet_of_links_needs_no_header():
    assert workbook_links([[URL, TITLE]]) == [(URL, TITLE)]


def test_of_two_linked_cells_the_titles_comes_first():
    rows = [["Site", "Title"], ["Blog", TITLE]]
    assert workbook_links(rows, A2="https://example.org/", B2=URL) == [(URL, TITLE)]


@pytest.mark.parametrize(
    "content",
    [
        "https://a.example/x  Title\n\n# later\n- b.example\n",
        "My links\nTitle;URL\nTitle;https://a.example/x\n;https://b.example\n",
        '{"url":"https://a.example/x","title":"Title"}\n{"URL":"https://b.example"}',
    ],
)
def test_plain_lists_and_rows(content):
    assert [
        (bookmark.url, bookmark.title)
        for bookmark in read_bookmarks(write("in", content)).bookmarks
    ] == [
        ("https://a.example/x", "Title"),
        ("https://b.example", ""),
    ]
