"""Any sequence of polls, corrections, undos, prunes and restarts keeps every address true."""

import tempfile
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from shluk import Article, Library
from shluk.errors import UsageError

START = datetime(2024, 6, 3, tzinfo=UTC)
# Neighbours in this row overlap, so a later article can join two stories, or draw one apart.
WORDS = "harbour strike ferry dover lorries union wages bakers bread wheat drought rivers".split()
TEXTS = st.lists(
    st.tuples(st.integers(0, len(WORDS) - 3), st.sampled_from(["en", "de"])), min_size=1, max_size=5
)
PICK = st.integers(0, 30)


def pick(items, number):
    return items[number % len(items)]


class Months(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory(dir=".")
        self.library = self.opened()
        self.clock, self.added, self.pruned = START, {}, {}
        # By id of a story or an affair: its articles now, and when it was last shown.
        self.shown, self.last_shown = {}, {}
        self.before_correction = None

    def opened(self):
        return Library(Path(self.folder.name, "library.db"), method="ngrams", threshold=0.3, jobs=1)

    def teardown(self):
        self.library.close()
        self.folder.cleanup()

    def ids_of(self, letter):
        return sorted(id_ for id_ in self.shown if id_[0] == letter)

    def leads_to(self, id_):
        return (self.library.story if id_[0] == "s" else self.library.affair)(id_).id

    def state(self):
        return {
            story.id: (story.affair, {member.article.id for member in story.members})
            for story in self.library.stories().stories
        }

    def names(self):
        result = self.library.stories()
        return {
            whole.id: whole.title
            for whole in (*result.stories, *result.affairs)
            if "Name" in whole.title
        }

    @initialize(texts=TEXTS, more=TEXTS)
    def start(self, texts, more):
        self.poll(texts + more, hours=0)

    @rule(texts=TEXTS, hours=st.sampled_from([1, 1, 30, 55]))
    def poll(self, texts, hours):
        self.clock += timedelta(hours=hours)
        new = []
        for first, lang in texts:
            number = len(self.added)
            self.clock += timedelta(minutes=1)
            title = f"{' '.join(WORDS[first : first + 3])} No.{number}!"
            self.added[f"n{number}"] = Article(f"n{number}", title, lang=lang, date=self.clock)
            new.append(replace(self.added[f"n{number}"], source=f"Paper {number}"))
        self.library.add(new)
        self.check_ids()

    @rule(letter=st.sampled_from("ssa"), one=PICK, other=PICK)
    def merge(self, letter, one, other):
        self.correct("merge", *(pick(self.ids_of(letter), number) for number in (one, other)))

    @rule(letter=st.sampled_from("ssa"), one=PICK, parts=st.lists(PICK, min_size=1, max_size=3))
    def split(self, letter, one, parts):
        whole = pick(self.ids_of(letter), one)
        self.correct("split", whole, [pick(self.parts_of(whole), number) for number in parts])

    @rule(
        letter=st.sampled_from("ssa"),
        one=PICK,
        other=PICK,
        parts=st.lists(PICK, min_size=1, max_size=3),
    )
    def move(self, letter, one, other, parts):
        source, target = (pick(self.ids_of(letter), number) for number in (one, other))
        self.correct("move", [pick(self.parts_of(source), number) for number in parts], target)

    @rule(letter=st.sampled_from("ssa"), one=PICK)
    def rename(self, letter, one):
        self.correct("rename", pick(self.ids_of(letter), one), f"Name {one}")

    @precondition(lambda self: self.before_correction)
    @rule()
    def undo_at_once(self):
        before = self.before_correction
        self.library.undo()
        assert self.state() == before
        self.check_ids(may_give_back=True)

    @precondition(lambda self: self.library.corrections())
    @rule(one=PICK)
    def undo(self, one):
        self.library.undo(pick(self.library.corrections(), one).number)
        self.check_ids(may_give_back=True)

    @precondition(lambda self: len(self.added) - len(self.pruned) > 3)
    @rule(count=st.integers(1, 3))
    def prune(self, count):
        oldest = [article for id_, article in self.added.items() if id_ not in self.pruned]
        self.pruned |= {article.id: article for article in oldest[:count]}
        before, names = self.state(), self.names()
        assert self.library.prune(oldest[count].date) == count
        expected = {
            id_: (affair, kept)
            for id_, (affair, held) in before.items()
            if (kept := held - self.pruned.keys())
        }
        assert self.state() == expected
        # Any correction replays all others, which must now do without the pruned articles.
        for letter in "sa":
            first = next(iter(expected)) if letter == "s" else next(iter(expected.values()))[0]
            self.library.undo(self.library.rename(first, "For a moment").number)
        assert self.state() == expected
        assert {
            id_: name for id_, name in names.items() if id_ in expected
        }.items() <= self.names().items()
        stored = self.library.path.read_bytes()
        assert [gone.title for gone in self.pruned.values() if gone.title.encode() in stored] == []
        self.check_ids()

    @rule()
    def restart(self):
        before = self.state()
        self.library.close()
        self.library = self.opened()
        assert self.state() == before

    def parts_of(self, whole):
        if whole[0] == "s":
            return sorted(self.shown[whole])
        return [story for story in self.ids_of("s") if self.shown[story] <= self.shown[whole]]

    def correct(self, method, *arguments):
        with suppress(UsageError):
            before = self.state()
            made = getattr(self.library, method)(*arguments)
            self.check_ids(may_give_back=method == "split")
            self.before_correction = before
            assert (made.affair or made.story) in self.shown

    def check_ids(self, may_give_back=False):
        """Each id leads to the story or affair with most of what it had when it was last shown.

        An undo, or a split that mends a merge, may give back what had come, and the id then stays.
        """
        shown = {}
        for story, (affair, articles) in self.state().items():
            shown[story] = articles
            shown[affair] = shown.get(affair, set()) | articles
        had = {id_: articles - self.pruned.keys() for id_, articles in self.last_shown.items()}
        returned = {id_: had[id_] for id_ in had.keys() & shown.keys() - self.shown.keys()}
        for id_, articles in had.items():
            for other, theirs in returned.items():
                if other[0] == id_[0] and id_ not in self.shown and theirs < had[id_]:
                    articles = articles - theirs or articles
            self.last_shown[id_] = articles
            if articles and not (may_give_back and id_ in shown):
                counts = {
                    other: len(articles & shown[other]) for other in shown if other[0] == id_[0]
                }
                assert counts[self.leads_to(id_)] == max(counts.values()), id_
        self.shown, self.before_correction = shown, None
        self.last_shown |= shown

    @invariant()
    def no_article_is_lost(self):
        held = [id_ for story in self.ids_of("s") for id_ in self.shown[story]]
        assert sorted(held) == sorted(self.added.keys() - self.pruned.keys())


TestMonths = pytest.mark.slow(Months.TestCase)
TestMonths.settings = settings(max_examples=25, phases=[Phase.generate], stateful_step_count=25)
