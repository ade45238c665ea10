"""What people type for a feed, what becomes of its address, and what of it may be shown."""

import re
from pathlib import Path

import pytest
from lxml import etree

from shluk import Library, write_stories
from shluk.library.write import opml
from shluk.text.addresses import typed_address
from shluk.text.secrets import without_secrets
from tests.samples import FAST, FILES, gather, item, news, rss, write
from tests.server import Server
from tests.web_client import client_of, finished


def opened(name="library.db", **options):
    return Library(name, method="ngrams", fetch=FAST, **options)


def listing(*addresses):
    return write("feeds.txt", "\n".join(addresses))


def addresses(library):
    return [source.feed.address for source in library.feeds()]


@pytest.fixture
def site(server):
    for file in (FILES / "site").iterdir():
        server.serve(f"/{file.name}".removesuffix("index.html"), file.read_bytes())
    return server


def test_a_home_page_stands_for_the_feed_that_it_advertises(site, run):
    result = run("add", site.url("/"), "--library", "library.db", "--method", "ngrams")
    assert "2 new articles" in result.stdout
    assert f"its feed {site.url('/feed.xml')} is read" in result.stderr
    with opened() as library:
        assert addresses(library) == [site.url("/feed.xml")]
        assert library.poll().known == 2


def test_a_page_cannot_send_shluk_to_another_private_server(server):
    with Server() as other:
        head = f'<link rel="alternate" type="application/rss+xml" href="{other.url("/feed")}">'
        (delivery,) = gather(server.serve("/", f"<html><head>{head}</head></html>"))
        assert "private" in delivery.feed.error
        assert other.asked == []


@pytest.mark.parametrize("start", ["feed://", "feed:http://", "FEED://", ""])
def test_other_spellings_of_an_address_are_read(site, start):
    assert len(gather(site.url("/feed.xml").replace("http://", start))[0].articles) == 2


def test_a_sites_name_is_an_address_and_a_files_name_is_none():
    assert typed_address("idnes.cz/zpravy") == "https://idnes.cz/zpravy"
    assert typed_address("www.example.org") == "https://www.example.org"
    assert not any(
        map(typed_address, ["news.xml", "notes.md", "news.jsonl.gz", "a.zip", "news.cs", "in/a.cz"])
    )


def test_a_plain_list_of_feeds_is_followed_when_named(site):
    text = (FILES / "feed-list.txt").read_text().replace("8765", str(site.server_port))
    Path("in").mkdir()
    write("in/feeds.txt", f"# mine\n{text}")
    assert gather("in", allow_private=True) == []
    assert [len(d.articles) for d in gather("in/feeds.txt", allow_private=True)] == [2, 1]


def test_a_table_with_an_unknown_header_is_no_list_of_feeds(server):
    (delivery,) = gather(
        write("in.csv", f"Kde;Co\n{server.url('/1')};Dam opens"), allow_private=True
    )
    assert "no header" in delivery.feed.error
    assert server.asked == []


def test_the_web_app_takes_what_people_type(model, site):
    client = client_of("library.db")
    client.post("/feeds/add", data={"address": site.url("/").replace("http", "feed")})
    assert "2 new articles" in finished(client)[-1]


def test_leave_for_private_addresses_covers_only_the_hosts_it_was_given_for(server):
    with opened(allow_private=True) as library:
        library.add(listing(server.serve("/feed", rss(item("A")))))
    with opened() as library, Server() as other:
        server.serve("/feed", status=302, location=server.serve("/today", rss(item("B"))))
        assert library.poll().new == 1
        server.serve("/feed", status=302, location=other.serve("/inner", rss(item("C"))))
        assert library.poll().failed_sources == 1
        assert other.asked == []


@pytest.mark.parametrize(("status", "stored"), [(301, "/new"), (308, "/new"), (302, "/old")])
def test_a_feed_that_moved_for_good_is_stored_at_its_new_address(server, status, stored):
    with opened(allow_private=True) as library:
        library.add(server.serve("/old", rss(item("Fire", link="https://example.org/7"))))
    server.serve("/old", status=status, location="/new")
    server.serve("/new", rss(item("Big fire", link="https://example.org/7")))
    with opened() as library:
        assert library.poll().updated == 1
        assert addresses(library) == [server.url(stored)]
        assert library.poll().known == 1


def test_a_move_to_nowhere_is_not_stored_and_two_feeds_that_meet_become_one(server):
    with opened(allow_private=True) as library:
        library.add([server.serve(path, rss(item(path))) for path in ("/a", "/b", "/c")])
        server.serve("/a", status=301, location="/b")
        server.serve("/c", status=301, location="/nowhere")
        library.poll()
        assert addresses(library) == [server.url("/b"), server.url("/c")]


