"""How people with and without TB are distributed over the scores."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import polars as pl

from itsc.stats.arrays import Floats, at_or_above


@dataclass(frozen=True)
class ScoreDistribution:
    """People from each threshold up to the next. Where some went untested, these are estimates."""

    thresholds: Floats
    cases: Floats
    others: Floats

    @classmethod
    def of(cls, indicators: pl.DataFrame) -> Self:
        """From one group's rows, which must give a sensitivity."""
        found = (indicators["sensitivity"] * indicators["with_tb"]).to_numpy()
        people = -np.diff(indicators["flagged"].to_numpy(), append=0)
        # Rounding gives whole counts back whole.
        cases = np.clip(-np.diff(found, append=0).round(6), 0, people)
        return cls(indicators["threshold"].to_numpy(), cases, people - cases)

    @property
    def people(self) -> Floats:
        return self.cases + self.others

    @property
    def prevalence(self) -> float:
        return float(self.cases.sum() / self.people.sum())

    def at_prevalence(self, prevalence: float | None) -> Self:
        """The same scores in a population where this share has TB.

        Every risk moves by Bayes' rule: new odds = old odds * odds(prevalence) / odds(sample's).
        """
        if prevalence is None:
            return self
        return replace(
            self,
            cases=self.cases * prevalence / self.prevalence,
            others=self.others * (1 - prevalence) / (1 - self.prevalence),
        )

    def curve(self) -> pl.DataFrame:
        """What each threshold does. `found` and `flagged` are shares of everyone."""
        cases, others = at_or_above(self.cases), at_or_above(self.others)
        found, false = pl.Series(cases), pl.Series(others)
        missed, cleared = cases[0] - found, others[0] - false
        columns = {
            "threshold": self.thresholds,
            "found": found / (cases[0] + others[0]),
            "flagged": (cases + others) / (cases[0] + others[0]),
            "sensitivity": cases / cases[0],
            "specificity": cleared / others[0],
            "ppv": found / (found + false),
            "npv": cleared / (missed + cleared),
        }
        return pl.DataFrame(columns).fill_nan(None)
