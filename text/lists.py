"""The data officer's private workbook."""

from itsc.text.catalogue import Entry
from itsc.text.language import N_

WORDING: dict[str, Entry] = {
    "rows_to_fix": N_("Rows to fix"),
    "awaiting": N_("Awaiting a result"),
    "no_result": N_("no result"),
    "run_failed": N_("the run failed"),
    "no_sputum": N_("could not give sputum"),
    "size": N_("{title}: {rows:count}"),
    "written": N_("Written to {path}. It identifies people, so do not forward it."),
}
