"""Stories as a reader sees them: in their language, with coverage by the feeds' health."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping
from dataclasses import replace

from shluk.errors import UsageError
from shluk.library.clock import is_closed
from shluk.library.records import Hit, RankFacts, StoredStory
from shluk.library.store import articles, corrections, facts, stories
from shluk.library.store.feeds import all_sources
from shluk.library.store.file import LibraryFile
from shluk.library.update import story_from
from shluk.stories.describe.ranking import rank_key, ranked
from shluk.stories.describe.silence import Silence
from shluk.stories.describe.story import in_language
from shluk.stories.filters import Selection
from shluk.stories.records import Story, StoryLink

# A blind spot is a story with at least this many publishers, among this many leading ones.
BIG_STORY = 3
BLIND_SPOT_REACH = 300


class Reader:
    """Reads inside the caller's snapshot of the library."""

    def __init__(self, file: LibraryFile, lang: str) -> None:
        self._file, self._lang = file, lang or facts.language(file)
        self.feeds = tuple(source.feed for source in all_sources(file))
        self._silence, self._clock = Silence(self.feeds), facts.clock(file)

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
        if limit < 0 or offset < 0:
            raise UsageError("A limit or offset cannot be negative.")
        leading = self._leading(selection, offset + limit)
        if not (page := leading[offset:][:limit]):
            return []
        # Titles break ties, so all that tie with the page's first or last story are loaded too.
        start = bisect_left(leading, rank_key(page[0]), key=rank_key)
        end = bisect_right(leading, rank_key(page[-1]), key=rank_key)
        numbers = [story.number for story in leading[start:end]]
        found = stories.with_numbers(self._file, numbers)
        return ranked(self._shown(stored.story) for stored in found)[offset - start :][:limit]

    def blind_spots(self, selection: Selection, absent: str) -> list[Story]:
        found = []
        for story in self.headlines(selection, BLIND_SPOT_REACH, offset=0):
            silent = story.languages.silent + story.groups.silent
            is_missed = absent in silent if absent else bool(silent)
            if is_missed and len(story.publishers) >= BIG_STORY:
                found.append(story)
        return found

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
        part = self._with_links(stored, story_from(stored.number, kept, self._lang, title))
        return replace(part, closed=is_closed(stored.story, self._clock))

    def _with_links(self, stored: StoredStory, story: Story) -> Story:
        earlier = self._links(stored, stored.earlier)
        related = tuple(link for link in self._links(stored, stored.related) if link not in earlier)
        return replace(self._shown(story), related=related, earlier=earlier)

    def _links(self, source: StoredStory, numbers: Iterable[int]) -> tuple[StoryLink, ...]:
        """Links to these stories as they are today. Some may have merged or been pruned."""
        found = filter(None, (stories.current(self._file, number) for number in numbers))
        links = (self._link(other) for other in found if other.number != source.number)
        return tuple(dict.fromkeys(links))

    def _link(self, stored: StoredStory) -> StoryLink:
        return in_language(stored.story, self._lang).link

    def _shown(self, story: Story) -> Story:
        shown = self._silence.added_to(in_language(story, self._lang))
        return replace(shown, closed=is_closed(story, self._clock))
