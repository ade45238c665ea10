"""From a grouping to ranked stories in named affairs."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from shluk.arrays import Array, first_members, members, unit_rows
from shluk.buckets import by_key
from shluk.encode.centres import centred
from shluk.progress import track
from shluk.stories.describe.affair_names import affair_title, titles_by_language
from shluk.stories.describe.affairs import ranked_affairs
from shluk.stories.describe.candidates import Candidate, candidates_of
from shluk.stories.describe.headlines import lead_first
from shluk.stories.describe.origins import Earlier, may_have_origin, origin_of
from shluk.stories.describe.publishers import Credit, Publishers
from shluk.stories.describe.ranking import ranked
from shluk.stories.describe.silence import Silence, Volume
from shluk.stories.describe.story import describe
from shluk.stories.group.batch import Batch
from shluk.stories.group.plan import shipped_linker
from shluk.stories.group.strategies import Grouping
from shluk.stories.records import Affair, Feed, Story, id_of_affair, id_of_story


def ranked_stories(
    batch: Batch, grouping: Grouping, affairs: Array, feeds: Sequence[Feed]
) -> list[Story]:
    """A story for each group. Its id is its rank, and so is that of its affair."""
    langs = batch.reading_languages
    # Until they are ranked, stories go by their group's label.
    by_rank = ranked(_described(batch, grouping, langs))
    stories = {
        int(story.id): replace(story, id=id_of_story(rank)) for rank, story in enumerate(by_rank, 1)
    }
    related, twins, likely = (
        _paired(grouping.labels[pairs])
        for pairs in (grouping.related, grouping.twins, grouping.likely_twins)
    )
    silence = Silence(feeds, Volume.of(batch.articles))
    affair_labels = affairs[first_members(grouping.labels)].tolist()

    def with_silence(label: int) -> Story:
        of_affair = (n for n in likely.get(label, []) if affair_labels[n] == affair_labels[label])
        others = [stories[other] for other in twins.get(label, [])]
        return silence.added_to(stories[label], others, [stories[n].link for n in of_affair])

    finished = [
        replace(
            with_silence(label),
            related=tuple(stories[other].link for other in related.get(label, [])),
            affair=str(affair_labels[label]),
        )
        for label in stories
    ]
    return _with_named_affairs(finished, langs)


def with_origins(affairs: Sequence[Affair], batch: Batch) -> list[Affair]:
    """The affairs of the whole batch, each with the one that it has burst out of."""
    if all(affair.story_count == 1 for affair in affairs):
        return list(affairs)
    rows = centred(batch.vectors, [one.lang for one in batch.articles], shipped_linker().arrays)
    row_of = {article.id: row for row, article in enumerate(batch.articles)}

    def centres(stories: Sequence[Story]) -> Array:
        sums = (
            rows[[row_of[m.article.id] for m in story.members]].sum(axis=0) for story in stories
        )
        return unit_rows(np.array(list(sums)).reshape(-1, rows.shape[1]))

    dated = [story for one in affairs for story in one.stories if story.size > 1 and story.start]
    earlier = Earlier.of(dated, centres(dated), lambda positions: [dated[n] for n in positions])
    links = {affair.id: affair.link for affair in affairs}
    return [
        replace(affair, origin=links.get(origin_of(affair, centres(affair.stories), earlier)))
        if may_have_origin(affair)
        else affair
        for affair in affairs
    ]


def _described(batch: Batch, grouping: Grouping, langs: Sequence[str]) -> Iterator[Story]:
    candidates, groups = _candidates(batch, grouping), members(grouping.labels)
    credits = (Credit(article.source, article.url) for article in batch.articles)
    publishers = Publishers(credits, batch.settings.publishers)
    for label, positions in enumerate(track(groups, "Describing stories", len(groups))):
        in_group = [candidates[position] for position in positions.tolist()]
        yield describe(str(label), in_group, langs, publishers)


def _with_named_affairs(stories: Sequence[Story], langs: Sequence[str]) -> list[Story]:
    titled = (_titled(affair, langs) for affair in ranked_affairs(stories))
    by_label = {
        affair.id: replace(affair.link, id=id_of_affair(rank))
        for rank, affair in enumerate(ranked(titled), 1)
    }
    return [story.in_affair(by_label[story.affair]) for story in stories]


def _titled(affair: Affair, langs: Sequence[str]) -> Affair:
    originals = (
        member for story in affair.stories for member in story.members if not member.copy_of
    )
    stories = lead_first(affair.stories)
    is_named = affair.story_count > 1
    titles = (
        titles_by_language((member.article for member in originals), stories) if is_named else {}
    )
    title, lang = affair_title(titles, langs, stories[0])
    return replace(affair, title=title, title_lang=lang)


def _candidates(batch: Batch, grouping: Grouping) -> list[Candidate]:
    articles = batch.articles
    nearest_ids = [
        articles[position].id if position >= 0 else "" for position in grouping.nearest.tolist()
    ]
    return candidates_of(articles, batch.vectors, grouping.labels, grouping.confidence, nearest_ids)


def _paired(label_pairs: Array) -> dict[int, list[int]]:
    """For each label, the others that it is paired with, in their order."""
    distinct = dict.fromkeys(map(tuple, label_pairs.tolist()))
    return by_key((label, other) for label, other in distinct if other != label)
