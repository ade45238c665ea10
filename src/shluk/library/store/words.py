"""Looking articles up by their words."""

import json
from collections.abc import Collection, Iterable, Sequence

from shluk.library.records import SearchedText, Wording
from shluk.library.store.file import LISTED, LibraryFile
from shluk.text.forms import SHORTEST_BEGINNING, Clue, Finders, PhraseFinder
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


def candidates(file: LibraryFile, finders: Finders, langs: Iterable[str]) -> list[SearchedText]:
    """The articles of these languages that may hold all the phrases. None that does is missing."""
    return [text for lang in langs for text in _candidates(file, finders(lang), lang)]


def texts_of(file: LibraryFile, keys: Collection[int]) -> list[SearchedText]:
    return _texts(file, f"key IN {LISTED}", list(keys))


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
    is_beginning = not has_stems(lang) and len(text) >= SHORTEST_BEGINNING
    return Clue(" ".join(sought_stems(text, lang)), is_beginning)


def _expression(terms: Sequence[Sequence[Clue]], lang: str, columns: str) -> str:
    """Of each term, one of the clues. Every clue is quoted, so that nothing typed is syntax."""
    choices = (" OR ".join(map(_quoted, term)) for term in terms)
    all_terms = " AND ".join(f"({choice})" for choice in choices)
    return f"(lang: {json.dumps(lang)} AND {columns}: ({all_terms}))"


def _quoted(clue: Clue) -> str:
    return f'"{clue.stem}"*' if clue.is_beginning else f'"{clue.stem}"'
