"""Whether a text holds a query's phrase, in any inflected form."""

import tomllib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple
from unicodedata import normalize

from shluk.paths import PACKAGED
from shluk.text.exact import WrittenPhrase
from shluk.text.languages import INFLECTING_NAMES
from shluk.text.lexicon import NUMBERED, compound_parts, has_entry, is_acronym, is_common_word
from shluk.text.query import Phrase
from shluk.text.spelling import fold
from shluk.text.words import TOKEN, has_stems, is_unspaced, stem

# Fewer letters begin too many unrelated words.
SHORTEST_BEGINNING = 4
SHORTEST_STEM = 3
# A stemmer cuts at most so many letters.
LONGEST_ENDING = 5
# From this length, a word in lower case can hardly share a name's stem by chance.
DISTINCTIVE_NAME = 6


@dataclass(frozen=True)
class _Inflection:
    endings: str = ""
    name_endings: str | None = None
    name_drops: str = ""
    changes: str = ""
    changing_letters: str = ""


class Clue(NamedTuple):
    """What an index of stems must hold, whole or as a beginning, for a text to be worth reading."""

    stem: str
    is_beginning: bool


class WordForms:
    """The forms of one typed word in one language."""

    def __init__(
        self, typed: str, lang: str, is_prefix: bool = False, is_strict: bool = False
    ) -> None:
        """A word with a capital that `is_strict` is a name, whatever the lexicon says."""
        typed = typed.replace("İ", "I")
        self._typed, self._lang, self._is_prefix = typed, lang, is_prefix
        self._plain, self._rules = fold(typed) or typed, _inflections().get(lang, _Inflection())
        self._changed = _changed(typed.lower(), self._rules.changes) | _umlauts(typed.lower())
        self._stems = {stem(form, lang) for form in (typed.lower(), *self._changed)}
        self._plain_stems = set(map(fold, self._stems))
        self._is_strict = is_strict and typed[0].isupper()
        self._is_common = not self._is_strict and is_common_word(typed, lang)
        self._is_name = typed[0].isupper() and not self._is_common
        self._needs_capitals = is_acronym(typed, lang)
        self.is_form = cache(self._is_form)

    @property
    def clues(self) -> list[Clue]:
        lower = self._typed.lower()
        stems = {*self._stems, stem(lower + "s", self._lang), lower}
        found = {Clue(form, self._is_prefix or is_beginning(form)) for form in stems}
        # Typed without its accents, a word is cut elsewhere than in the text.
        shortest = max(len(lower) - LONGEST_ENDING, SHORTEST_STEM)
        return sorted(found | {Clue(lower[:end], False) for end in range(shortest, len(lower))})

    @property
    def beginnings(self) -> set[str]:
        """Each of its forms begins with one of these. A stemmer may have changed a stem's last letter."""
        return {form[: max(len(form) - 1, SHORTEST_STEM)] for form in self._stems}

    def _is_form(self, word: str) -> bool:
        plain = fold(word) or word
        if self._needs_capitals:
            return word.removesuffix("s") == self._typed
        if self._is_strict and word.islower():
            return False
        if plain == self._plain:
            return True
        if self._is_prefix:
            return plain.startswith(self._plain)
        if not has_stems(self._lang):
            is_long = len(self._plain) >= SHORTEST_BEGINNING
            return is_long and plain.startswith(self._plain)
        if self._is_name and word.islower() and len(self._typed) < DISTINCTIVE_NAME:
            return False
        return self._is_inflected(word, plain) or self._is_compound(word, plain)

    def _is_inflected(self, word: str, plain: str) -> bool:
        if word.lower() in self._changed:
            return True
        # Tim and Time, or Ben and Bene, are no forms of each other where names barely change.
        if (
            self._is_name
            and len(self._plain) < SHORTEST_BEGINNING
            and self._lang not in INFLECTING_NAMES
        ):
            return plain == f"{self._plain}s"
        if self._is_name and self._rules.name_endings is not None:
            return plain in self._name_forms(self._rules.name_endings)
        if fold(stem(word.lower(), self._lang)) not in self._plain_stems:
            return False
        if not self._rules.endings:  # the Polish stemmer would leave "me" of "meta"
            return plain[:SHORTEST_STEM] == self._plain[:SHORTEST_STEM]
        shared = self._bases(plain) & self._bases(self._plain)
        # German rules would make "New" of the English "news".
        return any(
            self._is_common or base == self._plain or len(base) >= SHORTEST_BEGINNING
            for base in shared
        )

    def _name_forms(self, endings: str) -> set[str]:
        names = (self._plain, *map(fold, self._changed))
        bases = [name[:-1] if name[-1] in self._rules.name_drops else name for name in names]
        return {base + end for base in (self._plain, *bases) for end in endings.split()}

    def _is_compound(self, word: str, plain: str) -> bool:
        """Bahnstreik holds Streik, and Volkswagenwerk holds Volkswagen."""
        if self._lang != "de" or self._is_strict:
            return False
        rest = plain.removeprefix(self._plain)
        if self._is_name:
            is_long = min(len(rest), len(self._plain)) >= SHORTEST_BEGINNING
            return is_long and rest != plain and has_entry(rest, "de")
        return not self._stems.isdisjoint(compound_parts(stem(word.lower(), "de")))

    def _bases(self, plain: str) -> set[str]:
        return {plain, *(plain.removesuffix(ending) for ending in self._rules.endings.split())}


