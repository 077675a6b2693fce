"""Pages from templates. In HTML and XML, users' text stays text."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

from spacy_pubent.text.colors import COLORS


def render_page(template: str, **values: Any) -> str:
    pages = Environment(
        loader=PackageLoader("spacy_pubent.files"),
        autoescape=select_autoescape(),
        undefined=StrictUndefined,
    )
    pages.filters["percent"] = lambda share: "–" if share is None else f"{100 * share:.0f}%"
    pages.filters["number"] = lambda n: (
        "–" if n is None else f"{n:,.2f}" if isinstance(n, float) else f"{n:,}"
    )
    pages.filters["points"] = lambda points: " ".join(f"{x},{y}" for x, y in points)
    return pages.get_template(template).render(values, colors=COLORS)
