"""For a table whose columns are not known, the [sources] table that would map them."""

import json
import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import count
from pathlib import Path

from itsc.readers import headers, lookalikes
from itsc.readers.fields import days, months
from itsc.readers.formats.tables import (
    IsHeader,
    RawTable,
    columns_named,
    describe_columns,
    names_found,
)
from itsc.readers.layouts import Layout
from itsc.readers.records import TableReader
from itsc.readers.sources import matches
from itsc.schemas.errors import RefusedFileError
from itsc.schemas.vocabulary import fold, words_of

_ID = re.compile(
    r"\b(?:id|no|n|nr|num\w*|ref|code|codigo|client|patient|record|instance|номер|mrn)\b"
)
_WHOSE = re.compile(r"\b(?:client|patient|pt|participant|person|record|entity|paciente|mrn)\b")
_NAME = re.compile(r"\b(?:name|surname|nom|nome|nombre|phone|tel\w*|mobile)s?\b")
_BIRTH = re.compile(r"\b(?:birth|dob|naissance|nascimento|nacimiento)\b")
_DATE = r"(?<!\d)20\d\d(?:[-_.]?\d\d){0,2}(?!\d)"
_XPERT_OUTCOME = re.compile(r"(?:xpert|gx) (?:outcome|finding)")
_OF_A_TEST = re.compile(r"\b(?:test\w*|xpert|gx|lab|result\w*|run)\b")


def not_recognised(
    path: Path, reader: TableReader, unknown: Sequence[TableReader], is_header: IsHeader
) -> RefusedFileError:
    """A refusal with the columns found, and the settings that would map them."""
    missing, labels = reader.layout.missing, set(reader.settings.sources)
    settings: list[str] = []
    # Sheets that are alike, as with one for each van or month, share a table.
    kinds = Counter(tuple(other.table.header) for other in unknown)
    for each in (reader, *unknown):
        if not (sheets := kinds.pop(tuple(each.table.header), 0)):
            continue
        columns = _columns(each, is_header)
        if each is reader or sum(line[0] != "#" for line in columns) > 2:
            label = new_label(f"{path.stem} {each.table.sheet or ''}", labels)
            settings += [f"[sources.{label}]", f"pattern = {_quoted(_pattern(path, each))}"]
            if sheets > 1:
                settings += ["# sheet_is_site = true"]
            elif each.table.sheet:
                settings += [f"sheet = {_quoted(literal(each.table.sheet))}"]
            settings += ["", f"[sources.{label}.columns]", *columns, ""]
    return RefusedFileError(
        "files.not_recognised",
        missing=["score", "result"] if {"score", "result"} <= {*missing} else missing,
        found=describe_columns(names_found(reader.table, is_header)),
        settings=settings[:-1],
    )


def _columns(reader: TableReader, is_header: IsHeader) -> list[str]:
    table, layout = reader.table, reader.layout
    # A first row that may be someone's is never quoted.
    found = guess_columns(table, layout) if names_found(table, is_header) else {}
    guesses = {n: ", ".join(_quoted(header_name(table, i)) for i in at) for n, at in found.items()}
    lines = [f"{n} = {guesses[n]}" if n in guesses else f'# {n} = "..."' for n in layout.missing]
    if "symptoms" in guesses and "symptoms" not in layout.columns:
        lines += [f"symptoms = [{guesses['symptoms']}]"]
    if "score" in layout.missing and "score" not in guesses and "symptoms" in guesses:
        lines[layout.missing.index("score")] = 'score = ""'
    return lines


def guess_columns(table: RawTable, layout: Layout) -> dict[str, list[int]]:
    """The likeliest unclaimed columns for what the table lacks, and any that name symptoms."""
    claimed = set(layout.columns.values())
    free = [i for i, name in enumerate(table.header) if name.strip() and i not in claimed]
    guesses = {name: [index] for name, index in _guesses(table, layout.missing, free).items()}
    symptoms = [index for index in free if headers.says_symptom(table.header[index])]
    return guesses | ({"symptoms": symptoms} if symptoms else {})


