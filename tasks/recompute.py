"""Counts to indicators, and everything else that a report shows."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from itsc.reports.views.headline import headline_text
from itsc.reports.views.results import Results, VersionResults
from itsc.schemas.vocabulary import UNKNOWN
from itsc.stats.counts import ALL, COUNTS, SCORES, Assumptions, Counts
from itsc.stats.wording import listed
from itsc.tasks.context import Run
from itsc.tasks.count.counts import ALL_EPISODES, Counted, Scope, count
from itsc.tasks.ingest.profiles import key_of, load_profiles
from itsc.tasks.study.analysis import named_tables


def recompute(run: Run, scope: Scope = ALL_EPISODES) -> Results:
    counted = count(run, scope)
    run.counted = [each for each in counted if each.counts.cells.height]
    return Results(
        run.settings.name,
        tuple(map(_version_results, run.counted)),
        notes=tuple(_notes(run, counted)),
        settings=run.settings,
        as_of=run.as_of,
        cut_off=run.cut_off,
    )


def keep_figures(run: Run, results: Results) -> None:
    """Store the tables and the headline, so that showing them again needs no statistics."""
    nobody = Counts(np.zeros(1), COUNTS.to_frame())
    pairs = [(version.indicators, version.summary) for version in results.versions]
    pairs = pairs or [named_tables(nobody, SCORES.to_frame(), Assumptions(), "", "")]
    indicators, summary = (
        pl.concat(t).with_row_index("position") for t in zip(*pairs, strict=True)
    )
    run.store.run(
        "decisions.keep_figures", incoming_indicators=indicators, incoming_summary=summary
    )
    run.store.remember(headline=headline_text(results))


def _version_results(counted: Counted) -> VersionResults:
    of = counted.of
    indicators, summary = named_tables(
        counted.counts, counted.scores, counted.assumptions, of.product, of.version
    )
    return VersionResults(
        of.product,
        of.version,
        of.scale,
        counted.in_force[ALL],
        indicators,
        summary,
        timeline=counted.timeline,
        site_thresholds=counted.site_thresholds,
        drifts=counted.drifts,
        in_use=of.in_use,
    )


def _notes(run: Run, counted: list[Counted]) -> Iterator[str]:
    """Says who is missing from the figures, and which settings match nothing."""
    if later := int(run.store.recall("later_rows") or 0):
        yield f"{later:,} record(s) dated after {run.as_of} are stored but not counted yet."
    for each in counted:
        if left_out := each.timeline.filter("excluded")["screened"].sum():
            yield (
                f"{left_out:,} people screened with {each.of.name} in an excluded period are "
                "left out of the indicators and the calibration."
            )
    if not counted:
        return
    profiles = load_profiles(run.store, run.settings.subgroups)
    if empty := [n for n in run.settings.subgroups if (profiles[f"by:{n}"] == UNKNOWN).all()]:
        yield f"No file has values for {listed(empty)}. Check the subgroups in programme.toml."
    known = set(map(key_of, profiles["by:site"].unique()))
    named = {site for span in (*run.settings.cad, *run.settings.exclude) for site in span.sites}
    if strangers := sorted(site for site in named if key_of(site) not in known):
        yield f"programme.toml names a site that no screening has yet: {listed(strangers)}."
