"""From what a person says of a file's columns and codes, to its table under [sources]."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Any

import polars as pl

from itsc.readers.codes import MEANINGS, Code, codes_in
from itsc.readers.fields.values import word_of
from itsc.readers.formats.tables import columns_named
from itsc.readers.layouts import check_layout, lay_out
from itsc.readers.records import TableReader
from itsc.readers.sources import matches, source_for
from itsc.readers.suggestion import literal, new_label, wide_pattern
from itsc.schemas.errors import ItscError, UsageError
from itsc.schemas.messages import Message
from itsc.schemas.rows import CARE
from itsc.schemas.settings import Settings
from itsc.schemas.sources import SEVERAL, Source
from itsc.tasks.ingest.inbox import inbox_files
from itsc.tasks.programme.editing import Changes, change_settings, tried
from itsc.tasks.programme.previews import Preview, fits, preview_of, roles_in

# What marks a table with no score as a register.
OF_PEOPLE = {"symptoms", "referral", "sex", "age", "age_band", "hiv", "prior_tb", *CARE}


@dataclass(frozen=True)
class Matching:
    roles: dict[int, str]  # by position, for the columns that are used
    meanings: dict[tuple[str, str], str] = field(default_factory=dict)  # by role and cell
    # Other keys of the source, such as date_order. None takes one out.
    options: dict[str, Any] = field(default_factory=dict)
    alone: bool = False  # for this file's name only

    def positions(self, role: str) -> list[int]:
        return [index for index, each in self.roles.items() if each == role]


@dataclass(frozen=True)
class TrialRead:
    """What the sheets would give, for a person to hold against what they know."""

    pattern: str  # of the files that would be read this way
    rows: int
    xrays: int
    register_lines: int
    results: int
    positive: int
    first: date | None
    last: date | None
    problems: list[tuple[str | None, Message, int]]  # each column and reason, with its rows


def codes_of(preview: Preview, matching: Matching) -> list[Code]:
    """With the meanings that the source and the matching give them."""
    codes = []
    for role in dict.fromkeys(matching.roles.values()):
        if role in MEANINGS:
            given = preview.source.values.get(role, {}) | _said(matching, role)
            wording = preview.settings.xpert.wording.readings
            codes += codes_in(preview.tables, role, matching.positions(role), given, wording)
    return codes


def _pattern(folder: Path, preview: Preview, matching: Matching) -> str:
    """The widest that takes in no inbox file with other headers, nor another site's."""
    path, named = preview.path, Source(columns=_named(preview, matching))
    is_particular = any(matching.options.get(key) for key in ("site", "version"))
    wide = wide_pattern(path, dates_only=is_particular)
    others = (each for each in inbox_files(folder).values() if each != path and matches(each, wide))
    if matching.alone or not all(_is_alike(each, named, preview.settings) for each in others):
        return literal(path.name)
    return wide


def try_matching(folder: Path, preview: Preview, matching: Matching) -> TrialRead:
    """Reads the sheets as the matching says, and changes nothing."""
    pattern = _pattern(folder, preview, matching)
    return _read(preview, tried(folder, _changes(preview, matching, pattern)), pattern)


def save_matching(folder: Path, preview: Preview, matching: Matching) -> Message:
    changes = _changes(preview, matching, pattern := _pattern(folder, preview, matching))
    _read(preview, tried(folder, changes), pattern)
    change_settings(folder, changes)
    return Message("matching.saved", name=preview.path.name)


def skip_sheets(folder: Path, preview: Preview) -> Message:
    names = [table.sheet or "" for table in preview.tables]
    # Next month's Summary is a summary too, but another file's Sheet1 could be anything.
    is_numbered = any(map(str.isdigit, "".join(names)))
    pattern = literal(preview.path.name) if is_numbered else wide_pattern(preview.path)
    labels = _labels(preview, pattern, list(map(literal, names)))
    change_settings(folder, _tables(labels, {"pattern": pattern, "skip": True}))
    return Message("matching.skipped", sheets=names)


def _changes(preview: Preview, matching: Matching, pattern: str) -> Changes:
    codes = codes_of(preview, matching)
    if unexplained := [code.cell for code in codes if code.needs_meaning]:
        raise UsageError("matching.codes_unexplained", codes=[*dict.fromkeys(unexplained)])
    values = {role: dict(each) for role, each in preview.source.values.items()}
    for code in codes:
        own = values.setdefault(code.role, {})
        earlier = [cell for cell in own if word_of(cell) == word_of(code.cell)]
        if code.meaning and (code.meaning != code.usual or earlier):
            own[earlier[0] if earlier else code.cell] = MEANINGS[code.role][code.meaning]
    is_all = preview.is_the_only_data
    sheets = ["*"] if is_all else [literal(table.sheet or "") for table in preview.tables]
    labels, settings = _labels(preview, pattern, sheets), preview.settings
    others = {label: each for label, each in settings.sources.items() if label not in labels}
    wider = source_for(
        preview.path, preview.table.sheet, settings.model_copy(update={"sources": others})
    )
    columns, ignore = _mapping(preview, matching, wider)
    keys = {
        "pattern": pattern,
        **matching.options,
        "skip": False if wider.skip else None,
        "ignore": ignore or None,
        "columns": {role: list(each) if each[1:] else each[0] for role, each in columns.items()},
        "values": {role: each for role, each in values.items() if each} or None,
    }
    return _tables(labels, keys)


