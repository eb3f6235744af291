"""Whether so little of a file could be used that someone should be told."""

import polars as pl

from itsc.schemas.faults import NOTHING_TO_FIX
from itsc.schemas.messages import Message
from itsc.tasks.ingest.reading import ReadFile


def trouble_with(file: ReadFile) -> Message | None:
    if file.export is None:
        return Message("alerts.file_refused") if file.state.status == "refused" else None
    # An X-ray that CAD could not score is no fault of the file.
    is_harmless = pl.col("invalid_image") | pl.col("code").is_in(list(map(str, NOTHING_TO_FIX)))
    read, lost = file.export.read, file.export.problems.filter("set_aside", ~is_harmless).height
    unused = read and file.export.screenings.is_empty() and file.export.results.is_empty()
    if lost > read / 2 or (unused and file.export.problems["set_aside"].sum() >= read):
        return Message(
            "alerts.rows_set_aside", read=read, set_aside=file.export.problems["set_aside"].sum()
        )
    return None
