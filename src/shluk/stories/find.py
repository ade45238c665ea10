"""The stories job: read, encode, group, describe."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from shluk.arrays import members
from shluk.encode.encoder import Encoder, own_encoder
from shluk.fetch.skipped import note_idle_skips
from shluk.formats.output import input_paths
from shluk.progress import counted, log, track
from shluk.settings import BOOKMARK_SETTINGS, Settings, refuse_options, with_options
from shluk.stories.describe.silence import Silence
from shluk.stories.describe.story import Candidate, describe, rank_key
from shluk.stories.group.batch import Batch
from shluk.stories.group.grouping import centralities, group_articles
from shluk.stories.group.plan import make_plan
from shluk.stories.group.strategies import Grouping
from shluk.stories.read.collect import Input, as_list, collect, require_a_source
from shluk.stories.read.full_text import with_full_text
from shluk.stories.read.ids import with_ids
from shluk.stories.records import Article, Feed, Story, StoryResult
from shluk.text.dates import time_bounds
from shluk.text.languages import main_language
from shluk.text.spelling import fold
from shluk.workers import open_workers


def find_stories(
    inputs: Input | Iterable[Input],
    settings: Settings | None = None,
    *,
    encoder: Encoder | str | None = None,
    **options: Any,
) -> StoryResult:
    """Group articles into stories, the most widely covered first.

    `inputs` are paths, folders, feed addresses or `Article` records. `options` are fields of
    `Settings`, such as `lang="cs"`. `encoder` is a name, a folder, or an object of your own.
    """
    encoder, options = own_encoder(encoder, options)
    refuse_options(options, BOOKMARK_SETTINGS, "find_stories")
    settings, now, inputs = with_options(settings, options), datetime.now(UTC), as_list(inputs)
    since, until = time_bounds(settings.since, settings.until, now)
    plan = make_plan(settings, encoder)
    deliveries = collect(inputs, settings, now)
    require_a_source(deliveries)
    feeds = tuple(delivery.feed for delivery in deliveries)
    read = with_ids(article for delivery in deliveries for article in delivery.articles)
    del deliveries
    note_idle_skips(settings.skip, [*(feed.address for feed in feeds), *(a.url for a in read)])
    articles = [a for a in read if not a.date or (since or a.date) <= a.date <= (until or a.date)]
    if len(articles) < len(read):
        log.info(
            "Left out %s outside the time asked for.", counted(len(read) - len(articles), "article")
        )
    with open_workers(settings) as workers:
        if settings.full_text:
            articles = with_full_text(articles, settings, workers)
        batch = plan.batch(articles, workers)
        stories = described(batch, group_articles(batch, plan.weights, workers), feeds)
    identity = " ".join(
        [settings.match, *sorted(str(each) for each in inputs if not isinstance(each, Article))]
    )
    read_from = input_paths([*inputs, *settings.models])
    return StoryResult(
        matching(stories, settings.match), feeds, plan.name, identity=identity, inputs=read_from
    )


def matching(stories: Iterable[Story], text: str) -> tuple[Story, ...]:
    """The whole of each story in which some article holds `text`, whatever its case and accents."""
    wanted = fold(text)
    return tuple(
        s for s in stories if not text or any(wanted in fold(m.article.content) for m in s.members)
    )


def described(batch: Batch, grouping: Grouping, feeds: Sequence[Feed]) -> list[Story]:
    articles, labels = batch.articles, grouping.labels
    lang = batch.settings.lang or main_language(article.lang for article in articles)
    typical = centralities(labels, batch.vectors) if len(batch.vectors) else grouping.confidence
    scores, typical, nearest = (
        grouping.confidence.tolist(),
        typical.tolist(),
        grouping.nearest.tolist(),
    )

    def candidate(n: int) -> Candidate:
        return Candidate(
            articles[n], scores[n], typical[n], articles[nearest[n]].id if nearest[n] >= 0 else ""
        )

    silence, groups = Silence(feeds), members(labels)
    stories = [
        silence.noted(describe("", map(candidate, positions.tolist()), lang))
        for positions in track(groups, "Describing stories", len(groups))
    ]
    ranked = sorted(range(len(stories)), key=lambda label: rank_key(stories[label]))
    links = {
        label: replace(stories[label].link, id=f"s{rank}") for rank, label in enumerate(ranked, 1)
    }
    related: dict[int, dict[int, None]] = {}
    for one, other in labels[grouping.related].tolist():
        if one != other:
            related.setdefault(one, {})[other] = None
    return [
        replace(
            stories[label],
            id=links[label].id,
            related=tuple(links[n] for n in related.get(label, ())),
        )
        for label in ranked
    ]
