"""The monthly checks of each site: what each measures, its limits, and what to do if it fails."""

from itsc.schemas.expectations import UNITS, Check
from itsc.text.catalogue import Entry
from itsc.text.formats import fill, percent
from itsc.text.language import N_, Plural

_LABELS: dict[Check, str] = {
    "volume": N_("People screened, against the usual month"),
    "invalid_images": N_("X-rays that CAD could not score"),
    "failed_runs": N_("Xpert runs that failed"),
    "flagged_tested": N_("Flagged people who were tested"),
    "audit_tested": N_("People picked for the audit who were tested"),
    "results_linked": N_("Results linked to an X-ray"),
    "turnaround": N_("Median time from X-ray to result"),
    "screened": N_("People screened"),
    "flagged": N_("People flagged"),
    "positivity": N_("TB confirmed among the flagged with a result"),
    "unflagged_tested": N_("People below the threshold who were tested"),
}
_REMEDIES: dict[Check, str] = {
    "volume": N_("Look for a missing export."),
    "invalid_images": N_("Check positioning, exposure and the detector."),
    "failed_runs": N_("Check the modules, the power and the cartridges."),
    "flagged_tested": N_(
        "Look for a missing export or a stock-out. `itsc lists` names those with no result."
    ),
    "audit_tested": N_("Check that staff know whom to pick. `itsc lists` names those missed."),
    "results_linked": N_("`itsc lists` gives the rows to fix."),
    "turnaround": N_("Check sample transport and any backlog."),
    "screened": N_("Look for a missing export."),
    "flagged": N_("Check the threshold set on the device."),
    "positivity": N_("Check the quality of samples."),
    "unflagged_tested": N_("Check how the audit is being run."),
}


def _label(check: Check) -> str:
    return fill(_LABELS[check])


def _remedy(check: Check) -> str:
    return fill(_REMEDIES[check])


def _value(check: Check, value: float) -> str:
    if UNITS[check] == "days":
        return fill(Plural("{count:exact} day", "{count:exact} days"), count=value)
    if UNITS[check] == "people":
        return fill(Plural("{count:exact} person", "{count:exact} people"), count=value)
    return percent(value, 1, padded=False)


def _limits(check: Check, least: float | None, most: float | None) -> str:
    if least is None or most is None:
        sentence = N_("at most {most}") if least is None else N_("at least {least}")
    else:
        sentence = N_("at least {least} and at most {most}")
    return fill(sentence, least=_value(check, least or 0), most=_value(check, most or 0))


WORDING: dict[str, Entry] = {"label": _label, "remedy": _remedy, "value": _value, "limits": _limits}
