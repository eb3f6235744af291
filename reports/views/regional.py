"""One region's advice from the national team, as a first screen."""

from dataclasses import replace

from itsc.reports.views.country import RegionalVersion, RegionResults, reason_for
from itsc.reports.views.headline import Headline, next_steps
from itsc.reports.views.panels import measured
from itsc.schemas.messages import Message
from itsc.text import formats
from itsc.text.advice import action
from itsc.text.catalogue import say
from itsc.text.consequences import Fact, Panel, consequences, unpriced
from itsc.text.doubts import cause, remedies
from itsc.text.names import goal_name
from itsc.text.plan import order_steps


def regional_headlines(region: RegionResults) -> list[Headline]:
    first, *others = (_headline(each, region) for each in region.in_use or region.versions)
    silence = [say(silence_of(region))] if region.silent and region.latest_month else []
    steps = [*first.steps, *order_steps(region.supply)]
    return [replace(first, steps=steps, notes=[*silence, *first.notes]), *others]


def regional_action(own: RegionalVersion) -> str:
    if own.is_new and own.starting_threshold is not None:
        return say("national.start_at", threshold=own.starting_threshold)
    return action(own.advice)


def silence_of(region: RegionResults) -> Message:
    if region.latest_month is None:
        return Message("national.no_counts", region=region.name)
    return Message("national.silent", region=region.name, month=region.latest_month)


def _headline(own: RegionalVersion, region: RegionResults) -> Headline:
    advice, title = own.advice, regional_action(own)
    if advice.doubts:
        why, steps = " ".join(map(cause, advice.doubts)), remedies(advice.doubts)
        return Headline(
            own.name, title, why, "fix_data", steps=[*steps, say("national.send_again")]
        )
    if own.is_new or not advice.plan:
        return Headline(own.name, title, say(reason_for(own)))
    goal = say("headline.goal", goal=goal_name(advice.goal))
    today = [
        Fact(say("headline.in_force"), formats.exact(advice.current_threshold), goal),
        measured(
            "sensitivity",
            advice.now.sensitivity,
            "corrected" if advice.false_positives else "xpert",
        ),
        Fact(say("headline.screened"), formats.count(own.totals["screened"])),
    ]
    notes = list(map(say, own.notes))
    if advice.ground == "few_cases" and own.starting_threshold is not None:
        notes.insert(0, say("national.start_why", threshold=own.starting_threshold))
    monthly = unpriced(consequences(advice, None, shared=len(region.in_use) > 1))
    return Headline(
        own.name,
        title,
        say(reason_for(own)),
        "change" if advice.by_group else advice.decision,
        [Panel(say("headline.today"), today), *monthly],
        next_steps(own.product, advice, advice.plan.audit, by_id=False),
        notes,
    )
