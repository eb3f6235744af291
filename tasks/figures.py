"""Counts to indicators and decisions. Nothing here records a decision or raises an alert."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl

from itsc.reports.views.headline import headline_text
from itsc.reports.views.results import Results, VersionResults
from itsc.schemas.counts import ALL, COUNTS, EVERYONE, SCORES, Group
from itsc.schemas.messages import Message
from itsc.schemas.outcomes import Losses
from itsc.schemas.settings import Settings
from itsc.schemas.vocabulary import UNKNOWN
from itsc.stats.accuracy.indicators import indicators
from itsc.stats.counts import Assumptions, Counts
from itsc.stats.decision.assessment import History
from itsc.stats.decision.calibration import CalibrationRound, RoundInputs, as_decided, calibrate
from itsc.stats.decision.capacity import divided
from itsc.stats.decision.unbelievable import fix_data, withheld
from itsc.stats.monitoring.losses import losses, treated_share
from itsc.tasks.audit_plans import standing_audit_plan
from itsc.tasks.context import Programme
from itsc.tasks.count.cascade import cascade
from itsc.tasks.count.counts import VersionCounts, count
from itsc.tasks.count.effects import effects
from itsc.tasks.count.indicators import named_tables
from itsc.tasks.count.spans import ALL_EPISODES, Scope
from itsc.tasks.freshness import figure_inputs, file_troubles
from itsc.tasks.ingest.profiles import key_of, load_profiles
from itsc.tasks.link.episodes import Linked

# The grounds on which advice has no estimates for costs or losses to rest on.
WITHOUT_FIGURES = ("implausible", "few_people", "few_cases")


@dataclass(frozen=True, repr=False)
class Figures:
    """Each version's counts, and all that has been worked out from them."""

    linked: Linked
    counted: tuple[VersionCounts, ...]
    results: Results
    rounds: tuple[CalibrationRound, ...] = ()  # one for each version, once it is calibrated


def compute_figures(
    programme: Programme,
    linked: Linked,
    scope: Scope = ALL_EPISODES,
    whole: Sequence[VersionCounts] = (),
) -> Figures:
    every = count(programme, linked, scope, whole)
    counted = tuple(each for each in every if each.counts.cells.height)
    results = Results(
        programme.settings.name,
        tuple(map(_version_results, counted)),
        notes=tuple(_notes(programme, linked, every)),
        algorithm=programme.settings.algorithm,
        settings=programme.settings,
        cascade=cascade(programme, scope),
        as_of=programme.as_of,
        cut_off=linked.cut_off,
        troubles=tuple(file_troubles(programme)),
    )
    return Figures(linked, counted, results)


def with_advice(programme: Programme, figures: Figures) -> Figures:
    rounds = tuple(decide(programme, figures.counted))
    versions = tuple(
        replace(
            version,
            recommendations=each.recommendations,
            month=each.month,
            forecasts=each.forecasts,
            notes=each.notes,
            weighted_sensitivity=each.weighted_sensitivity,
            as_decided=_for_costs(counted, each) if programme.settings.costs else None,
            losses=_losses(counted, each, figures.results.cascade),
            effects=tuple(effects(programme, counted, figures.linked.cut_off or programme.as_of)),
        )
        for version, counted, each in zip(
            figures.results.versions, figures.counted, rounds, strict=True
        )
    )
    return replace(figures, results=replace(figures.results, versions=versions), rounds=rounds)


def decide(programme: Programme, versions: Sequence[VersionCounts]) -> Iterator[CalibrationRound]:
    """A round for each version, which shares the cap on tests with the others."""
    parts = divided([each.timeline for each in versions], programme.settings)
    for each, part in zip(versions, parts, strict=True):
        yield _decide(programme, each, *part)


def keep_figures(programme: Programme, figures: Figures) -> None:
    """Store the tables and the headline, so that showing them again needs no statistics."""
    nobody = Counts(np.zeros(1), COUNTS.to_frame())
    pairs = [(version.indicators, version.summary) for version in figures.results.versions]
    pairs = pairs or [named_tables(nobody, SCORES.to_frame(), Assumptions(), "", "")]
    curves, summary = (pl.concat(t).with_row_index("position") for t in zip(*pairs, strict=True))
    programme.store.run(
        "checkpoints.keep_figures",
        incoming_indicators=curves,
        incoming_summary=summary,
        inputs=figure_inputs(programme, figures.linked),
        headline=headline_text(figures.results),
    )


