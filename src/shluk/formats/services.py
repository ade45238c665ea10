"""The packaged table of where tables and services keep each field. It describes its own keys."""

import re
import tomllib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Literal

from shluk.formats.cells import plain_name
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
    name: str = ""
    marks: Collection[str] = ()
    fields: Mapping[str, list[str]] = field(default_factory=dict)
    html: Collection[str] = ()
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
        listed = [
            name
            for each in fields
            for name in (*self.fields[each], *self.translated.get(each, ()), self.chosen.get(each))
        ]
        return frozenset(map(plain_name, filter(None, listed)))

    def service_for(self, columns: Collection[str]) -> Service:
        """The service that has these columns, with the common names filled in."""
        present = set(map(plain_name, columns))
        fitting = (s for s in self.services if present.issuperset(map(plain_name, s.marks)))
        service = next(fitting, Service())
        common = {key: names + self.translated.get(key, []) for key, names in self.fields.items()}
        fields = {**common, **service.fields}
        chosen = {key: name for key, name in self.chosen.items() if plain_name(name) in present}
        taken = set(map(plain_name, chosen.values()))
        fields = {
            k: [n for n in names if plain_name(n) not in taken] for k, names in fields.items()
        }
        return replace(service, fields=fields | {key: [name] for key, name in chosen.items()})


@cache
def vocabulary(job: Job) -> Vocabulary:
    table = tomllib.loads((PACKAGED / "services.toml").read_text(encoding="utf-8"))[job]
    services = [Service(**service) for service in table.pop("services", [])]
    return Vocabulary(job, services=services, **table)


@cache
def name_pattern(name: str) -> re.Pattern[str]:
    """Matches the plain names of the columns that a name of the table stands for."""
    return re.compile(re.escape(plain_name(name)).replace(r"\.\*\.", r"\..+\."))
