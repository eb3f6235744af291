"""The risk profile. It is apart from the other methods, as it alone needs scipy.optimize."""

from typing import Unpack

import polars as pl

from itsc._answer import Answer
from itsc._arguments import Data, DataOptions, Prevalence, checked
from itsc.schemas.messages import Message
from itsc.stats.evaluation.risk_profile import calibration, risk_profile
from itsc.tasks.study.cohort import DataSource, read_cohort


@checked
def evaluate_risk(
    data: Data, *, prevalence: Prevalence = None, **source: Unpack[DataOptions]
) -> Answer:
    """Risk, PPV and 1 - NPV by score percentile: smooth, isotonic, binned and observed.

    Where everyone was tested, `details["calibration"]` sets the smooth curve against the data.
    """
    cohort = read_cohort(DataSource(data, **source))
    distribution = cohort.distribution()
    table, details = risk_profile(distribution, prevalence), {}
    if cohort.measured:
        details["calibration"] = calibration(distribution)
    else:
        table = table.filter(pl.col("method") != "observed")
    lowest, highest = table.filter(method="smooth")["risk"][[0, -1]]
    prevalence = prevalence or distribution.prevalence
    return Answer(
        table,
        [Message("answers.risk", prevalence=prevalence, lowest=lowest, highest=highest)],
        cohort.notes,
        details,
        lambda draw: draw.risk(table, details.get("calibration")),
    )
