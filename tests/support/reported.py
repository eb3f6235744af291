"""Results to report on, built from synthetic counts by the real estimator."""

from dataclasses import replace
from datetime import date

import numpy as np
import polars as pl

from itsc.reports.views.results import Records, Results, VersionResults
from itsc.schemas.counts import COUNTS, SCORES, TIMELINE
from itsc.schemas.goals import Goal, Limits
from itsc.schemas.recommendation import AuditBand, AuditPlan, Forecast, Interval, Recommendation
from itsc.schemas.settings import Settings
from itsc.stats.accuracy.indicators import tables
from itsc.stats.counts import Assumptions, Counts

NOW = Forecast(
    60, Interval(0.8, 0.76, 0.84), 0.7, 0.3, 700, Interval(200, 190, 210), Interval(50, 38, 63)
)
THEN = Forecast(
    45, Interval(0.91, 0.88, 0.94), 0.5, 0.2, 1000, Interval(228, 215, 240), Interval(22, 15, 31)
)
PLAN = AuditPlan((AuditBand(0, 60, 10, 120),), 480, 4)
AIMS = Goal(sensitivity=0.9), Limits(tests_per_month=800, min_sensitivity=0.7)
ADVICE = {
    "change": Recommendation("change", "short", *AIMS, NOW, THEN, Interval(-28, -36, -21)),
    "hold": Recommendation("hold", "met", *AIMS, NOW, NOW),
    "collect": Recommendation("collect", "unclear", *AIMS, NOW, audit=PLAN),
    "conflict": Recommendation("conflict", "goal_or_cap", *AIMS, NOW, sides=(THEN, NOW)),
}
AWKWARD_NAMES = [
    "</script><img src=x onerror=alert(1)>",
    "=HYPERLINK(A1) & '#emph[x]' $y$",
    "<r>&</r>",
    "Hôpital Général, Центр №3",
    "W" * 150,
]


def settings(**changes):
    usual = {
        "name": "Lakeside screening",
        "goal": {"sensitivity": 0.9},
        "cad": [{"product": "Lumen", "version": "6", "scale": 100, "threshold": 60}],
        "costs": {"test": 8, "screen": 1},
    }
    return Settings.model_validate(usual | changes)


def timeline(*cells):
    """A timeline from cells that name only what matters to a test."""
    usual = dict.fromkeys(TIMELINE, 0) | {
        "site": "North",
        "month": date(2025, 1, 1),
        "threshold": 60,
        "excluded": False,
        "decided": True,
        "flagged": True,
        "referral": None,
        "symptoms": None,
        "child": False,
    }
    return pl.DataFrame([usual | cell for cell in cells], TIMELINE)


def people(sites, months, audit, prevalence):
    """One row a person. `sites` says how many each site screened."""
    rng = np.random.default_rng(6)
    site = np.repeat(list(sites), list(sites.values()))
    size = len(site)
    tb = rng.random(size) < prevalence
    step = (100 * np.where(tb, rng.beta(5, 1.7, size), rng.beta(2, 3, size))).astype(int)
    flagged, symptoms = step >= 60, rng.random(size) < np.where(tb, 0.5, 0.1)
    audited = ~flagged & (rng.random(size) < audit)
    tested = (flagged | audited).astype(int)
    columns = {
        "all": ["all"] * size,
        "site": site,
        "sex": rng.choice(["female", "male"], size),
        "month": [date(2025, month + 1, 1) for month in rng.integers(months, size=size)],
        "step": step,
        "flagged": flagged,
        "symptoms": symptoms,
        "referral": ["audit" if picked else None for picked in audited],
        **dict.fromkeys(("tested", "verified", "cartridges"), tested),
        **dict.fromkeys(("confirmed", "rif_known"), tested * tb),
        "rif_resistant": tested * tb * (rng.random(size) < 0.05),
    }
    alike = {"screened": 1, "trace": 0, "pending": 0, "threshold": 60, "stratum": 0}
    alike |= {"recent": True, "no_sputum": 0, "rechecked": 0, "upheld": 0, "by_id": False}
    alike |= dict.fromkeys(("pooled", "unresolved", "pool_cases", "pool_cartridges"), 0)
    rows = pl.DataFrame(columns, schema_overrides={"referral": pl.String})
    return rows.with_columns(**alike, child=False, excluded=False, decided=True)


def version(sites=None, months=6, audit=0.2, prevalence=0.12, advice="change", algorithm="cad"):
    rows = people(sites or {"North": 4000, "South": 2500}, months, audit, prevalence)
    grouped = pl.concat(
        rows.with_columns(subgroup=pl.lit(name), level=name, score="step")
        for name in ("all", "sex", "site")
    )
    counts = Counts(np.arange(101.0), _summed(grouped, COUNTS))
    labels = {"product": pl.lit("Lumen"), "version": pl.lit("6")}
    made = tables(counts, _summed(grouped, SCORES), Assumptions(algorithm=algorithm))
    return VersionResults(
        *("Lumen", "6", 100, 60.0),
        *(table.select(**labels).join(table, how="cross") for table in made),
        timeline=_summed(rows, TIMELINE),
        recommendations=(ADVICE[advice],) if advice else (),
    )


def programme(*versions, **changes):
    versions = versions or (version(),)
    day, site = date(2025, 7, 1), versions[0].timeline["site"].min()
    group = {"product": "Lumen", "version": "6", "subgroup": "all", "level": "all"}
    advice = {"decision": "change", "current_threshold": 60.0, "recommended_threshold": 45.0}
    counts = {"read": 6510, "kept": 6500, "repeated": 6, "set_aside": 4}
    check = {"check": "flagged_tested", "value": 0.61, "expected": "at least 80%", "passed": False}
    rows = (
        group | {"threshold": 60.0, "from": date(2025, 1, 1), "to": None, "source": "settings"},
        {"as_of": day}
        | group
        | advice
        | {"reason": "It misses too many.", "status": "open", "strength": "firm"},
        {"key": "k", "kind": "capacity", "raised_on": day, "title": "Busy", "delivered": True},
        {"file": "june.csv"} | counts | {"status": "loaded", "note": None},
        {
            "file": "june.csv",
            "column": "score",
            "reason": "not a number",
            "to_fix": True,
            "rows": 4,
            "lines": "2, 9, 40, 41",
        },
        {"site": site, "month": date(2025, 1, 1)} | check,
    )
    records = Records(*(pl.DataFrame([row]) for row in rows))
    chosen = settings(**changes)
    return Results(
        chosen.name,
        versions,
        (),
        chosen,
        records,
        day,
        date(2025, 6, 30),
        algorithm=chosen.algorithm,
    )


def study(threshold=None, **changes):
    tested = version(**{"audit": 1, "advice": None} | changes)
    return Results("study.csv", (replace(tested, threshold=threshold, timeline=None),))


def _summed(rows, schema):
    totals = [name for name, kind in schema.items() if kind == pl.Int64]
    keys = [name for name in schema if name not in totals]
    return rows.group_by(keys).agg(pl.col(totals).sum()).sort(keys).select(*schema).cast(schema)
