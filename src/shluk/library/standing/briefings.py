"""`Library.standing`: saving, making and sending standing briefings.

Each target has a mark of its own, and its briefing is made when it is sent. So one that could not be
reached for a day gets a fresh briefing that misses nothing, and no stale ones pile up.
"""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cache

from shluk.buckets import by_key
from shluk.config import Settings
from shluk.errors import NotFoundError, ShlukError, UsageError
from shluk.formats.read.files import as_list
from shluk.library.alerts import rounds
from shluk.library.alerts.targets import Addressed, Deadline, targets_at
from shluk.library.alerts.wording import Message
from shluk.library.records import Mark, Recipient, StandingBriefing
from shluk.library.reports import choices
from shluk.library.reports.briefing import INSTANT, make_briefing, mark_after
from shluk.library.standing import schedule
from shluk.library.standing.messages import chat_message, mail_message, subject_of
from shluk.library.store import articles
from shluk.library.store import standing as store
from shluk.library.store.file import LibraryFile
from shluk.progress import log
from shluk.stories.briefing.compose import ITEMS, check_top
from shluk.stories.briefing.records import Briefing
from shluk.stories.filters import Filters
from shluk.stories.settings import BRIEFING_TIME, TranslateSettings
from shluk.stories.translate.translations import Translations
from shluk.stories.write.briefing import briefing_html
from shluk.stories.write.pages import translated
from shluk.text.clean import one_line
from shluk.text.languages import checked_languages
from shluk.text.zones import in_zone, zone_name

LONGEST_NAME = 100
MOST_TARGETS = 100
_NO_FILTERS = Filters()


@dataclass
class _Debt:
    name: str
    target: Addressed
    message: Message
    # What the recipient becomes if the message arrives, and if it does not.
    paid: Recipient
    unpaid: Recipient
    error: str = rounds.TIME_UP


