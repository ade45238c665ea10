"""A name's other spellings, as the library's own stories show them: Prigoschin, Prigojine.

Another spelling sounds alike, stands in the same stories, and takes the name's place there. A name
that only resembles it, as Slovenia does Slovakia, stands beside it or in other stories.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from shluk.library.records import Mention, SearchedText
from shluk.library.store import articles
from shluk.library.store import words as word_index
from shluk.library.store.file import LibraryFile
from shluk.text.forms import WordForms
from shluk.text.lexicon import LANGUAGES, is_common_word, is_listed, known_name, names_of_same
from shluk.text.query import Alternative, Phrase
from shluk.text.spelling import fold
from shluk.text.transliteration import bare_sounds, initials_like, likeness, sounds
from shluk.text.words import TOKEN, function_words

SHORTEST_NAME = 4
LEAST_LIKENESS, CLOSE_LIKENESS, LEAST_STORIES = 0.74, 0.85, 2
# Two names hardly share so many sounds by chance: exactly, and nearly.
TELLING_SOUNDS, DISTINCTIVE_SOUNDS = 6, 7
# Of the stories that could have both spellings, so many do.
LEAST_SHARE_SHARED = 0.35
# An article keeps to one spelling, but for a quotation or a slip.
MOST_SHARE_BESIDE = 0.2
LEAST_SHARE_CAPITALISED = 0.8
# What is read: so many of a word's articles, so many of their stories' other articles, and so much of each.
SAMPLE, MOST_MATES, OPENING_CHARACTERS = 60, 1500, 600
MOST_CANDIDATES = 12


@dataclass(frozen=True)
class _Usage:
    """How the library's articles use a word."""

    mentions: Sequence[Mention]
    is_name: bool


