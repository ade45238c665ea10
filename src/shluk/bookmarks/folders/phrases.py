"""Words and short phrases that set a folder's links apart from the rest."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from shluk.bookmarks.folders.texts import LinkText, term
from shluk.text.languages import CAPITALISE_NOUNS
from shluk.text.words import content_words, function_words, is_unspaced, lemma, stem, words

# A folder is judged by this many of its links, and each by its opening.
SAMPLE = 60
READ_CHARACTERS = 300
MOST_CANDIDATES = 6
# In ranking, each word of a phrase adds this part to its support.
WORD_BONUS = 0.3
LEAST_LETTERS = 3
_CLAUSE = re.compile(r"[.,:;!?|()\n–—]|\s-\s")
# Words of the web itself, which say nothing of a page's subject.
_WEB_WORDS = frozenset(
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

# The stems of a phrase's words.
PhraseKey = tuple[str, ...]


@dataclass(frozen=True)
class Phrase:
    text: str
    key: PhraseKey
    # The share of the folder's links that hold it, less its share in the other folders.
    support: float


def top_words(texts: Sequence[LinkText], count: int = 10) -> tuple[tuple[str, int], ...]:
    """The commonest words with their counts. Forms of a word count as one."""
    forms = Counter(
        (word.lower(), text.lang)
        for text in texts
        for word in content_words(text.summary, text.lang)
    )
    totals: Counter[str] = Counter()
    shown: dict[str, str] = {}
    for word, lang in sorted(forms, key=lambda form: (-forms[form], form)):
        key = term(word, lang)
        totals[key] += forms[word, lang]
        # A Czech term is a lemma, fit to be shown. A stem is shown by its commonest form.
        shown.setdefault(key, key if lang == "cs" else word)
    return tuple((shown[key], total) for key, total in totals.most_common(count))


def folder_phrases(folders: Sequence[Sequence[LinkText]], lang: str) -> list[list[Phrase]]:
    """For each folder, its likeliest names in `lang`. Proper names belong to every language."""
    spellings: defaultdict[PhraseKey, Counter[str]] = defaultdict(Counter)
    shares_by_folder = []
    for texts in folders:
        sample = texts[:: len(texts) // SAMPLE + 1]
        link_counts: Counter[PhraseKey] = Counter()
        for text in sample:
            for key, spelling in dict(_phrases(text, lang)).items():
                link_counts[key] += 1
                spellings[key][spelling] += 1
        shares = {key: count / (len(sample) + 1) for key, count in link_counts.items()}
        shares_by_folder.append(shares)
    return [_best_phrases(support, spellings, lang) for support in _supports(shares_by_folder)]


def phrase_key(text: str, lang: str) -> PhraseKey:
    return tuple(stem(word.lower(), lang) for word in words(text))


def _supports(
    shares_by_folder: Sequence[Mapping[PhraseKey, float]],
) -> Iterator[dict[PhraseKey, float]]:
    """For each folder, its phrases' shares less their mean share in the other folders."""
    totals: Counter[PhraseKey] = Counter()
    for shares in shares_by_folder:
        totals.update(shares)
    other_folders = max(len(shares_by_folder) - 1, 1)
    for shares in shares_by_folder:
        yield {key: share - (totals[key] - share) / other_folders for key, share in shares.items()}


def _best_phrases(
    support: Mapping[PhraseKey, float], spellings: Mapping[PhraseKey, Counter[str]], lang: str
) -> list[Phrase]:
    ranked = sorted(support, key=lambda key: (-support[key] * (1 + WORD_BONUS * len(key)), key))
    return [
        Phrase(_as_name(spellings[key], lang), key, support[key])
        for key in ranked[:MOST_CANDIDATES]
    ]


def _phrases(text: LinkText, lang: str) -> Iterator[tuple[PhraseKey, str]]:
    """The key and spelling of each word, or pair of words, that could name a folder in `lang`."""
    common = function_words(text.lang) | _WEB_WORDS
    for clause in _CLAUSE.split(text.summary[:READ_CHARACTERS]):
        previous = ""
        for position, word in enumerate(words(clause)):
            is_short = len(word) < LEAST_LETTERS and not is_unspaced(word)
            is_name = word[0].isupper() and position > 0 and text.lang not in CAPITALISE_NOUNS
            suits_language = text.lang == lang or is_name
            if is_short or word.lower() in common or not suits_language:
                previous = ""
                continue
            word_stem = stem(word.lower(), lang)
            yield (word_stem,), word
            # Only English can put any two words side by side without making them agree.
            if previous and lang == "en":
                yield (stem(previous.lower(), lang), word_stem), f"{previous} {word}"
            previous = word


def _as_name(spellings: Counter[str], lang: str) -> str:
    """A phrase's usual spelling, preferring lower case, in its base form and with a capital."""
    lower_case = [spelling for spelling in spellings if spelling.islower()]
    usual = min(lower_case or spellings, key=lambda spelling: (-spellings[spelling], spelling))
    has_case = usual.lower() != usual.upper()
    if lang != "en" and not is_unspaced(usual) and has_case:
        usual = lemma(usual, lang)
    return usual[0].upper() + usual[1:]
