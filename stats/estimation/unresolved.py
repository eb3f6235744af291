"""Which members of positive pools are likeliest to be their cases, until retests say."""

import numpy as np
from scipy.special import softmax

from itsc.stats.arrays import Flags, Floats, total_by
from itsc.stats.estimation.priors import typical
from itsc.stats.estimation.tallies import Tallies

# The curves of risk that are weighed, equally likely at first: the typical one at each of these
# steepnesses, with each of these shares of the cases spread evenly, as false positives are.
STEEPNESS = np.array([1, 1.5, 2])
EVEN_SHARES = np.linspace(0.025, 0.975, 20) ** 2


def likely_cases(cells: Tallies, rows: Flags, steps: int) -> Floats:
    """`pool_cases`, moved among some rows toward the scores at which TB is likelier.

    Equal shares would put too many at the lowest scores, where they would pass for false
    positives. A share c becomes c w / (c w + 1 - c), where w is the risk at its score against that
    of all the rows. The total stays the same.
    """
    cases = cells.pool_cases * rows
    if not cases.any():
        return cells.pool_cases
    weighted = cases * _relative_risk(cells, rows, steps)[cells.step]
    likely = cells.unresolved * weighted / np.maximum(weighted + cells.unresolved - cases, 1e-9)
    likely = np.minimum(likely * cases.sum() / likely.sum(), cells.unresolved)
    return np.where(rows, likely, cells.pool_cases)


def _relative_risk(cells: Tallies, rows: Flags, steps: int) -> Floats:
    """The posterior mean of w at each step.

    A confirmed case has likelihood w. A member of a positive pool is its case with chance c, and
    otherwise anyone, so has likelihood c w + 1 - c: pools say where TB is even with no retest.
    """
    people = total_by(cells.step, cells.screened, steps)
    ranks = (people.cumsum() - people / 2) / people.sum()
    tested, confirmed, members = (
        total_by(cells.step, each * rows, steps)
        for each in (cells.verified + cells.unresolved, cells.confirmed, cells.unresolved)
    )
    rising = np.exp(STEEPNESS[:, None] * typical(ranks))
    rising /= (rising @ tested / tested.sum())[:, None]
    even = EVEN_SHARES[:, None, None]
    risks = (even + (1 - even) * rising).reshape(-1, steps)
    share = min((cells.pool_cases * rows).sum() / members.sum(), 1)
    fit = np.log(risks) @ confirmed + np.log(share * risks + 1 - share) @ members
    return np.asarray(softmax(fit) @ risks)
