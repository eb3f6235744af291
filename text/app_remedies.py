"""Remedies as the app gives them, where the usual words would have someone type something.

Each entry is named after the code that it stands in for.
"""

from typing import Any

from pydantic_core import to_jsonable_python

from itsc.schemas.messages import Message
from itsc.text.catalogue import Entry, say
from itsc.text.language import N_, Plural

WORDING: dict[str, Entry] = {
    "files.not_recognised": N_(
        "This file's columns are not known yet. Match them once, and the next file like it "
        "will load by itself."
    ),
    "files.same_name": N_('two columns are named "{name}". Say which to use.'),
    "files.result_or_reading": N_(
        'column "{column}" could be the X-ray reading or the Xpert result. Say which.'
    ),
    "files.mapping_unmatched": N_(
        'this file has no column "{column}", unlike the one that was matched before. Match its '
        "columns."
    ),
    "files.coded_1_and_2": N_('column "{column}" is in codes. Say what each one means.'),
    "files.coded_0_1_2": N_('column "{column}" is in codes. Say what each one means.'),
    "files.dates_not_as_stated": N_(
        'the dates in column "{column}" do not fit the order that was chosen. Say whether the '
        "day or the month comes first."
    ),
    "files.dates_in_two_orders": N_(
        'the dates in column "{column}" have the day first in some rows only. Say which order '
        "is right."
    ),
    "files.dates_ambiguous": N_(
        'the dates in column "{column}" could be read in two ways. Say whether the day, the '
        "month or the year comes first."
    ),
    "files.dates_year_first": N_(
        'the dates in column "{column}" could be read in two ways. Say whether the day, the '
        "month or the year comes first."
    ),
    "files.dates_ethiopian": N_(
        'the dates in column "{column}" seem to be in the Ethiopian calendar. Choose the calendar.'
    ),
    "files.not_text": N_(
        "it is not text in a known encoding. Open it in Excel, and save it as a workbook."
    ),
    "files.set_cad_scale": N_("Correct its scale under [[cad]], or export it again."),
    "rows.bad_date": N_(
        "This is not a full, real date. Write it like 2026-03-14. For another calendar, choose "
        "it under the file's Columns."
    ),
    "rows.no_patient_id": N_(
        "The patient ID is missing. Fill it in or, if the laboratory types it as the sample ID, "
        "choose that under the file's Columns."
    ),
    "rows.unknown_result": N_(
        "This wording is not a known result. Correct the cell, or say what it means under "
        "[xpert.wording]."
    ),
    "rows.other_test": N_(
        "This test is neither a molecular test nor a culture for TB. If it is one, say so under "
        "the file's Columns."
    ),
    "rows.unknown_test": N_(
        "The name of this test is missing or not known. Correct it, or say what it is under the "
        "file's Columns."
    ),
    "rows.unknown_status": N_(
        "This status is not known. Correct it, or say what it means under the file's Columns."
    ),
    "rows.unread_results": N_(
        "This column looks like test results, and was not read. Say what it holds under the "
        "file's Columns."
    ),
    "rows.unread_scores": N_(
        "This column looks like CAD scores, and was not read. Say what it holds under the "
        "file's Columns."
    ),
    "rows.unread_symptoms": N_(
        "This column looks like a symptom, and was not read. Say what it holds under the file's "
        "Columns."
    ),
    "rows.maybe_ethiopian": N_(
        "These dates may be in the Ethiopian calendar. Choose the calendar under the file's "
        "Columns."
    ),
    "rows.unread_sheet": N_(
        "This sheet was not read, as its columns are not known. Match it, or leave it out, "
        "under the file's Columns."
    ),
    "rows.undeclared_product": N_(
        "This CAD product is not one of the programme's. Correct the cell, or add it under [[cad]]."
    ),
    "rows.bad_version": N_(
        "This is not a version number. Correct the cell, or add it under [[cad]]."
    ),
    "rows.no_version": N_(
        "It is not clear which CAD version read this X-ray. Choose it under the file's Columns, "
        "or give each version its days under [[cad]]."
    ),
    "rows.near_miss": N_(
        "Not linked: someone was screened under nearly the same ID. See `itsc correct`."
    ),
    "rows.other_site": N_(
        "Not linked: this ID was screened at another site. Correct the site or, if no two sites "
        "use the same ID, say so under [linkage]."
    ),
    "rows.outside_window": N_(
        "Not linked: this ID has no X-ray near the day of the test. Correct the date, or allow "
        "more days under [linkage]."
    ),
    "rows.shared_cartridge": N_(
        "Not linked: this cartridge is recorded for more than one person. Correct the row or, "
        "if the laboratory pools, say so under [xpert]."
    ),
    "rows.screening_conflict": N_(
        "Another row gives this X-ray other details, and that row is used. Correct the wrong "
        "one, or leave it out."
    ),
    "rows.result_conflict": N_(
        "Another row gives this test another result, and that row is used. Correct the wrong "
        "one, or leave it out."
    ),
    "rows.result_undecided": N_(
        "One row says that this test found TB and another that it did not, so neither is used. "
        "Correct the wrong one, or leave it out."
    ),
    "saves.deleted": Plural(
        "{count:count} row has been deleted from this file, and no longer counts.",
        "{count:count} rows have been deleted from this file, and no longer count.",
    ),
    "saves.many": Plural(
        "{count:count} earlier row is missing from this save, and still counts. Was a filter "
        "on? Add the whole file, or say what was meant.",
        "{count:count} earlier rows are missing from this save, and still count. Was a filter "
        "on? Add the whole file, or say what was meant.",
    ),
    "saves.cut_short": N_(
        "This file seems to have been cut off, so the rows that it lacks still count. Add it "
        "again, or say what was meant."
    ),
    "saves.misdated": N_(
        "This file's dates now read differently, so its earlier saves may have been misread. "
        "Add those again under other names and let their old rows go or, if their dates were "
        "right, keep them."
    ),
    "programme.latest_withdrawn": N_(
        "The latest save of {name} is withdrawn. What it held before still counts, unless you "
        "withdraw its earlier saves too."
    ),
    "programme.never_run": N_("There is nothing to show until some files have been added."),
    "store.nothing_to_back_up": N_("There is nothing to show until some files have been added."),
    "settings.absent": N_('There is no programme here yet. Start with "itsc init".'),
    "corrections.no_such_id": N_(
        "No result or register line has that ID, or none on that day. Type it with any leading "
        "zeros."
    ),
    "corrections.which_day": N_(
        "Someone was screened under that ID too. Give the day of the test."
    ),
    "corrections.no_such_xray": N_(
        "Nobody with that ID was screened near the day of the test. Check the ID and the site, "
        "or add the screening first."
    ),
    "corrections.which_site": N_("That ID was screened at several sites. Choose which."),
    "corrections.no_such_correction": N_("That correction is already undone."),
    "delivery.address": N_("Address {number}"),
    "delivery.mailbox": N_("Address {number} (mailbox {mailbox})"),
    "delivery.service": N_("Address {number} ({service})"),
}


def in_app_words(message: Message) -> str:
    reworded = _reworded(to_jsonable_python(message))
    return say(reworded["code"], **reworded["figures"])


def _reworded(figure: Any) -> Any:
    if isinstance(figure, list):
        return list(map(_reworded, figure))
    if not (isinstance(figure, dict) and figure.keys() == {"code", "figures"}):
        return figure
    code = f"app_remedies.{figure['code']}" if figure["code"] in WORDING else figure["code"]
    return {"code": code, "figures": {k: _reworded(v) for k, v in figure["figures"].items()}}
