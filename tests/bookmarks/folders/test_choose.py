"""Sorting, naming and filing links. Numbers in test names are rows of the list of known faults."""

import random
from dataclasses import replace
from pathlib import Path

import pytest
from lxml import html

from shluk import Bookmark, sort_bookmarks, write_report
from shluk.bookmarks.folders.texts import term, topic_vocabulary
from shluk.bookmarks.read.documents import read_bookmarks
from shluk.bookmarks.records import UNSORTED, Root
from shluk.paths import DEMO_BOOKMARKS
from tests.samples import FAST, folder, link, netscape, page, read_rows, write

LINKS = [each for each in read_bookmarks(DEMO_BOOKMARKS).bookmarks if not each.root]


def folders(links, **options):
    return {
        each.bookmark.title: each.folder
        for each in sort_bookmarks(links, offline=True, **options).links
    }


@pytest.mark.parametrize(
    ("lang", "recipes", "garden"), [("", "Recipes", "Gardening"), ("cs", "Recepty", "Zahrada")]
)
def test_31_34_35_links_are_sorted_by_topic_and_named_in_one_language(model, lang, recipes, garden):
    found = folders(LINKS, lang=lang)
    assert {
        found[t] for t in ("Classic lasagne recipe", "Svíčková na smetaně", "Risotto ai funghi")
    } == {(recipes,)}
    assert {
        found[t] for t in ("Planting spring bulbs", "Jak založit kompost", "Hochbeet anlegen")
    } == {(garden,)}
    assert UNSORTED not in found.values() and len(set(found.values())) == 8


def test_32_the_order_of_the_input_is_irrelevant(model):
    assert folders(random.Random(0).sample(LINKS, len(LINKS))) == folders(LINKS)


@pytest.mark.parametrize("method", ["encoder", "ngrams", "binary", "tfidf", "lda"])
@pytest.mark.parametrize("size", [0, 1, 2, 5])
def test_33_few_links_give_a_plain_result(model, method, size):
    found = folders(LINKS[:size], method=method)
    assert len(found) == size and all(path and all(path) for path in found.values())


@pytest.mark.parametrize(
    ("count", "options"),
    [(1, {}), (3, {}), (30, {}), (8, {"method": "tfidf", "strategy": "by-language"})],
)
def test_a_given_number_of_flat_folders_is_met(model, count, options):
    paths = set(folders(LINKS, folders=count, **options).values()) - {UNSORTED}
    assert len(paths) == count and all(
        len(path) == 1 and len(path[0].split()) <= 3 for path in paths
    )


def test_36_emptiness_is_not_a_topic(model):
    result = sort_bookmarks(
        [Bookmark(f"https://1.2/{n}") for n in range(40)]
        + LINKS
        + [Bookmark("https://a.example/python-asyncio-tutorial")],
        offline=True,
    )
    assert {each.folder for each in result.links[:40]} == {UNSORTED}
    assert result.links[-1].folder == ("Python",)


@pytest.mark.parametrize(("lang", "name"), [("ja", "料理"), ("ar", "كرة")])
def test_37_japanese_and_arabic_folders_get_short_names(model, lang, name):
    japanese = [
        "簡単な料理のレシピ 2024",
        "家庭で作る和風の料理",
        "初心者向けの料理の基本",
        "野菜を使った料理 v2",
    ]
    arabic = [
        "نتائج كرة القدم اليوم 2024",
        "أخبار كرة القدم الأوروبية",
        "كرة القدم في مصر hd",
        "تاريخ كرة القدم",
    ]
    links = [Bookmark(f"https://1.2/{n}", title) for n, title in enumerate(japanese + arabic)]
    found = folders(links, lang=lang, folders=2)
    assert {found[title] for title in {"ja": japanese, "ar": arabic}[lang]} <= {(name,), ("القدم",)}


def test_packaged_names_are_short_and_complete():
    for lang in ("en", "cs", "de", "fr", "it"):
        names = [topic[lang] for topic in topic_vocabulary()]
        assert len(set(names)) == len(names) and all(
            1 <= len(name.split()) <= 3 for name in names
        ), lang


def test_czech_is_lemmatised():
    assert {term(word, "cs") for word in ("pes", "psa", "Psům")} == {"pes"}


