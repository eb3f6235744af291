"""A simulated programme's records, in the form that the store gives a real one's."""

import numpy as np
import polars as pl
from numpy.random import Generator

from itsc.schemas.counts import ALL
from itsc.schemas.goals import Limits
from itsc.stats.arrays import Ints
from itsc.stats.counts import Assumptions, Counts
from itsc.stats.decision.as_run import everyone_in
from itsc.stats.decision.assessment import History
from itsc.stats.decision.review import Review
from itsc.stats.estimation.logistic import RECHECK_SENSITIVITY
from itsc.stats.planning.simulation import Testing, Trajectory

FIRST_MONTH = np.datetime64("2024-01")
TALLIES = "screened", "verified", "confirmed", "rechecked", "upheld", "pending"
NEVER_RECORDED = "trace", "no_sputum", "rif_known", "rif_resistant", "unresolved"


class Register:
    """For each month and threshold: TALLIES by (not audited, audited) by symptoms by step."""

    def __init__(self, trajectory: Trajectory) -> None:
        self.trajectory, self.rehearsal = trajectory, trajectory.rehearsal
        self.periods: dict[tuple[int, int], Ints] = {}
        self.rounds: list[tuple[tuple[int, int], Ints]] = []  # each one's period and its pending

    def add(self, people: Ints, testing: Testing, rng: Generator) -> None:
        sent, per_month = testing.sent[:, None], self.rehearsal.rounds_per_month
        rechecked = rng.binomial(testing.confirmed * ~sent, self.rehearsal.rechecked)
        again = self.rehearsal.detection * [[RECHECK_SENSITIVITY], [1]]
        results = testing.verified, testing.confirmed, rechecked, rng.binomial(rechecked, again)
        audited = np.array([testing.asked, *results, testing.asked - testing.verified]) * ~sent
        everyone = np.array([people, *results, people - testing.verified])
        tallies = np.stack([everyone - audited, audited], axis=1).sum(axis=3)
        period = len(self.rounds) // per_month, self.trajectory.step
        self.periods[period] = self.periods.get(period, 0) + tallies
        self.rounds.append((period, tallies[-1]))
        # Anyone without a result is pending for a month.
        if len(self.rounds) > per_month:
            period, pending = self.rounds[-per_month - 1]
            self.periods[period][-1] -= pending

    def timeline(self) -> pl.DataFrame:
        tallies = np.stack(list(self.periods.values()), axis=1)
        rows = period, audited, symptoms, step = np.nonzero(tallies[0])
        month, in_force = np.array(list(self.periods))[period].T
        columns = {
            "month": (FIRST_MONTH + month.astype("timedelta64[M]")).astype("datetime64[D]"),
            "threshold": self.rehearsal.thresholds[in_force],
            "step": step.astype(np.int32),
            "flagged": step >= in_force,
            "referral": audited == 1,
            "symptoms": symptoms == 1,
        } | {name: tally[rows] for name, tally in zip(TALLIES, tallies, strict=True)}
        size = self.rehearsal.pool.size
        pooled = columns["verified"] * audited * (size > 1)
        retests = np.minimum(size * columns["confirmed"], size * pooled)
        columns |= {
            "pooled": pooled,
            "pool_cartridges": pooled / size,
            "cartridges": columns["verified"] - pooled + pooled / size + retests,
        }
        return pl.DataFrame(columns).with_columns(
            site=pl.lit("site"),
            referral=pl.when("referral").then(pl.lit("audit")),
            symptoms=pl.when(self.rehearsal.symptomatic is not None).then("symptoms"),
            tested="verified",
            pool_cases=0.0,
            by_id=False,
            decided=True,
            excluded=False,
            child=False,
            **dict.fromkeys(NEVER_RECORDED, pl.lit(0, pl.Int64)),
        )

    def review(self) -> Review:
        """What a run would find today, with default settings."""
        thresholds, steps = self.rehearsal.thresholds, self.trajectory.steps
        assumptions = Assumptions(
            algorithm="cad" if self.rehearsal.symptomatic is None else "symptom_or_cad",
            zero_threshold=0 in steps,
        )
        timeline = self.timeline()
        counts = Counts(thresholds, everyone_in(timeline, assumptions))
        history = History({ALL: float(thresholds[steps[-1]])}, {}, [ALL] * (len(steps) > 1))
        return Review(counts, timeline, assumptions, self.rehearsal.goal, Limits(), history)
