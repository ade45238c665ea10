"""Looking articles up by their words."""

import json
from collections.abc import Sequence

from shluk.library.records import SearchedText, Wording
from shluk.library.store.file import LISTED, LibraryFile
from shluk.text.forms import SHORTEST_BEGINNING, Clue, PhraseFinder
from shluk.text.lexicon import sought_stems
from shluk.text.words import has_stems

_TEXTS = "SELECT key, lang, title, text FROM articles"
_MATCHING = "SELECT rowid FROM article_stems WHERE article_stems MATCH ?"


def with_wording(file: LibraryFile, wording: Wording, title_only: bool = False) -> set[int]:
    """The keys of the articles that have its stems."""
    columns = "title" if title_only else "{title text}"
    by_language = [
        _expression([[_clue(text, lang) for text in term] for term in terms], lang, columns)
        for lang, terms in wording.items()
    ]
    return set(file.column(_MATCHING, " OR ".join(by_language))) if wording else set()


def candidates(file: LibraryFile, finders: Sequence[PhraseFinder], lang: str) -> list[SearchedText]:
    """The articles of a language that may hold all these phrases. None that does is missing."""
    tests, values = ["+lang = ?"], [lang]
    if clues := [word.clues for own in finders if not own.is_unspaced for word in own.words]:
        tests.append(f"key IN ({_MATCHING})")
        values.append(_expression(clues, lang, "{title text}"))
    for finder in finders:
        if finder.is_unspaced:
            tests.append("instr(title || ' ' || text, ?)")
            values.append(finder.text)
    rows = file.rows(f"{_TEXTS} WHERE {' AND '.join(tests)}", *values)
    return [SearchedText(*row) for row in rows]


def texts_of(file: LibraryFile, keys: Sequence[int]) -> list[SearchedText]:
    return [SearchedText(*row) for row in file.rows(f"{_TEXTS} WHERE key IN {LISTED}", keys)]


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