def test_8_the_toolbar_and_kept_folders_stay_and_only_free_twins_merge(run):
    twin = "https://example.org/a"
    toolbar = folder(
        "Bar",
        link(twin, "Z"),
        link(twin, "Y"),
        folder("Empty"),
        attributes='PERSONAL_TOOLBAR_FOLDER="true"',
    )
    free = folder("Work", link(twin, "First", 'TAGS="x"')) + folder(
        "Reading", link(twin, "Second", 'TAGS="y"'), link(f"{twin}?utm_source=z")
    )
    write("in.html", netscape(toolbar + free + folder("Taxes", folder("2024", link(twin, "Kept")))))
    said = run(
        "bookmarks",
        "in.html",
        "--offline",
        "--method",
        "ngrams",
        "--keep",
        "taxes",
        "--out",
        "out.html",
    ).stdout
    assert (
        "6 links in = 5 written + 1 merged duplicate" in said
        and "out.before.html" in said
        and "--file-new" in said
    )
    written = read_bookmarks("out.html").bookmarks
    assert [(b.title, b.folder) for b in written[:3]] == [
        ("Z", ("Bar",)),
        ("Y", ("Bar",)),
        ("Kept", ("Taxes", "2024")),
    ]
    assert [(b.tags, b.note) for b in written if b.title == "First"] == [
        (("x", "y"), "Also saved as: Second")
    ]
    assert "Empty" in Path("out.html").read_text()
    assert "no folder of that name" in run("bookmarks", "in.html", "--keep", "Tax", status=2).stderr


def test_an_earlier_original_tree_is_never_overwritten(run):
    for name in ("Old filing", "New filing"):
        run(
            "bookmarks",
            write("in.html", netscape(folder(name, link("about:blank")))),
            "--method",
            "ngrams",
            "--out",
            "out.csv",
        )
    assert (
        "Old filing" in Path("out.before.1.html").read_text()
        and "New filing" in Path("out.before.html").read_text()
    )
    run("bookmarks", "out.before.html", "--out", "out.html", status=2)


def test_file_new_uses_the_owners_folders_and_leaves_doubts_loose(model):
    own = {"code": ("Work", "Snakes"), "kitchen": ("Yum",), "plot": ("Outside",)}
    filed = [
        replace(b, folder=own[host])
        for b in LINKS
        if (host := b.url.split("/")[2].removesuffix(".example")) in own
    ]
    loose = [
        Bookmark(
            "https://1.2/a",
            "Python decorators and closures",
            folder=("Other bookmarks",),
            root=Root.OTHER,
        ),
        Bookmark("https://1.2/b", "Mushroom soup recipe"),
        Bookmark("https://1.2/c", "Renewing a passport"),
    ]
    *old, python, soup, passport = sort_bookmarks(filed + loose, file_new=True, offline=True).links
    assert all(each.folder == each.bookmark.folder for each in old)
    assert (python.folder, soup.folder, passport.folder) == (("Work", "Snakes"), ("Yum",), ())
    assert set(passport.suggestions) == set(own.values())


def test_the_report_shows_dead_links_and_every_kind_of_duplicate(server):
    urls = [
        server.serve("/a", page("Bread")),
        server.url("/a/?utm_source=x"),
        server.serve("/b", status=301, location="/a"),
        server.serve("/c", page("Bread")),
        server.url("/gone"),
    ]
    result = sort_bookmarks(
        [Bookmark(url, "<img src=x>") for url in urls],
        method="ngrams",
        allow_private=True,
        fetch=FAST,
    )
    assert [(same.kind, same.links) for same in result.duplicates] == [
        ("address", (0, 1)),
        ("redirect", (0, 1, 2)),
        ("content", (0, 2, 3)),
    ]
    assert len(result.tree.bookmarks) == 5
    write_report(result, "report.html")
    report = html.parse("report.html")
    assert f"https://web.archive.org/web/{urls[-1]}" in report.xpath("//@href")
    assert report.xpath("//svg[@class='treemap']//rect") and not report.xpath("//img")


@pytest.mark.parametrize("name", ["out.jsonl", "out.csv", "out.json"])
def test_rows_read_back_with_their_paths(run, name):
    write(
        "in.html",
        netscape(folder("TCP/IP", folder("Soups, stews", link("https://a.example/", "=A")))),
    )
    run(
        "bookmarks", "in.html", "--offline", "--method", "ngrams", "--keep", "TCP/IP", "--out", name
    )
    run("bookmarks", name, "--offline", "--method", "tfidf", "--out", "again.jsonl")
    (row,) = read_rows("again.jsonl")
    assert list(row) == ["url", "title", "folder", "was", "status", "score"]
    assert (row["title"], row["was"]) == ("=A", ["TCP/IP", "Soups, stews"])


def test_the_thesis_listing_has_words_with_counts_and_addresses(run):
    said = run(
        "bookmarks", DEMO_BOOKMARKS, "--offline", "--method", "tfidf", "--folders", "1"
    ).stdout
    assert "python 8" in said and "    https://kitchen.example/red-lentil-soup" in said
