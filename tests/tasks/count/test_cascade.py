"""The cascade, where people with TB are lost, and what a change of threshold did."""

from datetime import date

import polars as pl
import pytest
from operated import too_high
from programmes import CAD, GOAL, RESULTS, SCREENINGS

import itsc
from itsc.reports.views.cascade import summed
from itsc.reports.views.results import Results
from itsc.schemas.tables import CASCADE_STEPS
from itsc.tasks.context import open_programme
from itsc.tasks.figures import compute_figures, with_advice
from itsc.tasks.link.episodes import link
from itsc.tasks.programme.applying import apply_threshold

REGISTER = f"{SCREENINGS},symptoms,referral,sputum,result,clinical_diagnosis,treatment"
PEOPLE = {
    "flagged, confirmed and treated": "80,no,,yes,1,,yes",
    "flagged, trace and untreated": "80,no,,yes,MTB Trace DETECTED,,",
    "flagged, diagnosed all the same": "80,no,,yes,0,yes,yes",
    "flagged, no sputum": "80,no,,no,,,",
    "flagged, sample lost": "80,no,,yes,,,",
    "symptoms, failed run": "10,yes,,yes,ERROR,,",
    "audit, confirmed": "10,no,audit,,1,,no",
    "well": "10,no,,,,,",
}


def totals(programme):
    return itsc.export(programme.load().folder, "cascade").select(CASCADE_STEPS).sum().row(0)


def results_of(programme, as_of=date(2026, 12, 31)):
    with open_programme(programme.load(as_of).folder, as_of) as run:
        return with_advice(run, compute_figures(run, link(run))).results


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        (GOAL + CAD, (8, 5, 6, 5, 4, 3, 1, 2)),
        (f'algorithm = "symptom_or_cad"\n{GOAL}{CAD}', (8, 6, 6, 5, 4, 3, 1, 2)),
        (f'{GOAL}{CAD}[xpert]\ntrace = "negative"\n', (8, 5, 6, 5, 4, 2, 1, 2)),
        (f"{GOAL}{CAD}[[exclude]]\nfrom = 2026-03-01\nto = 2026-03-31\n", (8, 5, 6, 5, 4, 3, 1, 2)),
    ],
    ids=["cad", "symptoms", "trace negative", "excluded"],
)
def test_each_step_counts_those_who_reached_it(programme, settings, expected):
    programme.configure(settings)
    rows = (f"P{n},2026-03-01,{row}" for n, row in enumerate(PEOPLE.values()))
    programme.save("register.csv", REGISTER, *rows)
    assert totals(programme) == expected


def test_a_step_that_no_file_records_is_blank_and_not_zero(programme):
    programme.screen(1, people=300)
    cascade = itsc.export(programme.load().folder, "cascade")
    assert cascade["treated"].is_null().all()
    assert cascade["sample_given"].is_null().all()
    counted = programme.totals()
    assert all(
        cascade[step].sum() == counted[step] for step in ("screened", "verified", "confirmed")
    )
    assert cascade.select("month", "site", "sex", "age_band").is_unique().all()


def test_a_small_group_by_age_and_sex_cannot_be_had_by_subtraction():
    sizes = {"0-14": (2, 40), "15-24": (30, 50), "25-59": (300, 500)}
    rows = [(age, sex, n) for age, both in sizes.items() for sex, n in zip("FM", both, strict=True)]
    cascade = pl.DataFrame(rows, ["age_band", "sex", "screened"], orient="row")
    shown = summed(Results("", (), cascade=cascade), "age_band", "sex")
    assert shown["screened"].to_list() == [None] * 4 + [300, 500]


def test_the_largest_loss_need_not_be_the_threshold(programme):
    # 200 of 1,000 flagged have TB, and 20 of 4,000 below, where half are audited: 220 in all.
    # Of the flagged, 30% give no sputum, 10% get no result, and a sixth of the confirmed no drugs.
    fates = ["no,,,"] * 3 + ["yes,,,"] + ["yes,{tb},,{treated}"] * 6
    rows = [
        f"{75 + n % 20},no,,"
        + fates[n % 10].format(tb=int(tb), treated="yes" * (tb and n % 10 < 9))
        for n in range(1000)
        for tb in [n // 20 % 5 == 0]
    ]
    rows += [
        f"{n * 69 // 4000},no,"
        + (f"audit,yes,{int(n % 200 == 0 and n >= 2000)},," if n % 2 == 0 else ",,,,")
        for n in range(4000)
    ]
    lines = [f"P{n},2026-03-{n % 28 + 1:02},{row}" for n, row in enumerate(rows)]
    programme.save(
        "register.csv", REGISTER, *lines, *(f"Z{n},2026-05-09,{8 * n},no,,,,," for n in range(9))
    )
    losses = results_of(programme).versions[0].losses
    shares = {name: each.estimate for name, each in losses.lost.items()}
    truth = {"not_referred": 20, "no_sputum": 60, "no_result": 20, "not_treated": 28}
    assert shares == pytest.approx(
        {name: people / 220 for name, people in truth.items()}, abs=0.025
    )
    assert losses.confirmed.estimate == pytest.approx(120 / 220, abs=0.02)
    assert losses.largest == "no_sputum"


def test_a_cut_is_set_beside_its_forecast_and_a_report_beside_the_last(programme):
    itsc.run(too_high(programme).folder, "2025-05-01")
    [advised] = itsc.export(programme.folder, "recommendations")["recommended_threshold"]
    apply_threshold(programme.folder, advised, date(2025, 6, 1), groups=[])
    # Of 200 people in 61 days, 60 fall between the thresholds, and 6 of those have TB.
    scores = [advised] * 60 + [90] * 20 + [1] * 120
    days = [f"2025-0{6 + n % 2}-{30 + n % 2 if n < 20 else 10}" for n in range(200)]
    people = list(enumerate(zip(days, scores, strict=True)))
    programme.save("cad.csv", SCREENINGS, *(f"N{n},{day},{score}" for n, (day, score) in people))
    programme.save(
        "lab.csv", RESULTS, *(f"N{n},{day},{int(n % 10 == 0)}" for n, (day, _) in people[:80])
    )
    [effect] = results_of(programme, date(2025, 8, 1)).versions[0].effects
    assert (effect.before, effect.after) == ((70,), advised)
    assert (effect.referred, effect.cartridges, effect.confirmed) == pytest.approx(
        (30, 30, 3), rel=0.01
    )
    assert effect.forecast_tests > 0 > effect.forecast_found.estimate

    page = itsc.run(programme.folder, "2025-08-01").report.read_text(encoding="utf-8")
    assert "The last report was on 1 May 2025." in page
    assert "People screened since: 200. TB confirmed since: 8." in page
    assert f"The advice is new: it was to move to {advised:g}." in page
