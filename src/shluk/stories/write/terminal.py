"""Readable summaries, as lines of plain text."""

from collections.abc import Iterator, Sequence
from datetime import timedelta

from shluk.progress import counted
from shluk.stories.describe.headlines import lead_first
from shluk.stories.records import Affair, FoundStories, Member, Story
from shluk.stories.translate.translations import Translations
from shluk.stories.write.wording import (
    blind_spot_text,
    coverage_line,
    edge_text,
    first_text,
    reason_text,
    size_text,
    span_text,
    stories_summary,
    title_text,
    translation_text,
)
from shluk.text.dates import zoned_text

MOST_AFFAIRS = 15
# Of an affair, besides its main story.
MOST_ANGLES = 3
# Beyond this, its main story's time does not tell when the others were.
LONG_AFFAIR = timedelta(days=14)


def stories_lines(result: FoundStories, most: int = MOST_AFFAIRS) -> Iterator[str]:
    yield stories_summary(result)
    for affair in result.affairs[:most]:
        yield ""
        yield from (
            _affair_lines(affair) if affair.story_count > 1 else story_lines(affair.stories[0])
        )
    more = sum(len(affair.stories) for affair in result.affairs[most:])
    if more > 0:
        yield ""
        yield f"… and {more:,} more. --out report.html shows them all."


def _affair_lines(affair: Affair) -> Iterator[str]:
    yield from _affair_heading(affair)
    main, *others = lead_first(affair.stories)
    yield from (f"    {line}" for line in story_lines(main))
    for story in others[:MOST_ANGLES]:
        when = f", {edge_text([story], story.start)}" if _is_long(affair) else ""
        yield f"    {story.id}  {story.title} ({story.size:,}{when})"
    if len(others) > MOST_ANGLES:
        yield f"    … and {len(others) - MOST_ANGLES:,} more"


def _is_long(affair: Affair) -> bool:
    return bool(affair.start and affair.end and affair.end - affair.start > LONG_AFFAIR)


def affair_detail_lines(affair: Affair, translations: Translations) -> Iterator[str]:
    yield from _affair_heading(affair)
    yield ""
    for story in affair.stories:
        yield f"{edge_text([story], story.start)}  {story.id}  {story.title} ({story.size:,})"
        yield from _translation_lines(translations, story.title, story.title_lang)


def _translation_lines(translations: Translations, headline: str, lang: str) -> Iterator[str]:
    if text := translation_text(translations, headline, lang):
        yield f"    {text}"


def _affair_heading(affair: Affair) -> Iterator[str]:
    yield f"{affair.id}  {affair.title}"
    yield f"    {size_text(affair)} · {coverage_line(affair.languages)}"
    if _is_long(affair):
        yield f"    {span_text(affair)}"
    if affair.origin:
        yield f"    Grew out of {affair.origin.id}  {affair.origin.title}"


def story_lines(story: Story) -> Iterator[str]:
    indent = " " * (len(story.id) + 2)
    yield f"{story.id}  {title_text(story)}"
    yield f"{indent}{size_text(story)} · {coverage_line(story.languages)}"
    if story.groups.counts:
        yield indent + coverage_line(story.groups)
    when = span_text(story)
    if story.first_publisher:
        when += f" · first: {story.first_publisher}"
    yield indent + when
    if story.size > 1 and story.names:
        yield indent + ", ".join(story.names)


def story_detail_lines(story: Story, translations: Translations) -> Iterator[str]:
    yield from story_lines(story)
    if not story.first_publisher and (earliest := first_text(story)):
        yield earliest
    yield f"In the affair {story.affair}: {story.affair_title}"
    if story.closed:
        yield ""
        yield "This story has closed."
    for member in story.members:
        yield ""
        yield from _member_lines(member, translations)
    for heading, links in (("Follows from", story.earlier), ("Related, kept apart", story.related)):
        if links:
            yield ""
            yield f"{heading}:"
            for link in links:
                yield f"  {link.id}  {link.title}"


def _member_lines(member: Member, translations: Translations) -> Iterator[str]:
    article = member.article
    yield f"{article.id}  [{article.lang}] {article.headline}"
    yield from _translation_lines(translations, article.headline, article.lang)
    time = zoned_text(article.date, article.date_exact)
    facts = [article.source, time, f"score {member.score:.2f}"]
    if member.placed:
        facts.append("moved here by you")
    if member.copy_of:
        facts.append(f"a copy of {member.copy_of}")
    elif member.why:
        facts.append(reason_text(member.why))
    yield "    " + " · ".join(filter(None, facts))
    if article.url:
        yield f"    {article.url}"
    for title in article.earlier_titles:
        yield f"    was: {title}"


def blind_spot_lines(stories: Sequence[Story], limit: int) -> Iterator[str]:
    yield f"{counted(len(stories), 'blind spot')}, the most surprising first."
    for story in stories[:limit]:
        yield ""
        yield f"{story.id}  {story.title}"
        yield f"    {blind_spot_text(story, every=True)} · {span_text(story)}"
    if len(stories) > limit:
        yield from ("", f"… and {len(stories) - limit:,} more. --json and --out have them all.")
