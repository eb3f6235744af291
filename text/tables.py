"""Tables with a sentence in place of each code. Other columns and codes are never translated."""

import json

import polars as pl

from itsc.schemas.tables import TableName
from itsc.text.catalogue import say


def in_words(table: pl.DataFrame, name: TableName) -> pl.DataFrame:
    match name:
        case "indicators" | "summary":
            return with_notes(table)
        case "recommendations":
            return with_sentences(table, "reason")
        case "alerts":
            return with_sentences(table.with_columns(pl.col("code") + ".title"), "title")
        case "intake":
            return with_sentences(table, "note")
        case "problems":
            return with_sentences(_with_saves_named(table), "reason")
        case "thresholds" | "cascade" | "dhis2":
            return table


def with_notes(table: pl.DataFrame) -> pl.DataFrame:
    """For a table whose `note`, if it has one, is a code with no figures."""
    return with_sentences(table.rename({"note": "code"}), "note") if "note" in table else table


def with_sentences(table: pl.DataFrame, name: str) -> pl.DataFrame:
    """The column `code`, and `figures` if there is one, become a column of this name."""
    figures = pl.col("figures") if "figures" in table else pl.lit(None, pl.String)
    message = pl.col("code") + " " + figures.fill_null("{}")
    words = {}
    for stored in table.select(message.unique().drop_nulls()).to_series():
        code, _, given = stored.partition(" ")
        words[stored] = say(code, **json.loads(given))
    worded = table.with_columns(message.replace(words)).rename({"code": name})
    return worded.drop("figures", strict=False)


def _with_saves_named(problems: pl.DataFrame) -> pl.DataFrame:
    if "earlier" not in problems:
        return problems
    files = problems.filter("earlier")["file"].unique()
    names = {name: say("files.earlier_save", name=name) for name in files}
    file = pl.when("earlier").then(pl.col("file").replace(names)).otherwise("file")
    return problems.with_columns(file).drop("earlier")
