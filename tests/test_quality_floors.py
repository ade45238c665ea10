"""Floors for quality that hold without the real data.

The two labelled sets are invented and model-labelled, and nothing is fitted or tuned to them. They
are harder than real ones: each report of a story takes another angle, and titles of links are terse.
The floors lie a little below today's scores. They guard against faults, and are no claim of quality.
"""

import hashlib

import pytest

from benchmarks import bookmark_quality, datasets, story_quality
from tests.samples import FIXTURES

LABELLED = FIXTURES / "labelled"
pytestmark = pytest.mark.usefixtures("model")


def rows(name, checksum):
    """The floors hold for exactly this file, so a change to it must be deliberate."""
    found = datasets.read_rows(LABELLED / name)
    assert hashlib.sha256(repr(found).encode()).hexdigest()[:12] == checksum
    return found


@pytest.fixture
def news():
    return rows("news.jsonl", "34887389f55b")


@pytest.fixture
def links():
    return [{**row, "text": row["note"]} for row in rows("bookmarks.jsonl", "d7b6bcc3364b")]


def test_stories_stay_above_their_floor(news):
    measures = (*story_quality.MEASURES, "bcubed_precision")
    found = story_quality.stories(news)
    bcubed, pairwise, cross_language, precision = story_quality.scored(news, found, measures)
    assert bcubed > 0.735
    assert pairwise > 0.32
    assert cross_language > 0.33
    assert precision > 0.97


def test_stories_whose_number_is_given_stay_above_their_floor(news):
    found = story_quality.stories(news, stories=len({row["story"] for row in news}))
    bcubed, pairwise, _ = story_quality.scored(news, found)
    assert bcubed > 0.785
    assert pairwise > 0.55


@pytest.mark.slow
def test_folders_stay_above_their_floor(links):
    sorting = bookmark_quality.sorting(links)
    assert sorting.ami > 0.45
    assert sorting.unsorted < 0.4


@pytest.mark.slow
def test_filing_stays_above_its_floor(links):
    filing = bookmark_quality.filing(links)
    assert filing.filed > 0.65
    assert filing.right > 0.85
