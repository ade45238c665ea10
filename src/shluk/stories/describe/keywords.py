"""The names and words that a story's articles have in common."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from shluk.stories.records import Article
from shluk.text.names import name_key
from shluk.text.words import content_words, function_words, stem

MOST = 6
READ_CHARACTERS = 400
# These capitalise every noun, so a capital alone shows no name.
_CAPITAL_NOUNS = ("de", "lb")
_CAPITAL = "A-ZÀ-ÖØ-ÞĀ-žΑ-ΩЀ-Я"
_RUN = re.compile(rf"(?<![^\W\d_])[{_CAPITAL}][^\W\d_]+(?: [{_CAPITAL}][^\W\d_]+)*")


def capitalised(article: Article) -> dict[tuple[str, ...], tuple[str, bool]]:
    """Each run of capitalised words by its keys: its spelling, and whether it is surely a name."""
    common, found = function_words(article.lang), {}
    title_case = article.own_title.istitle() or _mostly_capitals(article.own_title)
    for text, doubtful in (
        (article.own_title, title_case),
        (article.text[:READ_CHARACTERS], False),
    ):
        doubtful = doubtful or article.lang in _CAPITAL_NOUNS
        for run in _RUN.finditer(text):
            words = [
                word for word in run[0].split() if word[0].isupper() and word.lower() not in common
            ]
            opens = text[max(run.start() - 3, 0) : run.start()].rstrip(" \"„“«'‘")[-1:] in ".!?:|"
            sure = not doubtful and (not opens or " " in run[0])
            whole = (
                0 < len(words) <= 3
                and (len(words) == 1 or not doubtful)
                and " ".join(words) in run[0]
            )
            for name in [words] if whole else [[word] for word in words]:
                key = tuple(map(name_key, name))
                if sure or key not in found:
                    found[key] = (" ".join(name), sure)
    for entity in article.entities:
        found[tuple(map(name_key, entity.name.split()))] = (entity.name, True)
    return found


class Names:
    """The names in one story."""

    def __init__(self, articles: Sequence[Article]) -> None:
        self.articles = articles
        self.runs = [capitalised(article) for article in articles]
        self.keys = [{key for run in runs for key in run} for runs in self.runs]
        langs, self.proper = defaultdict(set), set[str]()
        for article, runs in zip(articles, self.runs, strict=True):
            for run, (_, sure) in runs.items():
                for key in run:
                    langs[key].add(article.lang)
                if sure:
                    self.proper.update(run)
        self.proper.update(key for key, found in langs.items() if len(found) > 1)

    def shared(self, one: int, other: int) -> tuple[str, ...]:
        both = self.keys[one] & self.keys[other] & self.proper
        runs = [(run, name) for run, (name, _) in self.runs[one].items() if run and run[-1] in both]
        return _without_overlap(sorted(runs, key=lambda each: -len(each[0])))

    def leading(self, lang: str) -> tuple[str, ...]:
        """The most mentioned names, as the articles in `lang` spell them."""
        mentioned = Counter(key for keys in self.keys for key in keys)
        spelled = Counter(
            (run, name)
            for article, runs in zip(self.articles, self.runs, strict=True)
            for run, (name, _) in runs.items()
            if article.lang == lang and run and self.proper.issuperset(run)
        )
        support = {each: min(mentioned[key] for key in each[0]) for each in spelled}
        ranked = sorted(
            (each for each in spelled if support[each] >= min(2, len(self.articles))),
            key=lambda each: (-support[each] * len(each[0]), -spelled[each], len(each[1]), each[1]),
        )
        return _without_overlap(ranked)


def key_words(articles: Sequence[Article], lang: str, names: Sequence[str]) -> tuple[str, ...]:
    """The commonest words of the articles in `lang`, one form of each, names left out."""
    taken = {stem(word.lower(), lang) for name in names for word in name.split()}
    counts: Counter[str] = Counter()
    spelling: dict[str, str] = {}
    own = [article for article in articles if article.lang == lang]
    for article in own:
        for text in (article.own_title, article.text[:READ_CHARACTERS]):
            stems = {stem(word.lower(), lang): word for word in content_words(text, lang)}
            counts.update(iter(stems))
            spelling |= {
                key: word for key, word in stems.items() if key not in spelling or word.islower()
            }
    return tuple(
        [spelling[key] for key, _ in counts.most_common(3 * MOST) if key not in taken][:MOST]
    )


def _mostly_capitals(title: str) -> bool:
    initials = [word[0].isupper() for word in title.split() if len(word) > 3]
    return sum(initials) > 0.75 * len(initials) > 2


def _without_overlap(runs: Sequence[tuple[tuple[str, ...], str]]) -> tuple[str, ...]:
    used: set[str] = set()
    names = []
    for run, name in runs:
        if used.isdisjoint(run):
            used.update(run)
            names.append(name)
    return tuple(names[:MOST])
