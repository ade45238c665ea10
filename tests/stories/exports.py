"""One article as feed readers and news APIs hand it out."""

from shluk.text.dates import format_date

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
