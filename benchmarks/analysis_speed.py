"""An analyst's pages and commands on the whole stream, once the process has loaded."""

from pathlib import Path

import numpy as np
from click.testing import CliRunner

import shluk
from benchmarks.measure import timed
from benchmarks.tables import table
from shluk.cli import main
from shluk.web.app import create_app

CARS = 'Volkswagen OR "VW Group" -Golf'
# By job: its page, and its command.
JOBS = {
    "Briefing of a day": ("/brief?since=24h", ["brief", "--since", "24h"]),
    "Briefing of a week": ("/brief?since=7d", ["brief", "--since", "7d"]),
    "Watch list by words": (f"/search?q={CARS}&words=1", ["search", CARS, "--words"]),
    "The same for Trump, in one article of eight": (
        "/search?q=Trump&words=1",
        ["search", "Trump", "--words"],
    ),
    "Blind spots of all time": ("/blind-spots?since=all", ["blind-spots"]),
    "The largest publisher, of all time": ("/publishers?name=BBC&since=all", ["publisher", "BBC"]),
    "The two largest, side by side": (
        "/publishers?name=BBC&other=Onet&since=all",
        ["publisher", "BBC", "Onet"],
    ),
    "Workbook of a day": (
        "/export/stories.xlsx?since=24h",
        ["export", "--since", "24h", "--out", "{}.xlsx"],
    ),
    "Workbook of a week": (
        "/export/stories.xlsx?since=7d",
        ["export", "--since", "7d", "--out", "{}.xlsx"],
    ),
    "Counts of all time, as CSV": (
        "/export/stories.csv?since=all&table=counts",
        ["export", "--table", "counts", "--out", "{}.csv"],
    ),
}


def report(path: Path):
    with shluk.Library(path) as library:
        client = create_app(library).test_client()

    def get(page):
        assert client.get(page).status_code == 200

    def run(arguments):
        named = [part.format(path.with_name("out")) for part in arguments]
        assert CliRunner().invoke(main, [*named, "--library", str(path)]).exit_code == 0

    def seconds(call, argument):
        return f"{np.median([timed(lambda: call(argument)) for _ in range(3)]):.2f} s"

    rows = [
        (job, seconds(get, page), seconds(run, command)) for job, (page, command) in JOBS.items()
    ]
    return table(("Job", "Page", "Command"), rows)
