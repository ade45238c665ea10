"""A key in a feed's address stays secret."""

import re
from pathlib import Path

import pytest

from shluk import Library
from tests.samples import FAST, gather, item, rss
from tests.web_client import client_of


@pytest.fixture
def library():
    with Library("library.db", method="ngrams", fetch=FAST) as opened:
        yield opened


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
    assert "not a feed" in said
    assert "hush" not in said

    client = client_of("library.db")
    for view in ("/feeds", "/api/feeds"):
        shown = client.get(view).text
        assert "not a feed" in shown
        assert "hush" not in shown
    for suffix in ("json", "html", "atom", "md", "csv"):
        exported = client.get(f"/export/stories.{suffix}?since=all").text
        assert "example.org/1" in exported
        assert "hush" not in exported
    assert address in client.get("/export/feeds.opml").text

    (shortened,) = re.findall(r'name="address" value="(http[^"]+)"', client.get("/feeds").text)
    client.post("/feeds/remove", data={"address": shortened})
    assert client.get("/api/feeds").json == {"feeds": []}


def test_a_key_is_kept_out_of_titles_and_links_and_a_plain_parameter_stays(server, caplog):
    path = "/feed?u=Xq7hushZt2&code=USD"
    entry = item("A", link="https://example.org/1?code=USD&amp;k=Xq7hushZt2")
    head = f"<title>{server.url(path).replace('&', '&amp;')}</title>"
    (harvest,) = gather(server.serve(path, f"Warning in {path}\n" + rss(entry, head=head)))
    (article,) = harvest.articles
    assert article.url == "https://example.org/1?code=USD"
    assert "Warning in" in caplog.text
    assert "hush" not in harvest.feed.title + article.source + caplog.text


def test_a_feeds_token_stays_out_of_results(library, server, run):
    library.add(server.serve("/feed?token=hush", rss(item("A"))))
    run("export", "--library", library.path, "--out", "out.json")
    for output in (
        Path("out.json").read_text(encoding="utf-8"),
        run("feeds", "--library", library.path).output,
    ):
        assert server.url("/feed") in output
        assert "hush" not in output


KEY = "Xq7hush4Zt2k9"


@pytest.mark.parametrize(
    "address",
    [
        f"/rss/{KEY}",
        f"/{KEY}/feed.xml",
        f"/rss/feed-{KEY}.xml",
        f"/user/{KEY}",
        f"/rss;k={KEY}",
        f"/rss?{KEY}",
        "password",
    ],
)
def test_no_output_holds_a_key_wherever_it_stood_and_wherever_it_is_repeated(server, run, address):
    link = f"https://example.org/1?token={KEY}&amp;page=2"
    feed = rss(
        item("Dam opens", link=link, guid=link, description=f"Read on at {link}"),
        item(f"Your feed {KEY} expires", link=f"https://example.org/{KEY}/account"),
        head=f"<title>News for {KEY}</title>",
    )
    url = server.serve("/rss" if address == "password" else address, feed)
    url = url.replace("//", f"//me:{KEY}@") if address == "password" else url
    said = run("add", url, "--method", "ngrams", "--library", "library.db").output
    for suffix in ("html", "json", "csv", "md", "atom"):
        said += run("stories", url, "--method", "ngrams", "--out", f"run.{suffix}").output
        said += run("export", "--library", "library.db", "--out", f"kept.{suffix}").output
        for name in ("run", "kept"):
            written = Path(f"{name}.{suffix}").read_text(encoding="utf-8")
            assert "https://example.org/1?page=2" in written
            assert KEY not in written
    assert "may not open" in said
    assert KEY not in said


@pytest.mark.parametrize(
    "name",
    """private-equity @john123456 world-news-2024 WorldNewsAndPoliticsToday r/1Password hockey/nhl-2024 covid19-h5n1
    turkey/earthquake2023 secrets/k8s-operator wav2vec2x bundestagswahl2025 profile/did:plc:z72i7hdynmk6r22z27h6tvur
    shows/5f3a9c1e7b2d4a6c8e0f1a2b 1234567890123456789 private/business""".split(),
)
def test_a_name_in_a_feeds_path_stays_in_its_links(server, name):
    link = f"https://example.org/{name}/post?id=3"
    (harvest,) = gather(server.serve(f"/{name}/feed", rss(item("A", link=link))))
    assert harvest.articles[0].url == link
