"""Readable summaries, as lines of plain text."""

from collections.abc import Iterator

from shluk.progress import counted
from shluk.stories.records import Story, StoryResult
from shluk.stories.write.wording import coverage_line, reason_text, span_text, stories_summary
from shluk.text.dates import time_text

MOST_STORIES = 15


def stories_lines(result: StoryResult) -> Iterator[str]:
    yield stories_summary(result)
    for story in result.stories[:MOST_STORIES]:
        yield ""
        yield from story_lines(story)
    if (more := len(result.stories) - MOST_STORIES) > 0:
        yield ""
        yield f"… and {more:,} more. --out report.html shows them all."


def story_lines(story: Story) -> Iterator[str]:
    indent = " " * (len(story.id) + 2)
    yield f"{story.id}  {story.title}"
    first = (
        f" · first: {story.first.source}"
        if story.first and story.first.source and story.size > 1
        else ""
    )
    publishers = f" from {counted(len(story.publishers), 'publisher')}" * bool(story.publishers)
    yield f"{indent}{counted(story.size, 'article')}{publishers} · {coverage_line(story.languages)}"
    if story.groups.counts:
        yield f"{indent}{coverage_line(story.groups)}"
    yield f"{indent}{span_text(story)}{first}"
    if story.size > 1 and (story.names or story.words):
        yield indent + ", ".join(story.names[:4] + story.words[:4])


def story_detail_lines(story: Story) -> Iterator[str]:
    yield from story_lines(story)
    yield from ["", "This story has closed."] if story.closed else []
    for member in story.members:
        a = member.article
        facts = [a.source, time_text(a.date, a.date_exact), f"score {member.score:.2f}"]
        why = reason_text(member.why) if member.why else ""
        facts.append(f"a copy of {member.copy_of}" if member.copy_of else why)
        yield from [
            "",
            f"{a.id}  [{a.lang}] {a.headline}",
            "    " + " · ".join(filter(None, facts)),
        ]
        yield from (
            f"    {line}" for line in [a.url, *(f"was: {t}" for t in a.earlier_titles)] if line
        )
    for label, links in (("Follows from", story.earlier), ("Related, kept apart", story.related)):
        if links:
            yield from ["", f"{label}:", *(f"  {link.id}  {link.title}" for link in links)]
