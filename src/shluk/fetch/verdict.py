"""What a response means for a link. The text of a wall or an error page is never kept."""

import hashlib
import re
from typing import NamedTuple
from urllib.parse import urlsplit

from shluk.fetch.extract import SNIFF_BYTES, Extract, kind_of
from shluk.fetch.records import Page, Status
from shluk.fetch.response import Failure, Response
from shluk.text.addresses import on_host, same_page_key, site_of
from shluk.text.spelling import fold

# Walls and error pages are short. A longer page that uses their words is about them.
WALL_LENGTH = 700
# A cookie notice counts in a long text too, if it lies within these first characters.
_OPENING_LENGTH = 60
# Short texts are too often the same by chance, as in an app that needs JavaScript.
_MAX_LENGTH_WITHOUT_DIGEST = 150
_DIGEST_LENGTH = 24
# The phrases are in folded spelling: lower case, without accents or punctuation.
_CHALLENGE = re.compile(
    r"(verify|prove|confirm|verifying) (that )?you( are| re) (a )?(human|not a (ro)?bot)"
    r"|are you (a )?(human|robot)|^just a moment|^attention required|checking your browser"
    r"|(complete|solve) the (captcha|security check)|^captcha|^access denied|unusual traffic"
    r"|enable javascript and cookies|(ze )?nejste robot|kein roboter|ein mensch sind"
    r"|pas un robot|etes (bien )?(un )?humain|non (sei|essere) un robot"
)
_CONSENT = re.compile(
    r"^before you continue|we (use cookies|value your privacy)|accept (all )?cookies"
    r"|(site|website) uses cookies|cookie (consent|notice)|(verwenden|nutzen|verwendet) cookies"
    r"|pouziva(me)? (soubory )?cookies|souhlas s (vyuzitim )?cookies|utilis(ons|e) des cookies"
    r"|(utilizziamo|usiamo|utilizza) (i )?cookie"
)
_PARKED = re.compile(
    r"domain( name)? (\S+ ){0,3}(is|may be) for sale|buy this domain|domain (is )?parked"
    r"|domain (name )?has expired|parked (free|domain)|domena (\S+ ){0,3}na prodej"
    r"|domain (\S+ ){0,3}(zum verkauf|zu verkaufen)|domaine (\S+ ){0,3}(a vendre|en vente)"
    r"|dominio (\S+ ){0,3}in vendita"
)
_FOR_SALE = re.compile(r"\w\.\w{1,20} (is|may be) for sale", re.IGNORECASE)
_NOT_FOUND = re.compile(
    r"(page|post|article|file|404) (was )?not found|^not found|^(error )?404( error)?$"
    r"|page (\S+ ){0,6}(does not|doesn t|no longer) exists?|page (\S+ ){0,6}(not|t) be found"
    r"|(can t|cannot|couldn t|could not) find (that|the|this) page|is no longer available"
    r"|stranka (ne(byla )?nalezena|nebyla nalezena|neexistuje)|seite (\S+ ){0,3}nicht gefunden"
    r"|page (introuvable|non trouvee|n existe pas)|pagina non trovata"
)
_LOGIN = re.compile(
    r"\b((log|sign) ?(in|on)|anmeld(en|ung)|prihlas(it|eni|te)|connexion|se connecter|accedi)\b"
)
_LOGIN_ADDRESS = re.compile(
    r"(^|/)(log-?in|sign[-_]?in|servicelogin|sso|o?auth2?|prihlaseni)([/.]|$)"
)
_CONSENT_ADDRESS = re.compile(
    r"(^|/)(consent|gdpr|cookie-?wall|cookies?|zustimmung|captcha)([/.]|$)"
)
_HOME_PATH = re.compile(r"/?([a-z]{2}([-_][a-z]{2})?/?)?(index\.\w+|home/?)?")
_PARKING_HOSTS = ("sedo.com", "sedoparking.com", "hugedomains.com", "dan.com", "afternic.com")
_FAILURES = {
    Failure.PRIVATE: Status.PRIVATE,
    Failure.REFUSED: Status.NOT_FETCHED,
    Failure.DEFERRED: Status.NOT_FETCHED,
    Failure.TOO_LARGE: Status.NOT_TEXT,
}
_CODES = {
    **dict.fromkeys([404, 410], Status.GONE),
    **dict.fromkeys([401, 402, 407], Status.LOGIN_NEEDED),
    **dict.fromkeys([403, 405, 406, 418, 429, 451, 999], Status.BLOCKED),
}


class _Verdict(NamedTuple):
    status: Status
    detail: str


def needs_extraction(response: Response) -> bool:
    if not response.body or not kind_of(response.content_type, response.body[:SNIFF_BYTES]):
        return False
    # The text of a 503 may show it to be a wall.
    return not response.problem or response.status == 503


