"""For a table whose columns are not known, the [sources] table that would map them."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

from itsc.readers.formats.tables import IsHeader, RawTable, describe_columns, names_found
from itsc.readers.layouts import Layout, missing_from
from itsc.schemas.errors import RefusedFileError
from itsc.schemas.vocabulary import fold

_HINTS = {
    "score": r"score|cad|qxr|lunit|\bai\b|\bia\b|балл",
    "result": "result|xpert|mtb|результат",
    "person_id": r"\bid\b|\bno\b|n°|num|code|client|patient|номер",
    "screened_on": "date|day|data|fecha|дата",
    "tested_on": "date|day|data|fecha|дата",
}


def not_recognised(
    path: Path, table: RawTable, layout: Layout, is_header: IsHeader
) -> RefusedFileError:
    """A refusal with the columns found, and the settings that would map them."""
    missing, names = missing_from(layout), names_found(table, is_header)
    taken = {" ".join(table.header[index].split()) for index in layout.columns.values()}
    guesses = _guesses(missing, [name for name in names if name not in taken])
    pattern = re.sub(r"\d+(?:[-_. ]\d+)*|[\[\]]", "*", path.stem) + path.suffix
    label = "_".join(re.findall("[a-z]+", fold(f"{path.stem} {table.sheet or ''}"))) or "export"
    block = [f"[sources.{label}]", f"pattern = {_quoted(re.sub('[*]+', '*', pattern))}"]
    block += [f"sheet = {_quoted(table.sheet)}"] if table.sheet else []
    block += ["", f"[sources.{label}.columns]"]
    block += [
        f"{name} = {_quoted(guesses[name])}" if name in guesses else f'# {name} = "..."'
        for name in missing
    ]
    return RefusedFileError(
        "files.not_recognised",
        missing=["score", "result"] if {"score", "result"} <= {*missing} else missing,
        found=describe_columns(names),
        settings=block,
    )


def _guesses(missing: Sequence[str], headers: list[str]) -> dict[str, str]:
    guesses: dict[str, str] = {}
    for name, hint in _HINTS.items():
        needs = {"screened_on": "score", "tested_on": "result"}.get(name)
        if name not in missing or (needs in missing and needs not in guesses):
            continue
        for header in headers:
            words = fold(header).replace("_", " ")
            is_dated = bool(re.search(_HINTS["tested_on"], words))
            if (
                re.search(hint, words)
                and is_dated == bool(needs)
                and header not in guesses.values()
            ):
                guesses.setdefault(name, header)
    return guesses


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
