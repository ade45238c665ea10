"""A library tells time by its articles."""

from datetime import UTC, datetime

from shluk.text.dates import plausible_newest


def test_a_lone_date_far_ahead_does_not_advance_the_clock():
    days = [datetime(2024, 6, day, tzinfo=UTC) for day in (30, 3, 2, 1)]
    assert plausible_newest(days) == days[1]
