"""Stories as a reader sees them: in their language, with coverage by the feeds' health.

A selection chooses stories and ranks them by their share of its time. Their headlines are of that time
too. All else is of the whole story.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import replace
from functools import cache, cached_property

from shluk.errors import UsageError
from shluk.library.corrections.replay import affair_titles
from shluk.library.grouping.clock import is_closed
from shluk.library.records import Nearby, StoredStory
from shluk.library.reports.origins import find_origin
from shluk.library.store import affairs, articles, corrections, facts, ids, near_misses, stories
from shluk.library.store.coverage import shares
from shluk.library.store.feeds import all_sources
from shluk.library.store.file import LibraryFile
from shluk.stories.describe.affair_names import NAMING_ARTICLES, affair_names, affair_title
from shluk.stories.describe.affairs import affair_of, in_time_order
from shluk.stories.describe.blind_spots import BIG_STORY, blind_spots_among
from shluk.stories.describe.headlines import lead_first
from shluk.stories.describe.ranking import rank_key, ranked
from shluk.stories.describe.silence import Silence
from shluk.stories.describe.story import in_language, titled_by
from shluk.stories.filters import Selection
from shluk.stories.records import (
    Affair,
    AffairLink,
    Share,
    Story,
    StoryLink,
    id_of_affair,
    id_of_story,
    number_of,
)
from shluk.text.languages import codes_in

# An affair's lead is looked for among so many of its broadest stories.
RIVALS_FOR_LEAD = 8


class Reader:
    """Reads inside the caller's snapshot of the library."""

    def __init__(self, file: LibraryFile, lang: str, selection: Selection) -> None:
        self.file, self.langs = file, codes_in(lang or facts.LANGUAGE.of(file))
        self.selection, self._so_far = selection, Selection(until=selection.until)
        self.feeds = tuple(source.feed for source in all_sources(file))
        self.silence = Silence(self.feeds, facts.VOLUME.of(file))
        self._clock = facts.CLOCK.of(file)
        self._invented = set(articles.invented(file).values())
        # By an old story's number, the one that it leads to today, if any.
        self._leads: dict[int, int | None] = {}
        # Many stories share their predecessors and their affair.
        self._loaded: dict[int, StoredStory] = {}
        self._nearby: dict[int, Nearby] = {}
        self._shown_by_number: dict[int, Story] = {}
        self.affair_link = cache(self._link_to_affair)

    def whole(self, story_id: str) -> Story:
        """A story with its links and articles."""
        return self.wholes([stories.resolve(self.file, story_id).number])[0]

    def wholes(self, numbers: Sequence[int]) -> list[Story]:
        members = articles.members(self.file, numbers)
        return [
            replace(story, members=tuple(members[number].values()))
            for number, story in zip(numbers, self.linked(numbers), strict=True)
        ]

    def linked(self, numbers: Sequence[int]) -> list[Story]:
        """These stories with their links, but without their articles."""
        found = self._with_twins(self._load(numbers))
        self._follow(
            {n for one in found for n in (*one.earlier, *self._nearby[one.number].related)}
        )
        return list(map(self._linked, found))

    def selected(self) -> list[Story]:
        """All chosen stories in rank order, with their links and articles."""
        return ranked(self.wholes(list(self._story_shares)))

    def headlines(self, limit: int, offset: int) -> list[Story]:
        """One page of the stories in rank order, without their articles or links."""
        return self._page_of(self._story_shares, limit, offset)

    def leading(self, numbers: Iterable[int], limit: int) -> list[Story]:
        """The highest in rank of these chosen stories, without their articles or links."""
        return self._page_of({number: self._story_shares[number] for number in numbers}, limit, 0)

    def in_rank_order(self, numbers: Iterable[int]) -> list[int]:
        """These chosen stories, without loading any."""
        return sorted(numbers, key=lambda number: (rank_key(self._story_shares[number]), number))

    def blind_spots(self, absent: str) -> list[Story]:
        # Breadth counts a language as well.
        broad = stories.at_least_as_broad(self.file, list(self._story_shares), BIG_STORY + 1)
        self._loaded |= {stored.number: stored for stored in broad}
        lacking = [stored for stored in broad if self.silence.lacks(stored.story, absent)]
        return blind_spots_among(ranked(map(self._shown, self._with_twins(lacking))), absent)

    def affair(self, affair_id: str) -> Affair:
        """An affair with all its stories and their articles."""
        numbers = affairs.stories_in(self.file, [affairs.resolve(self.file, affair_id).number])
        affair = affair_of(self.wholes(numbers))
        return replace(affair, origin=self._origin_of(affair))

    def origin(self, numbers: Sequence[int]) -> AffairLink | None:
        """What the affair of these stories has burst out of, without reading its articles."""
        named = [replace(one.story, affair=id_of_affair(one.affair)) for one in self._load(numbers)]
        return self._origin_of(affair_of(named))

    def _origin_of(self, affair: Affair) -> AffairLink | None:
        origin = find_origin(self.file, affair)
        return self.affair_link(number_of(origin)) if origin else None

    def affairs(self, limit: int, offset: int, most_stories: int) -> list[Affair]:
        """One page of the affairs in rank order, each with the leading of its chosen stories."""
        numbers, page = _around_page(self._affair_shares, limit, offset)
        chosen = defaultdict[int, dict[int, Share]](dict)
        for story, affair in affairs.of_stories(self.file, list(self._story_shares)).items():
            chosen[affair][story] = self._story_shares[story]
        listed = []
        for number in numbers:
            rivals = self._page_of(chosen[number], max(most_stories, RIVALS_FOR_LEAD), offset=0)
            whole, leading = self._summed(number), lead_first(rivals)[:most_stories]
            section = affair_of(rivals).section if self.selection.sections else whole.section
            listed.append(replace(whole, stories=in_time_order(leading), section=section))
        return ranked(listed)[page]

    def affairs_of(self, found: Iterable[Story]) -> list[Affair]:
        """The whole affairs of these stories, in rank order, without any stories."""
        return ranked(map(self._summed, {number_of(story.affair) for story in found}))

    def link(self, stored: StoredStory) -> StoryLink:
        """With its usual title, unless that may be from after the chosen time."""
        is_over = self._so_far.covers(stored.story.end)
        return (in_language(stored.story, self.langs) if is_over else self._titled(stored)).link

    def title(self, shown_id: str) -> str:
        """That of a story or an affair."""
        if affairs.is_affair_id(shown_id):
            return self.affair_link(number_of(shown_id)).title
        return self.link(stories.resolve(self.file, shown_id)).title

    @cached_property
    def _story_shares(self) -> dict[int, Share]:
        return shares(self.file, self.selection, "story")

    @cached_property
    def _affair_shares(self) -> dict[int, Share]:
        return shares(self.file, self.selection, "affair")

    def _load(self, numbers: Sequence[int]) -> list[StoredStory]:
        if missing := [number for number in numbers if number not in self._loaded]:
            self._loaded |= {
                stored.number: stored for stored in stories.with_numbers(self.file, missing)
            }
        return [self._loaded[number] for number in numbers]

    def _with_twins(self, found: list[StoredStory]) -> list[StoredStory]:
        """The same stories, once what lies near them has been loaded for all together."""
        if missing := [stored.number for stored in found if stored.number not in self._nearby]:
            self._nearby |= near_misses.of_stories(self.file, missing)
            self._load(list({twin for number in missing for twin in self._nearby[number].twins}))
        return found

    def _follow(self, numbers: Set[int]) -> None:
        """Load the stories that these numbers lead to today, all together."""
        if unknown := numbers - self._leads.keys():
            leads = ids.leads(self.file, "stories", unknown)
            self._leads |= dict.fromkeys(unknown) | leads
            self._load(list(set(leads.values())))

    def _page_of(self, by_number: Mapping[int, Share], limit: int, offset: int) -> list[Story]:
        numbers, page = _around_page(by_number, limit, offset)
        return ranked(map(self._shown, self._with_twins(self._load(numbers))))[page]

    def _summed(self, number: int) -> Affair:
        stored = affairs.load(self.file, number)
        affair = stored.totals
        # Only if a language is missing must every story be asked whether it is silent.
        if not affair or self.silence.by_language.keys() - affair.languages.counts.keys():
            its_stories = self._load(affairs.stories_in(self.file, [number]))
            affair = affair_of(list(map(self._shown, self._with_twins(its_stories))))
        is_partial = self.selection.has_time or self.selection.sections
        return replace(
            affair,
            id=id_of_affair(number),
            title=self.affair_link(number).title,
            title_lang=self.affair_link(number).lang,
            stories=(),
            in_window=self._affair_shares.get(number) if is_partial else None,
        )

    def _linked(self, stored: StoredStory) -> Story:
        earlier = self._links(stored, stored.earlier)
        near = self._links(stored, self._nearby[stored.number].related)
        related = tuple(link for link in near if link not in earlier)
        return replace(self._shown(stored), related=related, earlier=earlier)

    def _links(self, source: StoredStory, numbers: Iterable[int]) -> tuple[StoryLink, ...]:
        """Links to these stories as they are today. Some may have merged or been pruned."""
        found = self._load([lead for number in numbers if (lead := self._leads[number])])
        begun = (other for other in found if self._so_far.covers(other.story.start))
        links = (self.link(other) for other in begun if other.number != source.number)
        return tuple(dict.fromkeys(links))

    def _shown(self, stored: StoredStory) -> Story:
        """The stored story, with all that depends on reader and time."""
        if stored.number not in self._shown_by_number:
            self._shown_by_number[stored.number] = self._show(stored)
        return self._shown_by_number[stored.number]

    def _show(self, stored: StoredStory) -> Story:
        nearby = self._nearby[stored.number]
        twins = self._load(nearby.twins)
        likely = [
            self.link(twin)
            for twin in twins
            if twin.number in nearby.likely_twins
            and twin.affair == stored.affair
            and self._so_far.covers(twin.story.start)
        ]
        return replace(
            self.silence.added_to(
                self._titled(stored), [twin.story for twin in twins], likely, nearby.pruned
            ),
            closed=is_closed(stored.story, self._clock),
            in_window=self._story_shares.get(stored.number) if self.selection.has_time else None,
            invented=stored.number in self._invented,
        ).in_affair(self.affair_link(stored.affair))

    def _link_to_affair(self, number: int) -> AffairLink:
        affair = affairs.load(self.file, number)
        if affair.cluster in self._owners_titles:
            return AffairLink(id_of_affair(number), self._owners_titles[affair.cluster])
        names, main, until = affair.names, affair.main_story, self.selection.until
        if affair.totals and not self._so_far.covers(affair.totals.end):
            numbers = affairs.stories_in(self.file, [number])
            its_stories = [stored.story for stored in self._load(numbers)]
            begun = [story for story in its_stories if self._so_far.covers(story.start)]
            main = number_of(lead_first(begun or its_stories)[0].id)
            names = affair_names(
                articles.latest_in_stories(self.file, numbers, NAMING_ARTICLES, until)
            )
        title = affair_title(names, self.langs, self._titled(self._load([main])[0]))
        return AffairLink(id_of_affair(number), *title)

    def _titled(self, stored: StoredStory) -> Story:
        """Under a headline of the chosen time. Only for the reader's language is an earlier one taken."""
        story, selection = stored.story, self.selection
        if selection.covers(story.start) and selection.covers(story.end):
            return in_language(story, self.langs)
        members = articles.members(self.file, [stored.number])[stored.number].values()
        so_far = [m for m in members if self._so_far.has(m.article)]
        in_time = [member for member in so_far if selection.has(member.article)]
        current = [member.article.lang for member in in_time]
        earlier = [member for member in so_far if member.article.lang not in current]
        in_order = [lang for lang in story.headlines if lang in current]
        return titled_by(story, earlier + in_time, [*self.langs, *in_order])

    def owners_names(self) -> dict[str, str]:
        """By id, the names that the owner has given to stories and affairs."""
        numbers = ids.standing_for(self.file, "affairs", self._owners_titles)
        return {
            **{id_of_story(number): name for number, name in stories.names(self.file).items()},
            **{id_of_affair(n): self._owners_titles[cluster] for cluster, n in numbers.items()},
        }

    @cached_property
    def _owners_titles(self) -> dict[int, str]:
        return affair_titles(corrections.of_affairs(self.file))


def refuse_negative(limit: int, offset: int) -> None:
    if limit < 0 or offset < 0:
        raise UsageError("A limit or offset cannot be negative.")


def _around_page(
    by_number: Mapping[int, Share], limit: int, offset: int
) -> tuple[list[int], slice]:
    """The numbers on a page and all that tie with them, and where the page lies once those are ranked.

    Titles break ties, and are not known until the stories are loaded.
    """
    refuse_negative(limit, offset)
    keys = {number: rank_key(share) for number, share in by_number.items()}
    in_order = sorted(keys.values())
    if not (page := in_order[offset:][:limit]):
        return [], slice(0)
    start = offset - in_order.index(page[0])
    numbers = [number for number, key in keys.items() if page[0] <= key <= page[-1]]
    return numbers, slice(start, start + limit)
