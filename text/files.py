"""Why a file was refused, or is waiting. Most of these follow the file's name."""

from itsc.text.catalogue import Entry
from itsc.text.formats import fill
from itsc.text.language import N_


def _columns_found(names: list[str], count: int) -> str:
    sentence = N_("Columns found: {names:commas}.")
    if count > len(names):
        sentence = N_("Columns found: {names:commas} and {more:count} more.")
    return fill(sentence, names=names, more=count - len(names))


WORDING: dict[str, Entry] = {
    "at": N_("{place}: {cause}"),
    "sheet": N_('sheet "{sheet}"'),
    "locked": N_(
        "{name}: it is locked, or you may not read it. Close the program that has it open, or "
        "check its permissions."
    ),
    "changing": N_("{name}: it changed while being read. Wait until it is written."),
    "cannot_open": N_("{name} cannot be opened: {cause}. The next run will try again."),
    # The file as a whole.
    "empty": N_("the file is empty. Export it again."),
    "unreadable": N_("it cannot be read: {cause}."),
    "unknown_format": N_("it is not CSV, a workbook or Parquet. Save it as one of those."),
    "foreign_format": N_(
        "it is in the {format} format, which itsc does not read. Open it in the program that it "
        "is meant for, and save the table as CSV or .xlsx."
    ),
    "packed": N_("it is packed as {format}. Unpack it, and use the files inside."),
    "not_text": N_(
        "it is not text in a known encoding. Save it as CSV UTF-8, or set its encoding under "
        "[sources]."
    ),
    "not_in_encoding": N_(
        "it is not text in {encoding}. Save it as CSV UTF-8, or set its encoding under [sources]."
    ),
    "damaged_parquet": N_("this Parquet file is damaged. Export it again."),
    "damaged_workbook": N_(
        "it is damaged, protected by a password, or not a workbook. Save it again as .xlsx with "
        "no password."
    ),
    # Limits.
    "too_many_bytes": N_(
        "it has {amount:count} bytes; the limit is {limit:count}. Split it into smaller files."
    ),
    "too_many_rows": N_("it has {amount:count} rows; the limit is {limit:count}. Split it."),
    "too_many_columns": N_(
        "it has {amount:count} columns; the limit is {limit:count}. Export fewer columns."
    ),
    "line_too_long": N_(
        "a line has {amount:count} bytes; the limit is {limit:count}. Export it as a table again."
    ),
    "unpacks_too_large": N_(
        "it unpacks to {amount:count} bytes; the limit is {limit:count}. Save it as CSV instead."
    ),
    "too_many_cells": N_(
        "a sheet spans {amount:count} cells; the limit is {limit:count}. Delete the stray cells "
        "far from the table, or save it as CSV."
    ),
    "too_many_levels": N_(
        "a subgroup has {amount:count} levels; the limit is {limit:count}. Group the values of "
        '"{column}" more coarsely, or do not make it a subgroup.'
    ),
    "levels_are_names": N_(
        'nearly every row has its own value in "{column}", so it cannot be a site or a subgroup. '
        "It "
        "may hold names or IDs. Correct the column, or name the right one under [sources]."
    ),
    "too_many_levels_in_all": N_(
        '{name} takes "{column}" past the limit of {limit:count} different values. Check that '
        "it is not an ID or free text."
    ),
    # Columns.
    "not_recognised": N_(
        "no column is recognised as {missing:or}. {found}\n"
        "Screenings need person_id, screened_on and score; results need person_id, tested_on and "
        'result; a register of symptoms or treatment needs person_id, and score = "". Paste this '
        "at the end of programme.toml, and check each header in it:\n\n"
        "{settings:lines}"
    ),
    "no_header": N_("No row of column names was found: add one above the data."),
    "columns_found": _columns_found,
    "same_name": N_(
        'two columns are named "{name}". Rename one or, under [sources], map "{name}#1" '
        'or "{name}#2".'
    ),
    "two_score_columns": N_("two columns hold one CAD version's scores. Rename one."),
    "result_or_reading": N_(
        'column "{column}" could be the X-ray reading or the Xpert result. Under '
        '[sources.NAME.columns], write result = "{column}" if it is Xpert, or result = "".'
    ),
    "mapping_unmatched": N_(
        'there is no column "{column}", which [sources] gives for {name}. Correct that name, or '
        "narrow the source's pattern."
    ),
    "not_text_or_numbers": N_('column "{column}" holds neither text nor numbers.'),
    "coded_1_and_2": N_(
        'column "{column}" is coded 1 and 2, which could mean either. Export labels in place of '
        "codes or, in a programme, list them in the source's values table."
    ),
    "coded_0_1_2": N_(
        'column "{column}" has codes other than 0 and 1, so 0 may mean not done. What does each '
        "code mean? Export labels in place of codes or, in a programme, list them in the source's "
        "values table."
    ),
    "uncalculated": N_(
        'column "{column}" has formulas whose values were not saved. Open the workbook in Excel '
        "or LibreOffice, and save it again."
    ),
    "scores_to_1": N_(
        'the scores in column "{column}" run from 0 to 1, but the scale is {scale}. {remedy}'
    ),
    "scores_to_100": N_(
        'the scores in column "{column}" run from 0 to 100, but the scale is {scale}. {remedy}'
    ),
    "scores_over_100": N_(
        'the scores in column "{column}" run from 0 to over 100, but the scale is {scale}. {remedy}'
    ),
    "set_cad_scale": N_(
        "Correct the scale of its [[cad]] table in programme.toml, or export it again."
    ),
    "dates_not_as_stated": N_(
        'the dates in column "{column}" do not fit date_order = "{order}". Under [sources] in '
        'programme.toml, set date_order = "dmy", "mdy" or "ymd".'
    ),
    "dates_in_two_orders": N_(
        'the dates in column "{column}" have the day first in some rows only. Under [sources] '
        'in programme.toml, set date_order = "dmy", "mdy" or "ymd".'
    ),
    "dates_ambiguous": N_(
        'the dates in column "{column}" could have the day or the month first. Under [sources] '
        'in programme.toml, set date_order = "dmy", "mdy" or "ymd".'
    ),
    "dates_year_first": N_(
        'the dates in column "{column}" could have the year first. Under [sources] in '
        'programme.toml, set date_order = "dmy", "mdy" or "ymd".'
    ),
    "dates_ethiopian": N_(
        'the dates in column "{column}" seem to be in the Ethiopian calendar. Under [sources] in '
        'programme.toml, set calendar = "ethiopian", or "gregorian" if they are not.'
    ),
    "dates_swapped": N_(
        'the dates in column "{column}" are part text and part dates whose day and month a '
        "spreadsheet seems to have swapped. Make a fresh export, or write them all like "
        "2026-03-14."
    ),
    # Alerts about a file that was loaded. They name neither it nor its columns.
    "column_in_doubt.title": N_("A column of a file in the inbox needs a look"),
    "column_in_doubt.body": N_("{cause} `itsc lists` names the file and the column."),
    "results_unread.title": N_("Results in a file in the inbox could not be read"),
    "results_unread.body": N_(
        "Results set aside for their wording: {unread:count}. Positive results read: "
        "{found:count}. People with TB may be going uncounted. `itsc lists` gives the rows; "
        "correct them, or add the wording under [xpert.wording] in programme.toml."
    ),
    # Notes on a file that was loaded.
    "earlier_save": N_("{name} (earlier save)"),
}
