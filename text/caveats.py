"""Notes on a decision: what could overturn it, and whom it serves badly."""

from collections.abc import Callable

from itsc.schemas.recommendation import Drift, Interval, Recommendation, Shortfall
from itsc.text.advice import effect
from itsc.text.catalogue import Entry
from itsc.text.formats import exact, fill, listed, span
from itsc.text.language import N_, Plural
from itsc.text.names import group_name, level_name, likely_share


def _otherwise(opening: str) -> Callable[..., str]:
    """A note that another reading of Xpert's results would lead to another decision."""

    def note(advice: Recommendation) -> str:
        outcome = {
            "change": N_("On that reading screening {does}, and the advice would be {to:exact}."),
            "conflict": N_(
                "On that reading screening {does}, and the goal and the limits would conflict."
            ),
        }.get(
            advice.decision, N_("On that reading screening {does}, and the threshold would stay.")
        )
        sentences = (
            fill(opening),
            fill(outcome, does=effect(advice.goal, advice.now), to=advice.recommended_threshold),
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


_IF_RATIONED = N_(
    "If the sickest are tested first, sensitivity reads too high, so no raise is recommended. "
    "Offer a test to everyone who is referred, and record those who cannot give sputum."
)


def _low_follow_through(who: str, share: float) -> str:
    facts = {
        "referred": N_(
            "Follow-through is low: {share:0%} of the people sent for a test have no result."
        ),
        "audited": N_(
            "Follow-through is low: {share:0%} of the people picked for the audit have no result."
        ),
    }
    return f"{fill(facts[who], share=share)} {fill(_IF_RATIONED)}"


def _rationing(who: str, share: float, against: float) -> str:
    facts = {
        "lower_scores": N_(
            "Of the people flagged, {against:0%} of those with the highest scores have a result, "
            "but only {share:0%} of the rest."
        ),
        "no_symptoms": N_(
            "Of the people sent for a test, {against:0%} of those with symptoms have a result, but "
            "only {share:0%} of those without."
        ),
        "referred": N_(
            "Of the people picked for the audit, {against:0%} have a result, but only {share:0%} "
            "of those referred."
        ),
    }
    return f"{fill(facts[who], share=share, against=against)} {fill(_IF_RATIONED)}"


def _false_positives(face_value: Interval, corrected: Interval, rate: float) -> str:
    sentence = N_(
        "The answer turns on Xpert's false positives. If everyone it detects has TB, screening "
        "sends {face_value} of people with TB for a test. If its detections at the lowest scores "
        "are false, as {rate:2%} of tests on people without TB would be, it sends {corrected}."
    )
    found = {"face_value": likely_share(face_value), "corrected": likely_share(corrected)}
    return fill(sentence, rate=rate, **found)


def _other_threshold_in_use(recorded: float, sites: list[str], low: float, high: float) -> str:
    sentence = N_(
        "Who was tested contradicts the recorded threshold of {recorded:exact} at {sites:and}: "
        "testing there starts at a score of {used}. Check the devices, and record any change with "
        "`itsc apply`."
    )
    used = fill(N_("about {score:exact}"), score=low) if low == high else span(low, high, exact)
    return fill(sentence, recorded=recorded, sites=list(map(level_name, sites)), used=used)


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
                "changed, and have the data officer record the cause. Until then no raise is "
                "recommended."
            )
        )
    figures = vars(drift) | {"sites": list(map(level_name, drift.sites))}
    return " ".join(fill(each, **figures, points=abs(drift.shift) * 100) for each in sentences)


WORDING: dict[str, Entry] = {
    "if_trace_negative": _otherwise(
        N_("The decision would be different if trace results did not count as TB.")
    ),
    "if_trace_confirmed": _otherwise(
        N_("The decision would be different if trace results counted as TB.")
    ),
    "if_default_specificity": _otherwise(
        N_("The decision would be different if Xpert's specificity were not stated.")
    ),
    "false_positives": _false_positives,
    "lost_to_dilution": N_(
        "Pools miss about {share:1%} of people with TB after screening has referred them. "
        "Sensitivity is given before that loss. `itsc plan pooling` shows how to win it back."
    ),
    "retests_owed": N_(
        "About {pools:count} positive pools lack the retests that would show who has TB. Those "
        "people may be untreated, and the figures are less sure. `itsc lists` names them."
    ),
    "specificity_unused": N_(
        "The specificity on record for Xpert is a single test's, and the audit is pooled, so the "
        "decision judges false positives from the results instead."
    ),
    "rationing": _rationing,
    "stock_out": N_(
        "Testing fell away at {sites:and}, first in {since:long_month}: only {share:0%} of the "
        "people referred in the months affected have a result. If cartridges ran out, have the "
        "data officer exclude those dates. Until then a raise may be held back."
    ),
    "referred_on_symptoms": N_(
        "People below the threshold are being referred on symptoms: {share:0%} of those with "
        "symptoms have a result. If that is the programme's rule, have the data officer record "
        "it, so that the people it finds are counted."
    ),
    "files_refused": Plural(
        "{count:count} file was refused, and none of its rows are counted. The data officer can "
        "see why.",
        "{count:count} files were refused, and none of their rows are counted. The data officer "
        "can see why.",
    ),
    "saves_queried": Plural(
        "{count:count} file was saved again without many of its rows. They still count until the "
        "data officer says what was meant.",
        "{count:count} files were saved again without many of their rows. They still count until "
        "the data officer says what was meant.",
    ),
    "groups_fall_short": _groups_fall_short,
    "low_follow_through": _low_follow_through,
    "other_threshold_in_use": _other_threshold_in_use,
}
