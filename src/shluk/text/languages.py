"""Language codes however they are written, and which language a text is in."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache
from itertools import takewhile
from typing import Any

from shluk.errors import UsageError

# How many times likelier than the hinted language another must be, to overrule the hint.
HINT_ODDS = 8.0
RARE_ODDS = 0.25
MIN_LETTERS_TO_OVERRULE = 25
# A few words fit many languages. These are the ones that the web is mostly written in.
WIDESPREAD = frozenset(
    [
        "en",
        "cs",
        "de",
        "fr",
        "it",
        "es",
        "pl",
        "pt",
        "nl",
        "sk",
        "ru",
        "uk",
        "ja",
        "zh",
        "ko",
        "ar",
        "tr",
        "sv",
        "hu",
        "ro",
        "da",
        "no",
        "fi",
        "el",
        "hi",
        "he",
        "fa",
    ]
)


def detect_language(text: str, hint: str = "") -> str:
    sample = text[:300]
    letters = sum(map(str.isalpha, sample))
    if letters < 3 or (hint and letters < MIN_LETTERS_TO_OVERRULE and sample.isascii()):
        return hint or UNKNOWN_LANGUAGE
    ranked = _identifier().rank(sample)
    contenders = takewhile(lambda entry: entry[1] * HINT_ODDS / RARE_ODDS >= ranked[0][1], ranked)

    def odds(entry: tuple[str, float]) -> float:
        lang, chance = entry
        return chance * (HINT_ODDS if lang == hint else 1 if lang in WIDESPREAD else RARE_ODDS)

    return str(max(contenders, key=odds)[0])


@cache
def language_name(code: str) -> str:
    from babel import Locale

    return str(Locale("en").languages.get(code, code))


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


def main_language(langs: Iterable[str]) -> str:
    counts = Counter(langs)
    return min(
        counts,
        key=lambda lang: (lang == UNKNOWN_LANGUAGE, -counts[lang], lang != "en", lang),
        default="en",
    )


UNKNOWN_LANGUAGE = "und"
_CODES = {"cz": "cs", "ua": "uk", "jp": "ja", "gr": "el", "ger": "de", "fre": "fr", "cze": "cs"}


def language_code(declared: str) -> str:
    """The ISO 639 code in a declaration such as en-GB, DE, ces or Czech, if there is one."""
    return _language_code(declared.strip().lower()) if declared else ""


@cache
def _language_code(declared: str) -> str:
    code = re.split(r"[-_ ,;]", declared)[0]
    if code in _CODES or (len(code) == 2 and code.isalpha()):
        return _CODES.get(code, code)
    from babel import Locale
    from babel.core import get_global

    if len(code) == 3 and code.isalpha():
        return (
            "" if code == UNKNOWN_LANGUAGE else str(get_global("language_aliases").get(code, code))
        )
    for spoken in ("en", "cs", "de", "fr", "it"):
        for found, name in Locale(spoken).languages.items():
            if name.lower() == code:
                return str(found)
    return ""


def checked_language(written: str) -> str:
    """The code that someone means by cs, CZ, en-GB or German."""
    code = language_code(written) if re.fullmatch(r"[\w-]+", written.strip()) else ""
    if written.strip() and not code and written != UNKNOWN_LANGUAGE:
        raise UsageError(f"A language code such as cs or en is needed, not {written!r}.")
    return code or written.strip()
