"""When a failing feed is asked for again."""

from datetime import timedelta

import pytest

from shluk.library.feeds.schedule import back_off


@pytest.mark.parametrize(
    ("failures", "asked_seconds", "minutes"),
    [(1, 0, 0), (2, 0, 10), (3, 0, 30), (1, 3600, 60), (999, 1e99, 1440)],
)
def test_back_off_doubles_honours_the_host_and_has_a_ceiling(failures, asked_seconds, minutes):
    assert back_off(failures, timedelta(minutes=10), asked_seconds) == timedelta(minutes=minutes)
