"""Who appears most: names, with their spellings and inflections joined across languages."""

from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import lru_cache

from shluk.buckets import by_key
from shluk.stories.dossier.mentions import BOUND_SHARE, LEAST_BOUND, Spelling
from shluk.stories.dossier.records import Name, Tally
from shluk.stories.records import Line
from shluk.text.forms import WordForms
from shluk.text.languages import INFLECTING_NAMES
from shluk.text.lexicon import ACRONYM_LETTERS, is_common_word, is_listed, known_name
from shluk.text.names import name_sounds
from shluk.text.query import any_of
from shluk.text.spelling import fold

SHOWN = 15
LEAST_ARTICLES = 2
# Spellings are compared only if they begin with the same sounds, and only the commonest beginnings are.
FIRST_SOUNDS, MOST_BEGINNINGS = 3, 80
# Another language's spelling of a name of so many sounds is at least so alike: Prigojine, Prigoschin.
LEAST_SOUNDS, LEAST_LIKENESS = 6, 0.8
# A word that stands before one name in this share of its uses is that one's first name.
FIRST_NAME_SHARE = 0.6
# A form of a name that has less than one of so many of its uses is a slip.
RARE_ONE_IN = 20
_LEGAL_FORMS = frozenset("AG GmbH Inc Ltd Corp LLC Plc SpA".split())

# The spellings of one name, the commonest first.
Group = list[Spelling]


def name_groups(spellings: Sequence[Spelling]) -> list[Group]:
    in_order = sorted(spellings, key=lambda one: (-len(one.articles), one.text, one.lang))
    _spread_known_names(in_order)
    by_beginning = by_key((_beginning(one), one) for one in in_order).values()
    commonest = sorted(by_beginning, key=lambda alike: -len(alike[0].articles))[:MOST_BEGINNINGS]
    groups = (group for alike in commonest for group in _joined(alike))
    is_multilingual = len({one.lang for one in spellings}) > 1
    return [group for group in groups if _is_name(group, is_multilingual)]


def _spread_known_names(spellings: Sequence[Spelling]) -> None:
    """To the inflected forms that the lexicon's stems miss, as Hiszpanii is of Hiszpania."""
    for alike in by_key(((one.lang, one.text[:LEAST_SOUNDS]), one) for one in spellings).values():
        for known in [one for one in alike if one.english and not _is_word(one)]:
            for one in alike:
                if not one.english and _is_form(one.text, known.text, one.lang):
                    one.english = known.english


def leading_names(
    groups: Sequence[Group], lines: Sequence[Line], langs: Sequence[str]
) -> list[Name]:
    group_of = {one.text: n for n, group in reversed(list(enumerate(groups))) for one in group}
    full_names, first_names = [set[tuple[str, str]]() for _ in groups], set()
    for number, group in enumerate(groups):
        followed = list(_followed_by_names(group, group_of))
        counts = Counter[int]()
        for other, _, _, count in followed:
            counts[other] += count
        if counts and max(counts.values()) >= FIRST_NAME_SHARE * sum(one.uses for one in group):
            first_names.add(number)
            for other, lang, text, _ in followed:
                # One headline in Title Case, as "Hackers Hit Microsoft", gives nobody a first name.
                if counts[other] * RARE_ONE_IN >= sum(one.uses for one in groups[other]):
                    full_names[other].add((lang, text))
    names = (
        _name(group, full_names[number], lines, langs)
        for number, group in enumerate(groups)
        if number not in first_names
    )
    frequent = (name for name in names if len(name.texts) >= min(LEAST_ARTICLES, len(lines)))
    return sorted(frequent, key=lambda name: (-len(name.texts), name.name))[:SHOWN]


def _followed_by_names(
    group: Group, group_of: dict[str, int]
) -> Iterator[tuple[int, str, str, int]]:
    """For each name that follows it: that one's number, the language, both as written, and how often."""
    if not group[0].english:
        for one in group:
            for follower, count in one.followers.items():
                if follower[0] == " " and follower[1:] in group_of:
                    yield group_of[follower[1:]], one.lang, one.text + follower, count


