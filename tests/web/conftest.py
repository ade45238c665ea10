"""Fixtures for the tests in Chromium."""

import shutil

import pytest

from tests.conftest import lacking, required_module
from tests.web.browsing import App


@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        lacking("there is no Chromium on the PATH")
    with required_module("playwright.sync_api").sync_playwright() as driver:
        yield driver.chromium.launch(
            executable_path=program, args=["--disable-background-networking"]
        )


def collect_faults(page, address):
    """A list that grows with each script error, dialog or request to another host."""
    faults = []

    def on_dialog(dialog):
        faults.append(dialog.message)
        dialog.dismiss()

    def on_console(message):
        if "Content Security" in message.text:
            faults.append(message.text)

    def on_request(request):
        if not request.url.startswith((address, "file:")):
            faults.append(request.url)

    page.on("dialog", on_dialog)
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", on_console)
    page.on("request", on_request)
    return faults


@pytest.fixture
def app(library):
    running = App(library.path)
    yield running
    running.stop()


@pytest.fixture
def page(browser, app):
    """A page on a running app. Any fault on it fails the test."""
    with browser.new_context(base_url=app.address, locale="en") as context:
        opened = context.new_page()
        faults = collect_faults(opened, app.address)
        opened.goto(app.printed)
        required_module("playwright.sync_api").expect.set_options(timeout=40_000)
        yield opened
        assert faults == []
