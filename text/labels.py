"""The headings and controls of the page, the brief and the workbook."""

from itsc.text.catalogue import Entry
from itsc.text.language import N_, Plural

WORDING: dict[str, Entry] = {
    "page": N_("{name}: CAD threshold report"),
    "page_kind": N_("TB screening · CAD threshold report"),
    "brief": N_("{name}: CAD threshold brief"),
    "brief_kind": N_("TB screening · CAD threshold brief"),
    "in_brief": N_("In brief"),
    "why": N_("Why"),
    "next_steps": N_("Next steps"),
    "take_note": N_("Take note"),
    "contents": N_("Contents"),
    "chart": N_("Chart: {title}"),
    "show_all": Plural("Show {count:count} row", "Show all {count:count} rows"),
    "swipe": N_("Swipe the table for more columns"),
    "left_out": N_("The full report also has: {parts}."),
    "needs_scripts": N_(
        "The charts and the slider need scripts. Open this file in a browser, or see the PDF brief."
    ),
    "retired": N_("{version}, no longer in use"),
    "of_version": N_("{title}: {version}"),
    "first_rows": N_("{title} ({shown:count} of {of:count})"),
    "group": N_("Group"),
    "threshold": N_("Threshold"),
    "people_flagged": N_("People flagged by CAD"),
    # Sections.
    "thresholds": N_("Thresholds"),
    "graphs": N_("What each threshold does"),
    "groups": N_("Groups"),
    "trends": N_("Trends"),
    "cascade": N_("From X-ray to treatment"),
    "losses": N_("Where people with TB are lost"),
    "since": N_("Since the last report"),
    "effects": N_("What each change did"),
    "workload": N_("Workload"),
    "costs": N_("Costs"),
    "sites": N_("Sites"),
    "audit": N_("Audit plan"),
    "quality": N_("Data quality"),
    "history": N_("History"),
    "method": N_("Method"),
    # Sheets that are no section.
    "overview": N_("Overview"),
    "plan": N_("Plan"),
    "indicators": N_("Indicators"),
    "summary": N_("Summary"),
    "totals": N_("Totals"),
    "months": N_("Months"),
    "recommendations": N_("Recommendations"),
    "alerts": N_("Alerts"),
    "files": N_("Files"),
    "problems": N_("Problems"),
    "failed_checks": N_("Failed checks"),
    "columns": N_("Columns"),
    "workbook_guide": N_(
        "Indicators gives every threshold for everyone. For other groups it gives every fifth, "
        'with those in force or advised; "itsc export" gives them all. The last sheet explains '
        "the columns."
    ),
    "study": N_("Study"),
    "publication": N_("For publication"),
}
