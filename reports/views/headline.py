"""The first screen: what is in force, whether it works, what to do, and at what price."""

from dataclasses import dataclass, field
from typing import Any

from itsc.reports import wording as say
from itsc.reports.views.activity import programme_activity
from itsc.reports.views.panels import (
    Panel,
    consequences,
    in_force,
    interval,
    measured,
    today,
    totals,
)
from itsc.reports.views.results import Results, VersionResults
from itsc.reports.views.standing import (
    focus,
    governed,
    min_group,
    most_pressing_first,
    new_threshold,
    standing,
)
from itsc.schemas.recommendation import Recommendation
from itsc.schemas.settings import Settings
from itsc.stats.decision.advice import goal_in_words
from itsc.stats.wording import listed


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
    return [_headline(version, results) for version in most_pressing_first(results)]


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
        parts += [f"{say.plural(n, 'result') if n else 'No results'} pending" for n in pending]
    return parts


def headline_text(results: Results) -> str:
    """The first screen as plain text. Names in it are the user's own, and are not escaped."""
    paragraphs = [[results.name, " · ".join(stamp(results))]]
    for headline in headlines(results):
        paragraphs += _paragraphs(headline)
    return _plain([*paragraphs, *([note] for note in results.notes)])


def change_text(advice: Recommendation, settings: Settings) -> str:
    """One recommendation as plain text, with what it costs and gains each month."""
    panels = consequences(advice, settings.costs)
    return _plain(_paragraphs(Headline("", _action(advice), advice.reason, panels=panels)))


def _paragraphs(headline: Headline) -> list[list[str]]:
    lists = [
        (panel.title, [f"{f.label}: {f.value}. {f.detail}".strip() for f in panel.facts])
        for panel in headline.panels
    ]
    lists += [("Next steps", headline.steps), ("Take note", headline.notes)]
    return [
        [": ".join(filter(None, [headline.version, headline.action]))],
        [headline.reason],
        *([title, *(f"- {line}" for line in lines)] for title, lines in lists if lines),
    ]


def _plain(paragraphs: list[list[str]]) -> str:
    return "\n\n".join("\n".join(map(say.printable, filter(None, lines))) for lines in paragraphs)


def _headline(version: VersionResults, results: Results) -> Headline:
    name = say.version_name(version)
    everyone = standing(version, results).row(0, named=True)
    if everyone["too_small"]:
        reason = f"Figures appear once {min_group(results):,} people have been screened."
        panels = [Panel("Today", [in_force(version)])]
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
        [today(version, advice, settings, everyone), *consequences(advice, settings.costs)],
        _steps(version, advice),
        [*_group_advice(for_groups), *version.notes],
    )


def _findings(version: VersionResults, results: Results, everyone: dict[str, Any]) -> Headline:
    """With no decision to make, as for a study, the headline says what the threshold does."""
    name, threshold = say.version_name(version), focus(version)
    screened, verified = (say.count(everyone[total]) for total in ("screened", "verified"))
    reason = f"Of {screened} people screened, {verified} had a valid test result."
    panels = [totals(version, results)]
    notes = [*filter(None, [everyone["note"]]), *version.notes]
    if threshold is None:
        return Headline(
            name, "These data cannot set a threshold", reason, "plain", panels, [], notes
        )
    measures = [governed(m, results.settings) for m in ("sensitivity", "tests_saved", "nnt")]
    facts = [measured(measure, interval(everyone, measure)) for measure in measures]
    action = f"A threshold of {threshold:g} finds {facts[0].value} of people with TB"
    if everyone[measures[0]] is None:
        action = f"The share of TB found at a threshold of {threshold:g} is not known"
    if results.settings:
        reason += f" The programme's goal is {goal_in_words(results.settings.goal)}."
    elif version.threshold is None:
        reason += f" No threshold above {threshold:g} reaches WHO's minimum sensitivity of 90%."
    panels.insert(0, Panel(f"At a threshold of {threshold:g}", facts))
    return Headline(name, action, reason, panels=panels, notes=notes)


def _action(advice: Recommendation) -> str:
    now, then = advice.current_threshold, new_threshold(advice)
    if then is not None:
        move = f"{'Raise' if then > now else 'Lower'} the threshold from {now:g} to {then:g}"
        return f"{move}, then review the limits" if advice.decision == "conflict" else move
    if advice.decision == "conflict":
        return "Choose between the goal and the limits"
    if advice.decision == "collect":
        return f"Stay at {now:g} for now, and gather more evidence"
    return f"Keep the threshold at {now:g}"


def _steps(version: VersionResults, advice: Recommendation) -> list[str]:
    steps = []
    if (threshold := new_threshold(advice)) is not None:
        steps += [
            f"Ask the {version.product} vendor to set the threshold to {threshold:g}. "
            "Nothing changes until the devices do.",
            'Then have the data officer record the date with "itsc apply".',
        ]
    if advice.decision == "collect" and advice.audit:
        bands = ". ".join(advice.audit.instructions)
        steps += [
            f"Test a random sample of people below the threshold. {bands}.",
            'Record their referral as "audit".',
        ]
    elif version.audit and advice.now and advice.now.sensitivity.estimate is None:
        steps.append("Start testing a random sample below the threshold, to learn what is missed.")
    return steps


def _group_advice(advice: list[Recommendation]) -> list[str]:
    pressing = [each for each in advice if each.decision in ("change", "conflict")]
    names = [f"{say.group_name(a.subgroup, a.level)} ({_action(a).lower()})" for a in pressing]
    return [f"Separate advice for {listed(names)}."] if names else []
