"""Floors for quality on real data, a little below the figures in docs/benchmarks.md."""

import numpy as np
import pytest

from benchmarks import (
    affair_quality,
    bookmark_quality,
    datasets,
    library_use,
    search_quality,
    story_quality,
)
from shluk import run_experiment
from tests.conftest import ROOT

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("model")]


@pytest.fixture(autouse=True)
def shared_vectors(private_folders, encoders, monkeypatch):
    """Most of these tests encode the same windows, and the cache changes no result."""
    monkeypatch.setenv("SHLUK_CACHE", str(encoders.parent))


def test_stories_keep_their_quality(data):
    assert (story_quality.window_scores(data) > [0.888, 0.715, 0.65]).all()


def test_affairs_keep_their_quality(data):
    scores = [affair_quality.level_scores(rows)[1] for rows in datasets.test_windows(data)]
    assert (np.mean(scores, axis=0) > [0.845, 0.68, 0.66]).all()


def test_a_war_is_one_affair_among_all_the_news_of_two_days(data):
    rows = [r for r in datasets.stream(data) if datasets.day_of(r) in ("2024-11-19", "2024-11-20")]
    affairs = story_quality.result_for(rows).affairs
    assert sum("Ukraine" in affair.title for affair in affairs[:8]) == 1


def test_claims_of_silence_are_true(data):
    false, kept = affair_quality.silence(datasets.test_windows(data))
    assert false <= 0.02
    assert kept >= 0.7


def test_the_election_leads_on_its_day_and_is_silent_nowhere(data):
    leading, share_of_headlines = affair_quality.election(data)
    assert share_of_headlines >= 0.75
    assert leading.languages.absent == ()


def test_a_finer_granularity_gives_more_stories(data):
    rows = datasets.test_windows(data)[0]
    fine, normal, broad = (
        len(set(story_quality.stories(rows, granularity=granularity).values()))
        for granularity in ("fine", "normal", "broad")
    )
    assert fine > 1.05 * normal
    assert 1.05 * normal > 1.1 * broad


def test_a_library_filled_in_batches_keeps_quality_and_ids(data):
    kept_quality, kept_ids, _ = library_use.in_batches(datasets.test_windows(data)[0])
    assert kept_quality > 0.98
    assert kept_ids > 0.95


def test_long_articles_are_grouped_and_their_look_alikes_kept_apart(data):
    cubed, look_alikes_joined = story_quality.long_articles(data)
    assert cubed > 0.9
    assert look_alikes_joined < 0.2


def test_curated_links_keep_their_quality_when_sorted_and_when_filed(data):
    curated = bookmark_quality.curated(data)
    found = [bookmark_quality.scores(curated[name]) for name in ("sib200", "useful_websites")]
    true_count, default, _, unsorted, filed, right = np.mean(found, axis=0)
    assert min(true_count, default) > 0.455
    assert unsorted <= 0.1
    assert filed > 0.77
    assert right > 0.85


def test_personal_links_keep_their_quality(data):
    personal = bookmark_quality.personal(data)
    scores = [
        bookmark_quality.sorting(personal[name]).ami for name in ("nikita", "chuwu", "morgan")
    ]
    assert np.mean(scores) > 0.38


def test_lsa_finds_translations(data, tmp_path):
    shipped = (ROOT / "experiments/translations.toml").read_text(encoding="utf-8")
    (tmp_path / "lsa.toml").write_text(
        shipped.partition("[[runs]]")[0] + '[[runs]]\nmethods = "lsa"\nmodels = "lsa"',
        encoding="utf-8",
    )
    assert run_experiment(tmp_path / "lsa.toml", data).rows[0].metrics["right_first"] >= 0.95


def test_short_queries_find_what_fits_in_every_language(data):
    hits = search_quality.best_hits(search_quality.week(data), search_quality.LANGUAGES)
    english, *others = search_quality.precisions(hits)
    assert english >= 0.8
    assert min(others) >= english - 0.1
