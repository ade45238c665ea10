"""HTML pages from templates. Each job brings a folder of its own, and the helpers that it calls."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from inspect import isfunction
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from shluk.formats.maker import HTML_MAKER
from shluk.formats.write import charts
from shluk.progress import counted
from shluk.text.addresses import is_web, site_of
from shluk.text.clean import printable
from shluk.text.dates import time_text, zoned_text
from shluk.text.languages import language_name
from shluk.text.zones import zone_text

if TYPE_CHECKING:
    import jinja2

SHARED_FOLDER = Path(__file__).parent / "templates"


@dataclass(frozen=True)
class Templates:
    folder: Path
    # The functions that these templates call by name, or modules of them. Each is a filter too.
    helpers: Sequence[Callable[..., object] | ModuleType]

    def render(self, template: str, **values: object) -> str:
        return printable(self._environment.get_template(template).render(values))

    @cached_property
    def _environment(self) -> "jinja2.Environment":
        import jinja2

        environment = jinja2.Environment(autoescape=True)
        install_templates(environment, self)
        return environment


def install_templates(environment: "jinja2.Environment", *sets: Templates) -> None:
    """Give an environment the shared templates and helpers, and those of `sets`."""
    import jinja2

    of_times = (time_text, zone_text, zoned_text)
    shared = Templates(SHARED_FOLDER, [counted, is_web, language_name, site_of, *of_times])
    all_sets = (*sets, shared)
    environment.loader = jinja2.FileSystemLoader(
        list(dict.fromkeys(templates.folder for templates in all_sets))
    )
    environment.trim_blocks = environment.lstrip_blocks = True
    given = (helper for templates in all_sets for helper in templates.helpers)
    helpers = {function.__name__: function for helper in given for function in _functions(helper)}
    environment.globals.update(helpers, charts=charts, maker=HTML_MAKER)
    environment.filters.update(helpers)


def _functions(helper: Callable[..., object] | ModuleType) -> list[Callable[..., object]]:
    if not isinstance(helper, ModuleType):
        return [helper]
    functions = filter(isfunction, vars(helper).values())
    return [function for function in functions if function.__module__ == helper.__name__]
