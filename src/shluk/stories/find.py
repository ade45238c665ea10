"""The stories job from start to end: read, group, describe."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Unpack

from shluk.encode.encoder import Encoder, with_encoder
from shluk.fetch.skipped import warn_of_unmatched_skips
from shluk.formats.files import as_list
from shluk.progress import counted, log
from shluk.settings import refuse_other_options
from shluk.stories.describe.affairs import ranked_affairs
from shluk.stories.describe.result import ranked_stories, story_result
from shluk.stories.filters import Filters, Selection
from shluk.stories.group.grouping import group_articles
from shluk.stories.group.plan import make_plan
from shluk.stories.read.collect import NewsInput, collect, require_readable_source
from shluk.stories.read.full_text import page_texts, with_page_text
from shluk.stories.read.ids import with_ids
from shluk.stories.records import Article, Feed, StoryResult
from shluk.stories.settings import StoryOptions, StorySettings
from shluk.workers import open_workers


def find_stories(
    inputs: NewsInput | Iterable[NewsInput],
    settings: StorySettings | None = None,
    *,
    encoder: Encoder | str | Path | None = None,
    **options: Unpack[StoryOptions],
) -> StoryResult:
    """Group articles into stories, the most widely covered first.

    `inputs` are paths, folders, feed addresses or `Article` records. `options` overrule
    `settings`, as in `lang="cs"`. `encoder` is a name, a folder, or an object of your own.
    """
    refuse_other_options("find_stories", StoryOptions, options)
    settings = (settings or StorySettings()).with_options(options)
    settings, encoder = with_encoder(settings, encoder)
    now, inputs = datetime.now(UTC), as_list(inputs)
    selection = Filters(settings.since, settings.until).parsed(spans_from=now)
    plan = make_plan(settings, encoder)

    feeds, articles = _read(inputs, settings, selection, now)
    with open_workers(settings) as workers:
        if settings.full_text:
            texts = page_texts(articles, settings, workers)
            articles = [with_page_text(article, texts) for article in articles]
        batch = plan.batch(articles, workers)
        grouping = group_articles(batch, plan.weights, workers)
        stories = ranked_stories(batch, grouping, feeds)

    names = sorted(str(source) for source in inputs if not isinstance(source, Article))
    return story_result(
        stories,
        ranked_affairs(stories),
        feeds,
        method=plan.name,
        langs=batch.reading_languages,
        filters={**selection.stated, "match": settings.match},
        identity=" ".join([settings.match, *names]),
        inputs=[*inputs, *settings.models],
    )


def _read(
    inputs: Sequence[NewsInput], settings: StorySettings, selection: Selection, now: datetime
) -> tuple[list[Feed], list[Article]]:
    """The sources, and their articles of the selected time, in canonical order."""
    deliveries = collect(inputs, settings, now)
    require_readable_source(deliveries)
    feeds = [delivery.feed for delivery in deliveries]
    articles = with_ids(article for delivery in deliveries for article in delivery.articles)
    addresses = [feed.address for feed in feeds] + [article.url for article in articles]
    warn_of_unmatched_skips(settings.skip, addresses)
    selected = [article for article in articles if selection.covers(article.date)]
    if left_out := len(articles) - len(selected):
        log.info("Left out %s outside the time asked for.", counted(left_out, "article"))
    return feeds, selected
