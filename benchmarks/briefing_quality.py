"""Briefings and sections, on days that the editor was not fitted to."""

import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

import shluk
from benchmarks import datasets, news_days
from benchmarks.story_quality import result_for
from benchmarks.tables import table
from shluk.stories.appraise.stated import GENERAL_NEWS, stated_sections
from shluk.stories.describe.headlines import lead_first
from shluk.stories.describe.ranking import ranked

# A library has so many days before each that is scored.
WARM_UP_DAYS = 2


def daily_briefings(data, days, langs):
    """Each day is added to a library, and then briefed in each language."""
    rows = (row for day in days for row in news_days.rows_up_to(data, day, WARM_UP_DAYS + 1))
    with tempfile.TemporaryDirectory() as scratch, shluk.Library(Path(scratch) / "db") as library:
        for day in sorted(set(map(datasets.day_of, rows))):
            path = Path(scratch) / f"{day}.jsonl"
            library.add(datasets.write_rows(path, news_days.rows_by_day(data)[day]))
            for lang in langs if day in days else ():
                library.reading_language = lang
                yield day, lang, library.brief(shluk.Filters(since=day, until=day))


def on_page(briefing):
    items = (*briefing.items, *briefing.also)
    lines = [line for item in items for line in item.links]
    return [line.member.article for line in (*lines, *(s.link for s in briefing.blind_spots))]


def briefing_scores(data, events, langs):
    """By language: the share of main events told, of pages that open with one, and the longest page."""
    told, opens, lengths = ({lang: [] for lang in langs} for _ in range(3))
    for day, lang, briefing in daily_briefings(data, list(events), langs):
        main = events[day][: news_days.MAIN_EVENTS]
        readable = {row["id"] for row in news_days.rows_by_day(data)[day] if row["lang"] == lang}
        shown = on_page(briefing)
        ids = {article.guid for article in shown}
        told[lang] += [bool(event & ids) for event in main if event & readable]
        opens[lang].append(any(shown[0].guid in event for event in main))
        lengths[lang].append(len({article.headline for article in shown}))
    return {lang: (np.mean(told[lang]), np.mean(opens[lang]), max(lengths[lang])) for lang in langs}


def section_agreement(rows, **options):
    """With the section in each address, which shluk is not shown. Politics and society count as one."""
    result = result_for([{**row, "url": ""} for row in rows], **options)
    agrees = []
    for row, (story, member) in zip(rows, result.places(), strict=True):
        stated = stated_sections(replace(member.article, url=row["url"] or ""))
        if stated and stated <= GENERAL_NEWS:
            agrees.append(story.section in GENERAL_NEWS)
        elif len(stated) == 1:
            agrees.append(story.section in stated)
    return len(agrees), np.mean(agrees)


def lead_scores(data, events):
    """How often a day's affair with an event has that told by its broadest story, and by its lead."""
    tells = []
    for day, listed in events.items():
        rows, ids = news_days.rows_by_day(data)[day], set().union(*listed)
        for affair in result_for(rows, lang="en").affairs:
            articles = [member.article for story in affair.stories for member in story.members]
            telling = {article.headline for article in articles if article.guid in ids}
            if telling and affair.story_count > 1:
                firsts = (order(affair.stories)[0] for order in (ranked, lead_first))
                tells.append([story.title in telling for story in firsts])
    return np.mean(tells, axis=0)


def report(data):
    own = news_days.own_events()
    may, autumn, czech = (
        {day: own[day] for day in sorted(days)}
        for days in (news_days.HELD_OUT_MAY, datasets.SCORING_DAYS, news_days.HELD_OUT_CZECH)
    )
    sets = {
        "Six days of May 2023": (may, ("en", "de")),
        "Eight days of 2024": (autumn, ("en", "de")),
        "Four Czech days of 2021": (czech, ("cs",)),
    }
    briefings = [
        (name, lang, *scores)
        for name, (events, langs) in sets.items()
        for lang, scores in briefing_scores(data, events, langs).items()
    ]
    rows = {
        name: [row for day in events for row in news_days.rows_by_day(data)[day]]
        for name, (events, _) in sets.items()
    }
    sections = {name: section_agreement(listed) for name, listed in rows.items()}
    sections["Six days of May 2023, by words alone"] = section_agreement(
        rows["Six days of May 2023"], method="ngrams"
    )
    leads = zip(
        ("Its broadest story", "shluk's lead"),
        lead_scores(data, may | autumn),
        strict=True,
    )
    return "\n".join(
        [
            table(
                ("Days", "Reader", "Main events told", "Opens with one", "Most headlines"),
                briefings,
            ),
            table(
                ("Days", "Articles with a stated section", "Agreement"),
                [(name, *figures) for name, figures in sections.items()],
            ),
            table(("An affair is led by", "Its title tells a main event"), leads),
        ]
    )
