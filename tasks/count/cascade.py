"""The care cascade: how many people reached each step, from the X-ray to treatment."""

import polars as pl

from itsc.schemas.protocol import referred, was_due, with_trace_applied
from itsc.schemas.settings import Settings
from itsc.schemas.tables import CASCADE, CASCADE_KEYS, OF_PRESUMPTIVE
from itsc.tasks.context import Programme
from itsc.tasks.count.levels import shown_levels
from itsc.tasks.count.spans import ALL_EPISODES, Scope, prepare_counting


def cascade(programme: Programme, scope: Scope = ALL_EPISODES) -> pl.DataFrame:
    """A CASCADE. Periods that are left out of calibration still count in it."""
    versions, spans = prepare_counting(programme, scope)
    if not versions:
        return CASCADE.to_frame()
    levels = {name: f"by:{name}" for name in CASCADE_KEYS if name != "month"}
    groups = shown_levels(programme).select("profile_id", **levels)
    groups = groups.with_columns(group_id=pl.struct(list(levels)).rank("dense"))
    tallies = (
        programme.store.frame("count.cascade", groups=groups.select("profile_id", "group_id"))
        .join(groups.drop("profile_id").unique(), on="group_id")
        .join(spans.select("span_id", "study"), on="span_id")
    )
    steps = _steps(tallies, programme.settings)
    presumptive = referred(programme.settings.algorithm)
    steps = steps.with_columns(
        presumptive=pl.col("screened") * presumptive,
        **{name: pl.col(name.partition("_")[2]) * presumptive for name in OF_PRESUMPTIVE},
    )
    counts = [name for name in CASCADE if name not in CASCADE_KEYS]
    totals = steps.group_by(*CASCADE_KEYS).agg(pl.sum(*counts)).sort(*CASCADE_KEYS)
    steps_of = {
        "recorded_sputum": "^.*sample_given$",
        "recorded_diagnosis": "clinically_diagnosed",
        "recorded_treatment": "^.*treated$",
    }
    return totals.with_columns(
        pl.when(bool(tallies[recorded].sum())).then(pl.col(names)).name.keep()
        for recorded, names in steps_of.items()
    ).cast(CASCADE)


def _steps(tallies: pl.DataFrame, settings: Settings) -> pl.DataFrame:
    tested = pl.col("tested") + pl.col("cultured")
    if settings.xpert.positives_only:
        negatives = pl.col("screened") - pl.sum_horizontal("no_sputum", "verified", "unresolved")
        negatives *= was_due(settings.algorithm)
        tallies = tallies.with_columns(pl.col("verified") + negatives)
        tested = pl.max_horizontal(tested, pl.col("verified") + pl.col("unresolved"))
    unconfirmed = int(settings.xpert.trace != "confirmed")
    sampled = pl.min_horizontal(tested + pl.col("untested_samples"), "screened")
    return tallies.with_columns(
        *with_trace_applied(settings.xpert.trace),
        pl.col("clinically_diagnosed") + pl.col("trace_diagnosed") * unconfirmed,
        pl.col("confirmed_treated") - pl.col("trace_treated") * unconfirmed,
        tested=tested,
        sample_given=sampled,
    )
