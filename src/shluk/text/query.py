"""A search query: words, "phrases", OR, -exclusions, prefix*, intitle: and brackets."""

import re
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import accumulate, islice
from unicodedata import normalize

from shluk.errors import UsageError
from shluk.text.words import TOKEN

LONGEST_QUERY = 500
MOST_ALTERNATIVES = 50
DEEPEST_BRACKETS = 10
_QUOTES = '"„“”«»'
_QUOTED = rf"[{_QUOTES}][^{_QUOTES}]*[{_QUOTES}]"
_IN_TITLE = re.compile(r"(?i:intitle:|title:(?=\S))(?!(?i:(?:in)?title:))")
# A word processor turns a typed minus into a dash.
_PIECE = re.compile(
    rf"(?<![^\s(])[-–−](?=[\w({_QUOTES}])|{_IN_TITLE.pattern}|{_QUOTED}|[{_QUOTES}()]|[^\s(){_QUOTES}]+"
)
# The operators of search engines and press databases. As words, they would find something else.
_FOREIGN_OPERATOR = re.compile(
    r"(?i:\b(?:source|site|lang|language|from|after|before|since|until|date|author|filetype|inurl"
    r"|intext|allintitle|allintext|headline|body|text):(?=\S))"
    r"|(?i:\b(?:hlead|headline|atleast\d+)(?=\()|\b(?:hd|hlp|sn|la)=(?=\S))"
    r"|(?i:\b(?:w|pre|near)/(?:\d+|[sp])\b|\bnear\d+\b|\batleast\d+\b)|(?<=\S)~\d+"
    r"|(?<=\s)(?:NEAR|ODER|UND|NICHT|OU|SAUF|NEBO|/(?:\d+|[sp]))(?=\s)|\bAROUND(?=\()|(?<=\w)!(?!\S)|(?<=\w)\?(?=\w+(?:\s|$))"
)
# Even without quotation marks, these belong to a name: C++, C#, AT&T.
_NAME_WITH_SYMBOL = re.compile(r"\w+(?:&\w+)+|\w+(?:\++|#)(?!\w)")
_NOT = ("-", "–", "−", "NOT")
_OR = ("OR", "|")
# Stands for intitle: among a query's pieces, where no typed piece starts with a space.
_TITLE_MARK = " intitle:"
_OPERATORS = (*_NOT, *_OR, "AND")
_HINTS = {
    r"\s(or|Or|not)\s": "OR and NOT count only in capitals, so here they are words.",
    r"\s-\s": "A minus excludes only if it stands right before its word.",
}


@dataclass(frozen=True)
class Phrase:
    """Words that must stand in a row. Mostly it is just one."""

    words: tuple[str, ...]
    is_quoted: bool = False
    # The last word only has to begin so.
    is_prefix: bool = False
    # As it was typed, if more than its words must agree.
    written: str = ""
    in_title: bool = False
    # Of a name: how else the library's articles spell it.
    spellings: tuple[str, ...] = ()

    @property
    def is_literal(self) -> bool:
        return self.is_prefix or self.in_title or bool(self.written)


@dataclass(frozen=True)
class Alternative:
    """One way to match: with all of the required phrases, and none of the excluded."""

    required: tuple[Phrase, ...] = ()
    excluded: tuple[Phrase, ...] = ()

    @property
    def words(self) -> list[str]:
        return [word for phrase in self.required for word in phrase.words]

    @property
    def is_literal(self) -> bool:
        """Whether it asks for its very words, and so for nothing that only means the same."""
        return any(phrase.is_literal for phrase in self.required)

    def joined(self, other: "Alternative") -> "Alternative":
        return Alternative(self.required + other.required, self.excluded + other.excluded)


def parse_query(query: str) -> list[Alternative]:
    """The alternatives, of which a text must match one.

    OR parts whole runs of words. An exclusion holds for the whole query, or for its brackets.
    """
    if len(query) > LONGEST_QUERY:
        raise UsageError(f"A query may have at most {LONGEST_QUERY} characters.")
    if foreign := _FOREIGN_OPERATOR.search(re.sub(_QUOTED, '""', query)):
        raise UsageError(
            f"The query's {foreign[0]} is no operator here. A query knows OR, NOT, intitle:, prefix* and "
            "brackets, and the filters choose a source, language or time. Quote it to search for it."
        )
    pieces = _pieces(normalize("NFC", query))
    if not pieces:
        raise UsageError("The query has no word to search for.")
    alternatives = _alternatives(pieces, depth=0)
    if pieces:
        raise UsageError("The query closes a bracket that it has not opened.")
    return alternatives


def any_of(phrases: Iterable[str]) -> str:
    """The query for any of these very phrases, or of as many of the first as a query holds."""
    quoted = (f'"{phrase}"' for phrase in islice(phrases, MOST_ALTERNATIVES))
    queries = accumulate(quoted, "{} OR {}".format)
    return [query for query in queries if len(query) <= LONGEST_QUERY][-1]


