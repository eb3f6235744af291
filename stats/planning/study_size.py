"""How many people a calibration study needs, by the formula of the WHO/TDR toolkit."""

import math

from itsc.stats.accuracy.intervals import clopper_pearson

# The toolkit's tables round the normal quantile, and sizes should match theirs.
Z = 1.96


def size_for(share: float, precision: float) -> int:
    """People needed to measure a share to within `precision`, to the nearest whole number."""
    return max(1, round(Z**2 * share * (1 - share) / precision**2))


def precision_of(share: float, people: int) -> float:
    return Z * math.sqrt(share * (1 - share) / people)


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
