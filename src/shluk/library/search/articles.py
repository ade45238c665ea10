"""What a whole query finds: its hits, and their stories."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial

from shluk.library.grouping.engine import Engine
from shluk.library.records import Found, Hit, WatchList
from shluk.library.reports.reader import Reader, refuse_negative
from shluk.library.reports.results import result_of
from shluk.library.search.meaning import Matches, by_words_alone, by_words_and_meaning
from shluk.library.search.spellings import Spellings
from shluk.library.search.vectors import SearchIndex
from shluk.library.search.words import WordSearch
from shluk.library.store import articles, stories
from shluk.library.store import words as word_index
from shluk.stories.records import Article, Match, Member, Story
from shluk.stories.result import StoryResult
from shluk.text.query import Phrase, parse_query

# Copies of a text are found too, but do not crowd the first page.
COPY_FACTOR = 0.5


class ArticleSearch:
    """One query, run inside the reader's snapshot of the library."""

    def __init__(
        self, reader: Reader, engine: Engine, index: SearchIndex, asked: WatchList
    ) -> None:
        file, words_only = reader.file, asked.words
        self._file, self._reader, self._asked = file, reader, asked
        self._search = WordSearch(partial(word_index.candidates, file))
        self._spellings = Spellings(file)
        self._alternatives = list(map(self._spellings.added_to, parse_query(asked.query)))
        # By key, whatever the filters: the alternatives that it matches.
        self._matching: dict[int, list[Matches]] = {}
        for choice in self._alternatives:
            if words_only or choice.is_literal:
                matches = by_words_alone(file, self._search, choice)
            else:
                matches = by_words_and_meaning(file, self._search, choice, engine, index)
            unwanted = self._holding_any(choice.excluded, matches.scores)
            for key in matches.scores.keys() - unwanted:
                self._matching.setdefault(key, []).append(matches)
        selected = articles.selected(file, list(self._matching), reader.selection)
        scores = {
            key: self._score(key) * (COPY_FACTOR if is_copy and not words_only else 1)
            for key, is_copy in selected.items()
        }
        # By key, the best first, and of equals the newest.
        self.scores = dict(sorted(scores.items(), key=lambda item: -item[1]))

    @property
    def spellings(self) -> dict[str, tuple[str, ...]]:
        """By name in the query, the other spellings that it stands for."""
        return {name: others for name, others in self._spellings.found.items() if others}

    def page(self, limit: int, offset: int) -> Found:
        keys = self._keys(limit, offset)
        numbers = list(dict.fromkeys(map(articles.stories_of(self._file, keys).get, keys)))
        beside = [story for story in self.stories(list(filter(None, numbers))) if story.same_story]
        hits, count = self.hits(limit, offset), len(self.scores)
        return Found(hits, hit_count=count, stories=beside, spellings=self.spellings)

    def hits(self, limit: int, offset: int) -> list[Hit]:
        keys = self._keys(limit, offset)
        found, numbers = articles.with_keys(self._file, keys), articles.stories_of(self._file, keys)
        return [
            Hit(
                found[key],
                self._reader.link(stories.resolve(self._file, numbers[key])),
                round(self.scores[key], 3),
                self._match(key, found[key]),
            )
            for key in keys
        ]

    def result(self, limit: int | None, key: str) -> StoryResult:
        """So many of the stories of all hits, the newest first. `key` names its Atom feed."""
        numbers, query = stories.latest_first(self._file, list(self.scores)), self._asked.query
        found = self.stories(numbers[:limit])
        stated = {"words" if self._asked.words else "query": query}
        result = result_of(self._reader, found, key, **stated)
        return replace(result, title=query, left_out=len(numbers) - len(found))

    def stories(self, numbers: Sequence[int]) -> list[Story]:
        """These stories with their hits as members, and apart from those, other languages' articles."""
        members = articles.members(self._file, numbers)
        excluded = [phrase for choice in self._alternatives for phrase in choice.excluded]
        others = {key for by_key in members.values() for key in by_key} - self._matching.keys()
        others -= self._holding_any(excluded, others)
        found = []
        for number, story in zip(numbers, self._reader.linked(numbers), strict=True):
            hits = self._marked(members[number])
            langs = {member.article.lang for member in hits}
            rest = (member for key, member in members[number].items() if key in others)
            apart = tuple(member for member in rest if member.article.lang not in langs)
            found.append(replace(story, members=hits, same_story=apart))
        return found

    def _holding_any(self, phrases: Sequence[Phrase], keys: Collection[int]) -> set[int]:
        texts = word_index.texts_of(self._file, keys) if phrases else []
        return self._search.holding_any(phrases, texts)

    def _keys(self, limit: int, offset: int) -> list[int]:
        refuse_negative(limit, offset)
        return list(self.scores)[offset:][:limit]

    def _marked(self, members: dict[int, Member]) -> tuple[Member, ...]:
        return tuple(
            replace(member, match=self._match(key, member.article))
            for key, member in members.items()
            if key in self.scores
        )

    def _score(self, key: int) -> float:
        return max(matches.scores[key] for matches in self._matching[key])

    def _match(self, key: int, article: Article) -> Match:
        """The plainest reason that any alternative gives."""
        found = [matches.match(key, article) for matches in self._matching[key]]
        best = max(found, key=lambda match: (match.reason == "words", bool(match.words)))
        words = (word for match in found if match.reason == best.reason for word in match.words)
        return Match(best.reason, tuple(dict.fromkeys(words)))
