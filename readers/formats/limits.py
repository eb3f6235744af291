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


def refuse_over(limit: int, amount: int, code: str, **figures: object) -> None:
    if amount > limit:
        raise RefusedFileError(code, limit=limit, amount=amount, **figures)
