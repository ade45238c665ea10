"""Stories as a reader sees them: in their language, with coverage by the feeds' health."""

from bisect import bisect_left, bisect_right, insort
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache, cached_property, partial

from shluk.errors import UsageError
from shluk.library.clock import is_closed
from shluk.library.records import Hit, RankFacts, StoredStory
from shluk.library.store import affairs, articles, corrections, facts, stories
from shluk.library.store.feeds import all_sources
from shluk.library.store.file import LibraryFile
from shluk.library.update import publishers_in, story_from
from shluk.stories.describe.affair_names import affair_title
from shluk.stories.describe.affairs import affair_of
from shluk.stories.describe.publishers import Publishers
from shluk.stories.describe.ranking import rank_key, ranked
from shluk.stories.describe.silence import Silence
from shluk.stories.describe.story import in_language
from shluk.stories.filters import Selection
from shluk.stories.records import Affair, Story, StoryLink, id_of_affair
from shluk.stories.settings import StorySettings

# A blind spot is a story with at least this many publishers, among this many leading ones.
BIG_STORY = 3
BLIND_SPOT_REACH = 300


class Reader:
    """Reads inside the caller's snapshot of the library."""

    def __init__(self, file: LibraryFile, settings: StorySettings, lang: str) -> None:
        self._file, self._settings, self._lang = file, settings, lang or facts.language(file)
        self.feeds = tuple(source.feed for source in all_sources(file))
        self._silence, self._clock = Silence(self.feeds, facts.volume(file)), facts.clock(file)
        # Many stories share their twins and their affair.
        self._current = cache(partial(stories.current, file))
        self._affair_title = cache(self._title_of_affair)

    def whole(self, story_id: str, most_articles: int | None = None) -> Story:
        """A story with its links and articles: all, or the earliest of each language."""
        return self._whole(stories.resolve(self._file, story_id), most_articles)

    def selected(self, selection: Selection) -> list[Story]:
        """The stories in rank order, as they are without their articles of other times."""
        numbers = [story.number for story in stories.leading(self._file, selection)]
        found = stories.with_numbers(self._file, numbers)
        return ranked(self._within(stored, selection) for stored in found)

    def headlines(self, selection: Selection, limit: int, offset: int) -> list[Story]:
        """One page of the stories in rank order, without their articles or links."""
        _refuse_negative(limit, offset)
        leading = self._leading(selection, offset + limit)
        if not (page := leading[offset:][:limit]):
            return []
        # Titles break ties, so all that tie with the page's first or last story are loaded too.
        start = bisect_left(leading, rank_key(page[0]), key=rank_key)
        end = bisect_right(leading, rank_key(page[-1]), key=rank_key)
        numbers = [story.number for story in leading[start:end]]
        found = stories.with_numbers(self._file, numbers)
        return ranked(self._shown(stored) for stored in found)[offset - start :][:limit]

    def blind_spots(self, selection: Selection, absent: str) -> list[Story]:
        found = []
        for story in self.headlines(selection, BLIND_SPOT_REACH, offset=0):
            silent = story.languages.silent + story.groups.silent
            is_missed = absent in silent if absent else bool(silent)
            if is_missed and len(story.publishers) >= BIG_STORY:
                found.append(story)
        return sorted(found, key=lambda story: _least_chance(story, absent))

    def affair(self, affair_id: str) -> Affair:
        """An affair with all its stories and their articles."""
        numbers = affairs.stories_in(self._file, [affairs.resolve(self._file, affair_id).number])
        return affair_of(list(map(self._whole, stories.with_numbers(self._file, numbers))))

    def affairs(
        self, selection: Selection, limit: int, offset: int, most_stories: int
    ) -> list[Affair]:
        """One page of the affairs, ranked by their selected stories, of which each has the leading."""
        _refuse_negative(limit, offset)
        stored_stories: dict[str, StoredStory] = {}
        found, breadths = list[Affair](), list[int]()
        for selected in affairs.selected(self._file, selection):
            # Loading stories is the costly part, and ends when no further affair can reach the page.
            if (
                len(found) > offset + limit
                and selected.most_breadth < breadths[-offset - limit - 1]
            ):
                break
            own = stories.with_numbers(self._file, selected.numbers)
            stored_stories |= {stored.story.id: stored for stored in own}
            found.append(affair_of([self._in_affair(stored, stored.story) for stored in own]))
            insort(breadths, found[-1].breadth)
        return [
            self._listed(affair, stored_stories, most_stories)
            for affair in ranked(found)[offset:][:limit]
        ]

    def _listed(
        self, affair: Affair, stored: Mapping[str, StoredStory], most_stories: int
    ) -> Affair:
        leading = {story.id for story in ranked(affair.stories)[:most_stories]}
        # Only if a language is missing must every story be asked whether it is silent.
        lacks_language = self._silence.by_language.keys() - affair.languages.counts.keys()
        asked = [story.id for story in affair.stories if lacks_language or story.id in leading]
        shown = [self._shown(stored[story_id]) for story_id in asked]
        whole = affair_of(shown) if lacks_language else affair
        return replace(whole, stories=tuple(story for story in shown if story.id in leading))

    def hits(self, scores: Mapping[int, float]) -> list[Hit]:
        """The articles with these keys, in the same order, each with a link to its story."""
        found = articles.with_keys(self._file, list(scores))
        numbers = articles.stories_of(self._file, list(scores))
        return [
            Hit(found[key], self._link(stories.resolve(self._file, numbers[key])), round(score, 3))
            for key, score in scores.items()
        ]

    def _leading(self, selection: Selection, count: int) -> list[RankFacts]:
        """At least the first `count` stories, and all that tie with the last of those."""
        reach = 2 * count + 1
        while True:
            found = stories.leading(self._file, selection, reach)
            if len(found) < reach or rank_key(found[-1]) != rank_key(found[count - 1]):
                return found
            reach *= 4

    def _whole(self, stored: StoredStory, most_articles: int | None = None) -> Story:
        story = stored.story
        per_language = story.size
        if most_articles and story.size > most_articles:
            per_language = max(most_articles // len(story.languages.counts), 1)
        own = articles.earliest_members(self._file, stored.number, per_language)
        own.sort(key=lambda member: (member.article.order, member.article.id))
        return self._with_links(stored, replace(story, members=tuple(own)))

    def _within(self, stored: StoredStory, selection: Selection) -> Story:
        if selection.covers(stored.story.start) and selection.covers(stored.story.end):
            return self._whole(stored)
        own = articles.grouped_in_story(self._file, stored.number)
        kept = [grouped for grouped in own if selection.covers(grouped.article.date)]
        title = corrections.titles(self._file).get(stored.number)
        part = self._with_links(
            stored, story_from(stored.number, kept, self._lang, title, self._publishers)
        )
        return replace(part, closed=is_closed(stored.story, self._clock))

    def _with_links(self, stored: StoredStory, story: Story) -> Story:
        earlier = self._links(stored, stored.earlier)
        related = tuple(link for link in self._links(stored, stored.related) if link not in earlier)
        return replace(self._shown(stored, story), related=related, earlier=earlier)

    def _links(self, source: StoredStory, numbers: Iterable[int]) -> tuple[StoryLink, ...]:
        """Links to these stories as they are today. Some may have merged or been pruned."""
        found = filter(None, (self._current(number) for number in numbers))
        links = (self._link(other) for other in found if other.number != source.number)
        return tuple(dict.fromkeys(links))

    def _link(self, stored: StoredStory) -> StoryLink:
        return in_language(stored.story, self._lang).link

    def _shown(self, stored: StoredStory, story: Story | None = None) -> Story:
        """The stored story, or `story` in its place, with all that depends on reader and time."""
        story = in_language(story or stored.story, self._lang)
        twins = [twin.story for twin in map(self._current, stored.twins) if twin]
        story = self._silence.added_to(self._in_affair(stored, story), twins)
        return replace(story, closed=is_closed(story, self._clock))

    def _in_affair(self, stored: StoredStory, story: Story) -> Story:
        title = self._affair_title(stored.affair)
        return replace(story, affair=id_of_affair(stored.affair), affair_title=title)

    def _title_of_affair(self, number: int) -> str:
        if number in self._owners_titles:
            return self._owners_titles[number]
        affair = affairs.resolve(self._file, id_of_affair(number))
        main = stories.resolve(self._file, affair.main_story).story
        return affair_title(affair.names, self._lang, in_language(main, self._lang))

    @cached_property
    def _owners_titles(self) -> dict[int, str]:
        made = corrections.of_affairs(self._file).values()
        return {correction.affair: correction.title for correction in made if correction.title}

    @cached_property
    def _publishers(self) -> Publishers:
        return publishers_in(self._file, self._settings)


def _refuse_negative(limit: int, offset: int) -> None:
    if limit < 0 or offset < 0:
        raise UsageError("A limit or offset cannot be negative.")


def _least_chance(story: Story, absent: str) -> float:
    chances = {**story.languages.chances, **story.groups.chances}
    return chances[absent] if absent else min(chances.values())
