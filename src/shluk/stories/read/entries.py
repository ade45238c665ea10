"""From a feed's entries, in whichever format, to articles with language, date and publisher."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from urllib.parse import urljoin

from shluk.progress import log
from shluk.stories.read.boilerplate import without_boilerplate
from shluk.stories.read.finishing import with_languages
from shluk.stories.read.harvests import Harvest
from shluk.stories.read.wrappers import unwrapped
from shluk.stories.records import Article, Feed
from shluk.text.addresses import host_of, site_of
from shluk.text.clean import one_line
from shluk.text.dates import parse_date
from shluk.text.languages import language_code
from shluk.text.secrets import without_secrets_in
from shluk.text.spelling import fold

# An item dated this long after its feed was built is dated wrongly.
_AFTER_BUILD = timedelta(days=30)
# A lead is often cut short, so only its start is looked for in the body.
_LEAD_START_CHARACTERS = 40
# A feed is in a language if one item in so many is. A stray item does not make it so.
_LANGUAGE_ONE_IN = 5
_TITLE_SEPARATOR = re.compile(r"\s[-–—|•·]\s|:\s")


@dataclass(frozen=True)
class Entry:
    """An item as its feed gives it, before language, date and link are decided."""

    article: Article
    published: str
    updated: str
    lang_hint: str


@dataclass(frozen=True)
class Channel:
    """What a feed says about itself."""

    title: str
    home: str
    lang: str
    built: str = ""


def feed_harvest(name: str, channel: Channel, entries: Sequence[Entry]) -> Harvest:
    """The feed and its finished articles."""
    title = without_secrets_in(channel.title)
    declared = language_code(channel.lang)
    cleaned = without_boilerplate(unwrapped([entry.article for entry in entries]))
    cleaned = with_languages(cleaned, [language_code(one.lang_hint) or declared for one in entries])
    publisher = _publisher_name(title, _site(name, channel, cleaned)) or name
    articles = []
    for number, (entry, article) in enumerate(zip(entries, cleaned, strict=True), 1):
        try:
            article = _with_date(article, entry)
        except ValueError as error:
            log.warning("%s, item %d: %s; its date is unknown.", name, number, error)
        articles.append(replace(article, source=article.source or publisher, feed=name))
    feed = Feed(name, title, _feed_languages(articles, declared))
    return Harvest(feed, _without_dates_after(channel.built, articles))


def lead_and_body(lead: str, body: str) -> str:
    """Both as one text, with the lead said once."""
    if body.strip(" .…") in lead:
        return lead or body
    start = lead[:_LEAD_START_CHARACTERS].rstrip(" .…[]")
    repeated = start in body and len(body) >= len(lead)
    return body if repeated else f"{lead} {body}".strip()


def joined_link(base: str, link: str) -> str:
    """The link resolved against `base`, perhaps still relative. Empty if it is malformed."""
    if not link:
        return ""
    try:
        return urljoin(base, one_line(link))
    except ValueError:
        return ""


def absolute_link(base: str, link: str) -> str:
    """The link resolved against `base`. Empty unless that gives it a scheme."""
    joined = joined_link(base, link)
    has_scheme = ":" in joined.partition("/")[0]
    return joined if has_scheme else ""


def _site(name: str, channel: Channel, articles: Sequence[Article]) -> str:
    first_link = articles[0].url if articles else ""
    return host_of(channel.home) or site_of(first_link) or site_of(name)


def _publisher_name(feed_title: str, site: str) -> str:
    """The part of a title such as "World news | The Guardian" that names the site."""
    site_letters = fold(site).replace(" ", "")
    for part in _TITLE_SEPARATOR.split(feed_title):
        telling_words = [word for word in fold(part).split() if len(word) > 2 and word != "news"]
        if any(word in site_letters for word in telling_words):
            return part.strip()
    return feed_title or site


def _with_date(article: Article, entry: Entry) -> Article:
    written = entry.published or entry.updated
    if not written:
        return article
    moment = parse_date(written)
    return replace(article, date=moment.time, date_exact=moment.exact and bool(entry.published))


def _feed_languages(articles: Sequence[Article], declared: str) -> tuple[str, ...]:
    counts = Counter(article.lang for article in articles)
    common = [lang for lang, count in counts.items() if count * _LANGUAGE_ONE_IN >= len(articles)]
    if not common and declared:
        return (declared,)
    return tuple(sorted(common))


def _without_dates_after(built: str, articles: list[Article]) -> list[Article]:
    try:
        limit = parse_date(built).time + _AFTER_BUILD
    except (ValueError, OverflowError):
        return articles
    late = [article.date is not None and article.date > limit for article in articles]
    if sum(late) * 2 >= len(late):  # then it is the feed's own date that is stale
        return articles
    return [
        replace(article, date=None) if is_late else article
        for article, is_late in zip(articles, late, strict=True)
    ]
