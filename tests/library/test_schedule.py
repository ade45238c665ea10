"""When a failing feed is asked for again."""

from datetime import timedelta

from shluk.library.schedule import back_off


def test_back_off_doubles_honours_the_host_and_has_a_ceiling():
    waits = [
        back_off(failures, timedelta(minutes=10), asked)
        for failures, asked in [(1, 0), (2, 0), (3, 0), (1, 3600), (999, 1e99)]
    ]
    assert [wait.total_seconds() / 60 for wait in waits] == [0, 10, 30, 60, 1440]
