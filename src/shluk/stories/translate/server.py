"""Asking the user's server for translations, within one deadline for them all."""

import asyncio
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import aiohttp

from shluk.fetch.client import run_to_end
from shluk.fetch.network import open_session, tls_context
from shluk.progress import counted, log
from shluk.stories.settings import TranslateSettings
from shluk.stories.translate.cache import TranslationCache, key_for
from shluk.stories.translate.chat import endpoint, question, translation_in

# More would only share the same processor, and all be cut off at the deadline.
AT_ONCE = 2
LONGEST_ANSWER = 100_000
# So many useless answers before any good one, and the model is not up to it.
MOST_BABBLE = 5
# A server that has cost this long for nothing is left alone for a while, so that not every page waits.
WASTED_SECONDS, REST_SECONDS = 3.0, 60.0
_BABBLE = "its answers were no translations"
# By server: until when it rests, and why.
_resting: dict[tuple[str, str], tuple[float, str]] = {}


class _GaveUpError(Exception):
    """The server is not worth another request. The message says why."""


def translate(
    headlines: Mapping[str, str], lang: str, server: TranslateSettings
) -> tuple[dict[str, str], str]:
    """The translations by headline, and a notice if some are missing. `headlines` gives their languages."""
    with TranslationCache() as cache:
        cached = {text: cache.get(key_for(text, lang, server)) for text in headlines}
        missing = [(text, source) for text, source in headlines.items() if not cached[text]]
        asking = _Asking(iter(missing), lang, server, cache)
        cause = _ask_unless_resting(asking) if missing else ""
    found = {
        text: translation for text, translation in (cached | asking.found).items() if translation
    }
    if len(found) == len(headlines):
        return found, ""
    count = counted(len(headlines) - len(found), "headline")
    notice = f"The translation server left {count} untranslated: {cause or _BABBLE}."
    log.warning("%s", notice)
    return found, notice


@dataclass
class _Asking:
    waiting: Iterator[tuple[str, str]]
    lang: str
    server: TranslateSettings
    cache: TranslationCache
    found: dict[str, str] = field(default_factory=dict)
    babbled: int = 0

    async def run(self) -> str:
        """Why it has ended early, if it has."""
        cause = ""
        try:
            # The user typed the address, so it may be private. No proxy gets to see the headlines.
            async with (
                asyncio.timeout(self.server.seconds),
                open_session(tls_context(), public_only=False) as session,
                asyncio.TaskGroup() as tasks,
            ):
                for _ in range(AT_ONCE):
                    tasks.create_task(self._work(session))
        except* _GaveUpError as errors:
            cause = str(errors.exceptions[0])
        except* TimeoutError:
            cause = f"it took over {self.server.seconds:g} seconds"
        # An error's own text would repeat the address, which may hold a password.
        except* (aiohttp.ClientError, OSError, ValueError):
            cause = "the connection to it failed"
        return cause

    async def _work(self, session: aiohttp.ClientSession) -> None:
        for headline, source in self.waiting:
            if text := translation_in(await self._answer(session, headline, source), headline):
                self.found[headline] = text
                self.cache.put(key_for(headline, self.lang, self.server), text)
            else:
                self.babbled += 1
            if self.babbled >= MOST_BABBLE and not self.found:
                raise _GaveUpError(_BABBLE)

    async def _answer(self, session: aiohttp.ClientSession, headline: str, source: str) -> bytes:
        server = self.server
        async with session.post(
            endpoint(server.url),
            json=question(headline, source, self.lang, server.model),
            headers={"Authorization": f"Bearer {server.key}"} if server.key else {},
            allow_redirects=False,
        ) as response:
            if response.status != 200:
                raise _GaveUpError(_refusal(response.status, server))
            try:
                return await response.content.readexactly(LONGEST_ANSWER)
            except asyncio.IncompleteReadError as whole:
                return whole.partial


def _ask_unless_resting(asking: _Asking) -> str:
    name, started = (asking.server.url, asking.server.model), time.monotonic()
    until, cause = _resting.get(name, (0, ""))
    if started < until:
        return cause
    cause = run_to_end(asking.run())
    if not asking.found and time.monotonic() - started > WASTED_SECONDS:
        _resting[name] = time.monotonic() + REST_SECONDS, cause
    return cause


def _refusal(status: int, server: TranslateSettings) -> str:
    if status in (401, 403):
        hint = "check `key` under [translate]"
    elif status in (400, 404, 422):
        hint = f"check its address, and {'the' if server.model else 'name a'} `model` under [translate]"
    else:
        hint = "give its final address" if 300 <= status < 400 else ""
    return f"it answered HTTP {status}{hint and f', so {hint}'}"
