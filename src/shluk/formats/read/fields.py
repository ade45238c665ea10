"""The fields of a record that a program made, in the types that shluk works with."""

from datetime import datetime
from numbers import Number
from typing import Any
from uuid import UUID

from shluk.errors import InputError
from shluk.formats.read.cells import cell_text
from shluk.formats.read.frames import plain_value
from shluk.text.dates import Moment, parse_date


class GivenFields:
    def __init__(self, record: object, position: int) -> None:
        self._record, self._position = record, position

    def texts(self, *names: str) -> dict[str, Any]:
        return {name: self._text(name, getattr(self._record, name)) for name in names}

    def names(self, name: str) -> tuple[str, ...]:
        """A lone name is a list of one."""
        value = plain_value(getattr(self._record, name))
        listed = value if isinstance(value, list) else [value] if value else []
        return tuple(self._text(name, item) for item in listed)

    def moment(self, name: str) -> Moment | None:
        value = plain_value(getattr(self._record, name))
        try:
            return None if value in (None, "") else parse_date(value)
        except ValueError as error:
            raise self._error(name, str(error)) from error

    def time(self, name: str) -> datetime | None:
        moment = self.moment(name)
        return moment.time if moment else None

    def _text(self, name: str, given: Any) -> str:
        value = plain_value(given)
        if not isinstance(value, str | Number | UUID | None):
            raise self._error(name, f"a {type(value).__name__} is no text")
        return value if isinstance(value, str) else cell_text(value)

    def _error(self, name: str, problem: str) -> InputError:
        return InputError(f"records, row {self._position}, column {name}: {problem}.")
