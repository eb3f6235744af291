"""Which of a table's columns holds what."""

from collections.abc import Sequence
from dataclasses import dataclass

from itsc.readers import headers, lookalikes
from itsc.readers.fields.answers import answer_of
from itsc.readers.fields.cells import numbered, role_of
from itsc.readers.fields.products import CadName, named_in
from itsc.readers.finder import OF_CARE, ColumnFinder
from itsc.readers.formats.tables import RawTable, column_named, columns_named
from itsc.readers.gaps import doubts_about, missing_from
from itsc.readers.result_columns import own_dates, result_columns
from itsc.schemas.errors import RefusedFileError
from itsc.schemas.faults import Fault
from itsc.schemas.rows import TRAIT
from itsc.schemas.settings import Settings
from itsc.schemas.sources import Source
from itsc.schemas.vocabulary import REFERRALS, fold, name_key

_OF_CAD = ("product", "version")
_OF_A_PERSON = ("sex", "age", "age_band")
_OF_A_TEST = ("tested_on", "test", "cartridge", "status", "error_status")


@dataclass(frozen=True)
class Layout:
    # The position of each column that the table has. Several are "result", "result 1"...
    columns: dict[str, int]
    # What each score column's header says of its product and version.
    scores: dict[str, CadName]
    # With no score, it says more of people than their results.
    is_register: bool
    # The columns that the table lacks to be read.
    missing: list[str]
    # Columns that are not read, though they look as if they should be.
    doubts: dict[int, Fault]


def traits_of(settings: Settings) -> dict[str, str]:
    """The subgroups that have no column of their own in a screening, by the name they get."""
    own = ("sex", "age_band", "site")
    return {TRAIT + name: name for name in settings.subgroups if name not in own}


def lay_out(table: RawTable, source: Source, settings: Settings) -> Layout:
    """Whatever columns the table has, of those that a screening or a result can use."""
    finder = ColumnFinder(table, source)
    for name in ("person_id", "site", "pool", "score"):
        finder.find(name)
    scores = _score_columns(table, finder.columns.get("score"), source, settings)
    finder.columns |= {name: index for name, (index, _) in scores.items()}
    of_people = _find_details(finder, settings)
    _find_results(finder)
    finder.find("screened_on")
    is_register = not scores and _is_register(finder, of_people)
    if (scores or is_register) and not finder.has("screened_on"):
        finder.find("screened_on", "Date")
    if not scores and finder.has("result", "pool") and not finder.has("tested_on"):
        finder.find("tested_on", *headers.LAB_DATES)
    in_lab_file = not scores and not is_register
    _find_about_tests(finder, in_lab_file=in_lab_file)
    for name in _OF_CAD if scores else ():
        finder.find(name)
    doubts = doubts_about(finder, settings, is_scored=bool(scores), is_register=is_register)
    missing = missing_from(finder, doubts, is_register=is_register)
    columns = {n: at for n, at in finder.columns.items() if not in_lab_file or n not in of_people}
    for number, header in enumerate(source.leave_out):
        index = column_named(table.header, header)
        columns |= {} if index is None else {numbered("leave_out", number): index}
    for name in headers.SAMPLE_IDS if in_lab_file else ():
        columns |= dict(zip(["sample_id"], columns_named(table.header, name), strict=False))
    named = {name: cad for name, (_, cad) in scores.items()}
    return Layout(columns, named, is_register, missing, doubts)


def _find_details(finder: ColumnFinder, settings: Settings) -> set[str]:
    """Finds what the table says of each person, and gives the names of those columns."""
    before = set(finder.columns)
    for name in (*_OF_A_PERSON, "referral"):
        finder.find(name)
    for name in OF_CARE:
        # A column called Sputum may hold its look, or a result.
        legible = [
            index
            for index in finder.known(name)
            if (name == "symptoms" and finder.has("score")) or _is_legible(finder, name, index)
        ]
        finder.take(name, finder.mapped(name) or legible)
    for trait, name in traits_of(settings).items():
        found = finder.mapped(name) or [finder.columns.get(name), *finder.known(name)]
        finder.take(trait, [index for index in found if index is not None][:1])
    return set(finder.columns) - before


