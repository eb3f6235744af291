from datetime import date

import pytest
from exports import SCREENED, TESTED, faults, outcomes, text

from itsc.schemas.assays import assay_of
from itsc.schemas.faults import Fault

ASSAYS = {
    "xpert": "Xpert MTB-RIF Ultra; MTB-RIF G4; Xpert MTB-RIF Assay G4 Version 5; GeneXpert;"
    "CB-NAAT; TrueNat; Truenat; TrueNat MTB Plus; Truenat MTB Ultima; TB-LAMP; BD MAX MDR-TB;"
    "cobas MTB; TCM; TRM-TB; Stool Xpert MTB/RIF; MTB PCR; Xpert_MTB_RIF_Ultra;"
    "Gene Xpert (sputum); ПЦР МБТ; MTB/RIF",
    "culture": "Culture; Sputum culture; MGIT 960; LJ; TB culture and DST; Urine AFB culture;"
    "Cultura para micobactérias; Mycobacterial blood culture; Посев",
    "reflex": "Xpert MTB/XDR; MTB-XDR; Truenat MTB-RIF Dx; Truenat RIF; Truenat MTB-INH; LPA;"
    "GenoType MTBDRplus; MGIT DST; Rifampicin resistance",
    "other": "Urine culture; Blood culture; Fungal culture; Sputum culture and sensitivity;"
    "MTB IGRA; QuantiFERON-TB Gold; T-SPOT.TB; TB LAM; MTB antibody; TB IgG/IgM;"
    "Xpert HIV-1 Viral Load; Xpert Xpress SARS-CoV-2; Truenat COVID-19; AFB smear;"
    "Xpert MTB Host Response; NTM culture; Mantoux; Urocultura; Hémoculture",
    None: "Creatinine; PCR; TB; Xpert Carba-R; Truenat Dengue; Truenat MTB/RIF; TB screen",
}


@pytest.mark.parametrize("assay", ASSAYS)
def test_a_test_is_known_by_its_name(assay):
    assert {
        name: assay_of(name) for name in ASSAYS[assay].split(";") if assay_of(name) != assay
    } == {}


def lab(column, *rows):
    return text(f"{TESTED},{column}", *(f"P{n},2026-03-14,{row}" for n, row in enumerate(rows)))


@pytest.mark.parametrize("column", ["test", "Investigation", "Type of test", "Examen"])
def test_only_tb_tests_count_whatever_their_column_is_called(read, column):
    names = ["Truenat", "Xpert MTB/XDR", "Urine culture", "Creatinine", "TB screen", ""]
    export = read(lab(column, *(f"Positive,{name}" for name in names), "MTB detected,"))
    assert outcomes(export) == [("P0", "detected"), ("P6", "detected")]
    assert list(faults(export).values()) == [
        *(Fault.REFLEX_TEST, Fault.OTHER_TEST, Fault.OTHER_TEST, *[Fault.UNKNOWN_TEST] * 2)
    ]


def test_a_plain_culture_is_told_by_its_specimen(read):
    rows = ["Positive,Culture,Sputum", "Positive,Culture,Urine", "Positive,Xpert,Stool"]
    assert faults(read(lab("test,Specimen type", *rows))) == {3: Fault.OTHER_TEST}


@pytest.mark.parametrize(
    ("column", "stands", "falls", "fault"),
    [
        ("Status", "Final", "Sample rejected", Fault.VOIDED),
        ("Statut", "Validé", "Annulé", Fault.VOIDED),
        ("Situação", "Liberado", "Cancelado", Fault.VOIDED),
        ("result_status", "corrected", "entered-in-error", Fault.VOIDED),
        ("Result status", "Final", "Preliminary", Fault.UNAPPROVED),
        ("Workflow state", "Verified", "To be verified", Fault.UNAPPROVED),
        ("_validation_status", "", "validation_status_not_approved", Fault.UNAPPROVED),
        ("ReviewState", "edited", "hasIssues", Fault.UNAPPROVED),
        ("voided", "0", "1", Fault.VOIDED),
        ("deleted_at", "", "2026-03-15", Fault.VOIDED),
        ("Rejection reason", "None", "Leaked", Fault.VOIDED),
        ("Approved", "Y", "N", Fault.UNAPPROVED),
        ("Status", "Done", "Kaput", Fault.UNKNOWN_STATUS),
    ],
)
def test_a_result_that_does_not_stand_is_set_aside(read, column, stands, falls, fault):
    export = read(lab(column, *(f"Positive,{cell}" for cell in (stands, stands, falls))))
    assert (export.results.height, faults(export)) == (2, {4: fault})
    assert export.problems.select("person_id", "dated").row(0) == ("P2", date(2026, 3, 14))


def test_a_status_of_the_person_says_nothing_of_the_test(read):
    content = lab("Status,HIV status,Treatment status", "Positive,Relapse,Pending,Cancelled")
    assert outcomes(read(content)) == [("P0", "detected")]


def test_in_a_register_a_samples_status_spares_the_xray(read):
    rows = ["Rejected,", ",Voided", ",Pending", ",Invalid", ",Declined"]
    header = f"{SCREENED},Xpert,Sample status,Status"
    export = read(
        text(header, *(f"P{n},2026-03-14,6,Positive,{row}" for n, row in enumerate(rows)))
    )
    assert export.screenings["person_id"].to_list() == ["P0", "P2", "P3", "P4"]
    assert outcomes(export) == [("P2", "detected"), ("P3", "failed"), ("P4", "detected")]
