"""Each report's main figures, kept so that the next can say what has changed."""

from datetime import date

from pydantic import TypeAdapter

from itsc.reports.views.changes import standings
from itsc.reports.views.results import Results
from itsc.schemas.outcomes import Standing
from itsc.tasks.context import Programme

_JSON = TypeAdapter(tuple[Standing, ...])


def previous_report(programme: Programme) -> tuple[date, tuple[Standing, ...]] | None:
    rows = programme.store.rows("checkpoints.previous_report", as_of=programme.as_of)
    return next(((as_of, _JSON.validate_json(kept)) for as_of, kept in rows), None)


def keep_report(programme: Programme, results: Results) -> None:
    kept = _JSON.dump_json(standings(results)).decode()
    programme.store.run("checkpoints.keep_standings", as_of=programme.as_of, standings=kept)
