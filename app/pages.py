"""Fills in the templates."""

import json
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from itsc.app.forms import as_texts
from itsc.app.pointers import pointing
from itsc.app.visits import Visit
from itsc.schemas.errors import ItscError
from itsc.schemas.languages import spoken
from itsc.sql.store import from_columns
from itsc.tasks.programme.home import name_of
from itsc.text import formats, names
from itsc.text.app import LANGUAGES
from itsc.text.catalogue import say
from itsc.text.language import language

_TEMPLATES = Environment(
    loader=PackageLoader("itsc.app"),
    autoescape=True,
    undefined=StrictUndefined,
    # Jinja would word a constant menu once, in whichever language came first.
    optimized=False,
    trim_blocks=True,
    lstrip_blocks=True,
    finalize=lambda value: "" if value is None else value,
)
_TEMPLATES.globals |= {
    "say": say,
    "group_name": names.group_name,
    "subgroup_name": names.subgroup_name,
    "languages": LANGUAGES,
}
_TEMPLATES.filters |= {
    "say": say,
    "pointing": pointing,
    "reason": lambda row: pointing(from_columns(row["code"], row["figures"] or "{}")),
    "day": lambda when: when and formats.day(when),
    "packed": lambda parts: json.dumps(as_texts(parts)),
    "named": lambda values, start: [(value, say(start + value)) for value in values],
    # With its month in words, so that a swapped day and month show.
    "spelt_day": lambda when: f"{when.day} {formats.long_month(when)}",
    "listed": formats.listed,
    "figure": formats.count,
    "exact": lambda number: None if number is None else formats.exact(number),
}


def render(template: str, visit: Visit, error: ItscError | None, **shown: Any) -> str:
    """An error goes beside its field or else its form, which `at` names."""
    page = _TEMPLATES.get_template(f"{template}.html")
    posted = visit.form.text("at") or visit.form.text("do")
    context = {
        "desk": visit.desk,
        "at_home": visit.desk is visit.desks.home,
        "home_address": f"../{visit.desks.home.key}/",
        "programme_name": "" if visit.desk is visit.desks.home else name_of(visit.folder),
        "snapshot": visit.snapshot,
        "form": visit.form,
        "posted": posted,
        "error": error and error.message,
        "wrong_field": error and error.message.figures.get("field"),
        "language": spoken(),
        "lang": language().tag,
        **shown,
    }
    html = page.render(context, unplaced=False)
    # The form may have gone from the page, or never have arrived.
    return page.render(context, unplaced=True) if error and 'id="error"' not in html else html
