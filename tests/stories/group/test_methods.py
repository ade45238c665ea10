"""The theses' methods: training, the formulas, and experiments."""

import csv
from pathlib import Path

import numpy as np
import pytest
from scipy import linalg

from shluk import Article, find_stories, load_settings, train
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
from shluk.stories.group.models import load_model
from shluk.stories.records import Entity
from shluk.stories.settings import TextSettings
from tests.samples import NEWS, gold_partition, news, partition, read_rows, write, write_rows

SMALL = {"text": {"min_documents": 1}, "train": {"dimensions": 6, "languages": ["en", "de"]}}
EVENTS = ("ariane", "napoli-leipzig", "quake-crete")
BILINGUAL = [article for article in news(*EVENTS) if article.lang in ("en", "de")]
LABELS = [
    {"id": "1", "labels": {"en": "earthquake", "de": "Erdbeben"}},
    {"id": "2", "labels": {"en": "weather satellite"}},
    {"id": "3", "labels": {"de": "Neapel"}},
]


@pytest.fixture
def corpus():
    return write_rows("corpus.jsonl", [{**row, "concept": row["story"]} for row in NEWS])


def trained(method, *inputs, **options):
    train(inputs, f"{method}.model", method=method, **{**SMALL, **options})
    return load_model(f"{method}.model")


def similarities(model):
    vectors = METHODS[model.method].vectors(Batch(BILINGUAL, models={model.method: model}))
    return vectors @ vectors.T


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


def test_word2vec_is_trained_or_loaded(corpus):
    assert trained("word2vec", corpus).arrays["de.map"].shape[1] == 100
    trained(
        "word2vec",
        "en=" + str(write("en.vec", "4 2\nRocket 1 0\nlaunch 1 0.1\nbread 0 1\nflour 0.1 1\n")),
    )
    articles = [Article(word, word, lang="en") for word in ("rocket", "launch", "bread", "flour")]
    assert partition(find_stories(articles, method="word2vec", models="word2vec.model")) == {
        frozenset(["rocket", "launch"]),
        frozenset(["bread", "flour"]),
    }


def test_eurovoc_reads_skos_descriptor_labels_and_ready_profiles():
    skos = """<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:skos="http://www.w3.org/2004/02/skos/core#">
    <rdf:Description rdf:about="http://eurovoc.europa.eu/7"><rdf:type rdf:resource="http://www.w3.org/2004/02/skos/core#Concept"/></rdf:Description>
    <rdf:Description rdf:about="http://eurovoc.europa.eu/7"><skos:prefLabel xml:lang="en">seismology</skos:prefLabel></rdf:Description></rdf:RDF>"""
    rows = [
        {**row, "concept": row["story"], "descriptors": ["7"] * ("quake" in row["story"])}
        for row in NEWS
    ]
    learned = trained("eurovoc", write("eurovoc.rdf", skos), write_rows("corpus.jsonl", rows))
    ready = trained(
        "eurovoc",
        write_rows(
            "profiles.jsonl",
            [{"id": 7, "profiles": {"en": {"earthquake": 2}, "de": {"Erdbeben": 1}}}],
        ),
    )
    english, german = (
        next(n for n, a in enumerate(BILINGUAL) if word in a.title)
        for word in ("earthquake", "Erdbeben")
    )
    assert similarities(learned)[english, german] == similarities(ready)[english, german] == 1


def test_linguatools_files_are_joined_through_the_english_title(run):
    def pair(number, lang, text, english):
        return f'<articlePair id="{number}"><article lang="{lang}" name="X"><content><p>{text}</content></article><article lang="en" name="{english}"><content><p>A <link target="W">wall</link> &amp; lake<p>{english}</content></article></articlePair>'

    write(
        "cs.xml",
        f"<wikipediaComparable>{pair(1, 'cs', 'přehrada', 'Dam')}{pair(2, 'cs', 'housle', 'Violin')}",
    )
    write(
        "de.xml", f"<wikipediaComparable>{pair(2, 'de', 'Talsperre', 'Dam')}</wikipediaComparable>"
    )
    write("one.toml", "[train]\nmax_concepts = 1\n[esa]\nmin_documents = 1")
    run(
        "train",
        "cs.xml",
        "de.xml",
        "--method",
        "esa",
        "--config",
        "one.toml",
        "--out",
        "m",
        "--save-corpus",
        "joined.jsonl",
    )
    assert {(r["concept"], r["lang"], r["text"]) for r in read_rows("joined.jsonl")} == {
        ("Dam", "cs", "X\npřehrada"),
        ("Dam", "de", "X\nTalsperre"),
        ("Dam", "en", "Dam\nA wall & lake Dam"),
    }
    assert load_model("m").info["text"]["min_documents"] == 1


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


def test_own_stop_words_and_bounds_shape_the_vocabulary(corpus):
    text = {
        "min_documents": 2,
        "max_count": 2,
        "stop_word_files": [str(write("stop.txt", "Tuesday\nWednesday"))],
    }
    terms = trained("esa", corpus, text=text).info["terms"]["en"]
    assert "leagu" in terms and not {"wednesday", "kourou", "bank"} & set(terms)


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


@pytest.mark.slow
def test_the_linker_learns_its_owners_idea_of_a_story(model):
    def scores(**options):
        return [
            m.score
            for story in find_stories(news(), **options).stories
            for m in story.members
            if story.size > 1
        ]

    train(
        [
            write_rows(
                "gold.jsonl", [{**row, "story": f"{row['story']} {row['lang']}"} for row in NEWS]
            )
        ],
        "mine.model",
        method="linker",
    )
    assert sum(scores(models="mine.model")) < sum(scores())


def test_an_experiment_reports_every_run(corpus, run):
    write(
        "grid.toml",
        """inputs = "corpus.jsonl"\nlanguages = ["en", "de"]\nmin_size = 2
        [models.lsa]\ncorpus = "corpus.jsonl"\ntext = { min_documents = 1 }
        [[runs]]\nmethods = ["random", { lsa = 1, ngrams = 1 }]\nstrategies = ["direct", "by-language"]""",
    )
    run("experiment", "grid.toml", "--out", "report.md")
    rows = list(csv.DictReader(Path("report.csv").read_text().splitlines()))
    assert [(row["method"], row["strategy"]) for row in rows] == [
        (m, s) for s in ("direct", "by-language") for m in ("random", "0.5 lsa + 0.5 ngrams")
    ]
    assert float(rows[0]["pairwise_f1"]) < 0.3 < 0.9 < float(rows[1]["pairwise_f1"]) and float(
        rows[1]["dunn"]
    ) > float(rows[0]["dunn"])
    assert all(
        "quake-crete" in Path(name).read_text() and "min_size" in Path(name).read_text()
        for name in ("report.md", "report.html")
    )
