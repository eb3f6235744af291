"""What has changed since the last report, and what each change of threshold did."""

import polars as pl

from itsc.reports.views.activity import activity
from itsc.reports.views.blocks import Block, Bullets, Text
from itsc.reports.views.results import Results, VersionResults
from itsc.reports.views.standing import min_group
from itsc.schemas.outcomes import Standing
from itsc.text.catalogue import say
from itsc.text.outcomes import describe_effect, since_then


def standings(results: Results) -> tuple[Standing, ...]:
    return tuple(filter(None, (_standing(version, results) for version in results.versions)))


def since_last_report(results: Results) -> list[Block]:
    if results.previous is None:
        return []
    as_of, then = results.previous
    before = {(each.product, each.version): each for each in then}
    lines = []
    for version in results.versions:
        if version.in_use and (now := _standing(version, results)):
            news = since_then(before.get((now.product, now.version)), now, min_group(results))
            named = say("outcomes.of_version", version=version.name, news=" ".join(news))
            lines += [named] if len(results.versions) > 1 else news
    if results.records and (
        alerts := results.records.alerts.filter(pl.col("raised_on") > as_of).height
    ):
        lines.append(say("outcomes.alerts_since", count=alerts))
    return [Text(say("outcomes.last_report", day=as_of), "aside"), Bullets(lines)] if lines else []


def changes_made(version: VersionResults, results: Results) -> list[Block]:
    if not version.effects or version.doubts:
        return []
    lines = [describe_effect(each) for each in reversed(version.effects)]
    return [Bullets(lines), Text(say("outcomes.how_counted"), "aside")]


def _standing(version: VersionResults, results: Results) -> Standing | None:
    if not (results.settings and version.recommendations):
        return None
    total, advice = (
        activity(version, results.settings).row(0, named=True),
        version.recommendations[0],
    )
    if total["too_small"]:
        return None
    return Standing(
        *(version.product, version.version, total["screened"], total["confirmed"]),
        threshold=advice.current_threshold,
        sensitivity=advice.now.sensitivity.estimate,
        decision=advice.decision,
        recommended_threshold=advice.new_threshold,
    )
