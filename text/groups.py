"""Subgroups and sites, side by side against the goal."""

from itsc.text.catalogue import Entry
from itsc.text.language import N_

WORDING: dict[str, Entry] = {
    "falls_short": N_("falls short"),
    "meets_goal": N_("meets the goal"),
    "unclear": N_("not yet clear"),
    "rough_range": N_("rough range"),
    "too_small": N_("Too few to report (under {minimum:count} screened)"),
    "too_small_alone": N_("Too few to report (under {minimum:count} screened)."),
    "withheld": N_("withheld"),
    "rounded": N_(
        "Counts are withheld and figures rounded, or a smaller group's could be worked out."
    ),
    "listing": N_("Each group at its threshold, with likely ranges"),
    "chart": N_("{measure}, by group"),
    "key_to_dots": N_("A dot is the best estimate and its line the likely range."),
    "key_to_dashes": N_("A dashed line is only a rough range."),
    "only_weakest": N_(
        "Long lists show only their weakest: {shown:count} of {of:count} groups are here."
    ),
    "worst_first": N_("Those that fall short first, then the largest"),
    "largest_first": N_("Largest first"),
}
