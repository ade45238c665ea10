"""The extension's tab in a real Chromium and a real Firefox, behind one small interface."""

import json
import shutil
import time
from contextlib import contextmanager

from tests.conftest import lacking, required_module
from tests.firefox import running_firefox

FIREFOX_HOST = "5e1f0c1a-0000-4000-8000-000000000001"
PATIENCE_SECONDS = 150
HAS_OWN_TAB = "return gBrowser.browsers.some((node) => node.currentURI.spec.endsWith('sort.html'))"
FILL = """
const [parentId, content] = values;
async function fill(parentId, content) {
  for (const node of content) {
    const made = await chrome.bookmarks.create({parentId, title: node.title, url: node.url});
    await fill(made.id, node.children ?? []);
  }
}
await fill(parentId, content);
"""


class Tab:
    def tree(self):
        return self.run("return (await chrome.bookmarks.getTree())[0]")

    def fill(self, folder, content):
        self.run(FILL, folder, content)

    def until(self, script, *values):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (result := self.run(script, *values)):
            assert time.monotonic() < deadline, script
            time.sleep(0.03)
        return result

    def settle(self):
        self.until("return document.getElementById('controls')?.disabled === false")

    def click(self, selector):
        self.until(
            "const node = document.querySelector(values[0]); node?.click(); return !!node", selector
        )

    def press(self, selector):
        """And return any problem that the page shows when it has finished."""
        self.click(selector)
        self.settle()
        return self.text("#problem")

    def text(self, selector):
        return self.run("return document.querySelector(values[0]).textContent", selector)

    def type(self, selector, text):
        script = """const node = document.querySelector(values[0]);
            if (node) { node.value = values[1]; node.dispatchEvent(new Event("change")); } return !!node"""
        self.until(script, selector, text)

    def pair(self, code):
        self.type("#code", code)
        return self.press("#pairing button")

    def reopen(self):
        self.open("sort.html")
        self.settle()


class ChromiumTab(Tab):
    toolbar, other = "1", "2"

    def __init__(self, context):
        self.context, self.page = context, None
        self.worker = next(iter(context.service_workers), None) or context.wait_for_event(
            "serviceworker"
        )
        self.faults = []

    def open(self, name):
        if self.page:
            self.page.close()
        self.page = self.context.new_page()
        self.page.on("pageerror", lambda error: self.faults.append(error))
        self.page.goto(self.worker.url.replace("background.js", name))

    def run(self, script, *values):
        return self.page.evaluate(f"async (values) => {{ {script} }}", list(values))


class FirefoxTab(Tab):
    toolbar, other = "toolbar_____", "unfiled_____"

    def __init__(self, firefox):
        self.firefox, self.faults = firefox, []

    def open(self, name):
        self.firefox.call("WebDriver:Navigate", url="about:blank")
        self.firefox.call("WebDriver:Navigate", url=f"moz-extension://{FIREFOX_HOST}/{name}")

    def run(self, script, *values):
        return self.firefox.in_page(script, *values)


@contextmanager
def chromium(extension, folder, syncing=False):
    """`syncing` turns on Chromium's real sync, with a folder in place of an account."""
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    options = [f"--load-extension={extension}", "--disable-background-networking"]
    if syncing:
        options += ["--enable-local-sync-backend", f"--local-sync-backend-dir={folder}/sync"]
    is_first_start = not (folder / "chromium-profile/Local State").exists()
    with required_module("playwright.sync_api").sync_playwright() as driver:
        context = driver.chromium.launch_persistent_context(
            folder / "chromium-profile",
            executable_path=program or lacking("there is no Chromium on the PATH"),
            args=options,
            ignore_default_args=["--disable-extensions", *(["--disable-sync"] if syncing else [])],
            downloads_path=folder / "downloads",
            locale="en",
        )
        with context:
            while is_first_start and not any("sort.html" in page.url for page in context.pages):
                context.pages[0].wait_for_timeout(50)
            yield _opened(ChromiumTab(context))


@contextmanager
def firefox(extension, folder):
    (folder / "downloads").mkdir(exist_ok=True)
    preferences = {
        "extensions.webextensions.uuids": json.dumps({"bookmarks@shluk": FIREFOX_HOST}),
        "browser.download.folderList": 2,
        "browser.download.dir": str(folder / "downloads"),
    }
    is_first_start = not (folder / "firefox-profile").exists()
    with running_firefox(folder, **preferences) as running:
        running.call("Addon:Install", path=str(extension), temporary=True)
        while is_first_start and not running.as_browser(HAS_OWN_TAB):
            time.sleep(0.05)
        yield _opened(FirefoxTab(running))
        running.call("Marionette:Quit", flags=["eAttemptQuit"])
        running.wait()


def _opened(tab):
    # On its first start the extension opens a tab of its own, which holds the lock for a moment.
    tab.reopen()
    while "Another tab" in tab.text("#problem"):
        tab.reopen()
    return tab
