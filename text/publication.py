"""A paragraph of methods for a paper, with the programme's own figures."""

from datetime import date

from itsc.schemas.protocol import Algorithm, TracePolicy
from itsc.schemas.recommendation import Interval, Recommendation
from itsc.text.catalogue import Entry
from itsc.text.formats import exact, fill
from itsc.text.language import N_, Plural

_SCREENING = Plural(
    "From {first:long_month} to {last:long_month}, {version} scored the chest X-rays of "
    "{scored:count} people at {count:count} site.",
    "From {first:long_month} to {last:long_month}, {version} scored the chest X-rays of "
    "{scored:count} people at {count:count} sites.",
)
_LEFT_OUT = {
    True: N_(
        "We analysed {analysed:count}, leaving out any children under 15, excluded periods and "
        "months before a shift in scores."
    ),
    False: N_(
        "We analysed {analysed:count}, leaving out any excluded periods and months before a shift "
        "in scores."
    ),
}
_REFERRAL: dict[Algorithm, str] = {
    "cad": N_("People who scored at or above the threshold ({thresholds:or}) were sent for Xpert."),
    "symptom_or_cad": N_(
        "People who had symptoms, or scored at or above the threshold ({thresholds:or}), were "
        "sent for Xpert."
    ),
}
_TRACE: dict[TracePolicy, str] = {
    "confirmed": N_("A trace result counted as TB."),
    "negative": N_("A trace result counted as negative."),
    "unverified": N_("A trace result counted as no result."),
}
_MODEL = N_(
    "To correct for partial verification, results of the untested were imputed from a Bayesian "
    "model of risk by score, fitted to those referred and to any random audit of the rest, with an "
    "allowance for people who gave no sample."
)
_POOLED = N_(
    "Sputum from {pooled:count} people was tested in pools, and members of positive pools were "
    "retested singly. Pools were taken to be {pool_sensitivity:target} as sensitive as single "
    "tests, with uncertainty."
)
_STATED = N_("Xpert was taken to be {specificity:2%} specific.")
_FITTED = N_("The model allowed for Xpert's false positives, at an estimated rate of {rate:2%}.")
_RECENT = N_("As sensitivity had fallen, the estimates rest on the last twelve months.")
_SYMPTOMS = N_("People with symptoms were tested in practice, and so counted as referred.")
_ESTIMATE = N_(
    "With thresholds as they stand today, the model puts sensitivity at {estimate:1%} (95% "
    "interval {low:1%} to {high:1%})."
)
_NO_ESTIMATE = N_("Too few people were tested at random for sensitivity to be estimated.")
_WEIGHTED = N_(
    "Weighting each result by the inverse of its chance of being obtained, with no model and every "
    "Xpert result at face value, gives {estimate:1%} ({low:1%} to {high:1%})."
)


def _methods(
    version: str,
    first: date,
    last: date,
    sites: int,
    scored: int,
    analysed: int,
    thresholds: list[float],
    algorithm: Algorithm,
    trace: TracePolicy,
    specificity: float,
    pooled: int,
    pool_sensitivity: float,
    adults_only: bool,
    advice: Recommendation,
    weighted: Interval | None,
) -> str:
    found = advice.now.sensitivity
    sentences = [
        fill(_SCREENING, first=first, last=last, version=version, scored=scored, count=sites),
        fill(_LEFT_OUT[adults_only], analysed=analysed),
        fill(_REFERRAL[algorithm], thresholds=list(map(exact, thresholds))),
        advice.symptoms_counted and fill(_SYMPTOMS),
        fill(_TRACE[trace]),
        pooled and fill(_POOLED, pooled=pooled, pool_sensitivity=pool_sensitivity),
        fill(_MODEL),
        specificity < 1 and fill(_STATED, specificity=specificity),
        advice.false_positives and fill(_FITTED, rate=advice.false_positives),
        advice.recent_only and fill(_RECENT),
        fill(_NO_ESTIMATE if found.estimate is None else _ESTIMATE, **vars(found)),
        weighted and weighted.estimate is not None and fill(_WEIGHTED, **vars(weighted)),
    ]
    return " ".join(each for each in sentences if isinstance(each, str))


WORDING: dict[str, Entry] = {
    "methods": _methods,
    "flow": N_("Flow of the {count:count} people analysed"),
    "route.referred": N_("Sent for a test"),
    "route.audited": N_("Picked for the audit"),
    "route.neither": N_("Neither"),
}
