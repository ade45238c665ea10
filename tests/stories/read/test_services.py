"""News as feed readers and news APIs hand it out."""

import json

import pytest

from tests.samples import FILES, articles, gather
from tests.stories.exports import POST, SERVICES, TEXT, TITLE, URL, facts


@pytest.mark.parametrize("service", SERVICES)
def test_a_services_answer_is_read_as_it_comes(service):
    document, date, source = SERVICES[service]
    assert [facts(article) for article in articles(json.dumps(document))] == [
        (TITLE, TEXT, URL, date, source)
    ]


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
