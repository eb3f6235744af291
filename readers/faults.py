"""Why a row is set aside or a file refused. No reason quotes a cell, which may hold a name."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum

from itsc.schemas.errors import RefusedFileError


class Fault(StrEnum):
    EXTRA_CELLS = (
        "This row has more cells than the header, so they may be in the wrong columns. "
        "Remove the extra separator, or put the cell that holds it in quotes."
    )
    UNEVEN = (
        "This row does not line up with the header. If it is not a title or a total, "
        "give it one cell for each column."
    )
    SUMMARY = "This row is a total or an average, not a person. Nothing needs doing."
    CUT_SHORT = "The file ends in the middle of this row. Export or copy it again."
    BROKEN_BLOCK = "This test has no assay or no result line. Export it again."
    NO_ID = "The person's ID is missing. Fill it in."
    NO_PATIENT_ID = (
        "The patient ID is missing. Fill it in or, if the laboratory types it as the sample ID, "
        "map person_id to that column under [sources]."
    )
    DAMAGED_ID = (
        "A spreadsheet has rounded this ID or turned it into a date. "
        "Make a fresh export, and do not save it from a spreadsheet."
    )
    NO_DATE = "The date is missing. Fill it in."
    BAD_DATE = "This is not a full, real date from 2000 to 2069. Write it like 2026-03-14."
    NO_SCORE = "The score is missing. Fill it in."
    BAD_SCORE = "The score is not a number. Correct the cell."
    OFF_SCALE = "The score is outside the range of the declared scale. Correct the cell."
    NOT_A_CHEST = "No score: the CAD software found this is not a chest image. Repeat the X-ray."
    REJECTED_IMAGE = "No score: the CAD software rejected the image. Repeat the X-ray."
    FAILED_IMAGE = "No score: the CAD software failed to process the image. Send it again."
    UNDECLARED_PRODUCT = (
        "This CAD product is not in programme.toml. Correct the cell, or add a [[cad]] table."
    )
    BAD_VERSION = "This is not a version number. Correct the cell, or add a [[cad]] table."
    UNKNOWN_RESULT = (
        "This wording is not a known result. Correct the cell or, in a programme, "
        "add the wording under [xpert.wording] in programme.toml."
    )
    OTHER_TEST = (
        "This test is neither Xpert MTB nor culture. If it is one of them, "
        "say so in the source's values table in programme.toml."
    )

    # These cost a cell, and the person is kept.
    BAD_AGE = "This is not an age from 0 to 120, so it was read as unknown. Correct the cell."
    BAD_SYMPTOMS = "This is neither yes nor no, so it was read as unknown. Correct the cell."
    BAD_REFERRAL = (
        "This is neither audit nor clinical, so it was read as no recorded reason. "
        "Correct the cell."
    )
    DAMAGED_CARTRIDGE = (
        "A spreadsheet has rounded this cartridge number, so it was left out. Make a fresh export."
    )
    UNREAD_SHEET = (
        "This sheet was not read, as its columns are not known. "
        "Under [sources], map its columns or set skip = true."
    )


KEEPS_THE_ROW = (
    Fault.BAD_AGE,
    Fault.BAD_SYMPTOMS,
    Fault.BAD_REFERRAL,
    Fault.DAMAGED_CARTRIDGE,
    Fault.UNREAD_SHEET,
)
FAILURE_CODES = {-1: Fault.NOT_A_CHEST, -2: Fault.REJECTED_IMAGE, -3: Fault.FAILED_IMAGE}


@contextmanager
def naming(place: str | None) -> Iterator[None]:
    """Put the place in front of a refusal, on its way up."""
    try:
        yield
    except RefusedFileError as error:
        raise RefusedFileError(f"{place}: {error}" if place else str(error)) from None
