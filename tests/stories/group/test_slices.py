"""Grouping a long stream in slices of time."""

from dataclasses import replace

import numpy as np

from shluk import find_stories
from shluk.stories.group import slices
from tests.samples import gold_partition, news, partition


def test_stories_that_cross_a_slice_boundary_are_joined(model, monkeypatch):
    monkeypatch.setattr(slices, "SLICE_ARTICLES", 15)
    monkeypatch.setattr(slices, "OVERLAP_HOURS", 3)
    monkeypatch.setattr(slices, "OVERLAP_ARTICLES", 40)
    articles = news()
    hours = np.array([article.date.timestamp() / 3600 for article in articles])
    assert len(slices.time_slices(hours, np.zeros((60, 1)))) > 2
    articles[7] = replace(articles[7], date=None)
    assert partition(find_stories(articles)) == gold_partition()