class NameForms:
    """The forms of a typed name, and of its other spellings."""

    def __init__(self, typed: WordForms, spellings: Sequence[str], lang: str) -> None:
        self._all = [typed, *(WordForms(other, lang, is_strict=True) for other in spellings)]
        self.clues = sorted({clue for forms in self._all for clue in forms.clues})
        self.beginnings = {beginning for forms in self._all for beginning in forms.beginnings}
        self.is_form = cache(self._is_form)

    def _is_form(self, word: str) -> bool:
        return any(forms.is_form(word) for forms in self._all)


class PhraseFinder:
    """Looks for one phrase in texts of one language."""

    def __init__(self, phrase: Phrase, lang: str) -> None:
        self.is_unspaced = any(map(is_unspaced, "".join(phrase.words)))
        self.text = " ".join(phrase.words)
        self._in_title = phrase.in_title
        # The party "RN" is not the road RN165.
        self._parts_numbers = not phrase.is_quoted or any(map(str.isdigit, self.text))
        *leading, last = TOKEN.findall(_numbers_apart(self.text))
        forms = WordForms(last, lang, phrase.is_prefix, phrase.is_quoted and not leading)
        self.words: list[WordForms | NameForms] = [WordForms(word, lang) for word in leading]
        self.words.append(NameForms(forms, phrase.spellings, lang) if phrase.spellings else forms)
        self._written = None
        if phrase.written:
            changing = _inflections().get(lang, _Inflection()).changing_letters
            self._written = WrittenPhrase(
                _numbers_apart(phrase.written), phrase.is_quoted, changing
            )

    def found_in(self, *texts: str) -> list[str]:
        """The texts' own words wherever one of them has the phrase. The first text is the title."""
        texts = texts[:1] if self._in_title else texts
        if self.is_unspaced:  # such a script shows no ends of words
            return [self.text] if any(self.text in text for text in texts) else []
        return [word for text in texts for word in self._found_in(normalize("NFC", text))]

    def _found_in(self, text: str) -> list[str]:
        spaced = _numbers_apart(text) if self._parts_numbers else text
        tokens, length = TOKEN.findall(spaced), len(self.words)
        firsts = set(filter(self.words[0].is_form, set(tokens)))
        if not firsts:
            return []
        runs = [slice(n, n + length) for n, token in enumerate(tokens) if token in firsts]
        runs = [run for run in runs if self._fits(tokens[run])]
        if written := self._written:
            places = list(TOKEN.finditer(spaced))
            runs = [run for run in runs if written.stands_at(spaced, places[run])]
        shown = written.with_symbols if written else list
        found = [word for run in runs for word in shown(tokens[run])]
        # Cop29 was taken apart above, and is shown whole.
        wholes = [match[0] for match in NUMBERED.finditer(text) if {*match.groups()} & {*found}]
        return wholes + [word for word in found if not any(word in whole for whole in wholes)]

    def _fits(self, tokens: Sequence[str]) -> bool:
        pairs = zip(self.words, tokens, strict=False)
        return len(tokens) == len(self.words) and all(
            forms.is_form(token) for forms, token in pairs
        )


# For a language, a finder of each phrase that is asked for.
Finders = Callable[[str], Sequence[PhraseFinder]]


def is_beginning(word: str) -> bool:
    """Whether it is long enough to find the words that it begins. A Korean letter is a syllable."""
    return len(fold(word)) >= SHORTEST_BEGINNING


def _numbers_apart(text: str) -> str:
    return NUMBERED.sub(r"\1 \2", text)


def _changed(word: str, changes: str) -> set[str]:
    pairs = [change.split("/") for change in changes.split()]
    return {
        word.removesuffix(old) + new
        for one, other in pairs
        for old, new in ((one, other), (other, one))
        if word.endswith(old) and len(word) > 2
    }


def _umlauts(word: str) -> set[str]:
    """Müller for Mueller, and the reverse."""
    marked = word.replace("ae", "ä").replace("oe", "ö").replace("ue", "ü")
    return {marked, word.replace("ä", "ae").replace("ö", "oe").replace("ü", "ue")} - {word}


@cache
def _inflections() -> dict[str, _Inflection]:
    listed = tomllib.loads((PACKAGED / "inflections.toml").read_text(encoding="utf-8"))
    return {lang: _Inflection(**rules) for lang, rules in listed.items()}
