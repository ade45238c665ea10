"""Each call takes the keyword arguments that it can obey, and refuses the rest."""

import ast

import pytest

import shluk
from shluk.errors import UsageError
from tests import keywords
from tests.samples import DEMO_BOOKMARKS, SAMPLE_NEWS, write

CALLS = {
    "find_stories": lambda **options: shluk.find_stories(SAMPLE_NEWS, **options),
    "sort_bookmarks": lambda **options: shluk.sort_bookmarks(DEMO_BOOKMARKS, **options),
    "train": lambda **options: shluk.train(SAMPLE_NEWS, "out.model", **options),
    "Library": lambda **options: shluk.Library("library.db", **options),
    "load_settings": shluk.load_settings,
    "run_experiment": lambda **options: shluk.run_experiment(write("grid.toml", ""), **options),
}


def test_a_type_checker_knows_every_calls_keywords():
    written = keywords.TARGET.read_text(encoding="utf-8")
    assert ast.dump(ast.parse(written)) == ast.dump(ast.parse(keywords.source())), (
        "run `make keywords`"
    )


@pytest.mark.parametrize("call", CALLS)
def test_a_mistyped_keyword_is_an_error(call):
    with pytest.raises(UsageError, match="metod"):
        CALLS[call](metod="ngrams")


@pytest.mark.parametrize("call", CALLS)
def test_a_value_of_the_wrong_type_is_an_error(call):
    with pytest.raises(UsageError, match="jobs must be a whole number"):
        CALLS[call](jobs="two")


@pytest.mark.parametrize(
    ("call", "option"),
    [
        ("find_stories", {"topics": {"clusters": 3}}),
        ("find_stories", {"train": {"dimensions": 3}}),
        ("sort_bookmarks", {"text": {"stem": False}}),
        ("train", {"folders": 3}),
        ("train", {"granularity": "fine"}),
        ("Library", {"esa": {"stem": False}}),
    ],
)
def test_a_setting_of_another_call_is_an_error(call, option):
    with pytest.raises(UsageError, match=f"has no use for {next(iter(option))}"):
        CALLS[call](**option)


def test_an_option_clears_what_would_overrule_it_in_the_file():
    config = write("mine.toml", "stories = 3\nthreshold = 0.9\n[weights]\nngrams = 1")
    assert shluk.load_settings(config, method="words", granularity="fine") == shluk.Settings(
        method="words", granularity="fine"
    )


def test_an_option_beats_a_file_which_beats_what_a_library_remembers():
    remembered = {"granularity": "broad", "seed": 1, "strategy": "by-language"}
    config = write("mine.toml", 'granularity = "fine"\nseed = 2')
    settings = shluk.load_settings(config, seed=3).with_remembered(remembered, "stories")
    assert (settings.seed, settings.granularity, settings.strategy) == (3, "fine", "by-language")
