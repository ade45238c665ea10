"""News as feed readers, news APIs and spreadsheets hand it out."""

import bz2
import json
from pathlib import Path

import pytest

from shluk import find_stories, write_stories
from shluk.errors import UsageError
from shluk.research.read.corpora import read_documents
from shluk.text.dates import format_date
from tests.samples import FILES, articles, gather, item, read_rows, rss, write, zipped

TITLE, TEXT, URL, POST = (
    "Pier & bridge reopen",
    "Repairs are done.",
    "https://example.org/a",
    "Example Post",
)
HTML, ISO, SECONDS = "Repairs are <b>do</b>ne.", "2024-03-05T09:30:00Z", 1709631000
NAIVE, ABOUT, SITE = "2024-03-05 09:30:00", "2024-03-05T09:30:00", "example.org"
PLAIN = {"title": TITLE, "url": URL}
READER = {
    "alternate": [{"href": URL, "type": "text/html"}],
    "summary": {"content": HTML},
    "origin": {"title": POST, "htmlUrl": "https://example.org/"},
}
# Each service's document, and the date and publisher that it should give.
SERVICES = {
    "Google Reader": ({"id": "user/1/starred", "title": "Starred", "alternate": [{"href": "https://example.org/"}], "items": [{**READER, "title": "Pier &amp; bridge reopen", "published": SECONDS, "categories": ["user/-/label/Town"]}]}, ISO, POST),
    "Feedly": ({"id": "saved", "items": [{**READER, "originId": "7", "title": TITLE, "published": SECONDS * 1000}]}, ISO, POST),
    "Miniflux": ({"total": 1, "entries": [{**PLAIN, "feed_id": 2, "published_at": "2024-03-05T10:30:00+01:00", "created_at": "2024-04-01T00:00:00Z", "content": HTML, "feed": {"title": POST, "category": {"title": "Town"}}}]}, ISO, POST),
    "Feedbin": ([{**PLAIN, "feed_id": 2, "summary": TEXT, "content": HTML, "published": ISO}], ISO, SITE),
    "NewsBlur": ({"stories": [{"story_title": TITLE, "story_permalink": URL, "story_content": HTML, "story_date": NAIVE}]}, ISO, SITE),
    "Tiny Tiny RSS": ({"status": 0, "content": [{"title": TITLE, "link": URL, "marked": True, "published": False, "updated": SECONDS, "content": HTML, "feed_title": POST}]}, ISO, POST),
    "Nextcloud News": ([{**PLAIN, "pubDate": SECONDS, "body": HTML, "feedLink": "https://example.org/"}], ISO, SITE),
    "Fever": ({"auth": 1, "items": [{**PLAIN, "feed_id": 2, "html": HTML, "created_on_time": SECONDS}]}, ISO, SITE),
    "CommaFeed": ({"name": "All", "feedLink": None, "entries": [{**PLAIN, "content": HTML, "date": SECONDS * 1000, "feedId": "2", "feedName": POST}]}, ISO, POST),
    "selfoss": ([{"title": TITLE, "link": URL, "uid": "7", "content": HTML, "datetime": ISO, "source": 2, "sourcetitle": POST}], ISO, POST),
    "NewsAPI": ({"status": "ok", "articles": [{**PLAIN, "source": {"id": None, "name": POST}, "description": TEXT, "content": f"{TEXT} [+812 chars]", "publishedAt": ISO}, {"title": "[Removed]", "url": "https://example.net"}]}, ISO, POST),
    "NewsData.io": ({"results": [{"article_id": "7", "title": TITLE, "link": URL, "description": TEXT, "content": "ONLY AVAILABLE IN PAID PLANS", "pubDate": NAIVE, "pubDateTZ": "UTC", "source_id": "post", "source_name": POST}]}, ISO, POST),
    "mediastack": ({"pagination": {"total": 1}, "data": [{**PLAIN, "description": TEXT, "source": POST, "published_at": ISO}]}, ISO, POST),
    "NewsCatcher": ({"articles": [{"title": TITLE, "link": URL, "content": TEXT, "published_date": NAIVE, "name_source": POST}]}, ABOUT, POST),
    "World News API": ({"top_news": [{"news": [{**PLAIN, "text": TEXT, "publish_date": NAIVE}]}]}, ABOUT, SITE),
    "Event Registry": ({"articles": {"results": [{**PLAIN, "uri": "7", "dataType": "news", "body": TEXT, "date": "2024-03-06", "dateTimePub": ISO, "source": {"title": POST}}]}}, ISO, POST),
    "Webz.io": ({"posts": [{**PLAIN, "text": TEXT, "published": ISO, "thread": {"site": "post.example"}}]}, ISO, "post.example"),
    "Bing": ({"value": [{"name": TITLE, "url": URL, "description": TEXT, "provider": [{"name": POST}], "datePublished": "2024-03-05T09:30:00.0000000Z"}]}, ABOUT, POST),
    "SerpApi": ({"news_results": [{"title": "Top news", "stories": [{"title": TITLE, "link": URL, "snippet": TEXT, "source": {"name": POST}, "date": "03/05/2024, 09:30 AM", "iso_date": ISO}]}]}, ISO, POST),
    "The Guardian": ({"response": {"results": [{"webTitle": TITLE, "webUrl": URL, "webPublicationDate": ISO, "fields": {"trailText": HTML}}]}}, ISO, SITE),
    "The New York Times": ({"response": {"docs": [{"headline": {"main": TITLE}, "web_url": URL, "abstract": TEXT, "source": POST, "pub_date": "2024-03-05T09:30:00+0000"}]}}, ISO, POST),
    "GDELT": ({"articles": [{**PLAIN, "text": TEXT, "seendate": "20240305T093000Z", "domain": "post.example", "language": "English"}]}, ABOUT, "post.example"),
    "Media Cloud": ({"stories": [{**PLAIN, "text": TEXT, "media_name": POST, "publish_date": "2024-03-05"}]}, "2024-03-05T00:00:00", POST),
    "Hacker News": ({"hits": [{**PLAIN, "objectID": "7", "story_text": HTML, "created_at": ISO, "created_at_i": SECONDS}]}, ABOUT, SITE),
    "WordPress": ([{"title": {"rendered": "Pier &#038; bridge reopen"}, "link": URL, "content": {"rendered": HTML}, "date": "2024-03-05T10:30:00", "date_gmt": ABOUT}], ISO, SITE),
    "news-please": ({**PLAIN, "maintext": TEXT, "date_publish": NAIVE, "source_domain": SITE, "authors": []}, ABOUT, SITE),
    "trafilatura": ({"title": TITLE, "text": TEXT, "source": URL, "source-hostname": POST, "date": "2024-03-05"}, "2024-03-05T00:00:00", POST),
    "an unknown wrapper": ({"payload": {"page": 1, "clippings": [{**PLAIN, "text": TEXT, "date": ISO}]}}, ISO, SITE),
}  # fmt: skip


