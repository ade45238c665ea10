"""Grouping a long stream in slices of time."""

from dataclasses import replace

import numpy as np

from shluk import find_stories
from shluk.stories.group import slices
from tests.samples import gold_partition, news, partition


def test_stories_that_cross_a_slice_boundary_are_joined(model, monkeypatch):
    for name, value in {"SLICE_ARTICLES": 12, "OVERLAP_HOURS": 3, "OVERLAP_ARTICLES": 40}.items():
        monkeypatch.setattr(slices, name, value)
    articles = [replace(a, date=None) if n == 7 else a for n, a in enumerate(news())]
    hours = np.array([a.date.timestamp() / 3600 for a in news()])
    assert len(slices.time_slices(hours, np.zeros((60, 1)))) > 2
    assert partition(find_stories(articles)) == gold_partition()