def _is_legible(finder: ColumnFinder, name: str, index: int) -> bool:
    cells = finder.table.sample(index)
    if not cells or name in finder.source.values:
        return True
    if name == "referral":
        return any(REFERRALS.get(fold(cell)) for cell in cells)
    return lookalikes.mostly(cells, lambda cell: answer_of(cell, name) or cell.isdigit())


def _find_results(finder: ColumnFinder) -> None:
    table = finder.table
    results = [index for index in finder.mapped("result") if index is not None]
    if not results and not finder.is_declined("result"):
        results = result_columns(table, finder.free, next(iter(finder.known("result")), None))
    finder.take("result", results)
    if not finder.is_declined("tested_on"):
        finder.take("tested_on", own_dates(table, results, finder.free))
    if "tested_on" not in finder.columns or finder.mapped("tested_on"):
        finder.find("tested_on")


def _is_register(finder: ColumnFinder, of_people: set[str]) -> bool:
    if finder.is_declined("score") or finder.has(*OF_CARE):
        return bool(of_people) or finder.has("screened_on")
    if not finder.has("result", "pool", "tested_on"):
        return bool(of_people)
    # A laboratory lists sex and age too, and may say who referred the person.
    has_reasons = finder.has("referral") and _is_legible(
        finder, "referral", finder.columns["referral"]
    )
    return has_reasons or (bool(of_people) and finder.has("screened_on"))


def _find_about_tests(finder: ColumnFinder, *, in_lab_file: bool) -> None:
    table = finder.table
    if finder.has("result"):
        for name in ("test", "cartridge"):
            finder.find(name)
        if in_lab_file or finder.mapped("error_status"):
            finder.find("error_status")
        if not finder.has("test") and not finder.is_declined("test"):
            headed = (
                i for i in finder.free if in_lab_file or headers.may_name_tests(table.header[i])
            )
            finder.take("test", [i for i in headed if lookalikes.names_tests(table, i)][:1])
        specimens = (i for i in finder.free if headers.says_specimen(table.header[i]))
        finder.take("specimen", list(specimens)[:1] if finder.has("test") else [])
    roles = {i: headers.status_role(table.header[i], in_lab_file=in_lab_file) for i in finder.free}
    for name in ("approval", "status"):
        found = [i for i, role in roles.items() if role == name and not finder.is_declined(name)]
        finder.take(name, finder.mapped(name) or found)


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


def check_layout(
    table: RawTable, layout: Layout, source: Source, tables: Sequence[RawTable]
) -> None:
    _check_result_is_a_test(table, layout, source)
    _check_mapping(layout, source, tables)


def _check_result_is_a_test(table: RawTable, layout: Layout, source: Source) -> None:
    """In a CAD export, a bare "Result" may be the software's own Positive or Negative."""
    columns = layout.columns
    if "result" not in columns or "tested_on" in columns or "result" in source.columns:
        return
    header = table.header[columns["result"]].strip()
    is_bare = name_key(header) in ("result", "resultat", "resultado")
    if is_bare and any(named.product for named in layout.scores.values()):
        raise RefusedFileError("files.result_or_reading", column=header)


def _check_mapping(layout: Layout, source: Source, tables: Sequence[RawTable]) -> None:
    """Refuse a mapping that matches no header, as its column would be lost without a sign."""
    has = [role_of(name).removeprefix(TRAIT) for name in layout.columns]
    for name, wanted in (*source.columns.items(), ("leave_out", tuple(source.leave_out))):
        # One mapping may serve a programme's screenings, results and register.
        if name == "leave_out" or (len(wanted) > 1 and name in has):
            applies = True
        elif name in _OF_A_TEST or name == "pool":
            applies = "result" in has and name not in has
        else:
            is_apart = name == "result" and "tested_on" in source.columns
            applies = ("score" in has or layout.is_register) and name not in has and not is_apart
        for header in filter(None, wanted) if applies else ():
            if not any(columns_named(table.header, header) for table in tables):
                raise RefusedFileError("files.mapping_unmatched", column=header, name=name)
