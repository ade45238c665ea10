"""What a source repeats in item after item: templates, bylines, footers and labels in headlines.

They are learned from the items at hand. Left in, they would join unrelated articles and name them.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce

from shluk.buckets import by_key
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
# Words that agree in this many first letters count as one word, differently inflected.
_STEM_LETTERS = 5
# A headline repeats a phrase if it has this many of its words.
_LEAST_SHARED_STEMS = 2
# One-line texts hold no control characters, so these can stand for an item's own values.
_TITLE, _SOURCE = "\x01", "\x02"
_PLAIN_WORD = re.compile(r"[^\W\d_]+[.,]?")
# A word, an address or the source's name. A mere "(…)" is no evidence of a template.
_EVIDENCE = re.compile(rf"[^\W\d_]{{2}}|://|{_SOURCE}")
_LABEL_EDGE = re.compile(r"\s[-–—|•·]\s|[:\]]\s")


@dataclass(frozen=True, order=True)
class _Phrase:
    """One or two words of a template, by their shapes, counted from an end of the text."""

    at_end: bool
    shapes: tuple[str, ...]


def without_boilerplate(articles: Sequence[Article]) -> list[Article]:
    """Texts lose their template. Titles stay whole, with their repeated part noted as `label`."""
    result = _without_template(articles)
    by_source = by_key((article.source, position) for position, article in enumerate(articles))
    for positions in by_source.values():
        of_source = _with_labels([result[position] for position in positions])
        # An aggregator has a template of its own, and so may each publisher within it.
        if len(by_source) > 1:
            of_source = _without_template(of_source)
        for position, article in zip(positions, of_source, strict=True):
            result[position] = article
    return result


def _sample(articles: Sequence[Article]) -> list[Article]:
    """Articles with different titles, chosen whatever the order of the input."""
    ordered = sorted(articles, key=lambda article: (article.title, article.text))
    by_title = {article.title: article for article in ordered if article.title}
    step = len(by_title) // SAMPLE + 1
    return list(by_title.values())[::step]


def _is_usual(count: int, total: int) -> bool:
    return count >= max(LEAST_ITEMS, LEAST_SHARE * total)


def _without_template(articles: Sequence[Article]) -> list[Article]:
    sample = _sample([article for article in articles if article.text])
    template = _template_of(sample)
    repeated = " ".join(shape for phrase in template for shape in phrase.shapes)
    if not _EVIDENCE.search(repeated) or _is_wire_copy(sample) or _is_subject(sample, repeated):
        return list(articles)
    # Where all that varies is a user's name or a count, that is part of the template too.
    has_slot = _is_usual(sum(_is_filled_in(one, template) for one in sample), len(sample))
    result = []
    for article in articles:
        is_template = has_slot and _is_filled_in(article, template)
        text = "" if is_template else _stripped(article, template)
        # An untitled item that is all template still needs its text.
        result.append(replace(article, text=text) if text or article.title else article)
    return result


def _template_of(sample: Sequence[Article]) -> list[_Phrase]:
    """The phrases that most texts start or end with, from the outside in."""
    texts = [_words(article) for article in sample]
    template: list[_Phrase] = []
    while len(template) < MOST_PHRASES:
        phrase = _next_phrase(texts, template)
        if phrase is None:
            break
        template.append(phrase)
        texts = [_peeled(words, phrase) for words in texts]
    return template


def _next_phrase(texts: Sequence[list[str]], template: Sequence[_Phrase]) -> _Phrase | None:
    """The outermost phrase that most texts have, once `template` has been taken off them."""
    depths = defaultdict(list)
    for at_end in (False, True):
        begun = any(phrase.at_end == at_end for phrase in template)
        for words in texts:
            least_depths: dict[_Phrase, int] = {}
            for phrase, depth in _phrases(words, at_end, begun):
                least_depths.setdefault(phrase, depth)
            for phrase, depth in least_depths.items():
                depths[phrase].append(depth)

    def outer_then_longer(phrase: _Phrase) -> tuple[float, int, _Phrase]:
        mean_depth = sum(depths[phrase]) / len(depths[phrase])
        return mean_depth, -len(phrase.shapes), phrase

    usual = [phrase for phrase in depths if _is_usual(len(depths[phrase]), len(texts))]
    return min(usual, key=outer_then_longer, default=None)


def _phrases(words: Sequence[str], at_end: bool, begun: bool) -> Iterator[tuple[_Phrase, int]]:
    """What could be the next phrase of a template, each with the number of slots before it."""
    if not words:
        return
    reach = MOST_SLOTS + 2  # the slots, and a phrase of two words behind them
    edge = words[-reach:][::-1] if at_end else words[:reach]
    shapes = [_shape(word) for word in edge]
    # Many a text starts with "The" or with its title, and that alone makes no template.
    if begun or len(words) == 1 or not (_PLAIN_WORD.fullmatch(edge[0]) or edge[0] == _TITLE):
        yield _Phrase(at_end, (shapes[0],)), 0
    for depth in range(len(edge) - 1):
        yield _Phrase(at_end, tuple(shapes[depth : depth + 2])), depth
        if not _is_slot(edge[depth]):
            break


def _peeled(words: list[str], phrase: _Phrase) -> list[str]:
    """The words without this phrase and the slots outside it."""
    for candidate, depth in _phrases(words, phrase.at_end, begun=True):
        if candidate == phrase:
            length = depth + len(phrase.shapes)
            return words[:-length] if phrase.at_end else words[length:]
    return words


def _stripped(article: Article, template: Sequence[_Phrase]) -> str:
    """The article's text without the template."""
    words = rest = _words(article)
    start = 0
    for phrase in template:
        peeled = _peeled(rest, phrase)
        if not phrase.at_end:
            start += len(rest) - len(peeled)
        rest = peeled
    end = start + len(rest)
    # An opening that runs on into an item's own words belongs to them.
    if 0 < start < end and _is_mid_sentence(words[start - 1], words[start]):
        while start and not _ends_clause(words[start - 1]):
            start -= 1
    text = " ".join(words[start:end])
    return text.replace(_TITLE, article.title).replace(_SOURCE, article.source)


