"""Sentences that the terminal, Markdown and HTML outputs share."""

from collections.abc import Iterable, Mapping
from datetime import datetime

from shluk.progress import counted
from shluk.stories.describe.blind_spots import silent_on
from shluk.stories.describe.first import earliest_of
from shluk.stories.records import Affair, Coverage, FoundStories, Match, Reason, Share, Story
from shluk.stories.translate.translations import Translations
from shluk.text.dates import Moment, parse_date, time_text, zoned_text
from shluk.text.languages import UNKNOWN_LANGUAGE, language_name
from shluk.text.zones import day_of, local, zone_text

INVENTED = "invented, from the demo"
SAME_STORY = "No match, but in the same story in other languages"
NO_SILENCE_IN_ARCHIVES = (
    "Only feeds show who is silent. A press archive holds just what one search has found."
)
_DOUBTS = {
    "approximate": "its time is only approximate",
    "tie": "another publisher's report has the same time",
    "outlier": "it fits this story less well than the others",
    "preview": "it stood alone for hours, as a preview would",
    "pruned": "older articles of this story were pruned",
}
_FILTER_WORDING = {
    "words": "found by the words “{}”",
    "absent": "silent: {}",
    "query": "found by “{}”",
    "match": "holding “{}”",
    "since": "from {}",
    "until": "until {}",
    "lang": "language {}",
    "source": "publisher {}",
    "group": "source group {}",
    "section": "section {}",
}


def joined(parts: Iterable[str], separator: str = " · ") -> str:
    """Without the empty ones."""
    return separator.join(filter(None, parts))


def title_text(story: Story) -> str:
    return f"{story.title} ({INVENTED})" if story.invented else story.title


def translation_text(translations: Translations, headline: str, lang: str) -> str:
    text = translations.of(headline, lang)
    return text and f"Machine translation: {text}"


def span_text(whole: Story | Affair) -> str:
    start, end = whole.start, whole.end
    if start is None or end is None:
        return "undated"
    start_exact, end_exact = is_exact(whole, start), is_exact(whole, end)
    first, last = zoned_text(start, start_exact), zoned_text(end, end_exact)
    if first == last:
        return first
    if start_exact and end_exact and zone_text(start) == zone_text(end):
        first = time_text(start)
        if day_of(start) == day_of(end):
            last = f"{local(end):%H:%M} {zone_text(end)}"
    return f"{first} – {last}"


def is_exact(whole: Story | Affair, time: datetime | None) -> bool:
    """Whether its start or end is an exact time. Without its articles, midnight is taken for a bare day."""
    stories = whole.stories if isinstance(whole, Affair) else [whole]
    articles = (member.article for story in stories for member in story.members)
    if known := [article.date_exact for article in articles if article.date == time]:
        return any(known)
    return not (time and Moment(time, exact=False).is_bare_day)


def edge_text(wholes: Iterable[Story | Affair], time: datetime | None) -> str:
    """The time at which one of these starts or ends."""
    meeting = (whole for whole in wholes if time in (whole.start, whole.end))
    return zoned_text(time, any(is_exact(whole, time) for whole in meeting))


def coverage_line(coverage: Coverage) -> str:
    parts = []
    if coverage.counts:
        parts.append(", ".join(f"{name} {count}" for name, count in coverage.counts.items()))
    if coverage.surprising:
        parts.append(f"silent: {', '.join(coverage.surprising)}")
    if coverage.unknown:
        parts.append(f"unknown: {', '.join(coverage.unknown)}")
    for twin in coverage.twins.values():
        names = ", ".join(name for name, id_ in coverage.elsewhere.items() if id_ == twin.id)
        parts.append(f"perhaps {names} in {twin.id} “{twin.title}”")
    return "; ".join(parts)


def size_text(whole: Story | Affair) -> str:
    text = counted(whole.size, "article")
    if isinstance(whole, Affair):
        text = f"{counted(whole.story_count, 'story', 'stories')}, {text}"
    if whole.publishers:
        text += f" from {counted(len(whole.publishers), 'publisher')}"
    return f"{text} ({window_text(whole)})" if whole.in_window else text


