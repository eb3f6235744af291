"""A programme's counts, for the planning and evaluation methods."""

from pathlib import Path

import polars as pl

from itsc.schemas.errors import UsageError
from itsc.schemas.protocol import apply_trace, tally_outcome
from itsc.schemas.recommendation import Recommendation
from itsc.schemas.settings import Settings
from itsc.tasks.context import Programme
from itsc.tasks.count.counts import VersionCounts, count
from itsc.tasks.figures import decide
from itsc.tasks.link.episodes import link
from itsc.tasks.programme.choosing import choose_version
from itsc.tasks.programme.reopening import reopen_programme


def calibration_inputs(
    folder: Path, product: str | None = None, version: str | None = None
) -> tuple[VersionCounts, Settings]:
    with reopen_programme(folder, reading=True) as programme:
        return _counted(programme, product, version), programme.settings


def decision_inputs(
    folder: Path, product: str | None, version: str | None
) -> tuple[VersionCounts, Settings, Recommendation]:
    """The same, with today's advice for everyone, which holds the plan."""
    with reopen_programme(folder, reading=True) as programme:
        every = count(programme, link(programme))
        counted = _chosen(programme, every, product, version)
        every = [each for each in every if each.counts.cells.height]
        # The versions share the cap on tests, so one cannot be decided alone.
        rounds = zip(every, decide(programme, every), strict=True)
        decided = next(each for of, each in rounds if of is counted)
        return counted, programme.settings, decided.recommendations[0]


def reference_outcomes(
    folder: Path, product: str | None = None, version: str | None = None
) -> pl.DataFrame:
    """People by whether they were flagged, and whether Xpert and culture each found TB."""

    def found(test: str) -> pl.Expr:
        verified, confirmed = apply_trace(programme.settings.xpert.trace, **tally_outcome(test))
        return pl.when(verified == 1).then(confirmed == 1)

    with reopen_programme(folder, reading=True) as programme:
        number = _counted(programme, product, version).of.version_id
        outcomes = programme.store.frame("count.reference", version_id=number)
        return outcomes.with_columns(xpert=found("xpert"), culture=found("culture"))


def _counted(programme: Programme, product: str | None, version: str | None) -> VersionCounts:
    return _chosen(programme, count(programme, link(programme)), product, version)


def _chosen(
    programme: Programme, every: list[VersionCounts], product: str | None, version: str | None
) -> VersionCounts:
    product, version = choose_version(programme, product, version)
    for counted in every:
        if (counted.of.product, counted.of.version) == (product, version):
            if counted.plausibility.blocks:
                raise UsageError("doubts.refusal", doubts=counted.plausibility.doubts)
            if counted.timeline["excluded"].all():
                raise UsageError("programme.all_excluded", version=counted.of.name)
            return counted
    raise UsageError("programme.no_screenings", product=product, version=version)
