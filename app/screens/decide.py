"""Decide: today's plan, the reports, a change of threshold, and the audit card."""

from datetime import date
from typing import Any

from starlette.responses import HTMLResponse, Response

from itsc.app.visits import Done, Screen, Visit, attachment
from itsc.reports.views.audit_card import audit_cards
from itsc.reports.views.headline import headlines, stamp
from itsc.schemas.counts import ALL, EVERYONE
from itsc.schemas.errors import UsageError
from itsc.schemas.messages import Message
from itsc.tasks.files import newest
from itsc.tasks.freshness import REPORTS
from itsc.tasks.programme.applying import apply_threshold
from itsc.tasks.programme.auditing import end_audit_by_id, start_audit_by_id
from itsc.text.plan import instruction

# The report has scripts of its own, so it is given no access to the app.
REPORT_POLICY = "sandbox allow-scripts allow-modals; frame-ancestors 'none'"


def _show(visit: Visit) -> dict[str, Any]:
    has_report = (visit.folder / "reports" / REPORTS[0]).exists()
    if not (snapshot := visit.snapshot):
        return {"has_report": has_report}
    today = date.today()
    versions = [each for each in snapshot.results.versions if each.in_use]
    advised = [each.recommendations[0].new_threshold for each in versions if each.recommendations]
    return {
        "has_report": has_report,
        "stamp": stamp(snapshot.results),
        "headlines": headlines(snapshot.results),
        "versions": versions,
        "advised": advised[0] if len(advised) == 1 else None,
        "groups": [ALL, *snapshot.groups],
        "thresholds": snapshot.thresholds.reverse().to_dicts(),
        "cards": audit_cards(snapshot.results, today),
        "today": today,
    }


def _apply(visit: Visit) -> Done:
    form = visit.form
    product, version = form.parts("version", 2)
    subgroup, level = form.parts("group", 2)
    groups = [] if subgroup == EVERYONE else [(subgroup, level)]
    threshold, start = form.number("threshold"), form.day("from")
    changes = apply_threshold(
        visit.folder, threshold, start, groups=groups, product=product, version=version
    )
    code = "programme.recorded_for_group" if groups else "programme.recorded"
    return Done([Message(code, **vars(change)) for change in changes])


def _pick_by_id(visit: Visit) -> Done:
    snapshot, _ = visit.desk.snapshot()
    cards = audit_cards(snapshot.results, date.today()) if snapshot else []
    if len(cards) != 1 or not cards[0].by_id_as_planned:
        raise UsageError("app.out_of_date")
    # People who were not picked this way at the time were no random sample.
    if (start := visit.form.day("start")) < date.today():
        raise UsageError("app_decide.not_in_the_past", field="start")
    start_audit_by_id(visit.folder, cards[0].by_id_as_planned, start)
    return Done([Message("app.saved")])


def _pick_by_tally(visit: Visit) -> Done:
    end_audit_by_id(visit.folder, date.today())
    return Done([Message("app.saved")])


def _report(visit: Visit) -> Response:
    name = f"latest.{visit.query.text('as') or 'html'}"
    if name not in REPORTS or not (path := newest(visit.folder / "reports" / name)).exists():
        raise UsageError("app.no_data")
    if name == REPORTS[0]:
        return HTMLResponse(path.read_bytes(), headers={"Content-Security-Policy": REPORT_POLICY})
    return attachment(path.read_bytes(), visit.folder.name + path.suffix)


def _card(visit: Visit) -> dict[str, Any]:
    today = date.today()
    cards = audit_cards(visit.snapshot.results, today) if visit.snapshot else []
    return {"cards": cards, "today": today, "instruction": instruction}


SCREENS = {
    "decide": Screen(
        _show,
        {
            "apply": _apply,
            "by_id": _pick_by_id,
            "by_tally": _pick_by_tally,
            "run": lambda _: Done(),
        },
    ),
    "report": Screen(_report, tab="decide", needs_snapshot=False),
    "card": Screen(_card, tab="decide"),
}
