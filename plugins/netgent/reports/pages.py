"""Fills in the templates."""

import jinja2

from netgent.reports import plots

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("netgent.reports"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.globals |= {"WIDTH": plots.WIDTH, "HEIGHT": plots.HEIGHT}
_TEMPLATES.filters["percent"] = lambda share: "n/a" if share is None else f"{share:.1%}"
_TEMPLATES.filters["grouped"] = "{:,}".format


def page(template: str, **values: object) -> str:
    return _TEMPLATES.get_template(f"{template}.html").render(values)
