"""The `calibrate` step."""

from typing import Any

from itsc.schemas.counts import EVERYONE
from itsc.schemas.messages import Message
from itsc.schemas.recommendation import Recommendation
from itsc.schemas.scores import GRID_STEPS
from itsc.sql.store import Store, as_columns
from itsc.stats.decision.calibration import CalibrationRound
from itsc.tasks.alerts.announcements import circumstances, threshold_change
from itsc.tasks.alerts.outbox import raise_alert
from itsc.tasks.audit_plans import keep_audit_plan
from itsc.tasks.context import Programme, digest_of, software
from itsc.tasks.count.counts import VersionCounts
from itsc.tasks.figures import Figures, keep_figures, latest_advice, with_advice
from itsc.tasks.link.episodes import Linked

# A recommendation this many grid steps from one already announced is not news.
WOBBLE_STEPS = 3


def calibrate(programme: Programme, figures: Figures) -> Figures:
    """Decide on each version's threshold, and record the decisions and the alerts they call for."""
    advised = with_advice(programme, figures)
    with programme.store.transaction():
        origin = _origin(programme, figures.linked)
        for counted, decided in zip(advised.counted, advised.rounds, strict=True):
            if counted.of.in_use:
                for alert in circumstances(programme, advised.counted, counted, decided):
                    raise_alert(programme, alert)
            keep_audit_plan(programme, counted.of, decided.audit)
            if news := _record(programme, counted, decided, origin):
                whole, supply = decided.recommendations[0], advised.results.supply
                alert = threshold_change(programme.settings, counted.of, news, whole, supply)
                raise_alert(programme, alert)
        keep_figures(programme, advised)
    return advised


def _record(
    programme: Programme, counted: VersionCounts, decided: CalibrationRound, origin: dict[str, Any]
) -> list[Recommendation]:
    """Add each recommendation that differs from its group's last, and give those that are news."""
    of, store, latest = counted.of, programme.store, latest_advice(programme, counted)
    version = {"product": of.product, "version": of.version}
    status = "open" if of.in_use else "retired"
    # A change recorded for after `as_of` has answered the recommendation that stands until then.
    answered = any(change.start > programme.as_of for change in of.history)
    # Everyone's reason names each group's threshold, so it is renewed when any of those moves.
    current = {(advice.subgroup, advice.level): advice for advice in decided.recommendations}
    told = {
        group: then
        for group, (_, now, then, _, state) in latest.items()
        if then not in (None, now) and (group in current or state == "open")
    }
    moving = {
        group: advice.new_threshold
        for group, advice in current.items()
        if advice.new_threshold not in (None, advice.current_threshold)
    }
    news = []
    for advice in decided.recommendations:
        gist = {
            "decision": advice.decision,
            "current_threshold": advice.current_threshold,
            "recommended_threshold": advice.recommended_threshold,
            "strength": advice.strength,
        }
        *last, last_status = latest.pop((advice.subgroup, advice.level), (None,))
        same = last == list(gist.values()) and (advice.subgroup != EVERYONE or told == moving)
        if same and (last_status == status or answered):
            continue
        row = {**version, "subgroup": advice.subgroup, "level": advice.level, **gist}
        announced = of.in_use and not answered and _is_news(store, advice, row, of.scale)
        reason = as_columns(Message("advice.reason", advice=advice))
        store.run("decisions.supersede", **row)
        store.run(
            "decisions.recommend", **row, **reason, **origin, status=status, announced=announced
        )
        news += [advice] * announced
    for subgroup, level in latest:
        store.run("decisions.supersede", **version, subgroup=subgroup, level=level)
    return news


def _is_news(store: Store, advice: Recommendation, row: dict[str, Any], scale: int) -> bool:
    now, then = advice.current_threshold, advice.new_threshold
    return then is not None and not any(
        (told > now) == (then > now)
        and round(abs(told - then) * GRID_STEPS / scale) <= WOBBLE_STEPS
        for (told,) in store.rows("decisions.announced", **row)
    )


def _origin(programme: Programme, linked: Linked) -> dict[str, Any]:
    return {
        "as_of": programme.as_of,
        "data_cut_off": linked.cut_off,
        "data_digest": digest_of(programme.store.rows("decisions.live_data")),
        # Alert addresses can hold passwords.
        "settings": programme.settings.model_dump_json(
            exclude={"alerts"}, exclude_defaults=True, by_alias=True
        ),
        "software": software(),
    }
