"""The last step for articles that came without a feed: rows of a table, and a caller's records."""

from collections.abc import Sequence
from dataclasses import replace

from shluk.stories.read.boilerplate import without_boilerplate
from shluk.stories.records import Article
from shluk.text.languages import detect_language, language_code


def finished(articles: Sequence[Article]) -> list[Article]:
    """The articles without boilerplate, each with the code of its declared or detected language."""
    return [
        replace(article, lang=language_code(article.lang) or detect_language(article.content))
        for article in without_boilerplate(articles)
    ]
