"""A library's affairs: lasting ids, pages, and corrections."""

import shutil
from contextlib import suppress
from tempfile import mkdtemp

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks import datasets
from shluk import Filters, Library, find_stories
from shluk.errors import NotFoundError, UsageError
from tests.samples import FIXTURES, news, write_rows
from tests.web_client import client_of

ROWS = sorted(datasets.read_rows(FIXTURES / "labelled/news.jsonl"), key=lambda row: row["date"])


def add(library, rows):
    library.add(write_rows("in.jsonl", datasets.unlabelled(rows)))


def article_sets(result):
    return [
        {member.article.id for story in affair.stories for member in story.members}
        for affair in result.affairs
    ]


def stories_by_affair(library):
    affairs = library.stories().affairs
    return {affair.id: (affair.title, {story.id for story in affair.stories}) for affair in affairs}


def test_a_library_has_the_affairs_of_a_single_run_and_its_pages_agree(library):
    add(library, ROWS)
    single, stored = find_stories("in.jsonl"), library.stories()
    pages = library.affairs(limit=7) + library.affairs(limit=9, offset=7)
    assert article_sets(stored) == article_sets(single)
    assert [affair.title for affair in stored.affairs] == [
        affair.title for affair in single.affairs
    ]
    assert [(a.id, a.size, a.languages) for a in pages] == [
        (a.id, a.size, a.languages) for a in stored.affairs[:16]
    ]


def test_a_filter_ranks_affairs_by_the_stories_that_pass(library):
    add(library, ROWS)
    filters = Filters(lang="cs")
    expected = [affair.id for affair in library.stories(filters).affairs[:10]]
    assert [affair.id for affair in library.affairs(filters, limit=10)] == expected


def test_an_affair_keeps_its_id_as_it_grows_and_every_old_id_leads_somewhere(library):
    add(library, ROWS[:120])
    before = library.stories().affairs
    add(library, ROWS[120:])
    later = [library.affair(affair.id) for affair in before]
    assert later[0].id == before[0].id
    assert later[0].size > before[0].size


def test_pages_show_an_affair_with_its_stories(library, run):
    add(library, ROWS)
    affair = next(affair for affair in library.stories().affairs if affair.story_count > 2)
    client = client_of(library.path)
    page, printed = (
        client.get(f"/affairs/{affair.id}").text,
        run("show", affair.id, "--library", library.path),
    )
    assert f'href="/affairs/{affair.id}"' in client.get("/").text
    assert "Coverage by day" in page
    for story in affair.stories:
        assert f'href="/stories/{story.id}"' in page
        assert f"{story.id}  {story.title}" in printed.stdout


def test_a_correction_outlives_regrouping(library):
    library.add(news("ariane", "bees", "painting"))
    rocket, painting, bees = library.affairs()
    library.merge(rocket.id, painting.id)
    library.move([bees.stories[0].id], rocket.id)
    library.rename(rocket.id, "Mine")
    library.add(news("rail-strike"))
    merged = library.affair(painting.id)
    assert (merged.id, merged.title, merged.story_count) == (rocket.id, "Mine", 3)
    assert library.story(rocket.stories[0].id).title == rocket.title
    assert library.gold() == []


def test_a_refused_correction_names_its_cause(library):
    library.add(news("ariane", "bees"))
    rocket, bees = library.affairs()
    with pytest.raises(UsageError, match="two different affairs"):
        library.merge(rocket.id, rocket.id)
    with pytest.raises(UsageError, match="does not hold"):
        library.split(rocket.id, [bees.stories[0].id])
    with pytest.raises(UsageError, match="but not all"):
        library.split(rocket.id, [rocket.stories[0].id])
    with pytest.raises(NotFoundError, match="no affair s1"):
        library.merge(rocket.id, "s1")


def test_undoing_corrections_in_any_order_restores_the_affairs():
    with Library("start.db", method="ngrams") as library:
        library.add(news()[:6])
        expected = stories_by_affair(library)
    number = st.integers(1, len(expected))

    @given(st.lists(st.tuples(st.integers(0, 3), number, number), max_size=5), st.randoms())
    def check(steps, random):
        with Library(shutil.copy("start.db", mkdtemp(dir="."))) as library:
            for kind, one, other in steps:
                with suppress(UsageError):
                    [
                        lambda affair, n: library.merge(affair, f"a{n}"),
                        lambda affair, n: library.move([f"s{n}"], affair),
                        lambda affair, n: library.split(affair, [f"s{n}"]),
                        lambda affair, n: library.rename(affair, f"Name {n}"),
                    ][kind](f"a{one}", other)
            made = library.corrections()
            order = random.sample([correction.number for correction in made], len(made))
            for correction in order:
                library.undo(correction)
            restored = stories_by_affair(library)
            assert len(restored) == len(expected)
            assert all(affair in expected.values() for affair in restored.values())
            # In any other order an id may have come to show other stories, and then follows those.
            if order == sorted(order, reverse=True):
                assert restored == expected

    assert len(expected) > 2
    check()


def test_a_library_of_format_3_keeps_its_corrected_affairs():
    with Library(shutil.copy(FIXTURES / "library-3.db", "old.db")) as library:
        assert (library.affairs()[0].title, library.affairs()[0].story_count) == ("Mine", 2)


def test_corrected_affairs_hold_their_stories_while_much_else_arrives(library):
    add(library, ROWS[:100])
    affairs = library.affairs(limit=100, most_stories=100)
    pairs = list(zip(affairs[0:40:2], affairs[1:40:2], strict=True))
    for one, other in pairs:
        library.merge(one.id, other.id)
    add(library, ROWS[100:])
    for one, other in pairs:
        now = [library.story(story.id) for story in (*one.stories, *other.stories)]
        lasting = {story.id for story in (*one.stories, *other.stories)}
        assert {story.affair for story in now if story.id in lasting} <= {one.id}


def test_the_name_of_an_undone_part_does_not_pass_to_the_whole(library):
    add(library, ROWS)
    whole = next(affair for affair in library.affairs() if affair.story_count > 2)
    split = library.split(whole.id, [whole.stories[0].id])
    library.rename(split.affair, "Mine")
    library.undo(split.number)
    assert library.affair(whole.id).title == whole.title
