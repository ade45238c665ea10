"""The pages behind links: from the cache, or downloaded, extracted and judged."""

import asyncio
from collections import Counter
from collections.abc import Iterable, Sequence, Set
from dataclasses import replace

from shluk.fetch.cache import PageCache
from shluk.fetch.extract import Extract, kind_of
from shluk.fetch.records import Page, Status
from shluk.fetch.response import Failure, Request, Response
from shluk.fetch.skipped import SkippedHost, skipped_hosts, why_skipped
from shluk.fetch.verdict import judge, needs_extraction
from shluk.fetch.worker import extract_in_worker, stop_workers
from shluk.progress import counted, log, report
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
    skipped, private_forms = skipped_hosts(settings.skip), set(map(request_form, private))
    refusals = {url: _refusal(url, skipped, private_forms) for url in urls}
    allowed = (url for url, refusal in refusals.items() if refusal is None)
    fetched = _fetch(allowed, settings, workers, crawling)
    return [refusals[url] or fetched[url] for url in urls]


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
        asked = []
        for form in dict.fromkeys(forms.values()):
            cached = cache.get(form)
            if cached:
                pages[form] = _excerpt(cached.page)
            if settings.offline:
                pages.setdefault(form, Page(Status.NOT_FETCHED, "--offline"))
            elif (
                not cached
                or cached.page.temporary
                or settings.refresh
                or cached.age_days > settings.fetch.keep_days
            ):
                asked.append(form)
        if asked:
            pages |= _download(asked, pages, cache, settings, workers, crawling)
    return {url: pages[form] for url, form in forms.items()}


def _excerpt(page: Page) -> Page:
    return replace(page, text=page.text[:EXCERPT])


def _download(
    urls: list[str],
    earlier: dict[str, Page],
    cache: PageCache,
    settings: SharedSettings,
    workers: Workers,
    crawling: bool,
) -> dict[str, Page]:
    from shluk.fetch.client import download

    hosts = counted(len({host_of(url) for url in urls}), "host")
    log.info("Asking %s for %s. --offline asks for none.", hosts, counted(len(urls), "page"))
    pages: dict[str, Page] = {}
    no_network, answered, private = [], [], []
    skipped = skipped_hosts(settings.skip)

    def refuse(target: str) -> str:
        return why_skipped(skipped, target) or why_acting(target)

    def wants(content_type: str, start: bytes) -> bool:
        return len(start) < 16 or bool(kind_of(content_type, start))

    async def handle(request: Request, response: Response) -> None:
        content = Extract()
        if needs_extraction(response):
            job = (
                response.body,
                response.content_type,
                response.charset,
                settings.fetch.extract_seconds,
            )
            content = await asyncio.wrap_future(workers.executor.submit(extract_in_worker, *job))
        page = judge(request.url, response, content)
        pages[request.url] = _excerpt(page)
        if response.status:
            answered.append(request.url)
        if response.failure is Failure.PRIVATE:
            private.append(response.detail)
        if response.failure is Failure.NO_NETWORK:
            no_network.append(request.url)
        elif not (page.temporary and request.url in earlier):  # a bad day keeps the last good copy
            cache.put(request.url, page)
        report("Downloading pages", len(pages), len(urls))

    requests = (
        Request(url, settings.fetch.page_megabytes, crawling=crawling, refuse=refuse, wants=wants)
        for url in urls
    )
    try:
        download(requests, handle, settings.fetch, settings.allow_private)
    finally:
        stop_workers()
    if private and not answered:
        log.warning("No page was requested: %s.", Counter(private).most_common(1)[0][0])
    # Names that failed last time too are no sign of a lost network.
    if not answered and any(url not in earlier or not earlier[url].temporary for url in no_network):
        log.warning(
            "No host could be reached (%s), so this machine seems to be offline. "
            "No link is called dead.",
            pages[no_network[0]].detail,
        )
        offline = Page(Status.NOT_FETCHED, "this machine seems to be offline")
        return pages | {url: earlier.get(url, offline) for url in no_network}
    for url in no_network:
        if url not in earlier:
            cache.put(url, pages[url])
    return pages
