"""The spans of an affair's headlines that could be its name, and what speaks for each."""

import math
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from shluk.stories.records import Article
from shluk.text.proper import is_title_case, name_chances, shared_key
from shluk.text.words import TOKEN, function_words

MOST_WORDS = 6
# Each word of a name is in so many headlines of its language, and in this share of them.
LEAST_HEADLINES, LEAST_SHARE = 2, 0.05
MOST_PHRASES = 40
HASH_BITS = 17
CLAUSE = re.compile(
    r"[,:;!?|()\[\]\"„“”«»–—…+•]|\s-\s|(?<![A-Z])\.(?:\s|$)|(?:^|\s)['‘]|['’](?=\s|$)"
)
# As in l'Ukraine and dell'Etna.
_ELISION = re.compile(r"^(?:[dlDL]|[a-zA-Z]{1,3}ll)['’](?=\w)")
VERSUS = frozenset(["v", "vs"])
_POSSESSIVE = re.compile(r"['’]s$")


class Word(NamedTuple):
    spelling: str
    # Those of its parts that are no function words.
    keys: tuple[str, ...]


@dataclass
class Phrase:
    """All uses of one span, whatever their letter case."""

    keys: tuple[str, ...]
    # The spellings of sentence case count for more.
    spellings: Counter[str] = field(default_factory=Counter)
    publishers: set[str] = field(default_factory=set)
    # The words beside its uses. One at the edge of a clause has the empty word.
    before: list[str] = field(default_factory=list)
    after: list[str] = field(default_factory=list)

    @property
    def spelling(self) -> str:
        """Its usual one, of those that begin with a capital if any does."""
        return max(self.spellings, key=lambda one: (not one[0].islower(), self.spellings[one], one))


class Headlines:
    """An affair's distinct articles."""

    def __init__(self, articles: Sequence[Article]) -> None:
        self.articles = articles
        self.clauses = [clauses_of(article.headline, article.lang) for article in articles]
        self.keys = [
            {key for clause in own for word in clause for key in word.keys} for own in self.clauses
        ]
        self.everywhere = Counter(key for keys in self.keys for key in keys)

    def phrases(self, lang: str) -> dict[str, dict[str, float]]:
        """By its spelling, the features of each likely name in a language."""
        own = [n for n, article in enumerate(self.articles) if article.lang == lang]
        counts = Counter(key for n in own for key in self.keys[n])
        least = max(LEAST_HEADLINES, LEAST_SHARE * len(own))
        phrases = self._spans(own, {key for key, count in counts.items() if count >= least})
        if not phrases:
            return {}
        shares = {key: count / len(own) for key, count in counts.items()}
        holders = defaultdict(set)
        for n in own:
            for key in self.keys[n]:
                holders[key].add(n)
        is_name = self._name_chances(own, lang)
        # Where there are many, those of common words that several publishers use.
        phrases.sort(key=lambda one: (-_promise(one, shares), one.spelling))
        features = {}
        for phrase in phrases[:MOST_PHRASES]:
            having = [holders[key] for key in phrase.keys]
            features[phrase.spelling] = {
                **_usage(phrase, len(own), lang),
                **self._truth(phrase, shares, is_name),
                "has_any": len(set.union(*having)) / len(own),
                "has_all": len(set.intersection(*having)) / len(own),
                "of_all": len(phrase.before) / len(set.intersection(*having)),
                "language.share": len(own) / len(self.articles),
            }
        return features

    def _spans(self, positions: Sequence[int], common: set[str]) -> list[Phrase]:
        found: dict[str, Phrase] = {}
        for n in positions:
            article = self.articles[n]
            weight = 1 if is_title_case(article.headline) else 3
            for clause in self.clauses[n]:
                for start, end in _runs(clause, common):
                    spelling = _ELISION.sub(
                        "", " ".join(word.spelling for word in clause[start:end])
                    )
                    if _POSSESSIVE.search(spelling) or spelling not in article.headline:
                        continue
                    keys = tuple(
                        dict.fromkeys(key for word in clause[start:end] for key in word.keys)
                    )
                    phrase = found.setdefault(spelling.lower(), Phrase(keys))
                    phrase.spellings[spelling] += weight
                    phrase.publishers.add(article.source or article.headline)
                    phrase.before.append(clause[start - 1].spelling.lower() if start else "")
                    phrase.after.append(clause[end].spelling.lower() if end < len(clause) else "")
        return list(found.values())

    def _name_chances(self, positions: Sequence[int], lang: str) -> dict[str, float]:
        chances = defaultdict(list)
        for n in positions:
            for word, chance in name_chances(self.articles[n].headline, lang):
                chances[shared_key(word, lang)].append(chance)
        return {key: math.fsum(values) / len(values) for key, values in chances.items()}

    def _truth(
        self, phrase: Phrase, shares: dict[str, float], is_name: dict[str, float]
    ) -> dict[str, float]:
        """How many headlines have its names, and how many its other words."""
        own = [shares[key] for key in phrase.keys]
        names = [key for key in phrase.keys if is_name.get(key, 0) > 0.5]
        plain = [shares[key] for key in phrase.keys if key not in names]
        everywhere = [self.everywhere[key] / len(self.articles) for key in names]
        return {
            "share.low": min(own),
            "share.high": max(own),
            "share.of_best": max(own) / max(shares.values()),
            "share.of_best_three": sum(own) / sum(sorted(shares.values())[-3:]),
            "names": len(names),
            "names.low": min((shares[key] for key in names), default=0),
            "names.everywhere.low": min(everywhere, default=0),
            "names.everywhere.high": max(everywhere, default=0),
            "plain": len(plain),
            "plain.low": min(plain, default=0),
            "plain.high": max(plain, default=0),
        }


