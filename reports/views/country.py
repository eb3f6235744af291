"""What the national report is made from."""

from dataclasses import astuple, dataclass
from datetime import date

import polars as pl

from itsc.schemas.counts import EVERYONE
from itsc.schemas.languages import LanguageCode
from itsc.schemas.messages import Message
from itsc.schemas.national import NATIONAL
from itsc.schemas.recommendation import Interval, Recommendation, Supply
from itsc.schemas.tables import LIMIT_ENDINGS
from itsc.text.catalogue import say


@dataclass(frozen=True, repr=False)
class RegionalVersion:
    product: str  # as most regions spell it
    version: str
    in_use: bool
    totals: dict[str, int]  # screened, verified and confirmed
    advice: Recommendation
    notes: tuple[Message, ...] = ()
    lends: bool = False
    starting_threshold: float | None = None
    audit_gain: float | None = None

    @property
    def name(self) -> str:
        return f"{self.product} {self.version}"

    @property
    def is_new(self) -> bool:
        return not (self.totals["screened"] or self.advice.doubts)

    @property
    def order(self) -> int | None:
        """Cartridges a month."""
        plan = self.advice.plan
        return plan.order.cartridges if plan and plan.order and self.in_use else None


@dataclass(frozen=True, repr=False)
class RegionResults:
    name: str
    language: LanguageCode
    sources: tuple[str, ...]
    cascade: pl.DataFrame
    versions: list[RegionalVersion]
    latest_month: date | None
    silent: bool

    @property
    def in_use(self) -> list[RegionalVersion]:
        return [each for each in self.versions if each.in_use]

    @property
    def supply(self) -> Supply:
        plans = {each.name: each.advice.plan for each in self.in_use if not each.is_new}
        return Supply.of(plans, None)


@dataclass(frozen=True, repr=False)
class CountryVersion:
    product: str
    version: str
    sensitivity: Interval  # over the regions whose results are a fair sample
    regions_counted: int
    false_positives: float | None
    starting_threshold: float | None

    @property
    def name(self) -> str:
        return f"{self.product} {self.version}"


@dataclass(frozen=True, repr=False)
class CountryResults:
    name: str
    as_of: date
    regions: list[RegionResults]
    versions: list[CountryVersion]
    troubles: dict[str, Message]

    @property
    def public_troubles(self) -> list[Message]:
        """Without the names of stray files, which may be a patient's."""
        named = [each for each in self.troubles.values() if each.code != "national.not_shared"]
        strays = len(self.troubles) - len(named)
        return named + [Message("national.strays", count=strays)] * bool(strays)

    def on(self, version: CountryVersion) -> list[tuple[RegionResults, RegionalVersion]]:
        return [
            (region, each)
            for region in self.regions
            for each in region.versions
            if (each.product, each.version) == (version.product, version.version)
        ]


def national_table(results: CountryResults) -> pl.DataFrame:
    """For each version, the country's row and then each region's."""
    tables = [NATIONAL.to_frame()]
    for version in results.versions:
        regions = pl.DataFrame([_row(*pair) for pair in results.on(version)], NATIONAL)
        tables += [pl.DataFrame([_whole(version, regions)], NATIONAL), regions]
    return pl.concat(tables)


def _row(region: RegionResults, own: RegionalVersion) -> dict[str, object]:
    advice, start = own.advice, own.starting_threshold
    return {
        "programme": region.name,
        "product": own.product,
        "version": own.version,
        **own.totals,
        **with_limits("sensitivity", advice.now.sensitivity),
        "current_threshold": advice.current_threshold,
        "decision": advice.decision,
        "recommended_threshold": start if own.is_new else advice.recommended_threshold,
        "strength": advice.strength,
        "starting_threshold": start,
        "order": own.order,
        "audit_gain": own.audit_gain,
        "latest_month": region.latest_month,
        "silent": region.silent,
        "in_use": own.in_use,
        "lends": own.lends,
        "reason": say(reason_for(own)),
    }


def reason_for(own: RegionalVersion) -> Message:
    if not own.is_new:
        return Message("advice.reason", advice=own.advice)
    if own.starting_threshold is None:
        return Message("national.no_start_yet")
    return Message("national.start_why", threshold=own.starting_threshold)


def _whole(version: CountryVersion, regions: pl.DataFrame) -> dict[str, object]:
    """Thresholds and the decision are those that cover the most people."""
    screening = regions.filter("in_use") if regions["in_use"].any() else regions

    def usual(rows: pl.DataFrame, name: str) -> object:
        people = rows.group_by(name).agg(pl.sum("screened"))
        return people.sort("screened", name, descending=True, nulls_last=True)[name][0]

    decision = usual(screening, "decision")
    alike = screening.filter(decision=decision)
    recommended = alike["recommended_threshold"].quantile(0.5, "lower")
    return {
        "programme": EVERYONE,
        "product": version.product,
        "version": version.version,
        **regions.select("screened", "verified", "confirmed").sum().row(0, named=True),
        **with_limits("sensitivity", version.sensitivity),
        "current_threshold": usual(screening, "current_threshold"),
        "decision": decision,
        "recommended_threshold": None if decision == "collect" else recommended,
        "strength": usual(alike, "strength"),
        "starting_threshold": version.starting_threshold,
        "order": regions["order"].sum() if regions["order"].count() else None,
        "latest_month": regions["latest_month"].max(),
        "silent": regions["silent"].all(),
        "in_use": regions["in_use"].any(),
        "reason": say("national.as_most_regions", alike=alike.height, count=screening.height),
    }


def with_limits(name: str, found: Interval) -> dict[str, float | None]:
    return {name + end: each for end, each in zip(LIMIT_ENDINGS, astuple(found), strict=True)}
