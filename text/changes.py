"""The alert that advises a change of threshold, with what to type and what to ask the vendor."""

from itsc.schemas.counts import EVERYONE
from itsc.schemas.recommendation import Instruction, Recommendation, Supply
from itsc.schemas.settings import Costs
from itsc.text.advice import action, reason
from itsc.text.catalogue import Entry
from itsc.text.consequences import as_paragraphs, as_plain_text, consequences
from itsc.text.formats import fill, typed
from itsc.text.language import N_, Plural
from itsc.text.plan import audit_steps, moves, order_steps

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


def change_text(advice: Recommendation, costs: Costs | None, *, shared: bool = False) -> str:
    """One recommendation as plain text, with what it costs and gains each month."""
    panels = as_paragraphs(consequences(advice, costs, shared=shared))
    return as_plain_text([[action(advice)], [reason(advice)], *panels])


def _title(
    product: str, version: str, news: list[Recommendation], whole: Recommendation | None = None
) -> str:
    sentence = Plural(
        "{product} {version}: change the threshold {move}",
        "{product} {version}: change {count:count} thresholds",
    )
    told = [whole] if whole else news
    if whole and whole.by_group and whole.new_threshold is not None:
        sentence = Plural(
            "{product} {version}: change the threshold to {then:exact}, with one exception",
            "{product} {version}: change the threshold to {then:exact}, with {count:count} "
            "exceptions",
        )
        figures = {"then": whole.new_threshold, "count": len(whole.instructions) - 1}
        return fill(sentence, product=product, version=version, **figures)
    asked = [move for advice in told for move in moves(advice)]
    return fill(sentence, product=product, version=version, move=asked[0], count=len(asked))


def _body(
    programme: str,
    product: str,
    version: str,
    news: list[Recommendation],
    costs: Costs | None,
    whole: Recommendation | None = None,
    supply: Supply | None = None,
) -> str:
    """`whole` is everyone's recommendation, with the plan. Older stored alerts have only `news`."""
    told = [whole] if whole else news
    shared = bool(supply and supply.versions > 1)
    steps = order_steps(supply) if supply else []
    if whole and whole.plan and whole.plan.audit:
        steps = [*audit_steps(whole.plan.audit, whole), *steps]
    paragraphs = [change_text(advice, costs, shared=shared) for advice in told]
    return fill(
        _BODY,
        programme=programme,
        product=product,
        version=version,
        advice="\n\n".join([*paragraphs, *steps]),
        commands=[f"    {_command(product, version, s)}" for a in told for s in a.instructions],
        moves=[f"    - {move}" for advice in told for move in moves(advice)],
    )


def _command(product: str, version: str, step: Instruction) -> str:
    words = ["itsc", "apply", ".", "--threshold", f"{step.then:g}"]
    words += ["--from", "YYYY-MM-DD", "--product", product, "--version", version]
    if step.subgroup != EVERYONE:
        words += ["--group", f"{step.subgroup}={step.level}"]
    return " ".join(map(typed, words))


WORDING: dict[str, Entry] = {
    "alert.title": _title,
    "alert.body": _body,
}
