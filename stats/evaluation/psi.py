"""The predictive summary index, PPV + NPV - 1, over sensitivity and specificity."""

from collections.abc import Sequence

import numpy as np
import polars as pl

LEVELS = (0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)


def with_psi(tests: pl.DataFrame, prevalence: float) -> pl.DataFrame:
    """Adds the index and its comparators to rows of `sensitivity` and `specificity`.

    With prevalence p and flagged share f, PPV + NPV - 1 = p (1 - p) (se + sp - 1) / (f (1 - f))
    (Linn and Grunau 2006). `approximation`, (se + sp - 1) / (se sp), is close only near a
    prevalence of one half, and is never the index.
    """
    se, sp = pl.col("sensitivity"), pl.col("specificity")
    flagged = se * prevalence + (1 - sp) * (1 - prevalence)
    youden = se + sp - 1
    return tests.with_columns(
        prevalence=prevalence,
        psi=prevalence * (1 - prevalence) * youden / (flagged * (1 - flagged)),
        youden=youden,
        geometric_mean=(se * sp).sqrt(),
        approximation=pl.when(se * sp > 0).then(youden / (se * sp)),
    ).fill_nan(None)


def contours(prevalence: float) -> pl.DataFrame:
    """Points along each level of the index. The flagged share traces a level in closed form."""
    p, lines = prevalence, []
    for level in LEVELS:
        flagged = np.linspace(max(0, 1 - (1 - p) / level), min(1, p / level), 60)
        ppv = p + (1 - flagged) * level
        line = {
            "psi": level,
            "sensitivity": flagged * ppv / p,
            "specificity": 1 - flagged * (1 - ppv) / (1 - p),
        }
        lines.append(pl.DataFrame(line))
    return pl.concat(lines)


def every_pair(sensitivities: Sequence[float], specificities: Sequence[float]) -> pl.DataFrame:
    """Each sensitivity with each specificity. Either defaults to steps from 0.5 to 1."""
    steps = np.arange(10, 21) / 20
    down = pl.Series("sensitivity", sensitivities or steps, pl.Float64).to_frame()
    across = pl.Series("specificity", specificities or steps, pl.Float64).to_frame()
    return down.join(across, how="cross")
