"""Our templates. Whatever goes into one of HTML or XML is escaped, unless it is marked safe."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

_ENVIRONMENT = Environment(
    loader=PackageLoader("evalteach.course"),
    autoescape=select_autoescape(["html.j2", "xml.j2"]),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_ENVIRONMENT.filters["repr"] = repr


def render(template: str, **values: Any) -> str:
    return _ENVIRONMENT.get_template(template).render(values)
