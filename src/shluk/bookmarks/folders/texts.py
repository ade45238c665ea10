"""What a link says about its topic: title, note, headings, page text and address."""

import csv
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

from shluk.arrays import Sparse, count_matrix
from shluk.bookmarks.records import Bookmark
from shluk.bookmarks.settings import TopicSettings
from shluk.fetch.records import Page
from shluk.paths import PACKAGED
from shluk.text.addresses import address_words
from shluk.text.clean import printable
from shluk.text.languages import detect_language, language_code, main_language
from shluk.text.words import content_words, lemma, stem

NOTE_CHARACTERS = 4000


@dataclass(frozen=True, slots=True)
class LinkText:
    # Titles, tags and headings.
    headings: str
    body: str
    address: str
    lang: str = ""

    @property
    def summary(self) -> str:
        """What the encoder reads. The address speaks only where little else does."""
        text = self.body if self.body.startswith(self.headings) else f"{self.headings}\n{self.body}"
        return (text if len(text) > 50 else f"{text}\n{self.address}").strip()


def link_text(bookmark: Bookmark, page: Page) -> LinkText:
    saved = "" if bookmark.title == bookmark.url else bookmark.title[:300]
    parts = dict.fromkeys([saved, page.title, ", ".join(bookmark.tags), page.headings])
    distinct = [
        part
        for part in parts
        if part and not any(part != other and part in other for other in parts)
    ]
    body = f"{bookmark.note[:NOTE_CHARACTERS]} {page.text}".strip()
    address, lang = " ".join(address_words(bookmark.url)), language_code(bookmark.lang)
    return LinkText(printable(". ".join(distinct)), printable(body), address, lang)


def term(word: str, lang: str) -> str:
    """Czech has too many forms for a stemmer, so it is lemmatised."""
    return lemma(word.lower(), lang).lower() if lang == "cs" else stem(word.lower(), lang)


def term_counts(texts: Sequence[LinkText], settings: TopicSettings) -> tuple[Sparse, list[str]]:
    """Links by terms. A word of a heading or of the address counts several times."""

    def terms(text: LinkText) -> list[str]:
        parts = (
            (text.headings, settings.heading_weight),
            (text.address, settings.address_weight),
            (text.body, 1),
        )
        return [
            found
            for part, weight in parts
            for found in [term(word, text.lang) for word in content_words(part, text.lang)] * weight
        ]

    return count_matrix(map(terms, texts))


@cache
def topic_vocabulary() -> list[dict[str, str]]:
    """The packaged folder names: a row for each topic, its name by language, `parent` and `hints`."""
    with (PACKAGED / "topics.tsv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def topic_descriptions() -> list[str]:
    return [f"{topic['en']}: {topic['hints']}" for topic in topic_vocabulary()]


_LANGUAGE_SAMPLE = 200


def with_languages(texts: Sequence[LinkText]) -> list[LinkText]:
    """Titles are short, so the collection's main language is the hint for each."""
    unknown = sorted(text.summary for text in texts if not text.lang and text.summary)
    main = main_language(map(detect_language, unknown[:: len(unknown) // _LANGUAGE_SAMPLE + 1]))
    return [t if t.lang else replace(t, lang=detect_language(t.summary[:160], main)) for t in texts]


def link_texts(links: Mapping[int, Bookmark], pages: Sequence[Page]) -> dict[int, LinkText]:
    """Each link's text by its position, in an order that does not depend on the input's."""
    order = sorted(links, key=lambda n: (links[n].url, links[n].title, links[n].folder))
    texts = with_languages([link_text(links[n], pages[n]) for n in order])
    return dict(zip(order, texts, strict=True))
