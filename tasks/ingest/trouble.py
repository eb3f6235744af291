"""Whether so much of a file went unused, or is in doubt, that someone should be told."""

import polars as pl

from itsc.readers.programme import Export
from itsc.schemas.faults import COLUMN_DOUBTS, NOTHING_TO_FIX, Fault
from itsc.schemas.messages import Message
from itsc.tasks.ingest.reading import ReadFile

_MAY_BE_CASES = (Fault.UNKNOWN_RESULT, Fault.TWO_RESULTS, Fault.UNKNOWN_TEST)
# Unread results matter when they could be more than this share of a file's cases.
_SHARE_OF_CASES = 0.1


def trouble_with(file: ReadFile) -> Message | None:
    if file.export is None:
        return Message("alerts.file_refused") if file.state.status == "refused" else None
    export = file.export
    if export.problems.is_empty():
        return None
    # An X-ray that CAD could not score is no fault of the file.
    lost = export.problems.filter("set_aside", ~(pl.col("invalid_image") | _is(NOTHING_TO_FIX)))
    set_aside = export.problems["set_aside"].sum()
    is_unused = export.screenings.is_empty() and export.results.is_empty()
    if lost.height > export.read / 2 or (is_unused and set_aside >= export.read > 0):
        return Message("alerts.rows_set_aside", read=export.read, set_aside=set_aside)
    if doubts := export.problems.filter(_is(COLUMN_DOUBTS))["code"].to_list():
        return Message("files.column_in_doubt", cause=Message(doubts[0]))
    return _unread_cases(export)


def _unread_cases(export: Export) -> Message | None:
    """Positives have many wordings and negatives few, so unknown wording hides cases."""
    unread = export.problems.filter(_is(_MAY_BE_CASES)).height
    found = export.results.filter(pl.col("outcome").is_in(["detected", "trace"])).height
    # A single slip is left to the list of rows to fix.
    if unread > max(_SHARE_OF_CASES * found, 1):
        return Message("files.results_unread", unread=unread, found=found)
    return None


def _is(faults: tuple[Fault, ...]) -> pl.Expr:
    return pl.col("code").is_in(list(map(str, faults)))
