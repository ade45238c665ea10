"""A headline's news value: the chance that it tells one of the main events of its time.

On a big day the main event lies in dozens of small stories, so this looks at an article's nearest
neighbours as well as at its story.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from shluk.arrays import Array, codes, membership, unit_rows
from shluk.encode.centres import PRIOR_WEIGHT, centred, lie_near_centre
from shluk.encode.spelling import SpellingEncoder
from shluk.stories.appraise.merit import wording_features
from shluk.stories.appraise.model import GRAVITIES, appraise, shipped_editor
from shluk.stories.group.batch import publication_hours
from shluk.stories.group.linker.network import Ensemble, Features
from shluk.stories.group.plan import shipped_linker
from shluk.stories.records import Line
from shluk.stories.sections import HARD_NEWS, SECTIONS

# Neighbours are looked for among so many articles of each time, which keeps the cost linear.
MOST_NEIGHBOURS = 1600
# A publisher that repeats itself makes nothing more important.
_OWN_DISCOUNT = 0.7
_SURE = 0.8
_ONLY_PRIOR = 1e6
_RANKS = (1, 3, 10, 30)
_COSINES = (0.3, 0.45, 0.6)
# The features of a piece of hard news whose subject is of ordinary gravity.
_AS_HARD = {
    "hard": 1,
    **{f"section.{name}": name == "society" for name in SECTIONS},
    **{f"gravity.{name}": np.log(0.08) for name in GRAVITIES[1:]},
}


@dataclass(frozen=True)
class Pool:
    """Articles in order of time, and their vectors if there are any."""

    lines: Sequence[Line]
    vectors: Array

    def only(self, positions: Sequence[int]) -> "Pool":
        vectors = self.vectors[list(positions)] if len(self.vectors) else self.vectors
        return Pool([self.lines[position] for position in positions], vectors)

    def sample(self) -> "Pool":
        """Of its distinct texts, spread evenly over its time."""
        distinct = [n for n, line in enumerate(self.lines) if not line.member.copy_of]
        distinct = distinct or list(range(len(self.lines)))
        size = min(len(distinct), MOST_NEIGHBOURS)
        return self.only([distinct[n * len(distinct) // size] for n in range(size)])


class Valuation:
    """Rates the `candidates` against what came in their time, and in the time before."""

    def __init__(
        self, candidates: Pool, now: Pool, before: Pool, one_subject: bool = False
    ) -> None:
        self.lines = candidates.lines
        self._articles = [line.member.article for line in self.lines]
        self._appraisal = appraise(self._articles, candidates.vectors)
        self._now, self._before = now.sample(), before.sample()
        self.directions, self._now_rows, self._before_rows = directions_of(
            [candidates, self._now, self._before], one_subject
        )

    def values(self, as_hard_news: bool) -> Array:
        """With `as_hard_news`, sport and the like are rated as if they were hard news."""
        features = self.features
        if as_hard_news:
            is_hard = features["hard"]
            features = {**features} | {
                name: np.where(is_hard, features[name], value) for name, value in _AS_HARD.items()
            }
        return Ensemble.stored_in(shipped_editor(), "value").predict(features)

    def is_sure_of_section(self, row: int) -> bool:
        """Whether this headline by itself bears its story's section out."""
        return bool(self._appraisal.sections[row, SECTIONS.index(self.lines[row].section)] > _SURE)

    @cached_property
    def features(self) -> Features:
        now, before = self._now.lines, self._before.lines
        near = self.directions @ self._now_rows.T
        is_own = _same([line.publisher for line in self.lines], [line.publisher for line in now])
        near[is_own] *= _OWN_DISCOUNT
        near[_same([a.id for a in self._articles], [line.member.article.id for line in now])] = 0
        is_home = _same([line.lang for line in self.lines], [line.lang for line in now])
        earlier = self.directions @ self._before_rows.T
        sections = np.array([line.section for line in self.lines])
        gravities = np.log(self._appraisal.gravities)
        return {
            **wording_features(self._articles, self._appraisal),
            "merit": np.array([line.member.merit for line in self.lines]),
            **_closeness("home", near * is_home, is_home.sum(axis=1)),
            **_closeness("abroad", near * ~is_home, (~is_home).sum(axis=1)),
            **_closeness("before", earlier, np.full(len(near), len(before))),
            **self._coverage("story", is_home),
            **self._coverage("affair", is_home),
            **{
                f"section.{name}": self._appraisal.sections[:, n] for n, name in enumerate(SECTIONS)
            },
            **{f"gravity.{name}": gravities[:, n] for n, name in enumerate(GRAVITIES) if n},
            "hard": np.isin(sections, HARD_NEWS),
            "lateness": _lateness(self.lines, now),
        }

    def _coverage(self, level: str, is_home: Array) -> Features:
        """How much of both times its story, or its affair, takes up."""
        own = [getattr(line, level) for line in self.lines]
        now, before = (
            _same(own, [getattr(line, level) for line in pool.lines])
            for pool in (self._now, self._before)
        )
        by_lang = membership(codes(line.lang for line in self._now.lines))
        centre = unit_rows(now.astype(np.float32) @ self._now_rows)
        return {
            f"{level}.home": np.log1p((now & is_home).sum(axis=1)),
            f"{level}.abroad": np.log1p((now & ~is_home).sum(axis=1)),
            f"{level}.before": np.log1p(before.sum(axis=1)),
            f"{level}.languages": (by_lang @ now.T > 0).sum(axis=0) / max(by_lang.shape[0], 1),
            f"{level}.cosine": np.vecdot(centre, self.directions),
        }


def directions_of(pools: Sequence[Pool], one_subject: bool) -> list[Array]:
    """For each pool, unit rows whose cosines are near zero between unrelated articles.

    The mean of articles on `one_subject` is their main event, so it must not be taken out of them.
    """
    articles = [line.member.article for pool in pools for line in pool.lines]
    if len(pools[0].vectors):
        vectors = np.vstack([pool.vectors for pool in pools if pool.lines])
    else:
        vectors = SpellingEncoder().encode([article.content for article in articles])
    centres = shipped_linker().arrays
    prior = centres if lie_near_centre(vectors, centres) else {}
    weight = _ONLY_PRIOR if one_subject else PRIOR_WEIGHT
    rows = centred(vectors, [article.lang for article in articles], prior, weight)
    return np.split(rows, np.cumsum([len(pool.lines) for pool in pools[:-1]]))


def _lateness(lines: Sequence[Line], others: Sequence[Line]) -> Array:
    """The share of the others that came before each line. Early ones often tell of the day before."""
    own, times = (
        publication_hours([line.member.article for line in each]) for each in (lines, others)
    )
    return np.where(np.isnan(own), 0.5, np.searchsorted(times, own) / len(times))


def _same(rows: Sequence[str], columns: Sequence[str]) -> Array:
    numbers = codes([*rows, *columns])
    return np.equal.outer(numbers[: len(rows)], numbers[len(rows) :])


def _closeness(name: str, cosines: Array, totals: Array) -> Features:
    """The mean cosine to the nearest few, and how many lie above each of some cosines."""
    padded = np.pad(cosines, ((0, 0), (0, _RANKS[-1])))
    nearest = -np.sort(np.partition(-padded, _RANKS[-1] - 1, axis=1)[:, : _RANKS[-1]], axis=1)
    return {
        f"{name}.size": np.log1p(totals),
        **{f"{name}.top{rank}": nearest[:, :rank].mean(axis=1) for rank in _RANKS},
        **{f"{name}.above{least}": np.log1p((cosines > least).sum(axis=1)) for least in _COSINES},
    }
