"""Which subgroups fall short and, where a programme asks for them, thresholds of their own."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import polars as pl

from itsc.schemas.counts import ALL, EVERYONE, Group
from itsc.schemas.messages import Message
from itsc.schemas.recommendation import Interval, Recommendation, Shortfall
from itsc.schemas.settings import Settings
from itsc.schemas.vocabulary import SMALL_GROUPS, UNKNOWN
from itsc.stats.accuracy.intervals import TAIL
from itsc.stats.decision.advice import recommend
from itsc.stats.decision.allocation import most_cases
from itsc.stats.decision.assessment import Assessment
from itsc.stats.decision.posterior import Posterior, highest
from itsc.stats.decision.readings import Finding
from itsc.stats.decision.review import Review
from itsc.stats.decision.rule import MIN_CASES, TOLERANCE_ALPHA, Verdict
from itsc.stats.estimation.estimate import each_group

Groups = dict[Group, Assessment]
Verdicts = dict[Group, Verdict]


class ByLevel(NamedTuple):
    advice: list[Recommendation]
    notes: list[Message]  # on the groups that fall clearly short
    assessed: Groups  # every level of a subgroup whose thresholds may differ


def review_subgroups(review: Review, settings: Settings) -> ByLevel:
    by, finding, in_force = (
        settings.calibration.thresholds_by,
        review.finding,
        review.history.in_force,
    )
    everyone, groups, short, assessed = finding.assessment, {}, {}, {}
    for group, assessment in _assessments(review, everyone, by):
        if group[0] in _split_by(review, by):
            assessed[group] = assessment
        # Advice carries figures, which so small a group must not show.
        if assessment.posterior.estimate.screened < settings.report.min_group:
            continue
        if group in in_force or (group[0] == by and group[1] not in (UNKNOWN, SMALL_GROUPS)):
            groups[group] = assessment
        if _falls_short(assessment):
            short[group] = assessment.sensitivity
    verdicts = _verdicts({g: s for g, s in groups.items() if g[0] == by}, finding, settings)
    # Any other threshold of a group's own needs a word only if it is wrong and would stay so.
    if finding.verdict.decision != "change":
        verdicts |= {
            group: each.verdict
            for group, each in groups.items()
            if group[0] != by and each.verdict.decision == "change"
        }
    verdicts = _both_readings(review, groups, verdicts, settings)
    chosen = {group: each for group, each in groups.items() if group[0] == by}
    verdicts |= _following(chosen, verdicts, finding)
    if settings.calibration.subgroup_aim == "goal_in_each":
        verdicts |= _over_cap(chosen, verdicts, review)
    advice = [
        replace(recommend(groups[group], verdict), subgroup=group[0], level=group[1])
        for group, verdict in verdicts.items()
    ]
    # A site with no figures of its own is judged by everyone's.
    counted = set(review.counts.cells["subgroup"].unique())
    for group, threshold in in_force.items():
        apart = replace(everyone, current=everyone.posterior.step_of(threshold))
        if group[0] not in counted and threshold > in_force[ALL] and _falls_short(apart):
            short[group] = apart.sensitivity
    return ByLevel(advice, [_note(short, settings)] if short else [], assessed)


def _split_by(review: Review, by: str | None) -> list[str]:
    return [by or EVERYONE, *(subgroup for subgroup, _ in review.history.in_force)]


def _assessments(
    review: Review, everyone: Assessment, by: str | None
) -> Iterator[tuple[Group, Assessment]]:
    """Each level worth estimating, on the same reading of Xpert and the same months as everyone."""
    cells, history = review.counts.cells, review.history
    cells = cells.filter("recent") if review.declined else cells
    levels = dict(cells.group_by("subgroup").agg(pl.col("level").n_unique()).rows())
    enough = pl.col("confirmed").sum().over("subgroup", "level") >= MIN_CASES
    cells = cells.filter(enough | pl.col("subgroup").is_in(_split_by(review, by)))
    false_rate = everyone.posterior.estimate.false_rate
    assumptions = replace(
        (review.on_symptoms or review).assumptions, xpert_specificity=1 - false_rate
    )
    for group, each in each_group(replace(review.counts, cells=cells), assumptions):
        if levels[group[0]] == 1 and (group == ALL or group not in history.in_force):
            continue
        # The cap is on the programme's total, and many groups give chance many tries.
        share = 1 / levels[group[0]]
        rule = replace(everyone.rule, within_cap=0, alpha_scale=share, provisional=None)
        people = each.screened * everyone.month.scale(everyone.posterior)
        month = replace(everyone.month, people=people)
        yield group, history.assess(group, Posterior(each), month, rule)


def _both_readings(
    review: Review, groups: Groups, verdicts: Verdicts, settings: Settings
) -> Verdicts:
    """As for everyone, a cut must survive the corrected reading, and a raise the face value."""
    moves = {g: groups[g].destination(v) - groups[g].current for g, v in verdicts.items()}
    readings, by = (review.on_symptoms or review).readings, settings.calibration.thresholds_by
    corrected = review.finding.assessment is readings.corrected
    other = readings.face_value if corrected else readings.corrected
    doubted = {g for g, move in moves.items() if (move > 0 if corrected else move < 0)}
    if not doubted or other is review.finding.assessment:
        return verdicts
    checked = dict(verdicts)
    for group, each in _assessments(review, other, by):
        if group not in doubted:
            continue
        step = groups[group].destination(verdicts[group])
        if verdicts[group].ground == "better_use":
            # A sharing of cartridges claims no shortfall, but must keep each group's floor.
            stands = step <= _ceiling(each)
        else:
            stands = each.rule.safe(each.posterior)[step] if corrected else each.cuts
        if not stands:
            checked[group] = Verdict("collect", "false_positives")
    return checked


def _verdicts(groups: Groups, finding: Finding, settings: Settings) -> Verdicts:
    everyone = finding.assessment
    if everyone.as_run:
        everyone = replace(everyone, current=everyone.posterior.step_of(everyone.as_run.usual))
    if settings.calibration.subgroup_aim == "goal_in_each":
        return {group: each.verdict for group, each in groups.items()}
    judged = {g: s for g, s in groups.items() if s.posterior.estimate.confirmed >= MIN_CASES}
    verdicts = dict.fromkeys(groups, Verdict("collect", "few_cases"))
    if everyone.posterior.extrapolated or not judged:
        return verdicts | dict.fromkeys(judged, Verdict("collect", "unclear"))
    shared = most_cases(
        [each.posterior for each in judged.values()],
        [each.current for each in judged.values()],
        everyone.destination(finding.verdict),
        [_ceiling(each) for each in judged.values()],
    )
    return verdicts | dict(zip(judged, shared, strict=True))


def _following(groups: Groups, verdicts: Verdicts, finding: Finding) -> Verdicts:
    """Everyone's change, for each group whose own results do not speak for another threshold."""
    verdict = finding.verdict
    if verdict.step is None:
        return {}
    follows = Verdict("change", "follows", verdict.step, strength=verdict.strength)
    yielding = ("collect", "conflict", *["hold"] * (verdict.ground == "over_cap"))
    return {
        group: follows
        for group, each in groups.items()
        if verdicts[group].decision in yielding
        and verdicts[group].step is None
        and _may_follow(each, finding)
    }


