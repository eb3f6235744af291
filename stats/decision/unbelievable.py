"""What is left of the figures and the advice when the counts cannot be believed."""

import polars as pl

from itsc.schemas.doubts import OF_THE_UNFLAGGED, Doubt
from itsc.schemas.recommendation import Forecast, Recommendation
from itsc.schemas.settings import Settings

_ALWAYS = "^(algorithm_)?(sensitivity|specificity|npv|auc|psi|youden|geometric_mean|with_tb).*$"
_OF_THE_FLAGGED = "^(ppv|nnt).*$"


def fix_data(doubts: tuple[Doubt, ...], settings: Settings, threshold: float) -> Recommendation:
    now = Forecast.unknown(threshold)
    return Recommendation(
        "fix_data", "implausible", settings.goal, settings.limits, now, doubts=doubts
    )


def withheld(table: pl.DataFrame, doubts: tuple[Doubt, ...], highest: float) -> pl.DataFrame:
    """Indicators or a summary, without what the doubts touch. `highest` is a threshold in force."""
    causes = {doubt.cause for doubt in doubts}
    everyone_is_there = not causes & {*OF_THE_UNFLAGGED, "unread_scores", "store_rebuilt"}
    results_hold = "threshold" in table and causes <= OF_THE_UNFLAGGED
    kept = {
        _ALWAYS: pl.lit(False),
        _OF_THE_FLAGGED: pl.col("threshold") >= highest if results_hold else pl.lit(False),
        "^algorithm_(ppv|nnt).*$": pl.lit(False),
        "^(algorithm_)?tests_saved.*$": pl.lit(everyone_is_there),
    }
    return table.with_columns(
        *(pl.when(holds).then(pl.col(names)).name.keep() for names, holds in kept.items()),
        basis=pl.lit("extrapolated"),
        note=pl.lit("notes.fix_data"),
    )
