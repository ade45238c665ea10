"""The translations that a page shows beside its foreign headlines."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from shluk.stories.settings import TranslateSettings
from shluk.text.languages import UNKNOWN_LANGUAGE


@dataclass(frozen=True)
class Translations:
    # The reader's, and none if translation is off. What is in one of them needs no translation.
    langs: tuple[str, ...] = ()
    by_headline: Mapping[str, str] = field(default_factory=dict, hash=False)
    # Why some are missing, if they are.
    problem: str = ""
    # Until they have been fetched: whom to ask.
    server: TranslateSettings | None = None

    @classmethod
    def to_fetch(cls, server: TranslateSettings, langs: Sequence[str]) -> "Translations":
        return cls(tuple(langs), server=server) if server.url else cls()

    @property
    def lang(self) -> str:
        return self.langs[0] if self.langs else ""

    def is_foreign(self, lang: str) -> bool:
        return lang not in (*self.langs, UNKNOWN_LANGUAGE)

    def of(self, headline: str, lang: str) -> str:
        """Empty if it has none."""
        return self.by_headline.get(headline, "") if self.is_foreign(lang) else ""

    def fetched_for(self, show: Callable[["Translations"], object]) -> "Translations":
        """Those that a page asks for. `show` makes it once as a trial, so nothing else is ever sent."""
        if not self.server:
            return self
        from shluk.stories.translate.server import translate

        trial = _Trial(self.langs)
        show(trial)
        return Translations(self.langs, *translate(trial.asked, self.lang, self.server))


@dataclass(frozen=True)
class _Trial(Translations):
    # From each headline to its language, in the page's order.
    asked: dict[str, str] = field(default_factory=dict)

    def of(self, headline: str, lang: str) -> str:
        if self.is_foreign(lang):
            self.asked[headline] = lang
        return ""


NO_TRANSLATIONS = Translations()
