"""Articles with the text of their pages."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from shluk.fetch.skipped import skipped_hosts
from shluk.progress import counted, log
from shluk.settings import Settings
from shluk.stories.records import Article
from shluk.workers import Workers


def with_full_text(
    articles: Sequence[Article], settings: Settings, workers: Workers
) -> list[Article]:
    from shluk.fetch.pages import fetch_pages, withheld

    skipped = skipped_hosts(settings.skip)
    held = {article.url: withheld(article.url, skipped) for article in articles}
    wanted = (url for url, page in held.items() if not page)
    fetched = fetch_pages(wanted, settings, workers, crawling=True)
    pages = [held[article.url] or fetched[article.url] for article in articles]
    texts = [page.text for page in pages]
    if causes := Counter(page.detail or "an empty page" for page in pages if not page.text):
        log.warning(
            "No page text for %s, so the feed's own is used. The commonest causes: %s.",
            counted(causes.total(), "article"),
            "; ".join(f"{cause} ({count:,})" for cause, count in causes.most_common(3)),
        )
    return [
        replace(a, text=max(a.text, text, key=len)) for a, text in zip(articles, texts, strict=True)
    ]
