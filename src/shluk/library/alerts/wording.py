"""An alert as a message, as a line and as JSON."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import replace
from datetime import datetime
from itertools import accumulate, islice
from typing import Any, NamedTuple

from shluk.formats.write.serialise import with_texts_changed
from shluk.library.alerts.spread import BURST, Burst
from shluk.library.records import Alert
from shluk.progress import counted
from shluk.stories.records import Member, Story, Title
from shluk.stories.write.files import story_json
from shluk.text.addresses import is_web
from shluk.text.clean import one_line
from shluk.text.dates import format_date, zoned_text
from shluk.text.headlines import bare_headline
from shluk.text.languages import UNKNOWN_LANGUAGE

ARTICLES_KEPT = 20
LINKS = 3
# More alerts than this are joined, into at most as many messages.
MOST_MESSAGES = 5
# In bytes, what a digest's title, counts and last line may take.
_DIGEST_FRAME = 300
# Chat services refuse long messages.
LONGEST_HEADLINE = 140


class Message(NamedTuple):
    title: str
    body: str
    is_html: bool = False


def watch_list_content(story: Story, name: str) -> dict[str, Any]:
    """What is stored of an alert. The story is as it was then, with its hits."""
    return {
        "kind": "watch_list",
        "watch_list": name,
        "burst": None,
        "story": _story(story, story.members),
    }


def spreading_content(story: Story, burst: Burst) -> dict[str, Any]:
    """The story has the burst's articles, the most typical first."""
    within = (
        m for m in story.members if m.article.date and burst.start <= m.article.date <= burst.end
    )
    shown = _story(story, sorted(within, key=lambda member: -member.score))
    times = {"start": format_date(burst.start), "end": format_date(burst.end)}
    return {
        "kind": "spreading",
        "watch_list": None,
        "burst": {"publishers": burst.publishers, **times},
        "story": shown,
    }


def _story(story: Story, members: Sequence[Member]) -> dict[str, Any]:
    return story_json(replace(story, members=tuple(members[:ARTICLES_KEPT]), same_story=()))


def without_articles(
    content: Mapping[str, Any], article_ids: Set[str], headlines: Set[str]
) -> dict[str, Any] | None:
    """An alert's content without these articles and their headlines. None if it has no other."""
    story = content["story"]
    kept = [article for article in story["articles"] if article["id"] not in article_ids]
    if not kept:
        return None
    gone = headlines - {article["title"] for article in kept}

    links = {
        kind: [link for link in story[kind] if link["title"] not in gone]
        for kind in ("related", "earlier")
    }
    by_language = {lang: title for lang, title in story["headlines"].items() if title not in gone}
    story = {**story, **links, "headlines": by_language, "articles": kept}
    story = with_texts_changed(story, lambda text: kept[0]["title"] if text in gone else text)
    return {**content, "story": story}


def alert_json(alert: Alert) -> dict[str, Any]:
    return {"id": alert.number, "made": format_date(alert.made), **alert.content}


def alerts_json(alerts: Sequence[Alert]) -> dict[str, Any]:
    return {"alerts": [alert_json(alert) | {"failures": alert.failures} for alert in alerts]}


def alert_cause(alert: Alert) -> str:
    if name := alert.content["watch_list"]:
        return f"Watch list {name}"
    return f"{alert.content['burst']['publishers']} publishers in {BURST.seconds // 3600} hours"


def _headline(article: Mapping[str, Any]) -> str:
    return bare_headline(article["title"], article["source"])


def alert_headline(alert: Alert) -> Title:
    """That of one of its articles, since the story's own may be older or not show why it matched."""
    story = alert.content["story"]
    langs = {
        _headline(article): article["lang"] for article in story["articles"] if article["title"]
    }
    title = story["title"] if story["title"] in langs else next(iter(langs), story["title"])
    return Title(one_line(title), langs.get(title, UNKNOWN_LANGUAGE))


def alert_line(alert: Alert) -> str:
    return f"{alert_cause(alert)}: {alert_headline(alert).text} ({alert.content['story']['id']})"


