"""Dates as feeds and tables write them."""

import pytest

from shluk.text.dates import parse_date


@pytest.mark.parametrize(
    ("written", "utc", "exact"),
    [
        ("Mon, 03 Jun 2024 09:00:00 CEST", "2024-06-03 07:00", True),
        ("Mon, 03 Jun 2024 09:00:00 MEST", "2024-06-03 07:00", True),
        ("Mon, 03 Jun 2024 09:00:00 IST", "2024-06-03 09:00", False),
        ("Mon, 03 Jun 2024 09:00:00 GMT+2", "2024-06-03 07:00", True),
        ("Mon, 03 Jun 2024 09:00:00 -0330", "2024-06-03 12:30", True),
        ("Mi, 06 Mär 2024 10:00:00 +0100", "2024-03-06 09:00", True),
        ("Mardi, 5 Mars, 2024 - 10:00", "2024-03-05 10:00", False),
        ("mar, 04 giu 2024 10:00:00 +0200", "2024-06-04 08:00", True),
        ("3. června 2024 9:05", "2024-06-03 09:05", False),
        ("03.06.2024", "2024-06-03 00:00", False),
        ("June 3rd, 2024 at 9:05 PM EDT", "2024-06-04 01:05", True),
        ("6/23/2024 9:05 PM", "2024-06-23 21:05", False),
        ("2024/06/03 09:05", "2024-06-03 09:05", False),
        ("10/Oct/2000:13:55:36 +0300", "2000-10-10 10:55", True),
        ("202411191030", "2024-11-19 10:30", False),
        ("20241119103059", "2024-11-19 10:30", False),
        ("1717405500000", "2024-06-03 09:05", True),
        ("1717405500", "2024-06-03 09:05", True),
    ],
)
def test_dates_are_read_as_utc(written, utc, exact):
    moment = parse_date(written)
    assert f"{moment.time:%Y-%m-%d %H:%M}" == utc
    assert moment.exact == exact


@pytest.mark.parametrize(
    "written",
    ["soon", "June", "10:30", "01/02/2024", "9" * 400, "2024-06-03T09:" + "9" * 400, "2024-13-45"],
)
def test_what_is_no_whole_date_is_refused(written):
    with pytest.raises(ValueError, match=r"date|day or the month"):
        parse_date(written)