def _labels(preview: Preview, pattern: str, sheets: list[str]) -> dict[str, str]:
    """The tables to write, each with its sheet. One that was made for this file is written over."""
    sources, own = preview.settings.sources, (pattern, literal(preview.path.name))
    taken, labels = set(sources), {}
    for sheet in sheets:
        found = [
            n for n, s in sources.items() if s.pattern in own and s.sheet == sheet and not s.url
        ]
        for label in found or [new_label(f"{pattern.rpartition('.')[0]} {sheet}", taken)]:
            labels[label] = sheet
    return labels


def _tables(labels: dict[str, str], keys: dict[str, Any]) -> Changes:
    return {
        ("sources", label, key): value
        for label, sheet in labels.items()
        for key, value in (keys | {"sheet": None if sheet == "*" else sheet}).items()
    }


def _named(preview: Preview, matching: Matching) -> dict[str, tuple[str, ...]]:
    names = {column.index: column.name for column in preview.columns}
    return {
        role: tuple(names[index] for index in matching.positions(role))
        for role in matching.roles.values()
    }


def _mapping(
    preview: Preview, matching: Matching, wider: Source
) -> tuple[dict[str, tuple[str, ...]], list[str]]:
    """The columns to map, and those to ignore that would otherwise be read or queried."""
    columns, table, found = _named(preview, matching), preview.table, roles_in(preview.layout)
    for role, names in list(columns.items()):
        is_as_found = {i for i in found if found[i] == role} == set(matching.positions(role))
        if len(names) > 1 and role not in SEVERAL:
            # A score column for each version is known by its header, and cannot be mapped.
            if not is_as_found:
                raise UsageError("matching.one_column", columns=names)
            del columns[role]
    # What a wider table maps must be declined outright.
    columns |= {role: ("",) for role in wider.columns if role not in columns}
    unused = {each.index: each.name for each in preview.columns if each.index not in matching.roles}
    ignore = [n for i, n in unused.items() if len(columns_named(table.header, table.header[i])) > 1]
    while True:
        source = wider.model_copy(update={"columns": columns, "ignore": tuple(ignore)})
        layout = lay_out(table, source, preview.settings)
        noticed = {*roles_in(layout), *layout.doubts}
        if stray := [name for i, name in unused.items() if i in noticed and name not in ignore]:
            ignore += stray
        elif "score" in layout.missing and "score" not in columns and OF_PEOPLE & {*columns}:
            columns["score"] = ("",)
        else:
            return columns, ignore


def _said(matching: Matching, role: str) -> dict[str, str]:
    return {
        cell: MEANINGS[role][meaning]
        for (of, cell), meaning in matching.meanings.items()
        if of == role and meaning in MEANINGS[role]
    }


def _is_alike(path: Path, source: Source, settings: Settings) -> bool:
    with suppress(ItscError):
        return any(fits(source, kind[0]) for kind in preview_of(path, settings, 0).kinds)
    return False


def _read(preview: Preview, settings: Settings, pattern: str) -> TrialRead:
    parts = [reader.read() for reader in _readers(preview, settings)]

    def stacked(frames: list[pl.DataFrame | None], *names: str) -> pl.DataFrame:
        kept = [frame.select(names) for frame in frames if frame is not None]
        return pl.concat(kept, how="vertical_relaxed") if kept else pl.DataFrame(schema=names)

    people = stacked([part.screenings for part in parts], "score", "screened_on")
    results = stacked([part.results for part in parts], "outcome", "tested_on")
    days = [
        *people["screened_on"].drop_nulls().unique(),
        *results["tested_on"].drop_nulls().unique(),
    ]
    problems = stacked([part.problems for part in parts], "column", "code")
    counted = problems.group_by("column", "code", maintain_order=True).len()
    return TrialRead(
        pattern,
        rows=sum(part.read for part in parts),
        xrays=people["score"].count(),
        register_lines=people["score"].null_count(),
        results=results["outcome"].count(),
        positive=int(results["outcome"].cast(pl.String).is_in(["detected", "trace"]).sum()),
        first=min(days, default=None),
        last=max(days, default=None),
        problems=[(column, Message(code), rows) for column, code, rows in counted.rows()],
    )


def _readers(preview: Preview, settings: Settings) -> Iterator[TableReader]:
    every = [table for kind in preview.kinds for table in kind]
    for table in preview.tables:
        source = source_for(preview.path, table.sheet, settings)
        layout = lay_out(table, source, settings)
        if {"score", "result"} <= {*layout.missing}:
            raise UsageError("matching.nothing_to_read")
        is_undated = "result" in layout.columns and "tested_on" not in layout.columns
        if is_undated and layout.missing == ["score"]:
            raise UsageError("matching.test_day_or_score")
        if layout.missing:
            roles = [Message(f"matching.role.{role}") for role in layout.missing]
            raise UsageError("matching.missing", roles=roles)
        check_layout(table, layout, source, every)
        yield TableReader(table, layout, source, settings, preview.saved_on)
