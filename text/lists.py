"""The data officer's private workbook."""

from itsc.text.catalogue import Entry
from itsc.text.language import N_

WORDING: dict[str, Entry] = {
    "rows_to_fix": N_("Rows to fix"),
    "awaiting": N_("Awaiting a result"),
    "near_matches": N_("Near matches"),
    "not_screened": N_("Not screened"),
    "replaced": N_("Replaced"),
    "corrections": N_("Corrections"),
    # Why someone has no result, and why they should have one.
    "no_result": N_("no result"),
    "run_failed": N_("the run failed"),
    "no_sputum": N_("could not give sputum"),
    "pool_positive": N_("in a positive pool, and not yet tested singly"),
    "pool_unexplained": N_("in a positive pool whose retests have found nobody: test again"),
    "for_score": N_("score"),
    "for_symptoms": N_("symptoms"),
    "for_clinician": N_("clinician"),
    "for_audit": N_("audit"),
    "for_pool": N_("pool"),
    # What a later save did.
    "edited": N_("A later save changed this row."),
    "deleted": N_("A later save deleted this row."),
    "queried": N_("A later save lacks this row. It still counts."),
    "cut_short": N_("The file was cut off in this row, so it was not used."),
    # Corrections.
    "matched": N_("This is the person screened under the other ID."),
    "not_ours": N_("Not screened by this programme."),
    "wrong": N_("This row is wrong."),
    "size": N_("{title}: {rows:count}"),
    "written": N_("Written to {path}. It identifies people, so do not forward it."),
}
