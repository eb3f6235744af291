"""One group at the threshold in force for it, with what earlier rounds said of it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from itsc.schemas.counts import ALL, Group
from itsc.schemas.recommendation import Decision, Interval
from itsc.stats.decision.as_run import AsRun
from itsc.stats.decision.demand import TypicalMonth
from itsc.stats.decision.posterior import Posterior
from itsc.stats.decision.provisional import EVEN_CHANCE
from itsc.stats.decision.rule import Rule, Verdict

# A change that has been recommended stays so with this many times the usual alpha.
STANDING = 10

# A group's last decision, with the thresholds then in force and recommended.
Previous = tuple[Decision, float, float | None]


@dataclass(frozen=True)
class Assessment:
    posterior: Posterior
    month: TypicalMonth
    current: int
    rule: Rule
    advised: int | None = None  # an open recommendation
    as_run: AsRun | None = None  # where thresholds differ; `current` is then their equivalent

    @cached_property
    def verdict(self) -> Verdict:
        """The rule's, except that an open recommendation stays while it is still a good one."""
        if self.advised is not None:
            scale, terms = self.rule.alpha_scale * STANDING, self.rule.provisional
            terms = terms and replace(terms, chance=EVEN_CHANCE)
            lenient = replace(self.rule, alpha_scale=scale, provisional=terms)
            verdict = lenient.decide(self.posterior, self.current)
            if self._still_good(self.advised, self.destination(verdict)):
                return replace(verdict, step=self.advised)
        return self.rule.decide(self.posterior, self.current)

    @property
    def sensitivity(self) -> Interval:
        return self.posterior.sensitivity_at(self.current)

    @property
    def cuts(self) -> bool:
        return self.destination(self.verdict) < self.current

    @property
    def raises(self) -> bool:
        return self.destination(self.verdict) > self.current

    def in_doubt(self, rival: Posterior) -> Assessment:
        """The same, with limits that also hold this other reading's."""
        posterior = replace(self.posterior, rivals=(*self.posterior.rivals, rival))
        as_run = self.as_run and replace(self.as_run, posterior=posterior)
        return replace(self, posterior=posterior, as_run=as_run)

    def destination(self, verdict: Verdict) -> int:
        return self.current if verdict.step is None else verdict.step

    def _still_good(self, advised: int, fresh: int) -> bool:
        if (fresh - self.current) * (advised - self.current) <= 0:
            return False
        if advised > self.current:
            safe = self.rule.safe(self.posterior, self.rule.margin(self.posterior))[advised]
        else:
            safe = self.posterior.sensitivity.best[advised] >= self.rule.least
        affordable = advised >= (self.rule.within_cap or 0)
        if provisional := self.rule.provisional:
            affordable &= self.month.tests(self.posterior)[advised] <= provisional.most_tests
        return bool(safe and affordable and self.rule.alike(self.posterior, advised, fresh))


@dataclass(frozen=True)
class History:
    in_force: Mapping[Group, float]
    previous: Mapping[Group, Previous] = field(default_factory=dict)
    followed: Collection[Group] = ()  # the groups that have applied a recommended change

    def assess(
        self, group: Group, posterior: Posterior, month: TypicalMonth, rule: Rule
    ) -> Assessment:
        threshold = self.in_force.get(group, self.in_force[ALL])
        _, was, advised = self.previous.get(group, (None, None, None))
        step = posterior.step_of(advised) if advised is not None and was == threshold else None
        rule = replace(rule, refining=group in self.followed)
        return Assessment(posterior, month, posterior.step_of(threshold), rule, step)
