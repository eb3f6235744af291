"""The alert that advises a change of threshold, with what to type and what to ask the vendor."""

import shlex

from itsc.schemas.counts import EVERYONE
from itsc.schemas.recommendation import Recommendation
from itsc.schemas.settings import Costs
from itsc.text.advice import action, reason
from itsc.text.catalogue import Entry
from itsc.text.consequences import as_paragraphs, as_plain_text, consequences
from itsc.text.formats import fill
from itsc.text.language import N_, Plural

_BODY = N_(
    "{advice}\n\n"
    "itsc changes nothing on the devices. Once the vendor has, record it from the programme's "
    "folder, with the day it took effect:\n\n"
    "{commands:lines}\n\n"
    "A request to send to the CAD vendor:\n\n    Subject: Threshold change for "
    "{programme}\n    On our devices that run {product} {version}, please change the "
    "threshold:\n"
    "{moves:lines}\n    A score at or above the threshold should be flagged. Please tell us "
    "the day\n    on which the change takes effect at each site."
)


def change_text(advice: Recommendation, costs: Costs | None) -> str:
    """One recommendation as plain text, with what it costs and gains each month."""
    panels = as_paragraphs(consequences(advice, costs))
    return as_plain_text([[action(advice)], [reason(advice)], *panels])


def _title(product: str, version: str, news: list[Recommendation]) -> str:
    sentence = Plural(
        "{product} {version}: change the threshold {move}",
        "{product} {version}: change {count:count} thresholds",
    )
    return fill(sentence, product=product, version=version, move=_move(news[0]), count=len(news))


def _body(
    programme: str, product: str, version: str, news: list[Recommendation], costs: Costs | None
) -> str:
    return fill(
        _BODY,
        programme=programme,
        product=product,
        version=version,
        advice="\n\n".join(change_text(advice, costs) for advice in news),
        commands=[f"    {_command(product, version, advice)}" for advice in news],
        moves=[f"    - {_move(advice)}" for advice in news],
    )


def _move(advice: Recommendation) -> str:
    sentence = N_("from {now:exact} to {then:exact} where {subgroup} is {level}")
    if advice.thresholds_in_force:
        sentence = N_("to {then:exact} for everyone, at every site")
    elif advice.subgroup == EVERYONE:
        sentence = N_("from {now:exact} to {then:exact}")
    return fill(
        sentence,
        now=advice.current_threshold,
        then=advice.recommended_threshold,
        subgroup=advice.subgroup,
        level=advice.level,
    )


def _command(product: str, version: str, advice: Recommendation) -> str:
    words = ["itsc", "apply", ".", "--threshold", f"{advice.recommended_threshold:g}"]
    words += ["--from", "YYYY-MM-DD", "--product", product, "--version", version]
    if advice.subgroup != EVERYONE:
        words += ["--group", f"{advice.subgroup}={advice.level}"]
    return shlex.join(words)


WORDING: dict[str, Entry] = {
    "alert.title": _title,
    "alert.body": _body,
}
