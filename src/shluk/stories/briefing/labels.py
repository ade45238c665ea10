"""An item's label: what publishers themselves call its affair, such as "Turkey election"."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from shluk.stories.describe.affair_names import CLAUSE, kinds_of_matter
from shluk.stories.records import Line
from shluk.text.spelling import fold
from shluk.text.words import function_words, stem, words

MOST_WORDS = 4
LEAST_PUBLISHERS = 2
LATEST_HEADLINES = 300
# A label's subject is in this share of the affair's headlines. Words count by their first letters.
SUBJECT_SHARE = 0.3
SUBJECT_LETTERS = 4


def label_of(head: Line, of_affair: Sequence[Line], must_bear_out: bool = False) -> str:
    """A kind of matter with its subject, in words that several publishers have used, or nothing.

    If the `head` `must_bear_out` the label, it has that subject too.
    """
    lines = [line for line in of_affair if line.lang == head.lang][-LATEST_HEADLINES:]
    titles = [line.member.article.plain_title for line in lines]
    lowered, beginnings = [title.lower() for title in titles], list(map(_beginnings, titles))
    labels = []
    for phrase in {phrase for title in titles for phrase in _phrases(title, head.lang)}:
        subject, sought = _subject(phrase, head.lang), phrase.lower()
        share = sum(not subject.isdisjoint(found) for found in beginnings) / len(titles)
        users = {
            line.publisher for line, title in zip(lines, lowered, strict=True) if sought in title
        }
        if share >= SUBJECT_SHARE and len(users) >= LEAST_PUBLISHERS:
            labels.append((len(users) * share, phrase))
    label = max(labels, default=(0, ""))[1]
    headline = head.member.article.headline
    if must_bear_out and _subject(label, head.lang).isdisjoint(_beginnings(headline)):
        return ""
    return "" if headline.lower().startswith(label.lower()) else label


def _phrases(title: str, lang: str) -> Iterator[str]:
    """Short clauses that have a kind of matter, and such a kind with the name that stands before it."""
    for clause in map(str.split, CLAUSE.split(title)):
        for place, word in enumerate(clause):
            if not any(_is_kind(part, lang) for part in words(word)):
                continue
            if len(clause) <= MOST_WORDS and clause[0][0].isupper():
                yield " ".join(clause)
            name = list(takewhile(lambda before: before[0].isupper(), reversed(clause[:place])))
            # "Trump attacks" is no name, since a kind with an "s" may be a verb.
            is_noun = word in kinds_of_matter(lang).get(stem(word, lang), [])
            if is_noun and 0 < len(name) < MOST_WORDS:
                yield " ".join([*reversed(name), word])


def _subject(phrase: str, lang: str) -> set[str]:
    telling = (word for word in words(phrase) if word.lower() not in function_words(lang))
    return _beginnings(" ".join(word for word in telling if not _is_kind(word, lang)))


def _is_kind(word: str, lang: str) -> bool:
    """Only as it is listed, or with a plural's "s", since "warring" has the stem of "war"."""
    listed = kinds_of_matter(lang).get(stem(word.lower(), lang), [])
    return any(word.lower() in (noun.lower(), f"{noun.lower()}s") for noun in listed)


def _beginnings(text: str) -> set[str]:
    return {word[:SUBJECT_LETTERS] for word in fold(text).split()}
