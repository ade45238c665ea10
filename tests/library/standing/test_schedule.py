"""A standing briefing falls due once a day, whatever the clocks do."""

from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shluk import Filters, ShlukError
from shluk.library.records import Recipient, StandingBriefing
from shluk.library.standing.schedule import checked_time, last_due, next_due, owed
from shluk.stories.settings import TranslateSettings

# Both have a change of the clocks within ten days, in Europe and in Chile or on Lord Howe Island.
SPRING, AUTUMN = datetime(2024, 3, 29, tzinfo=UTC), datetime(2024, 10, 25, tzinfo=UTC)
ZONES = ["Europe/Prague", "America/Santiago", "Australia/Lord_Howe", "Pacific/Kiritimati", "UTC"]


def standing(at, zone, served):
    recipients = (Recipient("digest", "label", served),)
    return StandingBriefing("a", at, zone, "", Filters(), 10, TranslateSettings(), recipients)


def sent_when_asked_at(briefing, times):
    sent = []
    for now in times:
        if owed(briefing, now):
            sent.append(last_due(briefing, now))
            briefing = standing(briefing.at, briefing.zone, served=sent[-1])
    return sent


@given(
    st.sampled_from(["00:00", "02:00", "02:30", "07:00", "23:30"]),
    st.sampled_from(ZONES),
    st.sampled_from([SPRING, AUTUMN]),
    st.randoms(use_true_random=False),
)
def test_it_goes_out_once_on_each_day_though_the_clock_stumbles_back(at, zone, start, random):
    times = [start + timedelta(hours=3 * step - random.choice([0, 0, 5])) for step in range(2, 90)]
    sent = sent_when_asked_at(standing(at, zone, start), times)
    days = Counter(time.astimezone(ZoneInfo(zone)).date() for time in sent)
    assert set(days.values()) == {1}
    assert (max(days) - min(days)).days + 1 == len(days) >= 10


@pytest.mark.parametrize(
    ("now", "at", "expected"),
    [
        ("2024-03-30T12:00Z", "07:00", "2024-03-31T05:00Z"),
        ("2024-03-30T12:00Z", "02:30", "2024-03-31T01:30Z"),
        ("2024-10-26T12:00Z", "02:30", "2024-10-27T00:30Z"),
        ("2024-10-27T00:45Z", "02:30", "2024-10-28T01:30Z"),
    ],
)
def test_its_time_is_that_of_its_zone(now, at, expected):
    now = datetime.fromisoformat(now)
    assert next_due(standing(at, "Europe/Prague", now), now) == datetime.fromisoformat(expected)


def test_days_that_were_slept_through_are_one_briefing():
    woken = SPRING + timedelta(days=4, hours=9)
    times = [woken, woken + timedelta(minutes=15)]
    assert sent_when_asked_at(standing("07:00", "UTC", SPRING), times) == [woken.replace(hour=7)]


def test_a_clock_that_was_years_ahead_does_not_silence_it():
    briefing = standing("07:00", "UTC", served=SPRING.replace(year=2037))
    assert owed(briefing, SPRING)
    assert not owed(replace(briefing, recipients=()), SPRING)


@pytest.mark.parametrize("typed", ["19:30", " 19.30", "1930", "19h30", "7:30 PM", "19:30:00"])
def test_a_time_is_read_as_people_type_it(typed):
    assert checked_time(typed) == "19:30"


def test_a_bare_hour_is_a_time():
    assert list(map(checked_time, ["7", "12am", "12 p.m.", "7h"])) == [
        "07:00",
        "00:00",
        "12:00",
        "07:00",
    ]


@pytest.mark.parametrize("typed", ["", "24:00", "7:60", "13pm", "7:5", "morning", "07:00 CET"])
def test_anything_else_is_refused(typed):
    with pytest.raises(ShlukError, match="no time of day"):
        checked_time(typed)
