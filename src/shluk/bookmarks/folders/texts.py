"""What a link says about its topic: title, note, headings, page text and address."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from shluk.arrays import Sparse, count_matrix
from shluk.bookmarks.records import Bookmark, FolderPath
from shluk.bookmarks.settings import TopicSettings
from shluk.fetch.records import Page
from shluk.text.addresses import address_words
from shluk.text.clean import printable
from shluk.text.languages import detect_language, language_code, main_language
from shluk.text.words import content_words, lemma, stem

TITLE_CHARACTERS = 300
NOTE_CHARACTERS = 4000
# Up to this length a text says so little that the words of its address are added.
SHORT_TEXT_CHARACTERS = 50
# The collection's main language is judged by this many links, and each link's by its opening.
_LANGUAGE_SAMPLE = 200
_LANGUAGE_CHARACTERS = 160


@dataclass(frozen=True, slots=True)
class LinkText:
    # Titles, tags and headings.
    headings: str
    body: str
    # The words of the address.
    address: str
    lang: str = ""

    @property
    def summary(self) -> str:
        """What the encoder reads. The address is added only where there is little else."""
        text = self.body if self.body.startswith(self.headings) else f"{self.headings}\n{self.body}"
        if len(text) <= SHORT_TEXT_CHARACTERS:
            text = f"{text}\n{self.address}"
        return text.strip()


def link_text(bookmark: Bookmark, page: Page) -> LinkText:
    saved_title = "" if bookmark.title == bookmark.url else bookmark.title[:TITLE_CHARACTERS]
    headings = _without_repeats([saved_title, page.title, ", ".join(bookmark.tags), page.headings])
    body = f"{bookmark.note[:NOTE_CHARACTERS]} {page.text}".strip()
    return LinkText(
        headings=printable(". ".join(headings)),
        body=printable(body),
        address=" ".join(address_words(bookmark.url)),
        lang=language_code(bookmark.lang),
    )


def _without_repeats(parts: Iterable[str]) -> list[str]:
    """Each part once, unless it is empty or lies within another."""
    distinct = [part for part in dict.fromkeys(parts) if part]
    return [
        part for part in distinct if not any(part != other and part in other for other in distinct)
    ]


def term(word: str, lang: str) -> str:
    """A word's stem, or its lemma in Czech, which has too many forms for a stemmer."""
    return lemma(word.lower(), lang).lower() if lang == "cs" else stem(word.lower(), lang)


def term_counts(texts: Sequence[LinkText], settings: TopicSettings) -> tuple[Sparse, list[str]]:
    """Links by terms, and those terms. A word of a heading or of the address counts several times."""
    return count_matrix(
        _terms(text.headings, text.lang) * settings.heading_weight
        + _terms(text.address, text.lang) * settings.address_weight
        + _terms(text.body, text.lang)
        for text in texts
    )


def _terms(text: str, lang: str) -> list[str]:
    return [term(word, lang) for word in content_words(text, lang)]


def with_languages(texts: Sequence[LinkText]) -> list[LinkText]:
    """The texts, each with a language. Titles are short, so the collection's main one is the hint."""
    unknown = sorted(text.summary for text in texts if not text.lang and text.summary)
    sample = unknown[:: len(unknown) // _LANGUAGE_SAMPLE + 1]
    hint = main_language(map(detect_language, sample))

    def detected(text: LinkText) -> LinkText:
        return replace(text, lang=detect_language(text.summary[:_LANGUAGE_CHARACTERS], hint))

    return [text if text.lang else detected(text) for text in texts]


def link_texts(links: Mapping[int, Bookmark], pages: Sequence[Page]) -> dict[int, LinkText]:
    """Each link's text by its position, in an order that does not depend on the input's."""

    def canonical_key(position: int) -> tuple[str, str, FolderPath]:
        link = links[position]
        return link.url, link.title, link.folder

    order = sorted(links, key=canonical_key)
    texts = with_languages([link_text(links[position], pages[position]) for position in order])
    return dict(zip(order, texts, strict=True))
