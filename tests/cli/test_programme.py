import csv
import io
import json
import subprocess
import sys
from datetime import date
from importlib.metadata import version

import openpyxl
import polars as pl
import pytest
from programmes import CAD, GOAL, RESULTS, SCREENINGS

import itsc
from itsc.cli.output import emit
from itsc.schemas.settings import load_settings
from itsc.tasks.programme.demo import build_demo

TABLES = ("indicators", "summary", "recommendations", "alerts", "intake", "problems", "thresholds")


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    build_demo(folder, date(2026, 1, 5))
    itsc.run(folder, "2026-01-05")
    return folder


def test_the_demo_tells_its_story(demo, cli):
    [advice] = itsc.export(demo, "recommendations").rows(named=True)
    assert advice["decision"] == "change"
    assert advice["recommended_threshold"] < 70
    assert itsc.export(demo, "intake")["set_aside"].sum() == 6
    shown = cli("status", demo).out
    assert "Lower the threshold from 70" in shown
    assert "near match" in shown


def test_a_second_run_changes_nothing(demo, cli):
    before = [itsc.export(demo, name) for name in TABLES]
    written = (demo / "reports" / "latest.html").stat().st_mtime_ns
    done = cli("run", demo, "--as-of", "2026-01-06")
    assert (done.code, done.out.splitlines()[0]) == (0, "No new files.")
    assert all(itsc.export(demo, n).equals(old) for n, old in zip(TABLES, before, strict=True))
    assert (demo / "reports" / "latest.html").stat().st_mtime_ns == written


def test_a_missing_report_is_made_again_from_the_same_figures(demo):
    before = [itsc.export(demo, name) for name in TABLES]
    (demo / "reports" / "latest.pdf").unlink()
    assert itsc.run(demo, "2026-01-06").alerts == []
    assert (demo / "reports" / "latest.pdf").read_bytes().startswith(b"%PDF")
    assert all(itsc.export(demo, n).equals(old) for n, old in zip(TABLES, before, strict=True))


def test_csv_and_json_hold_the_same_table_alone(demo, cli, tmp_path):
    rows = json.loads(cli("export", demo, "indicators", "--format", "json").out)
    cli("export", demo, "indicators", "--output", tmp_path / "table.csv")
    saved = pl.read_csv(tmp_path / "table.csv", infer_schema_length=None)
    assert [row["sensitivity"] for row in rows] == saved["sensitivity"].to_list()
    assert len(rows) == 101 * 12


def test_a_report_covers_a_period_and_a_site(demo, cli, tmp_path):
    period = "--from", "2025-02-01", "--to", "2025-03-31"
    done = cli("report", demo, *period, "--site", "prison", "--output", tmp_path)
    inbox = pl.read_csv([demo / "inbox" / f"cad_2025-0{month}.csv" for month in (2, 3)])
    screened = inbox.filter(site="Prison").height
    assert len(done.out.splitlines()) == 3
    page = (tmp_path / "report-2025-02-01-to-2025-03-31-Prison.html").read_text(encoding="utf-8")
    assert f"Of {screened:,} people screened" in page
    assert "Harbour van" not in page


def test_the_private_lists_name_the_rows_and_the_people(programme, cli):
    programme.save(
        "cad.csv",
        SCREENINGS,
        "=A1,2026-03-01,80",
        "B,2026-03-01,80",
        "C,2026-03-01,=1+1",
        "D,2026-03-01,5",
    )
    programme.save("lab.csv", RESULTS, "B,2026-03-02,0")
    assert cli("lists", programme.load().folder).code == 0
    to_fix, awaiting = openpyxl.load_workbook(programme.folder / "store" / "lists.xlsx")
    assert list(to_fix.values)[1][:6] == ("cad.csv", None, 4, "score", "=1+1", "C")
    assert [(row[1].value, row[1].data_type) for row in awaiting.rows][1:] == [("=A1", "s")]


def test_a_name_like_a_formula_stays_text_in_csv(programme, cli):
    programme.name_every_group()
    programme.save("cad.csv", f"{SCREENINGS},site", "A,2026-03-01,80,=1+1")
    exported = cli("export", programme.load().folder, "summary", "--format", "csv").out
    assert "'=1+1" in [row["level"] for row in csv.DictReader(io.StringIO(exported))]


def test_a_new_folder_runs_with_no_data_and_with_its_blank_templates(tmp_path, cli):
    folder = tmp_path / 'Ward "7" é'.replace('"', "'")
    assert cli("init", folder).code == 0
    assert cli("status", folder).code == 2
    for template in (folder / "templates").iterdir():
        (folder / "inbox" / template.name).write_bytes(template.read_bytes())
    assert cli("run", folder).code == 0
    assert "sensitivity" in itsc.export(folder, "indicators").columns
    assert cli("init", folder).code == 2


