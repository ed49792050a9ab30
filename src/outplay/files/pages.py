"""HTML pages from Jinja2 templates, in which users' text stays text."""

from collections.abc import Callable
from functools import cache, partial
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from jinja2 import Environment


def render(package: str, template: str, /, **values: object) -> str:
    """The page from a `template` that lies in the folder of `package`.

    A report extends page.html, and takes its tables and figures from page_parts.html.
    """
    return _environment(package).get_template(template).render(values)


@cache
def _environment(package: str) -> "Environment":
    from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=ChoiceLoader([PackageLoader(package, ""), PackageLoader("outplay.files", "")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals["svg"] = _inline_svg
    return environment


def _inline_svg(draw: Callable[..., object], result: object) -> tuple[str, str]:
    """A picture's view box, and its drawing without prologue and metadata."""
    from outplay.files.figures import picture_bytes

    svg = picture_bytes(partial(draw, result), ".svg").decode("utf-8")
    box = svg.partition('viewBox="')[2].partition('"')[0]
    return box, svg.partition("</metadata>")[2].replace("xlink:href=", "href=")
