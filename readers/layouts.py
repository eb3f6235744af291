"""Which of a table's columns holds what."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath

from itsc.readers import headers, lookalikes
from itsc.readers.fields.answers import answer_of
from itsc.readers.fields.cells import numbered, role_of
from itsc.readers.fields.products import CadName, named_in
from itsc.readers.formats.tables import RawTable, column_named, columns_named
from itsc.readers.result_columns import own_dates, result_columns
from itsc.schemas.errors import RefusedFileError
from itsc.schemas.faults import Fault
from itsc.schemas.rows import CARE, TRAIT
from itsc.schemas.settings import Settings
from itsc.schemas.sources import Source
from itsc.schemas.vocabulary import REFERRALS, fold, name_key

_OF_CAD = ("product", "version")
_OF_A_PERSON = ("sex", "age", "age_band")
# What a register has, and neither a laboratory's list nor most CAD exports.
_OF_CARE = ("symptoms", *CARE)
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


def matches(path: Path, pattern: str) -> bool:
    return PurePosixPath(fold(path.as_posix())).match(fold(pattern).replace("\\", "/"))


def source_for(path: Path, sheet: str | None, settings: Settings) -> Source:
    """Every [sources] table that matches, merged. The narrower pattern wins where they differ."""
    matching = [
        source
        for source in settings.sources.values()
        if matches(path, source.pattern) and fnmatchcase(fold(sheet or ""), fold(source.sheet))
    ]
    merged = Source()
    for source in sorted(matching, key=lambda s: len((s.pattern + s.sheet).replace("*", ""))):
        update = source.model_dump(exclude_unset=True)
        for name in ("columns", "values", "leave_out"):
            update[name] = getattr(merged, name) | getattr(source, name)
        merged = merged.model_copy(update=update | {"ignore": merged.ignore + source.ignore})
    return merged


@dataclass
class _Finder:
    """Gives each of our columns a position, by the source's mapping or by a name that we know."""

    table: RawTable
    source: Source
    columns: dict[str, int] = field(default_factory=dict)

    @property
    def free(self) -> list[int]:
        """The columns that nothing has claimed."""
        header, source = self.table.header, self.source
        names = [*source.ignore, *(name for each in source.columns.values() for name in each)]
        taken = {*self.columns.values(), *(i for n in names for i in columns_named(header, n))}
        return [index for index in range(len(header)) if index not in taken]

    def is_declined(self, name: str) -> bool:
        return not any(self.source.columns.get(name, [name]))

    def mapped(self, name: str) -> list[int | None]:
        found = [column_named(self.table.header, n) for n in self.source.columns.get(name, ())]
        return found if any(index is not None for index in found) else []

    def known(self, name: str, *more: str) -> list[int]:
        """The free columns that go by one of our names, the likeliest first."""
        found: list[int] = []
        free = [] if self.is_declined(name) else self.free
        if name == "result":
            free = [i for i in free if not headers.is_about_something_else(self.table.header[i])]
        for spelling in (name, *headers.ALIASES.get(name, ()), *more):
            named = [i for i in columns_named(self.table.header, spelling) if i in free]
            if len(named) > 1 and not found:
                raise RefusedFileError("files.same_name", name=spelling)
            found += [index for index in named if index not in found]
        return found

    def take(self, name: str, positions: Iterable[int | None]) -> None:
        self.columns |= {numbered(name, n): at for n, at in enumerate(positions) if at is not None}

    def find(self, name: str, *more: str) -> None:
        self.take(name, self.mapped(name) or self.known(name, *more)[:1])

    def has(self, *names: str) -> bool:
        return any(role_of(name) in names for name in self.columns)


def lay_out(table: RawTable, source: Source, settings: Settings) -> Layout:
    """Whatever columns the table has, of those that a screening or a result can use."""
    finder = _Finder(table, source)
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
    doubts = _doubts(finder, settings, is_scored=bool(scores), is_register=is_register)
    missing = _missing(finder, doubts, is_register=is_register)
    columns = {n: at for n, at in finder.columns.items() if not in_lab_file or n not in of_people}
    for number, header in enumerate(source.leave_out):
        index = column_named(table.header, header)
        columns |= {} if index is None else {numbered("leave_out", number): index}
    for name in headers.SAMPLE_IDS if in_lab_file else ():
        columns |= dict(zip(["sample_id"], columns_named(table.header, name), strict=False))
    named = {name: cad for name, (_, cad) in scores.items()}
    return Layout(columns, named, is_register, missing, doubts)


