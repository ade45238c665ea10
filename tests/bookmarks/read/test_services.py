"""Links as services, spreadsheets, notes and archives hold them."""

import csv
import io
import json
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import openpyxl
import pytest

from shluk import Bookmark, sort_bookmarks, write_bookmarks
from shluk.bookmarks.read.documents import read_bookmarks
from shluk.errors import InputError
from tests.samples import FILES, link, links, netscape, read_rows, write, zipped

URL, TITLE, NOTE, TAGS = (
    "https://example.org/soup",
    "Lentil soup",
    "Add lemon",
    ["food", "slow cooking"],
)
ISO, SECONDS = "2023-11-14T22:13:20Z", 1700000000
ADDED = datetime.fromisoformat(ISO)
SOUP = Bookmark(URL, TITLE, note=NOTE, tags=tuple(TAGS), added=ADDED)
PLAIN = {"url": URL, "title": TITLE}
NAMED_TAGS = [{"id": n, "name": tag} for n, tag in enumerate(TAGS)]
# Each service's document, and how its link differs from SOUP.
SERVICES = {
    "wallabag": ([{**PLAIN, "is_archived": 0, "is_starred": 1, "tags": TAGS, "content": "<p>Boil.</p>", "created_at": "2023-11-14T23:13:20+0100", "annotations": [{"text": NOTE}]}], {"to_read": True}),
    "wallabag's XML": (f"<result><entry><is_archived>1</is_archived><is_starred>0</is_starred><tags><entry>food</entry><entry>slow cooking</entry></tags><title><![CDATA[{TITLE}]]></title><url>{URL}</url><created_at>{ISO}</created_at></entry></result>", {"note": ""}),
    "wallabag's CSV": (f'Title;URL;Content;Tags;"MIME Type";"Creation date"\n{TITLE};{URL};<p>Boil.</p>;"food, slow cooking";text/html;"01/11/2023 00:00:00"', {"note": "", "added": datetime(2023, 11, 1, tzinfo=UTC)}),
    "Readwise Reader's API": ({"results": [{"url": "https://reader.example/7", "source_url": URL, "title": TITLE, "category": "article", "location": "later", "tags": {t: {"name": t} for t in TAGS}, "notes": NOTE, "saved_at": ISO}]}, {"to_read": True}),
    "Omnivore": ([{**PLAIN, "slug": "soup", "description": NOTE, "state": "Archived", "labels": TAGS, "savedAt": ISO}], {}),
    "linkding": ({"count": 1, "results": [{"url": URL, "title": "", "website_title": TITLE, "notes": NOTE, "unread": True, "shared": False, "tag_names": TAGS, "date_added": ISO}]}, {"to_read": True}),
    "Shaarli": ([{**PLAIN, "description": NOTE, "tags": TAGS, "private": True, "created": ISO, "updated": ""}], {"private": True}),
    "Shiori": ({"bookmarks": [{**PLAIN, "excerpt": NOTE, "public": 0, "hasContent": True, "tags": NAMED_TAGS, "createdAt": "2023-11-14 22:13:20"}]}, {}),
    "LinkAce": (f'id,user_id,url,title,description,is_private,created_at,icon,tags,lists\n1,1,{URL},{TITLE},{NOTE},1,{ISO},link,food,slow cooking', {"private": True}),
    "Readeck": ({"URL": URL, "Title": TITLE, "Description": NOTE, "Labels": TAGS, "Created": ISO, "IsArchived": True, "IsMarked": False, "Links": [{"url": "https://example.org/inner", "title": "Inner"}]}, {}),
    "Raindrop": (f'id,title,note,excerpt,url,folder,tags,created\n1,{TITLE},{NOTE},,{URL},Home / TCP/IP,"food, slow cooking",{ISO}', {"folder": ("Home", "TCP/IP")}),
    "Raindrop's API": ({"items": [{"link": URL, "title": TITLE, "note": NOTE, "tags": TAGS, "created": ISO, "collection": {"$id": 5}}, {"link": "https://example.org/old", "collectionId": -99}]}, {}),
    "Pocket's API": ({"list": {"7": {"item_id": "7", "given_url": URL, "given_title": "", "resolved_title": TITLE, "excerpt": NOTE, "status": "0", "time_added": str(SECONDS), "tags": {t: {"tag": t} for t in TAGS}}, "8": {"item_id": "8", "status": "2"}}}, {"to_read": True}),
    "Instapaper": (f'URL,Title,Selection,Folder,Timestamp,Tags\n{URL},{TITLE},{NOTE},Unread,{SECONDS},"[""food"",""slow cooking""]"', {"to_read": True}),
    "Matter": (f"Title,URL,Tags,In Queue\n{TITLE},{URL},food;slow cooking,False", {"note": "", "added": None}),
    "GoodLinks": ([{**PLAIN, "summary": NOTE, "tags": TAGS, "addedAt": float(SECONDS)}], {}),
    "Anybox": ([{**PLAIN, "comment": NOTE, "tags": [["food"], ["slow cooking"]], "folder": ["Home", "Food"], "dateAdded": ISO}], {"folder": ("Home", "Food")}),
    "Nextcloud Bookmarks": ({"status": "success", "data": [{**PLAIN, "description": NOTE, "added": SECONDS, "tags": TAGS, "folders": [4]}]}, {}),
    "buku": ({"index": 1, "uri": URL, "title": TITLE, "description": NOTE, "tags": "food,slow cooking"}, {"added": None}),
    "ArchiveBox": ({"num_links": 1, "links": [{**PLAIN, "timestamp": f"{SECONDS}.0", "tags": "food,slow cooking"}]}, {"note": ""}),
    "xBrowserSync": ({"xbrowsersync": {"sync": {"url": "https://sync.example"}, "data": {"bookmarks": [{"title": "Food", "children": [{**PLAIN, "description": NOTE, "tags": TAGS}, {"url": "xbs:separator"}]}]}}}, {"folder": ("Food",), "added": None}),
    "Toby": ({"groups": [{"name": "Home", "lists": [{"title": "Food", "cards": [{"url": URL, "title": "x", "customTitle": TITLE, "customDescription": NOTE}]}]}]}, {"folder": ("Home", "Food"), "added": None, "tags": ()}),
    "a spreadsheet": (f'Link,Name,Notes,Tag,Date added\n{URL},{TITLE},{NOTE},"food, slow cooking",{ISO}', {}),
    "a German spreadsheet": (f"Adresse;Titel;Notiz;Ordner\n{URL};{TITLE};{NOTE};Essen", {"folder": ("Essen",), "added": None, "tags": ()}),
}  # fmt: skip


