"""The national report: a first screen for each CAD version, and then the regions."""

from collections import Counter

import polars as pl

from itsc.reports.charts.framework import side_by_side
from itsc.reports.views.blocks import Block, Bullets, Chart, Text, table
from itsc.reports.views.cascade import step_bars, summed_steps
from itsc.reports.views.country import CountryResults, CountryVersion, RegionalVersion, with_limits
from itsc.reports.views.headline import Headline
from itsc.reports.views.panels import measured
from itsc.reports.views.regional import regional_action, silence_of
from itsc.reports.views.standing import Target
from itsc.schemas.goals import Goal
from itsc.schemas.settings import Report
from itsc.schemas.tables import CASCADE_STEPS
from itsc.stats.national.country import FURTHER_TESTS
from itsc.text import formats
from itsc.text.catalogue import say
from itsc.text.consequences import Fact, Panel
from itsc.text.doubts import cause
from itsc.text.names import Reference, goal_name

MINIMUM = Report().min_group
MOST_AUDITS_SHOWN = 5
# What a region is told, most pressing first.
TOLD = ("lower", "raise", "change", "conflict", "fix_data", "collect", "hold", "start")


def national_stamp(results: CountryResults) -> list[str]:
    regions = say("national.regions", count=len(results.regions))
    return [say("headline.as_of", day=results.as_of), regions]


def national_headlines(results: CountryResults) -> list[Headline]:
    used = [each for each in results.versions if any(own.in_use for _, own in results.on(each))]
    found = [_headline(each, results) for each in used]
    found = found or [Headline("", say("headline.no_screenings"), say("national.nothing_read"))]
    found[0].steps[:0] = [say("national.forward")] * bool(used)
    found[0].steps.extend(_orders(results))
    found[0].notes[:0] = _in_brief(results)
    return found


def national_sections(results: CountryResults) -> list[tuple[str, list[Block]]]:
    if not results.regions:
        return [("national.attention", _attention(results))]
    standing = [block for each in results.versions for block in _standing(each, results)]
    return [
        ("national.against_goals", standing),
        ("national.attention", _attention(results)),
        ("national.audits", _audits(results)),
        ("labels.cascade", _cascade(results)),
        ("labels.method", [Text(say("national.method")), _sources(results)]),
    ]


def told(own: RegionalVersion) -> str:
    advice = own.advice
    if own.is_new:
        return "start"
    if advice.by_group or (advice.thresholds_in_force and advice.instructions):
        return "change"
    if advice.decision == "change":
        return "lower" if advice.lowers else "raise"
    return advice.decision


def _headline(version: CountryVersion, results: CountryResults) -> Headline:
    pairs = [(region, own) for region, own in results.on(version) if own.in_use]
    names = {kind: [r.name for r, own in pairs if told(own) == kind] for kind in TOLD}
    groups = {kind: regions for kind, regions in names.items() if regions}
    first = next(iter(groups))
    title = say(f"national.told.{first}", count=len(groups[first]), of=len(pairs))
    if first == "start":
        return Headline(version.name, title, say("national.no_start_yet"))
    reference: Reference = "corrected" if version.false_positives else "xpert"
    totals = sum((Counter(own.totals) for _, own in results.on(version)), Counter[str]())
    country = [
        measured("sensitivity", version.sensitivity, reference),
        Fact(say("headline.screened"), formats.count(totals["screened"])),
        Fact(say("headline.confirmed"), formats.count(totals["confirmed"])),
    ]
    if (start := version.starting_threshold) is not None:
        country.append(Fact(say("national.for_a_new_region"), formats.exact(start)))
    advice = [
        Fact(say(f"national.to.{kind}"), formats.count(len(regions)), formats.listed(regions))
        for kind, regions in groups.items()
    ]
    why = [say("national.rests_on", count=version.regions_counted)]
    if version.false_positives:
        why.append(say("national.false_positives", rate=version.false_positives))
    steps = [say("national.recheck")] * any(own.advice.recheck for _, own in pairs)
    panels = [Panel(say("national.country"), country), Panel(say("national.by_advice"), advice)]
    tone = {"lower": "change", "raise": "change"}.get(first, first)
    return Headline(version.name, title, " ".join(why), tone, panels, steps)


