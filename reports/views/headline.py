"""The first screen: what is in force, whether it works, what to do, and at what price."""

from dataclasses import dataclass, field, replace
from typing import Any

from itsc.reports.views.activity import programme_activity
from itsc.reports.views.panels import (
    interval,
    measured,
    meets_goal,
    threshold_in_force,
    today,
    totals,
)
from itsc.reports.views.results import Results, VersionResults
from itsc.reports.views.standing import (
    aims,
    audit_plan,
    focus,
    governed,
    min_group,
    most_pressing_first,
    standing,
)
from itsc.schemas.counts import EVERYONE
from itsc.schemas.recommendation import AuditPlan, Decision, Recommendation
from itsc.stats.accuracy.comparison import WHO_SENSITIVITY
from itsc.text.advice import action, plain_action, reason
from itsc.text.catalogue import say
from itsc.text.caveats import describe_drift
from itsc.text.consequences import Panel, as_paragraphs, as_plain_text, consequences
from itsc.text.doubts import cause, remedies
from itsc.text.names import goal_name, group_name
from itsc.text.plan import audit_step, audit_steps, move, moves, order_steps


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
    first, *others = [
        _with_drifts(_headline(version, results), version)
        for version in most_pressing_first(results)
    ] or [_nothing_to_report(results)]
    # What holds for the whole programme is said once, where it is seen first.
    steps = [*first.steps, *order_steps(results.supply)]
    return [replace(first, steps=steps, notes=[*map(say, results.troubles), *first.notes]), *others]


def _nothing_to_report(results: Results) -> Headline:
    if any(note.code == "notes.excluded" for note in results.notes):
        return Headline("", say("headline.all_excluded"), say("headline.all_excluded_why"))
    return Headline("", say("headline.no_screenings"), say("headline.no_screenings_why"))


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
    return as_text(results.name, stamp(results), headlines(results), list(map(say, results.notes)))


def as_text(name: str, stamp: list[str], headlines: list[Headline], notes: list[str]) -> str:
    paragraphs = [[name, " · ".join(stamp)]]
    for each in headlines:
        title = say("headline.title", version=each.version, action=each.action)
        paragraphs += [[title if each.version else each.action], [each.reason]]
        paragraphs += as_paragraphs(each.panels)
        for code, lines in ("labels.next_steps", each.steps), ("labels.take_note", each.notes):
            paragraphs += [[say(code), *(f"- {line}" for line in lines)]] if lines else []
    return as_plain_text([*paragraphs, *([note] for note in notes)])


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
    if results.site and version.programme_advice and version.programme_advice[0].plan:
        return _for_site(version, results, results.site, everyone)
    if not (results.settings and version.recommendations):
        return _findings(version, results, everyone)
    settings = results.settings
    advice, *for_groups = version.recommendations
    unconfirmed = version.losses.unconfirmed if version.losses else None
    shared = sum(each.in_use for each in results.versions) > 1
    monthly = consequences(advice, settings.costs, unconfirmed=unconfirmed, shared=shared)
    return Headline(
        version.name,
        action(advice),
        reason(advice),
        "change" if advice.by_group else advice.decision,
        [today(version, advice, results, everyone), *monthly],
        next_steps(version.product, advice, audit_plan(version), by_id=bool(settings.audit)),
        [*_groups_over_cap(for_groups), *map(say, version.notes)],
    )


def _with_drifts(headline: Headline, version: VersionResults) -> Headline:
    """A shift whose cause is on record calls for nothing, and is told under Trends."""
    drifts = [each for each in version.drifts if not each.explained]
    return replace(headline, notes=[*map(describe_drift, drifts), *headline.notes])


def _for_site(
    version: VersionResults, results: Results, site: str, everyone: dict[str, Any]
) -> Headline:
    """The site's line of the programme's plan, with its standing as the main report gives it."""
    whole, *groups = version.programme_advice
    own = next((each for each in groups if (each.subgroup, each.level) == ("site", site)), whole)
    assert whole.plan
    now = version.site_thresholds[site]
    then = whole.threshold_for("site", site, now)
    moved = then != now
    decision: Decision = "change" if moved else "collect" if own.decision == "collect" else "hold"
    provisional = own.strength == "provisional" and own.decision == decision and then <= now
    title = plain_action(decision, now, then if moved else None, provisional=provisional)
    if own.decision == "conflict" and not moved:
        decision, title = "conflict", say("headline.site_waits", now=now)
    why = reason(own)
    if own is whole or own.ground == "follows":
        why = say("headline.as_whole_programme", reason=reason(whole))
    answer = {"meets_goal": "yes", "falls_short": "no"}.get(everyone["verdict"], "unknown")
    aim, found = aims(results)[0], _findings(version, results, everyone)
    meeting = meets_goal(answer, whole.goal, aim, interval(everyone, aim.measure))
    figures, *rest = found.panels
    steps = _vendor_steps(version.product, then) if moved else []
    if others := [move(s) for s in whole.instructions if s.subgroup not in (EVERYONE, "site")]:
        steps.append(say("headline.ask_vendor_by_group", **_request(version.product, others)))
    if audit := whole.plan.audit:
        bands = [replace(b, stop=min(b.stop, then)) for b in audit.bands if b.start < then]
        steps += [audit_step(bands, after_change=moved)] if bands else []
    return Headline(
        version.name,
        title,
        why,
        decision,
        [replace(figures, facts=[meeting, *figures.facts]), *rest],
        steps,
        found.notes,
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


def next_steps(
    product: str, advice: Recommendation, audit: AuditPlan | None, *, by_id: bool
) -> list[str]:
    steps = []
    if advice.by_group:
        request = say("headline.ask_vendor_by_group", **_request(product, moves(advice)))
        steps += [request, say("headline.record_change")]
    elif advice.new_threshold is not None:
        steps += _vendor_steps(product, advice.new_threshold)
    if audit:
        steps += audit_steps(audit, advice)
        steps += [say("headline.mark_audit")] * (not (by_id or advice.now.audit_tests))
    return steps + [say("headline.recheck")] * advice.recheck


def _vendor_steps(product: str, threshold: float) -> list[str]:
    request = say("headline.ask_vendor", product=product, threshold=threshold)
    return [request, say("headline.record_change")]


def _request(product: str, asked: list[str]) -> dict[str, str]:
    return {"product": product, "moves": "; ".join(asked)}


def _groups_over_cap(advice: list[Recommendation]) -> list[str]:
    names = [group_name(a.subgroup, a.level) for a in advice if a.ground == "goal_or_cap"]
    return [say("headline.over_cap", groups=names)] if names else []
