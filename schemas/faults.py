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


# These cost a cell or a sheet, and the person is kept.
KEEPS_THE_ROW = (
    Fault.BAD_AGE,
    Fault.BAD_SYMPTOMS,
    Fault.BAD_REFERRAL,
    Fault.DAMAGED_CARTRIDGE,
    Fault.UNREAD_SHEET,
)
# These set a row aside, and leave nothing for anyone to mend.
NOTHING_TO_FIX = (Fault.SUMMARY, Fault.OTHER_TEST, Fault.REJECTED_IMAGE)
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
}
FINDINGS = {
    "no_version": "version",
    "screening_conflict": "score",
    "result_conflict": "result",
    **UNLINKED,
}
