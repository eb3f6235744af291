"""How pooling the lower scores of the referred could ease a conflict with the cap on tests."""

from dataclasses import replace

from itsc.schemas.recommendation import PoolingPlan
from itsc.stats.decision.demand import Allowance
from itsc.stats.decision.posterior import highest
from itsc.stats.decision.readings import Finding
from itsc.stats.planning.guided_pooling import Splits, least
from itsc.stats.planning.pools import Pool

# A plan that still falls short is offered only if it gains this much sensitivity.
WORTH_POOLING = 0.01


def way_out(finding: Finding, pool: Pool, allowance: Allowance) -> PoolingPlan | None:
    """The cheapest month within the cap that meets the aim after dilution, or else the nearest."""
    assessment, verdict, _ = finding
    if pool.size == 1 or verdict.ground not in ("goal_or_cap", "cap_or_floor"):
        return None
    posterior, month, rule = assessment.posterior, assessment.month, assessment.rule
    splits = Splits(posterior, pool, month.people)
    spared = (month.people - splits.referred.sum(axis=0))[:, None]
    committed = splits.cartridges + spared * month.otherwise_tested
    needed = committed + allowance.least(spared)
    # The offer must not be a raise that the rule would refuse.
    safest = 0 if rule.bar else highest(rule.safe(posterior, rule.margin(posterior)))
    allowed = splits.starting(0, max(assessment.current, safest))
    allowed &= needed <= (rule.limits.tests_per_month or 0)
    meets = allowed & (splits.sensitivity >= max(rule.goal.sensitivity or 0, rule.least))
    split = least(needed, meets) if meets.any() else least(-splits.sensitivity, allowed)
    to_beat = 0 if rule.within_cap is None else posterior.sensitivity.best[rule.within_cap]
    if not allowed.any() or splits.sensitivity[split] < to_beat + WORTH_POOLING:
        return None
    with_audit = committed + allowance.usual(spared, committed)
    return replace(splits.plan(split), cartridges=float(with_audit[split]))
