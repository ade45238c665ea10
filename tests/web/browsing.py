"""The real server, for a real browser."""

import re
import sys
from contextlib import ExitStack

from tests.processes import started

_ADDRESS = re.compile(r"(http://\S+:(\d+)/)\S+(?=\s)")


class App:
    """`shluk serve` in a process, which comes back on the same port."""

    def __init__(self, path):
        self._path, self.port = path, "0"
        self._running = ExitStack()
        self.start()

    def start(self):
        options = ["--library", self._path, "--port", self.port, "--allow-private", "--no-browser"]
        command = [sys.executable, "-m", "shluk", "serve", *options]
        _, printed = self._running.enter_context(started(command, _ADDRESS.search))
        found = _ADDRESS.search(printed)
        self.printed, self.address, self.port = found[0], found[1], found[2]

    def stop(self):
        self._running.close()


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def unfold(page, summary):
    page.locator("summary", has_text=summary).click()


def read_in(page, language):
    unfold(page, "change the headlines' language")
    page.get_by_label("Headlines in").select_option(label=language)
    press(page, "Keep")
