from datetime import date
from decimal import Decimal

import polars as pl
import pytest
from exports import CAD4TB, QXR, SCREENED, TESTED, faults, read_in, scores, text
from hypothesis import given
from hypothesis import strategies as st

from itsc.schemas.errors import RefusedFileError
from itsc.schemas.faults import Fault
from itsc.schemas.scores import UNIT
from itsc.schemas.vocabulary import MAX_LEVELS, unify


def column(name, cells, score=50):
    lines = (f'P{n},2026-03-14,{score},"{cell}"' for n, cell in enumerate(cells))
    return text(f"{SCREENED},{name}", *lines)


def scored(*cells):
    return text(SCREENED, *(f'P{n},2026-03-14,"{cell}"' for n, cell in enumerate(cells)))


def named(*ids):
    return text(SCREENED, *(f"{person},2026-03-14,50" for person in ids))


def test_ids_are_text_and_unchanged(read):
    ids = ["0042", "042", "42", "26-03-11", "12E3", "ab1", "AB1", "3201011234567890"]
    assert read(named(*ids)).screenings["person_id"].to_list() == ids


def test_padding_and_excels_shield_are_not_part_of_an_id(read):
    assert set(read(named(" 0042\xa0", '="0042"')).screenings["person_id"]) == {"0042"}
    assert read(named("42.0", "", "7.0")).screenings["person_id"].to_list() == ["42", "7"]


@pytest.mark.parametrize("person", ["2.60301E+14", '"2,60301E+14"', "3e+15", "#REF!", "####"])
def test_an_id_that_a_spreadsheet_damaged_is_set_aside(read, person):
    export = read(named(person))
    assert (export.screenings.height, faults(export)) == (0, {2: Fault.DAMAGED_ID})


def test_long_ids_that_all_lost_their_last_digits_are_set_aside(read):
    rounded = ["3201011234567890", "3201011234567120", "3201011234511110"]
    assert set(faults(read(named(*rounded))).values()) == {Fault.DAMAGED_ID}
    assert faults(read(named(*rounded, "3201011234511117"))) == {}


def test_placeholders_are_not_ids(read):
    export = read(named("", "NA", "n/a", "-", "Unknown", "<None>"))
    assert list(faults(export).values()) == [Fault.NO_ID] * 6


def test_bad_scores_are_set_aside(read):
    export = read(scored("NaN", "610", "", "inf", "-0.5", "high", "0", "100"))
    assert scores(export) == [0, 100]
    assert list(faults(export).values()) == [
        *(Fault.BAD_SCORE, Fault.OFF_SCALE, Fault.NO_SCORE),
        *(Fault.BAD_SCORE, Fault.OFF_SCALE, Fault.BAD_SCORE),
    ]


def test_scores_may_be_written_in_any_usual_way(read):
    assert scores(read(scored("61,5", " 61.50 ", "6.15e1", "６１.５", "61.5%"))) == [61.5] * 5
    assert scores(read(scored("57%", ".57"), cad=[QXR])) == [0.57] * 2


def test_a_score_is_never_rounded_up_to_a_threshold_but_noise_is_undone(read):
    below, noisy = read(scored("69.999999999", repr(0.57 * 100))).screenings["score"]
    assert (below, noisy) == (70 * UNIT - 1, 57 * UNIT)


@given(st.lists(st.decimals(0, 100, places=9), min_size=1, max_size=30))
def test_scores_match_exact_decimal_arithmetic(tmp_path_factory, numbers):
    numbers = [*numbers, Decimal(50)]
    export = read_in(tmp_path_factory.mktemp("scores"), scored(*numbers))
    assert export.screenings["score"].to_list() == [int(number * UNIT) for number in numbers]


@pytest.mark.parametrize(
    ("cad", "cells"), [(CAD4TB, [0.1, 0.5, 0.93]), (QXR, [0.4, 0.9, 55, 93, 12, 0.3]), (QXR, [61])]
)
def test_scores_on_another_scale_refuse_the_file(read, cad, cells):
    with pytest.raises(RefusedFileError, match=f"but the scale is {cad['scale']}"):
        read(scored(*cells), cad=[cad])


def test_one_version_on_another_scale_cannot_hide_among_the_rest(read):
    rows = [f"A,2026-03-14,{score},{6 if score > 1 else 7}" for score in (40, 80, 0.1, 0.5, 0.9)]
    with pytest.raises(RefusedFileError, match="run from 0 to 1,"):
        read(text(f"{SCREENED},version", *rows))


def test_one_stray_score_does_not_refuse_the_file(read):
    assert faults(read(scored(0.1, 0.5, 61, 0.7), cad=[QXR])) == {4: Fault.OFF_SCALE}


