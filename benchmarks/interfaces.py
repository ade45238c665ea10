"""Every feature through every interface, on a small and a large input."""

import itertools
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pandas as pd

import shluk
from benchmarks import bookmark_quality, datasets
from benchmarks.measure import measured, timed
from benchmarks.tables import table
from shluk.web.app import create_app

BASELINE = "import numpy, scipy.sparse, onnxruntime"
CARS = 'Volkswagen OR "VW Group" -Golf'
NAME = "Ukraine"
# What takes longer is timed once, and all else as the median of three.
LONG_SECONDS = 1.5


@dataclass(frozen=True)
class Job:
    name: str
    command: tuple = ()
    python: Callable | None = None
    page: str = ""
    has_api: bool = True
    extension: Callable | None = None


class Scene:
    """A library with news and links, and its app."""

    def __init__(self, folder, articles, links, later):
        self.folder, self.later = folder, iter(later)
        self.rows = datasets.unlabelled(articles)
        self.news = datasets.write_rows(folder / "news.jsonl", self.rows)
        self.links = datasets.write_rows(folder / "links.jsonl", links)
        self.library = shluk.Library(folder / "library.db", offline=True)
        self.library.add(self.news)
        placed = self.library.bookmarks.add(self.links).links
        self.url, self.tree = placed[0].url, _browser_tree(placed)
        self.paired = {"Authorization": f"Bearer {self.library.browsers.pair()}"}
        self.client = create_app(self.library).test_client()

    def poll(self):
        return datasets.write_rows(self.folder / "poll.jsonl", itertools.islice(self.later, 10))

    def shluk(self, *arguments):
        named = [argument() if callable(argument) else argument for argument in arguments]
        library = [] if named[0] in ("stories", "bookmarks") else ["--library", self.library.path]
        measured(sys.executable, "-m", "shluk", *named, *library)

    def get(self, address):
        assert self.client.get(address).status_code == 200, address

    def call(self, name, **message):
        answer = self.client.post(
            f"/api/extension/{name}", json={"tree": self.tree, **message}, headers=self.paired
        )
        assert answer.status_code == 200, answer.json
        return answer.json

    def sort_in_place(self):
        ticket = self.call("sort")
        while (state := self.call("progress", tree=None, **ticket))["running"]:
            pass
        self.call("preview", **state["proposal"])

    def offer(self):
        new = {
            "id": "new",
            "title": "Intro to Rust",
            "url": "https://example.org/",
            "dateAdded": time.time() * 1000,
        }
        (other,) = self.tree["children"]
        tree = self.tree | {"children": [other | {"children": [*other["children"], new]}]}
        self.call("offer", tree=tree, created=["new"])


def _browser_tree(links):
    folders = {}
    for number, link in enumerate(links):
        name = " ".join(link.folder)
        folder = folders.setdefault(name, {"id": f"folder {name}", "title": name, "children": []})
        folder["children"].append({"id": f"link {number}", "title": link.title, "url": link.url})
    return {
        "id": "0",
        "title": "",
        "children": [{"id": "2", "title": "Other", "children": [*folders.values()]}],
    }


def _jobs(scene):
    library, out, frame = scene.library, scene.folder / "out", pd.DataFrame(scene.rows)
    story, affair = library.headlines(limit=1)[0].id, library.affairs(limit=1)[0].id
    one, other = list(library.publisher_counts())[:2]

    def export(suffix, since):
        shluk.write_stories(library.stories(shluk.Filters(since=since)), f"{out}.{suffix}")

    return [
        Job(
            "Stories of a file",
            ("stories", scene.news, "--out", f"{out}.jsonl"),
            partial(shluk.find_stories, scene.news),
        ),
        Job("Stories of a frame", python=partial(shluk.find_stories, frame)),
        Job("Add ten articles", ("add", scene.poll), lambda: library.add(scene.poll())),
        Job("Front page", page="/"),
        Job("A story", ("show", story), partial(library.story, story), f"/stories/{story}"),
        Job(
            "Search", ("search", "povodně"), partial(library.search, "povodně"), "/search?q=povodně"
        ),
        Job(
            "Watch list by words",
            ("search", CARS, "--words"),
            partial(library.search, CARS, words=True),
            f"/search?q={CARS}&words=1",
        ),
        Job(
            "Briefing of a week",
            ("brief", "--since", "7d"),
            partial(library.brief, shluk.Filters(since="7d")),
            "/brief?since=7d",
        ),
        Job(
            "Briefing of a day",
            ("brief", "--since", "24h"),
            partial(library.brief, shluk.Filters(since="24h")),
            "/brief?since=24h",
        ),
        Job(
            "A section of two days",
            ("export", "--since", "48h", "--section", "business"),
            partial(library.stories, shluk.Filters(since="48h", section="business")),
            "/?section=business",
            has_api=False,
        ),
        Job(
            "Dossier on an affair",
            ("dossier", affair),
            partial(library.dossier, affair),
            f"/dossier?q={affair}",
        ),
        Job(
            "Dossier on a query",
            ("dossier", NAME),
            partial(library.dossier, NAME),
            f"/dossier?q={NAME}",
        ),
        Job("All blind spots", ("blind-spots",), library.blind_spots, "/blind-spots?since=all"),
        Job(
            "Two publishers",
            ("publisher", one, other),
            partial(library.compare, one, other),
            f"/publishers?name={one}&other={other}&since=all",
        ),
        Job("Rename a story", ("rename", story, "Ours"), partial(library.rename, story, "Ours")),
        Job(
            "Workbook of a week",
            ("export", "--since", "7d", "--out", f"{out}.xlsx"),
            partial(export, "xlsx", "7d"),
            "/export/stories.xlsx?since=7d",
            has_api=False,
        ),
        Job(
            "All counts as CSV",
            ("export", "--table", "counts", "--out", f"{out}.csv"),
            lambda: list(library.counts().rows),
            "/export/stories.csv?since=all&table=counts",
            has_api=False,
        ),
        Job(
            "Sort links",
            ("bookmarks", scene.links, "--offline"),
            partial(shluk.sort_bookmarks, scene.links, offline=True),
            extension=scene.sort_in_place,
        ),
        Job("Unsorted links in groups", python=library.bookmarks.piles, page="/bookmarks/unsorted"),
        Job("Browse links", python=library.bookmarks.overview, page="/bookmarks"),
        Job(
            "Search links",
            python=partial(library.bookmarks.search, "hudba"),
            page="/bookmarks?q=hudba",
            extension=partial(scene.call, "search", query="hudba"),
        ),
        Job(
            "Move or file a link",
            python=partial(library.bookmarks.move, scene.url, ("Mine",)),
            extension=scene.offer,
        ),
    ]


