"""Figures and names as they appear in a sentence."""

from collections.abc import Sequence

from .recommendation import Interval


def listed(names: Sequence[str], most: int = 5) -> str:
    """Names joined by commas and a last "and", cut short when there are many."""
    shown = [*names[:most], f"{len(names) - most} more"] if len(names) > most + 1 else [*names]
    return " and ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))


def percent(share: float) -> str:
    """A share that was set, with as many decimals as it was given."""
    return f"{round(share * 100, 2):g}%"


def likely(share: Interval) -> str:
    """An estimated share with its limits, or the limits alone."""
    if share.estimate is None:
        return f"somewhere between {share.low:.0%} and {share.high:.0%}"
    return f"about {share.estimate:.0%} (likely {share.low:.0%} to {share.high:.0%})"


def about(count: float) -> str:
    """A count with no more digits than an estimate deserves."""
    return f"{count:.1f}" if count < 3 else f"{float(f'{count:.3g}'):,.0f}"
