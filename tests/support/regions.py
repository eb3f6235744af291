"""Small regions, as the inputs of a decision and as the files that they would send."""

import polars as pl
from streams import RARE, THRESHOLDS, counts_of, month, stream

from itsc.schemas.counts import ALL
from itsc.schemas.settings import Settings
from itsc.schemas.shared import MONTHLY_CASCADE, SharedCounts, SharedVersion
from itsc.stats.counts import Assumptions
from itsc.stats.decision.assessment import History
from itsc.stats.decision.calibration import RoundInputs, calibrate
from itsc.stats.national.lending import Lending

SMALL = {"population": RARE, "people": 2000, "attend": 0.75, "months": range(9)}


def settings_of(threshold, name="Region", version="1", **tables):
    cad = {"product": "CAD", "version": version, "scale": 100, "threshold": threshold}
    return Settings.model_validate(
        {"name": name, "goal": {"sensitivity": 0.9}, "cad": [cad]} | tables
    )


def region(threshold, seed, **given):
    timeline = stream(threshold, seed=seed, **SMALL | given)
    counts, history = counts_of(timeline, by_site=False), History({ALL: threshold})
    return RoundInputs(counts, timeline, settings_of(threshold), Assumptions(), history)


def advised(regions):
    """Each one's advice, with the others' evidence."""
    reviews = Lending([each.review for each in regions]).reviews
    return [calibrate(*pair).recommendations[0] for pair in zip(regions, reviews, strict=True)]


def send(
    folder, name, threshold, seed, *, file=None, version="1", settings=None, shared=None, **given
):
    """Writes a region's file. `shared` changes what it says of its version."""
    inputs = region(threshold, seed, **given)
    totals = inputs.timeline.group_by("month").agg(pl.sum("screened", "verified", "confirmed"))
    steps = {name: pl.col("verified") for name in MONTHLY_CASCADE if name not in totals}
    own = SharedVersion(
        product="CAD",
        version=version,
        thresholds=THRESHOLDS.tolist(),
        in_force=[(ALL, threshold)],
        cells=inputs.counts.cells,
        timeline=inputs.timeline,
    )
    counts = SharedCounts(
        software="itsc",
        folder=name,
        origin=str(seed),
        month=month((SMALL | given)["months"][-1] + 1),
        settings=settings_of(threshold, name, version, **settings or {}),
        cascade=totals.with_columns(**steps),
        versions=[own.model_copy(update=shared)],
    )
    folder.mkdir(exist_ok=True)
    path = folder / (file or f"{seed}.json")
    path.write_text(counts.as_json(), encoding="utf-8")
    return path
