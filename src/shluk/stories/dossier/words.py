"""A language's typical words: frequent in its headlines on the subject, and rare in its others."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence, Set

from shluk.stories.describe.keywords import LIKELY_NAME, is_label
from shluk.stories.dossier.records import Tally
from shluk.stories.records import Line
from shluk.text.languages import CAPITALISE_NOUNS, language_name
from shluk.text.lexicon import known_name
from shluk.text.names import name_key
from shluk.text.proper import spelled_as_name
from shluk.text.words import content_words, stem

SHOWN, CONSIDERED = 8, 30
# One publisher's word is its habit, not the language's.
LEAST_PUBLISHERS = 2
# The other headlines are taken to be so many more, of which one has the word.
PRIOR_HEADLINES = 200
# A typical word is so many times as frequent here as in those.
LEAST_LIFT = 3
LOWER_CASE_SHARE = 0.15


def typical_words(
    lines: Sequence[Line], lang: str, names: Set[str], usage: Callable[[str, str], tuple[int, int]]
) -> dict[str, Tally]:
    """Of these lines in one language. `names` has the `name_key` of each word that is none."""
    holders, spellings = defaultdict(list), defaultdict[str, Counter[str]](Counter)
    for line in lines:
        by_stem = {
            stem(w.lower(), lang): w for w in content_words(line.member.article.headline, lang)
        }
        for key, word in by_stem.items():
            holders[key].append(line)
            spellings[key][word] += 1
    found: list[tuple[float, str, Tally]] = []
    for key in sorted(holders, key=lambda key: (-len(holders[key]), key)):
        own = holders[key]
        if len(found) == CONSIDERED or len(own) < LEAST_PUBLISHERS:
            break
        word = _as_common_word(spellings[key], lang, names)
        if word and len({line.publisher for line in own}) >= LEAST_PUBLISHERS:
            having, total = usage(word, lang)
            elsewhere = (max(having - len(own), 0) + 1) / (
                max(total - len(lines), 0) + PRIOR_HEADLINES
            )
            lift = len(own) / len(lines) / elsewhere
            label = f"“{word}” in {language_name(lang)} headlines"
            tally = Tally(f"word:{lang}:{key}", label, tuple(own))
            found.append((len(own) * math.log(lift / LEAST_LIFT), word, tally))
    found.sort(key=lambda entry: -entry[0])
    return {word: tally for score, word, tally in found[:SHOWN] if score > 0}


def _as_common_word(spellings: Counter[str], lang: str, names: Set[str]) -> str:
    """Its usual spelling, or nothing if it is a name, a name's adjective or an editor's label."""
    has_capital_nouns = lang in CAPITALISE_NOUNS
    # Headlines in title case hide a common word, but it is also written in lower case now and then.
    often = [
        word for word, count in spellings.items() if count >= LOWER_CASE_SHARE * spellings.total()
    ]
    lower = [word for word in often if not (has_capital_nouns or word[0].isupper())]
    usual = max(lower or spellings, key=lambda word: (spellings[word], word))
    if is_label(usual, lang) or known_name(usual, lang) or name_key(usual) in names:
        return ""
    if usual[0].isupper():
        is_noun = has_capital_nouns and spelled_as_name(usual, lang) <= LIKELY_NAME
        return usual if is_noun else ""
    return usual
