"""Grouping a large input in slices."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from shluk import evaluate, find_stories
from shluk.stories.group import slices, subjects
from tests.samples import NEWS, gold_partition, news, partition


def test_stories_that_cross_a_slice_boundary_are_joined(model, monkeypatch):
    monkeypatch.setattr(slices, "SLICE_ARTICLES", 15)
    monkeypatch.setattr(slices, "OVERLAP_HOURS", 3)
    monkeypatch.setattr(slices, "OVERLAP_ARTICLES", 40)
    articles = news()
    hours = np.array([article.date.timestamp() / 3600 for article in articles])
    assert len(slices.time_slices(hours, np.zeros((60, 1)))) > 2
    articles[7] = replace(articles[7], date=None)
    assert partition(find_stories(articles)) == gold_partition()


@pytest.mark.parametrize("dated", [True, False])
def test_too_many_of_one_time_are_parted_by_subject(model, monkeypatch, dated):
    monkeypatch.setattr(slices, "LARGEST_SLICE", 30)
    monkeypatch.setattr(subjects, "SUBJECT_ARTICLES", 30)
    articles = [article if dated else replace(article, date=None) for article in news()]
    result = find_stories(articles)
    assert evaluate(result, [row["story"] for row in NEWS])["bcubed_f1"] > 0.9
    assert find_stories(articles[::-1]).stories == result.stories


@given(st.integers(0, 1000))
def test_every_article_is_owned_by_one_slice(seed):
    draw = np.random.default_rng(seed)
    hours, vectors = draw.uniform(0, 400, 200), draw.normal(size=(200, 4))
    with pytest.MonkeyPatch.context() as patch:
        for name, value in {
            "SLICE_ARTICLES": 60,
            "OVERLAP_ARTICLES": 10,
            "LARGEST_SLICE": 70,
        }.items():
            patch.setattr(slices, name, value)
        patch.setattr(subjects, "SUBJECT_ARTICLES", 25)
        parts = slices.slices_of(hours, vectors, ["en"] * 200)
    assert any(part.is_subject for part in parts)
    assert sorted(np.concatenate([part.positions[part.owned] for part in parts])) == list(
        range(200)
    )
