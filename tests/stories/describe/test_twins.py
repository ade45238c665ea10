"""Silence is claimed only where no near twin has the language, and shown where it surprises."""

from dataclasses import replace
from datetime import UTC, datetime

import pytest

from shluk import Article, find_stories
from shluk.stories.describe.silence import Silence, Volume
from shluk.stories.records import Coverage, Feed, StoryLink
from shluk.stories.write.wording import coverage_line
from tests.samples import news

NOON = datetime(2024, 6, 3, 12, tzinfo=UTC)
LANGS = ("cs", "de", "en", "fr")
SILENCE = Silence(
    [Feed("saved", langs=LANGS, spans=((NOON, NOON),))], Volume(dict.fromkeys(LANGS, 0.25))
)


def story(story_id, **counts):
    (found,) = find_stories(Article(title="Dam opens", date=NOON), method="ngrams").stories
    return replace(found, id=story_id, languages=Coverage(counts))


@pytest.mark.parametrize(
    ("likely", "said"),
    [
        ([StoryLink("s7", "Damm eröffnet", "de")], "perhaps de in s7 “Damm eröffnet”"),
        ([], "unknown: de"),
    ],
)
def test_a_twins_language_is_not_silent_and_only_a_likely_twin_is_pointed_to(likely, said):
    coverage = SILENCE.added_to(story("s1", en=5, fr=4), [story("s7", de=2)], likely).languages
    assert coverage_line(coverage) == f"en 5, fr 4; silent: cs; {said}"


def test_the_demo_points_to_no_unrelated_story(model):
    assert not [one for one in find_stories(news()).stories if one.languages.elsewhere]


@pytest.mark.parametrize(
    ("counts", "surprising"),
    [({"en": 1, "fr": 1}, ()), ({"en": 5, "fr": 4}, ("cs", "de")), ({"fr": 20}, ())],
    ids=["a small story", "a large one", "home news"],
)
def test_every_claim_is_kept_but_only_some_surprise(counts, surprising):
    coverage = SILENCE.added_to(story("s1", **counts), [], []).languages
    assert {"cs", "de"} <= set(coverage.silent)
    assert coverage.surprising == surprising