def test_a_gone_feed_is_shown_as_gone_and_polled_only_when_added_again(server, run):
    with opened() as library:
        library.add(server.serve("/feed", rss(item("A"))))
        server.serve("/feed", status=410)
        assert [library.poll().failed_sources for _ in range(3)] == [1, 0, 0]
        assert len(server.asked) == 2
        assert "gone" in run("feeds", "--library", library.path).stdout
        library.add(server.serve("/feed", rss(item("A"))))
        assert library.poll().known == 1


def test_a_table_at_an_address_keeps_its_chosen_columns(server):
    with opened(columns={"title": "Co"}) as library:
        library.add(server.serve("/table", "Co\nDam opens"))
    server.serve("/table", "Co\nBees dance")
    with opened() as library:
        assert library.poll().new == 1


@pytest.mark.parametrize(
    "path",
    [
        "/feed?access_key=hush",
        "/feed?k=hush",
        "/9f8hush7e6d5c4b/rss.xml",
        "/token/hush/rss",
        "/feeds/Xq7hushZt2.xml",
    ],
)
def test_a_feeds_key_is_in_no_output_but_the_opml(model, server, run, path):
    query = "?access_key=hush" if "access" in path else ""
    feed = rss(item("A", link=f"https://example.org/1{query}"), head="")
    address = server.serve(path, feed).replace("//", "//me:hush@")
    said = run("add", address, "--library", "library.db").output
    server.serve(path, "<html>Sorry</html>")
    said += run("watch", "--once", "--library", "library.db").output
    said += run("stories", address, status=1).output
    said += run("feeds", "--library", "library.db", "--json").output
    client = client_of("library.db")
    exports = (
        f"/export/stories.{suffix}?since=all" for suffix in ("json", "html", "atom", "md", "csv")
    )
    said += "".join(client.get(page).text for page in ("/feeds", "/api/feeds", *exports))
    assert "not a feed" in said
    assert "hush" not in said
    assert address in client.get("/export/feeds.opml").text
    (shown,) = re.findall(r'name="address" value="(http[^"]+)"', client.get("/feeds").text)
    client.post("/feeds/remove", data={"address": shown})
    assert client.get("/api/feeds").json == {"feeds": []}


def test_an_ordinary_address_is_shown_whole_and_shortened_ones_stay_apart():
    plain = "https://feeds.example.org/news/world-europe/rss2.xml"
    assert without_secrets(plain) == plain
    assert without_secrets(f"{plain}?id=1") != without_secrets(f"{plain}?id=2")


def atom_ids(result):
    write_stories(result, "out.atom")
    return [each.text for each in etree.parse("out.atom").iter("{*}id")]


def test_atom_ids_differ_between_libraries_and_watch_lists_and_last():
    found = []
    for name in ("one.db", "two.db"):
        with opened(name) as library:
            library.add(news("ariane"))
            for watch_list in ("a", "b"):
                library.save_search(watch_list, "Ariane")
            found += [
                atom_ids(library.stories()),
                *(atom_ids(library.watched_stories(n)) for n in "ab"),
            ]
    every = [each for ids in found for each in ids]
    assert len(set(every)) == len(every) >= 12
    Path("two.db").rename("moved.db")
    with opened("moved.db") as library:
        assert atom_ids(library.watched_stories("b")) == found[-1]


def test_opml_has_a_head_and_keeps_groups_side_by_side():
    outline = '<outline text="{}"><outline xmlUrl="https://example.org/feed"/></outline>'
    source = write(
        "in.opml", f"<opml><body>{outline.format('A')}{outline.format('B')}</body></opml>"
    )
    with opened(offline=True) as library:
        library.add(source)
        root = etree.fromstring("".join(opml(library.feeds())).encode())
    assert [child.tag for child in root] == ["head", "body"]
    assert [(group.get("text"), len(group)) for group in root[1]] == [("A", 1), ("B", 1)]


def test_a_site_that_was_added_offline_becomes_its_feed_at_the_first_poll(site):
    with opened(offline=True) as library:
        library.add(site.url("/"))
    with opened() as library:
        assert library.poll().new == 2
        assert addresses(library) == [site.url("/feed.xml")]


def test_a_skipped_feed_is_not_asked_and_does_not_count_as_failing(server):
    with opened() as library:
        library.add(server.serve("/feed", rss(item("A"))))
        library.skip("127.0.0.1")
        for _ in range(3):
            library.poll()
        library.unskip("127.0.0.1")
        assert (library.poll().known, len(server.asked)) == (1, 2)


def test_a_key_is_kept_out_of_titles_and_links_and_a_plain_parameter_stays(server, caplog):
    path = "/feed?u=Xq7hushZt2&code=USD"
    entry = item("A", link="https://example.org/1?code=USD&amp;k=Xq7hushZt2")
    head = f"<title>{server.url(path).replace('&', '&amp;')}</title>"
    (delivery,) = gather(server.serve(path, f"Warning in {path}\n" + rss(entry, head=head)))
    (article,) = delivery.articles
    assert article.url == "https://example.org/1?code=USD"
    assert "hush" not in delivery.feed.title + article.source + caplog.text
