"""Sentences that the terminal, Markdown and HTML outputs share."""

from shluk.progress import counted
from shluk.stories.records import Coverage, Reason, Story, StoryResult
from shluk.text.dates import time_text
from shluk.text.languages import UNKNOWN_LANGUAGE


def span_text(story: Story) -> str:
    if story.start is None or story.end is None:
        return "undated"
    if story.start == story.end:
        return f"{time_text(story.start)} UTC"
    end = f"{story.end:%H:%M}" if story.end.date() == story.start.date() else time_text(story.end)
    return f"{time_text(story.start)} – {end} UTC"


def coverage_line(coverage: Coverage) -> str:
    parts = [", ".join(f"{name} {count}" for name, count in coverage.counts.items())]
    parts += [
        f"{state}: {', '.join(names)}"
        for state, names in (("silent", coverage.silent), ("unknown", coverage.unknown))
        if names
    ]
    return "; ".join(filter(None, parts))


def reason_text(why: Reason) -> str:
    parts = [f"shares {', '.join(why.shared_names)}" if why.shared_names else ""]
    parts += ["" if why.hours_apart is None else f"{why.hours_apart:g} h apart"]
    return "; ".join(filter(None, parts))


def stories_summary(result: StoryResult) -> str:
    several = sum(story.size > 1 for story in result.stories)
    langs = {lang for story in result.stories for lang in story.languages.counts} - {
        UNKNOWN_LANGUAGE
    }
    return (
        f"{counted(result.article_count, 'article')} in {counted(len(langs), 'language')}: "
        f"{counted(several, 'story', 'stories')} with several articles, "
        f"{len(result.stories) - several:,} standing alone."
    )