def saved(name):
    return read_bookmarks(FILES / name).bookmarks


@pytest.mark.parametrize("service", SERVICES)
def test_a_services_export_is_read_as_it_comes(service):
    document, changes = SERVICES[service]
    content = document if isinstance(document, str) else json.dumps(document)
    assert links(content) == [replace(SOUP, **changes)]


def test_readwise_tags_are_a_python_list():
    soup = saved("readwise.csv")[0]
    assert (soup.tags, soup.added) == (("food", "slow cooking"), ADDED)


def test_delicious_xml_keeps_every_field():
    soup, _ = saved("delicious.xml")
    assert soup == replace(SOUP, tags=("food", "winter"), private=True, to_read=True)


def test_lists_and_collections_become_folders():
    assert saved("karakeep.json")[0] == replace(SOUP, folder=("Recipes",), tags=("food", "winter"))
    assert saved("linkwarden.json")[1] == replace(SOUP, folder=("Home", "Recipes"), tags=("food",))


def test_further_lists_become_tags_and_a_circle_of_parents_ends():
    lists = [{"id": "a", "name": "A", "parentId": "b"}, {"id": "b", "name": "B", "parentId": "a"}]
    entry = {"content": {"type": "link", "url": URL}, "lists": ["a", "b"]}
    (found,) = links(json.dumps({"bookmarks": [entry], "lists": lists}))
    assert (found.folder, found.tags) == (("B", "A"), ("B",))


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


