"""Which CAD product and version read an X-ray, by the file's columns and the [[cad]] tables."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date, timedelta
from typing import NamedTuple

import polars as pl

from itsc.schemas.settings import Cad, Span
from itsc.tasks.context import Programme
from itsc.tasks.ingest.profiles import covers, key_of, load_profiles

# A version is in use if it read an X-ray in some site's last week, and that week was lately.
LAST_WEEK, LATELY = timedelta(7), timedelta(90)


class CadRead(NamedTuple):
    product: str
    version: str
    scale: int
    # Where two versions read one X-ray, the lower number decided who was tested.
    precedence: int


def read_by(
    cads: Sequence[Cad], product: str | None, version: str | None, site: str, day: date
) -> CadRead | None:
    """None when the settings leave it open. A version that arrived later replaces an earlier."""
    active = [cad for cad in cads if cad.start <= day <= cad.end and covers(cad.sites, site)]
    active.sort(key=lambda cad: (-cad.start.toordinal(), not cad.sites))
    named = matching(cads, product, version)
    fitting = [cad for cad in active if cad in named]
    if version is None:
        rivals = {(cad.product, cad.version) for cad in fitting if _ties(cad, fitting[0])}
        named = fitting[:1] if len(rivals) == 1 else []
    if len({cad.product for cad in named}) == 1:
        cad = (fitting or named)[0]
        precedence = active.index(cad) if fitting else len(cads)
        return CadRead(cad.product, cad.version, cad.scale, precedence)
    family = matching(cads, product, None)
    if version is not None and not named and len({cad.product for cad in family}) == 1:
        # Devices get upgraded before anyone edits the settings.
        return CadRead(family[-1].product, version, family[-1].scale, len(cads) + 1)
    return None


def versions_seen(programme: Programme) -> pl.DataFrame:
    """Each version with each profile that it has scored, and between which days."""
    profiles = load_profiles(programme.store, programme.settings.subgroups).drop(
        "product", "version"
    )
    last = pl.col("last_day")
    return (
        programme.store.recalled("count.versions")
        .join(profiles, on="profile_id")
        .with_columns(
            in_use=(last >= last.max().over("by:site") - LAST_WEEK) & (last >= last.max() - LATELY)
        )
    )


def matching(cads: Iterable[Cad], product: str | None, version: str | None) -> list[Cad]:
    return [
        cad
        for cad in cads
        if (product is None or key_of(cad.product) == key_of(product))
        and (version is None or key_of(cad.version) == key_of(version))
    ]


def scale_of(cads: Sequence[Cad], product: str, version: str) -> int:
    return (matching(cads, product, version) or matching(cads, product, None))[-1].scale


def turning_days(spans: Iterable[Span], site: str) -> set[date]:
    """The days on which one of these spans starts or stops applying at a site."""
    here = [span for span in spans if covers(span.sites, site)]
    after = {span.end + timedelta(1) for span in here if span.end < date.max}
    return after | {span.start for span in here}


def stretches(turns: Iterable[date]) -> Iterator[tuple[date, date]]:
    """All of time, as the first and last day of each stretch between turning days."""
    starts = sorted({date.min, *turns})
    return zip(starts, [*(day - timedelta(1) for day in starts[1:]), date.max], strict=True)


def _ties(cad: Cad, other: Cad) -> bool:
    return cad.start == other.start and bool(cad.sites) == bool(other.sites)
