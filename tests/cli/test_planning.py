import json

import polars as pl
import pytest
from planning_cohorts import COLUMNS, ON_THE_LINE, cohort, partly_tested, programme
from polars.testing import assert_frame_equal

import itsc

COST = "plan cost --population 1000 --test-cost 10"
SCREENING = "plan screening --enrol 100 --test-cost 10 --screen-cost 1"
TRIAL = (
    "plan trial --effect 0.25 --effect-without 0.1 --variance 0.25 --screen-cost 1 "
    "--participant-cost 100"
)
COMPARE = "compare --score better"
NEED_EVERY_RESULT = [COMPARE, "evaluate threshold"]
NEED_LOW_SCORES = [
    SCREENING,
    TRIAL,
    "evaluate risk",
    "evaluate psi",
    "evaluate missed --at 60 --by sex",
]
ON_A_FILE = [COST, *NEED_EVERY_RESULT, *NEED_LOW_SCORES]
STUDY = "plan study --sensitivity 0.9"
BIAS = "evaluate bias --sensitivity 0.9 --specificity 0.7 --xpert-specificity 0.99"
REFERENCE = "evaluate reference --xpert-specificity 0.98"


@pytest.fixture
def on_file(cli, tmp_path):
    def call(command, people, *more):
        people.write_csv(tmp_path / "people.csv")
        return cli(*command.split(), tmp_path / "people.csv", *ON_THE_LINE, *more)

    return call


@pytest.mark.parametrize("command", ON_A_FILE)
def test_each_command_prints_draws_and_reports_the_rows_set_aside(on_file, tmp_path, command):
    people = cohort(400).cast({"score": pl.String})
    people[2, "score"] = "610"
    read = on_file(command, people, "--chart", tmp_path / "chart.svg")
    assert read.code == 0
    assert "1 of 400 rows set aside (line 4" in read.err
    assert len(read.out.splitlines()) < 40
    assert "role-mark" in (tmp_path / "chart.svg").read_text()
    assert json.loads(on_file(command, people, "--format", "json").out)


@pytest.mark.parametrize(
    ("command", "name", "start"),
    [
        (f"{BIAS} --prevalence 0.01", "chart.png", b"\x89PNG"),
        (f"{REFERENCE} --sd 0.005 --counts 95 25 270 610", "chart.pdf", b"%PDF"),
        ("evaluate psi --prevalence 0.01", "chart.svg", b"<svg"),
    ],
)
def test_a_chart_takes_the_format_of_its_name(cli, tmp_path, command, name, start):
    assert cli(*command.split(), "--chart", tmp_path / name).code == 0
    assert (tmp_path / name).read_bytes().startswith(start)


def test_a_notebook_shows_the_chart_and_keeps_names_as_text():
    people = cohort(400).rename({"better": "<script>"})
    page = itsc.compare(people, score=["score", "<script>"], result="xpert")._repr_html_()
    assert "<svg" in page
    assert "&lt;script&gt;" in page
    assert "<script>" not in page


@pytest.mark.parametrize("command", NEED_LOW_SCORES + NEED_EVERY_RESULT)
def test_testing_only_the_flagged_never_gives_a_crude_figure(on_file, command):
    people = partly_tested(cohort(1_000), audit=0)
    # The first score is the one that the threshold applies to.
    people = people.with_columns(better="score")
    untested = on_file(command, people, "--threshold", 60)
    left_out = on_file(command, people.drop_nulls("xpert"), "--threshold", 60)
    assert (untested.code, untested.out) == (left_out.code, left_out.out) == (2, "")
    assert "no random results" in untested.err or "a result for everyone" in untested.err
    assert "People with low scores are missing" in left_out.err


@pytest.mark.parametrize("command", ON_A_FILE)
def test_a_file_of_the_flagged_alone_is_refused_even_with_no_threshold_stated(on_file, command):
    flagged = cohort(1_000).filter(pl.col("score") >= 60)
    assert "People with low scores are missing" in on_file(command, flagged).err
    assert on_file(command, flagged, "--threshold", 0).code == 0


