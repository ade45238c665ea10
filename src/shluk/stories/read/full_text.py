"""Articles with the text of their pages."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from shluk.progress import counted, log
from shluk.settings import SharedSettings
from shluk.stories.read.boilerplate import stems_in
from shluk.stories.records import Article
from shluk.text.addresses import same_page_key, site_of
from shluk.workers import Workers

_CAUSES_NAMED = 3
_SENTENCE_END = re.compile(r"(?<=[.!?…])\s+|(?<=[。！？])")
# A shorter piece, such as "Mr." or "He said no.", may well stand in two articles.
_SHORTEST_REPEAT = 16
# What is left of a page must have this many of the words of the feed's headline and text.
_LEAST_SHARED_WORDS = 2
# Fewer words, or a script without spaces, say too little to judge a page by.
_LEAST_KNOWN_WORDS = 8


def page_texts(
    articles: Sequence[Article],
    settings: SharedSettings,
    workers: Workers,
    earlier: Sequence[Article] = (),
) -> dict[str, str]:
    """By address, the text of each article's page, where that could be had.

    The texts of `earlier` articles help to tell what a site repeats.
    """
    from shluk.fetch.pages import pages_at

    pages = pages_at([article.url for article in articles], settings, workers, crawling=True)
    known = [*(article.text for article in earlier), *(page.text for page in pages)]
    texts = _without_repeats([*earlier, *articles], known)[len(earlier) :]
    causes, found = Counter[str](), {}
    for article, page, text in zip(articles, pages, texts, strict=True):
        if not page.text:
            causes[page.detail or "an empty page"] += 1
        elif not text or not _is_about(article, text):
            causes["the page holds something else, such as a subscription offer"] += 1
        else:
            found[article.url] = text
    if causes:
        log.warning(
            "No page text for %s, so the feed's own is used. The commonest causes: %s.",
            counted(causes.total(), "article"),
            "; ".join(f"{cause} ({count:,})" for cause, count in causes.most_common(_CAUSES_NAMED)),
        )
    return found


def with_page_text(article: Article, texts: Mapping[str, str]) -> Article:
    """The article with its feed's text and its page's, neither said twice."""
    page = texts.get(article.url, "")
    if page in article.text:
        return article
    # A feed often has the page's opening, cut short.
    is_excerpt = article.text.rstrip(" .…[]()") in page
    return replace(article, text=page if is_excerpt else f"{article.text} {page}")


def _without_repeats(articles: Sequence[Article], texts: Sequence[str]) -> list[str]:
    """Each text without the sentences that its site also has on a page with another headline."""
    sentences = [_SENTENCE_END.split(text) for text in texts]
    sites = [site_of(article.url) for article in articles]
    # One page may have come under two headlines, and one article at two addresses.
    headline_at = {same_page_key(article.url): article.title or article.url for article in articles}
    headlines = defaultdict(set)
    for article, site, pieces in zip(articles, sites, sentences, strict=True):
        headline = headline_at[same_page_key(article.url)]
        for sentence in pieces:
            if len(sentence) >= _SHORTEST_REPEAT:
                headlines[site, sentence].add(headline)
    return [
        " ".join(sentence for sentence in pieces if len(headlines[site, sentence]) < 2).strip()
        for site, pieces in zip(sites, sentences, strict=True)
    ]


def _is_about(article: Article, text: str) -> bool:
    """This tells an offer from an article where the site has shown it only once."""
    known, body = stems_in(article.content), text.removeprefix(article.plain_title)
    return len(known) < _LEAST_KNOWN_WORDS or len(known & stems_in(body)) >= _LEAST_SHARED_WORDS
