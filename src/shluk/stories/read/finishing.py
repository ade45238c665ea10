"""The last step for articles of any source: each gets the code of its language."""

from collections.abc import Sequence
from dataclasses import replace

from shluk.stories.read.boilerplate import without_boilerplate
from shluk.stories.records import Article
from shluk.text.languages import language_code
from shluk.text.source_languages import source_languages


def finished(articles: Sequence[Article]) -> list[Article]:
    """Rows of a table, or a caller's records, without boilerplate and with their languages."""
    return with_languages(without_boilerplate(articles), [""] * len(articles))


def with_languages(articles: Sequence[Article], hints: Sequence[str]) -> list[Article]:
    """An article that states its language keeps it. The others are judged together."""
    langs = [language_code(article.lang) for article in articles]
    lacking = [position for position, lang in enumerate(langs) if not lang]
    texts, sources = [articles[n].content for n in lacking], [articles[n].source for n in lacking]
    detected = source_languages(texts, sources, [hints[n] for n in lacking])
    for position, lang in zip(lacking, detected, strict=True):
        langs[position] = lang
    return [replace(article, lang=lang) for article, lang in zip(articles, langs, strict=True)]