def _may_follow(group: Assessment, finding: Finding) -> bool:
    posterior, step, least = group.posterior, finding.step, group.rule.least
    judged = posterior.estimate.confirmed >= MIN_CASES and not posterior.extrapolated
    if step > group.current:
        raises = step > finding.assessment.current
        return raises and not (judged and posterior.sensitivity.best[step] < least)
    enough = judged and posterior.sensitivity.lower(TOLERANCE_ALPHA)[group.current] >= least
    # A cut that is not for the sake of sensitivity applies however high that is.
    return step < group.current and (finding.verdict.ground == "beyond" or not enough)


def _over_cap(groups: Groups, verdicts: Verdicts, review: Review) -> Verdicts:
    """Cuts past everyone's become conflicts when together they need more tests than the limit."""
    finding = review.finding
    whole, common = finding.assessment.posterior, finding.verdict.step
    usual = whole.step_of(review.history.in_force[ALL]) if common is None else common
    steps = {group: each.destination(verdicts[group]) for group, each in groups.items()}
    sent = whole.yields.referred[usual]
    for group, each in groups.items():
        sent += each.posterior.yields.referred[steps[group]] - each.posterior.yields.referred[usual]
    share = np.array(sent / max(whole.estimate.screened, 1))
    if finding.assessment.month.fits(review.allowance, share):
        return {}
    conflicts = {}
    for group, each in groups.items():
        meanwhile = common if common is not None and common < each.current else None
        if steps[group] < (stays := each.current if meanwhile is None else meanwhile):
            conflicts[group] = Verdict("conflict", "goal_or_cap", meanwhile, (steps[group], stays))
    return conflicts


def _ceiling(assessment: Assessment) -> int:
    """The highest step that a group may be given for the sake of the others."""
    posterior, rule = assessment.posterior, assessment.rule
    if rule.bar or posterior.extrapolated:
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
