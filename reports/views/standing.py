"""How each group stands against the goal, at the threshold that applies to it."""

from dataclasses import dataclass
from math import inf
from typing import Any, Literal

import polars as pl

from itsc.reports.views.disclosure import withhold_small
from itsc.reports.views.results import Results, VersionResults
from itsc.schemas.counts import EVERYONE
from itsc.schemas.recommendation import AuditPlan, Interval
from itsc.schemas.scores import UNIT, to_units
from itsc.schemas.settings import Report
from itsc.stats.accuracy.comparison import WHO_SENSITIVITY
from itsc.text.catalogue import say

GROUP = ("product", "version", "subgroup", "level")
# A subgroup with no more levels than this is charted whole, however crowded the chart.
FEW_LEVELS = 6


@dataclass(frozen=True)
class Target:
    """A goal or a floor, as a target for one column of the indicators."""

    measure: str
    target: float
    passable: float  # the target, eased by its tolerance
    kind: Literal["goal", "minimum", "who_minimum"] = "goal"

    @property
    def is_nnt(self) -> bool:
        """The one measure that is no share, and for which lower is better."""
        return self.measure.endswith("nnt")

    def met_by(self, value: Any, *, fully: bool = False) -> Any:
        """Works on a number or on a Polars expression."""
        bound = self.target if fully else self.passable
        return value <= bound if self.is_nnt else value >= bound

    def settled_by(self, value: Interval) -> bool | None:
        """Whether the aim is met, or None while the interval leaves that open."""
        if value.low is None or value.high is None:
            return None
        ends = (value.low, value.high)
        if all(self.met_by(end) for end in ends):
            return True
        return None if any(self.met_by(end, fully=True) for end in ends) else False

    @property
    def ends(self) -> tuple[pl.Expr, pl.Expr]:
        """The worse end of the interval, and the better."""
        low, high = pl.col(f"{self.measure}_low"), pl.col(f"{self.measure}_high")
        return (high, low) if self.is_nnt else (low, high)


def governed(measure: str, results: Results) -> str:
    """Where symptoms also lead to a test, the goal is about symptoms and CAD together."""
    return f"algorithm_{measure}" if results.algorithm == "symptom_or_cad" else measure


def aims(results: Results) -> list[Target]:
    """The goal, then any floor on sensitivity. A study is held to WHO's minimum."""
    sensitivity = governed("sensitivity", results)
    if (settings := results.settings) is None:
        return [Target(sensitivity, WHO_SENSITIVITY, WHO_SENSITIVITY, "who_minimum")]
    goal, floor = settings.goal, settings.limits.min_sensitivity
    measure = {"testing_rate": "tests_saved", "positivity": "ppv"}.get(goal.kind, goal.kind)
    target, passable = goal.share, goal.share - goal.margin
    if goal.kind == "nnt":
        target, passable = goal.target, 1 / passable if passable > 0 else inf
    found = [Target(governed(measure, results), target, passable)]
    if goal.kind != "sensitivity" and floor is not None:
        found.append(Target(sensitivity, floor, floor, "minimum"))
    return found


def min_group(results: Results) -> int:
    return (results.settings.report if results.settings else Report()).min_group


def reportable(table: pl.DataFrame, results: Results) -> pl.DataFrame:
    """Indicators or a summary, with no figures for small groups."""
    # A study has no settings to change, so the file as a whole is shown however short it is.
    exempt = pl.col("subgroup").eq(EVERYONE) & pl.lit(results.settings is None)
    minimum = pl.when(exempt).then(0).otherwise(min_group(results))
    shown = withhold_small(table, minimum, (*GROUP, "threshold"), parts=("subgroup", "level"))
    # A programme's rare levels have lost their names already. A study's have not.
    return shown if results.settings else shown.filter(~pl.col("too_small"))


def retired(version: VersionResults, results: Results) -> bool:
    """Replaced by another version. In a report on a past period, that does not matter."""
    return not (version.in_use or results.period or version is results.versions[0])


def most_pressing_first(results: Results) -> list[VersionResults]:
    """The versions that still matter, starting with any that call for a decision."""

    def can_wait(version: VersionResults) -> bool:
        return all(advice.decision in ("hold", "collect") for advice in version.recommendations)

    return sorted((v for v in results.versions if not retired(v, results)), key=can_wait)


