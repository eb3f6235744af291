"""The yardstick for speed: an analyst's script in pandas and scikit-learn.

It draws one ROC curve with exact limits for everyone and for each subgroup level. It checks
nothing, keeps nothing, reports nothing, and takes the tested for the whole population.

    python benchmarks/baseline.py STUDY.csv
    python benchmarks/baseline.py PROGRAMME_FOLDER
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats
from sklearn import metrics


def stack(inbox: Path, prefix: str) -> pd.DataFrame:
    paths = sorted(inbox.glob(f"{prefix}_*.csv"))
    return pd.concat([pd.read_csv(path, dtype={"person_id": str}) for path in paths])


def tested_people(inbox: Path) -> pd.DataFrame:
    runs = stack(inbox, "xpert")
    valid = runs[runs["result"] != "ERROR"].drop_duplicates("person_id", keep="last")
    table = stack(inbox, "cad").drop_duplicates("person_id").merge(valid, on="person_id")
    table["age_band"] = pd.cut(table["age"], [-1, 14, 24, 59, 150])
    table["xpert"] = table["result"].str.startswith("MTB DETECTED")
    return table


def describe(table: pd.DataFrame) -> None:
    alarms, hits, _ = metrics.roc_curve(table["xpert"], table["score"], drop_intermediate=False)
    cases = table["xpert"].sum()
    caught = np.rint(hits * cases)
    lows = stats.beta.ppf(0.025, caught, cases + 1 - caught)
    highs = stats.beta.ppf(0.975, caught + 1, cases - caught)
    print(metrics.auc(alarms, hits), np.nanmax(lows), np.nanmin(highs))


if __name__ == "__main__":
    source = Path(sys.argv[1])
    everyone = tested_people(source / "inbox") if source.is_dir() else pd.read_csv(source)
    describe(everyone)
    for column in ("sex", "age_band", "prior_tb", "site"):
        for _, part in everyone.groupby(column):
            describe(part)
