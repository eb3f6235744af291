"""Which of a table's columns holds what."""

from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path, PurePosixPath

from itsc.readers.fields.products import CadName, named_in
from itsc.readers.formats.tables import (
    IsHeader,
    RawTable,
    column_named,
)
from itsc.schemas.errors import RefusedFileError
from itsc.schemas.rows import TRAIT
from itsc.schemas.settings import Settings
from itsc.schemas.sources import COLUMNS, Source
from itsc.schemas.vocabulary import fold, name_key

# What CAD4TB, GxAlert and GeneXpert Dx call our columns, in order of preference.
_ALIASES = {
    "person_id": ("Patient ID", "N° Id du patient", "No Id du patient"),
    "screened_on": ("Screening date", "Study date", "Date"),
    "score": ("CAD score",),
    "version": ("CAD version", "CAD4TB version"),
    "site": ("Institution", "Institution name"),
    "sex": ("Gender", "Patient sex", "Sexe", "Sexo", "Пол"),
    "age": ("Patient age", "Age (years)", "Age in years", "Idade", "Edad", "Возраст"),
    "age_band": ("Age group",),
    "tested_on": ("Test date", "testStartedOn", "Xpert date"),
    "result": ("Test Result", "resultText", "Résultat du test", "Xpert result", "Xpert"),
    "test": ("Assay",),
    "cartridge": ("cartridgeSerial", "Cartridge S/N", "Numéro de série de la cartouche"),
    "status": ("État", "Statut"),
    "error_status": ("État d'erreur", "Statut d'erreur"),
}
# In a register these could be about the X-ray or the form, so they count only in a result file.
_LAB_DATES = ("Start Time", "Heure de lancement", "Date")
_LAB_ONLY = ("status", "error_status")
_SAMPLE_IDS = ("Sample ID", "N° Id de l'échantillon")

_SCREENING = ("product", "version", "site", "symptoms", "referral", "sex", "age", "age_band")
_RESULT = ("tested_on", "test", "cartridge", *_LAB_ONLY)


@dataclass(frozen=True)
class Layout:
    # The position of each column that the table has. Score columns are "score", "score 1"...
    columns: dict[str, int]
    # What each score column's header says of its product and version.
    scores: dict[str, CadName]
    has_sample_ids: bool


def traits_of(settings: Settings) -> dict[str, str]:
    """The subgroups that have no column of their own in a screening, by the name they get."""
    own = ("sex", "age_band", "site")
    return {TRAIT + name: name for name in settings.subgroups if name not in own}


def source_for(path: Path, sheet: str | None, settings: Settings) -> Source:
    """Every [sources] table that matches, merged. The narrower pattern wins where they differ."""
    where = PurePosixPath(fold(path.as_posix()))
    matching = [
        source
        for source in settings.sources.values()
        if where.match(fold(source.pattern).replace("\\", "/"))
        and fnmatchcase(fold(sheet or ""), fold(source.sheet))
    ]
    merged = Source()
    for source in sorted(matching, key=lambda s: len((s.pattern + s.sheet).replace("*", ""))):
        update = source.model_dump(exclude_unset=True)
        update |= {"columns": merged.columns | source.columns}
        merged = merged.model_copy(update=update | {"values": merged.values | source.values})
    return merged


def header_test(settings: Settings) -> IsHeader:
    """A test for whether a cell is a header that these settings give a meaning to."""
    mapped = [header for source in settings.sources.values() for header in source.columns.values()]
    aliases = [alias for names in _ALIASES.values() for alias in names]
    names = (*COLUMNS, *aliases, *_LAB_DATES, *_SAMPLE_IDS, *settings.subgroups, *mapped)
    keys = set(map(name_key, filter(None, names)))
    products = {cad.product for cad in settings.cad} | {"CAD4TB"}
    return cache(lambda cell: name_key(cell) in keys or named_in(cell, products) is not None)