def refresh_figures(programme: Programme, linked: Linked) -> None:
    figures = with_advice(programme, compute_figures(programme, linked))
    with programme.store.transaction():
        keep_figures(programme, figures)


def latest_advice(programme: Programme, counted: VersionCounts) -> dict[Group, Any]:
    """Each group's last decision, thresholds in force and advised, strength and status."""
    return {
        (subgroup, level): tuple(rest)
        for product, version, subgroup, level, *rest in programme.store.rows("decisions.latest")
        if (product, version) == (counted.of.product, counted.of.version)
    }


def history_of(programme: Programme, counted: VersionCounts) -> History:
    version = {"product": counted.of.product, "version": counted.of.version}
    previous = {group: row[:3] for group, row in latest_advice(programme, counted).items()}
    return History(
        counted.in_force, previous, programme.store.rows("decisions.followed", **version)
    )


def _decide(
    programme: Programme, counted: VersionCounts, timeline: pl.DataFrame, settings: Settings
) -> CalibrationRound:
    if counted.plausibility.blocks:
        advice = fix_data(counted.plausibility.doubts, programme.settings, counted.in_force[ALL])
        return CalibrationRound((advice,), (), None)
    past = (
        history_of(programme, counted),
        counted.drifts,
        standing_audit_plan(programme, counted.of),
    )
    return calibrate(RoundInputs(counted.current, timeline, settings, counted.assumptions, *past))


def _for_costs(counted: VersionCounts, decided: CalibrationRound) -> pl.DataFrame | None:
    advice = decided.recommendations[0]
    if advice.ground in WITHOUT_FIGURES:
        return None
    everyone = replace(counted.current, cells=counted.current.cells.filter(subgroup=EVERYONE))
    return indicators(*as_decided(everyone, counted.assumptions, advice))


def _losses(
    counted: VersionCounts, decided: CalibrationRound, steps: pl.DataFrame
) -> Losses | None:
    advice, assumed = decided.recommendations[0], counted.assumptions
    if advice.ground in WITHOUT_FIGURES:
        return None
    algorithm = "symptom_or_cad" if advice.symptoms_counted else assumed.algorithm
    return losses(counted.timeline, advice, algorithm, assumed.trace, treated_share(steps))


def _version_results(counted: VersionCounts) -> VersionResults:
    of = counted.of
    curves, summary = named_tables(
        counted.counts, counted.scores, counted.assumptions, of.product, of.version
    )
    if counted.plausibility.blocks:
        doubts, highest = counted.plausibility.doubts, max(counted.timeline["threshold"])
        curves, summary = (withheld(each, doubts, highest) for each in (curves, summary))
    return VersionResults(
        of.product,
        of.version,
        of.scale,
        counted.in_force[ALL],
        curves,
        summary,
        timeline=counted.timeline,
        site_thresholds=counted.site_thresholds,
        drifts=counted.drifts,
        in_use=of.in_use,
        doubts=counted.plausibility.doubts * counted.plausibility.blocks,
        calibrated_on=counted.current.cells.filter(subgroup=EVERYONE),
    )


def _notes(programme: Programme, linked: Linked, counted: list[VersionCounts]) -> Iterator[Message]:
    """Says who is missing from the figures, and which settings match nothing."""
    settings = programme.settings
    if linked.later_rows:
        yield Message("notes.later_records", count=linked.later_rows, as_of=programme.as_of)
    for each in counted:
        if not each.plausibility.blocks:
            for doubt in each.plausibility.doubts:
                yield Message("doubts.excluded", version=each.of.name, doubt=doubt)
        if left_out := each.timeline.filter("excluded")["screened"].sum():
            yield Message("notes.excluded", count=left_out, version=each.of.name)
    if not counted:
        return
    profiles = load_profiles(programme.store, settings.subgroups)
    if empty := [name for name in settings.subgroups if (profiles[f"by:{name}"] == UNKNOWN).all()]:
        yield Message("notes.empty_subgroups", subgroups=empty)
    known = set(map(key_of, profiles["by:site"].unique()))
    named = {
        site
        for span in (*settings.cad, *settings.audit, *settings.study, *settings.exclude)
        for site in span.sites
    }
    if strangers := sorted(site for site in named if key_of(site) not in known):
        yield Message("notes.unknown_sites", sites=strangers)
