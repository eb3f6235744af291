"""Decides on each version's threshold, and records the decisions and the alerts they call for."""

from dataclasses import replace
from math import ceil
from typing import Any

import polars as pl

from itsc.reports.views.results import Results
from itsc.schemas.recommendation import Recommendation
from itsc.schemas.scores import GRID_STEPS
from itsc.stats.decision.calibration import CalibrationRound, calibrate
from itsc.stats.decision.capacity import portions
from itsc.tasks.alerts import announcements
from itsc.tasks.context import Run, digest_of, software
from itsc.tasks.count.counts import Counted

# A recommendation this many grid steps from one already announced is not news.
WOBBLE_STEPS = 3


def advise(run: Run, results: Results) -> tuple[Results, list[CalibrationRound]]:
    """The results with today's recommendations in them. Nothing is recorded."""
    shares = portions([counted.timeline for counted in run.counted]) if run.counted else []
    decisions = [
        _decide(run, each, *share) for each, share in zip(run.counted, shares, strict=True)
    ]
    versions = (
        replace(
            version, recommendations=tuple(d.recommendations), audit=d.audit, notes=tuple(d.notes)
        )
        for version, d in zip(results.versions, decisions, strict=True)
    )
    return replace(results, versions=tuple(versions)), decisions


def record(run: Run, decisions: list[CalibrationRound]) -> None:
    for counted, decided in zip(run.counted, decisions, strict=True):
        if counted.of.in_use:
            for alert in announcements.circumstances(run, counted, decided):
                run.raise_alert(alert)
        _record_recommendations(run, counted, decided)


def _decide(run: Run, counted: Counted, timeline: pl.DataFrame, share: float) -> CalibrationRound:
    cap = run.settings.limits.tests_per_month
    limits = run.settings.limits.model_copy(update={"tests_per_month": cap and ceil(cap * share)})
    return calibrate(
        counted.current,
        timeline,
        settings=run.settings.model_copy(update={"limits": limits}),
        assumptions=counted.assumptions,
        in_force=counted.in_force,
        drifts=counted.drifts,
        followed=run.store.rows(
            "decisions.followed", product=counted.of.product, version=counted.of.version
        ),
        previous={group: row[:3] for group, row in _latest(run, counted).items()},
    )


def _record_recommendations(run: Run, counted: Counted, decided: CalibrationRound) -> None:
    """Add each recommendation that differs from its group's last, and announce what is new."""
    of, latest = counted.of, _latest(run, counted)
    status = "open" if of.in_use else "retired"
    # A change recorded for after `as_of` has answered the recommendation that stands until then.
    answered = any(change.start > run.as_of for change in of.history)
    news = []
    for advice in decided.recommendations:
        gist = (advice.decision, advice.current_threshold, advice.recommended_threshold)
        last = latest.pop((advice.subgroup, advice.level), (None,))
        if last[:3] == gist and (last[3] == status or answered):
            continue
        row = {**vars(advice), "product": of.product, "version": of.version}
        announced = of.in_use and not answered and _is_news(run, advice, row, of.scale)
        run.store.run("decisions.supersede", **row)
        run.store.run(
            "decisions.recommend", **row, **_origin(run), status=status, announced=announced
        )
        news += [advice] * announced
    for subgroup, level in latest:
        group = {"subgroup": subgroup, "level": level}
        run.store.run("decisions.supersede", product=of.product, version=of.version, **group)
    if news:
        run.raise_alert(announcements.threshold_change(run, counted, news))


def _latest(run: Run, counted: Counted) -> dict[tuple[str, str], Any]:
    return {
        (subgroup, level): tuple(rest)
        for product, version, subgroup, level, *rest in run.store.rows("decisions.latest")
        if (product, version) == (counted.of.product, counted.of.version)
    }


def _is_news(run: Run, advice: Recommendation, row: dict[str, Any], scale: int) -> bool:
    now, then = advice.current_threshold, advice.recommended_threshold
    if advice.decision not in ("change", "conflict") or then is None or then == now:
        return False
    return not any(
        (told > now) == (then > now)
        and round(abs(told - then) * GRID_STEPS / scale) <= WOBBLE_STEPS
        for (told,) in run.store.rows("decisions.announced", **row)
    )


def _origin(run: Run) -> dict[str, object]:
    return {
        "as_of": run.as_of,
        "data_cut_off": run.cut_off,
        "data_digest": digest_of(run.store.rows("decisions.live_data")),
        # Alert addresses can hold passwords.
        "settings": run.settings.model_dump_json(
            exclude={"alerts"}, exclude_defaults=True, by_alias=True
        ),
        "software": software(),
    }
