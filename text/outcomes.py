"""Where people with TB are lost, what has changed, and what a change of threshold did."""

from itsc.schemas.counts import EVERYONE
from itsc.schemas.outcomes import Effect, Loss, Losses, Standing
from itsc.schemas.recommendation import Decision
from itsc.text.catalogue import Entry
from itsc.text.formats import exact, fill, listed, percent
from itsc.text.language import N_, Plural
from itsc.text.names import group_name

_LARGEST: dict[Loss | None, str] = {
    "not_referred": N_("The largest loss is below the threshold."),
    "no_sputum": N_("The largest loss is among people who give no sputum."),
    "no_result": N_("The largest loss is among people who are referred and get no valid result."),
    "not_treated": N_("The largest loss is among people who are confirmed and not treated."),
    None: N_("Without an audit, it is not known which loss is the largest."),
}
_ADVICE: dict[Decision, str] = {
    "hold": N_("The advice is new: it was to keep the threshold."),
    "change": N_("The advice is new: it was to move to {recommended_threshold:exact}."),
    "collect": N_("The advice is new: it was to wait for more evidence."),
    "conflict": N_("The advice is new: it was to choose between the goal and the limits."),
    "fix_data": N_("The advice is new: it was to fix the data."),
}


def largest_loss(losses: Losses) -> str:
    return fill(_LARGEST[losses.largest])


def since_then(then: Standing | None, now: Standing, minimum: int) -> list[str]:
    """A handful of newcomers is not counted out, since one of them might be recognised."""
    if then is None:
        return [fill(N_("This version is new since then."))]
    screened, confirmed = now.screened - then.screened, now.confirmed - then.confirmed
    if screened < 0 or confirmed < 0:
        counts = N_("Corrections have lowered the totals.")
    elif screened >= max(minimum, 1):
        counts = N_(
            "People screened since: {screened:count}. TB confirmed since: {confirmed:count}."
        )
    else:
        counts = N_("Few more people have been screened, or none.")
    lines = [fill(counts, screened=screened, confirmed=confirmed)]
    if then.threshold != now.threshold:
        moved = N_("The threshold has moved from {then:exact} to {now:exact}.")
        lines.append(fill(moved, then=then.threshold, now=now.threshold))
    if then.sensitivity is not None and now.sensitivity is not None:
        share = N_(
            "The share of people with TB sent for a test was {then:0%}, and is now {now:0%}."
        )
        if percent(then.sensitivity) == percent(now.sensitivity):
            share = N_("The share of people with TB sent for a test is still {now:0%}.")
        lines.append(fill(share, then=then.sensitivity, now=now.sensitivity))
    same = (then.decision, then.recommended_threshold) == (now.decision, now.recommended_threshold)
    advice = N_("The advice is the same.") if same else _ADVICE[then.decision]
    return [*lines, fill(advice, **vars(then))]


def describe_effect(effect: Effect) -> str:
    figures = vars(effect) | {
        "before": listed(list(map(exact, effect.before))),
        "group": group_name(effect.subgroup, effect.level),
        "people": abs(effect.referred),
        "tests": abs(effect.forecast_tests or 0),
    }
    sentences = [
        N_("{start:day}: from {before} to {after:exact}.")
        if effect.subgroup == EVERYONE
        else N_("{start:day}, {group}: from {before} to {after:exact}."),
        N_("Each month, {people:rough} more people were referred.")
        if effect.referred > 0
        else N_("Each month, {people:rough} fewer people were referred."),
    ]
    if effect.confirmed is not None:
        sentences.append(
            N_(
                "Those added used {cartridges:rough} cartridges, and TB was confirmed in "
                "{confirmed:rough}."
            )
        )
    else:
        sentences.append(N_("Only the audit can show the TB among them."))
    if effect.forecast_found and effect.forecast_found.estimate is not None:
        figures["cases"] = abs(effect.forecast_found.estimate)
        sentences.append(
            N_(
                "The forecast was {tests:rough} more tests and {cases:rough} more people with "
                "TB referred."
            )
            if effect.referred > 0
            else N_(
                "The forecast was {tests:rough} fewer tests and {cases:rough} more people with "
                "TB missed."
            )
        )
    else:
        sentences.append(N_("There was no forecast for this threshold."))
    return " ".join(fill(sentence, **figures) for sentence in sentences)


WORDING: dict[str, Entry] = {
    "confirmed": N_("People with TB confirmed"),
    "of_all_with_tb": N_("These are shares of all the people screened who have TB. {largest}"),
    "loss.confirmed": N_("Confirmed"),
    "loss.treated": N_("Confirmed and treated"),
    "loss.not_referred": N_("Below the threshold"),
    "loss.no_sputum": N_("No sputum"),
    "loss.no_result": N_("No valid result"),
    "loss.not_treated": N_("Confirmed, not treated"),
    "losses_assume": N_(
        "People with no result are taken to have TB as often as those with a result and a like "
        "score. The few whom the audit finds count as below the threshold."
    ),
    "last_report": N_("The last report was on {day:day}."),
    "of_version": N_("{version}: {news}"),
    "alerts_since": Plural("{count:count} alert was raised.", "{count:count} alerts were raised."),
    "how_counted": N_(
        "This counts the people whose scores lie between the two thresholds. The latest results "
        "may still be to come."
    ),
}
