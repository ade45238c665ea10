"""How a publisher or source group covered the news, alone and beside another."""

from collections import Counter
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from functools import cached_property
from statistics import median

from shluk.errors import NotFoundError, UsageError
from shluk.library.records import Outlet
from shluk.library.reports import choices
from shluk.library.reports.reader import Reader
from shluk.library.store import articles, near_misses, outlets, stories
from shluk.progress import first_few
from shluk.stories.describe.publishers import publishers_meant
from shluk.stories.describe.silence import covering
from shluk.stories.describe.story import ranked_counts
from shluk.stories.filters import Selection
from shluk.stories.records import RECORDS, Story, number_of

LISTED = 10
GROUP_PREFIX = "group:"
# A story counts as skipped if so many peers carried it.
LEAST_PEERS = 2
# Peers write in a language that has this share of an outlet's articles.
PEER_LANGUAGE_SHARE = 0.1


@dataclass(frozen=True)
class Skipped:
    story: Story
    peers: int
    # Whether the outlet had some other story of the same affair.
    covered_affair: bool


@dataclass(frozen=True)
class Profile:
    outlet: Outlet
    # Articles by language.
    languages: Mapping[str, int]
    story_count: int
    covered: Sequence[Story]
    # The languages that its peers write in. With none, every other publisher is a peer.
    peer_languages: Sequence[str]
    # The stories that enough peers carried, and those of them that it skipped.
    peers_story_count: int
    skipped_count: int
    skipped: Sequence[Skipped]
    # Its peers' stories on which nothing can be said, since its feeds were not read at that time.
    unknown_count: int
    # The stories that it shares with others and whose first report is known, and those that it led.
    races: int
    firsts: int
    # Behind the first report, where it was not first.
    median_lag_minutes: float | None


@dataclass(frozen=True)
class Comparison:
    """Each pair holds the first outlet's value and then the second's."""

    profiles: tuple[Profile, Profile]
    shared_count: int
    # Of the shared stories, on how many each was earlier.
    earlier: tuple[int, int]
    # The stories that each had and the other skipped.
    only_counts: tuple[int, int]
    only: tuple[Sequence[Story], Sequence[Story]]


@dataclass(frozen=True)
class StoryList:
    """One page of the stories behind a count."""

    kind: str
    outlet: Outlet
    other: Outlet | None
    stories: Sequence[Story]
    total: int


def outlet_meant(typed: str, publishers: Mapping[str, str], groups: Sequence[str]) -> Outlet:
    """The publisher of that name, or else the source group, or else the one publisher that holds it."""
    name = typed.strip().casefold()
    as_group = [group for group in groups if group.casefold() == name.removeprefix(GROUP_PREFIX)]
    meant = () if name.startswith(GROUP_PREFIX) else publishers_meant(typed, publishers)
    if exact := [publisher for publisher in meant if publisher.casefold() == name]:
        return Outlet(exact[0])
    if as_group:
        return Outlet(as_group[0], is_group=True)
    if len(meant) > 1:
        raise UsageError(f"“{typed}” could be any of: {first_few(meant, 8)}.")
    if not meant:
        raise NotFoundError(f"The library has no publisher or source group called “{typed}”.")
    return Outlet(meant[0])