def _guesses(table: RawTable, missing: Sequence[str], free: list[int]) -> dict[str, int]:
    """For each missing column, the free one that its header and its cells best fit."""
    spelt = {index: " ".join(words_of(table.header[index])) for index in free}
    is_day = {
        i: headers.says_date(spelt[i]) or lookalikes.mostly(table.sample(i), days.is_day)
        for i in free
    }

    def as_id(index: int) -> int:
        cells = table.sample(index)
        is_code = lookalikes.mostly(cells, lambda cell: re.search(r"\d", cell))
        is_varied = 3 * len(set(cells)) > len(cells) and not _NAME.search(spelt[index])
        is_serial = len(cells) > 2 and cells == [str(n + 1) for n in range(len(cells))]
        said = 2 * bool(_ID.search(spelt[index])) + bool(_WHOSE.search(spelt[index]))
        return (not is_day[index] and is_varied) * (2 * said + 4 * is_code - 3 * is_serial)

    def as_date(index: int, *, of_test: bool) -> int:
        fits = bool(_OF_A_TEST.search(spelt[index])) == of_test
        return is_day[index] * (1 + 2 * headers.says_date(spelt[index]) + fits)

    def as_score(index: int) -> int:
        is_id = _ID.search(spelt[index]) and not headers.says_score(spelt[index])
        # A product may score other findings beside TB.
        said = headers.says_score(spelt[index]) + 2 * ("tb" in spelt[index].split())
        return (lookalikes.holds_scores(table, index) and not is_id) * (1 + said)

    def as_result(index: int) -> int:
        if lookalikes.holds_results(table, index):
            return 2 + headers.says_result(spelt[index])
        return bool(_XPERT_OUTCOME.search(spelt[index])) and not is_day[index]

    fits: dict[str, Callable[[int], int]] = {
        "score": as_score,
        "result": as_result,
        "person_id": as_id,
        "screened_on": lambda index: as_date(index, of_test=False),
        "tested_on": lambda index: as_date(index, of_test=True),
    }
    guesses: dict[str, int] = {}
    for name, fit in fits.items():
        is_idle = name == "tested_on" and "result" in missing and "result" not in guesses
        is_idle |= (
            name == "screened_on" and "result" in guesses and "score" in {*missing} - {*guesses}
        )
        left = [i for i in free if i not in guesses.values() and not _BIRTH.search(spelt[i])]
        best = max(left, key=fit, default=None)
        if name in missing and not is_idle and best is not None and fit(best) > 0:
            guesses[name] = best
    return guesses


def header_name(table: RawTable, index: int) -> str:
    """As a source's mapping names a column."""
    name = " ".join(table.header[index].split())
    alike = columns_named(table.header, name)
    return f"{name}#{alike.index(index) + 1}" if len(alike) > 1 and index in alike else name


def new_label(words: str, taken: set[str]) -> str:
    """A name that no table has yet, as TOML forbids a second."""
    stem = "_".join(re.findall("[a-z]+", fold(words))) or "export"
    labels = (f"{stem}_{number}" if number > 1 else stem for number in count(1))
    taken.add(label := next(label for label in labels if label not in taken))
    return label


def _pattern(path: Path, reader: TableReader) -> str:
    """One that takes in next month's file too, but not the files of another kind."""
    is_taken = any(
        matches(path, source.pattern) and source.columns and source.sheet == "*"
        for source in reader.settings.sources.values()
    )
    return literal(path.name) if is_taken else wide_pattern(path)


def wide_pattern(path: Path, *, dates_only: bool = False) -> str:
    """The name with * for its months and numbers. `dates_only` keeps the 2 of "van 2"."""

    def without_month(word: re.Match[str]) -> str:
        return "/" if months.month_of([fold(word[0])]) else word[0]

    stem = re.sub(r"[^\W\d_]{3,}", without_month, path.stem)
    changing = _DATE if dates_only else r"\d+"
    parts = re.split(rf"(?:{changing}|/)(?:[-_. ]?(?:{changing}|/))*", stem)
    if not any(map(str.isalpha, "".join(parts))):
        return literal(path.name)
    return "*".join(map(literal, parts)) + literal(path.suffix)


def literal(name: str) -> str:
    return re.sub(r"[\[*?]", r"[\g<0>]", name)


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
