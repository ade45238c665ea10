"""HTML pages from templates. Each job brings a folder of its own, and the helpers that it calls."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from shluk.formats.maker import HTML_MAKER
from shluk.formats.write import charts
from shluk.progress import counted
from shluk.text.addresses import is_web, site_of
from shluk.text.clean import printable
from shluk.text.dates import time_text
from shluk.text.languages import language_name

if TYPE_CHECKING:
    import jinja2

SHARED_FOLDER = Path(__file__).parent / "templates"


@dataclass(frozen=True)
class Templates:
    folder: Path
    # What these templates call by name. Each is a filter too.
    helpers: Sequence[Callable[..., object]]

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

    shared = Templates(SHARED_FOLDER, [counted, is_web, language_name, site_of, time_text])
    all_sets = (*sets, shared)
    environment.loader = jinja2.FileSystemLoader(
        list(dict.fromkeys(templates.folder for templates in all_sets))
    )
    environment.trim_blocks = environment.lstrip_blocks = True
    helpers = {helper.__name__: helper for templates in all_sets for helper in templates.helpers}
    environment.globals.update(helpers, charts=charts, maker=HTML_MAKER)
    environment.filters.update(helpers)