@lru_cache(maxsize=20_000)
def clauses_of(headline: str, lang: str) -> list[list[Word]]:
    return [[_word(word, lang) for word in clause.split()] for clause in CLAUSE.split(headline)]


@lru_cache(maxsize=100_000)
def _word(spelling: str, lang: str) -> Word:
    parts = TOKEN.findall(_ELISION.sub("", spelling))
    common = function_words(lang) | VERSUS
    telling = (
        part for part in parts if part.lower() not in common or (part.isupper() and len(part) > 1)
    )
    return Word(
        spelling,
        tuple(shared_key(part, lang) for part in telling if len(part) > 1 or part.isdigit()),
    )


def _runs(clause: Sequence[Word], common: set[str]) -> Iterator[tuple[int, int]]:
    """The starts and ends of runs of common words, which function words may join but not end."""
    for start, first in enumerate(clause):
        if not first.keys:
            continue
        for end, word in enumerate(clause[start : start + MOST_WORDS], start + 1):
            if not common.issuperset(word.keys):
                break
            if word.keys:
                yield start, end


def _promise(phrase: Phrase, shares: dict[str, float]) -> float:
    return math.sqrt(len(phrase.publishers)) * sum(math.sqrt(shares[key]) for key in phrase.keys)


def _usage(phrase: Phrase, headlines: int, lang: str) -> dict[str, float]:
    """How it is used: a whole name borders on punctuation or on many words, and a fragment on one."""
    uses, words = len(phrase.before), phrase.spelling.split()
    features = {
        "headlines": math.log(min(headlines, 200)),
        "publishers": math.log(min(len(phrase.publishers), 30)),
        "uses": math.sqrt(uses / headlines),
        "words": len(words),
        "joining_words": sum(word.lower() in function_words(lang) for word in words),
        "is_capitalised": not phrase.spelling[0].islower(),
        "is_clause": sum(not (a or b) for a, b in zip(phrase.before, phrase.after, strict=True))
        / (uses + 1),
    }
    for side, beside in (("before", phrase.before), ("after", phrase.after)):
        telling = Counter(word for word in beside if word and word not in function_words(lang))
        features[f"{side}.edge"] = beside.count("") / (uses + 1)
        features[f"{side}.telling"] = telling.total() / (uses + 1)
        features[f"{side}.joined"] = max(Counter(filter(None, beside)).values(), default=0) / (
            uses + 1
        )
        features[f"{side}.same"] = max(telling.values(), default=0) / (uses + 1)
    return features


def wording_buckets(spelling: str, lang: str) -> list[int]:
    """The hashed features of a phrase's own words, by which "trial" ends a name and "says" does not."""
    words = spelling.lower().split()
    places = [("first", words[0]), ("last", words[-1]), *(("inner", word) for word in words[1:-1])]
    features = [f"#{len(words)}"]
    for place, word in places:
        features += [word, f"{place} {word}", f"{place} -{word[-2:]}", f"{place} -{word[-4:]}"]
    return [zlib.crc32(f"{lang} {feature}".encode()) % 2**HASH_BITS for feature in features]
