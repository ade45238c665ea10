"""Concurrent downloads: paced per host, retried, capped, and kept off private addresses."""

import asyncio
import time
import urllib.request
from collections import defaultdict
from collections.abc import Awaitable, Callable, Coroutine, Iterable
from contextlib import AsyncExitStack
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from http import HTTPStatus
from typing import Any, TypeVar
from urllib.parse import urljoin

import aiohttp

from shluk.errors import StoppedError
from shluk.fetch.exchange import ask
from shluk.fetch.network import PRIVATE, is_private_by_name, open_session, proxy_for, tls_context
from shluk.fetch.response import Failure, Request, Response, retry_delay
from shluk.fetch.robots import MAX_MEGABYTES, Robots
from shluk.progress import stop_request
from shluk.settings import FetchSettings
from shluk.text.addresses import authority_of, host_of, is_web, request_form

MAX_REDIRECTS = 10
REQUESTS_PER_HOST = 2
# After this many failed tries in a row, a host's other links are left for a later run.
HOST_FAILURE_LIMIT = 8
_STOP_SECONDS = 0.1
_PERMANENT_REDIRECTS = (301, 308)
_NETWORK_FAILURES = (Failure.CONNECTION, Failure.TIMEOUT, Failure.NO_NETWORK)

Result = TypeVar("Result")
Handler = Callable[[Request, Response], Awaitable[None]]


@dataclass
class _Host:
    slots: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(REQUESTS_PER_HOST))
    next_turn: float = 0.0
    failures: int = 0
    # Once set, this answers for the host's remaining links.
    given_up: Response | None = None

    def count_failures(self, response: Response) -> None:
        """Keep count of the failed tries in a row, and give up at the limit."""
        unanswered = not response.status and response.failure in _NETWORK_FAILURES
        if unanswered or response.status == HTTPStatus.TOO_MANY_REQUESTS:
            self.failures += 1
        else:
            self.failures = 0
        if self.failures >= HOST_FAILURE_LIMIT:
            detail = f"not asked, as its host kept failing: {response.problem}"
            self.given_up = Response(
                "", failure=response.failure or Failure.DEFERRED, detail=detail
            )


def download(
    requests: Iterable[Request], handle: Handler, settings: FetchSettings, allow_private: bool
) -> None:
    """Call `handle` once for each request. A slow handler slows the downloads, bounding memory."""

    async def run() -> None:
        tls = tls_context()
        async with (
            open_session(tls, public_only=True) as guarded,
            open_session(tls, public_only=False) as trusting,
        ):
            client = _Client(guarded, trusting, settings, allow_private)
            await _unless_stopped(
                asyncio.gather(*(client.serve(request, handle) for request in requests))
            )

    run_to_end(run())


def run_to_end(work: Coroutine[Any, Any, Result]) -> Result:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return asyncio.run(work)
    # A notebook's thread already runs a loop.
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, work).result()


async def _unless_stopped(downloads: "asyncio.Future[Any]") -> None:
    stop = stop_request.get()
    while stop and not downloads.done():
        if stop.is_set():
            downloads.cancel()
            await asyncio.gather(downloads, return_exceptions=True)
            raise StoppedError("Stopped. No further site is contacted.")
        await asyncio.wait([downloads], timeout=_STOP_SECONDS)
    await downloads


