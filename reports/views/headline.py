"""The first screen: what is in force, whether it works, what to do, and at what price."""

from dataclasses import dataclass, field
from typing import Any

from itsc.reports.views.activity import programme_activity
from itsc.reports.views.panels import interval, measured, threshold_in_force, today, totals
from itsc.reports.views.results import Results, VersionResults
from itsc.reports.views.standing import focus, governed, min_group, most_pressing_first, standing
from itsc.schemas.recommendation import Recommendation
from itsc.stats.accuracy.comparison import WHO_SENSITIVITY
from itsc.text.advice import action, instruction, reason
from itsc.text.catalogue import say
from itsc.text.consequences import Panel, as_paragraphs, as_plain_text, consequences
from itsc.text.doubts import cause, remedies
from itsc.text.names import goal_name, group_name
from itsc.text.pooling import audit_in_pools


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
        return [Headline("", say("headline.no_screenings"), say("headline.no_screenings_why"))]
    return [_headline(version, results) for version in most_pressing_first(results)]


def stamp(results: Results) -> list[str]:
    """What the report covers, and how complete that is."""
    parts = []
    if results.site:
        parts.append(group_name("site", results.site))
    if results.period:
        parts.append(say("headline.period", first=results.period[0], last=results.period[1]))
    if results.as_of:
        parts.append(say("headline.as_of", day=results.as_of))
    if results.cut_off:
        parts.append(say("headline.cut_off", day=results.cut_off))
    if results.settings and results.versions:
        pending = programme_activity(results.versions, results.settings)["pending"].drop_nulls()
        parts += [
            say("headline.pending" if n else "headline.none_pending", count=n) for n in pending
        ]
    return parts


def headline_text(results: Results) -> str:
    """The first screen as plain text. Names in it are the user's own, and are not escaped."""
    paragraphs = [[results.name, " · ".join(stamp(results))]]
    for each in headlines(results):
        title = say("headline.title", version=each.version, action=each.action)
        paragraphs += [[title if each.version else each.action], [each.reason]]
        paragraphs += as_paragraphs(each.panels)
        for code, lines in ("labels.next_steps", each.steps), ("labels.take_note", each.notes):
            paragraphs += [[say(code), *(f"- {line}" for line in lines)]] if lines else []
    return as_plain_text([*paragraphs, *([say(note)] for note in results.notes)])


def _headline(version: VersionResults, results: Results) -> Headline:
    everyone = standing(version, results).row(0, named=True)
    if version.doubts:
        why = " ".join(map(cause, version.doubts))
        panels = [Panel(say("headline.today"), [threshold_in_force(version)])]
        steps = [*remedies(version.doubts), say("headline.keep_meanwhile")]
        return Headline(version.name, say("headline.fix_data"), why, "fix_data", panels, steps)
    if everyone["too_small"] or any(a.ground == "few_people" for a in version.recommendations):
        why = say("headline.too_few_why", minimum=min_group(results))
        panels = [Panel(say("headline.today"), [threshold_in_force(version)])]
        return Headline(version.name, say("headline.too_few"), why, panels=panels)
    if not (results.settings and version.recommendations):
        return _findings(version, results, everyone)
    settings = results.settings
    advice, *for_groups = version.recommendations
    return Headline(
        version.name,
        action(advice),
        reason(advice),
        advice.decision,
        [today(version, advice, results, everyone), *consequences(advice, settings.costs)],
        _steps(version, advice, by_id=bool(settings.audit)),
        [*_group_advice(for_groups), *map(say, version.notes)],
    )


def _findings(version: VersionResults, results: Results, everyone: dict[str, Any]) -> Headline:
    """With no decision to make, as for a study, the headline says what the threshold does."""
    threshold, panels = focus(version), [totals(version, results)]
    why = [say("headline.tested", screened=everyone["screened"], verified=everyone["verified"])]
    notes = [say(note) for note in (everyone["note"], *version.notes) if note]
    if threshold is None:
        return Headline(
            version.name, say("headline.no_threshold"), why[0], "plain", panels, [], notes
        )
    measures = [governed(m, results) for m in ("sensitivity", "tests_saved", "nnt")]
    facts = [measured(measure, interval(everyone, measure)) for measure in measures]
    finding = "headline.finds_unknown" if everyone[measures[0]] is None else "headline.finds"
    if results.settings:
        why.append(say("headline.programme_goal", goal=goal_name(results.settings.goal)))
    elif version.threshold is None:
        why.append(say("headline.highest_for_who", threshold=threshold, who=WHO_SENSITIVITY))
    panels.insert(0, Panel(say("headline.at_threshold", threshold=threshold), facts))
    title = say(finding, threshold=threshold, found=facts[0].value)
    return Headline(version.name, title, " ".join(why), panels=panels, notes=notes)


def _steps(version: VersionResults, advice: Recommendation, *, by_id: bool) -> list[str]:
    steps = []
    if advice.new_threshold is not None:
        request = say(
            "headline.ask_vendor", product=version.product, threshold=advice.new_threshold
        )
        steps += [request, say("headline.record_change")]
    if advice.decision == "collect" and advice.audit:
        bands = ". ".join(map(instruction, advice.audit.bands))
        steps.append(say("headline.audit", bands=bands))
        steps += [] if by_id else [say("headline.mark_audit")]
        steps += audit_in_pools(advice.audit)
    elif version.audit and advice.now.sensitivity.estimate is None:
        steps.append(say("headline.start_audit"))
    return steps + [say("headline.recheck")] * advice.recheck


def _group_advice(advice: list[Recommendation]) -> list[str]:
    names = [
        say(
            "headline.group",
            group=group_name(each.subgroup, each.level),
            action=action(each).lower(),
        )
        for each in advice
        if each.decision in ("change", "conflict")
    ]
    return [say("headline.separate_advice", groups=names)] if names else []
