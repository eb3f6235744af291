"""A made-up programme's three files, kept as people keep them, with the counts that they hold."""

from datetime import date
from types import SimpleNamespace

import numpy as np
import polars as pl
from openpyxl import Workbook

from itsc.tasks.programme import synthetic

REGISTER, CAD, LAB = "Van register March 2026.xlsx", "export_20260331.csv", "GX log 2026-03.csv"
# What a person would choose for each header, and for each code.
COLUMNS = {
    REGISTER: {
        "Client No.": "person_id",
        "Seen on": "screened_on",
        "M/F": "sex",
        "How old": "age",
        "Why sent": "referral",
        "Cup back?": "sputum",
    },
    CAD: {
        "Dossier": "person_id",
        "Acquired": "screened_on",
        "Unit": "site",
        "Abnormality": "score",
    },
    LAB: {"Client ref": "person_id", "Run on": "tested_on", "GX": "result"},
}
CODES = {
    REGISTER: {
        "Sex: 1": "Male",
        "Sex: 2": "Female",
        "Gave sputum: 1": "Yes",
        "Gave sputum: 2": "No",
        "Reason for the test: R": "Picked at random for the audit",
        "Reason for the test: X": "The score, or not sent",
    },
    CAD: {},
    LAB: {
        "Test result: N": "TB not detected",
        "Test result: T": "TB detected",
        "Test result: RR": "TB, rifampicin resistant",
        "Test result: I": "Error or invalid",
    },
}


def awkward_files(folder, people=1500, months=(1, 2, 3), prevalence=synthetic.CLINIC):
    rng = np.random.default_rng([7, *months])
    made = [
        synthetic.with_register(
            *synthetic.exports(synthetic.cohort(people, rng, prevalence), date(2026, n, 1), rng),
            rng,
        )
        for n in months
    ]
    cad, register, lab = (pl.concat(each[kind] for each in made) for kind in made[0])
    folder.mkdir(parents=True, exist_ok=True)
    _register(register.join(cad["person_id", "site"], "person_id"), folder / REGISTER)
    cad.select(
        Dossier="person_id",
        Acquired=pl.col("screened_on").dt.strftime("%d.%m.%Y 09:30"),
        Unit="site",
        Abnormality=pl.col("score").cast(pl.String) + ",0",
        Operator=pl.lit("radiographer"),
    ).write_csv(folder / CAD, separator=";")
    _lab(lab).write_csv(folder / LAB)
    is_positive = pl.col("result").str.starts_with("MTB DETECTED")
    return SimpleNamespace(
        paths=[folder / name for name in (REGISTER, CAD, LAB)],
        screened=cad.height,
        women=register.filter(sex="F").height,
        confirmed=lab.filter(is_positive).height,
    )


def _register(rows, path):
    book = Workbook()
    book.active.title = "Read me"
    book.active.append(["Write 1 for male and for yes, 2 for female and for no."])
    codes = {"M": 1, "F": 2, "yes": 1, "no": 2, None: None}
    for (site,), own in rows.sort("site", "person_id").group_by("site", maintain_order=True):
        sheet = book.create_sheet(site)
        sheet.append(["Community screening register"])
        sheet.append([])
        sheet.append(
            ["S/N", "Client No.", "Full name", "Seen on", "M/F", "How old", "Why sent", "Cup back?"]
        )
        for n, row in enumerate(own.to_dicts(), 1):
            day = row["screened_on"] if n % 3 else f"{row['screened_on']:%d/%m/%Y}"
            why = "R" if row["referral"] else "X" if row["sputum"] else None
            sex, sputum = codes[row["sex"]], codes[row["sputum"]]
            name = f"Person {row['person_id']}"
            sheet.append([n, row["person_id"], name, day, sex, row["age"], why, sputum])
        sheet.append(["Total", None, None, None, None, own.height])
    book.save(path)


def _lab(rows):
    """With the codes of a paper register, two mistyped IDs and three of the clinic's patients."""
    said = pl.col("result").str
    rows = rows.with_columns(
        result=pl.when(said.contains("Resistance DETECTED"))
        .then(pl.lit("RR"))
        .when(said.starts_with("MTB DETECTED"))
        .then(pl.lit("T"))
        .otherwise(pl.col("result").replace_strict({"ERROR": "I"}, default="N"))
    )
    once = rows.with_row_index().filter(pl.col("person_id").is_unique(), result="T")["index"]
    rows[once[-1], "result"] = "RR"  # which a small sample may otherwise lack
    for row in once[:2]:
        rows[row, "person_id"] = rows[row, "person_id"].replace("-", "")
    others = rows.tail(3).with_columns(
        person_id=pl.Series(["OPD-71", "OPD-72", "OPD-73"]), result=pl.lit("N")
    )
    return pl.concat([rows, others]).select(
        pl.int_range(1, pl.len() + 1).alias("Lab no"),
        pl.col("person_id").alias("Client ref"),
        pl.col("tested_on").dt.strftime("%d/%m/%y").alias("Run on"),
        GX="result",
    )
