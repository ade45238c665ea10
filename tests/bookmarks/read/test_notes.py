"""Links in Markdown and in plain text."""

import pytest

from tests.bookmarks.exports import NOTE, TITLE, URL, saved
from tests.samples import links


def test_markdown_headings_are_folders():
    assert [(bookmark.url, bookmark.title, bookmark.folder) for bookmark in saved("links.md")] == [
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
    assert [
        (bookmark.url, bookmark.title, bookmark.note, bookmark.folder) for bookmark in links(text)
    ] == [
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
    assert [(bookmark.url, bookmark.title) for bookmark in links(line)] == expected


def test_a_list_under_many_comments_with_windows_line_ends_is_read():
    assert [bookmark.url for bookmark in links("# a note\r\n" * 100 + f"{URL}\r\n")] == [URL]


def test_nothing_in_markdown_is_lost_or_rewritten():
    text = f"""[[Daily note]]

Link

- {URL}/__main__.html
- **[Gen]({URL}/gen)** - a fast one ([source]({URL}/src))
  and small too
- <a href="{URL}/html">Old</a>

[^tea]: {URL}/tea
"""
    assert [
        (bookmark.url.removeprefix(URL), bookmark.title, bookmark.note)
        for bookmark in links(text, "notes.md")
    ] == [
        ("/__main__.html", "", ""),
        ("/gen", "Gen", "a fast one"),
        ("/src", "source", "and small too"),
        ("/html", "Old", ""),
        ("/tea", "", ""),
    ]
