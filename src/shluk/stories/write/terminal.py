"""Readable summaries, as lines of plain text."""

from collections.abc import Iterator

from shluk.progress import counted
from shluk.stories.records import Member, Story, StoryResult
from shluk.stories.write.wording import coverage_line, reason_text, span_text, stories_summary
from shluk.text.dates import time_text

MOST_STORIES = 15
MOST_NAMES = 4
MOST_WORDS = 4


def stories_lines(result: StoryResult) -> Iterator[str]:
    yield stories_summary(result)
    for story in result.stories[:MOST_STORIES]:
        yield ""
        yield from story_lines(story)
    more = len(result.stories) - MOST_STORIES
    if more > 0:
        yield ""
        yield f"… and {more:,} more. --out report.html shows them all."


def story_lines(story: Story) -> Iterator[str]:
    indent = " " * (len(story.id) + 2)
    yield f"{story.id}  {story.title}"
    size = counted(story.size, "article")
    if story.publishers:
        size += f" from {counted(len(story.publishers), 'publisher')}"
    yield f"{indent}{size} · {coverage_line(story.languages)}"
    if story.groups.counts:
        yield indent + coverage_line(story.groups)
    when = span_text(story)
    if story.first_publisher:
        when += f" · first: {story.first_publisher}"
    yield indent + when
    if story.size > 1 and (story.names or story.words):
        yield indent + ", ".join(story.names[:MOST_NAMES] + story.words[:MOST_WORDS])


def story_detail_lines(story: Story) -> Iterator[str]:
    yield from story_lines(story)
    if story.closed:
        yield ""
        yield "This story has closed."
    for member in story.members:
        yield ""
        yield from _member_lines(member)
    for heading, links in (("Follows from", story.earlier), ("Related, kept apart", story.related)):
        if links:
            yield ""
            yield f"{heading}:"
            for link in links:
                yield f"  {link.id}  {link.title}"


def _member_lines(member: Member) -> Iterator[str]:
    article = member.article
    yield f"{article.id}  [{article.lang}] {article.headline}"
    time = time_text(article.date, article.date_exact)
    facts = [article.source, time, f"score {member.score:.2f}"]
    if member.copy_of:
        facts.append(f"a copy of {member.copy_of}")
    elif member.why:
        facts.append(reason_text(member.why))
    yield "    " + " · ".join(filter(None, facts))
    if article.url:
        yield f"    {article.url}"
    for title in article.earlier_titles:
        yield f"    was: {title}"
