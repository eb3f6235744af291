"""The steps from X-ray to treatment."""

from itsc.text.catalogue import Entry
from itsc.text.language import N_

WORDING: dict[str, Entry] = {
    "step.screened": N_("Screened"),
    "step.presumptive": N_("Presumptive TB"),
    "step.presumptive_sample_given": N_("Gave a sample"),
    "step.presumptive_tested": N_("Tested"),
    "step.presumptive_confirmed": N_("TB confirmed"),
    "share.presumptive": N_("{share:share} of those screened"),
    "share.presumptive_sample_given": N_("{share:share} of the presumptive"),
    "share.presumptive_tested": N_("{share:share} of the presumptive"),
    "share.presumptive_confirmed": N_("{share:share} of valid results"),
    "presumptive.cad": N_("Presumptive means flagged by CAD."),
    "presumptive.symptom_or_cad": N_("Presumptive means flagged by CAD, or with symptoms."),
    "others": N_(
        "Others tested, in the audit or for other reasons: {tested:count}, with TB confirmed in "
        "{confirmed:count}."
    ),
    "confirmed": N_("TB confirmed in all: {confirmed:count}."),
    "clinically_diagnosed": N_("Clinically diagnosed: {clinically_diagnosed:count}."),
    "treated": N_(
        "Started on treatment: {treated:count}, of whom {confirmed_treated:count} were confirmed."
    ),
    "group": N_("{age:name}, {sex:name}"),
    "more": N_("By site and by month"),
    "by.age_and_sex": N_("By age and sex, audit included"),
    "by.site": N_("By site, audit included"),
    "by.month": N_("By month of X-ray, audit included"),
    "sheet.age_and_sex": N_("Cascade by age and sex"),
    "sheet.site": N_("Cascade by site"),
    "sheet.month": N_("Cascade by month"),
}
