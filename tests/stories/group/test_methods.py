"""The theses' methods and their formulas."""

from dataclasses import replace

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
    maps = dense_maps(method, spaces)
    expected = np.zeros((len(BILINGUAL), len(maps["en"])))
    for lang, positions, rows in term_rows(Batch(BILINGUAL), model):
        expected[positions] = unit_rows(rows.toarray() @ maps[lang].T)
    assert np.linalg.norm(expected, axis=1) == pytest.approx(1)
    assert similarities(model) == pytest.approx(expected @ expected.T, abs=2e-3)


def dense_maps(method, spaces):
    """For each language, the matrix that takes its terms into the common space."""
    if method == "esa":
        return {lang: space.matrix.toarray() for lang, space in spaces.items()}
    if method == "kmeans":
        basis = kmeans.concept_centroids(stacked(spaces), 6, 0)
    else:
        basis = np.linalg.svd(stacked(spaces).toarray().T)[0][:, :6]
    parts = np.split(basis, [len(spaces["de"].terms)])
    return {
        lang: np.linalg.inv(part.T @ part + 0.05 * np.eye(6)) @ part.T
        for lang, part in zip(spaces, parts, strict=True)
    }


def test_cca_finds_the_textbook_correlations():
    draw = np.random.default_rng(0)
    x = draw.normal(size=(200, 3))
    y = x @ draw.normal(size=(3, 3)) + draw.normal(size=(200, 3))
    x_weights, y_weights = canonical_weights([x, y], 0)
    found = [np.corrcoef(x @ x_weights[:, n], y @ y_weights[:, n])[0, 1] for n in range(3)]
    expected = np.cos(linalg.subspace_angles(x - x.mean(0), y - y.mean(0)))
    assert sorted(found) == pytest.approx(sorted(expected), abs=1e-4)


@pytest.mark.parametrize("strategy", ["direct", "by-language"])
@pytest.mark.parametrize("method", ["lsa", "kmeans", "esa", "cca", "eurovoc"])
def test_a_trained_method_links_languages_and_leaves_unknown_ones_alone(
    corpus, method, strategy, caplog
):
    trained(method, corpus, write_rows("labels.jsonl", LABELS), train={"languages": ["en", "de"]})
    articles = [*BILINGUAL, Article("cs", "Ariane", lang="cs")]
    result = find_stories(articles, models=f"{method}.model", strategy=strategy, stories=4)
    bilingual_ids = {article.id for article in BILINGUAL}
    events = {story & bilingual_ids for story in gold_partition(*EVENTS)}
    assert partition(result) == {*events, frozenset(["cs"])}
    assert "lacks Czech" in caplog.text
    assert result.method == method


def entity_similarity(one, other):
    vectors = METHODS["entities"].vectors(Batch([one, other]))
    return (vectors @ vectors.T)[0, 1]


@pytest.mark.slow
def test_entities_match_across_inflection_and_script():
    czech = Article(title="jednání v Berlíně", lang="cs")
    russian = Article(title="переговоры: Берлин", lang="ru")
    assert entity_similarity(czech, russian) == pytest.approx(1)


def test_countries_match_across_languages():
    czech = Article(title="volby v Německu", lang="cs")
    english = Article(title="vote in Germany", lang="en")
    assert entity_similarity(czech, english) > 0


def test_a_feeds_own_entities_replace_the_names_in_the_text():
    plain = Article(title="talks in Oslo", lang="en")
    one = replace(plain, entities=(Entity("1", "A"),))
    other = replace(plain, entities=(Entity("2", "B"),))
    assert entity_similarity(plain, plain) > 0
    assert entity_similarity(one, other) == 0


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
    def scores(**options):
        result = find_stories(BILINGUAL, stories=3, **options)
        return [member.score for story in result.stories for member in story.members]

    trained("lsa", corpus)
    mixed = {"weights": {"lsa": 3, "ngrams": 1}, "models": "lsa.model"}
    assert find_stories(BILINGUAL, **mixed).method == "0.75 lsa + 0.25 ngrams"
    assert sum(scores(method="ngrams")) < sum(scores(**mixed)) < sum(scores(models="lsa.model"))


def test_a_trained_method_needs_its_model():
    with pytest.raises(UsageError, match="needs --model"):
        find_stories(BILINGUAL, method="lsa")


def test_a_file_that_is_no_model_is_refused(corpus):
    with pytest.raises(ModelError, match="not a model"):
        find_stories(BILINGUAL, models=corpus)
