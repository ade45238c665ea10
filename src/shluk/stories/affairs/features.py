"""The evidence for and against two groups of stories being of one affair."""

import numpy as np
from scipy import sparse

from shluk.arrays import Array, Sparse, cross_dots, pair_dots, unit_rows
from shluk.stories.affairs.traits import LONGEST_DAYS, STEP_HOURS, Traits, matter_of, mean_days
from shluk.stories.group.linker.features import Pairs
from shluk.stories.sections import SECTIONS

# The stored networks were fitted with the values below: after a change, fit them again.
# Few labelled affairs are larger, so the networks cannot know what a larger size means.
LARGE_GROUP = 400
LARGE_INPUT = 10_000
# This power of the terms' weights leaves little but a group's few strongest, its anchors.
ANCHOR_POWER = 2
# The steps of time that count as just before, and as just after.
NEAR_STEPS = 5
RARE_SHARE = 0.002


class Groups:
    """Groups of stories, which may overlap. `pool` has a row of ones for each."""

    def __init__(self, traits: Traits, pool: Sparse) -> None:
        self.traits, self.pool = traits, pool
        self.sizes = pool @ traits.sizes
        self.average = (sparse.diags_array(1 / self.sizes.clip(1)) @ pool).tocsr()
        self.means = self.average @ traits.vectors
        self.contexts = {name: self.average @ terms.context for name, terms in traits.terms.items()}
        self.matter = matter_of(self.means, self.contexts["names"] + self.contexts["words"])

    def pairs(self, one: Array, other: Array) -> Pairs:
        """These pairs with their features, the smaller group on the left."""
        swap = self.sizes[one] > self.sizes[other]
        pairs = Pairs(np.where(swap, other, one), np.where(swap, one, other))
        self._add_meaning(pairs)
        self._add_terms(pairs)
        self._add_time(pairs)
        self._add_qualities(pairs)
        return pairs

    def _add_meaning(self, pairs: Pairs) -> None:
        pairs.add_dots("matter", self.matter)
        pairs.add_dots("cosine", unit_rows(self.means))
        pairs.add_dots("mean", self.means)
        _add_each(pairs, "tightness", np.linalg.norm(self.means, axis=1))
        votes = (self.average @ self.traits.votes).tocsr()
        _add_sides(pairs, "votes", *np.sqrt(cross_dots(votes, self.pool, pairs.left, pairs.right)))
        _add_each(pairs, "votes.within", (votes * self.pool).sum(axis=1))
        best = np.zeros(len(self.sizes), np.float32)
        for ends in (pairs.left, pairs.right):
            np.maximum.at(best, ends, pairs.features["matter"])
        _add_each(pairs, "best", best)

    def _add_terms(self, pairs: Pairs) -> None:
        for name, terms in self.traits.terms.items():
            shares = (self.average @ terms.counts).tocsr()
            weighted = (shares * terms.weights).tocsr()
            pairs.add_dots(f"{name}.cosine", unit_rows(weighted))
            pairs.add_dots(f"{name}.context", unit_rows(self.contexts[name]))
            pairs.features[f"{name}.shared"] = np.sqrt(pair_dots(weighted, pairs.left, pairs.right))
            # Of all uses of one end's terms, the share that the other end has.
            owned = (self.pool @ terms.counts) * (1 / terms.counts.sum(axis=0))
            totals = weighted.sum(axis=1) + 0.1
            of_left, of_right = cross_dots(weighted, owned.tocsr(), pairs.left, pairs.right)
            owned_shares = of_left / totals[pairs.left], of_right / totals[pairs.right]
            _add_sides(pairs, f"{name}.owned", *np.sqrt(owned_shares))
            # An offshoot has terms of its own, which its origin lacks.
            anchors = unit_rows(weighted.power(ANCHOR_POWER)).power(2)
            at_home = (anchors * shares).sum(axis=1) + 0.01
            of_left, of_right = cross_dots(anchors, shares, pairs.left, pairs.right)
            abroad = of_left / at_home[pairs.left], of_right / at_home[pairs.right]
            _add_sides(pairs, f"{name}.anchors", *np.sqrt(abroad).clip(max=2))
            _add_each(pairs, f"{name}.anchors_owned", (anchors * owned).sum(axis=1))
            _add_each(
                pairs, f"{name}.strength", np.log1p(np.linalg.norm(self.contexts[name], axis=1))
            )
            _add_each(pairs, f"{name}.agreement", np.sqrt((weighted * shares).sum(axis=1)))

    def _add_time(self, pairs: Pairs) -> None:
        steps = (self.average @ self.traits.steps).tocsr()
        days, length = mean_days(steps), steps.shape[1]
        later = days[pairs.left] - days[pairs.right]
        pairs.features["time.unknown"] = np.isnan(later)
        later = np.nan_to_num(later).clip(-LONGEST_DAYS, LONGEST_DAYS)
        pairs.features["time.apart"] = np.log1p(np.abs(later))
        pairs.features["time.later"] = np.arcsinh(later)
        spread = np.sqrt(
            np.nan_to_num(mean_days(steps, power=2) - days**2).clip(0, LONGEST_DAYS**2)
        )
        _add_each(pairs, "time.spread", np.log1p(spread))
        smooth = (steps @ _band(length, range(-1, 2))).tocsr()
        pairs.add_dots("time.overlap", unit_rows(smooth))
        _add_each(pairs, "time.peak", smooth.max(axis=1).toarray())
        for side, offsets in (
            ("before", range(-NEAR_STEPS, 0)),
            ("after", range(1, NEAR_STEPS + 1)),
        ):
            reach = (steps @ _band(length, offsets)).tocsr()
            shares = cross_dots(reach, steps, pairs.left, pairs.right)
            _add_sides(pairs, f"time.{side}", *np.sqrt(shares))
        # A giant that has hardly an article around some time had not begun then, however alike.
        for name, offsets in (("around", range(-1, 2)), ("so_far", range(-NEAR_STEPS, 1))):
            shares = cross_dots(steps @ _band(length, offsets), steps, pairs.left, pairs.right)
            pairs.features[f"time.{name}"] = np.log(shares[0] + RARE_SHARE)
        # Near an end of the input, that nothing came before or after means less.
        span = (length - 1) * STEP_HOURS / 24
        for name, room in (("start", days), ("end", span - days)):
            _add_each(pairs, f"time.to_{name}", np.log1p(np.nan_to_num(room).clip(0, 4)))
        pairs.features["input.days"] = np.full(len(later), np.log1p(min(span, LONGEST_DAYS)))

    def _add_qualities(self, pairs: Pairs) -> None:
        traits = self.traits
        _add_each(pairs, "size", np.log(self.sizes.clip(1, LARGE_GROUP)))
        total = min(traits.sizes.sum(), LARGE_INPUT)
        pairs.features["input.size"] = np.full(len(pairs.left), np.log(total))
        qualities = {name: self.average @ sums for name, sums in traits.qualities.items()}
        for name, values in qualities.items():
            _add_each(pairs, name, values)
        pairs.add_dots("section.same", np.stack([qualities[name] for name in SECTIONS], axis=1))
        for name, counts in (("language", traits.languages), ("source", traits.sources)):
            shares = self.average @ counts
            pairs.add_dots(f"{name}.same", shares)
            _add_each(pairs, f"{name}.within", (shares * shares).sum(axis=1))


def _band(length: int, offsets: range) -> Sparse:
    """Multiplying by it copies each step of time to those at these offsets."""
    return sum(
        (
            sparse.eye_array(length, k=k, dtype=np.float32, format="csr")
            for k in offsets
            if abs(k) < length
        ),
        start=sparse.csr_array((length, length), dtype=np.float32),
    )


def _add_each(pairs: Pairs, name: str, values: Array) -> None:
    _add_sides(pairs, name, values[pairs.left], values[pairs.right])


def _add_sides(pairs: Pairs, name: str, of_smaller: Array, of_larger: Array) -> None:
    pairs.features[f"{name}.smaller"] = of_smaller.astype(np.float32)
    pairs.features[f"{name}.larger"] = of_larger.astype(np.float32)
