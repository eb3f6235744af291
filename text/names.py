"""What groups, goals and uncertain figures are called."""

from collections.abc import Callable
from typing import Literal

from itsc.schemas.counts import EVERYONE
from itsc.schemas.goals import Goal
from itsc.schemas.recommendation import Interval
from itsc.schemas.vocabulary import SMALL_GROUPS
from itsc.text.formats import fill, percent, printable, span
from itsc.text.language import N_

_SUBGROUPS = {
    "age_band": N_("Age"),
    "hiv": N_("HIV"),
    "prior_tb": N_("Previous TB"),
    "sex": N_("Sex"),
    "site": N_("Site"),
}
_LEVELS = {
    SMALL_GROUPS: N_("groups too small to name"),
    "yes": N_("yes"),
    "no": N_("no"),
    "unknown": N_("unknown"),
}
_STATES = {
    "hold": N_("Keep the threshold"),
    "change": N_("Change the threshold"),
    "collect": N_("Gather more evidence"),
    "conflict": N_("Choose between the goal and the limits"),
    "fix_data": N_("Fix the data"),
    "firm": N_("Firm evidence"),
    "provisional": N_("Balance of evidence"),
    "open": N_("Still stands"),
    "applied": N_("Put in force"),
    "superseded": N_("Replaced by later advice"),
    "retired": N_("No longer applies"),
    "refused": N_("Could not be used"),
    "waiting": N_("Not yet read"),
    "withdrawn": N_("Taken out by the programme"),
}
# What a share of people with TB is measured against.
Reference = Literal["xpert", "corrected"] | None
_LIKELY: dict[Reference, str] = {
    None: N_("Likely {limits}."),
    "xpert": N_("Likely {limits}, against Xpert."),
    "corrected": N_("Likely {limits}, allowing for Xpert's false positives."),
}
_ROUGH: dict[Reference, str] = {
    None: N_("Only a rough range."),
    "xpert": N_("Only a rough range, against Xpert."),
    "corrected": N_("Only a rough range, allowing for Xpert's false positives."),
}


def level_name(level: str) -> str:
    return fill(_LEVELS[level]) if level in _LEVELS else level


def state_name(code: str) -> str:
    """A decision, a strength or a status, as a report's tables show it."""
    return fill(_STATES[code]) if code in _STATES else code


def subgroup_name(subgroup: str) -> str:
    own = subgroup[:1].upper() + subgroup[1:].replace("_", " ")
    return fill(_SUBGROUPS[subgroup]) if subgroup in _SUBGROUPS else own


def group_name(subgroup: str, level: str) -> str:
    if subgroup == EVERYONE:
        return fill(N_("Everyone"))
    name = subgroup_name(subgroup)
    if level.casefold().startswith(f"{name.casefold()} "):
        return printable(level)
    return fill(N_("{subgroup:name}: {level:name}"), subgroup=name, level=level_name(level))


def goal_name(goal: Goal) -> str:
    names = {
        "sensitivity": N_("sending {target:target} of people with TB for a test"),
        "tests_saved": N_("saving {target:target} of tests"),
        "testing_rate": N_("testing at most {target:target} of people"),
        "positivity": N_("confirming TB in {target:target} of tests"),
        "nnt": N_("at most {target:exact} tests for each person found"),
    }
    return fill(names[goal.kind], target=goal.target)


def likely_share(found: Interval) -> str:
    """An estimated share with its limits, or the limits alone, for use inside a sentence."""
    if found.low is None or found.high is None:
        return fill(N_("an unknown share"))
    if found.estimate is None:
        return fill(N_("somewhere between {low:0%} and {high:0%}"), **vars(found))
    if percent(found.low) == percent(found.high):
        return percent(found.estimate)
    return fill(N_("about {estimate:0%} (likely {low:0%} to {high:0%})"), **vars(found))


def figure_and_range(
    value: Interval, write: Callable[[float], str], reference: Reference = None
) -> tuple[str, str]:
    """A figure to stand alone, and a sentence on how sure it is."""
    if value.low is None or value.high is None:
        return fill(N_("Not known")) if value.estimate is None else write(value.estimate), ""
    limits = span(value.low, value.high, write)
    if value.estimate is None:
        return limits, fill(_ROUGH[reference])
    figure = write(value.estimate)
    return figure, "" if limits == figure else fill(_LIKELY[reference], limits=limits)
