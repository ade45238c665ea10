"""Training models from corpora, vocabularies and labels."""

import pytest

from shluk import Article, find_stories, train
from shluk.stories.group.models import load_model
from tests.samples import NEWS, news, partition, read_rows, write, write_rows
from tests.training import BILINGUAL, similarities, trained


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


def test_own_stop_words_and_bounds_shape_the_vocabulary(corpus):
    text = {
        "min_documents": 2,
        "max_count": 2,
        "stop_word_files": [str(write("stop.txt", "Tuesday\nWednesday"))],
    }
    terms = trained("esa", corpus, text=text).info["terms"]["en"]
    assert "leagu" in terms and not {"wednesday", "kourou", "bank"} & set(terms)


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
