"""Looking articles up by their words."""

import json
from collections.abc import Collection, Iterable, Sequence

from shluk.library.records import Mention, SearchedText, Wording
from shluk.library.store.file import LISTED, LibraryFile
from shluk.text.forms import Clue, Finders, PhraseFinder, is_beginning
from shluk.text.lexicon import sought_stems
from shluk.text.words import has_stems

_MATCHING = "SELECT rowid FROM article_stems WHERE article_stems MATCH ?"


def with_wording(file: LibraryFile, wording: Wording, title_only: bool = False) -> set[int]:
    """The keys of the articles that have its stems."""
    columns = "title" if title_only else "{title text}"
    by_language = [
        _expression([[_clue(text, lang) for text in term] for term in terms], lang, columns)
        for lang, terms in wording.items()
    ]
    return set(file.column(_MATCHING, " OR ".join(by_language))) if wording else set()


def with_stems(file: LibraryFile, stems: Sequence[str]) -> set[int]:
    """The keys of the articles that have one of these, in any language."""
    choices = " OR ".join(_quoted(Clue(stem, is_beginning=False)) for stem in stems)
    return set(file.column(_MATCHING, f"{{title text}}: ({choices})")) if stems else set()


def candidates(file: LibraryFile, finders: Finders, langs: Iterable[str]) -> list[SearchedText]:
    """The articles of these languages that may hold all the phrases. None that does is missing."""
    return [text for lang in langs for text in _candidates(file, finders(lang), lang)]


def texts_of(file: LibraryFile, keys: Collection[int]) -> list[SearchedText]:
    return _texts(file, f"key IN {LISTED}", list(keys))


def stems_beginning(file: LibraryFile, initials: Iterable[str]) -> list[str]:
    """All that the index holds under these first letters."""
    query = "SELECT term FROM indexed_stems WHERE term >= ? AND term < ?"
    return [term for first in initials for term in file.column(query, first, chr(ord(first) + 1))]


def mentions(file: LibraryFile, keys: Collection[int]) -> list[Mention]:
    """The newest first."""
    query = f"SELECT key, lang, story FROM articles WHERE key IN {LISTED} ORDER BY key DESC"
    return [Mention(*row) for row in file.rows(query, list(keys))]


def count_reported_in(file: LibraryFile, stories: Collection[int], lang: str) -> int:
    """How many of these stories have an article in a language."""
    query = f"SELECT count(DISTINCT story) FROM articles WHERE story IN {LISTED} AND lang = ?"
    return int(file.value(query, list(stories), lang))


def openings(file: LibraryFile, keys: Collection[int], characters: int) -> list[SearchedText]:
    query = f"SELECT key, lang, title, substr(text, 1, ?) FROM articles WHERE key IN {LISTED}"
    rows = file.rows(query, characters, list(keys))
    return [SearchedText(key, lang, parts) for key, lang, *parts in rows]


def _candidates(
    file: LibraryFile, finders: Sequence[PhraseFinder], lang: str
) -> list[SearchedText]:
    tests, values = ["+lang = ?"], [lang]
    if clues := [word.clues for one in finders if not one.is_unspaced for word in one.words]:
        tests.append(f"key IN ({_MATCHING})")
        values.append(_expression(clues, lang, "{title text}"))
    for finder in finders:
        if finder.is_unspaced:
            tests.append("instr(title || ' ' || text, ?)")
            values.append(finder.text)
    return _texts(file, " AND ".join(tests), *values)


def _texts(file: LibraryFile, condition: str, *values: object) -> list[SearchedText]:
    rows = file.rows(f"SELECT key, lang, title, text FROM articles WHERE {condition}", *values)
    return [SearchedText(key, lang, parts) for key, lang, *parts in rows]


def _clue(text: str, lang: str) -> Clue:
    return Clue(" ".join(sought_stems(text, lang)), not has_stems(lang) and is_beginning(text))


def _expression(terms: Sequence[Sequence[Clue]], lang: str, columns: str) -> str:
    """Of each term, one of the clues. Every clue is quoted, so that nothing typed is syntax."""
    choices = (" OR ".join(map(_quoted, term)) for term in terms)
    all_terms = " AND ".join(f"({choice})" for choice in choices)
    return f"(lang: {json.dumps(lang)} AND {columns}: ({all_terms}))"


def _quoted(clue: Clue) -> str:
    return f'"{clue.stem}"*' if clue.is_beginning else f'"{clue.stem}"'
