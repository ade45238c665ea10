"""Fitting the linker to labelled articles."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from shluk.arrays import Array, codes, document_frequency, pair_dots
from shluk.encode.centres import fit_centres
from shluk.errors import InputError
from shluk.progress import track
from shluk.stories.group.agglomeration import Agglomeration
from shluk.stories.group.linker.features import Pairs
from shluk.stories.group.linker.network import Ensemble, Examples, fit_ensemble
from shluk.stories.group.linker.scorer import CONFIDENCE, NETWORKS, Linker
from shluk.stories.group.linker.traits import READ_CHARACTERS, traits_of
from shluk.stories.group.linker.views import degraded, look_alikes, namesakes, subsets
from shluk.stories.records import Article
from shluk.text.spelling import ngram_counts

LOOK_ALIKE_VIEWS = 30
# A smaller set is as thin as a view already.
LEAST_TO_PART = 60
# A view so small has few pairs, so each counts for more.
SMALL_VIEW, SMALL_VIEW_WEIGHT = 40, 2
# A pair of groups counts as this power of the number of article pairs that it stands for.
PAIR_WEIGHT_POWER = 0.25


@dataclass(frozen=True)
class LabelledSet:
    """Articles that would be grouped together. An unlabelled one has the story -1."""

    articles: Sequence[Article]
    vectors: Array
    stories: Array
    # How much each of its examples counts.
    weight: float = 1

    def only(self, positions: Array) -> "LabelledSet":
        kept = np.sort(positions)
        articles = [self.articles[position] for position in kept]
        return LabelledSet(articles, self.vectors[kept], self.stories[kept], self.weight)


class _View:
    """A view of a labelled set, which the linker groups a round further after each network's fit."""

    def __init__(self, labelled: LabelledSet, weights: Mapping[str, Array]) -> None:
        self.stories, self.weight = labelled.stories, labelled.weight
        traits = traits_of(labelled.articles, labelled.vectors, weights)
        self.linker = Linker(traits, weights, "normal")
        self.state = Agglomeration(self.linker, np.arange(len(self.stories)))

    def pair_examples(self, round_number: int) -> Examples:
        pairs = self.linker.pairs(self.state.groups, round_number)
        examples = _pair_examples(pairs, self.state.groups, self.stories, PAIR_WEIGHT_POWER)
        return replace(examples, weight=self.weight * examples.weight)

    def group(self, round_number: int) -> None:
        self.state.join(self.state.score_round(), self.linker.cuts[round_number])

    def placement_examples(self) -> Examples:
        """For each article, whether it is rightly placed."""
        features = self.state.evidence().features
        if (self.stories < 0).any():  # an unlabelled article in a group may be right or wrong
            no_features = {name: values[:0] for name, values in features.items()}
            return Examples(no_features, share=np.zeros(0), weight=np.zeros(0))
        right = rightly_placed(self.state.groups, self.stories)
        return Examples(features, share=right.astype(float), weight=np.ones(len(right)))


def fit_priors(articles: Sequence[Article], vectors: Array) -> dict[str, Array]:
    """Language centres and n-gram frequencies, which need no labels."""
    counts = ngram_counts([article.content[:READ_CHARACTERS] for article in articles])
    rate = (document_frequency(counts) / len(articles)).astype(np.float16)
    return {**fit_centres(vectors, [article.lang for article in articles]), "ngram_rate": rate}


def fit_linker(sets: Sequence[LabelledSet], start: Mapping[str, Array]) -> dict[str, Array]:
    """The arrays of a linker fitted to these sets.

    `start` holds the priors, and may hold a whole linker to refine.
    """
    if not any(_has_shared_story(labelled) for labelled in sets):
        raise InputError("To fit the linker, some articles must share a story.")
    # Every view's linker reads this one dict, and so uses each network as soon as it is fitted.
    weights = dict(start)
    random = np.random.default_rng(0)
    views = [
        _View(view, weights)
        for labelled in track(sets, "Reading labels", len(sets))
        for view in views_of(labelled, random)
    ]
    for round_number, network in track(enumerate(NETWORKS), "Fitting", len(NETWORKS)):
        examples = [view.pair_examples(round_number) for view in views]
        weights.update(_fit(network, examples, start))
        for view in views:
            view.group(round_number)
    placements = [view.placement_examples() for view in views]
    return {**weights, **_fit(CONFIDENCE, placements, start)}


def rightly_placed(groups: Array, stories: Array) -> Array:
    """Whether at least half of the others in an article's group share its story, or it is rightly alone."""
    cells = codes(zip(groups, stories, strict=True))
    agreeing = np.bincount(cells)[cells] - 1
    others = np.bincount(groups)[groups] - 1
    alone_in_story = np.bincount(stories)[stories] == 1
    return np.where(others > 0, 2 * agreeing >= others, alone_in_story)


def _has_shared_story(labelled: LabelledSet) -> bool:
    return np.bincount(labelled.stories[labelled.stories >= 0]).max() > 1


def views_of(whole: LabelledSet, random: np.random.Generator) -> Iterator[LabelledSet]:
    """The whole set, its labelled part, and random parts of that with facts missing."""
    labelled = whole.only(np.flatnonzero(whole.stories >= 0))
    if len(labelled.articles) < len(whole.articles):
        yield whole
    yield labelled
    if len(labelled.articles) < LEAST_TO_PART:
        yield replace(labelled, articles=degraded(labelled.articles, random))
        return
    parts = subsets(labelled.articles, labelled.vectors, labelled.stories, random)
    parts += look_alikes(labelled.vectors, labelled.stories, LOOK_ALIKE_VIEWS, random)
    parts += namesakes(labelled.articles, labelled.stories, LOOK_ALIKE_VIEWS, random)
    for positions in parts:
        if 1 < len(positions) < len(labelled.articles):
            view = labelled.only(positions)
            weight = view.weight * (SMALL_VIEW_WEIGHT if len(positions) <= SMALL_VIEW else 1)
            yield replace(view, articles=degraded(view.articles, random), weight=weight)


def _pair_examples(pairs: Pairs, groups: Array, stories: Array, power: float) -> Examples:
    """For each pair of groups, the share of its article pairs that are one story."""
    labelled = stories >= 0
    groups_by_stories = sparse.csr_array(
        (np.ones(labelled.sum()), (groups[labelled], codes(stories[labelled]))),
        shape=(groups.max() + 1, labelled.sum()),
    )
    sizes = groups_by_stories.sum(axis=1)
    possible = sizes[pairs.left] * sizes[pairs.right]
    used = possible > 0
    together = pair_dots(groups_by_stories, pairs.left[used], pairs.right[used])
    return Examples(
        features={name: values[used] for name, values in pairs.features.items()},
        share=together / possible[used],
        weight=possible[used] ** power,
    )


def _fit(name: str, parts: Sequence[Examples], start: Mapping[str, Array]) -> dict[str, Array]:
    """The arrays of one ensemble. With too few examples there are none, so that of `start` stays."""
    earlier = Ensemble.stored_in(start, name) if f"{name}.features" in start else None
    examples = Examples.joined(parts)
    if len(examples.share) >= 2:
        return fit_ensemble(examples, earlier).arrays(name)
    if earlier is None:
        raise InputError("There are too few labelled articles to fit the linker.")
    return {}
