"""A link lies only under a name that is true of it."""

import pytest

from shluk import Bookmark, sort_bookmarks
from shluk.bookmarks.folders.naming import LEAST_CHANCE
from shluk.bookmarks.folders.sites import is_person, site_table
from shluk.bookmarks.folders.texts import texts_of
from shluk.bookmarks.folders.topics import topic_numbers
from shluk.bookmarks.records import UNSORTED
from shluk.fetch.records import Page, Status
from tests.bookmarks.folders.helpers import LINKS, folders
from tests.samples import FAST, page

PEOPLE = ["Petra Lindqvar", "Akira Mizutane", "Priya Ramanathi", "Martin Velkobor", "Wei Zhangli"]


def named(*hosts_and_titles):
    return [Bookmark(f"https://{host}/", title) for host, title in hosts_and_titles]


def test_a_sites_name_is_not_taken_for_its_meaning(model):
    animals = [
        Bookmark(f"https://wild.example/{n}", title)
        for n, title in enumerate(
            [
                "How eagles hunt",
                "Owls of Europe",
                "Why penguins huddle",
                "Feeding songbirds in winter",
            ]
        )
    ]
    sites = named(
        ("www.vulture.com", "Vulture"),
        ("tails.net", "Tails"),
        ("gohugo.io", "Hugo"),
        ("chocolatey.org", "Chocolatey"),
        ("www.troyhunt.com", "Troy Hunt"),
        ("krebsonsecurity.com", "Krebs on Security"),
        ("www.schneier.com", "Bruce Schneier"),
    )
    found = folders([*LINKS, *animals, *sites])
    assert found["Owls of Europe"] == found["How eagles hunt"] != UNSORTED
    for title in ("Vulture", "Tails", "Hugo"):
        assert found[title] != found["Owls of Europe"]
    assert found["Chocolatey"] != found["Risotto ai funghi"]
    assert found["Troy Hunt"] == found["Krebs on Security"] == found["Bruce Schneier"]
    assert "security" in found["Troy Hunt"][-1].lower()


def test_peoples_home_pages_are_personal_sites_and_no_folder_bears_an_authors_name(model):
    homes = named(*((f"{name.split()[1].lower()}.example", name) for name in PEOPLE))
    by_author = [Bookmark(link.url, PEOPLE[n % 2], note=link.title) for n, link in enumerate(LINKS)]
    links = sort_bookmarks([*homes, *by_author], offline=True).links
    assert {link.folder for link in links[: len(homes)]} == {("Personal sites",)}
    words = {word for link in links for name in link.folder for word in name.split()}
    assert "Python" in words
    assert words.isdisjoint(" ".join(PEOPLE).split())


@pytest.mark.parametrize("title", ["<b></b>", "Untitled", "Home"])
def test_a_title_that_says_nothing_names_no_folder(model, title):
    empty = [Bookmark(f"https://x{n}.example/{n}", title) for n in range(40)]
    links = sort_bookmarks([*empty, *LINKS], offline=True).links
    assert {link.folder for link in links[:40]} == {UNSORTED}


def test_links_without_company_stay_unsorted(model):
    titles = """Symptoms of diabetes|Volcano erupts in Iceland|Salmon fishing|Lentil soup recipe|Chess openings
    Mortgage rates rise|Knitting a scarf|History of Byzantium|Mozart piano sonatas|Linux kernel scheduler
    Training a puppy|Divorce law explained|Buddhist meditation|Tractor engine repair|Wedding dress styles"""
    titles = [title.strip() for line in titles.splitlines() for title in line.split("|")]
    found = folders([Bookmark(f"https://1.2/{n}", title) for n, title in enumerate(titles)])
    assert {found[title] for title in titles[:3]} == {UNSORTED}


def test_the_score_is_the_chance_by_which_a_link_was_filed(model):
    odd = [
        Bookmark("https://1.2/a", "Qorvo"),
        Bookmark("https://1.2/b", "Growing herbs for the kitchen"),
    ]
    *filed, nonsense, _ = sort_bookmarks([*LINKS, *odd], offline=True).links
    assert all(LEAST_CHANCE <= link.score <= 1 for link in filed if link.folder != UNSORTED)
    assert (nonsense.folder, nonsense.score < LEAST_CHANCE) == (UNSORTED, True)


@pytest.mark.parametrize(
    ("url", "title", "read"),
    [
        ("https://github.com/jane/awesome-soups", "jane/awesome-soups", "soups"),
        ("https://a.example/notes/sourdough-starter", "Petra Lindqvar", "notes sourdough starter"),
        (
            "https://a.example/Albert_Einstein",
            "Albert Einstein",
            "Albert Einstein (albert einstein)",
        ),
        ("https://uni.example/~li/", "Wei Li's homepage", "personal website"),
        ("https://zed.substack.com/", "Cold Soup", "blog. Cold Soup"),
        ("https://bakery.example/", "Home | Fine bread", "Fine bread (bakery)"),
    ],
)
def test_what_is_read_of_a_link(url, title, read):
    (text,) = texts_of([Bookmark(url, title)], [Page(Status.NOT_FETCHED)])
    assert text.prompt == f"Topic: {read}"


def test_only_a_given_name_with_a_surname_is_a_person():
    assert all(map(is_person, ["Jane Q. Doe", "Jan van Dam", "Anna Marie Nová", "Jane Doe's blog"]))
    assert not any(
        map(is_person, ["Jane", "Victoria Station Parking", "Cold Takes", "Martin guitars"])
    )


def test_a_pages_own_description_is_read_before_its_body_unless_the_whole_site_has_it(server):
    def served(name, description):
        head = f'<meta name="description" content="{description}">'
        return Bookmark(server.serve(f"/{name}", page(name, head=head)))

    links = [served("a", "A bakery's diary"), *(served(name, "The best site") for name in "bcd")]
    result = sort_bookmarks(links, method="ngrams", allow_private=True, fetch=FAST)
    pages = [link.page for link in result.links]
    assert [one.description for one in pages[:2]] == ["A bakery's diary", "The best site"]
    own, *others = texts_of(links, pages)
    assert own.body.startswith("A bakery's diary")
    assert not any("best site" in text.body for text in others)


def test_every_packaged_site_has_a_packaged_topic():
    assert len(site_table()) > 5000
    assert {site.topic for site in site_table().values()} <= topic_numbers().keys()
