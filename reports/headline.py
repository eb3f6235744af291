"""The first screen: what is in force, whether it works, what to do, and at what price."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from ..schemas.settings import Costs, Settings
from ..stats.activity import price, programme_activity
from ..stats.recommendation import Interval, Outlook, Recommendation
from ..stats.results import Results, VersionResults
from ..stats.standing import aims, focus, governed, min_group, standing
from ..stats.wording import about, listed, percent
from . import wording as say

GOALS = {
    "sensitivity": "find {} of people with TB",
    "tests_saved": "save {} of Xpert tests",
    "testing_rate": "test {} of people screened",
    "positivity": "confirm TB in {} of people flagged",
    "nnt": "use {} tests for each person found with TB",
}
# For each measure of the indicators: its plain label, and how to write it.
MEASURES: dict[str, tuple[str, Callable[[float], str]]] = {
    "sensitivity": ("Share of people with TB found", say.percent),
    "tests_saved": ("Xpert tests saved", say.percent),
    "ppv": ("Flagged people who have TB", say.percent),
    "nnt": ("Tests for each person found", say.decimal),
}


@dataclass(frozen=True)
class Fact:
    label: str
    value: str
    detail: str = ""


@dataclass(frozen=True)
class Panel:
    title: str
    facts: list[Fact]


@dataclass(frozen=True)
class Headline:
    version: str
    action: str
    reason: str
    tone: str = "plain"  # or the decision
    panels: list[Panel] = field(default_factory=list)
    steps: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def headlines(results: Results) -> list[Headline]:
    """One for each version in use."""
    if not results.versions:
        return [Headline("", "No screenings to report", "No X-ray with a valid score was found.")]
    shown = [v for v in results.versions if v.in_use or results.period] or results.versions
    return [_headline(version, results) for version in shown]


def stamp(results: Results) -> list[str]:
    """What the report covers, and how complete that is."""
    parts = []
    if results.site:
        parts.append(say.group_name("site", results.site))
    if results.period:
        parts.append("Screened {} to {}".format(*map(say.day, results.period)))
    if results.as_of:
        parts.append(f"As of {say.day(results.as_of)}")
    if results.cut_off:
        parts.append(f"Data cut-off {say.day(results.cut_off)}")
    if results.settings and results.versions:
        pending = programme_activity(results.versions, results.settings)["pending"].drop_nulls()
        parts += [f"{say.plural(number, 'result')} pending" for number in pending]
    return parts


def headline_text(results: Results) -> str:
    """The first screen as plain text. Names in it are the user's own, and are not escaped."""
    paragraphs = [[results.name, " · ".join(stamp(results))]]
    for headline in headlines(results):
        title = ": ".join(filter(None, [headline.version, headline.action]))
        paragraphs += [[title], [headline.reason]]
        for panel in headline.panels:
            facts = [f"- {f.label}: {f.value}. {f.detail}".strip() for f in panel.facts]
            paragraphs.append([panel.title, *facts])
        for title, lines in (("Next steps", headline.steps), ("Take note", headline.notes)):
            paragraphs.append([title, *(f"- {line}" for line in lines)] if lines else [])
    paragraphs += [[note] for note in results.notes]
    texts = ("\n".join(say.printable(line) for line in lines if line) for lines in paragraphs)
    return "\n\n".join(filter(None, texts))


def _headline(version: VersionResults, results: Results) -> Headline:
    name = say.version_name(version)
    everyone = standing(version, results).row(0, named=True)
    if everyone["too_small"]:
        reason = f"Figures appear once {min_group(results):,} people have been screened."
        panels = [Panel("Today", [_in_force(version)])]
        return Headline(name, "Too few people to report", reason, panels=panels)
    if not (results.settings and version.recommendations):
        return _findings(version, results, everyone)
    settings = results.settings
    advice, *for_groups = version.recommendations
    return Headline(
        name,
        _action(advice),
        advice.reason,
        advice.decision,
        [_today(version, advice, settings, everyone), *_consequences(advice, settings.costs)],
        _steps(version, advice),
        [*_group_advice(for_groups), *version.notes],
    )


def _findings(version: VersionResults, results: Results, everyone: dict[str, Any]) -> Headline:
    """With no decision to make, as for a study, the headline says what the threshold does."""
    name, threshold = say.version_name(version), focus(version)
    reason = (
        f"Of {say.count(everyone['screened'])} people screened, {say.count(everyone['verified'])} "
        f"had a valid result and {say.count(everyone['confirmed'])} had TB confirmed."
    )
    notes = [*filter(None, [everyone["note"]]), *version.notes]
    if threshold is None:
        return Headline(name, "These data cannot set a threshold", reason, notes=notes)
    measures = [governed(m, results.settings) for m in ("sensitivity", "tests_saved", "nnt")]
    facts = [_measured(measure, _interval(everyone, measure)) for measure in measures]
    action = f"A threshold of {threshold:g} finds {facts[0].value} of people with TB"
    if everyone[measures[0]] is None:
        action = f"The share of TB found at a threshold of {threshold:g} is not known"
    if version.threshold is None:
        reason += f" {threshold:g} is the highest threshold that reaches WHO's minimum of 90% here."
    return Headline(name, action, reason, panels=[Panel(f"At {threshold:g}", facts)], notes=notes)


