"""What a file's columns and codes may hold, and what is said of matching them."""

from itsc.text.catalogue import Entry
from itsc.text.language import N_

WORDING: dict[str, Entry] = {
    "saved": N_("The matching of {name} is saved."),
    "skipped": N_("No longer read: {sheets:and}."),
    "missing": N_("Say which column holds: {roles:and}."),
    "test_day_or_score": N_(
        "Say which column holds the day of the test or, if the file has the X-rays too, the CAD "
        "score."
    ),
    "nothing_to_read": N_(
        "Say which column holds the ID, and which holds a score, a result or something from the "
        "register, such as symptoms."
    ),
    "one_column": N_("Only one of these columns can be used for that: {columns:and}."),
    "codes_unexplained": N_("Say what these codes mean: {codes:and}."),
    "role.person_id": N_("Person's ID"),
    "role.site": N_("Site"),
    "role.approval": N_("Approval of the row"),
    "role.screened_on": N_("Day of the X-ray"),
    "role.score": N_("CAD score"),
    "role.product": N_("CAD product"),
    "role.version": N_("CAD version"),
    "role.symptoms": N_("A symptom, or any symptom"),
    "role.referral": N_("Reason for the test"),
    "role.sex": N_("Sex"),
    "role.age": N_("Age"),
    "role.age_band": N_("Age group"),
    "role.hiv": N_("HIV"),
    "role.prior_tb": N_("Previous TB"),
    "role.sputum": N_("Gave sputum"),
    "role.clinical_diagnosis": N_("Clinically diagnosed"),
    "role.treatment": N_("Started treatment"),
    "role.tested_on": N_("Day of the test"),
    "role.result": N_("Test result"),
    "role.test": N_("Kind of test"),
    "role.cartridge": N_("Cartridge number"),
    "role.status": N_("Status of the test"),
    "role.error_status": N_("Error status"),
    "role.pool": N_("Pool's ID"),
    "means.detected": N_("TB detected"),
    "means.sensitive": N_("TB, rifampicin sensitive"),
    "means.resistant": N_("TB, rifampicin resistant"),
    "means.trace": N_("Trace"),
    "means.not_detected": N_("TB not detected"),
    "means.failed": N_("Error or invalid"),
    "means.no_sputum": N_("No sputum"),
    "means.not_tested": N_("Not tested"),
    "means.male": N_("Male"),
    "means.female": N_("Female"),
    "means.yes": N_("Yes"),
    "means.no": N_("No"),
    "means.unknown": N_("Not known"),
    "means.audit": N_("Picked at random for the audit"),
    "means.clinical": N_("Symptoms, or a clinician's choice"),
    "means.no_reason": N_("The score, or not sent"),
    "means.positive": N_("Positive"),
    "means.negative": N_("Negative"),
    "means.xpert": N_("Xpert, or a test like it"),
    "means.culture": N_("Culture"),
    "means.other": N_("Another test"),
    "means.stands": N_("Final"),
    "means.void": N_("Rejected or cancelled"),
}
