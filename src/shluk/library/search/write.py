"""What a search has found, as text and JSON."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

from shluk.bookmarks.write.files import link_row
from shluk.bookmarks.write.wording import path_text
from shluk.library.records import Found, WatchList
from shluk.progress import counted
from shluk.stories.write.rows import article_json, match_json
from shluk.stories.write.wording import INVENTED, SAME_STORY, match_text
from shluk.text.dates import zoned_text


def search_json(found: Found) -> dict[str, Any]:
    articles = [
        {
            **article_json(hit.article),
            "story": asdict(hit.story),
            "score": hit.score,
            **match_json(hit.match),
        }
        for hit in found.hits
    ]
    return {
        "articles": articles,
        "same_story": [
            article_json(member.article) | {"story": asdict(story.link)}
            for story in found.stories
            for member in story.same_story
        ],
        "bookmarks": [link_row(link) for link in found.links],
        "spellings": found.spellings,
        "total": {"articles": found.hit_count, "bookmarks": found.link_count},
    }


def search_lines(found: Found, offset: int) -> Iterator[str]:
    for hit in found.hits:
        article = hit.article
        facts = [article.source, zoned_text(article.date, article.date_exact), article.id]
        facts.append(match_text(hit.match))
        facts.append(INVENTED if article.invented else "")
        yield f"{hit.story.id:7} [{article.lang}] {article.headline}"
        yield f"{'':7} {' · '.join(filter(None, facts))}"
    if found.stories:
        yield from ("", f"{SAME_STORY}:")
    for story in found.stories:
        for lang, count in Counter(member.article.lang for member in story.same_story).items():
            first = next(m.article for m in story.same_story if m.article.lang == lang)
            more = f" (and {count - 1:,} more)" if count > 1 else ""
            yield f"{story.id:7} [{lang}] {first.headline}{more}"
    if found.stories:
        yield ""
    for link in found.links:
        yield f"{'link':7} {link.title}"
        yield f"{'':7} {link.bookmark.url} in {path_text(link.folder)}"
    yield found_text(found, offset)


def found_text(found: Found, offset: int) -> str:
    """How much was found, and which part of it a page shows."""
    parts = []
    for noun, shown, count in (
        ("article", len(found.hits), found.hit_count),
        ("bookmark", len(found.links), found.link_count),
    ):
        if count:
            part = f"{offset + 1:,} to {offset + shown:,} of " if shown else "none left of "
            parts.append((part if shown < count else "") + counted(count, noun))
    text = f"Found: {'; '.join(parts)}." if parts else "Nothing found that fits."
    spelled = [spellings_text(name, others) for name, others in found.spellings.items()]
    return " ".join(filter(None, [text, *spelled, found.hint]))


def spellings_text(name: str, others: Sequence[str]) -> str:
    return f'{name} is also spelled {", ".join(others)}; "{name}" finds that spelling alone.'


def watch_list_text(saved: WatchList) -> str:
    terms = ["words only"] if saved.words else []
    terms += [f"{name} {typed}" for name, typed in saved.filters.given.items()]
    return f"{saved.query} ({', '.join(terms)})" if terms else saved.query
