"""Standing briefings as text and JSON. Neither holds a target's address."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import Any

from shluk.library.records import Recipient, StandingBriefing
from shluk.library.standing.schedule import last_due, next_due, owed
from shluk.progress import counted
from shluk.stories.write.wording import filters_text, joined
from shluk.text.dates import format_date, zoned_text
from shluk.text.languages import codes_in, language_name
from shluk.text.zones import in_zone


def terms_text(standing: StandingBriefing) -> str:
    langs = joined(map(language_name, codes_in(standing.lang)), " or else ")
    parts = [
        f"Every day at {standing.at} {standing.zone}".rstrip(),
        counted(standing.top, "item"),
        langs and f"in {langs}",
        "with translations" if standing.translate.url else "",
    ]
    chosen = {name: typed for name, typed in standing.filters.given.items() if name != "since"}
    return joined([f"{joined(parts, ', ')}.", filters_text(chosen)], " ")


def next_text(standing: StandingBriefing) -> str:
    now = datetime.now(UTC)
    if not standing.recipients:
        return "It has no target, so it is not sent."
    with in_zone(standing.zone):
        if owed(standing, now):
            return f"The one of {zoned_text(last_due(standing, now))} is still owed."
        return f"The next goes out on {zoned_text(next_due(standing, now))}."


def recipient_text(standing: StandingBriefing, recipient: Recipient) -> str:
    with in_zone(standing.zone):
        last = f"last sent {zoned_text(recipient.sent)}" if recipient.sent else "nothing sent yet"
    failure = f"not delivered ({recipient.error})" if recipient.error else ""
    return f"{recipient.label}: {joined([failure, last], '; ')}"


def outcome_lines(outcomes: Sequence[tuple[str, str]]) -> Iterator[str]:
    for label, error in outcomes:
        yield f"The test to {label} failed: {error}." if error else f"A test was sent to {label}"


def standing_lines(found: Sequence[StandingBriefing]) -> Iterator[str]:
    if not found:
        yield "No standing briefings. `shluk brief --save NAME --at 07:00 --notify URL` makes one."
    for standing in found:
        yield f"{standing.name}: {terms_text(standing)} {next_text(standing)}"
        yield from (f"    {recipient_text(standing, one)}" for one in standing.recipients)


def standing_json(found: Sequence[StandingBriefing]) -> dict[str, Any]:
    return {"briefings": [_one_json(standing, datetime.now(UTC)) for standing in found]}


def _one_json(standing: StandingBriefing, now: datetime) -> dict[str, Any]:
    waiting = owed(standing, now)
    return {
        **{name: getattr(standing, name) for name in ("name", "at", "zone", "lang", "top")},
        "filters": standing.filters.given,
        "next": format_date(next_due(standing, now)),
        "targets": [
            {
                "label": one.label,
                "sent": format_date(one.sent),
                "owed": one in waiting,
                "error": one.error or None,
            }
            for one in standing.recipients
        ],
    }
