"""Floors for briefings and sections, on real days that the editor was not fitted to."""

import pytest

from benchmarks import briefing_quality, news_days

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("model")]
DAYS = news_days.HELD_OUT_MAY[:3]


def test_a_page_of_25_headlines_tells_most_main_events(data):
    events = {day: news_days.own_events()[day] for day in DAYS}
    for told, _, longest in briefing_quality.briefing_scores(data, events, ("en", "de")).values():
        assert told > 0.75
        assert longest <= 25


def test_sections_agree_with_the_publishers(data):
    rows = [row for day in DAYS for row in news_days.rows_by_day(data)[day]]
    assert briefing_quality.section_agreement(rows)[1] > 0.87


def test_no_labelled_event_is_empty_or_of_another_day(data):
    for day, events in news_days.own_events().items():
        ids = {row["id"] for row in news_days.rows_by_day(data)[day]}
        assert all(event and event <= ids for event in events), day
