"""The methods without a projection, and the strategies, beside plain reference arithmetic."""

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics.pairwise import cosine_similarity

from shluk import Article, find_stories, load_settings
from shluk.arrays import dense
from shluk.errors import UsageError
from shluk.stories.group.batch import Batch
from shluk.stories.group.methods import word2vec
from shluk.stories.group.methods.table import METHODS
from shluk.stories.group.methods.term_space import language_map, term_rows
from shluk.stories.group.methods.terms import Preprocessor
from shluk.stories.records import Entity
from tests.samples import news, partition, write_rows
from tests.training import BILINGUAL, similarities, trained


def all_pairs(method, articles, **batch):
    vectors = METHODS[method].vectors(Batch(articles, **batch))
    return dense(vectors @ vectors.T)


def fits(model):
    """Articles by concepts or descriptors."""
    result = np.zeros((len(BILINGUAL), model.info["width"]))
    for lang, positions, rows in term_rows(Batch(BILINGUAL), model):
        result[positions] = dense(rows @ language_map(model, lang))
    return result


def only_best(values, count):
    return values * (values >= np.sort(values, axis=1)[:, [-count]])


def test_esa_keeps_an_articles_nearest_concepts(corpus):
    model = trained("esa", corpus)
    expected = cosine_similarity(only_best(fits(model), 2))
    assert similarities(model, esa_concepts=2) == pytest.approx(expected, abs=1e-5)
    assert similarities(model) != pytest.approx(expected, abs=1e-5)


def test_eurovoc_is_the_overlap_of_the_best_descriptors(corpus):
    words = {"en": ["earthquake", "satellite", "leipzig"], "de": ["erdbeben", "ariane", "neapel"]}
    profiles = [
        {
            "id": str(n),
            "profiles": {lang: {terms[n]: 2, terms[n - 1]: 1} for lang, terms in words.items()},
        }
        for n in range(3)
    ]
    model = trained("eurovoc", write_rows("profiles.jsonl", profiles))
    for count in (1, 3):
        best = only_best(fits(model), count) > 0
        assert best.any()
        found = similarities(model, eurovoc_descriptors=count)
        assert found == pytest.approx(cosine_similarity(best), abs=1e-5)


def test_entities_are_the_shared_ones_over_the_geometric_mean():
    tagged = [
        Article(title="x", entities=tuple(Entity(n, n) for n in names)) for names in ("abcd", "a")
    ]
    assert all_pairs("entities", tagged)[0, 1] == pytest.approx(1 / (4 * 1) ** 0.5)


def test_words_are_tfidf():
    settings = load_settings(text={"min_documents": 1, "max_document_share": 1})
    english = [article for article in news() if article.lang == "en"]
    reference = TfidfVectorizer(analyzer=Preprocessor("en", settings.text), sublinear_tf=True)
    expected = cosine_similarity(reference.fit_transform(article.content for article in english))
    assert all_pairs("words", english, settings=settings) == pytest.approx(expected, abs=1e-5)


def test_ngrams_are_tfidf_of_four_characters():
    texts = ["flood in brno", "floods in bonn", "brno votes"]
    reference = TfidfVectorizer(analyzer="char_wb", ngram_range=(4, 4), sublinear_tf=True)
    expected = cosine_similarity(reference.fit_transform(texts))
    found = all_pairs("ngrams", [Article(title=text) for text in texts])
    assert found == pytest.approx(expected, abs=1e-5)


def test_word2vec_is_the_mean_of_word_vectors_within_a_language():
    words, rows = ["flood", "river", "goal"], np.random.default_rng(0).normal(size=(3, 4))
    loaded = dict.fromkeys(["en", "de"], word2vec.WordVectors(words, rows))
    models = {"word2vec": word2vec.from_vectors(loaded, load_settings())}
    texts = [("flood river", "en"), ("river goal goal", "en"), ("flood river", "de")]
    found = all_pairs("word2vec", [Article(title=t, lang=lang) for t, lang in texts], models=models)
    means = np.array([[1, 1, 0], [0, 1, 2]]) @ (rows - rows.mean(axis=0))
    assert found[0, 1:] == pytest.approx([cosine_similarity(means)[0, 1], 0], abs=1e-5)


def linked(scores, cut):
    tree = linkage(squareform(1 - scores.astype(float), checks=False).clip(0), "average")
    return fcluster(tree, 1 - cut, "distance")


def as_partition(articles, labels):
    return {
        frozenset(a.id for a, label in zip(articles, labels, strict=True) if label == n)
        for n in labels
    }


def distinct_news():
    return list({article.text: article for article in news()}.values())


def test_direct_is_average_linkage():
    articles = distinct_news()
    found = find_stories(articles, method="ngrams", threshold=0.1)
    assert partition(found) == as_partition(articles, linked(all_pairs("ngrams", articles), 0.1))


def test_by_language_links_each_languages_groups_only_above_the_threshold():
    articles = distinct_news()
    within = set()
    for lang in {article.lang for article in articles}:
        of_lang = [article for article in articles if article.lang == lang]
        within |= as_partition(of_lang, linked(all_pairs("ngrams", of_lang), 0.08))
    assert len(within) < len(articles)
    first_stage = {"weights": {"ngrams": 1}, "cut": 0.08}
    options = {"method": "ngrams", "strategy": "by-language", "by_language": first_stage}
    assert partition(find_stories(articles, threshold=0.99, **options)) == within
    joined = partition(find_stories(articles, threshold=0.1, **options))
    assert 1 < len(joined) < len(within)
    assert all(any(group <= story for story in joined) for group in within)


def test_the_first_stage_needs_its_model():
    with pytest.raises(UsageError, match="word2vec needs --model"):
        find_stories(BILINGUAL, strategy="by-language", by_language={"weights": {"word2vec": 1}})
