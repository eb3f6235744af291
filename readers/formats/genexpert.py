"""The GeneXpert Dx export: a block of `label,value` lines for each test."""

import re

import polars as pl

from itsc.readers.formats.delimited import Splitter
from itsc.readers.formats.tables import IsHeader, RawTable, table_of
from itsc.schemas.faults import Fault
from itsc.schemas.vocabulary import name_key

_START = re.compile(r'^"?(?:RESULT TABLE|TABLEAU DE R(?:É|E|É)SULTATS)[\s",;]*$'.encode(), re.M)
_RESULT = re.compile(r'^"?(?:Test Result|R(?:é|e|é)sultat du test)"?([,;\t])'.encode(), re.M)
_OPENINGS = {"resulttable", "tableauderesultats"}
# Sub-tables and later sections, where the ID labels recur.
_CLOSINGS = {
    *("analyteresult", "detail", "errors", "erreurs", "messages"),
    *("assayinformation", "analysissettings", "opticaldata"),
}
_RESULTS = {"testresult", "resultatdutest"}
_ASSAYS = {"assay", "test"}
# Far more than any preamble.
_TOP_BYTES = 200_000


def read_blocks(data: bytes, is_header: IsHeader) -> RawTable | None:
    """A row for each test, on the line where its block begins. None for any other kind of file."""
    start = _START.search(data, 0, _TOP_BYTES)
    result = start and _RESULT.search(data, start.end())
    if not result:
        return None
    labels: dict[str, str] = {}
    blocks: dict[int, dict[str, str]] = {}
    block = None
    for line, (label, *values), _ in Splitter(data, result[1]):
        key = name_key(label)
        if key in _OPENINGS:
            block = blocks[line] = {}
        elif key in _CLOSINGS:
            block = None
        elif block is not None and is_header(label):
            labels.setdefault(key, label)
            # A result's own semicolons look like separators in an export that uses them.
            block.setdefault(key, ("|" if key in _RESULTS else ",").join(filter(None, values)))
    columns = {key: [block.get(key) for block in blocks.values()] for key in labels}
    frame = pl.LazyFrame(columns, schema=dict.fromkeys(labels, pl.String))
    # Without its assay, an HIV test's NOT DETECTED would pass for a TB result.
    shapes = [
        None if _RESULTS & {*block} and any(map(block.get, _ASSAYS)) else Fault.BROKEN_BLOCK.value
        for block in blocks.values()
    ]
    lines = pl.lit(pl.Series(list(blocks)))
    return table_of(None, list(labels.values()), frame, lines, pl.lit(pl.Series(shapes)))
