"""An option is obeyed or refused, never ignored."""

import shutil

import pytest

from shluk.cli import main
from shluk.paths import DEMO_BOOKMARKS
from tests.samples import SAMPLE_NEWS, read_rows, write, write_rows


@pytest.fixture(scope="module")
def sorted_library(library_file_with):
    return library_file_with(lambda library: library.bookmarks.add(DEMO_BOOKMARKS), method="ngrams")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["bookmarks", DEMO_BOOKMARKS, "--method", "linker"], "Unknown bookmark method"),
        (["bookmarks", DEMO_BOOKMARKS, "--folders", "3"], "--folders shapes the first sort"),
        (["bookmarks", DEMO_BOOKMARKS, "--lang", "de"], "--lang shapes the first sort"),
        (["bookmarks", DEMO_BOOKMARKS, "--keep", "Nope"], "no folder of that name"),
        (["bookmarks", DEMO_BOOKMARKS, "--profile", "Work"], "--profile needs --from"),
        (["bookmarks", "--keep", "Work"], "--keep needs an export"),
        (["search", "--saved", "a", "--since", "24h"], "--since cannot go with --saved"),
        (["search", "--out", "out.json"], "--out needs a QUERY"),
        (["search", "soup", "--lang", "?"], "language code"),
        (
            ["export", "--gold", "--out", "gold.csv", "--source", "Post"],
            "--source cannot go with --gold",
        ),
    ],
)
def test_commands_on_a_library_refuse_what_they_cannot_obey(run, sorted_library, arguments, cause):
    shutil.copy(sorted_library, "library.db")
    offline = ["--offline"] if arguments[0] == "bookmarks" else []
    assert cause in run(*arguments, *offline, "--library", "library.db", status=2).stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--out", "in.jsonl"], "never overwritten"),
        (["--out", "out.pdf"], "End it in one of"),
        (["--out", "nowhere/out.csv"], "does not exist"),
        (["--method", "magic"], "Unknown story method"),
        (["--since", "whenever"], "not a date"),
        (["--stories", "2", "--granularity", "fine"], "not both"),
        (["--lang", "Czech please"], "language code"),
        (["--config", "typo.toml"], "typo.toml: fetch: unknown setting 'retrys'"),
        (["--config", "kind.toml"], "jobs must be a whole number"),
    ],
)
def test_wrong_usage_exits_with_2_and_names_the_cause(run, arguments, cause):
    write("typo.toml", "[fetch]\nretrys = 1")
    write("kind.toml", "jobs = 'two'")
    source = write_rows("in.jsonl", [{"title": "A"}])
    assert cause in run("stories", source, *arguments, status=2).stderr


@pytest.mark.parametrize(("options", "count"), [([], 3), (["--stories", "5"], 5)])
def test_options_override_the_settings_file(run, options, count):
    config = write("mine.toml", "stories = 3\n[weights]\nngrams = 1\nrandom = 1")
    run("stories", SAMPLE_NEWS, "--config", config, "--out", "out.jsonl", *options)
    assert len({row["story"] for row in read_rows("out.jsonl")}) == count


def test_on_windows_a_query_is_not_taken_for_a_pattern_of_files(monkeypatch):
    monkeypatch.setattr("click.Group.main", lambda _, windows_expand_args: windows_expand_args)
    assert main() is False


@pytest.mark.parametrize("name", ["stories", "add", "brief", "blind-spots", "bookmarks", "train"])
def test_inputs_may_have_wildcards_that_no_shell_has_expanded(name):
    for file in ("b.csv", "a.csv", "news[1].txt", "news1.txt"):
        write(file, "")
    words = ["*.csv", "news[1].txt", "https://example.org/feed?lang=cs", "*.none"]
    context = main.commands[name].make_context(name, list(words), resilient_parsing=True)
    assert ("a.csv", "b.csv", *words[1:]) in context.params.values()


def test_a_tilde_is_the_home_folder_in_inputs_and_outputs(run, monkeypatch, tmp_path):
    home = tmp_path / "home"
    home.mkdir()
    shutil.copy(SAMPLE_NEWS, home / "news.jsonl")
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(home))
    run("stories", "~/*.jsonl", "--method", "ngrams", "--out", "~/out.jsonl")
    assert len(read_rows(home / "out.jsonl")) == len(read_rows(SAMPLE_NEWS))