class StandingBriefings:
    def __init__(
        self,
        file: LibraryFile,
        settings: Settings,
        watched: Callable[[], Mapping[str, Container[int]]],
    ) -> None:
        """`watched` gives the keys of the articles that each watch list matches."""
        self._file, self._settings, self._watched = file, settings, watched

    def all(self) -> list[StandingBriefing]:
        with self._file.snapshot():
            return store.load(self._file)

    def named(self, name: str) -> StandingBriefing:
        for standing in self.all():
            if standing.name == one_line(name):
                return standing
        raise NotFoundError(f"There is no standing briefing called {name}.")

    def save(
        self,
        name: str,
        at: str = BRIEFING_TIME,
        notify: str | Iterable[str] = (),
        filters: Filters = _NO_FILTERS,
        *,
        lang: str | None = None,
        zone: str = "",
        top: int = ITEMS,
        translate: TranslateSettings | None = None,
        overwrite: bool = False,
    ) -> StandingBriefing:
        """Have a briefing sent to these Apprise addresses every day.

        `lang` and `zone` default to the library's settings. With `overwrite` it replaces one of that
        name, whose marks it keeps, and also its targets if none is given.
        """
        with in_zone(zone or self._settings.zone):
            new = StandingBriefing(
                one_line(name),
                schedule.checked_time(at),
                zone_name(),
                self._settings.lang if lang is None else checked_languages(lang),
                filters,
                top,
                translate or TranslateSettings(),
            )
            self._check(new)
        given: list[str] = as_list(notify)
        targets = _targets_at(map(str.strip, given))
        with self._file.writing():
            old = next((old for old in self.all() if old.name == new.name), None)
            if old and not given:
                targets = _targets_at(store.addresses(self._file, old.name))
            labels = [(digest, target.label) for digest, (target, _) in targets.items()]
            recipients = schedule.recipients_after_change(old, new, labels, datetime.now(UTC))
            new = replace(new, recipients=recipients)
            if old and old != new and not overwrite:
                raise UsageError(
                    f"There is a standing briefing called {old.name} already.",
                    "Choose another name, or give --replace.",
                )
            store.save(self._file, new, {digest: url for digest, (_, url) in targets.items()})
        return new

    def forget(self, name: str) -> None:
        with self._file.writing():
            store.delete(self._file, self.named(name).name)

    def make(self, name: str) -> Briefing:
        """What it would send now. This moves no mark."""
        standing = self.named(name)
        marks = (recipient.mark for recipient in standing.recipients if recipient.mark)
        return self._made(standing, max(marks, key=lambda mark: mark.end, default=None))

    def chat_messages(self, name: str, briefing: Briefing) -> dict[str, Message]:
        """By label, what its targets other than mail would get of this briefing."""
        subject = subject_of(name, briefing)
        return {
            target.label: chat_message(subject, briefing, target.room)
            for target in self._targets(name).values()
            if not target.is_mail
        }

    def send_test(self, name: str) -> list[tuple[str, str]]:
        """Send it now, and move no mark. Returns each target's label with its error, if it had one."""
        standing = self.named(name)
        if not standing.recipients:
            raise UsageError(f"{standing.name} has no target to send a test to.")
        debts = self._debts(standing, standing.recipients, datetime.now(UTC), is_test=True)
        rounds.run(debts, _attempt, _note)
        return [(debt.target.label, debt.error) for debt in debts]

    def owed(self) -> set[tuple[str, str, datetime]]:
        """Each briefing's name, with a target that it has not reached yet and when it fell due."""
        now = datetime.now(UTC)
        return {
            (standing.name, recipient.digest, schedule.last_due(standing, now))
            for standing in self.all()
            for recipient in schedule.owed(standing, now)
        }

    def send_owed(self) -> int:
        """Send what is due, and return how many deliveries are owed after that."""
        owed = self.owed()
        with ExitStack() as locks:
            locked = {
                (name, digest)
                for name, digest, _ in sorted(owed)
                if rounds.lock(self._file, f"{name} {digest}", locks)
            }
            for name in sorted({name for name, digest, _ in owed if (name, digest) not in locked}):
                log.info("The briefing %s was not sent from here: %s.", name, rounds.ELSEWHERE)
            # Read again under the locks, since another process may have been first.
            debts = [debt for standing in self.all() for debt in self._due(standing, locked)]
            rounds.run(debts, _attempt, self._record)
            for debt in (debt for debt in debts if debt.error == rounds.TIME_UP):
                self._record(debt, debt.error)
        return len(owed & self.owed())

    def _check(self, new: StandingBriefing) -> None:
        """Refuse now what would fail every morning."""
        if not 0 < len(new.name) <= LONGEST_NAME:
            raise UsageError(
                f"A standing briefing needs a name of up to {LONGEST_NAME} characters."
            )
        if new.filters.until:
            raise UsageError(
                "A standing briefing always runs up to the present, so it takes no end."
            )
        check_top(new.top)
        choices.selection(self._file, new.filters)
        for notice in choices.unknown_names(self._file, new.filters):
            log.warning(notice)

    def _targets(self, name: str) -> dict[str, Addressed]:
        found = _targets_at(store.addresses(self._file, one_line(name)))
        return {digest: target for digest, (target, _) in found.items()}

    def _made(self, standing: StandingBriefing, mark: Mark | None) -> Briefing:
        filters = replace(standing.filters, since="") if mark else standing.filters
        with self._file.snapshot(), in_zone(standing.zone):
            made = make_briefing(
                self._file, standing.lang, filters, standing.top, self._watched(), mark
            )
            # It runs up to its newest article, which on a quiet day can be ahead of the library's clock.
            now, period = datetime.now(UTC), made.period
            end = articles.newest_date(self._file, now) if made.volumes.now else now
        if period.end and end:
            period = replace(period, end=max(period.end, end))
        own = self._settings.translate
        server = replace(standing.translate, seconds=own.seconds) if standing.translate.url else own
        return replace(made, period=period, translations=Translations.to_fetch(server, made.langs))

    def _due(self, standing: StandingBriefing, locked: Container[tuple[str, str]]) -> list[_Debt]:
        now = datetime.now(UTC)
        owed = [
            one for one in schedule.owed(standing, now) if (standing.name, one.digest) in locked
        ]
        try:
            return self._debts(standing, owed, now) if owed else []
        except ShlukError as error:
            log.warning("Failed to make the briefing %s: %s", standing.name, error)
            with self._file.writing():
                for recipient in owed:
                    failed = replace(recipient, error=error.cause.rstrip("."))
                    store.record_attempt(self._file, standing.name, failed)
            return []

    def _debts(
        self,
        standing: StandingBriefing,
        recipients: Sequence[Recipient],
        now: datetime,
        is_test: bool = False,
    ) -> list[_Debt]:
        @cache
        def since(mark: Mark | None) -> Briefing:
            return translated(self._made(standing, mark), briefing_html)

        targets, due, debts = self._targets(standing.name), schedule.served_until(standing, now), []
        for recipient in (one for one in recipients if one.digest in targets):
            target, briefing = targets[recipient.digest], since(recipient.mark)
            subject, after = subject_of(standing.name, briefing, is_test), mark_after(briefing)
            message = (
                mail_message(subject, briefing)
                if target.is_mail
                else chat_message(subject, briefing, target.room)
            )
            paid = replace(recipient, served=due, mark=after or recipient.mark, sent=now, error="")
            # If its first one fails, the next attempt must start where this one did.
            before = after and after._replace(end=after.start - INSTANT)
            unpaid = replace(recipient, mark=recipient.mark or before)
            debts.append(_Debt(standing.name, target, message, paid, unpaid))
        return debts

    def _record(self, debt: _Debt, error: str) -> None:
        _note(debt, error)
        with self._file.writing():
            outcome = replace(debt.unpaid, error=error) if error else debt.paid
            store.record_attempt(self._file, debt.name, outcome)
        if error:
            log.warning(
                "Failed to deliver the briefing %s to %s: %s. It is tried again at the next poll.",
                *(debt.name, debt.target.label, error),
            )
        else:
            log.info("Sent the briefing %s to %s", debt.name, debt.target.label)


def _targets_at(urls: Iterable[str]) -> dict[str, tuple[Addressed, str]]:
    """By digest, each target with its address."""
    found = {target.digest: (target, url) for url in urls for target in targets_at(url)}
    if len(found) > MOST_TARGETS:
        raise UsageError(f"A briefing has at most {MOST_TARGETS} targets. Use a mailing list.")
    for alike in by_key((target.label, target) for target, _ in found.values()).values():
        for number, target in enumerate(alike if len(alike) > 1 else [], 1):
            target.label += f" no. {number}"
    return found


def _attempt(debt: _Debt, deadline: Deadline) -> Iterator[str]:
    yield debt.target.post(debt.message, deadline)


def _note(debt: _Debt, error: str) -> None:
    debt.error = error
