"""The packaged table of where tables and services keep each field. It describes its own keys."""

import re
import tomllib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Literal

from shluk.formats.read.cells import plain_name
from shluk.paths import PACKAGED

Job = Literal["news", "bookmarks", "labels"]
# A table is of use to a job only if it has one of these fields.
_ESSENTIAL = {
    "news": ("title", "text", "lead"),
    "bookmarks": ("url",),
    "labels": ("story", "folder"),
}


@dataclass(frozen=True)
class Service:
    """How one service's exports depart from the common names. services.toml explains each field."""

    name: str = ""
    marks: Collection[str] = ()
    fields: Mapping[str, list[str]] = field(default_factory=dict)
    html: Collection[str] = ()
    is_search: bool = False
    utc: bool = False
    day_first: bool | None = None
    tag_separators: str = ",|"
    folder_separator: str = ""
    no_folder: Collection[str] = ()
    folders: str = ""

    def is_html(self, column: str) -> bool:
        name = plain_name(column)
        return "html" in name or name in map(plain_name, self.html)


@dataclass(frozen=True)
class Vocabulary:
    """The names that one job understands."""

    job: Job
    lists: Collection[str]
    fields: Mapping[str, list[str]]
    translated: Mapping[str, list[str]] = field(default_factory=dict)
    services: Collection[Service] = ()
    # By field, the column that the user has named for it.
    chosen: Mapping[str, str] = field(default_factory=dict)

    @property
    def essential(self) -> tuple[str, ...]:
        return _ESSENTIAL[self.job]

    @cached_property
    def essential_names(self) -> frozenset[str]:
        return self.names(*self.essential)

    @cached_property
    def address_names(self) -> frozenset[str]:
        return self.names("url")

    def names(self, *fields: str) -> frozenset[str]:
        """All that these fields are commonly called, as plain names."""
        names = []
        for field_name in fields:
            names += self._common_names(field_name)
            names.append(self.chosen.get(field_name, ""))
        return frozenset(plain_name(name) for name in names if name)

    def service_for(self, columns: Collection[str]) -> Service:
        """The service that has these columns, with the common and the chosen names filled in."""
        present = set(map(plain_name, columns))
        service = self._service_marked_by(present)
        common = {key: self._common_names(key) for key in self.fields}
        chosen = {key: name for key, name in self.chosen.items() if plain_name(name) in present}
        # A column that the user has chosen serves that field alone.
        reserved = set(map(plain_name, chosen.values()))
        fields = {}
        for key, names in {**common, **service.fields}.items():
            fields[key] = [name for name in names if plain_name(name) not in reserved]
        for key, name in chosen.items():
            fields[key] = [name]
        return replace(service, fields=fields)

    def _common_names(self, field_name: str) -> list[str]:
        return self.fields[field_name] + self.translated.get(field_name, [])

    def _service_marked_by(self, plain_names: set[str]) -> Service:
        for service in self.services:
            if plain_names.issuperset(map(plain_name, service.marks)):
                return service
        return Service()


@cache
def vocabulary(job: Job) -> Vocabulary:
    table = tomllib.loads((PACKAGED / "services.toml").read_text(encoding="utf-8"))[job]
    services = [Service(**service) for service in table.pop("services", [])]
    return Vocabulary(job, services=services, **table)


@cache
def name_pattern(name: str) -> re.Pattern[str]:
    """Matches the plain names of the columns that a name of the table stands for."""
    return re.compile(re.escape(plain_name(name)).replace(r"\.\*\.", r"\..+\."))
