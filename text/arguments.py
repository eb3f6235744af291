"""What can be wrong with a command's or a function's arguments."""

from itsc.text.catalogue import Entry
from itsc.text.formats import fill
from itsc.text.language import N_

_RULES = {
    "gt": N_("{name} must be above {bound:exact}, not {given:setting}."),
    "ge": N_("{name} must be at least {bound:exact}, not {given:setting}."),
    "lt": N_("{name} must be below {bound:exact}, not {given:setting}."),
    "le": N_("{name} must be at most {bound:exact}, not {given:setting}."),
}


def _out_of_range(name: str, rule: str, bound: float, given: float) -> str:
    if given == 0 and 0 < bound < 1e-6:
        rule, bound = "gt", 0
    sentence = fill(_RULES[rule], name=_label(name), bound=bound, given=given)
    if 1 < given < 100 * bound <= 100:
        hint = N_("For {given:setting}%, write {meant:setting}.")
        return f"{sentence} {fill(hint, given=given, meant=given / 100)}"
    return sentence


def _wrong_kind(name: str, kind: str, cause: str) -> str:
    sentence = N_("{name}: {cause}.")
    if kind.startswith("int_"):
        sentence = N_("{name} must be a whole number.")
    elif kind.startswith(("float_", "finite_")):
        sentence = N_("{name} must be a number.")
    return fill(sentence, name=_label(name), cause=cause)


def _label(name: str) -> str:
    return name.replace("_", " ").capitalize()


WORDING: dict[str, Entry] = {
    "out_of_range": _out_of_range,
    "wrong_kind": _wrong_kind,
    "not_a_day": N_("Write the date as year-month-day, such as 2026-03-14."),
    "no_chart": N_("This answer has no chart."),
    "chart_format": N_("End the chart's file name in {endings:or}."),
    "one_score": N_("Name two different score columns to compare."),
    "two_matches": N_("Match the scores at a sensitivity or at a threshold, not at both."),
    "no_subgroup": N_("Name at least one subgroup column to compare by."),
    "no_prevalence": N_("Give a prevalence, or data to take it from."),
    "data_and_accuracy": N_("Give data, or a sensitivity and specificity, but not both."),
    "precision_or_cases": N_(
        "Give either the precision wanted, such as 0.05, or the number of cases."
    ),
    "audit_overdetermined": N_(
        "Give at most two of budget, precision and months: they settle the third."
    ),
    "rules_crossed": N_("The rule-out threshold cannot lie above the rule-in threshold."),
    "no_effect": N_("The effect must not be zero."),
    "power_under_alpha": N_("Power must exceed alpha. The usual figures are 0.8 and 0.05."),
    "covariance": N_(
        "These specificities allow a covariance from {low:setting} to {high:setting}."
    ),
    "prior_sd": N_("With this mean, the prior's sd must lie from 0.000001 to {widest:setting}."),
    "folder_or_counts": N_(
        "Give either a programme's folder or the four counts: TP, FN, FP and TN."
    ),
    "one_kind_of_count": N_("The counts need some people with TB, and some without."),
    "too_many_decisions": N_("Rounds times repeats may be at most {limit:count}."),
}
