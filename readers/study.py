"""One study file or frame, as counts of people who are alike.

Rows are grouped as text, and only the groups are typed. The file is gone over again, for line
numbers, only if some group has a fault.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import permutations
from os import PathLike
from pathlib import Path
from typing import Any

import polars as pl

from itsc.readers.faults import naming
from itsc.readers.fields import values
from itsc.readers.fields.cells import Cells, as_text
from itsc.readers.formats.files import frame_table, read_tables
from itsc.readers.formats.tables import IsHeader, Table, column_named, describe_columns, names_found
from itsc.schemas.errors import RefusedFileError, UsageError
from itsc.schemas.results import NOT_TESTED
from itsc.schemas.rules import AGE_BANDS
from itsc.schemas.scores import check_scale
from itsc.schemas.vocabulary import ANSWERS, UNKNOWN, name_key, unify

_SCALE_REMEDY = "Set it with --scale."
# In an export, "yes" might only mean that a test was done. Here the user chose the column.
_YES_AND_NO = {
    word: "detected" if answer == "yes" else "not_detected"
    for word, answer in (ANSWERS | {"y": "yes", "n": "no"}).items()
}


@dataclass(frozen=True)
class Study:
    read: int
    # score_0, score_1..., outcome, referral, by:<name>... and people. Rows need not be distinct.
    rows: pl.DataFrame
    problems: pl.DataFrame
    scales: tuple[int, ...]


def read_study(
    data: Any,
    *,
    scores: Sequence[str],
    result: str | None,
    by: Sequence[str] = (),
    referral: str | None = None,
    scale: int | Sequence[int] | None = 100,
) -> Study:
    """Read a path, or a Polars or pandas frame.

    `scale` may be given for each score column. With None, each column's numbers decide.
    """
    wanted = {f"score_{index}": name for index, name in enumerate(scores)}
    scales = _one_each(scale, len(scores))
    wanted |= {role: name for role, name in (("result", result), ("referral", referral)) if name}
    wanted |= {f"by:{name}": name for name in by}
    keys = {"age", *map(name_key, wanted.values())}

    def knows(cell: str) -> bool:
        return name_key(cell) in keys

    place = Path(data).name if isinstance(data, str | PathLike) else "the data"
    with naming(place):
        tables = _tables_with(wanted, _tables(data, knows), knows, place)
        first = _read(tables[0], wanted, scales)
        parts = [first, *(_read(table, wanted, first.scales) for table in tables[1:])]
        rows = pl.concat(part.rows for part in parts)
        problems = pl.concat(part.problems for part in parts)
        _refuse_if_no_rows(rows, problems)
    rows = rows.with_columns(unify(rows[f"by:{name}"]).fill_null(UNKNOWN) for name in set(by))
    return Study(sum(part.read for part in parts), rows, problems, first.scales)


def _one_each(scale: int | Sequence[int] | None, count: int) -> list[int] | None:
    if scale is None:
        return None
    scales = list(scale) if isinstance(scale, Sequence) else [scale]
    if len(scales) not in (1, count):
        raise UsageError("Give the scale once, or once for each score column.")
    for each in scales:
        check_scale(each)
    return scales if len(scales) == count else scales * count


def _tables(data: Any, knows: IsHeader) -> list[Table]:
    if isinstance(data, str | PathLike):
        path = Path(data).expanduser()
        if not path.is_file():
            raise UsageError(f"{path} {'is not a file' if path.exists() else 'does not exist'}.")
        return read_tables(path, knows)[0]
    if isinstance(data, pl.DataFrame | pl.LazyFrame):
        return [frame_table(data.lazy().collect())]
    if not hasattr(data, "iloc") or not hasattr(data, "columns"):
        raise UsageError("The data must be a file's path, or a Polars or pandas DataFrame.")
    header = [str(name) for name in data.columns]
    columns = {
        str(index): _from_pandas(data.iloc[:, index]) if knows(name) else [None] * len(data)
        for index, name in enumerate(header)
    }
    return [Table(None, header, frame_table(pl.DataFrame(columns)).cells)]


def _from_pandas(column: Any) -> pl.Series:
    # Polars' own conversion needs pyarrow, which is not one of our dependencies.
    if column.dtype.kind == "f":
        return pl.Series(column.to_numpy(f"f{column.dtype.itemsize}", na_value=float("nan")))
    codes, distinct = column.factorize()
    return pl.Series([*map(str, distinct), None], dtype=pl.String).gather(codes)


def _positions(table: Table, wanted: Mapping[str, str]) -> dict[str, int]:
    found = {}
    for role, name in wanted.items():
        index = column_named(table.header, name)
        if index is None and role.startswith("by:") and name_key(name) == "ageband":
            index = column_named(table.header, "age")
        if index is not None:
            found[role] = index
    return found


def _tables_with(
    wanted: Mapping[str, str], tables: list[Table], knows: IsHeader, place: str
) -> list[Table]:
    """The sheets that have every score and result. Each of them must have the rest as well."""
    core = {role for role in wanted if role.startswith(("score", "result"))}
    chosen = [table for table in tables if core <= {*_positions(table, wanted)}]
    nearest = max(tables, key=lambda t: (len(_positions(t, wanted)), len(t.header)))
    for table in chosen or [nearest]:
        found = _positions(table, wanted)
        if missing := [f'"{name}"' for role, name in wanted.items() if role not in found]:
            # A frame's column names cannot be a row of data.
            names = table.header if place == "the data" else names_found(table, knows)
            where = f"{place}, {table.place}," if table.sheet else place
            raise UsageError(
                f"{where} has no column {' or '.join(missing)}. {describe_columns(names)}"
            )
    for part, whole in permutations(chosen, 2):
        if _is_within(part, whole):
            raise RefusedFileError(
                f"every row of {part.place} is also in {whole.place}, so people would be counted "
                "twice. Save the sheet to analyse as a file of its own."
            )
    return chosen


def _is_within(part: Table, whole: Table) -> bool:
    shared = [name for name in dict.fromkeys(part.header) if name and name in whole.header]
    keys = list(map(str, range(len(shared))))
    few, many = (
        table.cells.select(
            pl.col(str(table.header.index(name))).alias(str(key)) for key, name in enumerate(shared)
        )
        .group_by(keys)
        .len()
        for table in (part, whole)
    )
    counts = few.join(many, keys, "left", nulls_equal=True).collect()
    return counts.height > 0 and (counts["len"] <= counts["len_right"].fill_null(0)).all()


def _read(table: Table, wanted: Mapping[str, str], scales: Sequence[int] | None) -> Study:
    positions = _positions(table, wanted)
    headers = {role: table.header[index].strip() for role, index in positions.items()}
    keys = ["shape", *dict.fromkeys(map(str, positions.values()))]
    # Grouping on codes takes a fraction of the memory that text does.
    cells = table.cells.select(keys)
    coded = cells.cast({pl.String: pl.Categorical}).group_by(keys).len().collect(engine="streaming")
    groups = coded.cast(cells.collect_schema()).with_row_index("group")
    every = Cells(
        groups.select(
            "shape",
            line="group",
            people=pl.col("len").cast(pl.Int64),
            **{role: as_text(groups[str(at)], headers[role]) for role, at in positions.items()},
        ),
        headers,
    )
    roles = [role for role in wanted if role.startswith("score")]
    scales = scales or [values.likely_scale(every[role]) for role in roles]
    with naming(table.place):
        rows = _typed(every.lined_up(), wanted, dict(zip(roles, scales, strict=True)))
    problems = every.problems(table.sheet)
    if problems.height:
        faulty = groups.join(problems, left_on="group", right_on="line").drop("group", "len")
        lines = table.cells.select("line", *keys).join(faulty.lazy(), keys, nulls_equal=True)
        problems = lines.select(problems.columns).sort("line").collect(engine="streaming")
    return Study(int(every["people"].sum()), rows, problems, tuple(scales))


def _typed(cells: Cells, wanted: Mapping[str, str], scales: Mapping[str, int]) -> pl.DataFrame:
    scores = {
        role: values.scores(
            cells, role, cells.nothing(pl.Int32).fill_null(scale).to_frame("scale"), _SCALE_REMEDY
        )
        for role, scale in scales.items()
    }
    outcome = values.outcomes(cells, _YES_AND_NO)
    cells.report("result", values.unknown_wording(outcome))
    rows = cells.frame.select(
        **scores,
        outcome=outcome,
        referral=cells.typed("referral", values.referral_of),
        **{role: _levels(cells, role) for role in wanted if role.startswith("by:")},
        people="people",
        line="line",
    )
    rows = cells.without_misaligned(rows.drop_nulls([*scores, "outcome"]))
    return rows.drop("line").with_columns(pl.col("outcome").replace(NOT_TESTED, None))


def _levels(cells: Cells, role: str) -> pl.Series:
    if name_key(cells.headers[role]) == name_key(role.removeprefix("by:")):
        return values.levels(cells, role)
    return values.bands_of(cells.typed(role, values.age_of, pl.Int16), AGE_BANDS)


def _refuse_if_no_rows(rows: pl.DataFrame, problems: pl.DataFrame) -> None:
    if rows.height:
        return
    if problems.is_empty():
        raise RefusedFileError("there are no rows under the header.")
    line, column, reason = problems.select("line", "column", "reason").row(0)
    place = f'Line {line}, column "{column}"' if column else f"Line {line}"
    raise RefusedFileError(f"no row can be used. {place}: {reason}")
