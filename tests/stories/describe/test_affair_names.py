"""An affair's name is a span of its headlines, and it links to the affair that it burst out of."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from shluk import Article, find_stories
from shluk.paths import DEMO_NEWS
from shluk.stories.describe.affair_names import affair_names, affair_title
from shluk.stories.describe.affairs import affair_of
from shluk.stories.describe.origins import Earlier, origin_of

CRASH = [
    "Genoa ferry fire: what we know so far",
    "Genoa ferry fire: 14 dead as rescuers search the decks",
    "Captain questioned over Genoa ferry fire",
    "Genoa ferry fire: survivors tell of locked doors",
    "Italy mourns victims of Genoa ferry fire",
    "Genoa ferry fire: owner had been warned, say inspectors",
]
NOON = datetime(2024, 6, 3, 12, tzinfo=UTC)


def reports(headlines):
    return [Article(title=one, lang="en", source=f"Paper {n}") for n, one in enumerate(headlines)]


def test_an_affair_has_the_name_that_its_editors_use():
    assert affair_names(reports(CRASH)) == {"en": "Genoa ferry fire"}


@pytest.mark.parametrize(
    "headlines",
    [
        ["Dam opens", "Trams return"],
        ["New floods near Valencia", "Valencia counts cost of floods"],
        ["Mayor says trams will return", "Mayor says the dam is safe", "Mayor says no to tolls"],
    ],
)
def test_no_name_is_composed_or_cut_from_a_sentence(headlines):
    assert affair_names(reports(headlines)) == {}


@given(st.lists(st.sampled_from([*CRASH, "Ferry fire in Genoa", "L'Italie: Genoa's", "…", ""])))
def test_a_name_is_verbatim_whatever_the_order(headlines):
    articles = reports(headlines)
    names = affair_names(articles)
    assert names == affair_names(reversed(articles))
    assert all(any(name in headline for headline in headlines) for name in names.values())


def story(title="Dam opens", **fields):
    (found,) = find_stories(Article(title=title, lang="en", date=NOON), method="ngrams").stories
    return replace(found, **fields)


def test_a_headline_in_the_readers_language_beats_a_name_in_another():
    names = {"de": "Fährbrand in Genua"}
    assert affair_title(names, ["en", "de"], story()) == ("Dam opens", "en")
    assert affair_title(names, ["de", "en"], story()) == ("Fährbrand in Genua", "de")


@pytest.mark.parametrize(
    ("names", "centre", "days_before", "origin"),
    [
        (("Wagner",), (1, 0.5), 1, "a1"),
        (("Kyiv",), (1, 0.5), 1, ""),
        (("Wagner",), (0, 1), 1, ""),
        (("Wagner",), (1, 0.5), 9, ""),
    ],
    ids=["alike", "no shared name", "another matter", "long over"],
)
def test_an_origin_is_alike_shares_a_name_and_still_ran(names, centre, days_before, origin):
    then = NOON - timedelta(days_before)
    war = [story(affair="a1", names=names, start=then, end=then)] * 3
    centres = np.array([centre] * 3) / np.linalg.norm(centre)
    earlier = Earlier.of(war, centres, lambda positions: [war[n] for n in positions])
    mutiny = affair_of([story(affair="a2", names=("Wagner",))])
    assert origin_of(mutiny, np.array([[1.0, 0]]), earlier) == origin


def test_a_storys_keywords_are_names(model, run):
    lines = run("stories", DEMO_NEWS).stdout.splitlines()
    heading = next(n for n, line in enumerate(lines) if "Sparta" in line)
    keywords = lines[heading + 3].strip().split(", ")
    assert "Lyon" in keywords
    assert all(keyword[0].isupper() for keyword in keywords)
