"""Pages from templates. In HTML and XML, users' text stays text."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

from spacy_pubent.text.colors import COLORS


def _percent(share: float | None) -> str:
    """A share that is above zero does not read as none."""
    if share is None:
        return "–"
    return "<1%" if 0 < share <= 0.005 else f"{share:.0%}"


def _number(number: float | None) -> str:
    if number is None:
        return "–"
    return f"{number:,.2f}" if isinstance(number, float) else f"{number:,}"


def render_page(template: str, **values: Any) -> str:
    """Fill a file in templates/ with `values`."""
    pages = Environment(
        loader=PackageLoader("spacy_pubent.files"),
        autoescape=select_autoescape(),
        undefined=StrictUndefined,
    )
    pages.filters.update(percent=_percent, number=_number)
    pages.filters["points"] = lambda points: " ".join(f"{x},{y}" for x, y in points)
    return pages.get_template(template).render(values, colors=COLORS)
