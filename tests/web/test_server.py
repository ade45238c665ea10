"""Serving a library."""

import shutil
from types import SimpleNamespace

from shluk import Article, Library


def test_a_copy_of_the_file_is_whole_while_it_is_served(run, monkeypatch):
    def while_serving():
        with Library("library.db", method="ngrams") as library:
            library.add(Article(title="Dam opens"))
        shutil.copyfile("library.db", "backup.db")

    server = SimpleNamespace(effective_port=1, run=while_serving)
    monkeypatch.setattr("waitress.create_server", lambda *_, **__: server)
    monkeypatch.setattr("signal.signal", lambda *_: None)
    run("serve", "--library", "library.db")
    with Library("backup.db") as backup:
        assert backup.stories().article_count == 1
