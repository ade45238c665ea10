"""The hosts from which the user wants nothing requested."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from shluk.errors import UsageError
from shluk.progress import log
from shluk.text.addresses import authority_of, host_of, on_host, request_form


@dataclass(frozen=True)
class SkippedHost:
    """A host with all below it, on one port or on any."""

    name: str
    port: str = ""

    def __str__(self) -> str:
        name = f"[{self.name}]" if ":" in self.name else self.name
        return f"{name}:{self.port}" if self.port else name

    def covers(self, url: str) -> bool:
        on_port = not self.port or authority_of(url).endswith(f":{self.port}")
        return on_port and on_host(request_form(url), self.name)


def skipped_hosts(written: Iterable[str]) -> list[SkippedHost]:
    """The hosts in what people type: a host, host:port, *.domain or an address, one or several."""
    values = [value for text in written for value in re.split(r"[\s,;]+", text.strip(", ;"))]
    return list(dict.fromkeys(map(_skipped_host, values)))


def _skipped_host(value: str) -> SkippedHost:
    server, slash, _ = re.sub(r"^(?:\w+://)?(?:\*?\.)?", "", value).partition("/")
    parts = re.fullmatch(r"([\w.-]+|\[[0-9a-fA-F:.]+\])(?::(\d{1,5}))?", server)
    name = host_of(request_form(f"http://{parts[1]}")).strip(".") if parts else ""
    if not parts or not name:
        raise UsageError(
            f"--skip {value!r} is not a host. Write example.org, which covers all below it too."
        )
    # An address stands for its whole host: skipping too much harms nobody.
    is_address = bool(slash) or "://" in value
    port = "" if is_address or not parts[2] else str(int(parts[2]))
    return SkippedHost(name.removeprefix("www."), port)


def why_skipped(hosts: Iterable[SkippedHost], url: str) -> str:
    return "its host is skipped" if any(host.covers(url) for host in hosts) else ""


def warn_of_unmatched_skips(written: Iterable[str], urls: Sequence[str]) -> None:
    """Warn of each skipped host that no link is on: if mistyped, it protects nothing."""
    for host in skipped_hosts(written):
        if not any(map(host.covers, urls)):
            log.warning("--skip %s matches no link.", host)
