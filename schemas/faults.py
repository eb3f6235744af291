"""Codes for what can be wrong with a row. They are stored, so none is ever reused."""

from enum import StrEnum


class Fault(StrEnum):
    """What reading can find."""

    EXTRA_CELLS = "rows.extra_cells"
    UNEVEN = "rows.uneven"
    SUMMARY = "rows.summary"
    CUT_SHORT = "rows.cut_short"
    BROKEN_BLOCK = "rows.broken_block"
    NO_ID = "rows.no_id"
    NO_PATIENT_ID = "rows.no_patient_id"
    DAMAGED_ID = "rows.damaged_id"
    NO_DATE = "rows.no_date"
    BAD_DATE = "rows.bad_date"
    NO_SCORE = "rows.no_score"
    BAD_SCORE = "rows.bad_score"
    OFF_SCALE = "rows.off_scale"
    NOT_A_CHEST = "rows.not_a_chest"
    REJECTED_IMAGE = "rows.rejected_image"
    FAILED_IMAGE = "rows.failed_image"
    UNDECLARED_PRODUCT = "rows.undeclared_product"
    BAD_VERSION = "rows.bad_version"
    UNKNOWN_RESULT = "rows.unknown_result"
    OTHER_TEST = "rows.other_test"
    BAD_AGE = "rows.bad_age"
    BAD_SYMPTOMS = "rows.bad_symptoms"
    BAD_REFERRAL = "rows.bad_referral"
    DAMAGED_CARTRIDGE = "rows.damaged_cartridge"
    UNREAD_SHEET = "rows.unread_sheet"
    TWO_RESULTS = "rows.two_results"
    ZERO_AMONG_WORDS = "rows.zero_among_words"
    REFLEX_TEST = "rows.reflex_test"
    UNKNOWN_TEST = "rows.unknown_test"
    VOIDED = "rows.voided"
    UNAPPROVED = "rows.unapproved"
    UNKNOWN_STATUS = "rows.unknown_status"
    LEFT_OUT = "rows.left_out"
    NO_POOL = "rows.no_pool"
    BAD_POOL = "rows.bad_pool"
    UNREAD_RESULTS = "rows.unread_results"
    UNREAD_SCORES = "rows.unread_scores"
    UNREAD_SYMPTOMS = "rows.unread_symptoms"
    MAYBE_ETHIOPIAN = "rows.maybe_ethiopian"


# These are about a whole column, and are reported on its header's line.
COLUMN_DOUBTS = (
    Fault.UNREAD_RESULTS,
    Fault.UNREAD_SCORES,
    Fault.UNREAD_SYMPTOMS,
    Fault.MAYBE_ETHIOPIAN,
)
# These cost a cell, a column or a sheet, and the person is kept.
KEEPS_THE_ROW = (
    Fault.BAD_AGE,
    Fault.BAD_SYMPTOMS,
    Fault.BAD_REFERRAL,
    Fault.DAMAGED_CARTRIDGE,
    Fault.UNREAD_SHEET,
    *COLUMN_DOUBTS,
)
# These set a row aside, and leave nothing for anyone to mend.
NOTHING_TO_FIX = (
    Fault.SUMMARY,
    Fault.OTHER_TEST,
    Fault.REFLEX_TEST,
    Fault.VOIDED,
    Fault.LEFT_OUT,
    Fault.REJECTED_IMAGE,
)
# What CAD4TB writes in place of a score.
FAILURE_CODES = {-1: Fault.NOT_A_CHEST, -2: Fault.REJECTED_IMAGE, -3: Fault.FAILED_IMAGE}

# What linking can find, with the column to look at. Its code as a message is "rows." and this.
UNLINKED = {
    "shared_cartridge": "cartridge",
    "two_people": "person_id",
    "other_site": "site",
    "outside_window": "tested_on",
    "near_miss": "person_id",
    "no_screening": "person_id",
    "unclear_pool": "pool",
}
# A later export has put these right.
CHANGED = {
    "screening_changed": "score",
    "result_changed": "result",
    "other_id": "person_id",
    "voided_later": None,
}
NOT_OURS = {"other_patient": "person_id", "not_ours": "person_id", "wrong": None}
FINDINGS = {
    "no_version": "version",
    "placeholder": "person_id",
    "screening_conflict": "score",
    "result_conflict": "result",
    "result_undecided": "result",
    **UNLINKED,
    **CHANGED,
    **NOT_OURS,
}
