"""Chromium's own export and import of bookmarks. Their file dialogs need a screen, and keys to be pressed."""

import os
import shutil
import subprocess
import time
from contextlib import contextmanager

from tests.conftest import lacking, required_module
from tests.extension.browsers import FILL

PATIENCE_SECONDS = 60


@contextmanager
def bookmark_manager(profile):
    for program in ("chromium", "Xvfb", "xdotool"):
        if not shutil.which(program):
            lacking(f"{program} is not on the PATH")
    with (
        subprocess.Popen(["Xvfb", "-displayfd", "1"], stdout=subprocess.PIPE, text=True) as screen,
        required_module("playwright.sync_api").sync_playwright() as driver,
    ):
        try:
            env = os.environ | {"DISPLAY": f":{screen.stdout.readline().strip()}"}
            with driver.chromium.launch_persistent_context(
                profile,
                executable_path=shutil.which("chromium"),
                headless=False,
                env=env,
                args=["--disable-background-networking", "--lang=en-US"],
            ) as context:
                page = context.pages[0]
                page.goto("chrome://bookmarks")
                yield Manager(page, env)
        finally:
            screen.terminate()


class Manager:
    def __init__(self, page, env):
        self._page, self._env = page, env

    def fill_bar(self, content):
        self._page.evaluate(f"async (values) => {{ {FILL} }}", ["1", content])

    def empty_bar(self):
        for entry in self.bar():
            self._page.evaluate("id => chrome.bookmarks.removeTree(id)", entry["id"])

    def bar(self):
        return self._page.evaluate("chrome.bookmarks.getSubTree('1')")[0]["children"]

    def export_to(self, path):
        self._choose("export", "Save File", path)
        self._until(lambda: path.exists() and path.read_bytes().rstrip().endswith(b"</DL><p>"))

    def import_from(self, path):
        self._page.evaluate(
            "chrome.bookmarks.onImportEnded.addListener(() => { window.ended = true })"
        )
        self._choose("import", "Open File", path)
        self._until(lambda: self._page.evaluate("window.ended"))

    def _choose(self, action, dialog, path):
        self._page.evaluate(f"void chrome.bookmarkManagerPrivate.{action}()")
        found = self._xdotool("search", "--sync", "--onlyvisible", "--name", dialog)
        self._xdotool(
            "windowfocus", "--sync", found.split()[0], "sleep", "1", "key", "ctrl+l", "ctrl+a"
        )
        self._xdotool("type", str(path))
        self._xdotool("sleep", "1", "key", f"alt+{dialog[0].lower()}")

    def _xdotool(self, *words):
        return subprocess.check_output(
            ["xdotool", *words], env=self._env, text=True, timeout=PATIENCE_SECONDS
        )

    def _until(self, condition):
        end = time.monotonic() + PATIENCE_SECONDS
        while not condition():
            assert time.monotonic() < end
            time.sleep(0.1)