def _is_mid_sentence(word: str, following: str) -> bool:
    return not _ends_clause(word) and (word.islower() or following.islower())


def _ends_clause(word: str) -> bool:
    return not word.rstrip(",")[-1:].isalnum() or "://" in word


def _is_wire_copy(sample: Sequence[Article]) -> bool:
    """Whether most articles are one news agency's text, which several publishers carry."""
    text, copies = Counter(article.text for article in sample).most_common(1)[0]
    publishers = {article.source for article in sample if article.text == text}
    is_long = len(text.split()) >= WIRE_WORDS
    return _is_usual(copies, len(sample)) and len(publishers) > 1 and is_long


def _is_subject(sample: Sequence[Article], repeated: str) -> bool:
    """Whether half of the headlines have the repeated words too, as reports of one event do."""
    stems = stems_in(repeated)
    if not stems:
        return False
    needed = min(_LEAST_SHARED_STEMS, len(stems))
    headlines = [article.plain_title for article in _with_labels(sample)]
    repeating = sum(len(stems & stems_in(headline)) >= needed for headline in headlines)
    return 2 * repeating >= len(sample)


def stems_in(text: str) -> set[str]:
    return {word[:_STEM_LETTERS] for word in re.findall(r"[^\W\d_]{4,}", text.casefold())}


def _words(article: Article) -> list[str]:
    """The words of its text, with marks in place of its own title and source."""
    text = article.text
    for value, mark in ((article.title, _TITLE), (article.source, _SOURCE)):
        if value:
            text = text.replace(value, mark)
    return text.split()


def _shape(word: str) -> str:
    """The word in a form in which all addresses are alike, and so are all numbers."""
    return "://" if "://" in word else re.sub(r"\d+", "0", word.casefold())


def _is_slot(word: str) -> bool:
    """Whether a template could fill this in: a name, a number, an address or a handle."""
    first_letter = next(filter(str.isalpha, word), "")
    return not first_letter or first_letter.isupper() or bool(re.search(r"[/@]", word))


def _is_filled_in(article: Article, template: Sequence[_Phrase]) -> bool:
    """Whether its text is the template, with nothing of its own but what a slot holds."""
    words = _words(article)
    rest = reduce(_peeled, template, words)
    is_slots = len(rest) <= 1 or (len(rest) <= MOST_SLOTS and all(map(_is_slot, rest)))
    return is_slots and len(rest) < len(words)


def _with_labels(articles: Sequence[Article]) -> list[Article]:
    """The articles of one source, with its label noted on those whose titles have it."""
    label = _label_of([article.title for article in _sample(articles)])
    if not label:
        return list(articles)
    return [
        replace(article, label=label)
        if article.title.endswith(label) or article.title.startswith(label)
        else article
        for article in articles
    ]


def _label_of(titles: Sequence[str]) -> str:
    """The longest ending that most titles have, or beginning that all have."""
    suffixes: Counter[str] = Counter()
    prefixes: Counter[str] = Counter()
    for title in titles:
        for edge in _LABEL_EDGE.finditer(title):
            prefixes[title[: edge.end()]] += 1
            if edge[0].startswith(" "):  # a colon or a bracket only ever ends a prefix
                suffixes[title[edge.start() :]] += 1
    labels = [suffix for suffix, count in suffixes.items() if _is_usual(count, len(titles))]
    for prefix, count in prefixes.items():
        least = LEAST_ITEMS if prefix.startswith("[") else LEAST_ITEMS_FOR_PREFIX
        if count == len(titles) and count >= least:
            labels.append(prefix)
    return max(labels, key=lambda label: (len(label), label), default="")
