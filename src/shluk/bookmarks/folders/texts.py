"""What a link says about its topic: title, note, address, and its page's description, headings and text."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from shluk.arrays import Sparse, count_matrix
from shluk.bookmarks.folders.shared_words import (
    rare_words,
    without_asides,
    without_labels,
    without_shared,
)
from shluk.bookmarks.folders.sites import (
    NOTHING_KNOWN,
    Known,
    known_of,
    telling_title,
    without_account,
)
from shluk.bookmarks.records import Bookmark, FolderPath
from shluk.bookmarks.settings import TopicSettings
from shluk.fetch.records import Page
from shluk.text.addresses import address_words, site_of
from shluk.text.clean import printable
from shluk.text.languages import detect_language, language_code, main_language
from shluk.text.words import content_words, lemma, stem

TITLE_CHARACTERS = 300
NOTE_CHARACTERS = 4000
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
    site: str = ""
    # The owner's folder, unless the link was loose.
    folder: FolderPath = ()
    known: Known = NOTHING_KNOWN

    @property
    def summary(self) -> str:
        """Its own words, or else those of its address."""
        text = self.body if self.body.startswith(self.headings) else f"{self.headings}\n{self.body}"
        return text.strip() or self.address

    @property
    def has_words(self) -> bool:
        return any(map(str.isalpha, self.summary + self.known.description))

    @property
    def prompt(self) -> str:
        """What the encoder reads. The first word turns its attention from the wording to the subject."""
        has_more = self.address not in ("", self.summary)
        text = f"{self.summary} ({self.address})" if has_more else self.summary
        return topic_prompt(". ".join(filter(None, [self.known.description, text])))


def topic_prompt(text: str) -> str:
    return f"Topic: {text}"


def texts_of(bookmarks: Sequence[Bookmark], pages: Sequence[Page]) -> list[LinkText]:
    """Each link's text, without what many of them share, and as yet without a detected language."""
    sites = [site_of(bookmark.url) for bookmark in bookmarks]
    saved = ["" if link.title == link.url else link.title[:TITLE_CHARACTERS] for link in bookmarks]
    urls = [bookmark.url for bookmark in bookmarks]
    known = [
        known_of(url, title or page.title)
        for url, title, page in zip(urls, saved, pages, strict=True)
    ]
    titles = without_asides(list(map(telling_title, urls, without_labels(saved, sites), known)))
    page_titles = without_labels([page.title for page in pages], sites)
    page_titles = list(map(telling_title, urls, page_titles, known))
    notes = without_asides([bookmark.note[:NOTE_CHARACTERS] for bookmark in bookmarks])
    descriptions = without_shared([page.description for page in pages])
    addresses = rare_words(list(map(_telling_words, urls, known)))
    texts = []
    for n, (bookmark, page) in enumerate(zip(bookmarks, pages, strict=True)):
        headings = [titles[n], page_titles[n], ", ".join(bookmark.tags), page.headings]
        body = [notes[n], descriptions[n], page.text.removeprefix(descriptions[n]).strip()]
        texts.append(
            LinkText(
                headings=printable(". ".join(_without_repeats(headings))),
                body=printable(" ".join(filter(None, body))),
                address=addresses[n],
                lang=language_code(bookmark.lang),
                site=sites[n],
                folder=bookmark.own_folder,
                known=known[n],
            )
        )
    return texts


def _telling_words(url: str, known: Known) -> list[str]:
    """Those of the address, without the name of a site that is known."""
    if known.description:
        return []
    words = address_words(without_account(url, url))
    of_host = address_words(f"http://{site_of(url)}") if known.topic else []
    return [word for word in words if word not in of_host]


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


def language_of_names(texts: Sequence[LinkText], langs: Sequence[str]) -> str:
    """Folders are named in the reader's first language, or else in the links' main one."""
    return langs[0] if langs else main_language(text.lang for text in texts)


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
    texts = with_languages(texts_of([links[n] for n in order], [pages[n] for n in order]))
    return dict(zip(order, texts, strict=True))
