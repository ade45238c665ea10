"""What a source repeats in item after item: templates, bylines, footers and labels in headlines.

They are learned from the items at hand. Left in, they would join unrelated articles and name them.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from shluk.stories.records import Article

LEAST_ITEMS = 3
LEAST_SHARE = 2 / 3
# Enough items to learn from, however many there are.
SAMPLE = 40
MOST_PHRASES = 60
# The names, numbers and addresses that a template may hold between two of its own phrases.
MOST_SLOTS = 6
# With fewer items, "Crete earthquake: " before each may well be their subject.
LEAST_ITEMS_FOR_PREFIX = 8
# One text of this length from several publishers is a news agency's, not a template.
WIRE_WORDS = 8
# One-line texts hold no control characters, so these can stand for an item's own values.
_TITLE, _SOURCE = "\x01", "\x02"
_PLAIN_WORD = re.compile(r"[^\W\d_]+[.,]?")
_LABEL_EDGE = re.compile(r"\s[-–—|•·]\s|[:\]]\s")


@dataclass(frozen=True, order=True)
class _Phrase:
    """One or two words of a template, by their shapes, counted from an end of the text."""

    at_end: bool
    shapes: tuple[str, ...]


def without_boilerplate(articles: Sequence[Article]) -> list[Article]:
    """Texts lose their template. Titles stay whole, with their repeated part noted as `label`."""
    result = _without_template(articles)
    by_source = defaultdict(list)
    for position, article in enumerate(articles):
        by_source[article.source].append(position)
    for positions in by_source.values():
        own = _with_labels([result[n] for n in positions])
        # An aggregator has a template of its own, and so may each publisher within it.
        own = _without_template(own) if len(by_source) > 1 else own
        for position, article in zip(positions, own, strict=True):
            result[position] = article
    return result


def _sample(articles: Sequence[Article]) -> list[Article]:
    """Articles with different titles, chosen whatever the order of the input."""
    distinct = {a.title: a for a in sorted(articles, key=lambda a: (a.title, a.text)) if a.title}
    return list(distinct.values())[:: len(distinct) // SAMPLE + 1]


def _is_usual(count: int, total: int) -> bool:
    return count >= max(LEAST_ITEMS, LEAST_SHARE * total)


def _without_template(articles: Sequence[Article]) -> list[Article]:
    sample = _sample([article for article in articles if article.text])
    template = _template_of(sample)
    repeated = " ".join(shape for phrase in template for shape in phrase.shapes)
    # A mere "(…)" is no evidence to begin with.
    if not re.search(r"[^\W\d_]{2}|://|\x02", repeated) or _is_subject(sample, repeated):
        return list(articles)
    # An untitled item that is all template still needs its text.
    return [
        replace(a, text=text) if (text := _stripped(a, template)) or a.title else a
        for a in articles
    ]


def _template_of(sample: Sequence[Article]) -> list[_Phrase]:
    """The phrases that most texts start or end with, from the outside in."""
    texts, template = [_words(article) for article in sample], list[_Phrase]()
    while len(template) < MOST_PHRASES:
        depths = defaultdict(list)
        for words in texts:
            for at_end in (False, True):
                begun = any(phrase.at_end == at_end for phrase in template)
                for phrase, depth in dict(reversed(list(_phrases(words, at_end, begun)))).items():
                    depths[phrase].append(depth)
        usual = [phrase for phrase, found in depths.items() if _is_usual(len(found), len(texts))]
        if not usual:
            break
        outermost = min(usual, key=lambda p: (sum(depths[p]) / len(depths[p]), -len(p.shapes), p))
        template.append(outermost)
        texts = [_peeled(words, outermost) for words in texts]
    return template


def _phrases(words: Sequence[str], at_end: bool, begun: bool) -> Iterator[tuple[_Phrase, int]]:
    """What could be the next phrase of a template, each with the number of slots before it."""
    edge = words[: -MOST_SLOTS - 3 : -1] if at_end else words[: MOST_SLOTS + 2]
    shapes = [_shape(word) for word in edge]
    # Many a text starts with "The" or with its title, and that alone makes no template.
    if edge and (
        begun or len(words) == 1 or not (_PLAIN_WORD.fullmatch(edge[0]) or edge[0] == _TITLE)
    ):
        yield _Phrase(at_end, (shapes[0],)), 0
    for depth in range(len(edge) - 1):
        yield _Phrase(at_end, tuple(shapes[depth : depth + 2])), depth
        if not _is_slot(edge[depth]):
            break


def _peeled(words: list[str], phrase: _Phrase) -> list[str]:
    for found, depth in _phrases(words, phrase.at_end, begun=True):
        if found == phrase:
            length = depth + len(phrase.shapes)
            return words[:-length] if phrase.at_end else words[length:]
    return words


def _stripped(article: Article, template: Sequence[_Phrase]) -> str:
    words = rest = _words(article)
    start = 0
    for phrase in template:
        peeled = _peeled(rest, phrase)
        start += 0 if phrase.at_end else len(rest) - len(peeled)
        rest = peeled
    end = start + len(rest)
    if 0 < start < end and _is_mid_sentence(words[start - 1], words[start]):
        while start and not _ends_clause(words[start - 1]):
            start -= 1
    return (
        " ".join(words[start:end]).replace(_TITLE, article.title).replace(_SOURCE, article.source)
    )


def _is_mid_sentence(word: str, following: str) -> bool:
    """An opening that runs on into an item's own words belongs to them."""
    return not _ends_clause(word) and (word.islower() or following.islower())


