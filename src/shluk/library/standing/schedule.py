"""When a standing briefing is due. Every function is given the present."""

import re
from collections.abc import Iterable, Sequence
from datetime import datetime, time, timedelta

from shluk.errors import UsageError
from shluk.library.records import Recipient, StandingBriefing
from shluk.text.zones import day_of, in_zone, on_readers_clock

_TIME_OF_DAY = re.compile(r"(\d{1,2})(?:[:.h]?(\d\d)(?::00)?|h)? ?(?:([ap])\.?m\.?)?", re.ASCII)
# A briefing that went out so far in the future went by a clock that has since been put right.
WRONG_CLOCK = timedelta(days=2)
NEAR = timedelta(minutes=30)


def checked_time(typed: str) -> str:
    """7, 7.30, 0730 or 7:30 am, as 07:30."""
    if found := _TIME_OF_DAY.fullmatch(typed.strip().lower()):
        hour, minute, half = int(found[1]), int(found[2] or 0), found[3]
        if minute < 60 and (1 <= hour <= 12 if half else hour < 24):
            return f"{hour % 12 + 12 * (half == 'p') if half else hour:02}:{minute:02}"
    raise UsageError(f"{typed[:40]!r} is no time of day. Write it as 07:00 or 18:30.")


def last_due(briefing: StandingBriefing, now: datetime) -> datetime:
    return max(due for due in _times_around(briefing, now) if due <= now)


def next_due(briefing: StandingBriefing, now: datetime) -> datetime:
    return min(due for due in _times_around(briefing, now) if due > now)


def _times_around(briefing: StandingBriefing, now: datetime) -> list[datetime]:
    """One a day. An hour that the clocks skip comes an hour later, and one that they repeat comes once."""
    at = time.fromisoformat(briefing.at)
    with in_zone(briefing.zone):
        days = [day_of(now) + timedelta(days) for days in range(-2, 3)]
        return [on_readers_clock(datetime.combine(day, at)) for day in days]


def owed(briefing: StandingBriefing, now: datetime) -> list[Recipient]:
    """However many days one has missed, it is owed a single briefing, which covers them all."""
    due = last_due(briefing, now)
    return [one for one in briefing.recipients if not due <= one.served <= now + WRONG_CLOCK]


def served_until(briefing: StandingBriefing, now: datetime) -> datetime:
    """What one that is sent now stands for. If it is so late that the next is near, that too."""
    following = next_due(briefing, now)
    return following if following - now <= NEAR else last_due(briefing, now)


def recipients_after_change(
    old: StandingBriefing | None,
    new: StandingBriefing,
    targets: Sequence[tuple[str, str]],
    now: datetime,
) -> tuple[Recipient, ...]:
    """For these digests and labels. A new target goes on where the one that it replaces has got to."""
    # One that is saved within its very minute still goes out.
    start = now.replace(second=0, microsecond=0) - timedelta(seconds=1)
    known = {one.digest: one for one in old.recipients} if old else {}
    gone = [one for one in known.values() if one.digest not in dict(targets)]
    is_rescheduled = bool(old and (old.at, old.zone) != (new.at, new.zone))
    recipients, waiting = [], owed(old, now) if old else []
    for digest, label in targets:
        base = (
            known.get(digest)
            or _forerunner(label, gone, known.values())
            or Recipient(digest, label, start)
        )
        served = max(base.served, start) if is_rescheduled and base not in waiting else base.served
        sent, error = (base.sent, base.error) if digest in known else (None, "")
        recipients.append(Recipient(digest, label, served, base.mark, sent, error))
    return tuple(recipients)


def _forerunner(
    label: str, gone: Sequence[Recipient], known: Iterable[Recipient]
) -> Recipient | None:
    """The same mailbox under its old address, or else the one that is furthest behind of those that go."""
    if replaced := [one for one in gone if one.label == label] or gone:
        return min(replaced, key=_progress)
    return max(known, key=_progress, default=None)


def _progress(recipient: Recipient) -> tuple[datetime, int]:
    return recipient.served, recipient.mark.last_article if recipient.mark else 0
