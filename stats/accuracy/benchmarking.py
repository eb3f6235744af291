"""Makes the sensitivities of a subgroup's levels agree with the whole's, as in small areas."""

import polars as pl

from itsc.schemas.counts import EVERYONE
from itsc.schemas.tables import LIMIT_ENDINGS


def benchmarked(indicators: pl.DataFrame) -> pl.DataFrame:
    """Each level's odds of a miss, times the one factor that makes the levels add up to the whole.

    Levels are estimated one by one, so with few cases all of them can land on one side of the
    whole. With s the whole's sensitivity, k = (1 - s) / s * sum(found) / sum(missed), and a
    level's x becomes x / (x + k (1 - x)).
    """
    for name in {"sensitivity", "algorithm_sensitivity"} & set(indicators.columns):
        own, cases = pl.col(name), pl.col("with_tb")
        whole = own.filter(subgroup=EVERYONE).first().over("threshold")
        found, missed = ((cases * x).sum().over("subgroup", "threshold") for x in (own, 1 - own))
        factor = (1 - whole) / whole * found / missed
        usable = factor.is_finite() & (factor > 0) & (pl.col("basis") != "measured")
        indicators = indicators.with_columns(
            pl.when(usable).then(x / (x + factor * (1 - x))).otherwise(x).alias(name + end)
            for end in LIMIT_ENDINGS
            for x in [pl.col(name + end)]
        )
    sensitivity, specificity = pl.col("sensitivity"), pl.col("specificity")
    return indicators.with_columns(
        youden=sensitivity + specificity - 1,
        geometric_mean=(sensitivity * specificity.clip(0)).sqrt(),
    )
