"""The four graphs, and the figures that the slider moves through."""

from itsc.text.catalogue import Entry
from itsc.text.language import N_

WORDING: dict[str, Entry] = {
    "found.title": N_("People with TB sent for a test"),
    "found.caption": N_("Sensitivity, against Xpert."),
    "saved.title": N_("Xpert tests saved"),
    "saved.caption": N_("Compared with testing everyone."),
    "nnt.title": N_("Tests per person found"),
    "nnt.caption": N_("Number needed to test."),
    "trade_off.title": N_("Sensitivity against tests saved"),
    "trade_off.caption": N_("The top right corner is best."),
    "at": N_("At {threshold:exact}"),
    "now": N_("Now {threshold:exact}"),
    "advised": N_("Advised {threshold:exact}"),
    "target.goal": N_("Goal {figure}"),
    "target.minimum": N_("Minimum {figure}"),
    "target.who_minimum": N_("WHO 2025 minimum {figure}"),
    "key_to_band": N_("The blue band is the likely range (95% interval)."),
    "key_to_hatching": N_(
        "Any grey hatching is extrapolated: too few people with low scores were tested at random, "
        "so it is only a rough range."
    ),
    "key_to_lines": N_("Blue is symptoms and CAD together; the thin grey line is CAD alone."),
    "differs_from_headline": N_(
        "These figures cover everyone screened. Those at the top differ because they rest only on "
        "the people and months used for calibration (see Method)."
    ),
    "about": N_(
        "{screened:count} screened, {verified:count} with a valid result, {confirmed:count} "
        "confirmed. {basis}"
    ),
    "basis.measured": N_("Everyone was tested, so the figures are measured."),
    "basis.estimated": N_("The untested are estimated from comparable people who were tested."),
    "basis.extrapolated": N_("What lies below the threshold is extrapolated."),
    "cad_alone": N_("{measure}, CAD alone"),
    "unknown": N_("Not known"),
    "likely": N_("Likely {low} to {high}"),
    "roughly": N_("Roughly {low} to {high}"),
    "against_xpert": N_(
        "These graphs take every Xpert result at face value. Where TB is rare, a few false "
        "positives make them read lower than the headline, which allows for that."
    ),
}
