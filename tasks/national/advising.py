"""The `advise` step: each region's decision, with what the others on its version have learned."""

import gc
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta

import numpy as np
import polars as pl
from polars.exceptions import PanicException
from pydantic import TypeAdapter

from itsc.reports.views.country import (
    CountryResults,
    CountryVersion,
    RegionalVersion,
    RegionResults,
)
from itsc.schemas.counts import ALL
from itsc.schemas.messages import Message
from itsc.schemas.protocol import with_trace_applied
from itsc.schemas.recommendation import Forecast, Recommendation
from itsc.schemas.settings import Settings
from itsc.schemas.shared import SharedVersion
from itsc.sql.opening import store_path
from itsc.stats.counts import Assumptions, Counts
from itsc.stats.decision.assessment import History, Previous
from itsc.stats.decision.calibration import RoundInputs, calibrate
from itsc.stats.decision.capacity import divided
from itsc.stats.decision.review import Review
from itsc.stats.decision.rule import MIN_CASES
from itsc.stats.decision.unbelievable import fix_data
from itsc.stats.monitoring.strays import without_strays
from itsc.stats.national.country import audit_gain, country_sensitivity, starting_threshold
from itsc.stats.national.lending import Lending
from itsc.tasks.context import Workplace, digest_of
from itsc.tasks.files import keep_privately
from itsc.tasks.ingest.profiles import key_of
from itsc.tasks.national.collecting import Collected, trouble_with
from itsc.tasks.national.identity import Region

_STANDING = TypeAdapter(dict[str, Previous])


@dataclass(frozen=True, repr=False)
class RegionalPart:
    """One region's part in one version."""

    region: Region
    shared: SharedVersion
    inputs: RoundInputs | None  # None in `fix_data`, and with no screenings to go by

    @property
    def settings(self) -> Settings:
        return self.region.counts.settings


def advise(country: Workplace, collected: Collected) -> CountryResults:
    """Decide for every region, one CAD version at a time."""
    kept = store_path(country.folder).with_name("standing-advice.json")
    standing = _STANDING.validate_json(kept.read_bytes()) if kept.exists() else {}
    regions, troubles = collected.regions, collected.troubles
    try:
        results = _together(country, regions, standing)
    except Exception, PanicException:
        # Only now is it worth deciding each alone, to learn whose counts are at fault.
        troubles = troubles | dict(filter(None, (_fault(country, each) for each in regions)))
        results = _together(country, [r for r in regions if r.sources[0] not in troubles], standing)
    told: dict[str, Previous] = {
        _key(region.name, own.product, own.version): (
            own.advice.decision,
            own.advice.current_threshold,
            new,
        )
        for region in results.regions
        for own in region.versions
        if (new := own.advice.new_threshold) is not None
    }
    keep_privately(kept, _STANDING.dump_json(told).decode())
    return replace(results, troubles=troubles)


def _together(
    country: Workplace, regions: list[Region], standing: dict[str, Previous]
) -> CountryResults:
    by_version = defaultdict(list)
    for region in regions:
        for part in _parts(region, standing):
            by_version[key_of(part.shared.product), key_of(part.shared.version)].append(part)
    versions, by_region = [], defaultdict(list)
    for _, parts in sorted(by_version.items(), key=_largest_first):
        version, advised = _one_version(parts)
        versions.append(version)
        for part, own in zip(parts, advised, strict=True):
            by_region[part.region.name].append(own)
    each = [_results(country, region, by_region[region.name]) for region in regions]
    return CountryResults(country.settings.name, country.as_of, each, versions, {})


def _fault(country: Workplace, region: Region) -> tuple[str, Message] | None:
    try:
        _together(country, [region], {})
    except (Exception, PanicException) as error:
        return region.sources[0], trouble_with(region.sources[0], error)
    return None


def _largest_first(version: tuple[tuple[str, str], list[RegionalPart]]) -> tuple[object, ...]:
    name, parts = version
    return -sum(each.shared.timeline["screened"].sum() for each in parts), name


