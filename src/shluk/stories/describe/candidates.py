"""A story's articles, with what grouping and appraising have found out about each."""

from collections.abc import Sequence
from dataclasses import dataclass

from shluk.arrays import Array
from shluk.stories.appraise.merit import merits
from shluk.stories.appraise.model import appraise
from shluk.stories.records import Article


@dataclass(frozen=True, slots=True)
class Candidate:
    article: Article
    score: float
    merit: float
    # That of its story.
    section: str
    nearest_id: str = ""


def candidates_of(
    articles: Sequence[Article],
    vectors: Array,
    stories: Array,
    scores: Array,
    nearest_ids: Sequence[str],
) -> list[Candidate]:
    """`stories` has each article's label, counted from 0, and `scores` how surely it belongs there."""
    if not articles:
        return []
    appraisal = appraise(articles, vectors)
    sections = map(appraisal.sections_of(stories).__getitem__, stories.tolist())
    merit = merits(articles, appraisal, vectors, stories, scores).tolist()
    return list(map(Candidate, articles, scores.tolist(), merit, sections, nearest_ids))
