"""The most that a file may hold. Each limit is far above real use."""

from itsc.schemas.errors import RefusedFileError

MB = 1_000_000

FILE_BYTES = 1_000 * MB
LINE_BYTES = 1 * MB
COLUMNS = 16_384
UNPACKED_BYTES = 1_000 * MB
SHEET_CELLS = 50_000_000
PARQUET_ROWS = 50_000_000
# The header is looked for in this many rows.
TOP_ROWS = 100


def refuse_over(limit: int, amount: int, what: str, remedy: str) -> None:
    """`what` has a gap for the amount, as in "it has {} columns"."""
    if amount > limit:
        raise RefusedFileError(f"{what.format(f'{amount:,}')}; the limit is {limit:,}. {remedy}")
