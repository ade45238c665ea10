"""The theses' methods and their formulas."""

import numpy as np
import pytest
from scipy import linalg

from shluk import Article, find_stories, load_settings
from shluk.arrays import unit_rows
from shluk.errors import ModelError, UsageError
from shluk.research.train import joined_concepts
from shluk.stories.group.batch import Batch
from shluk.stories.group.methods import kmeans
from shluk.stories.group.methods.basis import stacked
from shluk.stories.group.methods.cca import canonical_weights
from shluk.stories.group.methods.table import METHODS
from shluk.stories.group.methods.term_space import term_rows, term_spaces
from shluk.stories.group.methods.terms import Preprocessor
from shluk.stories.records import Entity
from shluk.stories.settings import TextSettings
from tests.samples import gold_partition, partition, write_rows
from tests.training import BILINGUAL, EVENTS, SMALL, similarities, trained

LABELS = [
    {"id": "1", "labels": {"en": "earthquake", "de": "Erdbeben"}},
    {"id": "2", "labels": {"en": "weather satellite"}},
    {"id": "3", "labels": {"de": "Neapel"}},
]


@pytest.mark.parametrize("method", ["lsa", "kmeans", "esa"])
def test_projections_follow_the_dense_formulas(corpus, method):
    model, settings = trained(method, corpus), load_settings(**SMALL)
    spaces = term_spaces(joined_concepts([corpus], settings, 2), settings.text)
    basis = (
        kmeans.centroids(stacked(spaces), 6, 0)
        if method == "kmeans"
        else np.linalg.svd(stacked(spaces).toarray().T)[0][:, :6]
    )
    parts = dict(zip(spaces, np.split(basis, [len(spaces["de"].terms)]), strict=True))
    maps = {
        lang: spaces[lang].matrix.toarray()
        if method == "esa"
        else np.linalg.inv(k.T @ k + 0.05 * np.eye(6)) @ k.T
        for lang, k in parts.items()
    }
    expected = np.zeros((len(BILINGUAL), len(maps["en"])))
    for lang, positions, rows in term_rows(Batch(BILINGUAL), model):
        expected[positions] = unit_rows(rows.toarray() @ maps[lang].T)
    assert similarities(model) == pytest.approx(expected @ expected.T, abs=2e-3)


def test_cca_finds_the_textbook_correlations():
    draw = np.random.default_rng(0)
    x = draw.normal(size=(200, 3))
    y = x @ draw.normal(size=(3, 3)) + draw.normal(size=(200, 3))
    a, b = canonical_weights([x, y], 0)
    found = [np.corrcoef(x @ a[:, n], y @ b[:, n])[0, 1] for n in range(3)]
    assert sorted(found) == pytest.approx(
        sorted(np.cos(linalg.subspace_angles(x - x.mean(0), y - y.mean(0)))), abs=1e-4
    )


@pytest.mark.parametrize("strategy", ["direct", "by-language"])
@pytest.mark.parametrize("method", ["lsa", "kmeans", "esa", "cca", "eurovoc"])
def test_a_trained_method_links_languages_and_leaves_unknown_ones_alone(
    corpus, method, strategy, caplog
):
    trained(method, corpus, write_rows("labels.jsonl", LABELS), train={"languages": ["en", "de"]})
    result = find_stories(
        [*BILINGUAL, Article("cs", "Ariane", lang="cs")],
        models=f"{method}.model",
        strategy=strategy,
        stories=4,
    )
    assert partition(result) == {
        story & {a.id for a in BILINGUAL} for story in gold_partition(*EVENTS)
    } | {frozenset(["cs"])}
    assert "lacks Czech" in caplog.text and result.method == method


def test_entities_match_across_inflection_script_and_language():
    def shared(*articles):
        vectors = METHODS["entities"].vectors(Batch(articles))
        return (vectors @ vectors.T)[0, 1]

    assert shared(
        Article(title="jednání v Berlíně", lang="cs"),
        Article(title="переговоры: Берлин", lang="ru"),
    ) == pytest.approx(1)
    assert (
        shared(
            Article(title="volby v Německu", lang="cs"), Article(title="vote in Germany", lang="en")
        )
        > 0
    )
    assert (
        shared(
            Article(title="Oslo", entities=(Entity("1", "A"),)),
            Article(title="Oslo", entities=(Entity("2", "B"),)),
        )
        == 0
    )


@pytest.mark.parametrize(
    ("change", "terms"),
    [
        ({}, ["flood", "brno"]),
        ({"lowercase": False, "stem": False}, ["Floods", "Brno"]),
        ({"stop_words": False, "min_length": 2}, ["the", "flood", "of", "brno"]),
        ({"strip_punctuation": False, "stem": False}, ["floods", "brno!"]),
        ({"strip_html": False}, ["span", "flood", "span", "brno"]),
    ],
)
def test_each_preprocessing_step_is_a_setting(change, terms):
    assert Preprocessor("en", TextSettings(**change))("The <span>Floods</span> of Brno!") == terms


def test_weights_combine_methods(corpus):
    trained("lsa", corpus)
    assert (
        find_stories(BILINGUAL, weights={"lsa": 3, "ngrams": 1}, models="lsa.model").method
        == "0.75 lsa + 0.25 ngrams"
    )
    with pytest.raises(UsageError, match="needs --model"):
        find_stories(BILINGUAL, method="lsa")
    with pytest.raises(ModelError, match="not a model"):
        find_stories(BILINGUAL, models=corpus)