def _action(advice: Recommendation) -> str:
    now, then = advice.current_threshold, advice.recommended_threshold
    if advice.decision == "change" and then is not None:
        return f"{'Raise' if then > now else 'Lower'} the threshold from {now:g} to {then:g}"
    if advice.decision == "conflict":
        return "Choose between the goal and the limits"
    if advice.decision == "collect":
        return f"Stay at {now:g} for now, and gather more evidence"
    return f"Keep the threshold at {now:g}"


def _in_force(version: VersionResults) -> Fact:
    others = sum(own != version.threshold for own in version.site_thresholds.values())
    detail = f"On a scale of 0 to {version.scale}."
    if others:
        detail = f"Different at {say.plural(others, 'site')}."
    return Fact("Threshold in force", f"{version.threshold:g}", detail)


def _today(
    version: VersionResults, advice: Recommendation, settings: Settings, everyone: dict[str, Any]
) -> Panel:
    goal, aim = settings.goal, aims(settings)[0]
    known = {a.measure: _interval(everyone, a.measure) for a in aims(settings)}
    if now := advice.now:
        known[governed("sensitivity", settings)] = now.sensitivity
        if goal.kind in ("tests_saved", "testing_rate"):
            known[aim.measure] = Interval(now.tests_saved, None, None)
    value = known[aim.measure].estimate
    if advice.decision == "hold":
        verdict = "Yes"
    elif advice.decision == "collect" or value is None:
        verdict = "Not known yet"
    else:
        verdict = "Yes" if aim.met_by(value) else "No"
    target = f"{goal.target:g}" if goal.kind == "nnt" else percent(goal.target)
    meeting = Fact("Meeting the goal?", verdict, f"Goal: {GOALS[goal.kind].format(target)}.")
    measured = [_measured(measure, interval) for measure, interval in known.items()]
    return Panel("Today", [_in_force(version), meeting, *measured])


def _consequences(advice: Recommendation, costs: Costs | None) -> list[Panel]:
    if advice.decision == "conflict" and advice.sides:
        titles = ("To meet the goal", "To stay within the limits")
        return [
            Panel(f"{title}: each month at {side.threshold:g}", _month(side, costs))
            for title, side in zip(titles, advice.sides, strict=False)
        ]
    if advice.decision == "change" and advice.now and advice.then:
        facts = _difference(advice, advice.now, advice.then, costs)
        return [Panel(f"What {advice.then.threshold:g} would change each month", facts)]
    panels = [Panel("Each month, as things stand", _month(advice.now, costs))] if advice.now else []
    if advice.decision == "collect" and (plan := advice.audit):
        facts = [
            Fact("Audit tests", say.count(plan.tests), "On people below the threshold."),
            _cost(plan.tests, costs),
            Fact("Time needed", say.months(plan.months), "Roughly."),
        ]
        panels.append(Panel("What the evidence will take", facts))
    return panels


def _month(outlook: Outlook, costs: Costs | None) -> list[Fact]:
    return [
        Fact("Xpert tests", say.count(outlook.tests)),
        _cost(outlook.tests, costs),
        Fact("People with TB missed", *say.estimate(outlook.missed, about)),
    ]


def _difference(
    advice: Recommendation, now: Outlook, then: Outlook, costs: Costs | None
) -> list[Fact]:
    cut = then.threshold < now.threshold
    extra = abs(advice.extra_tests or 0)
    moves = f"From {say.count(now.tests)} to {say.count(then.tests)}."
    tests = Fact("Xpert tests", f"{say.count(extra)} {'more' if cut else 'fewer'}", moves)
    missed = advice.extra_missed or Interval(None, None, None)
    if cut:
        missed = Interval(missed.estimate, missed.high, missed.low)
    figure, doubt = say.estimate(missed, lambda value: about(abs(value)))
    if missed.estimate is not None or doubt:
        figure += " fewer" if cut else " more"
    cost = _cost(extra, costs, " more" if cut else " less")
    return [tests, cost, Fact("People with TB missed", figure, doubt)]


def _cost(tests: float, costs: Costs | None, direction: str = "") -> Fact:
    if costs is None:
        return Fact("Cost of tests", "Not costed", "No price for a test is on record.")
    amount = say.money(price(tests, costs), costs)
    return Fact("Cost of tests", amount + direction, f"At {costs.test:,g} {costs.currency} a test.")


def _steps(version: VersionResults, advice: Recommendation) -> list[str]:
    if advice.decision == "change":
        return [
            f"Ask the {version.product} vendor to set the threshold to "
            f"{advice.recommended_threshold:g}. Nothing changes until the devices do.",
            "Have your data officer record the day of the change (itsc apply).",
        ]
    return list(advice.audit.instructions) if advice.decision == "collect" and advice.audit else []


def _group_advice(advice: list[Recommendation]) -> list[str]:
    pressing = [each for each in advice if each.decision in ("change", "conflict")]
    names = [f"{say.group_name(a.subgroup, a.level)} ({_action(a).lower()})" for a in pressing]
    return [f"Groups with a threshold of their own: {listed(names)}."] if names else []


def _measured(measure: str, value: Interval) -> Fact:
    label, write = MEASURES[measure.removeprefix("algorithm_")]
    return Fact(label, *say.estimate(value, write))


def _interval(row: dict[str, Any], measure: str) -> Interval:
    return Interval(row[measure], row[f"{measure}_low"], row[f"{measure}_high"])
