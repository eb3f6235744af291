"""Fix: what keeps the data from being believed, and the rows and people that need someone."""

from calendar import monthrange
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import Any

import polars as pl
from starlette.responses import Response

from itsc.app.forms import as_texts
from itsc.app.screens import files, setup
from itsc.app.visits import Done, Screen, Visit, attachment
from itsc.reports.sheets import plain_workbook
from itsc.schemas.errors import UsageError
from itsc.schemas.messages import Message
from itsc.schemas.sources import Wording
from itsc.tasks.context import digest_of
from itsc.tasks.programme import corrections, remedies
from itsc.tasks.programme.editing import change_settings
from itsc.text.doubts import cause

PAGE_ROWS, FOLLOW_UP_DAYS = 50, 60
LINE = ("file", "earlier", "sheet", "line", "person_id")


def _paged(visit: Visit, name: str, rows: pl.DataFrame) -> dict[str, Any]:
    start = visit.query.whole(name) if visit.query.text(name) else 0
    start = start if start < rows.height else 0
    shown = rows.slice(start, PAGE_ROWS).to_dicts()
    return {"name": name, "rows": shown, "start": start, "size": PAGE_ROWS, "of": rows.height}


def _show(visit: Visit) -> dict[str, Any]:
    if not (snapshot := visit.snapshot):
        return {}
    lists = snapshot.lists
    return {
        "doubts": [
            {
                **vars(doubt),
                "seen": cause(doubt),
                "until": doubt.last.replace(day=monthrange(doubt.last.year, doubt.last.month)[1]),
            }
            for doubt in snapshot.doubts
        ],
        "blocked": any(version.doubts for version in snapshot.results.versions),
        "by_setting": remedies.SETTINGS_FOR,
        "wordings": lists.unknown_wordings.head(PAGE_ROWS).rows(),
        "explained": [
            (t, reading) for reading, texts in visit.settings.xpert.wording for t in texts
        ],
        "readings": list(Wording.model_fields),
        "near": _paged(visit, "near", lists.near_matches),
        "unlinked": _paged(visit, "unlinked", lists.unlinked),
        "rows": _paged(visit, "rows", lists.faulty_rows),
        "others": _paged(visit, "others", lists.other_patients),
        "made": _paged(visit, "made", lists.standing_corrections),
        "files": files.listed_files(visit.folder, snapshot),
    }


def _day(text: str) -> date | None:
    return date.fromisoformat(text) if text else None


def _made(messages: list[Message]) -> Done:
    return Done(messages if len(messages) == 1 else [Message("app_fix.made", count=len(messages))])


def _accept(visit: Visit) -> Done:
    pairs = [(id_, xray, _day(day), site) for id_, xray, day, site in visit.form.rows("record", 4)]
    return _made(corrections.match_each(visit.folder, pairs))


def _match(visit: Visit) -> Done:
    form = visit.form
    ids, day = (form.needed("lab_id"), form.needed("xray_id")), form.text("on") and form.day("on")
    return _made([corrections.match(visit.folder, *ids, on=day or None, site=form.text("site"))])


def _dismiss(visit: Visit) -> Done:
    results = dict.fromkeys((id_, _day(day)) for id_, _, day, _ in visit.form.rows("record", 4))
    return _made(corrections.not_ours_each(visit.folder, results))


def _dismiss_like(visit: Visit) -> Done:
    return _made([corrections.not_ours(visit.folder, visit.form.needed("pattern"))])


def _leave_out(visit: Visit) -> Done:
    # A later save may have put someone else on that line since the page was shown.
    visit.desk.finish()
    snapshot, is_stale = visit.desk.snapshot()
    if not snapshot or is_stale:
        raise UsageError("app.out_of_date")
    listed = {
        tuple(as_texts(row[key] for key in LINE)): row
        for row in snapshot.lists.faulty_rows.to_dicts()
    }
    ticked = dict.fromkeys(map(tuple, visit.form.rows("line", len(LINE))))
    if not ticked.keys() <= listed.keys():
        raise UsageError("app.out_of_date")
    lines = [
        (Path(row["file"]), row["line"], row["sheet"], row["person_id"] if row["earlier"] else None)
        for row in map(listed.__getitem__, ticked)
    ]
    return _made(corrections.wrong_each(visit.folder, lines))


def _explain(visit: Visit) -> Done:
    remedies.explain_wordings(visit.folder, dict(visit.form.rows("wording", 2)))
    return Done([setup.SAVED])


def _by_setting(visit: Visit) -> Done:
    for its_cause, changes in remedies.SETTINGS_FOR.items():
        if its_cause == visit.form.text("cause"):
            change_settings(visit.folder, changes)
            return Done([setup.SAVED])
    raise UsageError("app.out_of_date")


def _workbook(visit: Visit) -> Response:
    if not visit.snapshot:
        raise UsageError("app.no_data")
    return attachment(plain_workbook(visit.snapshot.lists.sheets()), "lists.xlsx")


def _follow_up(visit: Visit) -> dict[str, Any]:
    if not (snapshot := visit.snapshot) or (everyone := snapshot.lists.awaiting).is_empty():
        return {"people": None}
    latest, query = snapshot.results.cut_off or date.today(), visit.query
    since = query.day("since") if query.text("since") else latest - timedelta(FOLLOW_UP_DAYS)
    sites = {digest_of(site): site for site in everyone["site"].drop_nulls().unique().sort()}
    if site := sites.get(query.text("site")):
        everyone = everyone.filter(site=site)
    people = everyone.filter(pl.col("screened_on") >= since)
    return {
        "people": people.to_dicts(),
        "earlier": everyone.height - people.height,
        "since": since,
        "sites": sites,
        "site": query.text("site"),
        "today": date.today(),
    }


ACTIONS = {
    "by_setting": _by_setting,
    "period": setup.add_period,
    "afresh": lambda visit: Done([remedies.start_afresh(visit.folder, datetime.now())]),
    "explain": _explain,
    "accept": _accept,
    "accept_plain": lambda visit: Done([corrections.accept_respelt(visit.folder)]),
    "match": _match,
    "dismiss": _dismiss,
    "dismiss_like": _dismiss_like,
    "leave_out": _leave_out,
    "undo": lambda visit: Done([corrections.undo(visit.folder, visit.form.whole("number"))]),
    "withdraw": files.withdraw,
}
SCREENS = {
    "fix": Screen(_show, ACTIONS),
    "lists": Screen(_workbook, tab="fix"),
    "follow-up": Screen(_follow_up, tab="fix"),
}
