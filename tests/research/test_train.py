"""Training models from corpora, vocabularies and labels."""

import bz2
import gzip
from itertools import combinations

import pytest

from shluk import Article, find_stories, train
from shluk.research.read.corpora import read_documents
from shluk.stories.group.models import load_model
from tests.samples import NEWS, news, partition, read_rows, write, write_rows
from tests.training import BILINGUAL, similarities, trained


def test_word2vec_is_trained_on_a_corpus(corpus):
    assert trained("word2vec", corpus).arrays["de.map"].shape[1] == 100


def test_word2vec_is_loaded_from_ready_vectors():
    write("en.vec", "4 2\nRocket 1 0\nlaunch 1 0.1\nbread 0 1\nflour 0.1 1\n")
    trained("word2vec", "en=en.vec")
    articles = [Article(word, word, lang="en") for word in ("rocket", "launch", "bread", "flour")]
    result = find_stories(articles, method="word2vec", models="word2vec.model")
    assert partition(result) == {frozenset(["rocket", "launch"]), frozenset(["bread", "flour"])}


def assert_links_only_the_earthquakes(model):
    english, german, rocket = (
        next(n for n, article in enumerate(BILINGUAL) if word in article.title)
        for word in ("earthquake", "Erdbeben", "Ariane")
    )
    similarity = similarities(model)
    assert similarity[english, german] == 1
    assert similarity[english, rocket] == 0


def test_eurovoc_learns_the_descriptors_of_a_skos_file_from_a_corpus():
    skos = """<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:skos="http://www.w3.org/2004/02/skos/core#">
    <rdf:Description rdf:about="http://eurovoc.europa.eu/7"><rdf:type rdf:resource="http://www.w3.org/2004/02/skos/core#Concept"/></rdf:Description>
    <rdf:Description rdf:about="http://eurovoc.europa.eu/7"><skos:prefLabel xml:lang="en">seismology</skos:prefLabel></rdf:Description></rdf:RDF>"""
    rows = [
        {**row, "concept": row["story"], "descriptors": ["7"] if "quake" in row["story"] else []}
        for row in NEWS
    ]
    model = trained("eurovoc", write("eurovoc.rdf", skos), write_rows("corpus.jsonl", rows))
    assert_links_only_the_earthquakes(model)


def test_eurovoc_reads_ready_profiles():
    descriptor = {"id": 7, "profiles": {"en": {"earthquake": 2}, "de": {"Erdbeben": 1}}}
    model = trained("eurovoc", write_rows("profiles.jsonl", [descriptor]))
    assert_links_only_the_earthquakes(model)


def test_linguatools_files_are_joined_through_the_english_title(run):
    def pair(number, lang, text, english):
        return f'<articlePair id="{number}"><article lang="{lang}" name="X"><content><p>{text}</content></article><article lang="en" name="{english}"><content><p>A <link target="W">wall</link> &amp; lake<p>{english}</content></article></articlePair>'

    czech = pair(1, "cs", "přehrada", "Dam") + pair(2, "cs", "housle", "Violin")
    german = pair(2, "de", "Talsperre", "Dam")
    write("cs.xml", f"<wikipediaComparable>{czech}")
    write("de.xml", f"<wikipediaComparable>{german}</wikipediaComparable>")
    write("one.toml", "[train]\nmax_concepts = 1\n[esa]\nmin_documents = 1")
    options = ["--method", "esa", "--config", "one.toml", "--save-corpus", "joined.jsonl"]
    run("train", "cs.xml", "de.xml", *options, "--out", "esa.model")
    assert {(row["concept"], row["lang"], row["text"]) for row in read_rows("joined.jsonl")} == {
        ("Dam", "cs", "X\npřehrada"),
        ("Dam", "de", "X\nTalsperre"),
        ("Dam", "en", "Dam\nA wall & lake Dam"),
    }
    assert load_model("esa.model").info["text"]["min_documents"] == 1


@pytest.mark.parametrize(
    ("change", "dropped"),
    [
        ({"stop_word_files": ["stop.txt"]}, "wednesday"),
        ({"min_documents": 2}, "kourou"),
        ({"max_count": 2}, "bank"),
    ],
)
def test_own_stop_words_and_bounds_shape_the_vocabulary(corpus, change, dropped):
    def vocabulary(**text):
        return trained("esa", corpus, text={"min_documents": 1, **text}).info["terms"]["en"]

    write("stop.txt", "Tuesday\nWednesday")
    assert dropped in vocabulary()
    terms = vocabulary(**change)
    assert dropped not in terms
    assert "leagu" in terms


# The demo's look-alike events, each with the other one of its kind.
SAME_KIND = {
    "quake-iceland": "quake-crete",
    "fire-marseille": "fire-brno",
    "napoli-leipzig": "sparta-lyon",
    "air-strike": "rail-strike",
    "japan-hike": "ecb-cut",
}


def pairs_in(stories):
    return {frozenset(pair) for story in stories for pair in combinations(story, 2)}


def pairs_after_training_on(rows):
    """The pairs of demo articles that a linker joins, once it was trained on these labels."""
    train([write_rows("gold.jsonl", rows)], "mine.model", method="linker")
    return pairs_in(partition(find_stories(news(), models="mine.model")))


def labelled_pairs(rows):
    pairs = combinations(rows, 2)
    return {
        frozenset([one["id"], other["id"]])
        for one, other in pairs
        if one["story"] == other["story"]
    }


@pytest.mark.slow
def test_the_linker_learns_its_owners_idea_of_a_story(model):
    by_language = [{**row, "story": f"{row['story']} {row['lang']}"} for row in NEWS]
    by_kind = [{**row, "story": SAME_KIND.get(row["story"], row["story"])} for row in NEWS]
    control = pairs_after_training_on(NEWS)
    assert control == labelled_pairs(NEWS)
    # One idea is narrower than the usual one and one is wider, so no mere drift satisfies both.
    for rows in (by_language, by_kind):
        wanted = labelled_pairs(rows)
        learned = pairs_after_training_on(rows)
        assert learned & wanted
        assert len(learned ^ wanted) < len(control ^ wanted) / 2


def test_bz2_is_read_as_a_corpus():
    pair = '<articlePair><article lang="en" name="Dam"><p>A wall.</p></article></articlePair>'
    corpus = write("corpus.xml.bz2", bz2.compress(f"<corpus>{pair}</corpus>".encode()))
    assert [document.text for document in read_documents(corpus)] == ["Dam\nA wall."]


@pytest.mark.parametrize(("method", "name"), [("lsa", "bad.gz"), ("word2vec", "en=bad.gz")])
def test_a_damaged_packed_file_is_named(run, method, name):
    packed = gzip.compress(b'{"concept": "Dam", "lang": "en", "text": "A wall"}')
    write("bad.gz", packed[:10] + b"\xff" + packed[11:])
    said = run("train", name, "--method", method, "--out", "out.model", status=1).stderr
    assert said.startswith("Error: bad.gz: ")


def test_ready_made_vectors_have_no_corpus_to_save(run):
    write("en.vec", "rocket 1 0\nbread 0 1\n")
    options = ["--method", "word2vec", "--out", "out.model", "--save-corpus", "corpus.jsonl"]
    assert "cannot go with --save-corpus" in run("train", "en=en.vec", *options, status=2).stderr
