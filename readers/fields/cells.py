"""A table's wanted columns on their way from text to types, with the faults met on the way."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Self

import polars as pl

from itsc.readers.faults import FAILURE_CODES, KEEPS_THE_ROW, Fault
from itsc.schemas.errors import RefusedFileError
from itsc.schemas.vocabulary import MISSING, fold

PROBLEMS = pl.Schema(
    {
        "sheet": pl.String,
        "line": pl.UInt32,
        "column": pl.String,
        "reason": pl.String,
        "person_id": pl.String,
        "value": pl.String,
        "set_aside": pl.Boolean,
        "invalid_image": pl.Boolean,
        "site": pl.String,
        "dated": pl.Date,
    }
)

DataType = pl.DataType | type[pl.DataType]
# From a cell that is not empty to its value, to None, or to the Fault that it has.
Parser = Callable[[str], object]


@dataclass(frozen=True)
class Cells:
    # `line`, `shape`, and a text column for each name in `headers`.
    frame: pl.DataFrame
    # The file's own header for each column.
    headers: Mapping[str, str]
    # Shared with every subset of these cells.
    faults: list[pl.DataFrame] = field(default_factory=list)

    def __getitem__(self, name: str) -> pl.Series:
        return self.frame[name] if name in self.frame else self.nothing(pl.String)

    def nothing(self, dtype: DataType) -> pl.Series:
        return pl.Series(dtype=dtype).clear(self.frame.height)

    def where(self, wanted: pl.Series) -> Self:
        return self if wanted.all() else replace(self, frame=self.frame.filter(wanted))

    def lined_up(self) -> Self:
        """Without the rows that are faulty as a whole. An uneven one gets its chance."""
        shape = self["shape"]
        is_broken = shape.is_not_null() & shape.ne_missing(Fault.UNEVEN.value)
        if is_broken.any():
            self.report("", shape.set(~is_broken, None))
        return self.where(~is_broken)

    def typed(
        self, name: str, parse: Parser, dtype: DataType = pl.String, empty: Fault | None = None
    ) -> pl.Series:
        """A column's values, with null for each cell that is empty or reported."""
        if name not in self.frame:
            return self.nothing(dtype)
        values, faults = parse_each(self[name], parse, dtype, empty)
        if faults is not None:
            self.report(name, faults)
        return values

    def report(self, name: str, reasons: pl.Series) -> None:
        """Note a fault in this column for each row that has a reason."""
        if reasons.null_count() < len(reasons):
            faults = self.frame.select(
                "line",
                "shape",
                column=pl.lit(self.headers.get(name), pl.String),
                reason=reasons,
                value=self[name],
            )
            self.faults.append(faults.drop_nulls("reason"))

    def problems(self, sheet: str | None, about: pl.DataFrame | None = None) -> pl.DataFrame:
        """The gravest fault of each line. `about` has person_id, site and dated, by line."""
        if not self.faults:
            return PROBLEMS.to_frame()
        reason, is_even = pl.col("reason"), pl.col("shape").is_null()
        faults = pl.concat(self.faults)
        if about is not None:
            faults = faults.join(
                about.unique("line", keep="first"), on="line", how="left", maintain_order="left"
            )
        faults = faults.with_columns(
            # Cells that are out of line may come from any column, such as a name.
            pl.when(is_even).then(pl.exclude("line", "shape", "reason")),
            sheet=pl.lit(sheet, pl.String),
            reason=pl.coalesce("shape", reason),
            set_aside=~is_even | ~reason.is_in(list(map(str, KEEPS_THE_ROW))),
            invalid_image=reason.is_in(list(map(str, FAILURE_CODES.values()))),
        )
        gravest = faults.sort(
            "line", ~pl.col("set_aside"), ~pl.col("invalid_image"), maintain_order=True
        )
        return as_problems(gravest.unique("line", keep="first", maintain_order=True))

    def without_misaligned(self, rows: pl.DataFrame) -> pl.DataFrame:
        """Without the lines that have both the wrong number of cells and a fault."""
        if not self.faults:
            return rows
        misaligned = pl.concat(self.faults).drop_nulls("shape")["line"]
        return rows.filter(~pl.col("line").is_in(misaligned.implode()))


def as_problems(frame: pl.DataFrame) -> pl.DataFrame:
    return pl.concat([PROBLEMS.to_frame(), frame], how="diagonal_relaxed").select(PROBLEMS.names())


def parse_each(
    cells: pl.Series, parse: Parser, dtype: DataType, empty: Fault | None = None
) -> tuple[pl.Series, pl.Series | None]:
    """Values, and any faults. Each distinct cell is parsed once, and most columns have few."""
    distinct = cells.unique()
    parsed = [empty if fold(cell or "") in MISSING else parse(cell) for cell in distinct]
    values = pl.Series([None if isinstance(p, Fault) else p for p in parsed], dtype=dtype)
    reasons = [str(p) if isinstance(p, Fault) else None for p in parsed]
    faults = spread(cells, distinct, pl.Series(reasons, dtype=pl.String)) if any(reasons) else None
    return spread(cells, distinct, values), faults


def spread(cells: pl.Series, distinct: pl.Series, values: pl.Series) -> pl.Series:
    """For each cell, the value that stands beside it among the distinct cells."""
    if values.equals(distinct, check_dtypes=True):
        return cells
    if len(distinct) == 1:
        return values.new_from_index(0, len(cells))
    # The null, if there is one, goes last.
    which = cells.cast(pl.Enum(distinct.drop_nulls())).to_physical().cast(pl.UInt32)
    in_order = values.filter(distinct.is_not_null()).append(values.filter(distinct.is_null()))
    return in_order.gather(which.fill_null(len(distinct) - 1))


def as_text(column: pl.Series, header: str) -> pl.Series:
    """A column of any type as a person would have typed it."""
    if column.dtype.is_float():
        return column.cast(pl.String).str.strip_suffix(".0")
    try:
        return column.cast(pl.String)
    except pl.exceptions.PolarsError:
        raise RefusedFileError(f'column "{header}" holds neither text nor numbers.') from None
