"""From a grouping to ranked stories, and from stories to the result that every writer takes."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from shluk.arrays import members
from shluk.formats.output import input_paths
from shluk.progress import track
from shluk.stories.describe.ranking import ranked
from shluk.stories.describe.silence import Silence
from shluk.stories.describe.story import Candidate, centralities, describe
from shluk.stories.group.batch import Batch
from shluk.stories.group.strategies import Grouping
from shluk.stories.records import Feed, Story, StoryLink, StoryResult, id_of_story
from shluk.text.languages import main_language
from shluk.text.spelling import fold


def story_result(
    stories: Iterable[Story],
    feeds: Iterable[Feed],
    *,
    method: str,
    match: str,
    identity: str,
    inputs: Iterable[object],
) -> StoryResult:
    """A result of the stories that hold the text `match`, in their given order."""
    kept = _matching(stories, match)
    return StoryResult(
        tuple(kept), tuple(feeds), method, identity=identity, inputs=input_paths(inputs)
    )


def ranked_stories(batch: Batch, grouping: Grouping, feeds: Sequence[Feed]) -> list[Story]:
    """A story for each group, with its rank as its id."""
    lang = batch.settings.lang or main_language(article.lang for article in batch.articles)
    candidates = _candidates(batch, grouping)
    groups = members(grouping.labels)
    silence = Silence(feeds)
    stories = []
    for label, positions in enumerate(track(groups, "Describing stories", len(groups))):
        # Until they are ranked, stories go by their group's label.
        story = describe(
            str(label), [candidates[position] for position in positions.tolist()], lang
        )
        stories.append(silence.added_to(story))
    by_label = {int(story.id): story for story in ranked(stories)}
    links = {
        label: replace(story.link, id=id_of_story(rank))
        for rank, (label, story) in enumerate(by_label.items(), 1)
    }
    related = _related(grouping, links)
    return [
        replace(story, id=links[label].id, related=tuple(related.get(label, ())))
        for label, story in by_label.items()
    ]


def _candidates(batch: Batch, grouping: Grouping) -> list[Candidate]:
    articles = batch.articles
    scores = grouping.confidence
    centrality = centralities(grouping.labels, batch.vectors) if len(batch.vectors) else scores
    nearest_ids = [
        articles[position].id if position >= 0 else "" for position in grouping.nearest.tolist()
    ]
    return list(map(Candidate, articles, scores.tolist(), centrality.tolist(), nearest_ids))


def _related(grouping: Grouping, links: Mapping[int, StoryLink]) -> dict[int, list[StoryLink]]:
    """By a group's label, the links to the stories that came close to it."""
    related: defaultdict[int, list[StoryLink]] = defaultdict(list)
    for label, other in grouping.labels[grouping.related].tolist():
        if label != other and links[other] not in related[label]:
            related[label].append(links[other])
    return related


def _matching(stories: Iterable[Story], text: str) -> list[Story]:
    """The whole of each story in which some article holds `text`, whatever its case and accents."""
    if not text:
        return list(stories)
    wanted = fold(text)
    return [
        story
        for story in stories
        if any(wanted in fold(member.article.content) for member in story.members)
    ]
