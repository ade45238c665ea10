"""Articles with the text of their pages."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from shluk.progress import counted, log
from shluk.settings import SharedSettings
from shluk.stories.records import Article
from shluk.workers import Workers

_CAUSES_NAMED = 3


def page_texts(
    articles: Sequence[Article], settings: SharedSettings, workers: Workers
) -> dict[str, str]:
    """By address, the text of each article's page. It is empty where none could be had."""
    from shluk.fetch.pages import pages_at

    pages = pages_at([article.url for article in articles], settings, workers, crawling=True)
    causes = Counter(page.detail or "an empty page" for page in pages if not page.text)
    if causes:
        log.warning(
            "No page text for %s, so the feed's own is used. The commonest causes: %s.",
            counted(causes.total(), "article"),
            "; ".join(f"{cause} ({count:,})" for cause, count in causes.most_common(_CAUSES_NAMED)),
        )
    return {article.url: page.text for article, page in zip(articles, pages, strict=True)}


def with_page_text(article: Article, texts: Mapping[str, str]) -> Article:
    """The article with its page's text, if that is longer than the feed's."""
    return replace(article, text=max(article.text, texts.get(article.url, ""), key=len))
