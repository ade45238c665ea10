import json
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest
import time_machine

from tests.conftest import required_module
from tests.library.helpers import opened
from tests.mail_server import MailServer
from tests.samples import item, rss

required_module("apprise")
# Two hours before seven in Prague.
START = datetime(2024, 6, 3, 3, tzinfo=UTC)
HOOK = "/hook/Xk29fQ7zLm"
DAM, TRAM, COMET = (
    "Orlik dam bursts and floods Kamyk",
    "Brno tram drivers begin a walkout over wages",
    "Astronomers discover the comet Zwicky",
)


class Desk:
    """A library with a feed, a chat's hook and a clock. Each command is a new start of shluk."""

    def __init__(self, server, run, clock):
        self.server, self.run, self.clock = server, run, clock
        self.items, self.chat, self.outputs = [], [], []
        self.hook = server.serve(HOOK, self._receive)
        self.publish(DAM)
        with opened(threshold=0.5) as library:
            library.add(server.url("/feed"))

    def _receive(self, request):
        self.chat.append(json.loads(request.rfile.read(int(request.headers["Content-Length"]))))
        return 200, {}, ""

    def publish(self, *titles):
        for title in titles:
            for source in ("Post", "Times"):
                self.clock.shift(timedelta(seconds=2))
                number, date = len(self.items), format_datetime(datetime.now(UTC))
                link = f"https://{source.lower()}.example/{number}"
                self.items.append(item(title, pubDate=date, link=link, source=source))
        self.server.serve(
            "/feed", rss(*self.items, head="<title>Wire</title><language>en</language>")
        )

    def shluk(self, *arguments, status=0):
        result = self.run(*arguments, "--library", "library.db", status=status)
        self.outputs.append(result.output)
        return result

    def save(self, *options, name="Morning", status=0):
        terms = ("--at", "07:00", "--zone", "Europe/Prague")
        return self.shluk("brief", "--save", name, *terms, *options, status=status)

    def watch(self, after_hours=0, status=0):
        self.clock.shift(timedelta(hours=after_hours))
        return self.shluk("watch", "--once", status=status)


@pytest.fixture
def desk(server, run):
    with time_machine.travel(START) as clock:
        yield Desk(server, run, clock)


@pytest.fixture
def mail():
    with MailServer() as running:
        yield running
