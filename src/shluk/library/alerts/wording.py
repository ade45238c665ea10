"""An alert as a message, as a line and as JSON."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from itertools import islice
from typing import Any, NamedTuple

from shluk.library.alerts.spread import BURST, Burst
from shluk.library.records import Alert
from shluk.progress import counted
from shluk.stories.records import Member, Story
from shluk.stories.write.files import story_json
from shluk.text.addresses import is_web
from shluk.text.clean import one_line
from shluk.text.dates import format_date, time_text

ARTICLES_KEPT = 20
LINKS = 3
DIGEST_LINES = 8
# Chat services refuse long messages.
LONGEST_HEADLINE = 140


class Message(NamedTuple):
    title: str
    body: str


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


def alert_json(alert: Alert) -> dict[str, Any]:
    return {"id": alert.number, "made": format_date(alert.made), **alert.content}


def alerts_json(alerts: Sequence[Alert]) -> dict[str, Any]:
    return {"alerts": [alert_json(alert) | {"failures": alert.failures} for alert in alerts]}


def alert_cause(alert: Alert) -> str:
    if name := alert.content["watch_list"]:
        return f"Watch list {name}"
    return f"{alert.content['burst']['publishers']} publishers in {BURST.seconds // 3600} hours"


def alert_headline(alert: Alert) -> str:
    """That of one of its articles, since the story's own may be older or not show why it matched."""
    story = alert.content["story"]
    titles = [article["title"] for article in story["articles"] if article["title"]]
    return one_line(story["title"] if story["title"] in titles or not titles else titles[0])


def alert_line(alert: Alert) -> str:
    return f"{alert_cause(alert)}: {alert_headline(alert)} ({alert.content['story']['id']})"


def alert_message(alert: Alert) -> Message:
    story = alert.content["story"]
    counts = ", ".join(f"{lang} {count}" for lang, count in story["languages"]["counts"].items())
    lines = [f"Story {story['id']} · {counted(story['size'], 'article')} · {counts}"]
    if burst := alert.content["burst"]:
        lines[0] += f" · spread until {time_text(datetime.fromisoformat(burst['end']))} UTC"
    by_source = {article["source"]: article for article in reversed(story["articles"])}
    for article in sorted(by_source.values(), key=story["articles"].index)[:LINKS]:
        notes = [
            article["source"],
            f"has: {', '.join(article['words'])}" if article.get("words") else "",
        ]
        noted = _harmless(" · ".join(filter(None, notes)))
        lines += [
            "",
            _harmless(article["title"]) + (f" ({noted})" if noted else ""),
            *_link(article),
        ]
    return Message(
        f"{_harmless(alert_cause(alert))}: {_harmless(alert_headline(alert))}", "\n".join(lines)
    )


def digest_message(alerts: Sequence[Alert]) -> Message:
    """The watch lists take turns, so that a busy one hides no other."""
    counts, turns = Counter[str](), []
    for alert in alerts:
        topic = alert.content["watch_list"] or "spreading fast"
        counts[topic] += 1
        turns.append((counts[topic], alert.number, alert))
    lines = [_harmless(", ".join(f"{topic} {count}" for topic, count in counts.items()))]
    for *_, alert in sorted(turns)[:DIGEST_LINES]:
        links = (link for article in alert.content["story"]["articles"] for link in _link(article))
        lines += ["", _harmless(alert_line(alert)), *islice(links, 1)]
    if len(alerts) > DIGEST_LINES:
        lines.append(f"\n… and {len(alerts) - DIGEST_LINES:,} more. `shluk alerts` lists them.")
    return Message(counted(len(alerts), "alert"), "\n".join(lines))


def alerts_lines(alerts: Sequence[Alert]) -> Iterator[str]:
    if not alerts:
        yield "No alerts. `shluk watch` raises them."
    for alert in alerts:
        yield f"{time_text(alert.made)} UTC  {alert_line(alert)}"
        yield from (f"    not delivered to {failure}" for failure in alert.failures)


def _link(article: dict[str, Any]) -> list[str]:
    return ["".join(one_line(article["url"]).split())] if is_web(article["url"]) else []


def _harmless(text: str) -> str:
    """Short, and unable to call everyone in a chat, as @everyone or <!channel> would."""
    short = one_line(text)
    if len(short) > LONGEST_HEADLINE:
        short = short[:LONGEST_HEADLINE] + "…"
    return short.replace("@", "@\u200b").replace("<!", "<\u200b!")
