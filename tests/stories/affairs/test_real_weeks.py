"""Floors on a real fortnight that nothing was fitted to."""

import pytest

from benchmarks import fortnights, week_quality
from benchmarks.story_quality import result_for

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("model")]


def test_a_fortnights_affairs_are_matters_with_verbatim_titles(data):
    result = result_for(fortnights.rows_of(data, fortnights.MAY))
    gold = list(fortnights.affairs(data, fortnights.MAY).values())
    precision, _, f1, strays = week_quality.affair_scores(result, gold)
    assert precision > 0.87
    assert f1 > 0.81
    assert strays < 0.15
    assert week_quality.chains(result) < 0.1
    for affair in result.affairs[:50]:
        members = (member for story in affair.stories for member in story.members)
        assert any(affair.title in member.article.headline for member in members), affair.title


def test_no_headline_is_labelled_twice_or_outside_its_fortnight(data):
    for name in (*fortnights.FITTING, fortnights.MAY):
        labelled = [id_ for ids in fortnights.affairs(data, name).values() for id_ in ids]
        assert len(labelled) == len(set(labelled)), name
        assert set(labelled) <= {row["id"] for row in fortnights.rows_of(data, name)}, name