def test_markdown_headings_are_folders():
    assert [(b.url, b.title, b.folder) for b in saved("links.md")] == [
        (URL, TITLE, ("Recipes",)),
        ("https://example.org/wiki/Rye_(bread)", "Rye bread", ("Recipes",)),
        ("https://example.org/apples", "Pruning apple trees", ("Garden",)),
        ("https://example.org/compost", "", ("Garden",)),
    ]


def test_markdown_as_people_write_it():
    text = f"""# My links
- [Contents](#food)
## Food
### Soups
- [ ] [**Lentil** soup][s] - {NOTE}
- Bread: https://example.org/café
## Tables
| Title | URL |
| --- | --- |
| Trains | https://example.org/trains |

![logo](https://example.org/logo.png)

[s]: {URL}
"""
    assert [(b.url, b.title, b.note, b.folder) for b in links(text)] == [
        (URL, TITLE, NOTE, ("Food", "Soups")),
        ("https://example.org/café", "Bread", "", ("Food", "Soups")),
        ("https://example.org/trains", "Trains", "", ("Tables",)),
    ]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (f"{URL},Tomato soup", [(URL, "Tomato soup")]),
        (f"{URL};Soup", [(URL, "Soup")]),
        (f"{URL}, tomato soup", [(URL, "tomato soup")]),
        (f'"{URL}","Soup, hot"', [(URL, "Soup, hot")]),
        (f'{URL},"Soup, hot"', [(URL, "Soup, hot")]),
        (f"{URL} | Soup | Blog", [(URL, "Soup | Blog")]),
        (f"Tomato soup,{URL}", [(URL, "Tomato soup")]),
        (f"Try this ({URL}).", [(URL, "Try this")]),
        (f"{URL} {URL}/2", [(URL, ""), (f"{URL}/2", "")]),
        (f"{URL},{URL}/2", [(URL, ""), (f"{URL}/2", "")]),
        (f"{URL},soup\n{URL}/2,stew", [(URL, "soup"), (f"{URL}/2", "stew")]),
        (f"{URL}/Paris,_Texas", [(f"{URL}/Paris,_Texas", "")]),
        (f"{URL}/@50.1,14.4,12z Prague", [(f"{URL}/@50.1,14.4,12z", "Prague")]),
        (f"{URL},10 soups to try", [(URL, "10 soups to try")]),
        (f"{URL}?id=3,Node.js", [(f"{URL}?id=3", "Node.js")]),
        (f"{URL}/Washington,D.C.\n{URL}", [(f"{URL}/Washington,D.C.", ""), (URL, "")]),
        (f"Node.js docs {URL}", [(URL, "Node.js docs")]),
        (f"#1 pick {URL}", [(URL, "#1 pick")]),
        (f"[[{URL}][Soup]]", [(URL, "Soup")]),
        (f"See “{URL}”", [(URL, "See")]),
        (f"Name, address, phone\n{URL} Soup", [(URL, "Soup")]),
        (f"{URL}?tags=a,b", [(f"{URL}?tags=a,b", "")]),
        (f"{URL}/Apple_Inc. Apple", [(f"{URL}/Apple_Inc.", "Apple")]),
        (f"https://archive.example/2020/{URL}", [(f"https://archive.example/2020/{URL}", "")]),
    ],
)
def test_where_an_address_ends_in_a_line(line, expected):
    assert [(b.url, b.title) for b in links(line)] == expected


def test_a_list_under_many_comments_with_windows_line_ends_is_read():
    assert [b.url for b in links("# a note\r\n" * 100 + f"{URL}\r\n")] == [URL]


