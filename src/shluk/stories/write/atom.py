"""Stories as an Atom feed, with an entry for each."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from shluk.formats.maker import ATOM_ID_PREFIX
from shluk.stories.records import LIBRARY, Article, FoundStories, Member, Story
from shluk.stories.write.html import STORY_TEMPLATES
from shluk.stories.write.wording import scope_text, title_text
from shluk.text.addresses import is_web, quote_illegal
from shluk.text.clean import printable
from shluk.text.dates import format_date

_NAMESPACE = "http://www.w3.org/2005/Atom"
_URN_DIGITS = 24


def atom(result: FoundStories) -> Iterator[str]:
    from lxml import etree
    from lxml.builder import ElementMaker

    make = ElementMaker(namespace=_NAMESPACE, nsmap={None: _NAMESPACE})
    newest = max((story.end for story in result.stories if story.end), default=datetime.now(UTC))
    feed = make.feed(
        make.id(_urn(result.identity or result.title)),
        make.title(printable(result.title)),
        *([make.subtitle(printable(scope))] if (scope := scope_text(result)) else []),
        make.updated(format_date(newest)),
        make.author(make.name("shluk")),
        *(_entry(make, story, result, newest) for story in result.stories),
    )
    document = etree.tostring(feed, encoding="unicode", pretty_print=True)
    yield '<?xml version="1.0" encoding="utf-8"?>\n' + document


def _entry(make: Any, story: Story, result: FoundStories, newest: datetime) -> Any:
    hit = _best_hit(story, result.langs) if result.is_search and story.members else None
    shown = replace(story, title=hit.headline) if hit else story
    entry = make.entry(
        make.id(_entry_id(story, result)),
        make.title(printable(title_text(shown))),
        make.updated(format_date(story.end or newest)),
    )
    articles = [hit] if hit else [member.article for member in story.members]
    urls = [article.url for article in articles if is_web(article.url)]
    if urls:
        entry.append(make.link(href="#".join(map(quote_illegal, printable(urls[0]).split("#", 1)))))
    content = STORY_TEMPLATES.render("story_entry.html", story=story)
    entry.append(make.content(printable(content), type="html"))
    return entry


def _best_hit(story: Story, langs: Sequence[str]) -> Article:
    """Its headline shows why it was found if any does. The story's own title may not."""

    def worth(member: Member) -> tuple[bool, bool, float]:
        article, words = member.article, member.match.words if member.match else ()
        return any(word in article.headline for word in words), article.lang in langs, member.merit

    return max(story.members, key=worth).article


def _entry_id(story: Story, result: FoundStories) -> str:
    if result.method == LIBRARY:
        return _urn(result.identity, story.id)
    # Outside a library a story's id is only its rank, so its earliest article names it.
    earliest = story.members[0].article
    return _urn(earliest.id, earliest.url)


def _urn(*parts: str) -> str:
    digest = hashlib.sha256(printable(" ".join(parts)).encode()).hexdigest()
    return ATOM_ID_PREFIX + digest[:_URN_DIGITS]
