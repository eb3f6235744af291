import pytest
from exports import TESTED, faults, refusal, settings_with, text
from hypothesis import given, settings
from hypothesis import strategies as st

from itsc.schemas.faults import Fault
from itsc.schemas.results import NOT_TESTED, OUTCOMES, TWO_RESULTS, outcome_of, rifampicin_of

WORDINGS = {
    "detected": [
        *("MTB detected RR not detected", "Detected 3.4x10^2 CFU/ml", "Positive; HIV negative"),
        *("MTB DETECTED|INH Resistance NOT DETECTED|FLQ NOT DETECTED", "Positive; see notes"),
        *("MTB DETECTED; no rifampicin resistance detected", "MTB DETECTED|RIF NO RESULT"),
        *("MTB DETECTED LOW||RIF Resistance NOT DETECTED", "MTB detected- very low", "Positive"),
        *("MTB (Rif Sensitive)", "MTB (Rif Resistant)", "1", "1.0", "mtb_detected", "+ve"),
        *("MTB DETECTED HIGH, RIF Resistance NOT DETECTED", "MTB DÉTECTÉ TRÈS BAS", "DETECTADO"),
        *("МБТ ОБНАРУЖЕН", "MTB/RIF positive", "MTB DETECTE;Résistance à la RIF NON DÉTECTÉE"),
    ],
    "trace": ["|MTB Trace DETECTED|RIF Resistance INDETERMINATE", "Trace", "MTB traços DETECTADO"],
    "not_detected": [
        "MTB NOT\nDETECTED",
        *("MTB NOT DETECTED", "Not detected", "Negative", "0", "NON DÉTECTÉ", "NÃO DETECTADO"),
        *("NO DETECTADO", "НЕ ОБНАРУЖЕН", "||MTB NOT  DETECTED|", "MTB/RIF not detected", "-ve"),
    ],
    "failed": [
        *("ERROR", "INVALID", "NO RESULT", "PAS DE RÉSULTAT", "SEM RESULTADO", "SIN RESULTADO"),
        *("НЕТ РЕЗУЛЬТАТА", "NON VALIDE", "ERREUR", "НЕДЕЙСТВИТЕЛЬНЫЙ", "ОШИБКА", "Error 5007"),
    ],
    TWO_RESULTS: [
        *("MTB NOT DETECTED; MTB DETECTED", "Error|Positive", "Negative; repeat: positive"),
        *("MTB DETECTED RIF NOT DETECTED, repeat MTB NOT DETECTED", "Neg / Pos"),
        *("MTB NOT DETECTED|RIF Resistance DETECTED", "DETECTADO;MTB NÃO DETECTADO"),
    ],
    NOT_TESTED: ["", " ", "NA", "Not done", "<None>", "<Not applicable>"],
    None: [
        *("RIF Resistance NOT DETECTED", "||RIF Resistance DETECTED", "HIV-1 NOT DETECTED", "MTB"),
        *("MTB DETECTED?", "not positive", "MTB NOT DETECTED LOW", "no trace", "-1", "1+", "2"),
        *("MTB NOT DETECTD", "false positive", "see notes", "MTB/RIF indeterminate", "0.1"),
    ],
}


@pytest.mark.parametrize("outcome", WORDINGS)
def test_known_wording_is_read_and_other_wording_is_not(outcome):
    assert {text: outcome_of(text) for text in WORDINGS[outcome]} == dict.fromkeys(
        WORDINGS[outcome], outcome
    )


@pytest.mark.parametrize(
    ("wording", "rif"),
    [
        ("MTB DETECTED LOW||RIF Resistance NOT DETECTED", "sensitive"),
        ("MTB DETECTED HIGH|RIF Resistance DETECTED", "resistant"),
        ("MTB Trace DETECTED|RIF Resistance INDETERMINATE", None),
        ("MTB (Rif Sensitive)", "sensitive"),
        ("MTB (Rif Resistant)", "resistant"),
        ("MTB DÉTECTÉ|Résistance à la RIF NON DÉTECTÉE", "sensitive"),
        ("МБТ ОБНАРУЖЕН|Устойчивость к RIF ОБНАРУЖЕНА", "resistant"),
        ("MTB DETECTED; no rifampicin resistance", "sensitive"),
        ("MTB DETECTED|INH Resistance DETECTED", None),
        ("MTB DETECTED|RIF Resistance NO RESULT", None),
        ("MTB/RIF positive", None),
    ],
)
def test_rifampicin_is_read_from_its_own_words(wording, rif):
    assert rifampicin_of(wording) == rif


def test_unknown_wording_is_set_aside_until_the_programme_adds_it(read):
    cells = ["RR", "n", "-", "Not done", "MTB NOT DETECTED"]
    content = text(TESTED, *(f"P{n},2026-03-14,{cell}" for n, cell in enumerate(cells)))
    before = read(content)
    assert faults(before) == {2: Fault.UNKNOWN_RESULT, 3: Fault.UNKNOWN_RESULT}
    assert before.results["line"].to_list() == [6]
    after = read(content, xpert={"wording": {"detected": ["RR"], "not_detected": ["N", "-"]}})
    assert after.results["outcome"].to_list() == ["detected", *["not_detected"] * 3]


def test_a_wording_cannot_have_two_readings():
    with pytest.raises(ValueError, match="two readings"):
        settings_with(xpert={"wording": {"detected": ["T"], "trace": ["t"]}})


WORDS = ["MTB", "NOT", "DETECTED", "RIF", "Resistance", "Trace", "LOW", "|", ";", "(", ")", "НЕ"]
ANY_TEXT = st.text() | st.lists(st.sampled_from(WORDS)).map(" ".join)


@settings(max_examples=300)
@given(ANY_TEXT)
def test_any_text_has_a_reading_or_none(wording):
    assert outcome_of(wording) in (*OUTCOMES, NOT_TESTED, TWO_RESULTS, None)
    assert rifampicin_of(wording) in ("resistant", "sensitive", None)


@given(ANY_TEXT)
def test_later_fields_never_turn_one_result_into_its_opposite(rest):
    assert outcome_of(f"MTB DETECTED LOW|{rest}") in ("detected", "trace", TWO_RESULTS)
    assert outcome_of(f";MTB NOT DETECTED;{rest}") in ("not_detected", TWO_RESULTS)


def results(*cells):
    return text(TESTED, *(f"P{n},2026-03-14,{cell}" for n, cell in enumerate(cells)))


def test_zero_beside_negatives_in_words_is_not_one_of_them(read):
    content = results("MTB not detected", "0", "MTB detected")
    assert faults(read(content)) == {3: Fault.ZERO_AMONG_WORDS}
    told = read(content, xpert={"wording": {"not_tested": ["0"]}})
    assert (faults(told), told.results.height) == ({}, 2)


@pytest.mark.parametrize("codes", ["012", "0022", "0133", "০১২"])
def test_a_third_code_puts_the_others_in_doubt(read, codes):
    assert "0 may mean not done" in refusal(read, results(*codes))


def test_a_slip_or_a_code_for_missing_costs_only_its_row(read):
    assert list(faults(read(results(*"0" * 30, *"1299")))) == [33, 34, 35]
