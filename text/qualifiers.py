"""What a reason adds about the evidence: its scope, its strength, and what would settle it."""

from itsc.schemas.counts import RECENT_MONTHS
from itsc.schemas.recommendation import AuditPlan, Recommendation
from itsc.text.formats import exact, fill
from itsc.text.language import N_

_SEVERAL = N_(
    "Thresholds of {thresholds:and} are in force, and the figures for {usual:exact} are for all "
    "of them together."
)
_RECENT = N_("Sensitivity has fallen, so only the last {months:count} months count.")
_SYMPTOMS = N_("People are also referred on symptoms, and are counted here.")
_FALSE = N_(
    "These figures take {rate:2%} of Xpert tests on people without TB to be false positives."
)
_BORROWED = N_(
    "These figures also draw on {borrowed:count} people confirmed with TB in regions that use the "
    "same CAD version."
)
_UNLIKE = N_("This region's results are unlike the others', so the figures rest on its own.")
_PROVISIONAL = {
    "change": N_(
        "This advice is provisional: firm evidence would take over a year. Keep the audit going, "
        "and the results of the added tests will refine it."
    ),
    "hold": N_("This advice is provisional: keep the audit going."),
}
_RECHECK = N_("Take a second sputum sample, or a culture, from everyone the audit detects.")
_STUDY = N_(
    "A study would, by testing everyone below the threshold for {study_months:duration}: about "
    "{study_tests:about} people."
)
_AUDIT_OR_STUDY = N_(
    "Auditing {share_needed:0%} of the people below the threshold would, and so would a study that "
    "tests about {study_tests:about} of them over {study_months:duration}."
)


def qualifiers(advice: Recommendation) -> tuple[list[str], list[str]]:
    """The sentences that go before a reason, and those that go after it."""
    before = {
        _SEVERAL: advice.thresholds_in_force,
        _RECENT: advice.recent_only,
        _SYMPTOMS: advice.symptoms_counted,
    }
    after = {
        _BORROWED: advice.borrowed,
        _UNLIKE: advice.borrowed == 0,
        _PROVISIONAL.get(advice.decision, ""): advice.strength == "provisional",
        # A note gives the rate with the figure that it changes.
        _FALSE: advice.false_positives and not (advice.recheck and advice.decision == "collect"),
        _RECHECK: advice.recheck,
    }
    figures = {
        "thresholds": [exact(each) for each in advice.thresholds_in_force],
        "usual": advice.current_threshold,
        "months": RECENT_MONTHS,
        "rate": advice.false_positives,
        "borrowed": advice.borrowed,
    }
    first, last = ([fill(s, **figures) for s in each if each[s]] for each in (before, after))
    return first, last


def sooner(plan: AuditPlan, *, borrowing: bool) -> list[str]:
    """In brief, what would speed a slow audit. The audit plan says the rest."""
    gain, sentences = plan.if_pooled, []
    if gain and gain.months:
        sentence = N_("In pools, those cartridges would settle it in {months:duration}.")
        if not plan.settles:
            sentence = N_("That will not settle it, but pools would, in {months:duration}.")
        return [fill(sentence, months=gain.months)]
    if not plan.settles and not borrowing:
        sentence = {
            None: N_("That will not settle it; combining results with other regions could."),
            1.0: N_("That will not settle it; testing everyone would."),
        }.get(plan.share_needed, N_("That will not settle it; auditing {share:0%} would."))
        sentences.append(fill(sentence, share=plan.share_needed))
    if gain:
        sentences.append(fill(N_("Pools would be {speed:decimal} times as fast."), **vars(gain)))
    return sentences


def unsettled(plan: AuditPlan) -> list[str]:
    """What would settle a question that this audit cannot. Nothing, if it can."""
    if plan.settles:
        return []
    sentences = [N_("An audit of this size will not settle the question within two years.")]
    if plan.share_needed is None:
        sentences.append(N_("Nor would testing everyone here."))
    else:
        sentences.append(_STUDY if plan.share_needed == 1 else _AUDIT_OR_STUDY)
    sentences.append(N_("Results can also be combined with regions that use the same software."))
    return [fill(each, **vars(plan)) for each in sentences]