def _ends_clause(word: str) -> bool:
    return not word.rstrip(",")[-1:].isalnum() or "://" in word


def _is_subject(sample: Sequence[Article], repeated: str) -> bool:
    """Reports of one event may all read alike. Then their headlines have those words too."""
    texts = Counter(article.text for article in sample)
    text, copies = texts.most_common(1)[0]
    publishers = {article.source for article in sample if article.text == text}
    if _is_usual(copies, len(sample)) and len(publishers) > 1 and len(text.split()) >= WIRE_WORDS:
        return True
    words = _stems(repeated)
    shared = (len(words & _stems(article.own_title)) for article in _with_labels(sample))
    return bool(words) and 2 * sum(count >= min(2, len(words)) for count in shared) >= len(sample)


def _stems(text: str) -> set[str]:
    return {word[:5] for word in re.findall(r"[^\W\d_]{4,}", text.casefold())}


def _words(article: Article) -> list[str]:
    text = article.text
    for value, mark in ((article.title, _TITLE), (article.source, _SOURCE)):
        text = text.replace(value, mark) if value else text
    return text.split()


def _shape(word: str) -> str:
    return "://" if "://" in word else re.sub(r"\d+", "0", word.casefold())


def _is_slot(word: str) -> bool:
    """Whether a template could fill this in: a name, a number, an address or a handle."""
    first_letter = next(filter(str.isalpha, word), "")
    return not first_letter or first_letter.isupper() or bool(re.search(r"[/@]", word))


def _with_labels(articles: Sequence[Article]) -> list[Article]:
    """For the articles of one source."""
    titles = [article.title for article in _sample(articles)]
    suffixes, prefixes = Counter[str](), Counter[str]()
    for title in titles:
        for edge in _LABEL_EDGE.finditer(title):
            suffixes[title[edge.start() :]] += edge[0][0] == " "
            prefixes[title[: edge.end()]] += 1
    labels = [label for label, count in suffixes.items() if _is_usual(count, len(titles))]
    labels += [
        label
        for label, count in prefixes.items()
        if count == len(titles) >= (LEAST_ITEMS if label[0] == "[" else LEAST_ITEMS_FOR_PREFIX)
    ]
    label = max(labels, key=lambda each: (len(each), each), default="")
    return [
        replace(a, label=label)
        if label and (a.title.endswith(label) or a.title.startswith(label))
        else a
        for a in articles
    ]
