"""Naming folders as a person would: from packaged topics and the links' own phrases."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from shluk.arrays import Array, unit_rows
from shluk.label.phrases import Phrase, folder_phrases, phrase_key
from shluk.records import UNSORTED
from shluk.text.links import LinkText, topic_descriptions, topic_vocabulary

Encode = Callable[[Sequence[str]], Array]
# A phrase from the links must be in this share of them to rival a packaged name.
LEAST_SUPPORT = 0.3
SUPPORT_WEIGHT = 0.35
PACKAGED_BONUS = 0.14
# A second choice may be this much worse, before the first is narrowed with a word instead.
SECOND_CHOICE = 0.1
TOPIC_CHOICES = 4


@dataclass(frozen=True)
class Option:
    score: float
    name: str


def topic_vectors(encode: Encode) -> Array:
    described = encode(topic_descriptions()).astype(np.float32)
    return unit_rows(described - described.mean(axis=0))


def name_options(
    folders: Sequence[Sequence[LinkText]], centres: Array | None, lang: str, encode: Encode | None
) -> list[tuple[list[Option], list[Phrase]]]:
    """Each folder's possible names, best first, and the phrases that could narrow one."""
    phrases = folder_phrases(folders, lang)
    if centres is None or encode is None:
        return [([Option(p.support, p.text) for p in found], found) for found in phrases]
    vocabulary = topic_vocabulary()
    packaged = [topic.get(lang, topic["en"]) for topic in vocabulary]
    texts = list(
        dict.fromkeys([*packaged, *(phrase.text for found in phrases for phrase in found)])
    )
    raw = encode(texts).astype(np.float32)
    vectors = dict(zip(texts, unit_rows(raw - raw[: len(set(packaged))].mean(axis=0)), strict=True))
    topics = (topic_vectors(encode) + np.stack([vectors[name] for name in packaged])) / 2
    keys = [phrase_key(name, lang) for name in packaged]
    # Where the vocabulary lacks the language, its English names are the last resort.
    bonus = PACKAGED_BONUS if lang in vocabulary[0] else -1
    result = []
    for centre, found in zip(centres, phrases, strict=True):
        support = {phrase.key: phrase.support for phrase in found}
        fit = (
            topics @ centre
            + bonus
            + SUPPORT_WEIGHT * np.array([support.get(key, 0) for key in keys])
        )
        options = [
            Option(float(fit[n]), packaged[n])
            for n in np.argsort(-fit, kind="stable")[:TOPIC_CHOICES]
        ]
        options += [
            Option(
                float(vectors[phrase.text] @ centre)
                + SUPPORT_WEIGHT * phrase.support
                - 0.15 * (phrase.support < LEAST_SUPPORT),
                phrase.text,
            )
            for phrase in found
            if phrase.key not in keys or bonus < 0
        ]
        result.append(
            (sorted(options, key=lambda option: (-round(option.score, 4), option.name)), found)
        )
    return result


def distinct_names(
    choices: Sequence[tuple[list[Option], list[Phrase]]], lang: str, taken: Sequence[str] = ()
) -> list[str]:
    """A name for each of some sibling folders. The surest folder chooses first."""
    used = {phrase_key(name, lang) or (name,) for name in [*taken, *UNSORTED]}
    names = [""] * len(choices)
    for number in sorted(
        range(len(choices)), key=lambda n: -max((o.score for o in choices[n][0]), default=-9)
    ):
        options, phrases = choices[number]
        best = options[0] if options else Option(0, "Links")
        own = set(phrase_key(best.name, lang))
        narrowed = [
            f"{best.name}: {phrase.text}"
            for phrase in phrases
            if own.isdisjoint(phrase.key) and len(f"{best.name} {phrase.text}".split()) <= 3
        ]
        close = [option.name for option in options if option.score >= best.score - SECOND_CHOICE]
        for name in [*close, *narrowed, *(option.name for option in options), best.name]:
            if phrase_key(name, lang) not in used:
                used.add(phrase_key(name, lang))
                break
        else:
            stem = " ".join(best.name.split()[:2])
            name = next(
                f"{stem} {n}"
                for n in range(2, len(names) + len(taken) + 3)
                if f"{stem} {n}" not in [*names, *taken]
            )
        names[number] = name
    return names