def facts(article):
    date = format_date(article.date, article.date_exact)
    return article.title, article.text, article.url, date, article.source


@pytest.mark.parametrize("service", SERVICES)
def test_a_services_answer_is_read_as_it_comes(service):
    document, date, source = SERVICES[service]
    assert [facts(a) for a in articles(json.dumps(document))] == [(TITLE, TEXT, URL, date, source)]


@pytest.mark.parametrize("joint", ["\n", ""])
def test_several_pages_of_an_answer_in_one_file_are_all_read(joint):
    page = json.dumps(SERVICES["mediastack"][0], indent=None if joint else 1)
    assert len(articles(joint.join([page] * 3))) == 3


def test_a_newsapi_answer_names_its_first_publisher(model, run):
    assert "first: Example Post" in run("stories", FILES / "newsapi.json").stdout


def test_a_news_sitemap_is_a_list_of_articles():
    first, _ = gather(FILES / "news-sitemap.xml")[0].articles
    title, url = "Ferry strike closes the harbour", "https://example.org/1"
    assert facts(first) == (title, "", url, "2024-06-03T01:00:00Z", POST)
    assert first.lang == "en"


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
    assert [facts(a) for a in articles(table)] == [("A", "", "", date, source)]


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
        "in/a.json and 2 other files: not used: votes. --column FIELD=NAME picks a column."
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
    assert (article.guid, article.text, article.source, article.url) == ("", "", "", "")
    assert "not used: id, text, source, url." in caplog.text


