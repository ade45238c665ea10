"""The stories job from start to end: read, group, describe."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Unpack

from numpy.typing import ArrayLike

from shluk.encode.encoder import Encoder, with_encoder
from shluk.errors import InputError
from shluk.formats.read.frames import as_inputs, frame_kind
from shluk.formats.write.output import input_paths
from shluk.keywords import StoryOptions
from shluk.stories.affairs.find import find_affairs
from shluk.stories.describe.affairs import ranked_affairs
from shluk.stories.describe.groups import ranked_stories, with_origins
from shluk.stories.filters import Filters
from shluk.stories.group.grouping import group_articles
from shluk.stories.group.plan import make_plan
from shluk.stories.read.collect import NewsInput
from shluk.stories.read.corpus import read_all
from shluk.stories.read.full_text import page_texts, with_page_text
from shluk.stories.records import Article
from shluk.stories.result import StoryResult, story_result
from shluk.stories.settings import StorySettings
from shluk.text.zones import in_zone
from shluk.workers import open_workers

_FILE_NAME = re.compile(r"\.[a-z0-9]{2,5}$")


def find_stories(
    inputs: NewsInput | Iterable[NewsInput],
    settings: StorySettings | None = None,
    *,
    encoder: Encoder | str | Path | None = None,
    vectors: ArrayLike | None = None,
    **options: Unpack[StoryOptions],
) -> StoryResult:
    """Group articles into stories, the most widely covered first.

    `inputs` are paths, folders, feed addresses, frames, dicts or `Article` records. `options`
    overrule `settings`, as in `lang="cs"`. `encoder` is a name, a folder, or an object of your
    own. `vectors`, with a row for each input row, take its place.
    """
    settings = StorySettings.for_call("find_stories", settings, options)
    settings, encoder = with_encoder(settings, encoder)
    now, sources = datetime.now(UTC), as_inputs(inputs)
    _refuse_bare_texts(sources)
    with in_zone(settings.zone):
        selection = Filters(settings.since, settings.until, section=settings.section).parsed(now)
    # Settings that make no plan are refused before anything is downloaded.
    plan = make_plan(settings, encoder) if vectors is None else None

    corpus = read_all(sources, settings, selection, now)
    articles, given_vectors = corpus.articles, None
    if plan is None:
        given_vectors = corpus.in_canonical_order(vectors)
        plan = make_plan(settings, vectors=given_vectors)
    with open_workers(settings) as workers:
        if settings.full_text:
            texts = page_texts(articles, settings, workers)
            articles = [with_page_text(article, texts) for article in articles]
        batch = plan.batch(articles, workers, given_vectors)
        grouping = group_articles(batch, plan.weights, workers)
        affairs = find_affairs(batch, grouping.labels, plan.weights, workers)
        stories = ranked_stories(batch, grouping, affairs, corpus.feeds)

    names = sorted(str(source) for source in sources if not isinstance(source, Article))
    result = story_result(
        stories,
        with_origins(ranked_affairs(stories), batch),
        corpus.feeds,
        method=plan.name,
        langs=batch.reading_languages,
        filters={**selection.stated, "match": settings.match},
        identity=" ".join([settings.match, *selection.sections, *names]),
        inputs=[*sources, *settings.models],
    )
    return replace(
        result,
        zone=settings.zone,
        given=tuple(corpus.given),
        vectors=corpus.in_given_order(batch.vectors) if len(batch.vectors) else None,
        frames=frame_kind(sources),
    )


def _refuse_bare_texts(sources: Sequence[object]) -> None:
    def is_text(source: object) -> bool:
        is_worded = isinstance(source, str) and " " in source and "://" not in source
        return is_worded and not _FILE_NAME.search(str(source)) and not input_paths([source])

    if len(sources) > 1 and all(map(is_text, sources)):
        raise InputError(
            f"There is no file {str(sources[0])[:60]!r}. Strings are taken for paths here. Group "
            'bare texts with shluk.StoryClusterer, or give dicts such as {"title": text}.'
        )