@pytest.mark.parametrize("command", NEED_EVERY_RESULT)
def test_an_audit_is_not_enough_for_methods_that_resample_or_pair_people(on_file, command):
    refused = on_file(command, partly_tested(cohort(1_000), audit=0.3))
    assert refused.code == 2
    assert "of 1,000 have none" in refused.err


@pytest.mark.parametrize("command", ON_A_FILE)
@pytest.mark.parametrize(("result", "said"), [(0, "Nobody"), (1, "without TB")])
def test_a_file_with_one_kind_of_result_is_refused(on_file, command, result, said):
    refused = on_file(command, cohort(100).with_columns(xpert=result))
    assert refused.code == 2
    assert said in refused.err


@pytest.mark.parametrize(
    ("command", "said"),
    [
        (f"{COST} --prevalence 0", "Prevalence must be above 0"),
        (f"{COST} --prevalence 19", "For 19%, write 0.19"),
        (f"{COST} --prevalence nan", "Prevalence must be a number"),
        (f"{COST} --screen-cost -1", "Screen cost must be at least 0"),
        (f"{COST} --failure-rate 1", "Failure rate must be"),
        (f"{COST} --days 0", "Days must be above 0"),
        (f"{COST} --scale 10", "100 or 1"),
        (f"{COST} --chart chart.gif", ".svg, .png or .pdf"),
        (f"{SCREENING} --rule-out 70 --rule-in 30", "cannot lie above"),
        (f"{SCREENING} --rule-out 700", "off the scale"),
        (f"{TRIAL} --weight 2", "Weight must be"),
        (f"{TRIAL} --power 0.01", "Power must exceed alpha"),
        (f"{COMPARE} --threshold 50 --sensitivity 0.9", "not at both"),
        ("compare", "two different score columns"),
        ("evaluate threshold --sensitivity 90", "write 0.9"),
    ],
)
def test_impossible_options_on_a_file_get_a_plain_message(on_file, command, said):
    refused = on_file(command, cohort(100))
    assert (refused.code, refused.out) == (2, "")
    assert said in refused.err


@pytest.mark.parametrize(
    ("command", "said"),
    [
        (f"{STUDY} --precision 0.05 --prevalence 0", "Prevalence must be above 0"),
        (f"{STUDY} --precision 0.05 --prevalence 19", "write 0.19"),
        (f"{STUDY} --precision 5", "write 0.05"),
        (f"{STUDY} --cases 0", "Cases must be above 0"),
        (STUDY, "either the precision"),
        (f"{BIAS} --prevalence 0.1 --covariance 0.2", "from -0.003 to 0.007"),
        (f"{REFERENCE} --sd 0.5 --counts 1 2 3 4", "sd must lie"),
        (f"{REFERENCE} --sd 0.01 --counts 0 0 3 4", "some people with TB"),
        (f"{REFERENCE} --sd 0.01 --counts 1 -2 3 4", "Counts must be at least 0"),
        (f"{REFERENCE} --sd 0.01", "four counts"),
        ("evaluate psi", "Give a prevalence"),
        ("evaluate risk nowhere", "score and result columns"),
    ],
)
def test_impossible_figures_get_a_plain_message(cli, command, said):
    refused = cli(*command.split())
    assert (refused.code, refused.out) == (2, "")
    assert said in refused.err


def test_a_programme_gives_the_same_costs_as_its_rows_in_a_file(tmp_path):
    people = cohort(500)
    options = {"population": 1_000, "test_cost": 10, "prevalence": 0.02, "by": "sex"}
    folder = programme(tmp_path, people)
    assert_frame_equal(
        itsc.plan_cost(folder, **options).table, itsc.plan_cost(people, **COLUMNS, **options).table
    )
    with pytest.raises(itsc.UsageError, match="subgroups are: sex"):
        itsc.evaluate_missed(folder, at=60, by="hiv")
