"""A short name for an affair, from the words of its headlines."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from shluk.stories.records import Article, Story
from shluk.text.words import function_words, stem

MOST_WORDS = 3
# A phrase must be in this share of the headlines to name the affair.
LEAST_SHARE = 0.12
# Each further word of a phrase makes up for this much rarity.
WORD_BONUS = 2.2
# A word this rare beside the first does not add to its name.
SECOND_SHARE = 0.25
_CLAUSE = re.compile(r"[,:;!?|()\"„“”«»–—]|\s-\s|\.\s")
_TOKEN = re.compile(r"[^\W_]+(?:-[^\W_]+)*")

# The stems of a phrase's words.
_Key = tuple[str, ...]


def affair_names(articles: Iterable[Article]) -> dict[str, str]:
    """By language, the name that these distinct articles give their affair, the best founded first."""
    headlines = defaultdict(list)
    for article in articles:
        headlines[article.lang].append(article.headline)
    langs = sorted(headlines, key=lambda lang: (-len(headlines[lang]), lang))
    return {lang: name for lang in langs if (name := _name(headlines[lang], lang))}


def affair_title(names: Mapping[str, str], lang: str, main_story: Story) -> str:
    """The name in `lang`, or else any name, or else the title of the affair's main story."""
    return names.get(lang) or next(iter(names.values()), main_story.title)


def _name(headlines: Sequence[str], lang: str) -> str:
    """Such as "US election", or else two words, as in "Valencia: floods". Empty if they share none."""
    counts: Counter[_Key] = Counter()
    spellings: defaultdict[_Key, Counter[str]] = defaultdict(Counter)
    for headline in headlines:
        phrases = dict(_phrases(headline, lang))
        counts.update(phrases.keys())
        for key, spelling in phrases.items():
            spellings[key][spelling] += 1
    least = max(2, LEAST_SHARE * len(headlines))
    common = [key for key, count in counts.items() if count >= least]
    if not common:
        return ""

    def spelled(key: _Key) -> str:
        return max(sorted(spellings[key]), key=spellings[key].__getitem__)

    def is_name(key: _Key) -> bool:
        return not any(word.islower() for form in spellings[key] for word in form.split()[-1:])

    common.sort(
        key=lambda key: (-counts[key] * (WORD_BONUS if len(key) > 1 else 1), -len(key), key)
    )
    first = common[0]
    if len(first) > 1 and not is_name(first):
        return _capitalised(spelled(first))
    # A name of several words says much by itself.
    share = SECOND_SHARE * len(first)
    others = [
        key for key in common if set(key).isdisjoint(first) and counts[key] >= share * counts[first]
    ]
    # A name wants a word that says what happened, and such a word a name.
    second = next((key for key in others if is_name(key) != is_name(first)), None)
    if second:
        name, word = (first, second) if is_name(first) else (second, first)
        return f"{spelled(name)}: {spelled(word)}"
    return _capitalised(", ".join(map(spelled, [first, *others[:1]])))


def _phrases(headline: str, lang: str) -> Iterator[tuple[_Key, str]]:
    """Every run of up to three content words."""
    common = function_words(lang)
    for clause in _CLAUSE.split(headline):
        run: list[str] = []
        for word in _TOKEN.findall(clause):
            is_acronym = word.isupper() and len(word) > 1
            is_content = len(word) > 2 and word.lower() not in common and not word.isdigit()
            run = [*run, word][-MOST_WORDS:] if is_acronym or is_content else []
            for start in range(len(run)):
                yield tuple(stem(part.lower(), lang) for part in run[start:]), " ".join(run[start:])


def _capitalised(text: str) -> str:
    return text[0].upper() + text[1:]