def focus(version: VersionResults) -> float | None:
    """The threshold in force or, without one, the highest that reaches WHO's minimum."""
    if version.threshold is not None:
        return version.threshold
    found = pl.coalesce("^algorithm_sensitivity$", "sensitivity")
    reaching = version.indicators.filter(pl.col("subgroup") == EVERYONE, found >= WHO_SENSITIVITY)
    return max(reaching["threshold"], default=None)


def standing(version: VersionResults, results: Results) -> pl.DataFrame:
    """One row of indicators for each group, everyone first, with a `verdict` on the aims."""
    own = {("site", site): threshold for site, threshold in version.site_thresholds.items()}
    own |= {(r.subgroup, r.level): r.current_threshold for r in version.recommendations}
    advice = version.recommendations or version.programme_advice
    groups = version.indicators.select("subgroup", "level").unique(maintain_order=True)
    usual = focus(version) or 0.0
    # A threshold typed with endless decimals sits in the table as its nearest whole unit.
    wanted = pl.Series([to_units(own.get(group, usual)) / UNIT for group in groups.rows()])
    rows = groups.with_columns(threshold=wanted).join(
        version.indicators, on=("subgroup", "level", "threshold"), maintain_order="left"
    )
    rows = rows.sort(pl.col("subgroup") != EVERYONE, maintain_order=True)
    verdict = _verdict(aims(results))
    # These make a group's sensitivity read too low, so its shortfall may not be real.
    if any(a.false_positives or a.recheck or a.symptoms_counted for a in advice):
        verdict = verdict.replace("falls_short", "unclear")
    return reportable(rows.with_columns(verdict=verdict), results)


def landmarks(version: VersionResults) -> pl.DataFrame:
    """Every threshold for everyone; for other groups every fifth, and any in force or advised."""
    wanted = [*notable(version, every=5), *version.site_thresholds.values()]
    return version.indicators.filter(
        pl.col("subgroup").eq(EVERYONE) | pl.col("threshold").is_in(wanted)
    )


def notable(version: VersionResults, every: int) -> list[float]:
    """Thresholds so many steps apart, with those in force or advised."""
    named = {focus(version), *(step * version.scale / 100 for step in range(0, 101, every))}
    for advice in version.recommendations:
        named |= {advice.current_threshold, advice.recommended_threshold}
        named |= {side.threshold for side in advice.sides}
    return [float(threshold) for threshold in named if threshold is not None]


def audit_plan(version: VersionResults) -> AuditPlan | None:
    return version.plan.audit if version.plan else None


def weakest(groups: pl.DataFrame, aim: Target, most: int) -> pl.DataFrame:
    """At most so many groups. Subgroups of few levels stay whole; the rest keep their worst."""
    best_case = aim.ends[1].rank("ordinal", descending=aim.is_nnt).over("subgroup")
    turn = pl.when(pl.len().over("subgroup") > FEW_LEVELS).then(best_case).otherwise(0)
    return groups.filter(turn.rank("ordinal") <= most)


def _verdict(wanted: list[Target]) -> pl.Expr:
    """Chance alone should give neither verdict, so each needs the whole interval on its side."""

    def known(aim: Target) -> pl.Expr:
        """A rough range is a model's guess, which clears nobody."""
        return pl.col(aim.measure).is_not_null()

    short = pl.any_horizontal(
        ~aim.met_by(aim.ends[1], fully=True) & ~aim.met_by(pl.coalesce(aim.measure, aim.ends[1]))
        for aim in wanted
    )
    return (
        pl.when(short)
        .then(pl.lit("falls_short"))
        .when(pl.all_horizontal(aim.met_by(aim.ends[0]) & known(aim) for aim in wanted))
        .then(pl.lit("meets_goal"))
        .otherwise(pl.lit("unclear"))
    )


def with_verdicts_worded(groups: pl.DataFrame) -> pl.DataFrame:
    words = {code: say(f"groups.{code}") for code in ("falls_short", "meets_goal", "unclear")}
    return groups.with_columns(pl.col("verdict").replace(words))
