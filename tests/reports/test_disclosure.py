"""Nothing that leaves the data officer's machine names a person, or gives a small group away."""

from datetime import date
from zipfile import ZipFile

import polars as pl
import pytest
from mistakes import AS_OF, Exports, results, screened, screenings
from operated import MARKER, alerting, plant_names
from pypdf import PdfReader

import itsc
from itsc.reports.views.disclosure import withhold_small
from itsc.schemas.errors import ItscError
from itsc.tasks.programme.lists import private_lists

PEOPLE = screened(each=600)
NAME = pl.format(f"Ms {MARKER} {{}}", "number")


def text_of(path):
    if path.suffix == ".pdf":
        return "".join(page.extract_text() for page in PdfReader(path).pages)
    if path.suffix == ".xlsx":
        with ZipFile(path) as book:
            return "".join(book.read(name).decode() for name in book.namelist())
    return path.read_text(encoding="utf-8")


def test_names_in_the_wrong_place_reach_no_alert_report_or_indicator(tmp_path, webhook, cli):
    settings = alerting(webhook.url()).replace('"site"]', '"site", "ward"]')
    settings += f'[xpert.wording]\nnot_tested = ["see {MARKER}"]\n'
    exports = Exports(tmp_path / "programme", settings + "[quality]\nmin_count = 1\n")
    slip = (pl.col("month") == 1) & (pl.col("number") < 12)
    people = PEOPLE.with_columns(ward=pl.lit("A")).with_columns(
        pl.when(slip).then(NAME).otherwise(name).alias(name) for name in ("site", "sex", "ward")
    )
    exports.put(cad=screenings(people, "ward"), lab=results(people.filter(~slip), "site"))
    plant_names(exports)
    for command in "run", "check", "send-report":
        assert cli(command, exports.folder, "--as-of", AS_OF).code == 3
    assert cli("report", exports.folder, "--to", date(2025, 1, 31)).code == 0
    assert {"data_quality", "report"} <= set(webhook.kinds())
    sent = [str(webhook.received), *map(text_of, (exports.folder / "reports").rglob("*.*"))]
    sent += [
        itsc.export(exports.folder, t).write_csv() for t in ("indicators", "summary", "alerts")
    ]
    assert [text[:80] for text in sent if MARKER in text] == []
    assert MARKER in str(private_lists(exports.folder)["lists.awaiting"]["site"].to_list())
    pooled = itsc.export(exports.folder, "summary").filter(level="small_groups")
    assert pooled.select("subgroup", "screened").rows() == [("sex", 17), ("site", 17), ("ward", 12)]


@pytest.mark.parametrize("column", ["site", "sex"])
def test_a_column_of_names_is_refused(tmp_path, column):
    people = PEOPLE.filter(month=1).with_columns(NAME.alias(column))
    exports = Exports(tmp_path / "programme").put(cad=screenings(people)).load()
    assert exports.intake.select("status", "code").row(0)[0] == "refused"
    assert "files.levels_are_names" in str(exports.intake.row(0))
    with pytest.raises(ItscError, match="own value"):
        itsc.analyse(people, score="score", result="result", by=column)


@pytest.mark.parametrize("ending", ["html", "pdf", "xlsx"])
def test_a_studys_report_leaves_out_its_small_groups(tmp_path, ending):
    people = PEOPLE.with_columns(site=pl.when(pl.col("number") < 2).then(NAME).otherwise("site"))
    path = tmp_path / f"study.{ending}"
    itsc.analyse(people, score="score", result="result", by="site").report(path)
    assert "North" in text_of(path)
    assert MARKER not in text_of(path)


@pytest.mark.parametrize(
    ("sizes", "rounded"),
    [
        ({"A": 900, "B": 300, "C": 10}, ["B"]),
        ({"A": 900, "B": 300, "C": 10, "D": 10}, ["B"]),
        ({"A": 900, "B": 300, "C": 20, "D": 20}, []),
        ({"A": 900, "B": 300, "unknown": 10}, []),
        ({"A": 900, "B": 300}, []),
    ],
)
def test_the_totals_less_what_is_shown_never_leave_a_small_group(sizes, rounded):
    table = pl.DataFrame({"site": sizes.keys(), "screened": sizes.values()}).with_columns(
        confirmed=3, positivity=1 / 7, cost=2.5 * pl.col("screened")
    )
    shown = withhold_small(table, 30, ["site"], parts=["site"])
    covers = shown.filter("rounded").select("site", "screened", "confirmed", "cost", "positivity")
    assert covers.rows() == [(site, None, None, None, 0.14) for site in rounded]
    assert shown.row(0, named=True)["positivity"] == 1 / 7


def test_a_stray_row_beside_a_single_month_still_gives_every_report(tmp_path):
    people = PEOPLE.filter(pl.col("month").eq(3) | pl.col("person_id").eq("P1-0"))
    exports = Exports(tmp_path / "programme").put(cad=screenings(people), lab=results(people))
    page = itsc.run(exports.folder, AS_OF).report
    assert "withheld" in text_of(page)
    assert "601" in text_of(page.with_suffix(".pdf"))
