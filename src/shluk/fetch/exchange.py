"""One request and its answer, within the limits of size and time. No redirect is followed here."""

import asyncio
import errno
import re
import zlib
from collections.abc import Mapping
from dataclasses import replace
from typing import Any
from urllib.parse import urljoin

import aiohttp
from yarl import URL

from shluk.fetch.extract import SNIFF_BYTES
from shluk.fetch.network import FROM_VPN, PRIVATE
from shluk.fetch.response import Failure, Request, Response
from shluk.text.addresses import is_web, quote_illegal, request_form
from shluk.text.clean import decode

# A page that refreshes later than this is meant to be read.
LONGEST_REFRESH_SECONDS = 5
_REFRESH = re.compile(
    r"""\s*(\d{1,9})[.\d]*\s*[;,]\s*+(?:url\s*=\s*)?+['"]?([^'"]+)""", re.IGNORECASE
)
_HEAD_BYTES = 16_384
_REDIRECTS = (301, 302, 303, 307, 308)
_NO_ROUTE = (errno.ENETUNREACH, errno.ENETDOWN)


async def ask(
    session: aiohttp.ClientSession,
    url: str,
    request: Request,
    cookies: aiohttp.CookieJar,
    seconds: float,
    proxy: str | None,
) -> Response:
    """Send one GET request to `url`, which is in its request form. A failure is a response too."""
    response = Response(url)
    if proxy and not proxy.lower().startswith("http"):
        detail = "the proxy is not an HTTP proxy; set HTTP_PROXY and HTTPS_PROXY to one"
        return replace(response, failure=Failure.NO_NETWORK, detail=detail)
    try:
        address = URL(url, encoded=True)
        sent: Mapping[str, Any] = cookies.filter_cookies(address)
        async with (
            asyncio.timeout(seconds),
            session.get(
                address, headers=request.headers, cookies=sent, allow_redirects=False, proxy=proxy
            ) as raw,
        ):
            cookies.update_cookies(raw.cookies, address)
            headers = {key.lower(): value for key, value in raw.headers.items()}
            response = Response(url, raw.status, raw.content_type, raw.charset, headers)
            if raw.status in _REDIRECTS and "location" in headers:
                return replace(response, location=_target(url, headers["location"]))
            response = await _with_body(response, raw.content, request)
            return replace(response, location=_refresh_target(response))
    except TimeoutError:
        detail = f"stopped at the time limit of {seconds:.0f} seconds"
        return replace(response, failure=Failure.TIMEOUT, detail=detail)
    except (aiohttp.ClientError, OSError, ValueError, zlib.error) as error:
        failure, detail = _explain(error, bool(proxy))
        return replace(response, failure=failure, detail=detail)


async def _with_body(
    response: Response, stream: aiohttp.StreamReader, request: Request
) -> Response:
    body = bytearray()
    limit = int(request.megabytes * 2**20)
    # aiohttp unpacks gzip, deflate, br and zstd, but does not know gzip's older name.
    packed = response.headers.get("content-encoding", "").lower() == "x-gzip"
    gzip = zlib.decompressobj(zlib.MAX_WBITS | 16)  # 16 asks for gzip's header
    async for chunk in stream.iter_any():
        body += gzip.decompress(chunk, limit + 1) if packed else chunk
        if len(body) > limit:
            detail = f"stopped at the size limit of {request.megabytes:g} MB"
            return replace(response, failure=Failure.TOO_LARGE, detail=detail)
        if not request.wants(response.content_type, bytes(body[:SNIFF_BYTES])):
            break
    return replace(response, body=bytes(body))


def _target(url: str, location: str) -> str:
    # A header's bytes need not be UTF-8, and then go back as they came.
    text = re.sub("[\udc80-\udcff]+", lambda raw: quote_illegal(raw[0]), location.strip())
    return request_form(urljoin(url, text))


def _refresh_target(response: Response) -> str:
    """Where a page sends its reader at once, by a Refresh header or its twin in a meta tag."""
    if response.problem:
        return ""
    refresh = _REFRESH.match(response.headers.get("refresh") or _meta_refresh(response))
    if not refresh:
        return ""
    seconds, location = refresh.groups()
    if int(seconds) > LONGEST_REFRESH_SECONDS:
        return ""
    target = _target(response.url, location)
    return target if is_web(target) and target != response.url else ""


def _meta_refresh(response: Response) -> str:
    head = response.body[:_HEAD_BYTES]
    if "html" not in response.content_type or b"refresh" not in head.lower():
        return ""
    from selectolax.lexbor import LexborHTMLParser

    # Inside <noscript> it leads to a plea for JavaScript, not to the page.
    text = re.sub(r"(?is)<noscript\b.*?(?:</noscript>|\Z)", "", decode(head, response.charset))
    tag = LexborHTMLParser(text).css_first('meta[http-equiv="refresh" i]')
    if not tag:
        return ""
    return tag.attributes.get("content") or ""


def _explain(error: Exception, proxied: bool) -> tuple[Failure, str]:
    for cause in (FROM_VPN, PRIVATE):
        if cause in str(error):
            return Failure.PRIVATE, cause
    if isinstance(error, aiohttp.ClientSSLError):
        return Failure.INVALID, "its certificate or TLS set-up is not valid"
    if isinstance(error, aiohttp.ClientHttpProxyError):
        return Failure.NO_NETWORK, f"the proxy answered HTTP {error.status}"
    if proxied and isinstance(error, aiohttp.ClientConnectorError):
        return Failure.NO_NETWORK, "the proxy cannot be reached"
    if isinstance(error, aiohttp.ClientConnectorDNSError):
        return Failure.NO_NETWORK, "the host's name was not found"
    if getattr(error, "errno", None) in _NO_ROUTE:
        return Failure.NO_NETWORK, "the network is unreachable"
    if isinstance(error, aiohttp.ClientConnectorError):
        return Failure.CONNECTION, "the connection was refused"
    if isinstance(error, ValueError):
        return Failure.INVALID, "the address is not valid"
    return Failure.CONNECTION, f"the connection broke ({type(error).__name__})"