def _find_details(finder: _Finder, settings: Settings) -> set[str]:
    """Finds what the table says of each person, and gives the names of those columns."""
    before = set(finder.columns)
    for name in (*_OF_A_PERSON, "referral"):
        finder.find(name)
    for name in _OF_CARE:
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


def _is_legible(finder: _Finder, name: str, index: int) -> bool:
    cells = finder.table.sample(index)
    if not cells or name in finder.source.values:
        return True
    if name == "referral":
        return any(REFERRALS.get(fold(cell)) for cell in cells)
    return lookalikes.mostly(cells, lambda cell: answer_of(cell, name) or cell.isdigit())


def _find_results(finder: _Finder) -> None:
    table = finder.table
    results = [index for index in finder.mapped("result") if index is not None]
    if not results and not finder.is_declined("result"):
        results = result_columns(table, finder.free, next(iter(finder.known("result")), None))
    finder.take("result", results)
    if not finder.is_declined("tested_on"):
        finder.take("tested_on", own_dates(table, results, finder.free))
    if "tested_on" not in finder.columns or finder.mapped("tested_on"):
        finder.find("tested_on")


def _is_register(finder: _Finder, of_people: set[str]) -> bool:
    if finder.is_declined("score") or finder.has(*_OF_CARE):
        return bool(of_people) or finder.has("screened_on")
    if not finder.has("result", "pool", "tested_on"):
        return bool(of_people)
    # A laboratory lists sex and age too, and may say who referred the person.
    has_reasons = finder.has("referral") and _is_legible(
        finder, "referral", finder.columns["referral"]
    )
    return has_reasons or (bool(of_people) and finder.has("screened_on"))


def _find_about_tests(finder: _Finder, *, in_lab_file: bool) -> None:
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


def _doubts(
    finder: _Finder, settings: Settings, *, is_scored: bool, is_register: bool
) -> dict[int, Fault]:
    table, doubts = finder.table, {}
    needs_symptoms = settings.algorithm != "cad" and (is_scored or is_register)
    needs_symptoms &= not finder.has("symptoms") and not finder.is_declined("symptoms")
    may_be_scored = not is_scored and not finder.is_declined("score")
    # A laboratory's list has numbers of its own.
    dated_by = finder.columns.get("tested_on")
    is_lab_list = dated_by is not None and name_key(table.header[dated_by]) != "date"
    is_lab_list &= not is_register and not finder.has("screened_on")
    for index in finder.free:
        header = table.header[index]
        if name_key(header) in ("hiv", "priortb"):
            continue
        if needs_symptoms and headers.says_symptom(header):
            doubts[index] = Fault.UNREAD_SYMPTOMS
        elif not finder.is_declined("result") and lookalikes.holds_results(table, index):
            doubts[index] = Fault.UNREAD_RESULTS
        elif is_lab_list and not headers.says_score(header):
            continue
        elif may_be_scored and lookalikes.holds_scores(table, index):
            doubts[index] = Fault.UNREAD_SCORES
    return doubts


def _missing(finder: _Finder, doubts: dict[int, Fault], *, is_register: bool) -> list[str]:
    """What a table lacks to be screenings, results, a register or a list of pools' members."""
    table, source, needed = finder.table, finder.source, ["person_id"]
    unread = [table.header[i] for i, doubt in doubts.items() if doubt is Fault.UNREAD_SCORES]
    if finder.is_declined("score"):
        is_scored = False
    elif is_register:
        # A CAD export whose score has another name must not pass for a register.
        is_scored = "score" in source.columns or any(map(headers.says_score, unread))
        is_scored |= bool(unread) and not finder.has(*_OF_CARE)
        is_scored |= bool(finder.known("version") or finder.known("product"))
    else:
        is_scored = finder.has("score") or (
            finder.has("screened_on") and (bool(unread) or not finder.has("tested_on", "pool"))
        )
        # A laboratory's list may repeat the score, which the CAD export then supplies.
        is_scored |= not finder.has("result") and any(map(headers.says_score, unread))
    needed += ["screened_on", "score"] * is_scored
    if finder.has("result"):
        needed += [] if is_register or finder.has("score", "screened_on") else ["tested_on"]
    elif not finder.is_declined("result"):
        # A date with nothing to date means that its result has another name.
        has_unread = Fault.UNREAD_RESULTS in doubts.values()
        is_lab_list = has_unread and not is_scored and not finder.has(*_OF_CARE, "screened_on")
        if is_lab_list or (finder.has("tested_on") and not finder.has("pool")):
            needed += ["result"] if is_scored else ["tested_on", "result"]
    if len(needed) == 1 and not is_register and not finder.has("result", "pool"):
        needed += ["screened_on", "score", "tested_on", "result"]
    return [name for name in needed if not finder.has(name)]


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