def test_of_an_archive_only_the_bookmarks_are_read(caplog):
    archive = zipped(
        Safari__Zalozky_html=netscape(link(URL, TITLE)),
        Safari__Hesla_csv="Title,URL,Username,Password,Notes\nBank,https://bank.example,me,hush,pin",
        Safari__History_json=json.dumps({"history": [{"url": f"{URL}/seen", "time_usec": 1}]}),
        index_html='<html><a href="https://example.org/help">Help</a></html>',
        part_000000_csv=f"title,url,time_added,tags,status\nStew,{URL}/stew,{SECONDS},a|b,unread",
        annotations__part_json=json.dumps([{**PLAIN, "highlights": [{"quote": "Boil."}]}]),
    )
    assert [b.url for b in links(archive)] == [URL, f"{URL}/stew"]
    (notice,) = caplog.messages
    assert all(name in notice for name in ("Hesla.csv", "History.json", "index.html", "part.json"))
    assert [b.url for b in links(zipped(links_txt=URL))] == [URL]


def test_an_archive_keeps_to_the_size_limit(monkeypatch):
    monkeypatch.setattr("shluk.formats.files.MAX_BYTES", 2**20)
    with pytest.raises(InputError, match="limit of 1 MB"):
        links(zipped(a_txt="a" * 2**21))


@pytest.mark.slow
def test_a_very_long_first_line_and_half_an_emoji_are_sorted(model):
    rows = [{**PLAIN, "note": "word " * 300_000}, {"url": f"{URL}/2", "title": "Stew \ud83d"}]
    given = [
        write("in.jsonl", "\n".join(map(json.dumps, rows))),
        Bookmark(f"{URL}/3", "Tea \ud83d"),
    ]
    result = sort_bookmarks(given, offline=True)
    write_bookmarks(result, "out.html")
    assert [each.title for each in result.links[:2]] == [TITLE, "Stew"]


def test_a_csv_result_tells_excel_its_encoding():
    write_bookmarks(
        sort_bookmarks(Bookmark(URL, "Čočka"), method="ngrams", offline=True), "out.csv"
    )
    assert Path("out.csv").read_bytes().startswith(b"\xef\xbb\xbfurl,")
    with Path("out.csv").open(encoding="utf-8-sig") as file:
        assert next(csv.DictReader(file))["title"] == "Čočka"


def test_a_tag_with_a_comma_survives_html_and_gets_a_notice(caplog):
    tagged = Bookmark(URL, TITLE, tags=("soups, stews", "food"))
    write_bookmarks(sort_bookmarks(tagged, method="ngrams", offline=True), "out.html")
    assert read_bookmarks("out.html").bookmarks[0].tags == tagged.tags
    assert '"soups, stews"' in caplog.text


def test_nothing_in_markdown_is_lost_or_rewritten():
    text = f"""[[Daily note]]

Link

- {URL}/__main__.html
- **[Gen]({URL}/gen)** - a fast one ([source]({URL}/src))
  and small too
- <a href="{URL}/html">Old</a>

[^tea]: {URL}/tea
"""
    assert [(b.url.removeprefix(URL), b.title, b.note) for b in links(text, "notes.md")] == [
        ("/__main__.html", "", ""),
        ("/gen", "Gen", "a fast one"),
        ("/src", "source", "and small too"),
        ("/html", "Old", ""),
        ("/tea", "", ""),
    ]


@pytest.mark.parametrize(
    "header", ['"Account","Login","Password","Web Site"', "Titel,Name,Passwort,URL"]
)
def test_a_list_of_passwords_is_refused(header):
    with pytest.raises(InputError, match="holds passwords"):
        links(f"{header}\nBank,me,hush,https://bank.example/")


def test_stray_records_in_an_archive_are_no_bookmarks():
    archive = zipped(
        Bookmarks_html=netscape(link(URL)),
        photo_json=json.dumps({"title": "a.jpg", "url": f"{URL}/photo"}),
        watched_json=json.dumps([{"title": "Watched", "subtitles": [{"url": f"{URL}/channel"}]}]),
    )
    assert [b.url for b in links(archive)] == [URL]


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
