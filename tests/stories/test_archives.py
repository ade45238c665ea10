"""Whole articles from one search over years, dated by the day."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest

from shluk import Article
from shluk.stories.affairs.reach import within_reach
from shluk.stories.affairs.traits import traits_of
from shluk.stories.write.dossier import FORMATS
from shluk.stories.write.wording import first_text
from tests.library.helpers import opened
from tests.samples import PRESS, gather, news, write_rows
from tests.stories.describe.test_story import story_of
from tests.web_client import client_of

DAY = datetime(2021, 6, 3, tzinfo=UTC)
SENTENCES = [
    f"{opening} {ending}."
    for opening in (
        "The harbour master said that",
        "Crews on the quay thought that",
        "A driver in the queue feared that",
    )
    for ending in (
        "no boat would sail before the end of the week",
        "talks on pay had come to nothing",
        "the company was ready to go to court",
    )
]
OTHERS = [f"Fishermen of pier {n} have lost a whole week of their best season." for n in range(9)]


def printed(source, title, sentences, days=0):
    date = DAY + timedelta(days=days)
    return Article(
        title=title, text=" ".join(sentences), lang="en", source=source, date=date, date_exact=False
    )


@pytest.mark.parametrize(
    ("source", "sentences", "is_copy"),
    [
        ("Post", OTHERS[:4] + SENTENCES[4:], True),
        ("Times", OTHERS[:4] + SENTENCES[4:], False),
        ("Times", OTHERS[:4] + SENTENCES[1:], True),
        ("Post", OTHERS[:7] + SENTENCES[7:], False),
    ],
    ids=["edition", "quotations", "reprint", "follow-up"],
)
def test_an_edition_or_reprint_with_another_opening_counts_once(source, sentences, is_copy):
    story = story_of(
        printed("Post", "Crews strike", SENTENCES), printed(source, "Port shut", sentences, 1)
    )
    assert story.languages.counts == {"en": 1 if is_copy else 2}


def test_nobody_is_named_by_a_days_date():
    story = story_of(
        printed("Post", "Crews strike", SENTENCES), printed("Times", "Port shut", OTHERS)
    )
    assert first_text(story) == "Earliest day: 3 Jun 2021. A day does not show who was first."


@pytest.mark.parametrize(("days_apart", "is_archive"), [(1, False), (40, True)])
def test_a_table_of_months_by_the_day_shows_no_silence(days_apart, is_archive):
    rows = [
        {"title": f"Report {n}", "lang": "en", "date": f"{DAY + timedelta(n * days_apart):%F}"}
        for n in range(2)
    ]
    feed = gather(write_rows("rows.jsonl", rows))[0].feed
    assert (not feed.spans, not feed.langs) == (is_archive, is_archive)


def test_an_export_shows_no_silence_and_opens_with_all_its_times():
    with opened() as library:
        library.add([PRESS / "lexis_old_en.TXT", PRESS / "lexis_old_de.TXT"])
        stories = library.stories().stories
        assert not any(story.languages.absent for story in stories)
        client = client_of(library.path)
        assert len(client.get("/api/stories").json["stories"]) == len(stories)
        assert "Only feeds show who is silent" in client.get("/blind-spots").text
        assert (
            stories[0].members[0].article.text[:20] in client.get(f"/stories/{stories[0].id}").text
        )


def test_an_affair_reaches_over_a_pause_only_where_its_stories_are_alike():
    days, directions = [0, 5, 200, 400, 403], [0, 1, 0, 2, 3]
    articles = [
        printed("Post", f"Matter{'abcd'[d]} report", [], day)
        for day, d in zip(days, directions, strict=True)
    ]
    traits = traits_of(articles, np.eye(384, dtype=np.float32)[directions], np.arange(5))
    assert within_reach(np.zeros(5, np.int64), traits).tolist() == [0, 0, 0, 1, 1]


def test_a_dossier_of_years_names_them_and_tells_a_routine_notice_once(library):
    routine = "Rail regulator publishes its figures on train strikes and delays, update"
    library.add(
        [
            *(replace(one, date_exact=False) for one in news("rail-strike") if one.lang == "en"),
            *(printed("Office", f"{routine} {n}", [], 60 * n) for n in range(5)),
        ]
    )
    dossier = library.dossier("strike OR walkout")
    assert sum(routine in one.line.member.article.title for one in dossier.developments) == 1
    last = dossier.developments[-1].line.day
    assert f"({last.day} {last:%b %Y}, " in "".join(FORMATS[".md"](dossier))