def _seconds(action):
    first = timed(action)
    return (
        first if first > LONG_SECONDS else statistics.median([first, timed(action), timed(action)])
    )


def _times(scene):
    """By job, the seconds of each interface that has it."""
    return {
        job.name: [
            action and _seconds(action)
            for action in (
                job.command and partial(scene.shluk, *job.command),
                job.python,
                job.page and partial(scene.get, job.page),
                job.page
                and job.has_api
                and partial(scene.get, "/api" + job.page.replace("/", "/affairs", job.page == "/")),
                job.extension,
            )
        ]
        for job in _jobs(scene)
    }


def _inputs(data):
    stream = datasets.stream(data)
    rows = itertools.chain(
        *(links for name, links in bookmark_quality.personal(data).items() if name != "arrowes")
    )
    return stream, [{"url": row["url"], "title": row["title"]} for row in rows]


def report(data):
    (stream, links), found = _inputs(data), []
    for articles, link_count in ((100, 50), (50_000, 5000)):
        with tempfile.TemporaryDirectory() as name:
            later = datasets.unlabelled(stream[articles : articles + 100])
            scene = Scene(Path(name), stream[:articles], links[-link_count:], later)
            with scene.library:
                found.append(_times(scene))
    small, large = found
    rows = [
        (
            job,
            *(
                f"{one:.2f} / {other:.2f}" if one else None
                for one, other in zip(small[job], large[job], strict=True)
            ),
        )
        for job in small
    ]
    return table(
        ("Seconds, small / large", "Command", "Python", "Page", "JSON API", "Extension"), rows
    )


def small_jobs(data):
    stream, links = _inputs(data)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        twenty = datasets.write_rows(folder / "twenty.jsonl", datasets.unlabelled(stream[-40:-20]))
        fifty = datasets.write_rows(folder / "fifty.jsonl", links[-50:])
        with shluk.Library(folder / "library.db") as library:
            library.add(datasets.unlabelled(stream[-4000:-20]))
        stored, later = ("--library", library.path), iter(datasets.unlabelled(stream[-20:]))

        def one():
            return datasets.write_rows(folder / "one.jsonl", [next(later)])

        jobs = {
            "`stories` on 20 articles": lambda: ("stories", twenty, "--no-cache"),
            "`bookmarks` on 50 links": lambda: ("bookmarks", fifty, "--offline", "--no-cache"),
            "`search` in 4,000 articles": lambda: ("search", "volby v Německu", *stored),
            "`add` of one article to them": lambda: ("add", one(), "--no-cache", *stored),
        }
        commands = {f"`{BASELINE}`": lambda: ("-c", BASELINE)}
        commands |= {
            job: lambda typed=typed: ("-m", "shluk", *typed()) for job, typed in jobs.items()
        }
        rounds = [
            [measured(sys.executable, *command()) for command in commands.values()]
            for _ in range(5)
        ]
    costs = [
        sorted(repeated, key=lambda cost: cost.seconds)[2] for repeated in zip(*rounds, strict=True)
    ]
    rows = [
        (
            job,
            f"{cost.seconds:.2f} s",
            f"{cost.seconds / costs[0].seconds:.1f}",
            f"{cost.megabytes} MB",
        )
        for job, cost in zip(commands, costs, strict=True)
    ]
    return table(("Whole process", "Time", "Ratio", "Peak memory"), rows)
