"""Divides a programme's sites, and its cap on tests, among the CAD versions that it runs."""

from collections.abc import Iterator, Sequence
from math import ceil

import polars as pl

from itsc.schemas.settings import Settings
from itsc.stats.monitoring.strays import without_strays


def divided(
    timelines: Sequence[pl.DataFrame], settings: Settings
) -> Iterator[tuple[pl.DataFrame, Settings]]:
    """Each version's timeline, and the settings with its part of the cap on tests."""
    cap = settings.limits.tests_per_month
    for timeline, share in portions(list(map(without_strays, timelines))) if timelines else ():
        limits = settings.limits.model_copy(update={"tests_per_month": cap and ceil(cap * share)})
        yield timeline, settings.model_copy(update={"limits": limits})


def portions(timelines: Sequence[pl.DataFrame]) -> list[tuple[pl.DataFrame, float]]:
    """Each version's timeline at the sites that use it now, and their share of the screening.

    A site belongs to the version that read most in its latest month. A version with no site,
    such as a second reader, is judged as if it had them all.
    """
    volumes = (
        pl.concat(each.filter("decided").with_columns(index=n) for n, each in enumerate(timelines))
        .group_by("site", "month", "index")
        .agg(pl.sum("screened"))
    )
    month = pl.col("month")
    sites = (
        volumes.filter(month > month.max().dt.offset_by("-3mo"))
        .group_by("site")
        .agg(
            owner=pl.col("index").sort_by("month", "screened", "index").last(),
            monthly=pl.sum("screened") / month.n_unique(),
        )
    )
    shares = []
    for index, timeline in enumerate(timelines):
        own, others = sites.filter(owner=index), sites.filter(pl.col("owner") != index)
        if own.is_empty():
            shares.append((timeline, 1.0))
        else:
            share = float(own["monthly"].sum()) / float(sites["monthly"].sum())
            shares.append((timeline.join(others, on="site", how="anti"), share))
    return shares
