"""Fit the model that tells a name from a common word by its spelling.

python -m benchmarks.fit_proper DATA

It needs no labels: within a sentence, a capital shows a name. A German word counts as a name if other
languages have it as one, and as a common noun if it often follows an article.
"""

import re
import sys
from collections import Counter
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks import datasets, fortnights
from shluk.arrays import count_matrix
from shluk.text import proper

GERMAN_ARTICLE = re.compile(
    r"d(er|ie|as|en|em|es)|[ks]?ein(e[mnrs]?)?|ihre[mnrs]?|[ia]m|zu[mr]|\d+"
)
GERMAN_ADJECTIVE = re.compile(r"[a-zäöü]+(ig|isch|lich|eu|ß|ll|ter|rer|hr|ei|nd)e[mnrs]?")
AFTER_ARTICLE_SHARE = 0.2
# A capitalised word that the model has never seen is more often a name than other unseen words are.
NAME_WEIGHT = 4
WORD_AFTER_ANOTHER = re.compile(r"(\w+) (?=([^\W\d_]{2,})\b)")


def texts(data):
    news = [*datasets.stream(data), *datasets.more(data, "headlines_2023")]
    news += datasets.more(data, "czech_2021") + datasets.more(data, "slavic_affairs")
    news += datasets.part(datasets.translations(data, "wmt_newstest", short=False), "adapter")
    for row in news:
        if not fortnights.is_held_out(datasets.day_of(row)):
            yield from ((row[key][:3000], row["lang"]) for key in ("title", "text"))


def counted(data):
    """By language and word: its uses within a sentence, those with a capital, and those after an article."""
    uses, capitals, after_article = Counter(), Counter(), Counter()
    for text, lang in texts(data):
        if lang != "de" and proper.is_title_case(text):
            continue
        for before, word in WORD_AFTER_ANOTHER.findall(text):
            key = lang, word.lower()
            uses[key] += 1
            capitals[key] += word[0].isupper()
            if lang == "de" and (
                GERMAN_ARTICLE.fullmatch(before.lower()) or GERMAN_ADJECTIVE.fullmatch(before)
            ):
                after_article[key] += 1
    return uses, capitals, after_article


def examples(data):
    """Triples of a language with a word, whether that is a name, and how much it counts."""
    uses, capitals, after_article = counted(data)
    abroad = Counter()
    for (lang, word), count in uses.items():
        if lang != "de":
            abroad[word] += 2 * capitals[lang, word] - count
    for key, count in uses.items():
        lang, word = key
        is_name = capitals[key] > 0.7 * count
        if lang == "de" and is_name:
            is_name = abroad[word] > count / 20
            if not is_name and after_article[key] < AFTER_ARTICLE_SHARE * count:
                if count < 5 or after_article[key] > count / 20:
                    continue
                is_name = True
        yield key, is_name, min(count, 100) ** 0.5 * (NAME_WEIGHT if is_name else 1)


def fitted(data):
    keys, answers, weights = zip(*examples(data), strict=True)
    buckets = (proper.spelling_buckets(word, lang) for lang, word in keys)
    table = count_matrix(buckets, range(2**proper.HASH_BITS))[0]
    model = LogisticRegression(C=2, fit_intercept=False, solver="liblinear", random_state=0)
    # Rounded, the weights compress to a third.
    return (np.round(model.fit(table, answers, weights).coef_[0] * 8) / 8).astype(np.float16)


if __name__ == "__main__":
    np.savez_compressed(proper.SHIPPED_SPELLINGS, weights=fitted(Path(sys.argv[1])))
