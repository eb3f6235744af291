"""Synthetic screening streams, as the counts that calibration is given."""

from dataclasses import dataclass
from datetime import date

import numpy as np
import polars as pl
from scipy.special import ndtr

from itsc.schemas.counts import COUNTS, TIMELINE, filled_out
from itsc.schemas.settings import Settings
from itsc.stats.counts import Assumptions, Counts
from itsc.stats.decision.as_run import everyone_in
from itsc.stats.decision.assessment import History
from itsc.stats.decision.calibration import RoundInputs, calibrate

THRESHOLDS = np.arange(101.0)


@dataclass(frozen=True)
class Population:
    """Normal scores. By default 60 finds 90% of cases and saves 69% of tests; 66 finds 81%."""

    prevalence: float = 0.15
    cases_at: float = 79.0
    others_at: float = 45.0

    def shares(self, mean, spread):
        return np.diff(ndtr((THRESHOLDS[1:] - mean) / spread), prepend=0, append=1)

    @property
    def cases(self):
        return self.prevalence * self.shares(self.cases_at, 14.7)

    @property
    def others(self):
        return (1 - self.prevalence) * self.shares(self.others_at, 18)

    def sensitivity(self, threshold):
        return self.cases[int(threshold) :].sum() / self.cases.sum()

    def flagged(self, threshold):
        return (self.cases + self.others)[int(threshold) :].sum()


USUAL = Population()
RARE = Population(prevalence=0.005)


def month(index):
    return date(2024 + index // 12, index % 12 + 1, 1)


def stream(
    threshold=60,
    *,
    population=USUAL,
    months=range(12),
    people=4000,
    site="A",
    audit=0.1,
    attend=1.0,
    specificity=1.0,
    rechecked=False,
    recorded=None,
    referral="audit",
    seed=0,
):
    """A TIMELINE. Tests follow `threshold`, whatever the programme has `recorded`."""
    rng = np.random.default_rng([seed, months[0], *site.encode()])
    recorded = threshold if recorded is None else recorded
    drawn = rng.multinomial(people, np.r_[population.cases, population.others], len(months))
    everyone = drawn.reshape(-1, 2, 101)
    sent = threshold <= THRESHOLDS
    picked = rng.binomial(everyone * ~sent, audit)
    frames = []
    for reason, who, due in (None, everyone - picked, sent), (referral, picked, True):
        tested = rng.binomial(who * due, attend)
        false = rng.binomial(tested[:, 1], 1 - specificity)
        again = rechecked and reason is not None
        columns = {
            "month": np.repeat([np.datetime64(month(index)) for index in months], 101),
            "step": np.tile(np.arange(101), len(months)),
            "screened": who.sum(axis=1).ravel(),
            "verified": tested.sum(axis=1).ravel(),
            "confirmed": (tested[:, 0] + false).ravel(),
            "rechecked": again * (tested[:, 0] + false).ravel(),
            "upheld": rng.binomial(again * tested[:, 0], 0.8).ravel(),
        }
        frames.append(pl.DataFrame(columns).with_columns(referral=pl.lit(reason, pl.String)))
    rows = pl.concat(frames).filter(pl.col("screened") > 0)
    rows = rows.with_columns(
        site=pl.lit(site),
        threshold=recorded,
        flagged=pl.col("step") >= recorded,
        symptoms=None,
        decided=True,
        tested="verified",
        cartridges="verified",
    )
    return filled_out(rows, TIMELINE)


def counts_of(timeline, algorithm="cad", by_site=True):
    everyone = everyone_in(timeline, Assumptions(algorithm))
    sites = everyone.with_columns(subgroup=pl.lit("site"), level="site")
    cells = pl.concat([everyone, sites] if by_site else [everyone])
    return Counts(THRESHOLDS, cells.select(COUNTS.names()).cast(COUNTS))


def calibrated(
    timeline, threshold, *, own=None, drifts=(), previous=None, followed=(), audit=None, **tables
):
    """One round. `own` gives sites their own thresholds, and `tables` are programme.toml's."""
    cad = {"product": "CAD", "version": "1", "scale": 100, "threshold": threshold}
    given = {"name": "Test", "subgroups": ["site"], "goal": {"sensitivity": 0.9}, "cad": [cad]}
    settings = Settings.model_validate(given | tables)
    kept = timeline.filter(~pl.col("excluded"))
    counts = counts_of(kept, settings.algorithm, bool(settings.subgroups))
    assumptions = Assumptions.of(settings, zero_threshold=threshold == 0)
    in_force = {("all", "all"): threshold} | {("site", s): t for s, t in (own or {}).items()}
    history = History(in_force, previous or {}, followed)
    return calibrate(RoundInputs(counts, timeline, settings, assumptions, history, drifts, audit))


def advice(timeline, threshold, **more):
    """The recommendation for everyone."""
    return calibrated(timeline, threshold, **more).recommendations[0]


def notes(decided):
    """The figures of each note, by its code within its topic."""
    return {note.code.partition(".")[2]: note.figures for note in decided.notes}