def reach_text(whole: Story | Affair, in_time: bool = True) -> str:
    """How widely it was covered, within the time filter if there is one."""
    share = (in_time and whole.in_window) or Share(
        whole.size, len(whole.languages.counts), len(whole.publishers), None
    )
    text = counted(share.size, "article")
    if share.publishers > 1:
        text += f" from {counted(share.publishers, 'publisher')}"
    return f"{text} in {share.languages} languages" if share.languages > 1 else text


def first_text(story: Story) -> str:
    """Who had it first or, if that is not sure, whose report is the earliest and why that is in doubt."""
    if story.first and story.first_publisher:
        return f"First: {story.first_publisher}, {zoned_text(story.first.date)}."
    if story.size == 1 or not (found := earliest_of(story)):
        return ""
    article = found.article
    if article.has_only_day:
        return f"Earliest day: {zoned_text(article.date, exact=False)}. A day does not show who was first."
    whose = joined([article.source, zoned_text(article.date, article.date_exact)], ", ")
    doubt = f" It may not have been first, since {_DOUBTS[found.doubt]}." if found.doubt else ""
    return f"Earliest report: {whose}.{doubt}"


def window_text(whole: Story | Affair) -> str:
    """Its share of a time filter, if there is one."""
    share = whole.in_window
    if not share:
        return ""
    if share.size == whole.size:
        return "all in this time"
    text = f"in this time: {counted(share.size, 'article')}"
    return f"{text} from {counted(share.publishers, 'publisher')}" if share.publishers else text


def filters_text(filters: Mapping[str, str]) -> str:
    """What chose the stories, as a sentence."""
    parts = []
    for name, wording in _FILTER_WORDING.items():
        if value := filters.get(name):
            is_time = name in ("since", "until")
            parts.append(wording.format(zoned_text(parse_date(value).time) if is_time else value))
    return f"Filter: {', '.join(parts)}." if parts else ""


def scope_text(result: FoundStories) -> str:
    """What a result is not all of."""
    parts = [filters_text(result.filters)]
    if result.is_search:
        parts.append("Only the hits are listed, while a story's counts are of all its articles.")
    elif any(story.in_window for story in result.stories):
        parts.append("Stories are whole, with their articles of other times.")
    if result.left_out:
        parts.append(f"This leaves out {counted(result.left_out, 'older story', 'older stories')}.")
    return " ".join(filter(None, parts))


def reason_text(why: Reason) -> str:
    parts = []
    if why.shared_names:
        parts.append(f"shares {', '.join(why.shared_names)}")
    if why.hours_apart is not None:
        parts.append(f"{why.hours_apart:g} h apart")
    return "; ".join(parts)


def match_text(match: Match) -> str:
    words = ", ".join(match.words)
    return {
        "words": f"has: {words}",
        "translation": f"by meaning, has: {words}" if words else "by meaning",
        "story": "by meaning, in a story that has the words",
        "meaning": "by meaning",
    }[match.reason]


def blind_spot_text(story: Story, every: bool = False) -> str:
    """Who is silent, and against what coverage. With `every`, also where that is no surprise."""
    silent = silent_on(story) if every else story.languages.surprising + story.groups.surprising
    names = (language_name(name) if name in story.languages.silent else name for name in silent)
    counts = ", ".join(f"{lang} {count}" for lang, count in story.languages.counts.items())
    parts = [f"silent: {', '.join(names)}", size_text(story), f"distinct texts: {counts}"]
    return " · ".join([INVENTED, *parts] if story.invented else parts)


def stories_summary(result: FoundStories) -> str:
    several = sum(story.size > 1 for story in result.stories)
    langs = {member.article.lang for story in result.stories for member in story.members}
    langs.discard(UNKNOWN_LANGUAGE)
    return (
        f"{counted(result.article_count, 'article')} in {counted(len(langs), 'language')}: "
        f"{counted(several, 'story', 'stories')} with several articles, "
        f"{len(result.stories) - several:,} standing alone. {scope_text(result)}"
    ).rstrip()
