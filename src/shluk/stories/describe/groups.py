"""From a grouping to ranked stories in named affairs."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from shluk.arrays import Array, first_members, members
from shluk.buckets import by_key
from shluk.progress import track
from shluk.stories.describe.affair_names import affair_names, affair_title
from shluk.stories.describe.affairs import ranked_affairs
from shluk.stories.describe.candidates import Candidate, candidates_of
from shluk.stories.describe.headlines import lead_first
from shluk.stories.describe.publishers import Credit, Publishers
from shluk.stories.describe.ranking import ranked
from shluk.stories.describe.silence import Silence, Volume
from shluk.stories.describe.story import describe
from shluk.stories.group.batch import Batch
from shluk.stories.group.strategies import Grouping
from shluk.stories.records import Affair, Feed, Story, id_of_affair, id_of_story


def ranked_stories(batch: Batch, grouping: Grouping, feeds: Sequence[Feed]) -> list[Story]:
    """A story for each group. Its id is its rank, and so is that of its affair."""
    langs = batch.reading_languages
    # Until they are ranked, stories go by their group's label.
    by_rank = ranked(_described(batch, grouping, langs))
    stories = {
        int(story.id): replace(story, id=id_of_story(rank)) for rank, story in enumerate(by_rank, 1)
    }
    related, twins = (
        _paired(grouping.labels[pairs]) for pairs in (grouping.related, grouping.twins)
    )
    silence = Silence(feeds, Volume.of(batch.articles))
    affair_labels = grouping.affairs[first_members(grouping.labels)].tolist()
    finished = [
        replace(
            silence.added_to(story, [stories[other] for other in twins.get(label, [])]),
            related=tuple(stories[other].link for other in related.get(label, [])),
            affair=str(affair_labels[label]),
        )
        for label, story in stories.items()
    ]
    return _with_named_affairs(finished, langs)


def _described(batch: Batch, grouping: Grouping, langs: Sequence[str]) -> Iterator[Story]:
    candidates, groups = _candidates(batch, grouping), members(grouping.labels)
    credits = (Credit(article.source, article.url) for article in batch.articles)
    publishers = Publishers(credits, batch.settings.publishers)
    for label, positions in enumerate(track(groups, "Describing stories", len(groups))):
        in_group = [candidates[position] for position in positions.tolist()]
        yield describe(str(label), in_group, langs, publishers)


def _with_named_affairs(stories: Sequence[Story], langs: Sequence[str]) -> list[Story]:
    titled = [replace(affair, title=_title(affair, langs)) for affair in ranked_affairs(stories)]
    by_label = {
        affair.id: replace(affair, id=id_of_affair(rank))
        for rank, affair in enumerate(ranked(titled), 1)
    }
    return [
        replace(story, affair=by_label[story.affair].id, affair_title=by_label[story.affair].title)
        for story in stories
    ]


def _title(affair: Affair, langs: Sequence[str]) -> str:
    originals = (
        member for story in affair.stories for member in story.members if not member.copy_of
    )
    names = affair_names(member.article for member in originals) if affair.story_count > 1 else {}
    return affair_title(names, langs, lead_first(affair.stories)[0])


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
