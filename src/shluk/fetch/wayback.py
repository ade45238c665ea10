"""Asking the Wayback Machine which addresses it has a copy of."""

import asyncio
import json
import re
from collections.abc import Collection, Mapping
from datetime import datetime
from functools import partial
from typing import NamedTuple
from urllib.parse import urlencode

from shluk.errors import UsageError
from shluk.fetch.response import Request, Response
from shluk.fetch.skipped import skipped_hosts, why_skipped
from shluk.progress import report
from shluk.settings import SharedSettings
from shluk.text.secrets import archive_address

_ANSWER_MEGABYTES = 1


class Copies(NamedTuple):
    # By address, that of its copy.
    found: dict[str, str]
    # By address, why there was no answer.
    unanswered: dict[str, str]


def archived_copies(saved_at: Mapping[str, datetime | None], settings: SharedSettings) -> Copies:
    """For each address the copy that is nearest to its time, if there is any."""
    from shluk.fetch.client import download

    service = settings.fetch.wayback_address
    refuse = partial(why_skipped, skipped_hosts(settings.skip))
    if cause := "shluk is set to work offline" if settings.offline else refuse(service):
        raise UsageError(f"The Wayback Machine cannot be asked for copies: {cause}.")
    asked = {f"{service}?{_query(url, time)}": url for url, time in saved_at.items()}
    copies, answered = Copies({}, {}), set()

    async def handle(request: Request, response: Response) -> None:
        url = asked[request.url]
        try:
            if time := _time_of_copy(response):
                copies.found[url] = archive_address(url, time)
        except (ValueError, KeyError, TypeError, AttributeError):
            copies.unanswered[url] = response.problem or "its answer cannot be read"
        answered.add(url)
        report("Asking the Wayback Machine", len(answered), len(asked))

    requests = (Request(url, _ANSWER_MEGABYTES, typed=True, refuse=refuse) for url in asked)
    download(requests, handle, settings.fetch, settings.allow_private)
    return copies


def on_private_networks(urls: Collection[str], settings: SharedSettings) -> set[str]:
    """The addresses that no public archive is told of, unless the user allows private ones."""
    from shluk.fetch.client import run_to_end
    from shluk.fetch.network import is_private_by_name

    async def private() -> set[str]:
        verdicts = await asyncio.gather(*map(is_private_by_name, urls))
        return {url for url, is_private in zip(urls, verdicts, strict=True) if is_private}

    return set() if settings.allow_private or settings.offline else run_to_end(private())


def _query(url: str, time: datetime | None) -> str:
    near = {"timestamp": f"{time:%Y%m%d}"} if time else {}
    return urlencode({"url": url.strip().partition("#")[0], **near})


def _time_of_copy(response: Response) -> str:
    """As the Wayback Machine writes it. Empty if there is no copy, or only one of an error page."""
    if response.problem:
        raise ValueError(response.problem)
    closest = json.loads(response.body)["archived_snapshots"].get("closest", {})
    if not closest.get("available") or str(closest.get("status")).startswith(("4", "5")):
        return ""
    if not re.fullmatch(r"\d{4,14}", closest["timestamp"]):
        raise ValueError(closest["timestamp"])
    return str(closest["timestamp"])