class _Client:
    def __init__(
        self,
        guarded: aiohttp.ClientSession,
        trusting: aiohttp.ClientSession,
        settings: FetchSettings,
        allow_private: bool,
    ) -> None:
        self.guarded = guarded
        self.trusting = trusting
        self.settings = settings
        self.allow_private = allow_private
        self.proxies = urllib.request.getproxies()
        # The servers that turned out to be private, each with what to say of it.
        self.private: dict[str, str] = {}
        self.robots: dict[str, asyncio.Task[Robots]] = {}
        self.hosts: defaultdict[str, _Host] = defaultdict(_Host)
        self.workers = asyncio.Semaphore(settings.workers)

    async def serve(self, request: Request, handle: Handler) -> None:
        host = self.hosts[host_of(request_form(request.url))]
        for attempt in range(self.settings.retries + 1):
            # The worker's slot lasts through the handling. The host's ends with the download.
            async with AsyncExitStack() as working:
                async with host.slots:
                    await self._wait_for_turn(host)
                    await working.enter_async_context(self.workers)
                    if host.given_up:
                        response = replace(host.given_up, url=request.url)
                        retry = False
                    else:
                        response = await self._follow(request)
                        retry = self._worth_retrying(host, response, attempt)
                if not retry:
                    return await handle(request, response)
            await asyncio.sleep(self.settings.host_interval_seconds * 2**attempt)
        return None

    async def _wait_for_turn(self, host: _Host) -> None:
        while not host.given_up and (wait := host.next_turn - time.monotonic()) > 0:
            await asyncio.sleep(wait)
        host.next_turn = time.monotonic() + self.settings.host_interval_seconds

    def _worth_retrying(self, host: _Host, response: Response, attempt: int) -> bool:
        """Record what a response shows about its host, and say whether to try again."""
        delay = retry_delay(response, datetime.now(UTC))
        answering = self.hosts[host_of(response.url)]  # after a redirect, this is not `host`
        if response.failure is Failure.PRIVATE:
            host.next_turn = 0  # nothing was sent
        if delay is not None:
            if delay > self.settings.max_wait_seconds:
                detail = f"the host asks to wait {delay:.0f} seconds; left for a later run"
                answering.given_up = Response(response.url, failure=Failure.DEFERRED, detail=detail)
                return False
            answering.next_turn = time.monotonic() + delay
        answering.count_failures(response)
        return response.transient and attempt < self.settings.retries

    async def _follow(self, request: Request) -> Response:
        """One attempt, redirects included. Cookies last for this chain only."""
        url = request_form(request.url)
        seconds_left = self.settings.request_seconds
        cookies = aiohttp.CookieJar(unsafe=True, quote_cookie=False)
        moved_to = ""
        all_permanent = True
        visited = set()
        for hop in range(MAX_REDIRECTS + 1):
            if request.crawling and (cause := await self._why_not_crawled(url, request)):
                return Response(url, failure=Failure.REFUSED, detail=cause)
            visited.add(authority_of(url))
            started = time.monotonic()
            typed = request.typed and hop == 0
            response = await self._ask(url, request, cookies, seconds_left, typed)
            if not response.location:
                private = frozenset(visited & self.private.keys())
                return replace(
                    response, redirected=hop > 0, moved_to=moved_to, private_hosts=private
                )
            seconds_left -= time.monotonic() - started
            url = response.location
            all_permanent = all_permanent and response.status in _PERMANENT_REDIRECTS
            if all_permanent:
                moved_to = url
            refusal = request.refuse(url) if is_web(url) else "not a web address"
            if refusal:
                detail = f"its redirect was not followed: {refusal}"
                return Response(url, failure=Failure.REFUSED, detail=detail, redirected=True)
            host = self.hosts[host_of(url)]
            await self._wait_for_turn(host)
            if host.given_up:
                return replace(host.given_up, url=url)
        detail = f"a redirect loop, ended after {MAX_REDIRECTS} hops"
        return Response(url, failure=Failure.LOOP, detail=detail)

    async def _ask(
        self, url: str, request: Request, cookies: aiohttp.CookieJar, seconds: float, typed: bool
    ) -> Response:
        """One request, which reaches a private server only where that is allowed.

        Every server is first taken for public, which shows those that are not.
        """
        server = authority_of(url)
        proxy = proxy_for(url, self.proxies)
        if proxy and server not in self.private and await is_private_by_name(url):
            self.private[server] = PRIVATE
        if server not in self.private:
            session = self.trusting if proxy else self.guarded
            response = await ask(session, url, request, cookies, seconds, proxy)
            if response.failure is not Failure.PRIVATE:
                return response
            self.private[server] = response.detail
        if typed or self.allow_private or server in request.private_hosts:
            return await ask(self.trusting, url, request, cookies, seconds, proxy)
        return Response(url, failure=Failure.PRIVATE, detail=self.private[server])

    async def _why_not_crawled(self, url: str, request: Request) -> str:
        address = urljoin(url, "/robots.txt")
        if address not in self.robots:
            robots_request = Request(address, MAX_MEGABYTES, refuse=request.refuse)
            self.robots[address] = asyncio.create_task(self._read_robots(robots_request))
        return (await self.robots[address]).why_not(url)

    async def _read_robots(self, request: Request) -> Robots:
        response = await self._follow(request)
        await self._wait_for_turn(self.hosts[host_of(request.url)])
        return Robots(response)
