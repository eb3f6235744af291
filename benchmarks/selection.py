"""The ways in which programmes choose whom to test, played on a cohort whose truth is known."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import polars as pl
from cohorts import Cohort
from programmes import UNRECORDED

from itsc.stats.counts import Assumptions
from itsc.stats.estimation.strata import KEY, strata

step, ill, site, luck = pl.col("step"), pl.col("ill"), pl.col("site"), pl.col("luck")
symptomatic, threshold = pl.col("symptomatic"), pl.col("threshold")
flagged, audited = pl.col("flagged"), pl.col("audited")
SYMPTOMATIC_WITH_TB, SYMPTOMATIC_WITHOUT = 0.55, 0.25
HAEMOPTYSIS_WITH_TB, HAEMOPTYSIS_WITHOUT = 0.15, 0.04
haemoptysis = pl.col("sign") < pl.when(ill).then(HAEMOPTYSIS_WITH_TB).otherwise(HAEMOPTYSIS_WITHOUT)


@dataclass(frozen=True)
class Selection:
    """Expressions over one row a person. Site 1 has a quarter of the prevalence of site 0."""

    name: str
    audit: pl.Expr | float = 0.1
    tested: pl.Expr = field(default_factory=lambda: flagged | audited)
    clinical: pl.Expr | bool = False
    threshold: Callable[[Cohort], pl.Expr | int] = lambda cohort: cohort.step_for(0.9)
    flagged: pl.Expr = field(default_factory=lambda: step >= threshold)
    records_symptoms: bool = False
    by_id: bool = False
    assumptions: Assumptions = field(default_factory=Assumptions)
    people: int = 12_000
    prevalence: float = 0.1


def _lower_at_site_0(cohort: Cohort) -> pl.Expr:
    return pl.when(site == 0).then(cohort.step_for(0.98)).otherwise(cohort.step_for(0.85))


SELECTIONS = (
    Selection("A uniform audit of 10%"),
    Selection("Audit rate rises with the score", audit=0.02 + 0.2 * (step / threshold) ** 2),
    Selection("30% audit at the high-risk site, 2% at the other", audit=0.3 - 0.28 * site),
    Selection("No audit at the high-risk site", audit=0.2 * site),
    Selection("A lower threshold at the high-risk site", threshold=_lower_at_site_0),
    Selection("30% of the referred give no sample", tested=(flagged | audited) & (luck < 0.7)),
    Selection(
        "Audit, and the symptomatic referred",
        clinical=symptomatic,
        tested=flagged | audited | (symptomatic & (luck < 0.7)),
    ),
    Selection("Only haemoptysis tested below", 0, flagged | haemoptysis, clinical=haemoptysis),
    Selection("The same, with no reason recorded", 0, flagged | haemoptysis),
    Selection(
        "Only the symptomatic tested above",
        tested=(flagged & symptomatic) | audited,
        records_symptoms=True,
    ),
    Selection("The same, with symptoms not recorded", tested=(flagged & symptomatic) | audited),
    Selection(
        "Referral on symptoms or CAD (the algorithm's sensitivity)",
        clinical=symptomatic,
        tested=flagged | audited | symptomatic,
        records_symptoms=True,
        assumptions=Assumptions(algorithm="symptom_or_cad"),
    ),
    Selection("Another product's score decides who is tested", flagged=pl.col("other_read")),
    Selection(
        "Xpert specificity 99.9% at 0.5% prevalence",
        assumptions=Assumptions(xpert_specificity=0.999),
        people=100_000,
        prevalence=0.005,
    ),
    Selection(
        "Audit by ID, and the symptomatic tested with no reason recorded",
        tested=flagged | audited | (symptomatic & (luck < 0.7)),
        by_id=True,
    ),
)


def people(cohort: Cohort, size: int, prevalence: float, rng: np.random.Generator) -> pl.DataFrame:
    sites = rng.integers(0, 2, size)
    has_tb = rng.random(size) < prevalence * np.where(sites == 0, 1.6, 0.4)
    rank, sign, chance, draw, noise = rng.random((5, size))

    def steps(ranks: np.ndarray) -> np.ndarray:
        among = [np.searchsorted(each.cumsum(), ranks) for each in (cohort.cases, cohort.others)]
        return np.where(has_tb, *among)

    return pl.DataFrame(
        {
            "site": sites,
            "ill": has_tb,
            "step": steps(rank),
            # A second product, which ranks half of the X-rays alike and the rest in its own way.
            "other_read": steps(np.where(noise < 0.5, rank, 2 * noise - 1)) >= cohort.step_for(0.9),
            "symptomatic": sign < np.where(has_tb, SYMPTOMATIC_WITH_TB, SYMPTOMATIC_WITHOUT),
            "sign": sign,
            "luck": chance,
            "draw": draw,
            "slip": rng.random(size),
        }
    )


def cells(selection: Selection, cohort: Cohort, everyone: pl.DataFrame) -> pl.DataFrame:
    """The counts that a programme would have, with its sites put into strata."""
    clinical = ~flagged & selection.clinical
    detected = ill | (pl.col("slip") > selection.assumptions.xpert_specificity)
    timeline = (
        everyone.lazy()
        .with_columns(threshold=selection.threshold(cohort))
        .with_columns(flagged=selection.flagged)
        .with_columns(audited=~flagged & ~clinical & (pl.col("draw") < selection.audit))
        .with_columns(
            tested=selection.tested,
            referral=pl.when(audited).then(pl.lit("audit")).when(clinical).then(pl.lit("clinical")),
            symptoms=symptomatic if selection.records_symptoms else pl.lit(None, pl.Boolean),
        )
        .group_by("site", "threshold", "step", "flagged", "referral", "symptoms")
        .agg(
            screened=pl.len(),
            verified=pl.col("tested").sum(),
            confirmed=(pl.col("tested") & detected).sum(),
        )
        .with_columns(month=0, recent=True, **dict.fromkeys(UNRECORDED, 0))
        .with_columns(by_id=selection.by_id)
        .collect()
    )
    return timeline.join(strata(timeline, selection.assumptions), on=KEY)
