"""The packaged topics that folders are named after."""

from dataclasses import dataclass

import numpy as np

from shluk.arrays import Array
from shluk.bookmarks.folders.phrases import PhraseKey, phrase_key
from shluk.bookmarks.folders.texts import topic_vocabulary


@dataclass(frozen=True)
class Topics:
    """The packaged topics for one language, with an entry for each."""

    names: list[str]
    keys: list[PhraseKey]
    # The position of the broad topic that each belongs under. A broad one is its own parent.
    parents: Array
    # False where the vocabulary lacks the language, so that the names are English.
    translated: bool


def packaged_topics(lang: str) -> Topics:
    vocabulary = topic_vocabulary()
    translated = lang in vocabulary[0]
    english = [topic["en"] for topic in vocabulary]
    names = [topic[lang] for topic in vocabulary] if translated else english
    return Topics(
        names=names,
        keys=[phrase_key(name, lang) for name in names],
        parents=np.array([english.index(topic["parent"]) for topic in vocabulary]),
        translated=translated,
    )


def topic_descriptions() -> list[str]:
    """What the encoder reads of each topic."""
    return [f"{topic['en']}: {topic['hints']}" for topic in topic_vocabulary()]
