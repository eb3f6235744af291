"""Figures and names as they appear in a sentence."""

from collections.abc import Sequence

from itsc.schemas.recommendation import Interval
from itsc.stats.counts import EVERYONE

SUBGROUP_NAMES = {"age_band": "Age", "hiv": "HIV", "prior_tb": "Previous TB"}


def group_name(subgroup: str, level: str) -> str:
    if subgroup == EVERYONE:
        return "Everyone"
    name = SUBGROUP_NAMES.get(subgroup, subgroup[:1].upper() + subgroup[1:].replace("_", " "))
    return level if level.casefold().startswith(f"{name.casefold()} ") else f"{name}: {level}"


def duration(months: float) -> str:
    if months > 36:
        return f"{months / 12:,.0f} years"
    return "a month" if months == 1 else f"{months:g} months"


def listed(names: Sequence[str], most: int = 5) -> str:
    """Names joined by commas and a last "and", cut short when there are many."""
    shown = [*names[:most], f"{len(names) - most} more"] if len(names) > most + 1 else [*names]
    return " and ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))


def percent(share: float) -> str:
    """A share that was set, with as many decimals as it was given."""
    return f"{round(share * 100, 2):g}%"


def likely(share: Interval) -> str:
    """An estimated share with its limits, or the limits alone."""
    if share.low is None:
        return "an unknown share"
    if share.estimate is None:
        return f"somewhere between {share.low:.0%} and {share.high:.0%}"
    if f"{share.low:.0%}" == f"{share.high:.0%}":
        return f"{share.estimate:.0%}"
    return f"about {share.estimate:.0%} (likely {share.low:.0%} to {share.high:.0%})"


def about(count: float) -> str:
    """A count with no more digits than an estimate deserves."""
    return f"{count:.1f}" if count < 3 else f"{float(f'{count:.3g}'):,.0f}"
