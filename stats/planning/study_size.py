"""How many people a calibration study needs, by the formula of the WHO/TDR toolkit."""

import math
from collections.abc import Sequence
from itertools import product

import polars as pl

from itsc.stats.accuracy.intervals import clopper_pearson

# The toolkit's tables round the normal quantile, and sizes should match theirs.
TOOLKIT_Z = 1.96


def size_for(share: float, precision: float) -> int:
    """People needed to measure a share to within `precision`, to the nearest whole number.

    n = 1.96^2 * share * (1 - share) / precision^2, as in the WHO/TDR calibration toolkit.

    >>> size_for(0.9, 0.05)
    138
    """
    return max(1, round(TOOLKIT_Z**2 * share * (1 - share) / precision**2))


def precision_of(share: float, people: int) -> float:
    """Half the width of the 95% interval that so many people give: the inverse of `size_for`."""
    return TOOLKIT_Z * math.sqrt(share * (1 - share) / people)


def study_size(
    sensitivity: float, specificity: float, cases: int, controls: int, prevalence: float | None
) -> dict[str, float | None]:
    """Both designs, with the exact limits that each would report if the expected shares held."""
    low, high = clopper_pearson([sensitivity * cases, specificity * controls], [cases, controls])
    return {
        "cases": cases,
        # Rounded first, since 138 / 0.002 may come out a hair over 69,000.
        "screened": None if prevalence is None else math.ceil(round(cases / prevalence, 6)),
        "controls": controls,
        "case_control_size": cases + controls,
        "sensitivity_low": float(low[0]),
        "sensitivity_high": float(high[0]),
        "specificity": specificity,
        "specificity_low": float(low[1]),
        "specificity_high": float(high[1]),
    }


def size_table(
    sensitivities: Sequence[float],
    prevalences: Sequence[float | None],
    *,
    specificity: float | None,
    precision: float | None,
    cases: int | None,
) -> pl.DataFrame:
    """A row for each prevalence and sensitivity, sized by `precision` or else by `cases`."""
    rows = []
    for prevalence, expected in product(prevalences or [None], sensitivities):
        shares = expected, specificity or expected
        sick, well = (size_for(each, precision) if precision else cases or 0 for each in shares)
        asked = {"sensitivity": expected, "prevalence": prevalence}
        reached = precision or precision_of(expected, sick)
        rows.append(asked | {"precision": reached} | study_size(*shares, sick, well, prevalence))
    return pl.DataFrame(rows, schema_overrides={"prevalence": pl.Float64, "screened": pl.Int64})
