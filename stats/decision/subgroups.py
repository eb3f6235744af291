"""Which subgroups fall short and, where a programme asks for them, thresholds of their own."""

from dataclasses import replace
from math import inf

import polars as pl

from itsc.schemas.counts import ALL, EVERYONE, Group
from itsc.schemas.messages import Message
from itsc.schemas.recommendation import Interval, Recommendation, Shortfall
from itsc.schemas.settings import Settings
from itsc.schemas.vocabulary import UNKNOWN
from itsc.stats.accuracy.intervals import TAIL
from itsc.stats.counts import Assumptions, Counts
from itsc.stats.decision.advice import recommend
from itsc.stats.decision.allocation import most_cases
from itsc.stats.decision.assessment import Assessment, History
from itsc.stats.decision.posterior import Posterior
from itsc.stats.decision.rule import MIN_CASES, Verdict, highest
from itsc.stats.estimation.estimate import each_group

Groups = dict[Group, Assessment]
Verdicts = dict[Group, Verdict]


def review_subgroups(
    counts: Counts,
    assumptions: Assumptions,
    settings: Settings,
    history: History,
    everyone: Assessment,
) -> tuple[list[Recommendation], list[Message]]:
    """Recommendations by level, and a note naming the groups that fall clearly short."""
    by, groups, short = settings.calibration.thresholds_by, {}, {}
    levels = dict(counts.cells.group_by("subgroup").agg(pl.col("level").n_unique()).rows())
    for group, each in each_group(_worth_estimating(counts, by), assumptions):
        if levels[group[0]] == 1 and (group == ALL or group not in history.in_force):
            continue
        people = each.screened * everyone.month.scale(everyone.posterior)
        # The cap is on the programme's total, and many groups give chance many tries.
        rule = replace(everyone.rule, within_cap=0, alpha_scale=1 / levels[group[0]])
        month = replace(everyone.month, people=people)
        assessment = history.assess(group, Posterior(each), month, rule)
        if group in history.in_force or (group[0] == by and group[1] != UNKNOWN):
            groups[group] = assessment
        if each.screened >= settings.report.min_group and _falls_short(assessment):
            short[group] = assessment.sensitivity
    verdicts = _verdicts({g: s for g, s in groups.items() if g[0] == by}, everyone, settings)
    # Any other threshold of a group's own needs a word only if it is wrong and would stay so.
    if everyone.verdict.decision != "change":
        verdicts |= {
            group: each.verdict
            for group, each in groups.items()
            if group[0] != by and each.verdict.decision == "change"
        }
    advice = [
        replace(recommend(groups[group], verdict), subgroup=group[0], level=group[1])
        for group, verdict in verdicts.items()
    ]
    # A site with no figures of its own is judged by everyone's.
    for group, threshold in history.in_force.items():
        apart = replace(everyone, current=everyone.posterior.step_of(threshold))
        if group[0] not in levels and apart.current > everyone.current and _falls_short(apart):
            short[group] = apart.sensitivity
    return advice, [_note(short, settings)] if short else []


def _worth_estimating(counts: Counts, by: str | None) -> Counts:
    enough = pl.col("confirmed").sum().over("subgroup", "level") >= MIN_CASES
    wanted = pl.col("subgroup").is_in([EVERYONE, by or EVERYONE])
    return replace(counts, cells=counts.cells.filter(enough | wanted))


def _verdicts(groups: Groups, everyone: Assessment, settings: Settings) -> Verdicts:
    if settings.calibration.subgroup_aim == "goal_in_each":
        return _goal_in_each(groups, everyone)
    judged = {g: s for g, s in groups.items() if s.posterior.estimate.confirmed >= MIN_CASES}
    verdicts = dict.fromkeys(groups, Verdict("collect", "few_cases"))
    if everyone.posterior.extrapolated or not judged:
        return verdicts | dict.fromkeys(judged, Verdict("collect", "unclear"))
    shared = most_cases(
        [each.posterior for each in judged.values()],
        [each.current for each in judged.values()],
        everyone.destination(everyone.verdict),
        [_ceiling(each) for each in judged.values()],
    )
    return verdicts | dict(zip(judged, shared, strict=True))


def _goal_in_each(groups: Groups, everyone: Assessment) -> Verdicts:
    """Cuts become conflicts when together they would need more tests than the limit."""
    steps = {group: each.destination(each.verdict) for group, each in groups.items()}
    total = everyone.month.tests(everyone.posterior)[everyone.current]
    for group, each in groups.items():
        tests = each.month.tests(each.posterior)
        total += tests[steps[group]] - tests[everyone.current]
    too_many = total > (everyone.rule.limits.tests_per_month or inf)
    return {
        group: Verdict("conflict", "goal_or_cap", sides=(steps[group], each.current))
        if too_many and steps[group] < each.current
        else each.verdict
        for group, each in groups.items()
    }


def _ceiling(assessment: Assessment) -> int:
    """The highest step that a group may be given for the sake of the others."""
    posterior, rule = assessment.posterior, assessment.rule
    if rule.barred(posterior) or posterior.extrapolated:
        return assessment.current
    floor = posterior.sensitivity.lower(TAIL) >= (rule.limits.min_sensitivity or 0)
    return max(highest(floor), assessment.current)


def _falls_short(assessment: Assessment) -> bool:
    posterior, step, rule = assessment.posterior, assessment.current, assessment.rule
    if posterior.estimate.confirmed < MIN_CASES:
        return False
    clearly = posterior.reported.high[step] < (rule.goal.sensitivity or rule.least)
    return bool(clearly and posterior.sensitivity.best[step] < rule.least)


def _note(short: dict[Group, Interval], settings: Settings) -> Message:
    groups = [Shortfall(*group, sensitivity) for group, sensitivity in short.items()]
    return Message(
        "caveats.groups_fall_short",
        groups=sorted(groups, key=lambda group: (group.at_best, group.subgroup, group.level)),
        goal=settings.goal.sensitivity,
        minimum=settings.limits.min_sensitivity,
    )
