"""What a paper needs: the flow of participants, both estimates, and a paragraph of methods."""

import polars as pl

from itsc.reports.views.blocks import Block, Text, table
from itsc.reports.views.results import Results, VersionResults
from itsc.schemas.messages import Message
from itsc.schemas.protocol import audited, referred, with_trace_applied
from itsc.schemas.settings import Settings
from itsc.text.catalogue import say

ROUTES = pl.Enum(["referred", "audited", "neither"])
STEPS = ["screened", "no_sputum", "verified", "confirmed"]


def publication(version: VersionResults, results: Results) -> list[Block]:
    settings, cells, timeline = results.settings, version.calibrated_on, version.timeline
    if (
        settings is None
        or cells is None
        or timeline is None
        or not version.recommendations
        or version.doubts
    ):
        return []
    flow = participant_flow(cells, settings)
    totals = flow.select(STEPS).sum().row(0, named=True)
    if totals["screened"] < settings.report.min_group:
        return []
    unused = Message("caveats.specificity_unused") in version.notes
    methods = say(
        "publication.methods",
        version=version.name,
        first=timeline["month"].min(),
        last=timeline["month"].max(),
        sites=timeline["site"].n_unique(),
        scored=timeline["screened"].sum(),
        analysed=totals["screened"],
        thresholds=timeline["threshold"].unique().sort().to_list(),
        algorithm=settings.algorithm,
        trace=settings.xpert.trace,
        specificity=1 if unused else settings.xpert.specificity,
        pooled=cells["pooled"].sum(),
        pool_sensitivity=settings.xpert.pool_sensitivity,
        adults_only=not settings.calibration.include_children,
        advice=version.recommendations[0],
        weighted=version.weighted_sensitivity,
    )
    named = flow.with_columns(
        route=pl.Series([say(f"publication.route.{route}") for route in flow["route"]])
    )
    title = say("publication.flow", count=totals["screened"])
    pools = ["pooled"] * bool(flow["pooled"].sum())
    return [Text(methods), table(title, named, ["route", *STEPS, *pools])]


def participant_flow(cells: pl.DataFrame, settings: Settings) -> pl.DataFrame:
    """People by how they came, or did not come, to be asked for a sample."""
    route = (
        pl.when(referred(settings.algorithm))
        .then(pl.lit("referred"))
        .when(audited(settings.algorithm))
        .then(pl.lit("audited"))
        .otherwise(pl.lit("neither"))
    )
    counted = cells.with_columns(*with_trace_applied(settings.xpert.trace))
    return counted.group_by(route=route.cast(ROUTES)).agg(pl.sum(*STEPS, "pooled")).sort("route")
