"""The pages behind links: from the cache, or downloaded, extracted and judged."""

import asyncio
import time
from collections import Counter
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass, field, replace
from logging import INFO

from shluk.fetch.cache import CachedPage, PageCache
from shluk.fetch.extract import SNIFF_BYTES, Extract, kind_of
from shluk.fetch.records import Page, Status
from shluk.fetch.response import ALLOW_PRIVATE, Failure, Request, Response
from shluk.fetch.skipped import SkippedHost, skipped_hosts, why_skipped
from shluk.fetch.verdict import judge, needs_extraction
from shluk.fetch.worker import extract_in_worker, stop_workers
from shluk.progress import advise, counted, log, report
from shluk.settings import SharedSettings
from shluk.text.addresses import host_of, is_web, request_form
from shluk.text.secrets import why_acting, why_sensitive
from shluk.workers import Workers

# What stays in memory of each page. The cache has the rest.
EXCERPT = 3000


def pages_at(
    urls: Sequence[str],
    settings: SharedSettings,
    workers: Workers,
    *,
    private: Iterable[str] = (),
    crawling: bool = False,
) -> list[Page]:
    """A page for each address. `private` ones are never requested, however they are spelled.

    `crawling` is for pages that the user did not pick one by one, where robots.txt has a say.
    """
    skipped = skipped_hosts(settings.skip)
    private_forms = set(map(request_form, private))
    refusals = {url: _refusal(url, skipped, private_forms) for url in urls}
    allowed = (url for url, refusal in refusals.items() if refusal is None)
    fetched = _fetch(allowed, settings, workers, crawling)
    return [refusals[url] or fetched[url] for url in urls]


def hosts_to_ask(urls: Iterable[str], settings: SharedSettings, private: Iterable[str]) -> set[str]:
    """The hosts that `pages_at` would contact, if no page were cached."""
    skipped, private_forms = skipped_hosts(settings.skip), set(map(request_form, private))
    hosts = set()
    for url in [] if settings.offline else urls:
        if (host := host_of(url)) not in hosts and not _refusal(url, skipped, private_forms):
            hosts.add(host)
    return hosts


def _refusal(url: str, skipped: Sequence[SkippedHost], private_forms: Set[str]) -> Page | None:
    """The verdict on an address that must not be requested, or None if it may be."""
    if not is_web(url):
        return Page(Status.NOT_FETCHED, "not a web address")
    if request_form(url) in private_forms:
        return Page(Status.PRIVATE, "marked private")
    if cause := why_sensitive(url):
        return Page(Status.PRIVATE, cause)
    if cause := why_skipped(skipped, url):
        return Page(Status.NOT_FETCHED, cause)
    return None


def _fetch(
    urls: Iterable[str], settings: SharedSettings, workers: Workers, crawling: bool
) -> dict[str, Page]:
    """From the cache, or else downloaded. Spellings of one address are asked for once."""
    forms = {url: request_form(url) for url in urls}
    pages: dict[str, Page] = {}
    with PageCache() as cache:
        due = []
        for form in dict.fromkeys(forms.values()):
            cached = cache.get(form)
            if cached:
                pages[form] = _excerpt(cached.page)
            if settings.offline:
                pages.setdefault(form, Page(Status.NOT_FETCHED, "--offline"))
            elif not cached or _is_stale(cached, settings):
                due.append(form)
        if due:
            pages |= _Download(due, pages, cache, settings, workers).run(crawling)
    return {url: pages[form] for url, form in forms.items()}


def _is_stale(cached: CachedPage, settings: SharedSettings) -> bool:
    return cached.page.temporary or settings.refresh or cached.age_days > settings.fetch.keep_days


def _excerpt(page: Page) -> Page:
    return replace(page, text=page.text[:EXCERPT])


def _may_hold_text(content_type: str, start: bytes) -> bool:
    return len(start) < SNIFF_BYTES or bool(kind_of(content_type, start))


@dataclass
class _Download:
    """One round of requests. Each page is cached as it comes, unless the network was at fault."""

    urls: list[str]
    # What the cache held before.
    earlier: dict[str, Page]
    cache: PageCache
    settings: SharedSettings
    workers: Workers
    pages: dict[str, Page] = field(default_factory=dict)
    any_answered: bool = False
    no_network_urls: list[str] = field(default_factory=list)
    private_causes: Counter[str] = field(default_factory=Counter)

    def run(self, crawling: bool) -> dict[str, Page]:
        hosts = counted(len({host_of(url) for url in self.urls}), "host")
        pages = counted(len(self.urls), "page")
        advise(f"Asking {hosts} for {pages}.", "--offline asks for none.", INFO)
        self._request_all(crawling)
        if self.private_causes:
            commonest_cause, _ = self.private_causes.most_common(1)[0]
            refused = counted(self.private_causes.total(), "page was", "pages were")
            which = f"{refused} not" if self.any_answered else "No page was"
            advise(f"{which} requested: {commonest_cause}.", ALLOW_PRIVATE)
        if self._seems_offline():
            log.warning(
                "No host could be reached (%s), so this machine seems to be offline. "
                "No link is called dead.",
                self.pages[self.no_network_urls[0]].detail,
            )
            offline = Page(Status.NOT_FETCHED, "this machine seems to be offline")
            return self.pages | {
                url: self.earlier.get(url, offline) for url in self.no_network_urls
            }
        for url in self.no_network_urls:
            if url not in self.earlier:
                self.cache.put(url, self.pages[url])
        return self.pages

    def _request_all(self, crawling: bool) -> None:
        from shluk.fetch.client import download

        skipped = skipped_hosts(self.settings.skip)

        def refuse(target: str) -> str:
            return why_skipped(skipped, target) or why_acting(target)

        megabytes = self.settings.fetch.page_megabytes
        requests = (
            Request(url, megabytes, crawling=crawling, refuse=refuse, wants=_may_hold_text)
            for url in self.urls
        )
        try:
            download(requests, self._handle, self.settings.fetch, self.settings.allow_private)
        finally:
            stop_workers()

    async def _handle(self, request: Request, response: Response) -> None:
        url = request.url
        page = replace(judge(url, response, await self._extract(response)), checked=time.time())
        self.pages[url] = _excerpt(page)
        if response.status:
            self.any_answered = True
        if response.failure is Failure.PRIVATE:
            self.private_causes[response.detail] += 1
        if response.failure is Failure.NO_NETWORK:
            self.no_network_urls.append(url)
        elif not (page.temporary and url in self.earlier):  # a bad day keeps the last good copy
            self.cache.put(url, page)
        report("Downloading pages", len(self.pages), len(self.urls))

    async def _extract(self, response: Response) -> Extract:
        if not needs_extraction(response):
            return Extract()
        future = self.workers.executor.submit(
            extract_in_worker,
            response.body,
            response.content_type,
            response.charset,
            self.settings.fetch.extract_seconds,
        )
        return await asyncio.wrap_future(future)

    def _seems_offline(self) -> bool:
        # Names that failed last time too are no sign of a lost network.
        return not self.any_answered and any(
            url not in self.earlier or not self.earlier[url].temporary
            for url in self.no_network_urls
        )
