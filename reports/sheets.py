"""Tables as a plain workbook, for the data officer's lists and for `--output`."""

from collections.abc import Mapping
from io import BytesIO

import polars as pl
from xlsxwriter import Workbook

from itsc.text.catalogue import say

SHEET_ROWS = 1_000_000
WIDTHS = {"file": 30, "reason": 110, "line": 8}


def plain_workbook(lists: Mapping[str, pl.DataFrame]) -> bytes:
    """A sheet for each list, by the code of its title."""
    content = BytesIO()
    options = {"in_memory": True, "default_date_format": "yyyy-mm-dd", "nan_inf_to_errors": True}
    with Workbook(content, options) as book:
        bold = book.add_format({"bold": True})
        for title, rows in zip(map(say, lists), lists.values(), strict=True):
            for part, start in enumerate(range(0, max(rows.height, 1), SHEET_ROWS)):
                sheet = book.add_worksheet(f"{title} {part + 1}" if part else title)
                # `write` would take text such as "=1+1" for a formula.
                sheet.add_write_handler(str, lambda sheet, *cell: sheet.write_string(*cell))
                sheet.write_row(0, 0, rows.columns, bold)
                for number, row in enumerate(rows.slice(start, SHEET_ROWS).iter_rows(), 1):
                    sheet.write_row(number, 0, row)
                for position, name in enumerate(rows.columns):
                    sheet.set_column(position, position, WIDTHS.get(name, 16))
                sheet.freeze_panes(1, 0)
                sheet.autofilter(0, 0, min(rows.height - start, SHEET_ROWS), rows.width - 1)
    return content.getvalue()