def test_every_commented_setting_in_the_template_is_valid(tmp_path, cli):
    cli("init", tmp_path)
    path = tmp_path / "programme.toml"
    lines = path.read_text(encoding="utf-8").splitlines()
    live = [
        line[2:] if line[:3] == "# [" or (" = " in line[:20] and line[0] == "#") else line
        for line in lines
    ]
    path.write_text("\n".join(live), encoding="utf-8")
    assert load_settings(tmp_path).exclude[0].sites == ("North",)


def test_the_demo_never_writes_into_a_used_folder(programme, cli):
    assert cli("demo", programme.folder).code == 2
    assert not any((programme.folder / "inbox").iterdir())


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("sensitivity", "sensitivty", 'Did you mean "sensitivity"?'),
        ("0.9", "95", "0.95, not 95"),
        ("0.9", "0,9", "line 4"),
        ("sensitivity", "tests_saved", "min_sensitivity"),
        ("scale = 100", "scale = 1", "off the scale"),
        ("threshold = 70", "", "threshold: this setting is needed"),
        ("[[cad]]", "[cad]", "[[cad]]"),
        ('"sex"', '"person_id"', "out of subgroups"),
    ],
)
def test_a_wrong_setting_is_refused_before_any_data_is_read(programme, cli, old, new, message):
    programme.configure((GOAL + CAD).replace(old, new))
    done = cli("run", programme.folder)
    assert done.code == 2
    assert message in done.err
    assert not (programme.folder / "store").exists()


def test_a_refused_file_exits_3_and_the_rest_is_reported(programme, cli):
    programme.save("good.csv", SCREENINGS, "A,2026-03-01,80")
    programme.save("no_score.csv", "person_id,screened_on", "B,2026-03-01")
    (programme.folder / "inbox" / "broken.xlsx").write_bytes(b"PK\x03\x04 cut short")
    done = cli("run", programme.folder, "--as-of", "2026-03-02")
    assert done.code == 3
    assert "no_score.csv" in done.err
    assert "broken.xlsx" in done.err
    assert itsc.export(programme.folder, "summary")["screened"][0] == 1


@pytest.mark.parametrize("statement", ["import itsc", "import itsc.cli.main"])
def test_starting_up_loads_no_heavy_library(statement):
    heavy = {"polars", "numpy", "duckdb", "pydantic", "prefect"}
    program = f"{statement}; import sys; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"


def test_a_table_saved_as_xlsx_is_a_workbook_whose_text_stays_text(tmp_path, demo, cli):
    assert cli("export", demo, "summary", "--output", tmp_path / "x.xlsx").code == 0
    header, *rows = openpyxl.load_workbook(tmp_path / "x.xlsx").active.values
    summary = itsc.export(demo, "summary")
    assert list(header) == summary.columns
    assert [row[header.index("screened")] for row in rows] == summary["screened"].to_list()
    emit(pl.DataFrame({"site": ["=1+1", "007"]}), None, tmp_path / "y.XLSX")
    cells = openpyxl.load_workbook(tmp_path / "y.XLSX").active["A"][1:]
    assert [(cell.value, cell.data_type) for cell in cells] == [("=1+1", "s"), ("007", "s")]
    assert cli("export", demo, "summary", "--output", tmp_path / "x.xls").code == 2


def test_a_summary_is_printed_alone_and_tables_convert_to_pandas(demo, cli):
    study = demo / "study.csv"
    done = cli("analyse", study, "--score", "score_v1", "--result", "xpert", "--summary")
    assert len(done.out.splitlines()) == 2
    analysis = itsc.analyse(study, score="score_v1", result="xpert")
    tables = [analysis.indicators, analysis.problems, itsc.run(demo, "2026-01-05").intake]
    for table in (*tables, itsc.export(demo, "recommendations")):
        assert table.to_pandas().shape == table.shape
    assert analysis.summary.to_pandas()["auc"][0] == analysis.summary["auc"][0]


def test_the_release_is_printed(cli):
    assert cli("--version").out == f"itsc {version('itsc')}\n"


def test_with_every_period_excluded_that_is_what_is_said(programme, cli):
    programme.configure(f"{GOAL}{CAD}[[exclude]]\nfrom = 2025-01-01\nto = 2025-12-31\n")
    programme.screen(3, people=200)
    folder = programme.load().folder
    assert "Every screening is in an excluded period" in cli("status", folder).out
    for command in ("plan", "audit"), ("evaluate", "risk"):
        assert "[[exclude]]" in cli(*command, folder).err
