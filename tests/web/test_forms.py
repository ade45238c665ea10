"""A mistake is explained beside its field, and no page changes more than was asked."""

import html
import re
from datetime import timedelta

import pytest
from lxml import html as markup

from shluk import Article
from tests import mornings
from tests.library.helpers import opened
from tests.web_client import client_of, finished


@pytest.fixture
def filled():
    with opened() as library:
        library.add(mornings.articles())
        yield library


@pytest.fixture
def client(filled):
    return client_of(filled.path, settings=filled.settings)


def submit(client, page, action, **typed):
    """Send the page's first form with that action and these fields, as a browser does."""
    forms = markup.fromstring(client.get(page).text).forms
    form = next(f for f in forms if f.action == action and set(typed) <= set(f.inputs.keys()))
    return client.post(action, data=dict(form.form_values()) | typed, follow_redirects=True)


def refused_form(answer):
    """The message, and the values of the form that it stands in, which is not folded away."""
    (note,) = markup.fromstring(answer.text).find_class("problem")
    assert all("open" in fold.attrib for fold in note.iterancestors("details"))
    return note.text, dict(next(note.iterancestors("form")).form_values())


@pytest.mark.parametrize(
    ("page", "action", "typed", "message"),
    [
        ("/feeds", "/feeds/add", {"address": "htp:/news example"}, "Give a feed's"),
        ("/search?q=dam&words=1", "/watch-lists", {"name": "Taken"}, "called Taken already"),
        ("/stories/s1", "/stories/s1/merge", {"other": "s999"}, "no story s999"),
        ("/affairs/a1", "/affairs/a1/merge", {"other": "a999"}, "no affair a999"),
    ],
)
def test_a_refused_form_keeps_what_was_typed(filled, client, page, action, typed, message):
    filled.save_search("Taken", "tram")
    said, values = refused_form(submit(client, page, action, **typed))
    assert message in said
    assert typed.items() <= values.items()
    assert 'class="problem"' not in client.get(page).text


def test_an_address_that_leads_to_no_feed_stays_in_its_field(client, server, monkeypatch):
    monkeypatch.setattr("shluk.web.answers.QUICK_SECONDS", 30)
    said, values = refused_form(submit(client, "/feeds", "/feeds/add", address=server.url("/x")))
    assert ("404" in said, values["address"]) == (True, server.url("/x"))


@pytest.mark.parametrize(
    "page", ["/", "/brief", "/blind-spots", "/search", "/publishers", "/affairs/a1"]
)
def test_a_half_typed_year_is_explained_beside_the_dates(client, page):
    answer = client.get(page, query_string={"from": "0202-06-03", "q": "dam", "words": 1})
    said, values = refused_form(answer)
    assert (answer.status_code, values["from"]) == (400, "0202-06-03")
    assert "four digits" in said


@pytest.mark.parametrize("page", ["/search", "/dossier"])
def test_an_open_quote_is_explained_beside_the_query(client, page):
    said, values = refused_form(client.get(page, query_string={"q": '"dam'}))
    assert ("not closed" in said, values["q"]) == (True, '"dam')


@pytest.mark.parametrize("page", ["//other.example/", "/\\other.example", "https://other.example/"])
def test_a_form_never_leads_back_to_another_site(client, page):
    assert client.post("/feeds/add", data={"address": "", "page": page}).status_code == 400
    assert client.post("/reading", data={"read": "de", "page": page}).location == "/"


def test_a_shared_address_changes_the_language_of_that_page_alone(client):
    def language(address):
        return re.search(r'<h2><a href="/stories/\w+" lang="(\w+)"', client.get(address).text)[1]

    assert [language("/?read=cs"), language("/")] == ["cs", "en"]
    submit(client, "/?read=cs", "/reading", read="de")
    assert [language("/"), language("/?read=cs"), language("/")] == ["de", "cs", "de"]


def test_a_watch_lists_feed_has_its_name_and_the_hits_headlines(filled, client):
    (report, *_) = mornings.articles("comet")
    filled.add(Article(title=f"{report.title}, says Skyview", lang="de", date=report.date))
    filled.save_search("Our client", "Skyview", words=True)
    assert "Skyview" not in filled.watched_stories("Our client").stories[0].title
    address = re.search(r'href="(/watch-lists/feed[^"]+)"', client.get("/watch-lists").text)[1]
    feed, entry = re.findall(r"<title>(.*?)</title>", client.get(html.unescape(address)).text)
    assert (feed, entry.endswith("says Skyview")) == ("Our client", True)


def test_an_uploaded_list_says_what_it_added_and_what_to_do_about_private_feeds(
    client, server, tmp_path, caplog
):
    caplog.set_level("INFO", "shluk")
    outlines = "".join(f'<outline xmlUrl="{server.url(path)}"/>' for path in ("/a", "/b"))
    (tmp_path / "feeds.opml").write_text(f"<opml><body>{outlines}</body></opml>", encoding="utf-8")
    for added in ("2 new feeds", "0 new feeds"):
        with (tmp_path / "feeds.opml").open("rb") as file:
            client.post("/api/feeds/upload", data={"file": file})
        said = " ".join(finished(client))
        assert added in said
        assert "start “shluk serve” with --allow-private" in said
    (asking, _) = markup.fromstring(client.get("/feeds").text).find_class("asking")
    assert asking.xpath(".//form/@action") == ["/feeds/remove"]
    assert server.asked == []


@pytest.mark.parametrize(
    ("hours", "exact", "doubt", "said"),
    [
        ((0, 0, 1), True, "tie", "the same time"),
        ((0, 20, 20.1, 20.2, 20.3), True, "preview", "stood alone for hours"),
        ((0, 1, 2), False, "approximate", "only approximate"),
    ],
)
def test_a_story_without_a_first_names_its_earliest_report_and_the_doubt(
    run, hours, exact, doubt, said
):
    with opened() as library:
        library.add(
            Article(
                title=f"Orlik dam bursts and floods Kamyk {name}",
                lang="en",
                source=f"{name} Post",
                date=mornings.END + timedelta(hours=later),
                date_exact=exact,
            )
            for name, later in zip(("Able", "Brno", "City", "Dale", "East"), hours, strict=False)
        )
    client = client_of(library.path)
    story = client.get("/api/stories/s1").json
    assert (story["first"], story["earliest"]["doubt"]) == (None, doubt)
    shown = run("show", "s1", "--library", library.path).stdout
    for text in (shown, client.get("/stories/s1").text, client.get("/export/stories.md").text):
        assert re.search(f"Earliest report: Able Post.*{said}", text)


@pytest.mark.parametrize(
    "page",
    ["/", "/?view=stories", "/blind-spots", "/search?q=dam&words=1", "/corrections", "/brief"],
)
def test_no_list_shows_an_id(filled, client, page):
    filled.merge(*(story.id for story in filled.headlines()[-2:]))
    assert not re.search(r"\b[sa]\d+\b", markup.fromstring(client.get(page).text).text_content())


def test_the_front_page_has_affairs_and_single_stories_with_one_headline_each(filled, client):
    filled.merge(*(affair.id for affair in filled.affairs()[:2]))
    for address, count in (("/", 4), ("/?view=stories", 5)):
        items = markup.fromstring(client.get(address).text).get_element_by_id("ranked")
        assert [[part.tag for part in item] for item in items] == [["h2", "p"]] * count