def _orders(results: CountryResults) -> list[str]:
    cartridges = sum(region.supply.cartridges for region in results.regions)
    unplanned = [region.name for region in results.regions if region.supply.unplanned]
    sentences = [say("national.order", cartridges=cartridges)]
    sentences += [say("national.order_leaves_out", regions=unplanned)] * bool(unplanned)
    return [" ".join(sentences)] if cartridges else []


def _in_brief(results: CountryResults) -> list[str]:
    silent = [region.name for region in results.regions if region.silent]
    unread = len(results.troubles)
    return [
        *[say("national.some_silent", regions=silent)] * bool(silent),
        *[say("national.some_unread", count=unread)] * bool(unread),
    ]


def _standing(version: CountryVersion, results: CountryResults) -> list[Block]:
    each = [
        {
            "programme": region.name,
            "advice": regional_action(own) if own.in_use else say("national.not_in_use"),
            "screened": own.totals["screened"],
            **with_limits("sensitivity", own.advice.now.sensitivity),
            "goal": _brief(own.advice.goal),
            "order": own.order,
        }
        for region, own in results.on(version)
    ]
    rows = pl.DataFrame(each, infer_schema_length=None)
    blocks: list[Block] = [Text(version.name, "heading")] * (len(results.versions) > 1)
    if (drawn := rows.drop_nulls("sensitivity_low")).height:
        least = (
            o.advice.goal.sensitivity or o.advice.limits.min_sensitivity
            for _, o in results.on(version)
        )
        [(usual, _)] = Counter(filter(None, least)).most_common(1)
        lowest_first = drawn.rename({"programme": "group"}).sort("sensitivity", nulls_last=True)
        chart = side_by_side(lowest_first, Target("sensitivity", usual, usual))
        blocks.append(Chart(say("headline.measure.sensitivity"), say("national.chart_key"), chart))
    names = ["programme", "advice", "goal", "sensitivity", "screened", "order"]
    return [*blocks, table(say("national.each_region"), rows, names)]


def _brief(goal: Goal) -> str:
    return formats.target(goal.sensitivity) if goal.sensitivity else goal_name(goal)


def _attention(results: CountryResults) -> list[Block]:
    lines = [
        say("national.doubted", region=region.name, why=" ".join(map(cause, own.advice.doubts)))
        for region in results.regions
        for own in region.versions
        if own.advice.doubts
    ]
    lines += [say(silence_of(region)) for region in results.regions if region.silent]
    lines += map(say, results.public_troubles)
    return [Bullets(lines)] if lines else []


def _audits(results: CountryResults) -> list[Block]:
    rows = [
        {"programme": region.name, "audit_gain": own.audit_gain, "version": own.name}
        | with_limits("missed_today", own.advice.now.missed)
        for region in results.regions
        for own in region.in_use
        if own.audit_gain
    ]
    if not rows:
        return []
    best = pl.DataFrame(rows, infer_schema_length=None).sort("audit_gain", descending=True)
    names = ["programme", *["version"] * (len(results.versions) > 1), "missed_today", "audit_gain"]
    return [
        Text(say("national.audits_why", tests=FURTHER_TESTS)),
        table(say("national.audits_table"), best.head(MOST_AUDITS_SHOWN), names),
    ]


def _cascade(results: CountryResults) -> list[Block]:
    steps = pl.concat(
        each.cascade.with_columns(programme=pl.lit(each.name)) for each in results.regions
    )
    whole = summed_steps(steps, MINIMUM).row(0, named=True)
    if whole["too_small"]:
        return [Text(say("groups.too_small_alone", minimum=MINIMUM))]
    blocks: list[Block] = [step_bars(whole), Bullets([say("cascade.confirmed", **whole)])]
    for by, title in ("programme", "national.by_region"), ("month", "cascade.by.month"):
        rows = summed_steps(steps, MINIMUM, by)
        blocks.append(
            table(say(title), rows, [by, *(s for s in CASCADE_STEPS if s in rows)], MINIMUM)
        )
    return blocks


def _sources(results: CountryResults) -> Block:
    rows = [
        {
            "programme": region.name,
            "latest_month": region.latest_month,
            "sources": say(
                "national.sources", latest=region.sources[0], count=len(region.sources) - 1
            )
            if region.sources[1:]
            else region.sources[0],
        }
        for region in results.regions
    ]
    shown = pl.DataFrame(rows, infer_schema_length=None)
    return table(say("national.sources_table"), shown, shown.columns)
