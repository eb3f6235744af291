"""A table's wanted columns on their way from text to types, with the faults met on the way."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Self

import polars as pl

from itsc.schemas.errors import RefusedFileError
from itsc.schemas.faults import FAILURE_CODES, KEEPS_THE_ROW, Fault
from itsc.schemas.vocabulary import MISSING, fold

ROW_PROBLEMS = pl.Schema(
    {
        "sheet": pl.String,
        "line": pl.UInt32,
        "column": pl.String,
        "code": pl.String,
        "person_id": pl.String,
        "value": pl.String,
        "set_aside": pl.Boolean,
        "invalid_image": pl.Boolean,
        "site": pl.String,
        "dated": pl.Date,
    }
)
_NO_PROBLEMS = ROW_PROBLEMS.to_frame()

DataType = pl.DataType | type[pl.DataType]
# From a cell that is not empty to its value, or to None.
Parser = Callable[[str], object]


def numbered(role: str, number: int) -> str:
    """The name of one of several columns that hold the same thing."""
    return f"{role} {number}" if number else role


def role_of(name: str) -> str:
    return name if ":" in name else name.partition(" ")[0]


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

    def names(self, role: str) -> list[str]:
        return [name for name in self.headers if role_of(name) == role]

    def with_columns(self, **columns: pl.Series) -> Self:
        return replace(self, frame=self.frame.with_columns(**columns))

    def without(self, name: str, codes: pl.Series) -> Self:
        """Reports each row that has a code, and leaves it out."""
        self.report(name, codes)
        return self.where(codes.is_null())

    def nothing(self, dtype: DataType) -> pl.Series:
        return _null(dtype).new_from_index(0, self.frame.height)

    def where(self, wanted: pl.Series) -> Self:
        return self if wanted.all() else replace(self, frame=self.frame.filter(wanted))

    def lined_up(self) -> Self:
        """Without the rows that are faulty as a whole. An uneven one gets its chance."""
        if not (shape := self["shape"]).count():
            return self
        is_broken = shape.is_not_null() & shape.ne_missing(Fault.UNEVEN.value)
        if is_broken.any():
            self.report("", shape.set(~is_broken, None))
        return self.where(~is_broken)

    def typed(self, name: str, parse: Parser, dtype: DataType = pl.String) -> pl.Series:
        """A column's values, with null for each cell that is empty."""
        return parse_each(self[name], parse, dtype) if name in self.frame else self.nothing(dtype)

    def judged(
        self, rows: pl.DataFrame, faults: Mapping[str, pl.Series], **read_from: str
    ) -> pl.DataFrame:
        """Reports the faults in each column of rows made from these cells, and empties those cells.

        `read_from` names the cells behind any column that is called something else.
        """
        for name, codes in faults.items():
            self.report(read_from.get(name, name), codes)
            rows = rows.with_columns(pl.when(codes.is_null()).then(name).alias(name))
        return rows

    def report(self, name: str, codes: pl.Series) -> None:
        """Note a fault in this column for each row that has a code."""
        if codes.null_count() < len(codes):
            faults = self.frame.select(
                "line",
                "shape",
                column=pl.lit(self.headers.get(name), pl.String),
                code=codes,
                value=self[name],
            )
            self.faults.append(faults.drop_nulls("code"))

    def problems(self, sheet: str | None, about: pl.DataFrame | None = None) -> pl.DataFrame:
        """The gravest fault of each line. `about` has person_id, site and dated, by line."""
        if not self.faults:
            return _NO_PROBLEMS.clone()
        code, is_even = pl.col("code"), pl.col("shape").is_null()
        faults = pl.concat(self.faults)
        if about is not None:
            faults = faults.join(
                about.unique("line", keep="first"), on="line", how="left", maintain_order="left"
            )
        faults = faults.with_columns(
            # Cells that are out of line may come from any column, such as a name.
            pl.when(is_even).then(pl.exclude("line", "shape", "code")),
            sheet=pl.lit(sheet, pl.String),
            code=pl.coalesce("shape", code),
            set_aside=~is_even | ~code.is_in(list(map(str, KEEPS_THE_ROW))),
            invalid_image=code.is_in(list(map(str, FAILURE_CODES.values()))),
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


@cache
def _null(dtype: DataType) -> pl.Series:
    return pl.Series([None], dtype=dtype)


def as_problems(frame: pl.DataFrame) -> pl.DataFrame:
    return pl.concat([_NO_PROBLEMS, frame], how="diagonal_relaxed").select(ROW_PROBLEMS.names())


def parse_each(cells: pl.Series, parse: Parser, dtype: DataType) -> pl.Series:
    """Each distinct cell is parsed once, and most columns have few."""
    if not cells.count():
        return _null(dtype).new_from_index(0, len(cells))
    distinct = cells.unique()
    parsed = [None if fold(cell or "") in MISSING else parse(cell) for cell in distinct]
    return for_each_cell(cells, distinct, pl.Series(parsed, dtype=dtype))


def for_each_cell(cells: pl.Series, distinct: pl.Series, values: pl.Series) -> pl.Series:
    """For each cell, the value that stands beside it among the distinct cells."""
    if len(distinct) == 1:
        return values.new_from_index(0, len(cells))
    if values.equals(distinct, check_dtypes=True):
        return cells
    if not distinct.has_nulls():
        return values.gather(cells.cast(pl.Enum(distinct)).to_physical())
    is_filled = distinct.is_not_null()
    which = cells.cast(pl.Enum(distinct.filter(is_filled))).to_physical()
    found, of_empty = values.filter(is_filled).gather(which), values.filter(~is_filled)
    return found if of_empty.has_nulls() else found.zip_with(cells.is_not_null(), of_empty)


def as_typed(column: pl.Series, header: str) -> pl.Series:
    """A column of any type as a person would have typed it."""
    if column.dtype.is_float():
        return column.cast(pl.String).str.strip_suffix(".0")
    try:
        return column.cast(pl.String)
    except pl.exceptions.PolarsError:
        raise RefusedFileError("files.not_text_or_numbers", column=header) from None


def plain_digits(column: pl.Series) -> pl.Series:
    """The same text, with the digits of any script as 0 to 9."""
    if column.str.len_bytes().sum() == column.str.len_chars().sum():
        return column
    foreign = column.str.extract_all(r"[\d--0-9]").explode().drop_nulls().unique()
    return (
        column.str.replace_many({digit: str(int(digit)) for digit in foreign})
        if len(foreign)
        else column
    )
