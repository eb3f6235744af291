"""Which subgroups fall short and, where a programme asks for them, thresholds of their own."""

from dataclasses import replace
from math import inf

import polars as pl

from itsc.schemas.recommendation import Recommendation
from itsc.schemas.settings import Settings
from itsc.stats.counts import ALL, EVERYONE, Assumptions, Counts
from itsc.stats.decision.advice import recommend
from itsc.stats.decision.allocation import most_cases
from itsc.stats.decision.assessment import History, Situation
from itsc.stats.decision.posterior import RANGE_DOUBT, Knowledge
from itsc.stats.decision.rule import MIN_CASES, Verdict, highest
from itsc.stats.estimation.estimate import Group, each_group
from itsc.stats.wording import group_name, listed, percent

Groups = dict[Group, Situation]
Verdicts = dict[Group, Verdict]


def review_subgroups(
    counts: Counts,
    assumptions: Assumptions,
    settings: Settings,
    history: History,
    everyone: Situation,
) -> tuple[list[Recommendation], list[str]]:
    """Recommendations by level, and a note naming the groups that fall clearly short."""
    by, groups, short = settings.calibration.thresholds_by, {}, {}
    levels = dict(counts.cells.group_by("subgroup").agg(pl.col("level").n_unique()).rows())
    for group, each in each_group(_worth_estimating(counts, by), assumptions):
        if levels[group[0]] == 1 and (group == ALL or group not in history.in_force):
            continue
        people = each.screened * everyone.month.scale(everyone.known)
        # The cap is on the programme's total, and many groups give chance many tries.
        rule = replace(everyone.rule, within_cap=0, leniency=1 / levels[group[0]])
        month = replace(everyone.month, people=people)
        situation = history.situation(group, Knowledge(each), month, rule)
        if group in history.in_force or (group[0] == by and group[1] != "unknown"):
            groups[group] = situation
        if each.screened >= settings.report.min_group and _falls_short(situation):
            short[group] = _shortfall(situation)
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
        apart = replace(everyone, current=everyone.known.step_of(threshold))
        if group[0] not in levels and apart.current > everyone.current and _falls_short(apart):
            short[group] = _shortfall(apart)
    return advice, [_note(short, settings)] if short else []


def _worth_estimating(counts: Counts, by: str | None) -> Counts:
    enough = pl.col("confirmed").sum().over("subgroup", "level") >= MIN_CASES
    wanted = pl.col("subgroup").is_in([EVERYONE, by or EVERYONE])
    return replace(counts, cells=counts.cells.filter(enough | wanted))


def _verdicts(groups: Groups, everyone: Situation, settings: Settings) -> Verdicts:
    if settings.calibration.subgroup_aim == "goal_in_each":
        return _goal_in_each(groups, everyone)
    judged = {g: s for g, s in groups.items() if s.known.estimate.confirmed >= MIN_CASES}
    verdicts = dict.fromkeys(groups, Verdict("collect", "few_cases"))
    if everyone.known.extrapolated or not judged:
        return verdicts | dict.fromkeys(judged, Verdict("collect", "no_audit"))
    shared = most_cases(
        [each.known for each in judged.values()],
        [each.current for each in judged.values()],
        everyone.destination(everyone.verdict),
        [_ceiling(each) for each in judged.values()],
    )
    return verdicts | dict(zip(judged, shared, strict=True))


def _goal_in_each(groups: Groups, everyone: Situation) -> Verdicts:
    """Cuts become conflicts when together they would need more tests than the limit."""
    steps = {group: each.destination(each.verdict) for group, each in groups.items()}
    total = everyone.month.tests(everyone.known)[everyone.current]
    for group, each in groups.items():
        tests = each.month.tests(each.known)
        total += tests[steps[group]] - tests[everyone.current]
    too_many = total > (everyone.rule.limits.tests_per_month or inf)
    return {
        group: Verdict("conflict", "goal_or_cap", sides=(steps[group], each.current))
        if too_many and steps[group] < each.current
        else each.verdict
        for group, each in groups.items()
    }


def _ceiling(situation: Situation) -> int:
    """The highest step that a group may be given for the sake of the others."""
    known, rule = situation.known, situation.rule
    if rule.barred(known) or known.extrapolated:
        return situation.current
    floor = known.sensitivity.at_least(RANGE_DOUBT) >= (rule.limits.min_sensitivity or 0)
    return max(highest(floor), situation.current)


def _falls_short(situation: Situation) -> bool:
    known, step, rule = situation.known, situation.current, situation.rule
    if known.estimate.confirmed < MIN_CASES:
        return False
    clearly = known.reported.high[step] < (rule.goal.sensitivity or rule.least)
    return bool(clearly and known.sensitivity.best[step] < rule.least)


def _shortfall(situation: Situation) -> tuple[float, str]:
    """A figure to rank by, and its words."""
    found = situation.known.sensitivity_at(situation.current)
    if found.estimate is None:
        return found.high or 0, f"{found.high:.0%} at best"
    return found.estimate, f"{found.estimate:.0%}"


def _note(short: dict[Group, tuple[float, str]], settings: Settings) -> str:
    goal, floor = settings.goal.sensitivity, settings.limits.min_sensitivity
    aim = f"goal of {percent(goal)}" if goal else f"minimum of {percent(floor or 0)}"
    worst = [f"{group_name(*g)} ({short[g][1]})" for g in sorted(short, key=short.__getitem__)]
    return f"Sensitivity falls clearly short of the {aim} for {listed(worst, most=3)}."
