"""Sentences that the terminal, Markdown and HTML outputs share."""

from shluk.progress import counted
from shluk.stories.records import Affair, Coverage, Reason, Story, StoryResult
from shluk.text.dates import time_text
from shluk.text.languages import UNKNOWN_LANGUAGE


def span_text(story: Story | Affair) -> str:
    if story.start is None or story.end is None:
        return "undated"
    if story.start == story.end:
        return f"{time_text(story.start)} UTC"
    end = f"{story.end:%H:%M}" if story.end.date() == story.start.date() else time_text(story.end)
    return f"{time_text(story.start)} – {end} UTC"


def coverage_line(coverage: Coverage) -> str:
    parts = []
    if coverage.counts:
        parts.append(", ".join(f"{name} {count}" for name, count in coverage.counts.items()))
    if coverage.surprising:
        parts.append(f"silent: {', '.join(coverage.surprising)}")
    if coverage.elsewhere:
        twins = ", ".join(f"{name} in {story_id}" for name, story_id in coverage.elsewhere.items())
        parts.append(f"see {twins}")
    if coverage.unknown:
        parts.append(f"unknown: {', '.join(coverage.unknown)}")
    return "; ".join(parts)


def size_text(whole: Story | Affair) -> str:
    text = counted(whole.size, "article")
    if isinstance(whole, Affair):
        text = f"{counted(whole.story_count, 'story', 'stories')}, {text}"
    if whole.publishers:
        text += f" from {counted(len(whole.publishers), 'publisher')}"
    return text


def reason_text(why: Reason) -> str:
    parts = []
    if why.shared_names:
        parts.append(f"shares {', '.join(why.shared_names)}")
    if why.hours_apart is not None:
        parts.append(f"{why.hours_apart:g} h apart")
    return "; ".join(parts)


def stories_summary(result: StoryResult) -> str:
    several = sum(story.size > 1 for story in result.stories)
    langs = {lang for story in result.stories for lang in story.languages.counts}
    langs.discard(UNKNOWN_LANGUAGE)
    return (
        f"{counted(result.article_count, 'article')} in {counted(len(langs), 'language')}: "
        f"{counted(several, 'story', 'stories')} with several articles, "
        f"{len(result.stories) - several:,} standing alone."
    )
