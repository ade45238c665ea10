"""Words and short phrases that set a folder's links apart from the rest."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from shluk.bookmarks.folders.texts import LinkText, term
from shluk.text.words import content_words, function_words, is_unspaced, lemma, stem, words

# A folder is judged by this many of its links, and each by its opening.
SAMPLE = 60
READ_CHARACTERS = 300
MOST_CANDIDATES = 6
_CLAUSE = re.compile(r"[.,:;!?|()\n–—]|\s-\s")
# Words of the web itself, which say nothing of a page's subject.
_EMPTY = frozenset(
    [
        "free",
        "online",
        "best",
        "home",
        "page",
        "website",
        "site",
        "official",
        "com",
        "www",
        "guide",
        "get",
        "provides",
    ]
)


@dataclass(frozen=True)
class Phrase:
    text: str
    key: tuple[str, ...]
    # The share of the folder's links that hold it, less its share in the other folders.
    support: float


def top_words(texts: Sequence[LinkText], count: int = 10) -> tuple[tuple[str, int], ...]:
    """The commonest words with their counts. Forms of a word count as one."""
    forms = Counter(
        (word.lower(), t.lang) for t in texts for word in content_words(t.summary, t.lang)
    )
    totals: Counter[str] = Counter()
    shown: dict[str, str] = {}
    for (word, lang), number in sorted(forms.items(), key=lambda each: (-each[1], each[0])):
        key = term(word, lang)
        totals[key] += number
        shown.setdefault(key, key if lang == "cs" else word)
    return tuple((shown[key], number) for key, number in totals.most_common(count))


def folder_phrases(folders: Sequence[Sequence[LinkText]], lang: str) -> list[list[Phrase]]:
    """For each folder, its likeliest names in `lang`. Proper names belong to every language."""
    spellings: defaultdict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
    shares = []
    for texts in folders:
        sample = texts[:: len(texts) // SAMPLE + 1]
        holding: Counter[tuple[str, ...]] = Counter()
        for text in sample:
            found = dict(_phrases(text, lang))
            holding.update(iter(found))
            for key, spelling in found.items():
                spellings[key][spelling] += 1
        shares.append({key: number / (len(sample) + 1) for key, number in holding.items()})
    everywhere: Counter[tuple[str, ...]] = Counter()
    for share in shares:
        everywhere.update(share)

    def candidates(share: dict[tuple[str, ...], float]) -> list[Phrase]:
        others = max(len(folders) - 1, 1)
        support = {key: own - (everywhere[key] - own) / others for key, own in share.items()}
        ranked = sorted(support, key=lambda key: (-support[key] * (1 + 0.3 * len(key)), key))
        return [
            Phrase(_as_name(spellings[key], lang), key, support[key])
            for key in ranked[:MOST_CANDIDATES]
        ]

    return [candidates(share) for share in shares]


def phrase_key(text: str, lang: str) -> tuple[str, ...]:
    return tuple(stem(word.lower(), lang) for word in words(text))


def _phrases(text: LinkText, lang: str) -> Iterator[tuple[tuple[str, ...], str]]:
    common = function_words(text.lang) | _EMPTY
    for clause in _CLAUSE.split(text.summary[:READ_CHARACTERS]):
        previous = ""
        for number, word in enumerate(words(clause)):
            proper = word[0].isupper() and number > 0 and text.lang != "de"
            if (
                (len(word) < 3 and not is_unspaced(word))
                or word.lower() in common
                or not (text.lang == lang or proper)
            ):
                previous = ""
                continue
            yield (stem(word.lower(), lang),), word
            # Only English can put any two words side by side without making them agree.
            if previous and lang == "en":
                yield (stem(previous.lower(), lang), stem(word.lower(), lang)), f"{previous} {word}"
            previous = word


def _as_name(spellings: Counter[str], lang: str) -> str:
    lower = Counter({text: number for text, number in spellings.items() if text.islower()})
    usual = min(lower or spellings, key=lambda text: (-spellings[text], text))
    if lang != "en" and not is_unspaced(usual) and usual.lower() != usual.upper():
        usual = lemma(usual, lang)
    return usual[0].upper() + usual[1:]