def query_title(query: str) -> str:
    """The query itself, or the first phrase of one that only lists phrases, as spellings of a name are."""
    is_list = re.fullmatch(rf"{_QUOTED}(?: OR {_QUOTED})*", query)
    return re.split(f"[{_QUOTES}]", query)[1] if is_list else query


def query_hint(query: str, has_hits: bool) -> str:
    """A warning about what looks like syntax but is a word, or about what may be too strict."""
    unquoted = re.sub(_QUOTED, "", query)
    hints = [hint for pattern, hint in _HINTS.items() if re.search(pattern, unquoted)]
    if unquoted != query and not has_hits:
        hints.append("Quoted text keeps its capitals, accents and symbols.")
    return " ".join(hints)


def readable_query(query: str) -> str:
    """The query itself, or just its words if it is malformed."""
    try:
        parse_query(query)
    except UsageError:
        return " ".join(w.lower() if w in _OPERATORS else w for w in TOKEN.findall(query))
    return query


def _pieces(query: str) -> deque[str]:
    """Operators, brackets, phrases and words. Punctuation that stands by itself is none of these."""
    pieces = deque[str]()
    for match in _PIECE.finditer(query):
        piece = match[0]
        if piece in _QUOTES:
            raise UsageError(
                f"The query's quotation mark at character {match.end()} is not closed."
            )
        is_dash = piece in _NOT and not query[match.end() : match.end() + 1].strip()
        if _IN_TITLE.match(query, match.start()):
            pieces.append(_TITLE_MARK)
        elif TOKEN.search(piece) or (piece in (*_OPERATORS, "(", ")") and not is_dash):
            pieces.append(piece)
        elif piece[0] in _QUOTES:
            raise UsageError("The query has quotation marks without a word between them.")
    return pieces


def _alternatives(pieces: deque[str], depth: int) -> list[Alternative]:
    """Takes pieces up to the closing bracket."""
    finished: list[Alternative] = []
    current, excluded = [Alternative()], list[Phrase]()
    while pieces and pieces[0] != ")":
        piece = pieces.popleft()
        if piece in _OPERATORS and (not pieces or pieces[0] in (*_OR, "AND", ")")):
            raise UsageError(f"In the query, {piece} needs a word after it.")
        if piece in (*_OR, "AND") and not current[0].required:
            raise UsageError(f"In the query, {piece} needs a word before it.")
        if piece in _OR:
            finished, current = finished + current, [Alternative()]
        elif piece in _NOT:
            excluded += _exclusions(_operand(pieces.popleft(), pieces, depth))
        elif piece != "AND":
            choices = _operand(piece, pieces, depth)
            current = [earlier.joined(choice) for earlier in current for choice in choices]
        if len(finished) + len(current) > MOST_ALTERNATIVES:
            raise UsageError(f"A query may have at most {MOST_ALTERNATIVES} alternatives.")
    if not current[0].required:
        raise UsageError(
            "The query, its brackets and each side of an OR need a word to search for."
        )
    return [found.joined(Alternative(excluded=tuple(excluded))) for found in finished + current]


def _operand(piece: str, pieces: deque[str], depth: int) -> list[Alternative]:
    if piece in _OPERATORS:
        raise UsageError(f"In the query, {piece} stands where a word should.")
    if piece == _TITLE_MARK:
        if not pieces or pieces[0] == ")":
            raise UsageError("In the query, intitle: needs a word after it.")
        return list(map(_in_title, _operand(pieces.popleft(), pieces, depth)))
    if piece != "(":
        return [Alternative((_phrase(piece),))]
    if depth == DEEPEST_BRACKETS:
        raise UsageError(f"A query's brackets may be at most {DEEPEST_BRACKETS} deep.")
    inner = _alternatives(pieces, depth + 1)
    if not pieces:
        raise UsageError("The query opens a bracket that it does not close.")
    pieces.popleft()
    return inner


def _in_title(choice: Alternative) -> Alternative:
    required, excluded = (
        tuple(replace(phrase, in_title=True) for phrase in phrases)
        for phrases in (choice.required, choice.excluded)
    )
    return Alternative(required, excluded)


def _exclusions(unwanted: list[Alternative]) -> list[Phrase]:
    if any(len(choice.required) > 1 or choice.excluded for choice in unwanted):
        raise UsageError('Exclude words or phrases, as in -Golf, -"VW Group" or -(Golf OR Polo).')
    return [choice.required[0] for choice in unwanted]


def _phrase(piece: str) -> Phrase:
    text = piece.strip(_QUOTES).strip()
    if "*" in text.rstrip("*"):
        raise UsageError(f"In the query's {piece}, * can only end a word or phrase, as in Volks*.")
    words, is_quoted = tuple(TOKEN.findall(text)), piece[0] in _QUOTES
    symbolic = _NAME_WITH_SYMBOL.fullmatch(text.strip(",.;:!?"))
    written = text.rstrip("*") if is_quoted else symbolic[0] if symbolic else ""
    return Phrase(words, is_quoted, text.endswith("*"), written)