class Spellings:
    """Serves one query."""

    def __init__(self, file: LibraryFile) -> None:
        self._file, self._langs = file, articles.distinct(file, "lang")
        # By typed name.
        self.found: dict[str, tuple[str, ...]] = {}

    def added_to(self, query: Alternative) -> Alternative:
        return Alternative(
            *(tuple(map(self._spelled, p)) for p in (query.required, query.excluded))
        )

    def _spelled(self, phrase: Phrase) -> Phrase:
        word = phrase.words[0]
        is_plain = len(phrase.words) == 1 and not phrase.written and not phrase.is_prefix
        if not is_plain or not _may_be_name(word):
            return phrase
        if word not in self.found:
            self.found[word] = tuple(self._others(word))
        return replace(phrase, spellings=self.found[word])

    def _others(self, typed: str) -> list[str]:
        """The commonest first."""
        usage, others = self._usage(typed), list[str]()
        if not usage.mentions and (other := self._same_sounding(typed)):
            usage, others = self._usage(other), [other]
        if not usage.is_name:
            return []
        others += [word for word in self._listed_spellings(typed) if word not in others]
        known = [mention for word in others for mention in self._usage(word).mentions]
        known = list(dict.fromkeys([*usage.mentions, *known]))
        # Twice, since a spelling may share its stories only with another one.
        for _ in range(2):
            before = len(others)
            for word, lang in self._candidates([typed, *others], known):
                if _is_form_of([typed, *others], word, lang):
                    continue
                other_usage = self._usage(word)
                if other_usage.is_name and self._stands_for(
                    word, other_usage, [typed, *others], known
                ):
                    others.append(word)
                    known += other_usage.mentions
            if len(others) == before:
                break
        return others

    def _stands_for(
        self, word: str, other: _Usage, names: Sequence[str], known: Sequence[Mention]
    ) -> bool:
        """For a word of the name's stories. The closer and the longer it is, the less those must show."""
        closeness, length = _closeness(names, word), len(sounds(word))
        if length >= TELLING_SOUNDS and sounds(word) in map(sounds, names):
            return True
        keys = {mention.key for mention in known}
        new = [mention for mention in other.mentions if mention.key not in keys]
        if len(new) < (1 - MOST_SHARE_BESIDE) * len(other.mentions):
            return False
        (lang, count), *_ = Counter(mention.lang for mention in new).most_common()
        own_stories, other_stories = ({m.story for m in part} for part in (known, new))
        shared = len(own_stories & other_stories)
        # One language may have two spellings, but only of the very same sounds.
        if count <= 2 * sum(mention.lang == lang for mention in known):
            return False
        shortest = min(len(bare_sounds(one)) for one in (word, names[0]))
        if closeness >= CLOSE_LIKENESS and shortest >= DISTINCTIVE_SOUNDS:
            return shared > 0
        if closeness == 1:
            return shared >= LEAST_STORIES
        # Each is measured only in the stories that the other's language has reported.
        own_lang, _ = Counter(mention.lang for mention in known).most_common(1)[0]
        chances = max(
            word_index.count_reported_in(self._file, own_stories, lang),
            word_index.count_reported_in(self._file, other_stories, own_lang),
        )
        return shared >= max(LEAST_STORIES, LEAST_SHARE_SHARED * chances)

    def _listed_spellings(self, typed: str) -> list[str]:
        """Those that the lexicon has for a place, and the library too: Kyiv for Kiew."""
        alike = [word for word in names_of_same(typed) if likeness(typed, word) >= LEAST_LIKENESS]
        return [word for word in alike if fold(word) != fold(typed) and self._usage(word).is_name]

    def _usage(self, word: str) -> _Usage:
        keys = word_index.with_wording(self._file, {lang: [[word]] for lang in self._langs})
        mentions = word_index.mentions(self._file, keys)
        sample = [mention.key for mention in mentions[:: len(mentions) // SAMPLE + 1]]
        start = fold(word)[:-1]
        tokens = (token for token, _ in _tokens(word_index.texts_of(self._file, sample)))
        uses = [not token.islower() for token in tokens if fold(token).startswith(start)]
        return _Usage(mentions, bool(uses) and sum(uses) >= LEAST_SHARE_CAPITALISED * len(uses))

    def _candidates(self, names: Sequence[str], known: Sequence[Mention]) -> list[tuple[str, str]]:
        """The like-sounding words of its stories' articles, each with its language."""
        mates = sorted(articles.story_mates(self._file, [mention.key for mention in known]))
        texts = word_index.openings(
            self._file, mates[:: len(mates) // MOST_MATES + 1], OPENING_CHARACTERS
        )
        counts = Counter(pair for pair in _tokens(texts) if pair[0][0].isupper())
        initials = initials_like(names[0])
        alike = [
            (word, lang)
            for word, lang in sorted(counts, key=lambda pair: (-counts[pair], len(pair[0]), pair))
            if fold(word)[:1] in initials
            and _closeness(names, word) >= LEAST_LIKENESS
            and not _is_known(word, lang)
            and _may_be_name(word, [lang])
            and not _is_form_of(names, word, lang)
        ]
        return alike[:MOST_CANDIDATES]

    def _same_sounding(self, typed: str) -> str:
        """The library's commonest word that sounds just so."""
        if len(sounds(typed)) < TELLING_SOUNDS:
            return ""
        stems = word_index.stems_beginning(self._file, initials_like(typed))
        alike = [stem for stem in stems if bare_sounds(stem) == bare_sounds(typed)]
        keys = word_index.with_stems(self._file, alike)
        tokens = _tokens(word_index.texts_of(self._file, sorted(keys)[-SAMPLE:]))
        counts = Counter(token for token, _ in tokens if bare_sounds(token) == bare_sounds(typed))
        return max(sorted(counts), key=counts.__getitem__, default="")


def _tokens(texts: Iterable[SearchedText]) -> Iterable[tuple[str, str]]:
    return ((token, text.lang) for text in texts for token in TOKEN.findall(" ".join(text.parts)))


def _is_form_of(names: Sequence[str], word: str, lang: str) -> bool:
    return any(WordForms(name, lang, is_strict=True).is_form(word) for name in names)


def _closeness(names: Sequence[str], word: str) -> float:
    return max(likeness(name, word) for name in names)


def _may_be_name(word: str, langs: Sequence[str] = LANGUAGES) -> bool:
    if len(word) < SHORTEST_NAME or not word.isalpha() or word.isupper():
        return False
    return not any(
        is_common_word(word, lang) or word.lower() in function_words(lang) for lang in langs
    )


def _is_known(word: str, lang: str) -> bool:
    """Then the lexicon says whose name it is: Thursday is no spelling of Turchia."""
    return bool(known_name(word, lang)) or (lang in LANGUAGES and is_listed(word, lang))
