"""The recipe for a team's server, with its own command and Caddyfile, behind a real Caddy."""

import os
import re
import shlex
import shutil
import sys

import pytest

from tests import mornings
from tests.conftest import ROOT, lacking, required_module
from tests.library.helpers import opened
from tests.mail_server import MailServer, free_port, part_of
from tests.processes import started
from tests.samples import write
from tests.web.browsing import press, unfold

expect = required_module("playwright.sync_api").expect
pytestmark = pytest.mark.slow
RECIPE = (ROOT / "docs/server.md").read_text(encoding="utf-8")
TOKENS = {"SHLUK_TOKEN": "the-full-token", "SHLUK_READ_TOKEN": "the-read-only-token"}
# Its own certificate for localhost, and no port or trust store of the machine's.
ONLY_HERE = """{
admin off
skip_install_trust
auto_https disable_redirects
default_bind 127.0.0.1
}
"""


def running(command, ready):
    return started(command, lambda printed: ready in printed, os.environ | TOKENS)


@pytest.fixture
def address():
    if not (caddy := shutil.which("caddy")):
        lacking("caddy is not on the PATH")
    with opened() as library:
        library.add(mornings.articles())
    inner, outer = str(free_port()), f"localhost:{free_port()}"
    arguments = shlex.split(re.search(r"ExecStart=\S+ (.*)", RECIPE)[1])
    site = re.search(r"```caddyfile\n(.*?)```", RECIPE, re.DOTALL)[1]
    write("Caddyfile", ONLY_HERE + site.replace("news.example.org", outer).replace("8750", inner))
    here = ["--port", inner, "--library", "library.db"]
    with (
        running([sys.executable, "-m", "shluk", *arguments, *here], "Serving"),
        running([caddy, "run"], "certificate obtained successfully"),
    ):
        yield f"https://{outer}"


def test_the_owner_has_a_briefing_mailed_and_a_colleague_only_reads(browser, address):
    def visit(token):
        page = browser.new_page(base_url=address, ignore_https_errors=True, locale="en")
        assert page.goto("/health").json() == {"status": "ok"}
        assert page.goto("/brief").status == 401
        page.get_by_label("or the token").fill(token)
        press(page, "Open")
        expect(page.get_by_role("heading", level=1)).to_contain_text("10:00 CEST")
        assert [cookie["secure"] for cookie in page.context.cookies()] == [True]
        return page

    owner = visit(TOKENS["SHLUK_TOKEN"])
    with MailServer() as mail:
        owner.get_by_role("link", name="Have it sent each day").click()
        owner.get_by_label("Name").fill("Morning")
        owner.get_by_label("Send it to").fill(mail.url())
        press(owner, "Save and preview")
        press(owner, "Send a test")
        expect(owner.get_by_text("A test was sent")).to_be_visible(timeout=40_000)
    assert "s3cret" not in owner.content()
    owner.set_content(part_of(mail.mails_to()[0], "html"))
    expect(owner.get_by_role("link", name="Orlik dam bursts").first).to_be_visible()
    assert "https://" not in owner.inner_text("body")

    colleague = visit(TOKENS["SHLUK_READ_TOKEN"])
    expect(colleague.get_by_role("button", name="Mark as read")).to_have_count(0)
    unfold(colleague, "time zone")
    colleague.get_by_role("combobox", name="Time zone").fill("America/New_York")
    press(colleague, "Keep")
    expect(colleague.get_by_role("heading", level=1)).to_contain_text("04:00 EDT")
    assert colleague.goto("/briefings").status == 403
