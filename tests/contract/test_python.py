"""The documented Python names, their parameters, and the keys of a settings file."""

import inspect
import re
from dataclasses import fields
from operator import attrgetter

import pytest

import shluk
from tests.conftest import ROOT
from tests.samples import DEMO_BOOKMARKS, SAMPLE_NEWS, write

# With the parameters that may be given by position, in order.
CALLS = {
    "find_stories": "inputs settings",
    "sort_bookmarks": "inputs settings",
    "brief": "result",
    "blind_spots": "result",
    "write_briefing": "briefing path",
    "write_dossier": "dossier path",
    "write_stories": "result path",
    "write_bookmarks": "result path",
    "write_report": "result path",
    "evaluate": "result gold beta",
    "train": "corpora out settings",
    "run_experiment": "config data",
    "load_settings": "config",
    "Filters": "since until lang source group section",
    "Library": "path settings",
}
METHODS = {
    "add": "inputs",
    "poll": "",
    "feeds": "",
    "remove_feed": "name",
    "stories": "filters match",
    "headlines": "filters limit offset",
    "story": "story_id",
    "affairs": "filters limit offset most_stories",
    "affair": "affair_id",
    "blind_spots": "filters",
    "blind_spot_report": "filters",
    "brief": "filters top",
    "dossier": "subject filters top",
    "mark_briefed": "briefing",
    "profile": "name filters limit",
    "compare": "name other filters limit",
    "publisher_counts": "filters",
    "poll_and_alert": "",
    "alerts": "limit",
    "found_stories": "query filters limit",
    "search": "query filters limit offset",
    "search_everything": "query filters limit offset",
    "remove_demo": "",
    "save_search": "name query filters",
    "watched_stories": "name limit",
    "skip": "",
    "unskip": "",
    "merge": "",
    "split": "story_id article_ids",
    "move": "article_ids story_id",
    "rename": "story_id title",
    "undo": "number",
    "gold": "",
    "prune": "before dry_run",
    "bookmarks.add": "inputs download",
    "bookmarks.check": "sort_again",
    "bookmarks.result": "with_words",
    "bookmarks.search": "query limit",
    "bookmarks.move": "urls folder source",
    "bookmarks.remove": "urls",
    "bookmarks.restore": "urls",
    "bookmarks.archive": "urls",
    "bookmarks.keep_one": "numbers",
    "bookmarks.start_over": "",
    "bookmarks.edits": "",
    "bookmarks.undo": "number",
    "bookmarks.move_folder": "path new_path",
}
RECORDS = {
    "Article": "id title text url lang date date_exact source feed groups entities",
    "Bookmark": "url title folder root note tags added modified keyword icon private to_read lang",
    "Story": "id title title_lang headlines size members names words start end activity first "
    "languages groups publishers related earlier closed",
    "Affair": "id title stories story_count size start end languages publishers",
    "StoryResult": "stories feeds method",
    "BookmarkResult": "links tree original duplicates top_words method",
}
DEFAULTS = """
method = ""
strategy = "direct"
models = []
encoder = "ibm-granite/granite-embedding-107m-multilingual"
lang = ""
scheduler = ""
cache = true
cache_megabytes = 1000
offline = false
allow_private = false
seed = 0
granularity = "normal"
since = ""
until = ""
match = ""
full_text = false
file_new = false
keep = []
skip = []
refresh = false

[weights]

[columns]

[publishers]

[fetch]
workers = 48
host_interval_seconds = 0.25
retries = 2
max_wait_seconds = 90
keep_days = 30
poll_minutes = 15
page_megabytes = 10
feed_megabytes = 50
request_seconds = 30
extract_seconds = 20

[text]
lowercase = true
strip_html = true
strip_punctuation = true
stop_words = true
stem = true
tfidf = true
min_length = 3
stop_word_files = []
min_documents = 2
max_document_share = 0.5
min_count = 1
max_terms = 22000

[train]
dimensions = 500
max_concepts = 16000
languages = []
regularisation = 0.1
word_dimensions = 100
profile_words = 100

[topics]
clusters = 50
iterations = 100
words = 1000
lda_topics = 200
lda_min_pages = 4
lda_max_share = 0.1
heading_weight = 3
address_weight = 2
"""


def positional(call):
    parameters = inspect.signature(call).parameters.values()
    return [each.name for each in parameters if each.kind <= each.POSITIONAL_OR_KEYWORD]


def test_the_package_exports_the_documented_names():
    assert set(shluk.__all__) == {*CALLS, *RECORDS, "Settings", "ShlukError", "StoryClusterer"}


@pytest.mark.parametrize(("name", "parameters"), CALLS.items())
def test_a_call_keeps_its_parameters(name, parameters):
    assert positional(getattr(shluk, name)) == parameters.split()


def test_a_library_keeps_its_methods_and_their_parameters():
    with shluk.Library("library.db") as library:
        found = {name: " ".join(positional(attrgetter(name)(library))) for name in METHODS}
    assert found == METHODS


@pytest.mark.parametrize(("name", "documented"), RECORDS.items())
def test_a_record_keeps_its_fields_in_order(name, documented):
    names = [field.name for field in fields(getattr(shluk, name))]
    assert names[: len(documented.split())] == documented.split()


def test_a_settings_file_takes_every_documented_key_with_its_default():
    assert shluk.load_settings(write("defaults.toml", DEFAULTS)) == shluk.Settings()


def test_settings_without_a_default_are_keys_too():
    text = "jobs = 1\nthreshold = 0.5\nstories = 3\nfolders = 4\n[esa]\nmax_count = 9"
    settings = shluk.load_settings(write("mine.toml", text))
    assert attrgetter("jobs", "threshold", "stories", "folders", "esa.max_count")(settings) == (
        (1, 0.5, 3, 4, 9)
    )


def test_one_settings_object_serves_both_jobs():
    settings = shluk.Settings(method="ngrams", offline=True, stories=3, folders=4)
    assert len(shluk.find_stories(SAMPLE_NEWS, settings).stories) == 3
    folders = {link.folder for link in shluk.sort_bookmarks(DEMO_BOOKMARKS, settings).links}
    assert len(folders - {("Unsorted",), ("Bookmarks Toolbar",)}) == 4


def test_the_example_in_the_docs_runs(model, tmp_path, capsys):
    (tmp_path / "archive").mkdir()
    write("archive/news.jsonl", SAMPLE_NEWS.read_bytes())
    write("bookmarks.html", DEMO_BOOKMARKS.read_bytes())
    page = (ROOT / "docs/python.md").read_text(encoding="utf-8")
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1])
    assert capsys.readouterr().out.endswith("Ariane 6 lifts off\n")
    assert {"report.html", "sorted.html"} <= {path.name for path in tmp_path.iterdir()}


def test_the_clusterer_in_the_docs_runs(model, capsys):
    page = (ROOT / "docs/python.md").read_text(encoding="utf-8")
    _, clustering = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    exec(clustering, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"# (\[.*)", clustering)
