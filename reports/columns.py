"""How each column's values are written, on a page and in Excel."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from itsc.text import formats
from itsc.text.names import level_name, state_name


@dataclass(frozen=True)
class Style:
    write: Callable[[Any], str]
    excel: str
    numeric: bool = True


_TEXT = Style(lambda value: formats.printable(str(value)), "General", numeric=False)
_COLUMNS_BY_STYLE = {
    Style(formats.day, "d mmm yyyy", numeric=False): "as_of from to raised_on data_cut_off",
    Style(state_name, "General", numeric=False): "decision strength status",
    Style(lambda site: formats.printable(level_name(site)), "General", numeric=False): "site",
    Style(formats.month, "mmm yyyy", numeric=False): "month latest_month",
    Style(formats.count, "#,##0"): (
        "screened flagged tested verified confirmed pending cartridges flagged_tested "
        "flagged_verified flagged_confirmed flagged_cartridges flagged_untested audit_tested "
        "audit_verified audit_confirmed audit_cartridges other_tested other_verified "
        "other_confirmed other_cartridges rif_known rif_resistant cost cost_per_case population"
        " false_positives true_negatives tests instruments total_cost false_positive_cost read "
        "no_sputum kept repeated set_aside rows every tests_per_month samples_per_month pooled "
        "pool_cartridges unresolved presumptive sample_given clinically_diagnosed treated "
        "confirmed_treated tests_today planned_tests planned_audit_tests pool_size tests_limit "
        "expected_use order order_afterwards order_in_all cost_today planned_cost order_cost"
    ),
    Style(formats.rough, "#,##0.0"): (
        "cases_found cases_missed audit_gain missed_today planned_missed missed_in_all"
    ),
    Style(formats.exact, "General"): (
        "threshold current_threshold recommended_threshold planned_threshold start stop"
    ),
    Style(formats.FORMATS["1%"], "0.0%"): (
        "flagged_share follow_through positivity rif_share sensitivity specificity ppv tests_saved"
    ),
    Style(formats.FORMATS["2%"], "0.00%"): "npv",
    Style(formats.decimal, "#,##0.0"): "nns nnt with_tb",
    Style(formats.FORMATS["3f"], "0.000"): "psi youden geometric_mean auc",
}
_STYLES = {name: style for style, names in _COLUMNS_BY_STYLE.items() for name in names.split()}


def style_of(name: str) -> Style:
    stem = name.removeprefix("algorithm_").removeprefix("presumptive_")
    stem = stem.removesuffix("_low").removesuffix("_high")
    return _STYLES.get(stem, _TEXT)
