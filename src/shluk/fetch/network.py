"""The way out of this machine: proxies, certificates, and the guard against private addresses."""

import asyncio
import errno
import ipaddress
import socket
import ssl
import sys
import urllib.request
from collections.abc import Mapping
from functools import lru_cache
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import aiohttp
import truststore

from shluk.text.addresses import authority_of, host_of

ROBOT_NAME = "shluk"
PRIVATE = "a private or loopback address"
FROM_VPN = "its name leads to 198.18.0.0/15, a private range from which some VPNs answer every name"
_VPN_RANGE = ipaddress.ip_network("198.18.0.0/15")
# These IPv6 addresses stand for the IPv4 address in their last 32 bits.
_NAT64 = ipaddress.ip_network("64:ff9b::/96")


def tls_context() -> ssl.SSLContext:
    """A TLS context that trusts the system's store of certificates."""
    # On Linux truststore would read OpenSSL's own file again for each connection, in 20 ms.
    if sys.platform == "linux" and (file := ssl.get_default_verify_paths().cafile):
        return _openssl_context(file, Path(file).stat().st_mtime_ns)
    return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


@lru_cache(maxsize=1)
def _openssl_context(_file: str, _changed: int) -> ssl.SSLContext:
    """It serves every poll and page, until that file of certificates changes."""
    return ssl.create_default_context()


def open_session(tls: ssl.SSLContext, public_only: bool) -> aiohttp.ClientSession:
    """A session that keeps no cookies. With `public_only`, it connects to no private address."""
    # No `trust_env`, which would also send the passwords of ~/.netrc.
    sockets = _public_socket if public_only else None
    return aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(
            limit=0, keepalive_timeout=2, ssl=tls, socket_factory=sockets
        ),
        cookie_jar=aiohttp.DummyCookieJar(),
        headers={"User-Agent": f"Mozilla/5.0 (compatible; {ROBOT_NAME}/{version('shluk')})"},
        timeout=aiohttp.ClientTimeout(),
        max_field_size=65_536,
        max_headers=1024,
    )


def proxy_for(url: str, proxies: Mapping[str, str]) -> str | None:
    """The proxy for an address, if any. `proxies` are those of `urllib.request.getproxies`."""
    proxy = proxies.get(urlsplit(url).scheme) or proxies.get("all")
    if not proxy or urllib.request.proxy_bypass(authority_of(url)):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


async def is_private_by_name(url: str) -> bool:
    """Whether a host is private, for a request through a proxy, where no socket of ours checks it."""
    host = host_of(url).rstrip(".")
    try:
        addresses = await asyncio.get_running_loop().getaddrinfo(host, None)
    except (OSError, ValueError):  # often only the proxy can look up the world's names
        return "." not in host or host.endswith((".localhost", ".local", ".internal", ".home.arpa"))
    return any(_why_private(str(ip)) == PRIVATE for *_, (ip, *_) in addresses)


def _public_socket(address: Any) -> socket.socket:
    """A socket for a public address only.

    The check comes at connection time, so that a name cannot resolve one way and connect another.
    """
    family, kind, protocol, _, (ip, *_) = address
    if cause := _why_private(ip):
        raise OSError(errno.EACCES, cause)
    return socket.socket(family, kind, protocol)


def _why_private(ip: str) -> str:
    try:
        if is_public_ip(ip):
            return ""
        return FROM_VPN if ipaddress.ip_address(ip) in _VPN_RANGE else PRIVATE
    except ValueError:  # spellings such as 2130706433
        return PRIVATE


def is_public_ip(address: str) -> bool:
    ip = ipaddress.ip_address(address.partition("%")[0])
    if isinstance(ip, ipaddress.IPv6Address):
        embedded = ipaddress.IPv4Address(int(ip) & 0xFFFFFFFF) if ip in _NAT64 else None
        ip = ip.ipv4_mapped or ip.sixtofour or embedded or ip
    return ip.is_global and not ip.is_multicast