def test_a_bad_age_costs_the_cell_and_not_the_person(read):
    export = read(column("age", ["14", "15", "049Y", "59,9", "60", "6 months", "", "abc", "999"]))
    assert export.screenings["age_band"].to_list() == [
        *("0-14", "15-24", "25-59", "25-59", "60+", "0-14", None, None, None)
    ]
    assert export.screenings["child"].arg_true().to_list() == [0, 5]
    assert export.problems.select("line", "set_aside").rows() == [(9, False), (10, False)]


def test_age_bands_follow_the_settings(read):
    export = read(column("age", [17, 18]), age_bands=[18])
    assert export.screenings["age_band"].to_list() == ["0-17", "18+"]


def test_children_are_told_from_a_band_too(read):
    export = read(column("age_band", ["0–14", "<15", "5 - 9", "10-19", "15-24", "60+"]))
    assert export.screenings["child"].to_list() == [True] * 3 + [False] * 3
    assert export.screenings["age_band"].to_list()[::2] == ["0-14", "5-9", "15-24"]


@pytest.mark.parametrize(
    ("name", "cells", "levels"),
    [
        ("sex", ["Male", "male ", "M", "féminin", "", "X"], ["M", "M", "M", "F", None, "X"]),
        ("sex", ["H", "F"], ["M", "F"]),
        ("prior_tb", ["Yes", "1", "N", "non", "Unknown"], ["yes", "yes", "no", "no", None]),
        ("prior_tb", ["1", "2"], ["1", "2"]),
        ("hiv", ["POS", "Positive", "neg"], ["positive", "positive", "negative"]),
        ("region", ["N", "S", "1", "TRUE"], ["N", "S", "1", "yes"]),
        ("site", ["</script>", "=1+1", "Site\xa01 "], ["</script>", "=1+1", "Site 1"]),
    ],
)
def test_each_level_has_one_spelling(read, name, cells, levels):
    screenings = read(column(name, cells), subgroups=[name]).screenings
    assert screenings[name if name in screenings else f"trait:{name}"].to_list() == levels


@given(st.permutations(["Site 1", "site 1 ", "SITE  1", "Site 1 2", "Site 12", "no", "M", None]))
def test_unifying_does_not_depend_on_order(spellings):
    unified = dict(zip(spellings, unify(pl.Series(spellings)), strict=True))
    expected = {spelling: spelling for spelling in spellings}
    assert unified == expected | {"site 1 ": "Site 1", "SITE  1": "Site 1"}


def test_too_many_levels_are_refused(read):
    with pytest.raises(RefusedFileError, match="2,001 levels"):
        read(column("village", [f"v{n}" for n in range(MAX_LEVELS + 1)]), subgroups=["village"])


def test_an_unknown_referral_is_never_taken_for_an_audit(read):
    export = read(column("referral", ["Audit. ", "contact", "", "CAD", "not audit"]))
    assert export.screenings["referral"].to_list() == ["audit", "clinical", None, None, None]
    assert faults(export) == {6: Fault.BAD_REFERRAL}


def test_symptoms_are_yes_no_or_unknown(read):
    export = read(column("symptoms", ["Y", "0", "", "sim", "perhaps"]))
    assert export.screenings["symptoms"].to_list() == [True, False, None, True, None]
    assert faults(export) == {6: Fault.BAD_SYMPTOMS}


def test_codes_one_and_two_are_refused_until_explained(read):
    content = text(TESTED, "A,2026-03-14,1", "B,2026-03-14,2")
    with pytest.raises(RefusedFileError, match="coded 1 and 2"):
        read(content)
    export = read(content, source={"values": {"result": {"1": "negative", "2": "positive"}}})
    assert export.results["outcome"].to_list() == ["not_detected", "detected"]


def test_rounded_or_placeholder_cartridges_do_not_merge_tests(read):
    lines = (f"A,2026-03-14,0,{serial}" for serial in ("0700", "7.01E+11", "0", "N/A"))
    export = read(text(f"{TESTED},cartridge", *lines))
    assert export.results["cartridge"].to_list() == ["0700", None, None, None]
    assert export.problems.select("line", "set_aside").rows() == [(3, False)]


def test_a_problem_says_where_and_keeps_the_cell_out_of_its_reason(read):
    export = read(text("Person ID,Screened On,SCORE,site", "7,2026-03-14,Jo Doe,Van"))
    assert export.problems.rows() == [
        (None, 2, "SCORE", Fault.BAD_SCORE, "7", "Jo Doe", True, False, "Van", date(2026, 3, 14))
    ]


def test_digits_of_any_script(read):
    export = read(text(f"{SCREENED},age,xpert", "BZ০০৭,২০২৬-০৩-১৪,٦١٫٥,४९,১"))
    assert export.screenings.select("person_id", "age").rows() == [("BZ007", 49)]
    assert (scores(export), export.results["outcome"].to_list()) == ([61.5], ["detected"])
