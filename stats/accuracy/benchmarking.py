"""Makes the sensitivities of a subgroup's levels agree with the whole's, as in small areas."""

import polars as pl

from itsc.schemas.counts import EVERYONE


def benchmarked(indicators: pl.DataFrame) -> pl.DataFrame:
    """Each level's odds of a miss, times the one factor that makes the levels add up to the whole.

    Levels are estimated one by one, so with few cases all of them can land on one side of the
    whole. With s the whole's sensitivity, k = (1 - s) / s * sum(found) / sum(missed), and a
    level's x becomes x / (x + k (1 - x)). A measured level stays, and its misses are taken off
    first. Limits are a level's own, widened if need be to hold the new estimate.
    """
    estimated = pl.col("basis") == "estimated"
    if indicators.filter(estimated, pl.col("subgroup") != EVERYONE).is_empty():
        return indicators
    cases, among = pl.col("with_tb"), ("subgroup", "threshold")
    # The other levels must not be made to answer for one whose missed cases are unknown.
    complete = (cases.is_not_null() | (pl.col("confirmed") == 0)).all().over(among)
    for name in {"sensitivity", "algorithm_sensitivity"} & set(indicators.columns):
        own = pl.col(name)
        whole = own.filter(subgroup=EVERYONE).first().over("threshold")
        found, counted, missed = (
            (cases * x).sum().over(among)
            for x in (own, (1 - own) * ~estimated, (1 - own) * estimated)
        )
        factor = ((1 - whole) / whole * found - counted) / missed
        usable = factor.is_finite() & (factor > 0) & estimated & complete
        usable &= pl.col("subgroup") != EVERYONE
        scaled = pl.when(usable).then(own / (own + factor * (1 - own))).otherwise(own)
        indicators = (
            indicators.with_columns(scaled.alias(name))
            # The factor varies with the threshold, which must still never raise a sensitivity.
            .with_columns(own.reverse().cum_max().reverse().over("subgroup", "level"))
            .with_columns(
                pl.min_horizontal(f"{name}_low", own), pl.max_horizontal(f"{name}_high", own)
            )
        )
    sensitivity, specificity = pl.col("sensitivity"), pl.col("specificity")
    return indicators.with_columns(
        youden=sensitivity + specificity - 1,
        geometric_mean=(sensitivity * specificity.clip(0)).sqrt(),
    )
