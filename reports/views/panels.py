"""The figures of the first screen that say where things stand."""

from typing import Any

from itsc.reports.views.activity import activity
from itsc.reports.views.results import Results, VersionResults
from itsc.reports.views.standing import Target, aims, governed
from itsc.schemas.counts import EVERYONE
from itsc.schemas.goals import Goal
from itsc.schemas.recommendation import Interval, Recommendation
from itsc.text import formats
from itsc.text.catalogue import say
from itsc.text.consequences import Fact, Panel
from itsc.text.names import Reference, figure_and_range, goal_name
from itsc.text.outcomes import largest_loss


def interval(row: dict[str, Any], measure: str) -> Interval:
    return Interval(row[measure], row[f"{measure}_low"], row[f"{measure}_high"])


def measured(measure: str, value: Interval, reference: Reference = "xpert") -> Fact:
    measure = measure.removeprefix("algorithm_")
    write = formats.decimal if measure == "nnt" else formats.share
    figure = figure_and_range(value, write, reference if measure == "sensitivity" else None)
    return Fact(say(f"headline.measure.{measure}"), *figure)


def threshold_in_force(version: VersionResults) -> Fact:
    assert version.threshold is not None
    detail = say("headline.who_is_tested", threshold=version.threshold)
    if others := sum(own != version.threshold for own in version.site_thresholds.values()):
        detail = say("headline.different_sites", count=others)
    return Fact(say("headline.in_force"), formats.exact(version.threshold), detail)


def today(
    version: VersionResults, advice: Recommendation, results: Results, everyone: dict[str, Any]
) -> Panel:
    aim = aims(results)[0]
    known = {each.measure: interval(everyone, each.measure) for each in aims(results)}
    # The advice's own figures come first, so that the first screen agrees with its reason.
    if everyone["confirmed"]:
        known[governed("sensitivity", results)] = advice.now.sensitivity
    if aim.measure.endswith("tests_saved"):
        known[aim.measure] = Interval(*[advice.now.tests_saved] * 3)
    value = known[aim.measure]
    meeting = meets_goal(goal_is_met(advice, aim, value), advice.goal, aim, value)
    reference: Reference = "corrected" if advice.false_positives else "xpert"
    figures = [measured(measure, value, reference) for measure, value in known.items()]
    if version.losses:
        figure, _ = figure_and_range(version.losses.confirmed, formats.share)
        figures.append(Fact(say("outcomes.confirmed"), figure, largest_loss(version.losses)))
    return Panel(say("headline.today"), [threshold_in_force(version), meeting, *figures])


def meets_goal(answer: str, goal: Goal, aim: Target, value: Interval) -> Fact:
    """A yes beside a figure that is short of the goal needs a word on the tolerance."""
    detail = [say("headline.goal", goal=goal_name(goal))]
    short = value.estimate is not None and not aim.met_by(value.estimate, fully=True)
    if short and answer in ("yes", "probably"):
        code = "headline.tolerance_of_nnt" if aim.is_nnt else "headline.tolerance"
        detail.append(say(code, margin=goal.margin, passable=aim.passable))
    return Fact(say("headline.meets_goal"), say(f"headline.met.{answer}"), " ".join(detail))


def totals(version: VersionResults, results: Results) -> Panel:
    """Who the findings rest on, with what a donor asks first or, of a study, its AUC."""
    if results.settings:
        row = activity(version, results.settings).row(0, named=True)
        figure, _ = figure_and_range(Interval(row["nns"], None, None), formats.decimal)
        last = Fact(say("headline.nns"), figure)
    else:
        row = version.summary.filter(subgroup=EVERYONE).row(0, named=True)
        figure, limits = figure_and_range(interval(row, "auc"), formats.FORMATS["3f"])
        last = Fact(say("headline.auc"), figure, say("headline.auc_scale", limits=limits).strip())
    counts = {"headline.screened": row["screened"], "headline.confirmed": row["confirmed"]}
    facts = [Fact(say(code), formats.count(n)) for code, n in counts.items() if n is not None]
    return Panel(say("headline.in_all"), [*facts, last])


def goal_is_met(advice: Recommendation, aim: Target, value: Interval) -> str:
    if advice.decision == "hold":
        return "probably" if advice.strength == "provisional" else "yes"
    if advice.on_balance:
        return "probably_not"
    if advice.ground in ("false_positives", "other_threshold", "symptom_referral"):
        return "unknown"
    # While evidence is gathered the goal may be all but settled, as when a raise has to wait.
    unsure = advice.decision == "collect"
    met = aim.settled_by(value) if unsure or value.estimate is None else aim.met_by(value.estimate)
    if met is None or (met and value.estimate is None):
        return "unknown"
    yes, no = ("probably", "probably_not") if unsure else ("yes", "no")
    return yes if met else no
