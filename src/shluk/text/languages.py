"""Language codes however they are written, and which language a text is in."""

import re
from collections import Counter
from collections.abc import Container, Iterable
from functools import cache, lru_cache
from unicodedata import normalize

from shluk.errors import UsageError
from shluk.text.identifier import identifier

UNKNOWN_LANGUAGE = "und"
INFLECTING_NAMES = ("cs", "pl")
# In these, a capital letter alone shows no name.
CAPITALISE_NOUNS = ("de", "lb")
# How many times likelier than the hinted language another must be, to overrule the hint.
HINT_ODDS = 8.0
# The weight of a language that is not widespread, beside one that is.
RARE_ODDS = 0.25
MIN_LETTERS = 3
MIN_LETTERS_TO_OVERRULE = 25
# A few words fit many languages. These are the ones that the web is mostly written in.
WIDESPREAD = frozenset(
    "en cs de fr it es pl pt nl sk ru uk ja zh ko ar tr sv hu ro da no fi el hi he fa".split()
)
SAMPLE_LENGTH = 300
# Country codes and library codes that people write for a language.
_CODES = {"cz": "cs", "ua": "uk", "jp": "ja", "gr": "el", "ger": "de", "fre": "fr", "cze": "cs"}
# The languages in which a language's name is understood.
_NAMING_LANGUAGES = tuple("en cs de fr it es nl pt pl ru ja zh".split())


def detect_language(text: str, hint: str = "") -> str:
    """The likeliest language of a text, with the odds in favour of `hint` and widespread ones."""
    sample = text[:SAMPLE_LENGTH]
    letters = sum(map(str.isalpha, sample))
    if letters < MIN_LETTERS or (hint and letters < MIN_LETTERS_TO_OVERRULE and sample.isascii()):
        return hint or UNKNOWN_LANGUAGE
    ranked = identifier().rank(sample)
    _, top_chance = ranked[0]
    scores = {}
    for lang, chance in ranked:
        if chance * HINT_ODDS / RARE_ODDS < top_chance:
            break  # no odds can lift this one, or a later one, to the top
        scores[lang] = chance * _prior_odds(lang, hint)
    return str(max(scores, key=scores.__getitem__))


def _prior_odds(lang: str, hint: str) -> float:
    if lang == hint:
        return HINT_ODDS
    return 1 if lang in WIDESPREAD else RARE_ODDS


@cache
@lru_cache(maxsize=1000)
def language_name(code: str) -> str:
    from babel import Locale

    return str(Locale("en").languages.get(code, code))


def main_language(langs: Iterable[str]) -> str:
    """The commonest known language. English wins a tie, and stands in for none."""
    counts = Counter(langs)
    return min(
        counts,
        key=lambda lang: (lang == UNKNOWN_LANGUAGE, -counts[lang], lang != "en", lang),
        default="en",
    )


def language_code(declared: str) -> str:
    """The ISO 639 code in a declaration such as en-GB, DE, ces or Czech, if there is one."""
    return _language_code(normalize("NFKC", declared).strip().lower()) if declared else ""


@cache
def _language_code(declared: str) -> str:
    code = re.split(r"[-_ ,;]", declared)[0]
    if code == UNKNOWN_LANGUAGE:
        return ""
    if code in _CODES:
        return _CODES[code]
    if len(code) == 2 and code.isalpha() and code.isascii():
        return code
    from babel.core import get_global

    if len(code) == 3 and code.isalpha():
        return str(get_global("language_aliases").get(code, code))
    return language_named(code)


def language_named(name: str) -> str:
    """The code of the language called so, as by English, Anglais or Englisch, if there is one."""
    return _codes_by_name().get(name.lower(), "")


@cache
def _codes_by_name() -> dict[str, str]:
    from babel import Locale

    return {
        name.lower(): code
        for naming_language in reversed(_NAMING_LANGUAGES)
        for code, name in Locale(naming_language).languages.items()
    }


def checked_languages(written: str) -> str:
    """A list such as "CZ, English" as codes: "cs,en"."""
    return ",".join(dict.fromkeys(filter(None, map(checked_language, re.split("[,;]", written)))))


def codes_in(listed: str) -> tuple[str, ...]:
    return tuple(filter(None, listed.split(",")))


def preferred(wanted: Iterable[str], available: Container[str]) -> str:
    """The first of a reader's languages that is available, if any is."""
    return next((lang for lang in wanted if lang in available), "")


def checked_language(written: str) -> str:
    """The code that someone means by cs, CZ, en-GB or German."""
    code = language_code(written) if re.fullmatch(r"[\w-]+", written.strip()) else ""
    if written.strip() and not code and written != UNKNOWN_LANGUAGE:
        raise UsageError(f"A language code such as cs or en is needed, not {written!r}.")
    return code or written.strip()
