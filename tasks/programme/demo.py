"""A made-up community programme. Its threshold was set too high, and only its audit shows that."""

from datetime import date
from pathlib import Path

import numpy as np
import polars as pl

from itsc.schemas.errors import UsageError
from itsc.schemas.settings import FILE_NAME
from itsc.tasks.programme.synthetic import COMMUNITY, cohort, exports, with_register
from itsc.text.settings_files import settings_file

PEOPLE_A_MONTH, AUDIT_SHARE = 5_000, 0.1


def build_demo(folder: Path, as_of: date) -> None:
    """Twelve months of exports up to `as_of`, and a fully tested study beside them."""
    if is_demo(folder):
        return
    if folder.exists() and any(folder.iterdir()):
        raise UsageError("programme.not_empty", folder=folder)
    (inbox := folder / "inbox").mkdir(parents=True)
    rng = np.random.default_rng(1)
    last = as_of.replace(day=1)
    months = pl.date_range(last.replace(year=last.year - 1), last, "1mo", closed="left", eager=True)
    for number, month in enumerate(months):
        people = cohort(PEOPLE_A_MONTH, rng, COMMUNITY)
        files = with_register(*exports(people, month, rng, AUDIT_SHARE), rng)
        for kind, rows in (_with_slips(files) if number == len(months) - 1 else files).items():
            rows.write_csv(inbox / f"{kind}_{month:%Y-%m}.csv")
    cohort(6_000, rng).drop("age").write_csv(folder / "study.csv")
    (folder / FILE_NAME).write_text(settings_file("demo"), encoding="utf-8")


def is_demo(folder: Path) -> bool:
    settings, first_line = folder / FILE_NAME, settings_file("demo").splitlines()[0]
    return settings.is_file() and settings.read_bytes().startswith(first_line.encode())


def _with_slips(files: dict[str, pl.DataFrame]) -> dict[str, pl.DataFrame]:
    """Rejected images, typing slips, a row entered twice and a result that nobody can place."""
    screenings, results = (files[kind].cast(pl.String) for kind in ("cad", "xpert"))
    for row, score in {40: "-2", 300: "-1", 910: "610", 1500: ""}.items():
        screenings[row, "score"] = score
    screenings[77, "screened_on"] = "last week"
    results[12, "result"] = "see notes"
    results[90, "person_id"] = results[90, "person_id"].replace("-", "")
    return files | {"cad": pl.concat([screenings, screenings.tail(1)]), "xpert": results}