def test_a_column_can_be_chosen(run):
    write("in.csv", "Zpráva;Vydáno;date\nPovodeň;5.3.2024;1.1.2020")
    options = ["in.csv", "--method", "ngrams", "--out", "out.jsonl"]
    assert "--column title=NAME" in run("stories", *options, status=1).stderr
    said = run("stories", *options, "--column", "title=zpráva", "--column", "date=Vydáno").stderr
    assert [(r["title"], r["date"]) for r in read_rows("out.jsonl")] == [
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


def test_a_very_long_first_line_and_half_an_emoji_are_read(model):
    lines = [{"title": "Dam \ud83d", "text": "word " * 300_000}, {"title": "\\ud83d \U0001f600"}]
    result = find_stories(write("in.jsonl", "\n".join(map(json.dumps, lines))))
    assert {story.title for story in result.stories} == {"Dam", "\\ud83d \U0001f600"}


def test_an_archive_is_read_like_a_folder(caplog):
    listing = '<opml><body><outline xmlUrl="https://example.org/feed"/></body></opml>'
    archive = zipped(
        export__starred_json=json.dumps(SERVICES["Google Reader"][0]),
        export__feed_xml=rss(item("Dam opens")),
        export__feeds_opml=listing,
        export__logo_png=bytes(50),
    )
    found = gather(write("export.zip", archive), offline=True)
    assert [a.title for delivery in found for a in delivery.articles] == ["Dam opens", TITLE]
    assert "export.zip/export/logo.png: a binary file" in caplog.text
    assert not any("example.org/feed" in delivery.feed.address for delivery in found)


def test_bz2_is_read_as_news_and_as_a_corpus():
    assert [a.title for a in articles(bz2.compress(rss(item("A")).encode()))] == ["A"]
    pair = '<articlePair><article lang="en" name="Dam"><p>A wall.</p></article></articlePair>'
    corpus = write("corpus.xml.bz2", bz2.compress(f"<corpus>{pair}</corpus>".encode()))
    assert [document.text for document in read_documents(corpus)] == ["Dam\nA wall."]


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "json", "atom", "md", "html"])
def test_own_results_in_a_folder_are_not_read_again(run, suffix):
    Path("arch").mkdir()
    write("arch/news.csv", "title\nDam opens\nBees dance")
    for _ in range(2):
        said = run("stories", "arch", "--method", "ngrams", "--out", f"arch/result.{suffix}").stderr
        assert "2 articles" in said
    assert f"result.{suffix}: skipped, since shluk wrote it" in said


def test_an_own_result_is_read_when_named_and_then_never_overwritten():
    write_stories(find_stories(write("in.csv", "title\nA\nB"), method="ngrams"), "result.jsonl")
    again = find_stories("result.jsonl", method="ngrams")
    assert again.article_count == 2
    with pytest.raises(UsageError, match="never overwritten"):
        write_stories(again, "result.jsonl")


def test_paragraphs_make_one_text_and_further_values_are_named(caplog):
    blocks = {
        "title": "A",
        "content": [{"type": "p", "text": "One."}, {"type": "p", "text": "Two."}],
    }
    listed = {"title": ["B", "C"], "text": ["One.", "Two."]}
    found = articles(json.dumps({"source": "Post", "articles": [blocks, listed]}))
    assert [(a.title, a.text) for a in found] == [("A", "One. Two."), ("B", "One. Two.")]
    assert "not used: title, content.type, source." in caplog.text
