"""The options that shape the input of `find_stories`."""

from shluk import Article, find_stories
from tests.samples import page
from tests.stories.reports import report


def test_time_filters_keep_undated_articles():
    articles = [
        report("A", -48),
        report("B"),
        report("C", 48),
        Article(title="Undated", source="D"),
    ]
    result = find_stories(articles, method="ngrams", since="2024-06-03", until="2024-06-03")
    kept = {member.article.source for story in result.stories for member in story.members}
    assert kept == {"B", "D"}


def test_full_text_replaces_a_thin_lead(server):
    article = Article("a", "Bread", url=server.serve("/a", page("Bread")))
    (story,) = find_stories(article, method="ngrams", full_text=True, allow_private=True).stories
    assert "Feed the starter" in story.members[0].article.text