class OutletCoverage:
    """One outlet's presence in the stories, within the reader's time and snapshot."""

    def __init__(self, reader: Reader, name: str) -> None:
        if reader.selection.stated.keys() - {"since", "until"}:
            raise UsageError("A publisher's coverage takes no filter but the time.")
        file = reader.file
        outlet = outlet_meant(name, articles.publisher_by_name(file), choices.source_groups(file))
        self._file, self._reader, self.outlet = file, reader, outlet
        # Of all times: an article from just before a filter's start is no skipping.
        self.presence = outlets.presence(file, outlet, reader.selection)
        self.in_time = {number for number, presence in self.presence.items() if presence.in_time}
        addresses = {address or RECORDS for address in outlets.feeds_of(file, outlet)}
        self._was_read = covering([feed for feed in reader.feeds if feed.address in addresses])

    def profile(self, limit: int) -> Profile:
        selection = self._reader.selection
        languages = ranked_counts(Counter(outlets.languages(self._file, self.outlet, selection)))
        peers, (skipped, unknown) = self._peers, self._lacking
        affairs = {self.presence[number].affair for number in self.in_time}
        worst, most, lags = self.skipped()[:limit], self.covered(), self._lags
        behind = [lag for lag in lags.values() if lag > 0]
        return Profile(
            outlet=self.outlet,
            languages=languages,
            story_count=len(self.in_time),
            covered=self._reader.linked(most[:limit]),
            peer_languages=self._peer_languages,
            peers_story_count=len(peers),
            skipped_count=len(skipped),
            skipped=[
                Skipped(story, peers[number], number_of(story.affair) in affairs)
                for number, story in zip(worst, self._reader.linked(worst), strict=True)
            ],
            unknown_count=len(unknown),
            races=len(lags),
            firsts=len(lags) - len(behind),
            median_lag_minutes=round(median(behind), 1) if behind else None,
        )

    def covered(self) -> list[int]:
        return sorted(self.in_time, key=lambda number: (-self.presence[number].in_time, number))

    def skipped(self) -> list[int]:
        return self._by_peers(self._lacking[0])

    def unknown(self) -> list[int]:
        return self._by_peers(self._lacking[1])

    def first(self) -> list[int]:
        return [number for number in self.covered() if self._lags.get(number, 1) <= 0]

    def behind(self) -> list[int]:
        return [number for number in self.covered() if self._lags.get(number, 0) > 0]

    def shared_with(self, other: "OutletCoverage") -> list[int]:
        shared = (self.in_time | other.in_time) & self.presence.keys() & other.presence.keys()
        return sorted(shared, reverse=True)

    def earlier_than(self, other: "OutletCoverage") -> list[int]:
        return [
            number
            for number in self.shared_with(other)
            if (mine := self.presence[number].earliest)
            and (theirs := other.presence[number].earliest)
            and mine < theirs
        ]

    def skipped_by(self, other: "OutletCoverage") -> list[int]:
        return self._reader.in_rank_order(other.skipped_among(self.in_time)[0])

    def skipped_among(self, numbers: Set[int]) -> tuple[list[int], list[int]]:
        """Those that it has no article in, nor in a near twin, and those that are in doubt."""
        skipped, unknown, lacking = [], [], list(numbers - self.presence.keys())
        nearby = near_misses.of_stories(self._file, lacking)
        for outline in stories.outlines(self._file, lacking):
            if any(twin in self.presence for twin in nearby[outline.number].twins):
                continue
            if self._was_read(outline.start) and not nearby[outline.number].pruned:
                skipped.append(outline.number)
            else:
                unknown.append(outline.number)
        return skipped, unknown

    def _by_peers(self, numbers: Sequence[int]) -> list[int]:
        return sorted(numbers, key=lambda number: (-self._peers[number], number))

    @cached_property
    def _peers(self) -> dict[int, int]:
        langs, selection = self._peer_languages, self._reader.selection
        return outlets.peer_counts(self._file, self.outlet, langs, selection, LEAST_PEERS)

    @cached_property
    def _lacking(self) -> tuple[list[int], list[int]]:
        return self.skipped_among(self._peers.keys())

    @cached_property
    def _peer_languages(self) -> list[str]:
        counts = outlets.languages(self._file, self.outlet, Selection())
        langs = sorted(
            lang for lang in counts if counts[lang] >= PEER_LANGUAGE_SHARE * sum(counts.values())
        )
        return langs if outlets.has_peers(self._file, self.outlet, langs, LEAST_PEERS) else []

    @cached_property
    def _lags(self) -> dict[int, float]:
        """In minutes, for each story that is a race."""
        contested = outlets.contested(self._file, self.outlet, list(self.in_time))
        return {
            outline.number: (earliest - outline.first).total_seconds() / 60
            for outline in stories.outlines(self._file, contested)
            if outline.first and (earliest := self.presence[outline.number].earliest)
        }


# The stories behind each count: of one outlet, and of one beside another.
_OWN_LISTS = {
    "covered": OutletCoverage.covered,
    "skipped": OutletCoverage.skipped,
    "unknown": OutletCoverage.unknown,
    "first": OutletCoverage.first,
    "behind": OutletCoverage.behind,
}
_COMPARED_LISTS = {
    "shared": OutletCoverage.shared_with,
    "earlier": OutletCoverage.earlier_than,
    "only": OutletCoverage.skipped_by,
}


def compare(reader: Reader, name: str, other_name: str, limit: int) -> Comparison:
    one, other = _both(reader, name, other_name)
    mine, theirs = one.skipped_by(other), other.skipped_by(one)
    return Comparison(
        profiles=(one.profile(limit), other.profile(limit)),
        shared_count=len(one.shared_with(other)),
        earlier=(len(one.earlier_than(other)), len(other.earlier_than(one))),
        only_counts=(len(mine), len(theirs)),
        only=(reader.leading(mine, limit), reader.leading(theirs, limit)),
    )


def story_list(reader: Reader, kind: str, name: str, other_name: str, page: slice) -> StoryList:
    if kind in _OWN_LISTS:
        one, other = OutletCoverage(reader, name), None
        numbers = _OWN_LISTS[kind](one)
    elif kind in _COMPARED_LISTS and other_name:
        one, other = _both(reader, name, other_name)
        numbers = _COMPARED_LISTS[kind](one, other)
    else:
        own, compared = ", ".join(_OWN_LISTS), ", ".join(_COMPARED_LISTS)
        raise UsageError(f"A publisher's lists are {own}, and beside another {compared}.")
    found = reader.linked(numbers[page])
    return StoryList(kind, one.outlet, other.outlet if other else None, found, len(numbers))


def _both(reader: Reader, name: str, other_name: str) -> tuple[OutletCoverage, OutletCoverage]:
    one, other = OutletCoverage(reader, name), OutletCoverage(reader, other_name)
    if one.outlet == other.outlet:
        raise UsageError(f"Both names stand for {one.outlet.name}.")
    return one, other