def lay_out(table: RawTable, source: Source, settings: Settings) -> Layout:
    """Whatever columns the table has, of those that a screening or a result can use."""

    def find(name: str, *more: str) -> dict[str, int]:
        mapped = source.columns.get(name)
        spellings = () if mapped == "" else (mapped, name, *_ALIASES.get(name, ()), *more)
        found = (column_named(table.header, spelling) for spelling in filter(None, spellings))
        return next(({name: index} for index in found if index is not None), {})

    scores = _score_columns(table, find("score").get("score"), source, settings)
    columns = find("person_id") | find("site") | find("result")
    columns |= {name: index for name, (index, _) in scores.items()}
    if scores:
        for name in ("screened_on", *_SCREENING):
            columns |= find(name)
        for trait, name in traits_of(settings).items():
            columns |= dict.fromkeys([trait], find(name)[name]) if find(name) else {}
    if "result" in columns:
        for name in _RESULT:
            if not scores:
                columns |= find(name, *(_LAB_DATES if name == "tested_on" else ()))
            elif name in source.columns or name not in _LAB_ONLY:
                columns |= find(name)
    # A date with nothing to date means that its score or result has another name.
    for name in ("screened_on", "tested_on"):
        index = column_named(table.header, source.columns.get(name, name))
        if index is not None and index not in columns.values():
            columns.setdefault(name, index)
    has_sample_ids = not {*map(name_key, _SAMPLE_IDS)}.isdisjoint(map(name_key, table.header))
    return Layout(columns, {name: named for name, (_, named) in scores.items()}, has_sample_ids)


def _score_columns(
    table: RawTable, plain: int | None, source: Source, settings: Settings
) -> dict[str, tuple[int, CadName]]:
    """The column called score or, failing that, a column for each product and version."""
    declared = {cad.product for cad in settings.cad}
    if plain is not None:
        return {"score": (plain, named_in(table.header[plain], declared) or CadName())}
    if "score" in source.columns:
        return {}
    for products in (declared, {"CAD4TB"}):
        found = [
            (index, named)
            for index, header in enumerate(table.header)
            if (named := named_in(header, products))
        ]
        if len({named for _, named in found}) < len(found):
            raise RefusedFileError("files.two_score_columns")
        if found:
            return {f"score {n}" if n else "score": column for n, column in enumerate(found)}
    return {}


def missing_from(layout: Layout) -> list[str]:
    """The columns that a table lacks to be screenings, results or a register."""
    has = set(layout.columns)
    needed = ["person_id"]
    if has & {"score", "screened_on"}:
        needed += ["screened_on", "score"]
    if has & {"result", "tested_on"}:
        needed += ["result"] if "score" in has else ["tested_on", "result"]
    if len(needed) == 1:
        needed += ["screened_on", "score", "tested_on", "result"]
    return [name for name in needed if name not in has]


def check_layout(
    table: RawTable, layout: Layout, source: Source, tables: Sequence[RawTable]
) -> None:
    _check_result_is_a_test(table, layout, source)
    _check_mapping(layout, source, {name_key(name) for other in tables for name in other.header})


def _check_result_is_a_test(table: RawTable, layout: Layout, source: Source) -> None:
    """In a CAD export, a bare "Result" may be the software's own Positive or Negative."""
    columns = layout.columns
    if "result" not in columns or "tested_on" in columns or "result" in source.columns:
        return
    header = table.header[columns["result"]].strip()
    if name_key(header) == "result" and any(named.product for named in layout.scores.values()):
        raise RefusedFileError("files.result_or_reading", column=header)


def _check_mapping(layout: Layout, source: Source, headers: set[str]) -> None:
    """Refuse a mapping that matches no header, as its column would be lost without a sign."""
    has = {name.removeprefix(TRAIT) for name in layout.columns}
    for name, header in source.columns.items():
        is_wanted = ("result" if name in _RESULT else "score") in has
        if name == "result" and "tested_on" in source.columns:
            continue
        if header and is_wanted and name not in has and name_key(header) not in headers:
            raise RefusedFileError("files.mapping_unmatched", column=header, name=name)