def _name(
    group: Group, full_names: set[tuple[str, str]], lines: Sequence[Line], langs: Sequence[str]
) -> Name:
    lang = next((lang for lang in (*langs, "en") if any(one.lang == lang for one in group)), "")
    usual = _uninflected(group, lang or group[0].lang)
    shown = usual.text if usual.lang in (*langs, "en") else usual.english or usual.text
    full = {text for (its, text) in full_names if its == usual.lang and text.endswith(f" {shown}")}
    # Two first names may be two people.
    if len(full) == 1:
        (shown,) = full
    # A common word that nearly always follows is the name's last, as in Rugby World Cup.
    for follower, count in usual.followers.items():
        if count >= max(LEAST_BOUND, BOUND_SHARE * usual.uses) and is_common_word(
            follower[1:], usual.lang
        ):
            shown += follower
    counts = Counter[str]()
    for one in group:
        counts[one.text] += len(one.articles)
    spellings = tuple(text for text, _ in counts.most_common())
    texts = tuple(lines[n] for n in sorted(set[int]().union(*(one.articles for one in group))))
    query = any_of(dict.fromkeys([usual.text, *spellings]))
    return Name(shown, spellings, query, Tally(f"name:{spellings[0]}", shown, texts))


def _uninflected(group: Group, lang: str) -> Spelling:
    own = [one for one in group if one.lang == lang]
    abroad = next((fold(one.text) for one in group if one.lang not in INFLECTING_NAMES), "")
    if lang in INFLECTING_NAMES and abroad and not own[0].english:
        return max(
            own,
            key=lambda one: (
                SequenceMatcher(None, fold(one.text), abroad).ratio(),
                one.text[-1] == abroad[-1],
            ),
        )
    # Of "Trumps" and "Trump", the shorter is the name itself.
    usual = (one for one in own if RARE_ONE_IN * len(one.articles) >= len(own[0].articles))
    bases = (one for one in usual if own[0].text.startswith(one.text))
    listed = (one for one in own if one.english and is_listed(one.text, lang))
    return next(listed, None) or min(bases, key=lambda one: len(one.text))


def _is_name(group: Group, is_multilingual: bool) -> bool:
    """Some language must show it well. A single capital among many uses as a word does not."""
    if group[0].text in _LEGAL_FORMS:
        return False
    # Apple is Apple in every language, while Coupe is only French.
    if is_multilingual and len(group) == 1 and _is_word(group[0]):
        return False
    named = sum(len(one.articles) for one in group if one.is_name)
    return 3 * named >= sum(len(one.articles) for one in group)


def _beginning(spelling: Spelling) -> str:
    return name_sounds((spelling.english or spelling.last_word).split()[-1])[:FIRST_SOUNDS]


def _joined(spellings: Sequence[Spelling]) -> list[Group]:
    groups: list[Group] = []
    for spelling in spellings:
        if group := next((group for group in groups if _belongs(spelling, group)), None):
            group.append(spelling)
        else:
            groups.append([spelling])
    return groups


def _belongs(spelling: Spelling, group: Group) -> bool:
    own, theirs = spelling.english, next(filter(None, (one.english for one in group)), "")
    if own and theirs:
        return own == theirs
    # Demokratie is no spelling of Democrat, nor américain of America.
    if _is_word(spelling) or _is_word(group[0]):
        return any(other.text.casefold() == spelling.text.casefold() for other in group)
    is_new_language = all(one.lang != spelling.lang for one in group)
    for other in group:
        if other.text == spelling.text:
            return True
        # Credit Suisse is not Switzerland, nor the White House any House.
        longer = [one for one in (spelling, other) if one.text != one.last_word]
        if len(longer) == 1 and (
            own or theirs or is_common_word(longer[0].last_word, longer[0].lang)
        ):
            continue
        if _are_one_word(spelling, other, is_new_language):
            return True
    return False


def _are_one_word(one: Spelling, other: Spelling, is_new_language: bool) -> bool:
    word, known = one.last_word, other.last_word
    if any(text.isupper() and len(text) <= ACRONYM_LETTERS for text in (word, known)):
        return word.upper() == known.upper()
    sounds = name_sounds(word), name_sounds(known)
    if _is_form(word, known, one.lang) or _is_form(known, word, other.lang):
        return True
    if min(map(len, sounds)) < LEAST_SOUNDS:
        return is_new_language and sounds[0] == sounds[1] and len(sounds[0]) >= FIRST_SOUNDS
    is_alike = is_new_language and SequenceMatcher(None, *sounds).ratio() >= LEAST_LIKENESS
    return is_alike or sounds[0] == sounds[1]


def _is_form(word: str, name: str, lang: str) -> bool:
    return _forms(name, lang).is_form(word)


@lru_cache(maxsize=10_000)
def _forms(name: str, lang: str) -> WordForms:
    return WordForms(name, lang, is_strict=True)


def _is_word(spelling: Spelling) -> bool:
    known = known_name(spelling.text, spelling.lang)
    return known.is_adjective if known else is_common_word(spelling.text, spelling.lang)