def judge(url: str, response: Response, content: Extract) -> Page:
    """The page that a response to `url` and its extracted content amount to."""
    if response.redirected and (verdict := _by_destination(url, response.url, content)):
        return Page(verdict.status, verdict.detail)
    if response.failure:
        status = _FAILURES.get(response.failure, Status.UNREACHABLE)
        lasting = response.failure in (Failure.TOO_LARGE, Failure.LOOP)
        return Page(status, response.detail, temporary=not lasting)
    wall = _by_content(content)
    if response.problem and not (wall and wall.status is Status.BLOCKED):
        status = _CODES.get(response.status, Status.UNREACHABLE)
        temporary = response.transient or response.status >= 500
        return Page(status, response.problem, temporary=temporary)
    if wall:
        return Page(wall.status, wall.detail)
    if content.problem or (response.body and not needs_extraction(response)):
        detail = content.problem or response.content_type
        return Page(Status.NOT_TEXT, detail, response.url, temporary=content.temporary)
    return _real_page(url, response, content)


def _real_page(url: str, response: Response, content: Extract) -> Page:
    moved = response.redirected and same_page_key(url) != same_page_key(response.url)
    when = "now" if response.moved_to == response.url else "for now"
    text = content.text
    digest = ""
    if len(text) > _MAX_LENGTH_WITHOUT_DIGEST:
        digest = hashlib.sha256(text.encode()).hexdigest()[:_DIGEST_LENGTH]
    elif "javascript" in text.lower():
        text = ""
    return Page(
        status=Status.MOVED if moved else Status.OK,
        detail=f"{when} at {response.url}" if moved else "",
        final_url=response.url,
        title=content.title,
        headings=content.headings,
        text=text,
        digest=digest,
        description=content.description,
    )


def _by_destination(url: str, final: str, content: Extract) -> _Verdict | None:
    """What a redirect from `url` to `final` shows, if anything."""
    before = _label_and_path(url)
    after = _label_and_path(final)
    if any(on_host(final, host) and not on_host(url, host) for host in _PARKING_HOSTS):
        return _Verdict(Status.PARKED, "redirects to a domain seller")
    # Documentation on logins and cookies has such addresses too, but it is long and lies deeper.
    if len(content.text) >= WALL_LENGTH and "/" in urlsplit(final).path.strip("/"):
        return None
    if _LOGIN_ADDRESS.search(after) and not _LOGIN_ADDRESS.search(before):
        return _Verdict(Status.LOGIN_NEEDED, "redirects to a login page")
    if _CONSENT_ADDRESS.search(after) and not _CONSENT_ADDRESS.search(before):
        return _Verdict(Status.BLOCKED, "redirects to a consent page")
    # A short link or a project page may rightly lead to the home page of another site.
    if _has_home_path(final) and not _has_home_path(url) and site_of(url) == site_of(final):
        query_names_page = re.search(r"(^|&)(p|id|page_id)=", urlsplit(final).query)
        if not query_names_page:
            return _Verdict(Status.PROBABLY_GONE, "redirects to the home page")
    return None


def _label_and_path(url: str) -> str:
    """The site's first label before the path, so that login.example.org reads like /login."""
    first_label = site_of(url).partition(".")[0]
    return f"{first_label}/{urlsplit(url).path}".lower()


def _has_home_path(url: str) -> bool:
    return bool(_HOME_PATH.fullmatch(urlsplit(url).path.lower()))


def _by_content(content: Extract) -> _Verdict | None:
    """Which wall or error page this is, if it is one."""
    title_parts = [fold(part) for part in re.split(r"\s[-–—|·]\s", content.title)]
    short = len(content.text) < WALL_LENGTH
    parts = [*title_parts, fold(content.headings), fold(content.text)] if short else []

    def says(pattern: re.Pattern[str]) -> bool:
        whole_title = any(pattern.fullmatch(part) for part in title_parts)
        return whole_title or any(pattern.search(part) for part in parts)

    if says(_PARKED) or (short and _FOR_SALE.search(f"{content.title} {content.text}")):
        return _Verdict(Status.PARKED, "the domain is parked or for sale")
    if says(_CHALLENGE):
        return _Verdict(Status.BLOCKED, "asks to prove that you are human")
    if says(_NOT_FOUND):
        return _Verdict(Status.PROBABLY_GONE, "the page says that it was not found")
    if short and content.asks_password and says(_LOGIN):
        return _Verdict(Status.LOGIN_NEEDED, "a login form")
    if (short and says(_CONSENT)) or _CONSENT.search(fold(content.text[:_OPENING_LENGTH])):
        return _Verdict(Status.BLOCKED, "a cookie notice")
    return None
