"""The capitalised words of many articles, each with the evidence that it is a name."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from shluk.stories.describe.keywords import CAPITALISED, LIKELY_NAME, READ_CHARACTERS, is_label
from shluk.stories.records import Article
from shluk.text.languages import CAPITALISE_NOUNS
from shluk.text.lexicon import is_common_word, known_name
from shluk.text.proper import is_title_case, opens_sentence, spelled_as_name
from shluk.text.words import function_words, words

# As in Corée du Nord. Only the lexicon can make one name of such words.
_JOINT = r"[ -](?:(?:of|d[eui]|del) )?"
_RUN = re.compile(rf"(?<![^\W\d_]){CAPITALISED}(?:{_JOINT}{CAPITALISED})*")
_PIECE = re.compile(rf"({_JOINT})")
_NUMERAL = re.compile("[IVX]+")
LONGEST_KNOWN_NAME = 3
# Two words are one name, as Tel Aviv is, if the second follows the first in this share of its uses.
BOUND_SHARE, LEAST_BOUND = 0.8, 2
# So often, a common word must stand alone with a capital within a sentence to be a name, as Apple is.
LEAST_ALONE = 2


@dataclass
class Spelling:
    """All uses of one spelling in one language."""

    text: str
    lang: str
    # The English name of the place or body that the lexicon knows it for.
    english: str = ""
    # The positions of its articles.
    articles: set[int] = field(default_factory=set)
    uses: int = 0
    # How often its capital marks a name, how often it then stands alone, and how often it has none.
    marked: int = 0
    alone: int = 0
    lower: int = 0
    # What stands right after it, each with the space or hyphen before it.
    followers: Counter[str] = field(default_factory=Counter)

    @property
    def last_word(self) -> str:
        return _PIECE.split(self.text)[-1]

    @property
    def is_name(self) -> bool:
        """By the evidence of this language alone."""
        if known := known_name(self.text, self.lang):
            return not known.is_adjective
        if is_common_word(self.text, self.lang):
            return self.alone >= max(LEAST_ALONE, self.lower + 1)
        if self.marked > self.lower:
            return True
        return not self.lower and spelled_as_name(self.last_word, self.lang) > LIKELY_NAME


class _Run(NamedTuple):
    article: int
    lang: str
    text: str
    capitals_mislead: bool
    opens_sentence: bool


def spellings_in(articles: Sequence[Article]) -> list[Spelling]:
    runs, in_lower_case = list[_Run](), defaultdict[str, Counter[str]](Counter)
    for position, article in enumerate(articles):
        title, lead, lang = article.headline, article.text[:READ_CHARACTERS], article.lang
        in_lower_case[lang].update(words(f"{title} {lead}"))
        for text, mislead in ((title, is_title_case(title)), (lead, False)):
            mislead = mislead or lang in CAPITALISE_NOUNS
            runs += (
                _Run(position, lang, match[0], mislead, opens_sentence(text, match.start()))
                for match in _RUN.finditer(text)
                if match[0] != article.source
            )
    bound = _bound_pairs(Counter(run.text for run in runs))
    parts = {key: list(_parts(*key, bound)) for key in {(run.text, run.lang) for run in runs}}
    found: dict[tuple[str, str], Spelling] = {}
    for run in runs:
        for text, is_first, follower in parts[run.text, run.lang]:
            if (one := found.get((text, run.lang))) is None:
                known, lower = known_name(text, run.lang), in_lower_case[run.lang][text.lower()]
                one = found[text, run.lang] = Spelling(
                    text, run.lang, known.english if known else "", lower=lower
                )
            is_marked = not (run.capitals_mislead or (is_first and run.opens_sentence))
            one.articles.add(run.article)
            one.uses += 1
            one.marked += is_marked
            one.alone += is_marked and text == run.text
            if follower:
                one.followers[follower] += 1
    return list(found.values())


def _bound_pairs(runs: Counter[str]) -> set[str]:
    singles, pairs = Counter[str](), Counter[tuple[str, str, str]]()
    for run, count in runs.items():
        pieces = _PIECE.split(run)
        for start in range(0, len(pieces), 2):
            singles[pieces[start]] += count
            if start and len(pieces[start - 1]) == 1:
                pairs[pieces[start - 2], pieces[start - 1], pieces[start]] += count
    return {
        "".join(pair)
        for pair, count in pairs.items()
        if count >= max(LEAST_BOUND, BOUND_SHARE * max(singles[pair[0]], singles[pair[2]]))
    }


def _parts(run: str, lang: str, bound: set[str]) -> Iterator[tuple[str, bool, str]]:
    """The possible names in a run: each, whether it begins the run, and what follows it."""
    pieces, spans, start = _PIECE.split(run), [], 0
    while start < len(pieces):
        ends = range(min(start + 2 * LONGEST_KNOWN_NAME - 1, len(pieces)), start + 1, -2)
        texts = ((end, "".join(pieces[start:end])) for end in ends)
        end = next((n for n, text in texts if text in bound or known_name(text, lang)), start + 1)
        spans.append(("".join(pieces[start:end]), "".join(pieces[end : end + 1])))
        start = end + 1
    for place, ((text, joint), (following, _)) in enumerate(pairwise([*spans, ("", "")])):
        is_little_word = text.lower() in function_words(lang) and not text.isupper()
        if not (is_little_word or is_label(text, lang) or _NUMERAL.fullmatch(text)):
            yield text, place == 0, joint + following if len(joint) == 1 else ""