def in_messages(alerts: Sequence[Alert], room: int) -> list[Sequence[Alert]]:
    """The alerts of each message, for a service that takes so many bytes. The last has all the rest."""
    if len(alerts) <= MOST_MESSAGES:
        return [[alert] for alert in alerts]
    rest, batches = _in_turns(alerts), list[Sequence[Alert]]()
    while rest and len(batches) < MOST_MESSAGES - 1:
        count = _fitting(list(map(_digest_entry, rest)), room - _DIGEST_FRAME)
        batches.append(rest[:count])
        rest = rest[count:]
    return [*batches, rest] if rest else batches


def message_of(alerts: Sequence[Alert], room: int) -> Message:
    return _single_message(alerts[0], room) if len(alerts) == 1 else _digest(alerts, room)


def _single_message(alert: Alert, room: int) -> Message:
    story = alert.content["story"]
    title = f"{_harmless(alert_cause(alert))}: {_harmless(alert_headline(alert).text)}"
    counts = ", ".join(f"{lang} {count}" for lang, count in story["languages"]["counts"].items())
    facts = f"Story {story['id']} · {counted(story['size'], 'article')} · {counts}"
    if burst := alert.content["burst"]:
        facts += f" · spread until {zoned_text(datetime.fromisoformat(burst['end']))}"
    by_source = {article["source"]: article for article in reversed(story["articles"])}
    shown = sorted(by_source.values(), key=story["articles"].index)[:LINKS]
    entries = list(map(_article_entry, shown))
    count = _fitting(entries, room - len(f"{title}\n\n{facts}".encode()))
    return Message(title, "\n\n".join([facts, *entries[:count]]))


def _article_entry(article: dict[str, Any]) -> str:
    words = f"has: {', '.join(article['words'])}" if article.get("words") else ""
    noted = _harmless(" · ".join(filter(None, [article["source"], words])))
    return "\n".join(
        [
            _harmless(_headline(article)) + (f" ({noted})" if noted else ""),
            *link_lines(article["url"]),
        ]
    )


def _digest(alerts: Sequence[Alert], room: int) -> Message:
    counts = Counter(map(_topic_name, alerts))
    entries = list(map(_digest_entry, alerts))
    count = _fitting(entries, room - _DIGEST_FRAME)
    parts = [_harmless(", ".join(f"{topic} {n}" for topic, n in counts.items())), *entries[:count]]
    if count < len(alerts):
        parts.append(f"… and {len(alerts) - count:,} more. `shluk alerts` lists them.")
    return Message(counted(len(alerts), "alert"), "\n\n".join(parts))


def _digest_entry(alert: Alert) -> str:
    links = (
        link
        for article in alert.content["story"]["articles"]
        for link in link_lines(article["url"])
    )
    line = f"{_harmless(alert_cause(alert))}: {_harmless(alert_headline(alert).text)}"
    return "\n".join([f"{line} ({alert.content['story']['id']})", *islice(links, 1)])


def _in_turns(alerts: Sequence[Alert]) -> list[Alert]:
    """The watch lists take turns, so that a busy one hides no other."""
    counts, turn_of = Counter[str](), {}
    for alert in alerts:
        counts[_topic_name(alert)] += 1
        turn_of[alert.number] = counts[_topic_name(alert)]
    return sorted(alerts, key=lambda alert: turn_of[alert.number])


def _topic_name(alert: Alert) -> str:
    return alert.content["watch_list"] or "spreading fast"


def _fitting(paragraphs: Sequence[str], room: int) -> int:
    """How many of them fit into so many bytes, and at least one."""
    sizes = accumulate(len(f"{paragraph}\n\n".encode()) for paragraph in paragraphs)
    return max(sum(size <= room for size in sizes), 1)


def alerts_lines(alerts: Sequence[Alert]) -> Iterator[str]:
    if not alerts:
        yield "No alerts. New articles raise them, for watch lists and for stories that spread fast."
    for alert in alerts:
        yield f"{zoned_text(alert.made)}  {alert_line(alert)}"
        yield from (f"    not delivered to {failure}" for failure in alert.failures)


def link_lines(url: str) -> list[str]:
    return ["".join(one_line(url).split())] if is_web(url) else []


def _harmless(text: str) -> str:
    short = one_line(text)
    if len(short) > LONGEST_HEADLINE:
        short = short[:LONGEST_HEADLINE] + "…"
    return unable_to_call(short)


def unable_to_call(text: str) -> str:
    """On one line, and without what calls everyone in a chat, as @everyone or <!channel> would."""
    return one_line(text).replace("@", "@\u200b").replace("<!", "<\u200b!")
