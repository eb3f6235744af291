"""How far to trust a report: data quality, history and method."""

from itsc.text.catalogue import Entry
from itsc.text.language import N_, Plural

WORDING: dict[str, Entry] = {
    "rows": Plural(
        "{count:count} row came in {files}: {kept:count} kept, {repeated:count} repeated and "
        "{set_aside:count} set aside.",
        "{count:count} rows came in {files}: {kept:count} kept, {repeated:count} repeated and "
        "{set_aside:count} set aside.",
    ),
    "files": Plural("{count:count} file", "{count:count} files"),
    "whole_programme": N_("That is for the whole programme, from its start."),
    "unused": Plural("Not in use: {count:count} file.", "Not in use: {count:count} files."),
    "checks": Plural(
        "Of {count:count} monthly site check, {failed:count} failed.",
        "Of {count:count} monthly site checks, {failed:count} failed.",
    ),
    "nothing_to_fix": N_("No row needs fixing."),
    "to_fix": Plural(
        "{count:count} problem in rows needs fixing, in {files:and}. The data officer gets a "
        'private list, with each line and ID, from "itsc lists".',
        "{count:count} problems in rows need fixing, in {files:and}. The data officer gets a "
        'private list, with each line and ID, from "itsc lists".',
    ),
    "harmless": Plural(
        "{count:count} row is noted, and needs nothing.",
        "{count:count} rows are noted, and need nothing.",
    ),
    "place": Plural("{file:name} (line {lines})", "{file:name} (lines {lines})"),
    "see_settings": N_(
        "Some of this may need a change of settings, which the data officer will find with "
        '"itsc status".'
    ),
    # Titles of tables.
    "files_unused": N_("Files not in use"),
    "need_nothing": N_("Rows that need nothing"),
    "reasons": N_("Why they were noted"),
    "failed_checks": N_("Failed checks"),
    "thresholds": N_("Thresholds in force"),
    "recommendations": N_("Recommendations, latest first"),
    "alerts": N_("Alerts, latest first"),
    "cut_short": N_("{title} ({shown:count} of {of:count}; the workbook has the rest)"),
    # The method.
    "cad": N_(
        "CAD (computer-aided detection) scores each chest X-ray. People at or above the threshold "
        "are flagged for an Xpert test. A lower threshold finds more TB and uses more tests."
    ),
    "reference": N_(
        "TB here means TB that Xpert detects, so sensitivity is against Xpert, which itself "
        "misses some TB."
    ),
    "bases": N_(
        "Sensitivity is measured when everyone was tested, estimated when a random "
        "audit stands for the untested, and otherwise extrapolated, as a rough range only."
    ),
    "likely": N_('"Likely" marks a 95% interval: about 19 in 20 such ranges hold the true value.'),
    "calibration": N_(
        "Calibration leaves out excluded periods and months before a shift in scores. Raising the "
        "threshold needs stronger evidence than lowering it."
    ),
    "calibration_of_adults": N_(
        "Calibration leaves out children under {adult}, excluded periods and months before a "
        "shift in scores. Raising the threshold needs stronger evidence than lowering it."
    ),
    "small_groups": N_(
        "Groups of under {minimum:count} people show no figures, and the next smallest may show no "
        "counts. This report supports a decision: it is not a medical device, and it changes no "
        "threshold."
    ),
    "unnamed": N_("(a file with no usable data)"),
    "unnamed_alert": N_('An alert about the data. "itsc status" has its title.'),
}
