"""One study file or frame, as counts of people who are alike.

Rows are grouped as text, and only the groups are typed. The file is gone over again, for line
numbers, only if some group has a fault.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import permutations
from os import PathLike
from pathlib import Path
from typing import Any

import polars as pl

from itsc.readers import headers as titles
from itsc.readers import lookalikes
from itsc.readers.fields import values
from itsc.readers.fields.answers import answers
from itsc.readers.fields.cells import Cells, as_typed, numbered
from itsc.readers.fields.outcomes import outcomes, pools
from itsc.readers.fields.standing import rows_that_count, tests_that_count
from itsc.readers.formats.files import frame_table, read_tables
from itsc.readers.formats.tables import (
    IsHeader,
    RawTable,
    column_named,
    describe_columns,
    names_found,
)
from itsc.readers.places import naming
from itsc.readers.study_checks import refuse_counts, unread_results
from itsc.schemas.errors import RefusedFileError, UsageError
from itsc.schemas.messages import Message
from itsc.schemas.results import NO_SPUTUM, NOT_TESTED
from itsc.schemas.rows import (
    AGE_BANDS,
    AGE_RULES,
    OUTCOME_RULES,
    POOL_RULES,
    REFERRAL_RULES,
    SCORE_IN_UNITS,
    SCORE_RULES,
    RowRules,
    first_faults,
)
from itsc.schemas.scores import check_scale
from itsc.schemas.vocabulary import ANSWERS, UNKNOWN, name_key, settled_sexes, unify

# In an export, "yes" might only mean that a test was done. Here the user chose the column.
_YES_AND_NO = {
    word: "detected" if answer == "yes" else "not_detected"
    for word, answer in (ANSWERS | {"y": "yes", "n": "no"}).items()
}


@dataclass(frozen=True)
class Study:
    read: int
    # score_0, score_1..., outcome, referral, symptoms, pool, by:<name>... and people.
    # Rows need not be distinct.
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
    symptoms: str | None = None,
    pool: str | None = None,
    scale: int | Sequence[int] | None = 100,
) -> Study:
    """Read a path, or a Polars or pandas frame.

    `scale` may be given for each score column. With None, each column's numbers decide.
    """
    wanted = {f"score_{index}": name for index, name in enumerate(scores)}
    scales = _one_each(scale, len(scores))
    optional = {"result": result, "referral": referral, "symptoms": symptoms, "pool": pool}
    wanted |= {role: name for role, name in optional.items() if name}
    wanted |= {f"by:{name}": name for name in by}
    keys = {"age", *map(name_key, wanted.values())}

    def is_header(cell: str) -> bool:
        return name_key(cell) in keys

    def is_wanted(cell: str) -> bool:
        return is_header(cell) or titles.bears_on_results(cell)

    place = Path(data).name if isinstance(data, str | PathLike) else Message("study.frame")
    with naming(place):
        tables = _tables_with(wanted, _tables(data, is_header, is_wanted), is_header, place)
        first = _read(tables[0], wanted, scales)
        parts = [first, *(_read(table, wanted, first.scales) for table in tables[1:])]
        rows = pl.concat(part.rows for part in parts)
        problems = pl.concat(part.problems for part in parts)
        _refuse_if_no_rows(rows, problems)
    levels = (settled_sexes(rows[f"by:{name}"]) for name in set(by))
    rows = rows.with_columns(unify(column).fill_null(UNKNOWN) for column in levels)
    return Study(sum(part.read for part in parts), rows, problems, first.scales)


def _one_each(scale: int | Sequence[int] | None, count: int) -> list[int] | None:
    if scale is None:
        return None
    scales = list(scale) if isinstance(scale, Sequence) else [scale]
    if len(scales) not in (1, count):
        raise UsageError("study.scales_miscounted")
    for each in scales:
        check_scale(each)
    return scales if len(scales) == count else scales * count


def _tables(data: Any, is_header: IsHeader, is_wanted: IsHeader) -> list[RawTable]:
    if isinstance(data, str | PathLike):
        path = Path(data).expanduser()
        if not path.is_file():
            raise UsageError("study.not_a_file" if path.exists() else "study.absent", path=path)
        return read_tables(path, is_header)[0]
    if isinstance(data, pl.DataFrame | pl.LazyFrame):
        return [frame_table(data.lazy().collect())]
    if not hasattr(data, "iloc") or not hasattr(data, "columns"):
        raise UsageError("study.not_data")
    header = [str(name) for name in data.columns]
    columns = {
        str(index): _from_pandas(data.iloc[:, index]) if is_wanted(name) else [None] * len(data)
        for index, name in enumerate(header)
    }
    return [RawTable(None, header, frame_table(pl.DataFrame(columns)).cells)]


def _from_pandas(column: Any) -> pl.Series:
    # Polars' own conversion needs pyarrow, which is not one of our dependencies.
    if column.dtype.kind == "f":
        return pl.Series(column.to_numpy(f"f{column.dtype.itemsize}", na_value=float("nan")))
    codes, distinct = column.factorize()
    return pl.Series([*map(str, distinct), None], dtype=pl.String).gather(codes)


def _positions(table: RawTable, wanted: Mapping[str, str]) -> dict[str, int]:
    found = {}
    for role, name in wanted.items():
        index = column_named(table.header, name)
        if index is None and role.startswith("by:") and name_key(name) == "ageband":
            index = column_named(table.header, "age")
        if index is not None:
            found[role] = index
    return found


def _tables_with(
    wanted: Mapping[str, str], tables: list[RawTable], is_header: IsHeader, place: str | Message
) -> list[RawTable]:
    """The sheets that have every score and result. Each of them must have the rest as well."""
    core = {role for role in wanted if role.startswith(("score", "result"))}
    chosen = [table for table in tables if core <= {*_positions(table, wanted)}]
    nearest = max(tables, key=lambda t: (len(_positions(t, wanted)), len(t.header)))
    for table in chosen or [nearest]:
        found = _positions(table, wanted)
        if missing := [name for role, name in wanted.items() if role not in found]:
            # A frame's column names cannot be a row of data.
            names = table.header if isinstance(place, Message) else names_found(table, is_header)
            where = (
                Message("study.in_sheet", file=place, sheet=table.sheet) if table.sheet else place
            )
            raise UsageError(
                "study.no_column", place=where, missing=missing, found=describe_columns(names)
            )
    for part, whole in permutations(chosen, 2):
        if _is_within(part, whole):
            raise RefusedFileError("study.sheet_within", part=part.sheet, whole=whole.sheet)
    return chosen


def _is_within(part: RawTable, whole: RawTable) -> bool:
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


def _read(table: RawTable, wanted: Mapping[str, str], scales: Sequence[int] | None) -> Study:
    positions = _positions(table, wanted)
    table.check_calculated(positions.values())
    with naming(table.place):
        refuse_counts(table, positions)
    positions |= _beside_the_result(table, positions)
    headers = {role: table.header[index].strip() for role, index in positions.items()}
    # An empty column costs as much to group by as a full one.
    keys = [*["shape"] * (not table.is_even), *dict.fromkeys(map(str, positions.values()))]
    # Grouping on codes takes a fraction of the memory that text does.
    cells = table.cells.select(keys)
    coded = cells.cast({pl.String: pl.Categorical}).group_by(keys).len().collect(engine="streaming")
    groups = coded.cast(cells.collect_schema()).with_row_index("group")
    every = Cells(
        groups.select(
            shape=pl.lit(None, pl.String) if table.is_even else "shape",
            line="group",
            people=pl.col("len").cast(pl.Int64),
            **{role: as_typed(groups[str(at)], headers[role]) for role, at in positions.items()},
        ),
        headers,
    )
    roles = [role for role in wanted if role.startswith("score")]
    scales = scales or [values.likely_scale(every[role]) for role in roles]
    with naming(table.place):
        rows = _typed(
            rows_that_count(every.lined_up(), {}), wanted, dict(zip(roles, scales, strict=True))
        )
    problems = every.problems(table.sheet)
    if problems.height:
        faulty = groups.join(problems, left_on="group", right_on="line").drop("group", "len")
        lines = table.cells.select("line", *keys).join(faulty.lazy(), keys, nulls_equal=True)
        problems = lines.select(problems.columns).sort("line").collect(engine="streaming")
    return Study(int(every["people"].sum()), rows, problems, tuple(scales))


def _beside_the_result(table: RawTable, positions: Mapping[str, int]) -> dict[str, int]:
    """The columns that say whether a row or its result counts, or that hold results too."""
    roles: dict[str, list[int]] = defaultdict(list)
    for index, header in enumerate(table.header):
        if index in positions.values():
            continue
        if role := titles.status_role(header, in_lab_file=False):
            roles[role].append(index)
        elif "result" not in positions:
            continue
        elif titles.may_name_tests(header) and lookalikes.names_tests(table, index):
            roles["test"] = roles["test"] or [index]
        elif lookalikes.holds_results(table, index):
            roles["unread"].append(index)
    return {numbered(role, n): at for role, found in roles.items() for n, at in enumerate(found)}


def _typed(cells: Cells, wanted: Mapping[str, str], scales: Mapping[str, int]) -> pl.DataFrame:
    outcome = outcomes(cells, "result", _YES_AND_NO)
    cells = cells.with_columns(outcome=outcome)
    cells = tests_that_count(cells, "result", is_first=True)
    scores = {role: _scores(cells, role, scale) for role, scale in scales.items()}
    rows = cells.frame.select(
        "people",
        "line",
        **scores,
        outcome=cells["outcome"].replace([NOT_TESTED, NO_SPUTUM], None),
        referral=cells.typed("referral", values.referral_of),
        symptoms=answers(cells, "symptoms"),
        pool=pools(cells),
    )
    gaps = rows.select(pl.col("outcome", "pool").is_null())
    rows = _judged(cells, rows, {**OUTCOME_RULES, **REFERRAL_RULES, **POOL_RULES}, outcome="result")
    unread_results(cells)
    rows = rows.with_columns(**{r: _levels(cells, r) for r in wanted if r.startswith("by:")})
    rows = rows.filter(pl.col(gap.name).is_null() == gap for gap in gaps)
    return cells.without_misaligned(rows.drop_nulls(list(scores))).drop("line")


def _judged(cells: Cells, rows: pl.DataFrame, rules: RowRules, **read_from: str) -> pl.DataFrame:
    # Without pandera, whose import would add half to the time that a small study takes.
    return cells.judged(rows, first_faults(rules, rows), **read_from)


def _scores(cells: Cells, role: str, scale: int) -> pl.Series:
    cads = cells.nothing(pl.Int32).fill_null(scale).to_frame("scale")
    rows = cads.with_columns(score=values.scores(cells, role, cads, Message("study.set_scale")))
    return _judged(cells, rows, SCORE_RULES, score=role).select(SCORE_IN_UNITS.cast(pl.Int32))[:, 0]


def _levels(cells: Cells, role: str) -> pl.Series:
    if name_key(cells.headers[role]) == name_key(role.removeprefix("by:")):
        return values.levels(cells, role)
    ages = cells.typed(role, values.age_of, pl.Int16).to_frame("age")
    return values.bands_of(_judged(cells, ages, AGE_RULES, age=role)["age"], AGE_BANDS)


def _refuse_if_no_rows(rows: pl.DataFrame, problems: pl.DataFrame) -> None:
    if rows.height:
        return
    if problems.is_empty():
        raise RefusedFileError("study.no_rows")
    line, column, code = problems.select("line", "column", "code").row(0)
    sentence = "study.no_usable_cell" if column else "study.no_usable_row"
    raise RefusedFileError(sentence, line=line, column=column, cause=Message(code))
