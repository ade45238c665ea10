"""What a response means for a link. The text of a wall or an error page is never kept."""

import hashlib
import re
from urllib.parse import urlsplit

from shluk.fetch.extract import Extract, kind_of
from shluk.fetch.records import Page, Status
from shluk.fetch.response import Failure, Response
from shluk.text.addresses import on_host, same_page_key, site_of
from shluk.text.spelling import fold

# Walls and error pages are short. A longer page that uses their words is about them.
WALL_LENGTH = 700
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


def needs_extraction(response: Response) -> bool:
    readable = kind_of(response.content_type, response.body[:16])
    return bool(readable and response.body) and (not response.problem or response.status == 503)


def judge(url: str, response: Response, content: Extract) -> Page:
    if response.redirected and (verdict := _by_destination(url, response.url, content)):
        return Page(*verdict)
    if response.failure:
        status = _FAILURES.get(response.failure, Status.UNREACHABLE)
        lasting = response.failure in (Failure.TOO_LARGE, Failure.LOOP)
        return Page(status, response.detail, temporary=not lasting)
    wall = _by_content(content)
    if response.problem and not (wall and wall[0] is Status.BLOCKED):
        status = _CODES.get(response.status, Status.UNREACHABLE)
        return Page(
            status, response.problem, temporary=response.transient or response.status >= 500
        )
    if wall:
        return Page(*wall)
    if content.problem or (response.body and not needs_extraction(response)):
        return Page(
            Status.NOT_TEXT,
            content.problem or response.content_type,
            response.url,
            temporary=content.temporary,
        )
    moved = response.redirected and same_page_key(url) != same_page_key(response.url)
    when = "now" if response.moved_to == response.url else "for now"
    # Short texts are too often the same by chance, as in an app that needs JavaScript.
    digest = (
        hashlib.sha256(content.text.encode()).hexdigest()[:24] if len(content.text) > 150 else ""
    )
    return Page(
        status=Status.MOVED if moved else Status.OK,
        detail=f"{when} at {response.url}" if moved else "",
        final_url=response.url,
        title=content.title,
        headings=content.headings,
        text="" if not digest and "javascript" in content.text.lower() else content.text,
        digest=digest,
    )


def _by_destination(url: str, final: str, content: Extract) -> tuple[Status, str] | None:
    before, after = (
        f"{site_of(u).partition('.')[0]}/{urlsplit(u).path}".lower() for u in (url, final)
    )
    if any(on_host(final, host) and not on_host(url, host) for host in _PARKING_HOSTS):
        return Status.PARKED, "redirects to a domain seller"
    # Documentation on logins and cookies has such addresses too, but it is long and lies deeper.
    if len(content.text) >= WALL_LENGTH and urlsplit(final).path.strip("/").count("/"):
        return None
    if _LOGIN_ADDRESS.search(after) and not _LOGIN_ADDRESS.search(before):
        return Status.LOGIN_NEEDED, "redirects to a login page"
    if _CONSENT_ADDRESS.search(after) and not _CONSENT_ADDRESS.search(before):
        return Status.BLOCKED, "redirects to a consent page"
    at_home = [_HOME_PATH.fullmatch(urlsplit(u).path.lower()) for u in (url, final)]
    # A short link or a project page may rightly lead to the home page of another site.
    if at_home[1] and not at_home[0] and site_of(url) == site_of(final):
        query = urlsplit(final).query
        if not re.search(r"(^|&)(p|id|page_id)=", query):
            return Status.PROBABLY_GONE, "redirects to the home page"
    return None


def _by_content(content: Extract) -> tuple[Status, str] | None:
    title_parts = [fold(part) for part in re.split(r"\s[-–—|·]\s", content.title)]
    short = len(content.text) < WALL_LENGTH
    parts = [*title_parts, fold(content.headings), fold(content.text)] if short else []

    def says(pattern: re.Pattern[str]) -> bool:
        whole_title = any(pattern.fullmatch(part) for part in title_parts)
        return whole_title or any(pattern.search(part) for part in parts)

    if says(_PARKED) or (short and _FOR_SALE.search(f"{content.title} {content.text}")):
        return Status.PARKED, "the domain is parked or for sale"
    if says(_CHALLENGE):
        return Status.BLOCKED, "asks to prove that you are human"
    if says(_NOT_FOUND):
        return Status.PROBABLY_GONE, "the page says that it was not found"
    if short and content.asks_password and says(_LOGIN):
        return Status.LOGIN_NEEDED, "a login form"
    if (short and says(_CONSENT)) or _CONSENT.search(fold(content.text[:60])):
        return Status.BLOCKED, "a cookie notice"
    return None
