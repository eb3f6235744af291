from datetime import date

import pytest
from exports import CAD4TB, QXR, SCREENED, block, faults, genexpert, read_in, scores, text
from hypothesis import given
from hypothesis import strategies as st

from itsc.schemas.errors import RefusedFileError
from itsc.schemas.faults import Fault

PI_DAY = date(2026, 3, 14)


def versions(export):
    return export.screenings.select("product", "version").rows()


def test_a_cad4tb_export_with_failure_codes(read):
    export = read(
        text(
            "Patient ID,Patient Name,Date,Institution,CAD4TB6",
            "0042,Jo Doe,20260314,Van 1,61",
            *(f"7,Al Roe,20260314,Van 1,{code}" for code in (-1, -2, -3)),
            "8,Di Poe,-,Van 1,40",
        )
    )
    assert export.screenings.select("person_id", "screened_on", "site").rows() == [
        ("0042", PI_DAY, "Van 1")
    ]
    assert (scores(export), versions(export)) == ([61], [("CAD4TB", "6")])
    assert list(faults(export).values()) == [
        *(Fault.NOT_A_CHEST, Fault.REJECTED_IMAGE, Fault.FAILED_IMAGE, Fault.NO_DATE)
    ]
    assert export.problems["invalid_image"].to_list() == [True, True, True, False]
    assert "oe" not in str(export.screenings.rows() + export.problems.drop("code").rows())


def test_a_column_for_each_version_gives_a_screening_for_each(read):
    rows = ["A,20260314,61,12.5", "B,20260314,,70.1", "C,20260314,-3,9", "D,20260314,,"]
    export = read(text("Patient ID,Date,CAD4TB 6,CAD4TB v7 score", *rows))
    assert sorted(export.screenings.select("person_id", "version").rows()) == [
        *(("A", "6"), ("A", "7"), ("B", "7"), ("C", "7"))
    ]
    assert (export.read, faults(export)) == (4, {4: Fault.FAILED_IMAGE, 5: Fault.NO_SCORE})


def test_a_cad_exports_own_verdict_is_not_taken_for_xpert(read):
    content = text("Patient ID,Date,CAD4TB6,Result", "A,20260314,80,Positive")
    with pytest.raises(RefusedFileError, match="X-ray reading or the Xpert result"):
        read(content)
    assert read(content, source={"columns": {"result": ""}}).results.is_empty()
    assert read(content, source={"columns": {"result": "Result"}}).results.height == 1


def test_products_and_versions_take_their_declared_spelling(read):
    pairs = [
        "cad4tb,6.0",
        "CAD4TB v6,",
        ",v6",
        "CAD4TB,7.0",
        "CAD4TB,",
        ",",
        "Lunit,3",
        "CAD4TB,Jo",
    ]
    export = read(text(f"{SCREENED},product,version", *(f"A,2026-03-14,50,{p}" for p in pairs)))
    assert versions(export) == [
        *[("CAD4TB", "6")] * 3,
        *(("CAD4TB", "7"), ("CAD4TB", None), (None, None)),
    ]
    assert faults(export) == {8: Fault.UNDECLARED_PRODUCT, 9: Fault.BAD_VERSION}


def test_each_row_is_checked_on_its_own_products_scale(read):
    rows = ["CAD4TB,61", "qXR,0.5", "qXR,0.7", "qXR,61"]
    content = text("person_id,screened_on,product,score", *(f"A,2026-03-14,{r}" for r in rows))
    export = read(content, cad=[CAD4TB, QXR])
    assert (scores(export), faults(export)) == ([61, 0.5, 0.7], {5: Fault.OFF_SCALE})


def test_an_unnamed_product_takes_the_scale_of_its_site(read):
    cads = [CAD4TB | {"sites": ["Van 1"]}, QXR | {"sites": ["Van 2"]}]
    assert scores(read(text(f"{SCREENED},site", "A,2026-03-14,61,van 1"), cad=cads)) == [61]
    with pytest.raises(RefusedFileError, match="the scale is 1"):
        read(text(f"{SCREENED},site", "A,2026-03-14,61,van 2"), cad=cads)


def test_gxalert_records(read):
    export = read(
        text(
            "patientId,sampleId,assay,resultText,testStartedOn,cartridgeSerial",
            "A,1,MTB-RIF G4,MTB DETECTED LOW||RIF Resistance DETECTED,2026-03-14T09:30:00Z,7",
            "B,2,Xpert HIV-1 Viral Load,NOT DETECTED,2026-03-14T09:30:00Z,8",
            ",3,Xpert MTB-RIF Ultra,ERROR,2026-03-14T09:30:00Z,9",
        )
    )
    assert export.results.drop("sheet", "line", "site", "pool").rows() == [
        ("A", PI_DAY, "xpert", "7", "detected", "resistant")
    ]
    assert faults(export) == {3: Fault.OTHER_TEST, 4: Fault.NO_PATIENT_ID}
    assert export.problems["person_id"].to_list() == [None, None]


def test_a_genexpert_export(read):
    export = read(
        genexpert(
            block("0042", "|MTB Trace DETECTED|RIF Resistance INDETERMINATE"),
            block("0043", Error_Status="Error"),
            block("0044", "NOT DETECTED", Assay="Xpert HIV-1 Viral Load"),
            block(""),
            block("<None>"),
            block("0045", "", Status="Aborted"),
        )
    )
    assert export.read == 6
    assert export.results.select("line", "person_id", "tested_on", "outcome").rows() == [
        (5, "0042", PI_DAY, "trace"),
        (25, "0043", PI_DAY, "failed"),
        (105, "0045", PI_DAY, "failed"),
    ]
    assert faults(export) == {45: Fault.OTHER_TEST} | dict.fromkeys((65, 85), Fault.NO_PATIENT_ID)


def test_a_laboratory_may_use_the_sample_id(read):
    export = read(genexpert(block("")), source={"columns": {"person_id": "Sample ID"}})
    assert export.results["person_id"].to_list() == ["S-1"]


@pytest.mark.parametrize("separator", [",", ";"])
def test_a_french_genexpert_export(read, separator):
    lines = text(
        "TABLEAU DE RÉSULTATS",
        "N° Id de l'échantillon,S-1",
        "N° Id du patient,0042",
        "Test,Xpert MTB-RIF Ultra",
        "Résultat du test,MTB NON DÉTECTÉ",
        "Heure de lancement,14/03/26 09:30:00",
    )
    results = read(genexpert(lines.replace(",", separator))).results
    assert results.select("person_id", "tested_on", "outcome").rows() == [
        ("0042", PI_DAY, "not_detected")
    ]


def test_a_test_cut_off_or_with_no_assay_is_set_aside(read):
    export = read(genexpert(block(), block(Assay=""), "RESULT TABLE\nPatient ID,9"))
    assert list(faults(export).values()) == [Fault.BROKEN_BLOCK] * 2


LINES = (block("A", "MTB DETECTED LOW") + block("B", "MTB NOT DETECTED")).splitlines(keepends=True)


@given(
    st.dictionaries(st.integers(0, len(LINES) - 1), st.text(max_size=8) | st.sampled_from(LINES)),
    st.integers(0, 300),
)
def test_a_mangled_genexpert_export_is_accounted_for_or_refused(tmp_path_factory, edits, cut):
    data = genexpert(*(edits.get(index, line) for index, line in enumerate(LINES)))
    try:
        export = read_in(tmp_path_factory.mktemp("dx"), data[: len(data) - cut])
    except RefusedFileError:
        return
    assert export.results.height + export.problems["set_aside"].sum() <= export.read
    assert set(export.results["outcome"]) <= {"detected", "not_detected"}
