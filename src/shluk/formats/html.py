"""The templates that the reports and the web app share."""

from functools import cache
from pathlib import Path
from typing import Any

from shluk.export import importing, wording
from shluk.formats import charts
from shluk.progress import counted
from shluk.text.addresses import is_web, site_of
from shluk.text.clean import printable
from shluk.text.languages import language_name
from shluk.text.secrets import archive_address

TEMPLATES = Path(__file__).parent / "templates"
HELPERS = {
    "charts": charts,
    "importing": importing,
    "wording": wording,
    "counted": counted,
    "is_web": is_web,
    "site_of": site_of,
    "archive_address": archive_address,
}
FILTERS = {"language_name": language_name, "path_text": wording.path_text}


def render(template: str, **values: Any) -> str:
    return printable(_environment().get_template(template).render(values))


@cache
def _environment() -> Any:
    import jinja2

    loader = jinja2.FileSystemLoader(TEMPLATES)
    environment = jinja2.Environment(
        loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    environment.globals.update(HELPERS)
    environment.filters.update(FILTERS)
    return environment
