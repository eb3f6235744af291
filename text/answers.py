"""What the planning and evaluation methods find, and what their figures assume."""

from itsc.text.catalogue import Entry
from itsc.text.formats import fill
from itsc.text.language import N_


def _auc(
    first_score: str,
    first_auc: float,
    score: str,
    auc: float,
    z: float | None,
    p_value: float | None,
) -> str:
    areas = {"first": first_score, "first_auc": first_auc, "second": score, "auc": auc}
    if p_value is None:
        return fill(N_("AUC is {first_auc:6f} for {first} and {auc:6f} for {second}."), **areas)
    sentence = N_(
        "AUC is {first_auc:6f} for {first} and {auc:6f} for {second} (paired DeLong z = {z:3f}, p "
        "{relation} {p:exact})."
    )
    relation, p = ("<", 0.0001) if p_value < 0.0001 else ("=", float(f"{p_value:.2g}"))
    return fill(sentence, **areas, z=z, relation=relation, p=p)


def _who(
    score: str,
    who_specificity: float,
    who_specificity_low: float,
    who_specificity_high: float,
    meets_who: bool,
    meets_who_one_step: bool,
    meets_who_two_step: bool,
) -> str:
    verdict = N_("That falls short of WHO's 2025 minimum of 60% for the first of two steps.")
    if meets_who_one_step:
        verdict = N_("That meets WHO's 2025 minimum of 80% for screening in one step.")
    elif meets_who_two_step:
        verdict = N_(
            "That meets WHO's 2025 minimum of 60% for the first of two steps, but not that of 80% "
            "for screening in one step."
        )
    sentences = (
        N_(
            "At 90% sensitivity, {score} has a specificity of {who_specificity:1%} "
            "({who_specificity_low:1%} to {who_specificity_high:1%})."
        ),
        verdict,
        N_("It meets the 2014 minimum of 70%.")
        if meets_who
        else N_("It falls short of the 2014 minimum of 70%."),
    )
    figures = {
        "score": score,
        "who_specificity": who_specificity,
        "who_specificity_low": who_specificity_low,
        "who_specificity_high": who_specificity_high,
    }
    return " ".join(fill(each, **figures) for each in sentences)


WORDING: dict[str, Entry] = {
    # Comparing.
    "auc": _auc,
    "matched": N_(
        "A threshold of {threshold:exact} on {score} finds {sensitivity:1%} of cases and saves "
        "{tests_saved:1%} of tests, against {first_sensitivity:1%} and {first_tests_saved:1%} for "
        "{first_threshold:exact} on {first_score}."
    ),
    "who": _who,
    # Evaluating.
    "chosen": N_(
        "Threshold {threshold:exact} finds {apparent_sensitivity:1%} of the {confirmed:count} "
        "cases here. In new people expect {sensitivity:1%} ({sensitivity_low:1%} to "
        "{sensitivity_high:1%})."
    ),
    "other_choices": N_(
        "Another study of this size could pick from {threshold_low:exact} to "
        "{threshold_high:exact}."
    ),
    "case_control": N_(
        "A case-control sample cannot tell PPV, NPV, NNT or tests saved. Give a prevalence for "
        "those."
    ),
    "own_prevalence": N_(
        "PPV, NPV, NNT and tests saved hold where {prevalence:1%} have TB, as in this sample. For "
        "a case-control sample, give the prevalence."
    ),
    "risk": N_(
        "Where {prevalence:1%} have TB, the smoothed risk runs from {lowest:2%} at the lowest "
        "scores to {highest:1%} at the highest."
    ),
    "peak.psi": N_("The index peaks at {psi:3f}, at threshold {threshold:exact}."),
    "peak.youden": N_("Youden's index peaks at {youden:3f}, at threshold {threshold:exact}."),
    "peak.geometric_mean": N_(
        "Geometric mean peaks at {geometric_mean:3f}, at threshold {threshold:exact}."
    ),
    "adjusted": N_(
        "Sensitivity reads {observed:1%}. Adjusted, it is {adjusted:1%} ({adjusted_low:1%} to "
        "{adjusted_high:1%})."
    ),
    "prior_contradicted": N_(
        "These counts contradict the prior on Xpert's specificity. Widen or move it."
    ),
    "counts": N_("The counts are TP {tp:count}, FN {fn:count}, FP {fp:count} and TN {tn:count}."),
    "stand_ins": N_("Some people lack an Xpert or culture result. Others like them stand in."),
    "needs_cultures": N_(
        "This adjustment needs an Xpert result for everyone, flagged or not, and a culture for "
        "everyone negative on Xpert. At one of those stages only {followed:0%} have a result, "
        "where {least:0%} is the least that will do. For routine data, set specificity under "
        "[xpert] in programme.toml instead."
    ),
    # Planning.
    "each_row": N_("Each row is for {population:count} people of its group."),
    "ranges_only": N_(
        "Low scores have no random results, so what depends on them is only a range."
    ),
    "cheapest": N_(
        "Testing everyone costs {everyone:count}. Ruling out below {rule_out:exact} is cheapest, "
        "at {cost:count}, and finds {sensitivity:0%} of the cases."
    ),
    "none_cheaper": N_(
        "Testing everyone costs {everyone:count}. At these prices no rule-out threshold is cheaper."
    ),
    "comparator": N_("The geometric mean picks {threshold:exact}, whatever the prevalence."),
    "audit_needs_everyone": N_(
        "The files leave out people below the threshold. Export every X-ray first."
    ),
    "nobody_to_audit": N_(
        "Nobody scores below the threshold in force, so there is nobody to audit."
    ),
    "symptoms_too": N_(
        "People with symptoms are tested whatever their score, and count as flagged here."
    ),
}
