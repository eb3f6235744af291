"""The file of counts that a region sends to the national team.

It is JSON, so that the sender can see what is in it. Every date in it is a month.
"""

import json
from datetime import date
from itertools import pairwise
from typing import Annotated, Any, Literal, Self

import polars as pl
from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeInt,
    PlainSerializer,
    PlainValidator,
    model_validator,
)

from itsc.schemas.counts import ALL, COUNTS, TIMELINE, Group
from itsc.schemas.doubts import Doubt
from itsc.schemas.recommendation import AuditPlan, Decision, Drift
from itsc.schemas.settings import Settings
from itsc.schemas.tables import CASCADE, CASCADE_KEYS

# The first key of the file. A change that an older release would misread needs a new number.
MARK, FORMAT = "itsc_shared_counts", 1
MONTHLY_CASCADE = pl.Schema(
    {name: kind for name, kind in CASCADE.items() if name == "month" or name not in CASCADE_KEYS}
)
# Far above a country's counts, and far below what would overflow a sum.
MOST_PEOPLE = 10**10
_MONTHS = ("month", "since", "first", "last")


def _as_columns(table: pl.DataFrame) -> dict[str, Any]:
    """A column with one value throughout is given as that value."""
    table = table.with_columns(pl.col(pl.Date).dt.strftime("%Y-%m"))
    columns = {c.name: c[0] if c.n_unique() == 1 else c.to_list() for c in table if len(c)}
    return {"rows": table.height, "columns": columns}


def _reader(schema: pl.Schema) -> PlainValidator:
    def read(given: Any) -> pl.DataFrame:
        if isinstance(given, pl.DataFrame):
            return given.select(schema.names())
        try:
            return _from_columns(schema, given["rows"], given["columns"])
        except (KeyError, TypeError, OverflowError, pl.exceptions.PolarsError) as error:
            raise ValueError(type(error).__name__) from None

    return PlainValidator(read)


def _from_columns(schema: pl.Schema, rows: int, columns: dict[str, Any]) -> pl.DataFrame:
    if not rows:
        return schema.to_frame()
    longest = max((len(each) for each in columns.values() if isinstance(each, list)), default=1)
    if rows != longest:
        raise ValueError("rows")
    series = []
    for name, kind in schema.items():
        values = columns[name] if isinstance(columns[name], list) else [columns[name]] * rows
        if kind == pl.Date:
            series.append(pl.Series(name, values).cast(pl.String).str.to_date("%Y-%m"))
        else:
            series.append(pl.Series(name, values, kind))
    table = pl.DataFrame(series)
    numbers = pl.selectors.numeric()
    if not table.select(pl.all_horizontal(numbers.is_between(0, MOST_PEOPLE).all())).item():
        raise ValueError("range")
    return table


Cells = Annotated[pl.DataFrame, _reader(COUNTS), PlainSerializer(_as_columns)]
Timeline = Annotated[pl.DataFrame, _reader(TIMELINE), PlainSerializer(_as_columns)]
Cascade = Annotated[pl.DataFrame, _reader(MONTHLY_CASCADE), PlainSerializer(_as_columns)]


class SharedVersion(BaseModel):
    """What a decision on one CAD version needs. With no screenings yet, its tables are empty."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    product: str
    version: str
    in_use: bool = True
    thresholds: Annotated[list[float], Field(min_length=2)]
    in_force: list[tuple[Group, float]]
    zero_threshold: bool = False
    doubts: tuple[Doubt, ...] = ()  # the causes of `fix_data`
    drifts: tuple[Drift, ...] = ()
    previous: list[tuple[Group, tuple[Decision, float, float | None]]] = []
    followed: list[Group] = []
    audit: AuditPlan | None = None
    cells: Cells = COUNTS.to_frame()
    timeline: Timeline = TIMELINE.to_frame()

    @model_validator(mode="after")
    def _fits_its_grid(self) -> Self:
        rising = self.thresholds[0] == 0 and all(a < b for a, b in pairwise(self.thresholds))
        within = all(
            (table["step"] < len(self.thresholds)).all() for table in (self.cells, self.timeline)
        )
        if not (rising and within and ALL in dict(self.in_force)):
            raise ValueError("grid")
        return self

    @property
    def name(self) -> str:
        return f"{self.product} {self.version}"


class SharedCounts(BaseModel):
    model_config = ConfigDict(frozen=True)

    itsc_shared_counts: Literal[1] = 1
    software: str
    # With the programme's name, these tell its files from another region's, and put them in order.
    folder: str
    origin: str | None = None  # a digest of the first file that it ever loaded
    month: date | None = None  # of its last run
    revision: NonNegativeInt = 0
    settings: Settings
    cascade: Cascade = MONTHLY_CASCADE.to_frame()
    versions: list[SharedVersion]

    def as_json(self) -> str:
        plain = self.model_dump(by_alias=True)
        plain["settings"] = self.settings.model_dump(exclude_unset=True)
        # JSON has no dates, so none can pass without being cut to its month here.
        return json.dumps(
            plain, default=lambda day: f"{day:%Y-%m}", separators=(",", ":"), ensure_ascii=False
        )


def with_whole_dates(members: dict[str, Any]) -> dict[str, Any]:
    """For each object of the file: a month stands for its first day. Tables read their own."""
    if "screened" in members:
        return members
    return {k: f"{v}-01" if k in _MONTHS and isinstance(v, str) else v for k, v in members.items()}
