"""The app's Decide screen, and the audit card."""

from itsc.text.catalogue import Entry
from itsc.text.language import N_

WORDING: dict[str, Entry] = {
    "title": N_("Today's plan"),
    "report": N_("Full report"),
    "brief": N_("Brief (PDF)"),
    "workbook": N_("Workbook (Excel)"),
    "reports_due": N_("The reports are older than this plan."),
    "renew": N_("Renew the reports"),
    "go_fix": N_("See what to fix"),
    "record": N_("Record a change of threshold"),
    "record_about": N_(
        "itsc changes nothing on the devices. Once the vendor has, say so here. To correct a "
        "slip, record the right threshold for the same day."
    ),
    "for_whom": N_("For whom"),
    "new_threshold": N_("New threshold"),
    "record_button": N_("Record the change"),
    "card": N_("Audit card for the van"),
    "no_audit": N_("There is no audit to plan yet."),
    "picked_by_tally": N_(
        "Testing a few people below the threshold, picked at random, shows how much TB it "
        "misses. The card picks them by a tally."
    ),
    "picked_by_id": N_("People are picked for the audit by the last digits of their ID."),
    "open_card": N_("See and print the card"),
    "by_id_about": N_(
        "If IDs end in a serial number that is given before the X-ray, their last digits can do "
        "the picking. That needs no tally and no referral column."
    ),
    "plan_has_moved": N_(
        "Today's plan picks other digits than the card does. Choose the day on which the teams "
        "will have the new card."
    ),
    "use_id": N_("Pick by ID, as planned"),
    "use_tally": N_("Go back to a tally from today"),
    "not_in_the_past": N_(
        "Choose today or a later day. People screened earlier were not picked this way."
    ),
    # The card.
    "card_title": N_("Audit: whom to test below the threshold"),
    "card_threshold": N_("Everyone who scores {threshold:exact} or more is tested as usual."),
    "card_after_change": N_(
        "Use this card from the day that the threshold is set to {threshold:exact}."
    ),
    "card_varies": N_("Where a site or a group has its own threshold, stop at that."),
    "card_by_tally": N_(
        "For each person who would not otherwise be tested, cross out the next box under their "
        'score. On a ★, test that person, however well they look, and write "audit" in their '
        "referral column. Carry the tally over from day to day."
    ),
    "card_by_id": N_(
        "Of the people who would not otherwise be tested, test everyone who fits a line below, "
        "however well they look."
    ),
    "scores": N_("Score"),
    "endings": N_("ID ends in"),
    "from_score": N_("{lowest:exact} or more"),
    "any_score": N_("Any score"),
}
