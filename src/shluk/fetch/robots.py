"""What a site's robots.txt allows, by RFC 9309."""

from protego import Protego

from shluk.fetch.network import ROBOT_NAME
from shluk.fetch.response import Response

MAX_MEGABYTES = 2


class Robots:
    """A site's rules. A missing file allows every page, and one that cannot be had allows none."""

    def __init__(self, response: Response) -> None:
        missing = 400 <= response.status < 500 and not response.transient
        self.problem = "" if missing else response.problem
        text = "" if response.problem else response.body.decode("utf-8-sig", "replace")
        self.rules = Protego.parse(text)

    def why_not(self, url: str) -> str:
        if self.problem:
            return f"its site's robots.txt could not be read: {self.problem}"
        return "" if self.rules.can_fetch(url, ROBOT_NAME) else "robots.txt forbids it"