def _parts(region: Region, standing: dict[str, Previous]) -> Iterator[RegionalPart]:
    versions = region.counts.versions
    started = [each for each in versions if each.cells.height]
    portions = divided([each.timeline for each in started], region.counts.settings)
    for shared in versions:
        if not shared.cells.height:
            yield RegionalPart(region, shared, None)
            continue
        timeline, settings = next(portions)
        previous = dict(shared.previous)
        # Advice from here stands as a region's own does, so that it does not wobble.
        if told := standing.get(_key(region.name, shared.product, shared.version)):
            previous[ALL] = told
        inputs = RoundInputs(
            Counts(np.array(shared.thresholds), shared.cells),
            timeline,
            settings,
            Assumptions.of(settings, zero_threshold=shared.zero_threshold),
            History(dict(shared.in_force), previous, shared.followed),
            shared.drifts,
            shared.audit,
        )
        yield RegionalPart(region, shared, None if shared.doubts else inputs)


def _one_version(parts: list[RegionalPart]) -> tuple[CountryVersion, list[RegionalVersion]]:
    spellings = Counter((each.shared.product, each.shared.version) for each in parts)
    [(spelling, _)] = spellings.most_common(1)
    lending = Lending([each.inputs.review for each in parts if each.inputs])
    lenders = {lending.sound[member] for member in lending.lenders}
    reviews = enumerate(lending.reviews)
    advised = []
    for part in parts:
        place, review = next(reviews) if part.inputs else (None, None)
        own = _regional(part, review, spelling)
        start = _start(lending, part.settings, part.shared.thresholds[-1])
        advised.append(replace(own, lends=place in lenders, starting_threshold=start))
    largest = max(range(len(parts)), key=lambda n: advised[n].totals["screened"])
    found, false_positives = country_sensitivity(lending)
    start = advised[largest].starting_threshold
    whole = CountryVersion(*spelling, found, len(lending.sound), false_positives, start)
    return whole, advised


def _regional(
    part: RegionalPart, review: Review | None, spelling: tuple[str, str]
) -> RegionalVersion:
    shared, settings, threshold = part.shared, part.settings, dict(part.shared.in_force)[ALL]
    totals = shared.timeline.filter(~pl.col("excluded")).select(
        pl.sum("screened", "verified", "confirmed", "trace")
    )
    totals = totals.with_columns(*with_trace_applied(settings.xpert.trace))
    now = Forecast.unknown(threshold)
    waiting = Recommendation(
        "collect", "few_cases", settings.goal, settings.limits, now, cases_needed=MIN_CASES
    )
    own = RegionalVersion(
        *spelling,
        in_use=shared.in_use,
        totals=totals.drop("trace").row(0, named=True),
        advice=fix_data(shared.doubts, settings, threshold) if shared.doubts else waiting,
    )
    if not (part.inputs and review):
        return own
    # On a copy, so that each region's megabytes of draws are not kept to the end.
    decided = calibrate(part.inputs, replace(review))
    gc.collect(0)  # a review refers to itself
    advice = decided.recommendations[0]
    below = decided.month.people * advice.now.tests_saved if decided.month else 0
    return replace(own, advice=advice, notes=decided.notes, audit_gain=audit_gain(advice, below))


def _start(lending: Lending, settings: Settings, scale: float) -> float | None:
    share = starting_threshold(lending, settings.goal, settings.limits, settings.algorithm)
    return None if share is None else round(share * scale, 7)


def _results(country: Workplace, region: Region, versions: list[RegionalVersion]) -> RegionResults:
    counts = region.counts
    latest = max(without_strays(counts.cascade)["month"], default=None)
    allowed = timedelta(country.settings.alerts.silent_days)
    silent = latest is None or country.as_of - _end_of(latest) > allowed
    language = counts.settings.language
    return RegionResults(
        region.name, language, region.sources, counts.cascade, versions, latest, silent
    )


def _end_of(month: date) -> date:
    return (month + timedelta(31)).replace(day=1) - timedelta(1)


def _key(region: str, product: str, version: str) -> str:
    return digest_of(region, key_of(product), key_of(version))
