"""Notes on a decision: what could overturn it, and whom it serves badly."""

from collections.abc import Callable

from itsc.schemas.recommendation import Drift, Recommendation, Shortfall
from itsc.text.advice import effect
from itsc.text.catalogue import Entry
from itsc.text.formats import exact, fill, listed, span
from itsc.text.language import N_
from itsc.text.names import group_name


def _otherwise(opening: str) -> Callable[..., str]:
    """A note that another reading of Xpert's results would lead to another decision."""

    def note(specificity: float, advice: Recommendation) -> str:
        outcome = {
            "change": N_("On that reading screening {does}, and the advice would be {to:exact}."),
            "conflict": N_(
                "On that reading screening {does}, and the goal and the limits would conflict."
            ),
        }.get(
            advice.decision, N_("On that reading screening {does}, and the threshold would stay.")
        )
        sentences = (
            fill(opening, specificity=specificity),
            fill(outcome, does=effect(advice.goal, advice.now), to=advice.recommended_threshold),
            fill(N_("The setting is under [xpert].")),
        )
        return " ".join(sentences)

    return note


def _groups_fall_short(groups: list[Shortfall], goal: float | None, minimum: float | None) -> str:
    names = [
        fill(
            N_("{group} ({found:0%} at best)")
            if each.sensitivity.estimate is None
            else N_("{group} ({found:0%})"),
            group=group_name(each.subgroup, each.level),
            found=each.at_best,
        )
        for each in groups
    ]
    sentence = N_("Sensitivity falls clearly short of the minimum of {aim:target} for {groups}.")
    if goal:
        sentence = N_("Sensitivity falls clearly short of the goal of {aim:target} for {groups}.")
    return fill(sentence, aim=goal or minimum or 0, groups=listed(names, most=3))


def _low_follow_through(who: str, share: float) -> str:
    facts = {
        "referred": N_(
            "Follow-through is low: {share:0%} of the people lately sent for a test have no result."
        ),
        "audited": N_(
            "Follow-through is low: {share:0%} of the people lately picked for the audit have no "
            "result."
        ),
    }
    consequence = N_(
        "If the sickest are tested first, sensitivity reads too high, so no raise is recommended. "
        "A stock-out can be left out under [[exclude]]."
    )
    return f"{fill(facts[who], share=share)} {fill(consequence)}"


def _other_threshold_in_use(recorded: float, sites: list[str], low: float, high: float) -> str:
    sentence = N_(
        "Who was tested contradicts the recorded threshold of {recorded:exact} at {sites:and}: "
        "testing there starts at a score of {used}. Check the devices, and record any change with "
        "`itsc apply`."
    )
    used = fill(N_("about {score:exact}"), score=low) if low == high else span(low, high, exact)
    return fill(sentence, recorded=recorded, sites=sites, used=used)


def describe_drift(drift: Drift) -> str:
    openings = {
        (True, True): N_("Scores at {sites:and} have been higher since {since:long_month}:"),
        (True, False): N_("Scores at {sites:and} have been lower since {since:long_month}:"),
        (False, True): N_("Scores across the programme have been higher since {since:long_month}:"),
        (False, False): N_("Scores across the programme have been lower since {since:long_month}:"),
    }
    sentences = [
        openings[bool(drift.sites), drift.shift > 0],
        N_(
            "the share of people that a threshold flags has moved by up to {points:count} points. "
            "Data from before then no longer counts toward the decision."
        ),
    ]
    if not drift.explained:
        sentences.append(
            N_(
                "Ask whether the CAD software, the X-ray equipment or the people screened have "
                "changed. Declare a new version under [[cad]]; for any other cause, write "
                "drift_explained = [{since}] under [calibration]. Until then no raise is "
                "recommended."
            )
        )
    return " ".join(fill(each, **vars(drift), points=abs(drift.shift) * 100) for each in sentences)


WORDING: dict[str, Entry] = {
    "if_trace_negative": _otherwise(
        N_("The decision would be different if trace results did not count as TB.")
    ),
    "if_trace_confirmed": _otherwise(
        N_("The decision would be different if trace results counted as TB.")
    ),
    "if_specificity": _otherwise(
        N_("The decision would be different if Xpert's specificity were {specificity:target}.")
    ),
    "groups_fall_short": _groups_fall_short,
    "low_follow_through": _low_follow_through,
    "other_threshold_in_use": _other_threshold_in_use,
}
