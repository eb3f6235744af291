"""The national picture: its report, its alerts, and the advice that regions are sent."""

from itsc.text.catalogue import Entry
from itsc.text.language import N_, Plural

WORDING: dict[str, Entry] = {
    # Sharing and collecting.
    "shared": N_(
        "Send this file to the national team. It holds monthly counts by site and score, and no "
        "person's ID, name or exact date."
    ),
    "written": N_("Report: {report}\nAdvice to forward to each region: {advice}"),
    "one_programme": N_(
        "{folder} is one programme. Give the folder that holds the regions' folders or files."
    ),
    "no_regions": N_(
        "{folder} holds no programme folder and no shared file. Put in it the files that each "
        "region wrote with `itsc share`."
    ),
    "not_shared": N_("{file:name} was not written by `itsc share`. Take it out of the folder."),
    "strays": Plural(
        '{count:count} file was not written by "itsc share". "itsc national" names it.',
        '{count:count} files were not written by "itsc share". "itsc national" names them.',
    ),
    "damaged": N_(
        "{file:name} is cut short or has been edited, and is left out. Ask the region to send it "
        "again, and delete this copy."
    ),
    "too_new": N_("{file:name} comes from a later release of itsc. Upgrade itsc here to read it."),
    "too_large": N_("{file:name} is over the limit of {megabytes:count} MB, and is left out."),
    "unreadable": N_("{source:name} could not be read. {cause}"),
    "unexpected": N_("itsc met an unexpected {kind}."),
    "last_counts_used": N_("{trouble} The counts last read from it are used."),
    # The first screen.
    "regions": Plural("{count:count} region", "{count:count} regions"),
    "nothing_read": N_("No region's counts could be read."),
    "told.lower": Plural(
        "{count:count} region of {of:count} should lower its threshold",
        "{count:count} regions of {of:count} should lower their threshold",
    ),
    "told.raise": Plural(
        "{count:count} region of {of:count} can raise its threshold",
        "{count:count} regions of {of:count} can raise their threshold",
    ),
    "told.change": Plural(
        "{count:count} region of {of:count} should change some thresholds",
        "{count:count} regions of {of:count} should change some thresholds",
    ),
    "told.conflict": Plural(
        "{count:count} region of {of:count} must choose between its goal and its limits",
        "{count:count} regions of {of:count} must choose between their goal and their limits",
    ),
    "told.fix_data": Plural(
        "{count:count} region of {of:count} must fix its data",
        "{count:count} regions of {of:count} must fix their data",
    ),
    "told.collect": N_("No threshold needs to change for now; keep the audits going"),
    "told.hold": N_("No threshold needs to change"),
    "told.start": N_("No region has screened with this version yet"),
    "country": N_("The country"),
    "for_a_new_region": N_("Starting threshold for a new region"),
    "by_advice": N_("Regions, by their advice"),
    "to.lower": N_("Lower the threshold"),
    "to.raise": N_("Raise the threshold"),
    "to.change": N_("Change the threshold"),
    "to.conflict": N_("Choose between the goal and the limits"),
    "to.fix_data": N_("Fix the data"),
    "to.collect": N_("Gather more evidence"),
    "to.hold": N_("Keep the threshold"),
    "to.start": N_("Not started"),
    "rests_on": Plural(
        "The country's figure rests on {count:count} region whose results can be used, at its own "
        "threshold.",
        "The country's figure rests on {count:count} regions whose results can be used, each at "
        "its own threshold.",
    ),
    "false_positives": N_(
        "These figures take {rate:2%} of Xpert tests on people without TB to be false positives."
    ),
    "forward": N_("Forward each region its own page of advice, from the folder called regions."),
    "recheck": N_(
        "Ask every region to take a second sputum sample, or a culture, from everyone the audit "
        "detects. The answer turns on whether they are false positives."
    ),
    "order": N_("With this advice, the regions need about {cartridges:count} cartridges a month."),
    "order_leaves_out": N_("That leaves out {regions:and}, with no plan yet."),
    "some_silent": N_("No recent screenings from {regions:and}."),
    "some_unread": Plural(
        "{count:count} file or folder could not be read.",
        "{count:count} files or folders could not be read.",
    ),
    # The rest of the report.
    "against_goals": N_("Each region against its goal"),
    "chart_key": N_("Each line is the likely range. The dotted line is the most usual goal."),
    "each_region": N_("Advice and figures for each region"),
    "not_in_use": N_("No longer in use"),
    "attention": N_("Needs attention"),
    "doubted": N_("{region:name} must fix its data, and lends no evidence until then. {why}"),
    "silent": N_("{region:name} has sent no screenings since {month:long_month}."),
    "no_counts": N_("{region:name} has no counts yet. If it has files, it must be run first."),
    "audits": N_("Where an audit would teach most"),
    "audits_why": N_(
        "These regions are least sure how many people with TB they miss. The last column says how "
        "much {tests:count} more audit tests would narrow that range."
    ),
    "audits_table": N_("People with TB missed each month"),
    "by_region": N_("By region, audit included"),
    "method": N_(
        "Each region is judged by the rule that its own runs use, against its own goal. Its "
        "estimate starts from what other regions on the same CAD version have found, and gives "
        "that up as far as its own results disagree. Products and versions are never pooled."
    ),
    "sources_table": N_("Where each region's counts came from"),
    "sources": Plural(
        "{latest:name}, in place of {count:count} earlier file or folder",
        "{latest:name}, in place of {count:count} earlier files or folders",
    ),
    "as_most_regions": N_(
        "This is the advice for the most people screened: {alike:count} of {count:count} regions "
        "have it. Each region should follow its own row."
    ),
    # A region's page.
    "from": N_("Advice from {team:name}"),
    "up_to": N_("Screenings up to {month:long_month}"),
    "own_report_may_differ": N_(
        "This page can draw on other regions' results, so it may advise a change before the "
        "region's own report does."
    ),
    "start_at": N_("Start at a threshold of {threshold:exact}"),
    "start_why": N_(
        "In the regions that use this CAD version, {threshold:exact} is the highest threshold that "
        "probably reaches the sensitivity needed. Audit 1 in 10 below it from the first day."
    ),
    "no_start_yet": N_(
        "There are no screenings here yet, and too little evidence from other regions on this CAD "
        "version to suggest a threshold."
    ),
    "send_again": N_("Then send the national team a new file."),
    # Alerts.
    "change": N_("{region:name}, {version:name}: {action}"),
    "new_advice.title": Plural(
        "New threshold advice for {count:count} region",
        "New threshold advice for {count:count} regions",
    ),
    "new_advice.body": N_("{lines:lines}\n\nForward each region its own page of advice."),
    "silences.title": Plural("{count:count} region is silent", "{count:count} regions are silent"),
    "silences.body": "{lines:lines}",
    "must_fix": N_("{region:name} must fix its data for {version:name}."),
    "unusable.title": N_("Some regions' counts cannot be used"),
    "unusable.body": "{lines:lines}",
}
